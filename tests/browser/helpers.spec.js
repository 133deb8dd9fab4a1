// Helpers parse the slices of a large trace. However many there are, and if they fail, the result is the same.
import { readFileSync, writeFileSync } from "node:fs";
import { generate } from "../bench/generators/gstreamer-memory.js";
import { commandReport, expect, SINGLE_FILE, test, Viewer } from "../support/test.js";

/** Runs first in each of the page's workers. It counts the slices that helpers are given. */
function watchHelpers(fault) {
  let started;
  self.slicesGiven = 0;
  self.Worker = class extends Worker {
    constructor(url) {
      if (fault === "cannot start") throw new Error("no workers here");
      super(url);
      started = new Promise((resolve) => this.addEventListener("message", resolve));
    }
    postMessage(call) {
      const fails = call.method === "prescan" && ++self.slicesGiven === 2 && fault === "fails";
      super.postMessage(fails ? { ...call, parameters: [] } : call);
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

test("the report of a large trace does not depend on its helpers", async ({ context }) => {
  const path = test.info().outputPath("mem.csv");
  await generate(path, 600_000, { liveBlocks: 500 });
  const damaged = readFileSync(path);
  damaged.write("damage", 20_000_000);
  writeFileSync(path, damaged);
  const expected = commandReport(path);
  expect(expected.traces[0].warnings.length).toBeGreaterThan(0);

  for (const [cores, fault, isHelped] of [
    [2, null, false],
    [3, null, true],
    [16, null, true],
    [4, "fails", true],
    [4, "cannot start", false],
  ]) {
    const page = await context.newPage();
    const prelude = `(${watchHelpers})(${JSON.stringify(fault)});`;
    await page.addInitScript(pretend, { cores, prelude });
    await page.goto(SINGLE_FILE);
    const viewer = new Viewer(page);
    await viewer.open(path);
    expect(await viewer.report()).toEqual(expected);
    const given = page.workers().map((it) => it.evaluate(() => self.slicesGiven).catch(() => 0));
    expect((await Promise.all(given)).some((count) => count > 1)).toBe(isHelped);
    await page.close();
  }
});
