// What earlier releases stored must open in this one.
import { readFileSync } from "node:fs";
import { expect, fixture, SINGLE_FILE, test, textFile, Viewer } from "../support/test.js";

const LINK = readFileSync(fixture("released/link-1.txt"), "utf8").trim();
const REPORT = fixture("released/saved-report-1.html");

async function expectViewOfLink(viewer) {
  const { page } = viewer;
  await viewer.is("ready");
  await expect(page.locator("h1")).toHaveText("Soak test");
  await expect(page.locator(".panel h2")).toHaveText(["Live buffers"]);
  await expect(page.locator(".legend-entry[aria-pressed=false]")).toHaveText([/^total/]);
  await expect(viewer.button("Fit values")).toHaveAttribute("aria-pressed", "true");
  expect(await viewer.range()).toEqual([0.3, 0.8]);
  // 0.2 to 1 s, of 3.01 s.
  expect(await viewer.inView()).toEqual([0.07, 0.33]);
}

test("a released link opens to its view, and is written the same", async ({ page }) => {
  await page.goto(SINGLE_FILE + LINK);
  await expectViewOfLink(new Viewer(page));
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  const pairs = (fragment) => [...new URLSearchParams(fragment.slice(1))].toSorted();
  expect(pairs(new URL(page.url()).hash)).toEqual(pairs(LINK));
});

test("a released saved report opens to its view, with any of the released keys", async ({
  page,
  viewer,
}) => {
  await viewer.open(REPORT);
  await expect(page.locator(".panel h2")).toHaveText(["Live buffers"]);
  const view = [...new URLSearchParams(LINK)].filter(([key]) => !/example|theme/.test(key));
  const text = readFileSync(REPORT, "utf8").replace('[["metric","buffers"]]', JSON.stringify(view));
  await viewer.open(textFile("report.html", text));
  await expectViewOfLink(viewer);
});
