import { generate as generateFolder } from "../bench/generators/ctf.js";
import { generate as generateFile } from "../bench/generators/gstreamer-memory.js";
import { expect, SINGLE_FILE, test, Viewer } from "../support/test.js";
import { findChromium } from "../support/tools.js";

test.use({ launchOptions: { executablePath: findChromium(), args: ["--js-flags=--expose-gc"] } });

for (const [input, generate] of [
  ["#files", generateFile],
  ["#folder", generateFolder],
]) {
  test(`a load through ${input} survives garbage collection in its worker`, async ({ page }) => {
    const path = test.info().outputPath("trace");
    await generate(path, 1_000_000);
    page.on("worker", (worker) =>
      worker.evaluate(() => void setInterval(() => gc(), 5)).catch(() => {}),
    );
    await page.goto(SINGLE_FILE);
    await page.locator(input).setInputFiles(path);
    const viewer = new Viewer(page);
    await viewer.is("ready");
    expect((await viewer.report()).traces[0].records).toBe(1_000_000);
  });
}
