// What unusual shapes of input, an export and the recorder cost.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dist } from "../support/tools.js";
import { timeSeriesCsv, watchRefusal } from "./files.js";
import * as peers from "./peers.js";
import { browser, MILLION, page, race } from "./race.js";
import { recorderCost } from "./recorder.js";
import { mebibytes, print, printSlowDown, seconds } from "./rows.js";
import { trace } from "./traces.js";

export const costs = {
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
};
