// What earlier releases stored must open in this one.
import { readFileSync } from "node:fs";
import { expect, fixture, SINGLE_FILE, test, Viewer } from "../support/test.js";

test("a released link opens to its view", async ({ page }) => {
  await page.goto(SINGLE_FILE + readFileSync(fixture("released/link-1.txt"), "utf8").trim());
  const viewer = new Viewer(page);
  await viewer.is("ready");
  await expect(viewer.plot("buffers")).toBeVisible();
  await expect(viewer.plot("memory")).toHaveCount(0);
  await expect(page.getByText("Soak test").first()).toBeVisible();
  const [{ range, totals }] = (await viewer.report()).traces;
  expect([range.begin_ns, range.end_ns]).toEqual([3e8, 8e8]);
  expect((await viewer.inView())[0]).toBeCloseTo(2e8 / totals.duration_ns, 1);
});

test("a released saved report opens to its view", async ({ viewer }) => {
  await viewer.open(fixture("released/saved-report-1.html"));
  await expect(viewer.plot("buffers")).toBeVisible();
  await expect(viewer.plot("memory")).toHaveCount(0);
});
