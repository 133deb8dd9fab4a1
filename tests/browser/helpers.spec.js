// Helpers inflate a large trace, or parse its slices. However many there are, and if they fail, the result is the same.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { generate } from "../bench/generators/gstreamer-memory.js";
import { commandReport, expect, SINGLE_FILE, test, Viewer } from "../support/test.js";

/** Runs first in each of the page's workers. It counts what helpers are asked to do. */
function watchHelpers(fault) {
  let started;
  self.tasksGiven = 0;
  self.Worker = class extends Worker {
    constructor(url) {
      if (fault === "cannot start") throw new Error("no workers here");
      super(url);
      started = new Promise((resolve) => this.addEventListener("message", resolve));
      // An empty batch ends a file that needed no second reading.
      this.addEventListener("message", ({ data }) => {
        self.isInflated ||= data.result?.[0]?.length === 0 && typeof data.result[1] === "number";
      });
    }
    postMessage(call) {
      const fails = call.method !== "start" && ++self.tasksGiven === 3 && fault === "fails";
      super.postMessage(fails ? { ...call, method: "unknown" } : call);
    }
  };
  // Otherwise the file could be read before a helper has started.
  const read = ReadableStreamBYOBReader.prototype.read;
  ReadableStreamBYOBReader.prototype.read = async function (view) {
    await started;
    return read.call(this, view);
  };
}

function pretend({ cores, prelude }) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: cores });
  window.Blob = new Proxy(Blob, {
    construct: (Real, [parts, options]) =>
      new Real(options?.type === "text/javascript" ? [prelude, ...parts] : parts, options),
  });
}

async function openWith(context, path, cores, fault) {
  const page = await context.newPage();
  const prelude = `(${watchHelpers})(${JSON.stringify(fault)});`;
  await page.addInitScript(pretend, { cores, prelude });
  await page.goto(SINGLE_FILE);
  const viewer = new Viewer(page);
  await viewer.open(path);
  const report = await viewer.report();
  const given = page.workers().map((it) => it.evaluate(() => self.tasksGiven).catch(() => 0));
  const isHelped = (await Promise.all(given)).some((count) => count > 1);
  const ends = page.workers().map((it) => it.evaluate(() => self.isInflated).catch(() => false));
  const isInflated = (await Promise.all(ends)).includes(true);
  await page.close();
  return { report, isHelped, isInflated };
}

test("the report of a large trace does not depend on its helpers", async ({ context }) => {
  const path = test.info().outputPath("mem.csv");
  await generate(path, 600_000, { liveBlocks: 500 });
  const damaged = readFileSync(path);
  damaged.write("damage", 20_000_000);
  writeFileSync(path, damaged);
  const report = commandReport(path);
  expect(report.traces[0].warnings.length).toBeGreaterThan(0);

  for (const [cores, fault, isHelped] of [
    [2, null, false],
    [3, null, true],
    [16, null, true],
    [4, "fails", true],
    [4, "cannot start", false],
  ]) {
    const opened = await openWith(context, path, cores, fault);
    expect(opened).toEqual({ report, isHelped, isInflated: false });
  }
});

test("nor does that of a compressed trace, whole or cut", async ({ context }) => {
  const path = test.info().outputPath("mem.csv.gz");
  await generate(path, 60_000, { liveBlocks: 500 });
  // Stored and not deflated, so that a short trace is large enough.
  const packed = gzipSync(readFileSync(path), { level: 0 });

  for (const [bytes, cores, fault, isHelped, isInflated] of [
    [packed, 1, null, false, false],
    [packed, 2, null, true, true],
    [packed, 2, "fails", true, false],
    [packed, 2, "cannot start", false, false],
    [packed.subarray(0, 3_000_000), 2, null, true, false],
  ]) {
    writeFileSync(path, bytes);
    const report = commandReport(path);
    expect(await openWith(context, path, cores, fault)).toEqual({ report, isHelped, isInflated });
  }
});
