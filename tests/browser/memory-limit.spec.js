import { generate } from "../bench/generators/gstreamer-memory.js";
import { expect, LEAK, test } from "../support/test.js";
import { findChromium } from "../support/tools.js";

// 24 MiB in place of 4 GiB, so that a small trace runs out.
test.use({ launchOptions: { executablePath: findChromium(), args: ["--js-flags=--wasm-max-mem-pages=384"] } });

test("a trace that runs out of memory says what to do, and other traces stay", async ({ page, viewer }) => {
  const path = test.info().outputPath("large.csv");
  await generate(path, 1_000_000);
  await viewer.open(LEAK);
  await viewer.open(path, "error");
  await expect(page.getByRole("alert")).toContainText(/memory.*native highwater command/);
  await viewer.button("Close").click();
  await viewer.is("ready");
  expect((await viewer.report()).traces[0].totals.end_buffers).toBe(35);
});
