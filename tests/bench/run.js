// `npm run bench [-- GROUP...]`: Highwater beside its peers, in one run. docs/performance.md explains the method.
import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { dist, findChromium } from "../support/tools.js";
import { timeSeriesCsv, watchRefusal } from "./files.js";
import { timeFlame } from "./flame.js";
import { dropToChart, timeInteraction } from "./highwater.js";
import * as peers from "./peers.js";
import { recorderCost } from "./recorder.js";
import { settle } from "./settle.js";
import { trace } from "./traces.js";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const MIB = 1 << 20;
const MILLION = 1_000_000;

await import("../setup.js");
const program = await chromium.launch({ executablePath: findChromium() });
const browser = await program.newContext({ viewport: { width: 1440, height: 900 } });
// Holds the window open: making one costs the browser seconds of work.
await browser.newPage();
const page = (file, then) => () => dropToChart(browser, file, then);

/** The contestants take turns, and each keeps its best round. */
async function race(contestants) {
  const best = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(contestants)) {
      await settle();
      const result = await run();
      if (!best[name] || result.seconds < best[name].seconds) best[name] = result;
    }
  }
  return best;
}

const seconds = (result) => `${result.seconds.toFixed(2)} s`;
const mebibytes = (bytes) => `${Math.round(bytes / MIB)} MiB`;
const print = (work, measured, goal = "", isMet = undefined) =>
  console.log(
    `| ${work} | ${measured} | ${goal} | ${isMet === undefined ? "" : isMet ? "met" : "MISSED"} |`,
  );

function printSpeedUp(work, ours, peer, goal) {
  const ratio = peer.seconds / ours.seconds;
  print(
    work,
    `${seconds(ours)} against ${seconds(peer)}: ${ratio.toFixed(1)} times as fast`,
    `${goal} times`,
    ratio >= goal,
  );
}

function printSlowDown(work, ours, base, goal) {
  const ratio = ours.seconds / base.seconds;
  print(
    work,
    `${seconds(ours)} against ${seconds(base)}: ${ratio.toFixed(1)} times the time`,
    goal && `at most ${goal}`,
    goal && ratio <= goal,
  );
}

function printMemory(work, { wasmBytes }, file, most) {
  print(
    `peak wasm memory, ${work}`,
    `${mebibytes(wasmBytes)} for a file of ${mebibytes(file.bytes)}`,
    `at most ${mebibytes(most)}`,
    wasmBytes <= most,
  );
}

function printFirstChart(work, { firstChartMs }) {
  print(`the first chart, ${work}`, `${firstChartMs.toFixed(0)} ms`, "300 ms", firstChartMs <= 300);
}

function printInteraction(work, { zoomMs, panMs, hoverMs, exactMs, rangeMs, longTasks }) {
  const frames = [zoomMs, panMs, hoverMs];
  print(
    `zoom, pan, hover, ${work}`,
    frames.map((ms) => `${ms.toFixed(1)} ms`).join(", "),
    "under 17 ms",
    Math.max(...frames) < 17,
  );
  print(`the full frame after a gesture, ${work}`, `${exactMs.toFixed(1)} ms of script`);
  print(`range figures, ${work}`, `${rangeMs.toFixed(0)} ms`, "under 100 ms", rangeMs < 100);
  print(
    `main-thread tasks over 50 ms while loading, ${work}`,
    longTasks.map((ms) => `${ms} ms`).join(", ") || "none",
    "none",
    longTasks.length === 0,
  );
}

const interact = (loaded) => loaded.evaluate(timeInteraction);

const groups = {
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
    });
    printSlowDown(
      "GStreamer, 5 million rows, and a bare `Blob.stream()` read",
      best.ours,
      best.read,
      1.4,
    );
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
  async sizes() {
    for (const [format, variant] of [
      ["gstreamer-memory", { liveBlocks: MILLION, areDistinct: true }],
      ["ctf", { withCallers: true, areDistinct: true }],
    ]) {
      const file = await trace(format, MILLION, variant);
      const peak = peers.nativePeakBytes(file);
      print(
        `the command's peak memory, ${format}, a million live blocks of distinct sizes`,
        `${mebibytes(peak)} for a file of ${mebibytes(file.bytes)}`,
        "at most 3 times the file",
        peak <= 3 * file.bytes,
      );
    }
  },
  async files() {
    for (const [shape, variant] of [
      ["folder", {}],
      ["zip", { isZip: true }],
    ]) {
      for (const count of [4_000, 40_000]) {
        const file = await trace("many-files", count, variant);
        const best = await race({ ours: page(file), command: () => peers.nativeCommand(file) });
        const hasGoal = count === 4_000;
        print(
          `one trace in a ${shape} of ${count.toLocaleString("en")} small files`,
          `${seconds(best.ours)} in the page, ${seconds(best.command)} in the command`,
          hasGoal ? "under 2 s" : "",
          hasGoal ? best.ours.seconds < 2 : undefined,
        );
      }
    }
    const [many, tab] = [
      await trace("many-files", 3_000, { traces: 3_000 }),
      await browser.newPage(),
    ];
    await tab.goto(pathToFileURL(join(dist, "highwater.html")).href);
    await tab.evaluate(watchRefusal);
    await tab.locator("#folder").setInputFiles(many.path);
    const refusal = { seconds: await tab.evaluate(() => window.refused) };
    print("refusing a folder of 3,000 traces", seconds(refusal), "under 2 s", refusal.seconds < 2);
    await tab.close();
  },
  async export() {
    const file = await trace("gstreamer-memory", 5 * MILLION);
    const { exportSeconds, sizes } = await page(file, timeSeriesCsv)();
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    print(
      "the series of 5 million rows as CSV",
      `${mebibytes(bytes)} in ${exportSeconds.toFixed(2)} s, in parts of at most ${mebibytes(Math.max(...sizes))}`,
    );
  },
  async record() {
    const share = await recorderCost(60);
    print(
      "`highwater record` of ten processes, one with 2 GiB",
      `${(100 * share).toFixed(2)}% of a core`,
      "under 1%",
      share < 0.01,
    );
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
  async shapes() {
    const [few, many] = [
      await trace("gstreamer-types", 1900),
      await trace("gstreamer-types", 19_000),
    ];
    const best = await race({
      few: () => peers.nativePicture(few),
      many: () => peers.nativePicture(many),
    });
    printSlowDown(
      "an SVG of 19,000 growing GStreamer types, and of 1,900",
      best.many,
      best.few,
      12,
    );
    for (const [work, size, variant] of [
      ["short-lived Chrome processes", 19_000, {}],
      ["Chrome allocator paths of 92 parts", 10_000, { parts: 92 }],
    ]) {
      for (const count of [size / 10, size]) {
        const file = await trace("chrome-shapes", count, variant);
        const peak = peers.nativePeakBytes(file, ["--json"]);
        // A small file weighs less than the command itself.
        const hasGoal = count === size;
        print(
          `the command's peak memory, ${count.toLocaleString("en")} ${work}`,
          `${mebibytes(peak)} for a file of ${mebibytes(file.bytes)}`,
          hasGoal ? "at most 3 times the file" : "",
          hasGoal ? peak <= 3 * file.bytes : undefined,
        );
      }
    }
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

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
const unknown = chosen.find((name) => !(name in groups));
if (unknown)
  throw new Error(`There is no group ${unknown}. There are: ${Object.keys(groups).join(", ")}`);
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Chromium ${program.version()}, Node ${process.versions.node}, best of ${ROUNDS}\n`,
);
console.log("| work | measured | goal | |\n| --- | --- | --- | --- |");
for (const name of chosen) await groups[name]();
await program.close();
