import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { generate } from "../bench/generators/gstreamer-memory.js";
import { expect, LEAK, test, textFile } from "../support/test.js";
import { findChromium, root } from "../support/tools.js";

// 24 MiB in place of 4 GiB, so that a small trace runs out.
test.use({
  launchOptions: { executablePath: findChromium(), args: ["--js-flags=--wasm-max-mem-pages=384"] },
});

test("a trace that runs out of memory says what to do, and other traces stay", async ({
  page,
  viewer,
}) => {
  const path = test.info().outputPath("large.csv");
  await generate(path, 1_000_000);
  await viewer.open(LEAK);
  await viewer.open(path, "error");
  await expect(page.getByRole("alert")).toContainText(/memory.*native highwater command/);
  await viewer.button("Close").click();
  await viewer.is("ready");
  expect((await viewer.report()).traces[0].totals.end_buffers).toBe(35);
});

test("more than 32 traces are refused, and the open ones stay", async ({ page, viewer }) => {
  await viewer.open(LEAK);
  await viewer.open(
    Array.from({ length: 32 }, (_, run) => textFile(`${run}.csv`, "seconds,rss_kb\n0,1\n")),
    "error",
  );
  await expect(page.getByRole("alert")).toContainText("at most 32 can be open");
  await viewer.button("Close").click();
  await viewer.is("ready");
});

test("near the 4 GiB ceiling the module refuses before it would abort", async () => {
  const folder = join(root, "www/wasm");
  const { initSync, TabEngine } = await import(pathToFileURL(join(folder, "highwater.js")).href);
  const { memory } = initSync({ module: readFileSync(join(folder, "highwater_bg.wasm")) });
  const engine = new TabEngine();
  engine.begin_job(
    JSON.stringify({ name: "mem.csv", format: "gstreamer-memory", files: [] }),
    [],
    "{}",
  );
  engine.feed(readFileSync(LEAK));
  // These 3.5 GiB are never touched, so they cost no real memory.
  memory.grow(3584 * 16);
  assert.throws(() => engine.feed(readFileSync(LEAK)), {
    kind: "limit",
    cause: /more than the 4 GiB/,
    remedy: /native/,
  });
});
