// From the drop to the drawn chart, and the frames after it.

import { rmSync } from "node:fs";
import { timeFlame } from "./flame.js";
import { timeInteraction } from "./highwater.js";
import * as peers from "./peers.js";
import { browser, MILLION, page, race } from "./race.js";
import {
  MIB,
  mebibytes,
  print,
  printFirstChart,
  printInteraction,
  printMemory,
  printSlowDown,
  printSpeedUp,
  seconds,
} from "./rows.js";
import { trace } from "./traces.js";

const interact = (loaded) => loaded.evaluate(timeInteraction);

export const speeds = {
  async gstreamer() {
    const file = await trace("gstreamer-memory", 5 * MILLION);
    const [tenth, leak] = [
      await trace("gstreamer-memory", MILLION / 2),
      await trace("gstreamer-memory", 5 * MILLION, { liveBlocks: MILLION }),
    ];
    const best = await race({
      ours: page(file),
      read: () => peers.bareRead(browser, file),
      tenth: page(tenth),
      leak: page(leak),
      alone: page({ ...file, cores: 2 }),
      helped: page({ ...file, cores: 3 }),
    });
    printSlowDown(
      "GStreamer, 5 million rows, and a bare `Blob.stream()` read",
      best.ours,
      best.read,
      1.4,
    );
    printSpeedUp("the same with one helper, and with none", best.helped, best.alone);
    printFirstChart("GStreamer", best.ours);
    printSlowDown("ten times the rows", best.ours, best.tenth, 12);
    printSlowDown("a leak with a million live blocks", best.leak, best.ours, 2);
    printMemory("GStreamer", best.ours, file, file.bytes + 32 * MIB);
    printInteraction("5 million rows", await page(file, interact)());
  },
  async duckdb() {
    const file = await trace("gstreamer-memory", 5 * MILLION);
    const best = await race({
      ours: page(file),
      fresh: page({ ...file, isFresh: true }),
      peer: () => peers.duckDb(browser, file),
    });
    printSpeedUp("GStreamer, 5 million rows, and DuckDB-Wasm", best.ours, best.peer, 11);
    printSpeedUp("the same on a page that has only just opened", best.fresh, best.peer, 9);
  },
  async native() {
    const file = await trace("gstreamer-memory", 5 * MILLION);
    const best = await race({
      ours: () => peers.nativeCommand(file),
      peer: () => peers.polars(file),
    });
    printSpeedUp("the same with the native command, and polars", best.ours, best.peer, 1.5);
  },
  async chrome() {
    const file = await trace("chrome-json", 300 * MILLION);
    const best = await race({ ours: page(file), peer: () => peers.nodeParse(file) });
    printSpeedUp("Chrome JSON, 300 MB, and Node's read and `JSON.parse`", best.ours, best.peer, 6);
    printFirstChart("Chrome JSON", best.ours);
    printMemory("Chrome JSON", best.ours, file, file.bytes / 2);
  },
  async ctf() {
    const file = await trace("ctf", 5 * MILLION);
    const best = await race({ ours: page(file), peer: () => peers.babeltrace(file) });
    printSpeedUp(
      "CTF, 5 million heap events, and babeltrace2 only decoding",
      best.ours,
      best.peer,
      5,
    );
    printFirstChart("CTF", best.ours);
  },
  async heaptrack() {
    const file = await trace("heaptrack", 5 * MILLION);
    const best = await race({
      command: () => peers.nativeCommand(file),
      ours: page(file),
      peer: () => peers.heaptrackPrint(file),
    });
    const work = "heaptrack, 5 million allocations,";
    printSpeedUp(`${work} in the command, and \`heaptrack_print\``, best.command, best.peer, 2.5);
    printSpeedUp(`${work} in the page, and \`heaptrack_print\``, best.ours, best.peer, 1);
    printFirstChart("heaptrack", best.ours);
    printMemory("heaptrack", best.ours, file, 256 * MIB);
  },
  async logs() {
    const [file, sparse] = [
      await trace("memory-log", 4.8 * MILLION),
      await trace("memory-log", 4.8 * MILLION, { every: 1000 }),
    ];
    const best = await race({ ours: page(file), sparse: page(sparse) });
    const speed = file.bytes / MILLION / best.ours.seconds;
    const work = `an application log of ${Math.round(file.bytes / MILLION)} MB`;
    print(
      `${work}, one memory line in a hundred`,
      `${seconds(best.ours)}, ${speed.toFixed(0)} MB/s`,
      "100 MB/s",
      speed >= 100,
    );
    printMemory(work, best.ours, file, 48 * MIB);
    printMemory("the same with a tenth of the samples", best.sparse, sparse, 48 * MIB);
  },
  async series() {
    const [file, base] = [
      await trace("series-csv", 5 * MILLION),
      await trace("gstreamer-memory", 5 * MILLION),
    ];
    const best = await race({
      page: page(file),
      pageBase: page(base),
      command: () => peers.nativeCommand(file),
      commandBase: () => peers.nativeCommand(base),
      peer: () => peers.duckDb(browser, file, ["CREATE TABLE samples AS FROM 'trace.csv'"]),
    });
    const work = "time-series CSV, 5 million rows,";
    for (const host of ["page", "command"]) {
      const speed = file.bytes / MILLION / best[host].seconds;
      const share = speed / (base.bytes / MILLION / best[`${host}Base`].seconds);
      const measured = `${speed.toFixed(0)} MB/s: ${share.toFixed(2)} of the GStreamer reader's`;
      print(`${work} in the ${host}`, measured, "0.6", share >= 0.6);
    }
    printSpeedUp(`${work} and DuckDB-Wasm only loading it`, best.page, best.peer, 3);
    const [few, many] = [await trace("series-columns", 950), await trace("series-columns", 9500)];
    const wide = await race({
      few: () => peers.nativeCommand(few),
      many: () => peers.nativeCommand(many),
    });
    printSlowDown("9,500 columns of one name, and 950", wide.many, wide.few, 12);
  },
  async flame() {
    const file = await trace("folded", MILLION / 10);
    const { zoomMs, panMs, turnMs } = await page(file, (loaded) => loaded.evaluate(timeFlame))();
    print(
      "zoom, pan, a flame graph of 100,000 stacks",
      `${zoomMs.toFixed(1)} ms, ${panMs.toFixed(1)} ms`,
      "under 17 ms",
      Math.max(zoomMs, panMs) < 17,
    );
    print("turning that graph over", `${turnMs.toFixed(0)} ms`);
  },
  async rows() {
    const formats = [
      "gstreamer-memory",
      "gstreamer-queue-levels",
      "gstreamer-buffer-lateness",
      "gstreamer-pad-push",
      "level-zero",
      "uprofile",
      "series-csv",
    ];
    const files = {};
    for (const format of formats) files[format] = await trace(format, MILLION);
    const best = await race(
      Object.fromEntries(formats.map((format) => [format, page(files[format])])),
    );
    const speed = (format) => files[format].bytes / MILLION / best[format].seconds;
    for (const format of formats) {
      const [share, hasGoal] = [
        speed(format) / speed(formats[0]),
        format !== formats[0] && format !== "series-csv",
      ];
      const measured = `${seconds(best[format])}, ${speed(format).toFixed(0)} MB/s: ${share.toFixed(2)} of the GStreamer reader's`;
      print(
        `${format}, a million rows`,
        measured,
        hasGoal ? "0.5" : "",
        hasGoal ? share >= 0.5 : undefined,
      );
    }
    printMemory("cppuprofile", best.uprofile, files.uprofile, files.uprofile.bytes + 32 * MIB);
    const { zoomMs } = await page(await trace("uprofile", MILLION, { spansOnly: true }), (loaded) =>
      loaded.evaluate(timeInteraction, false),
    )();
    print("zoom, a million spans", `${zoomMs.toFixed(1)} ms`, "under 17 ms", zoomMs < 17);
  },
  async scale() {
    for (const [work, format, size] of [
      ["GStreamer", "gstreamer-memory", 33 * MILLION],
      ["GStreamer", "gstreamer-memory", 153 * MILLION],
      ["Chrome JSON", "chrome-json", 3000 * MILLION],
    ]) {
      const file = await trace(format, size);
      const result = await page(file, format === "gstreamer-memory" ? interact : undefined)();
      const name = `${(file.bytes / 1e9).toFixed(1)} GB of ${work}`;
      print(
        name,
        `opens in ${seconds(result)}, with ${mebibytes(result.wasmBytes)} of wasm memory`,
      );
      if (result.zoomMs) {
        printMemory(name, result, file, 0.3 * file.bytes);
        printInteraction(name, result);
      }
      rmSync(file.path);
    }
  },
};
