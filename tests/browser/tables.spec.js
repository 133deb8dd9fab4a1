import { generate } from "../bench/generators/uprofile.js";
import { commandReport, expect, fixture, test } from "../support/test.js";

test("a table of 100,000 rows scrolls, sorts and filters", async ({ viewer }) => {
  const path = test.info().outputPath("spans.log");
  await generate(path, 100_000, { spansOnly: true });
  await viewer.open(path);
  const spans = await viewer.details("spans");
  await expect(spans).toContainText("100,000 rows");
  await spans.locator(".rows").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
  await expect(spans.locator("tbody tr").last()).toHaveAttribute("aria-rowindex", "100001");
  await expect(spans.locator("tbody tr").last()).toBeVisible();
  const infer = (await viewer.report()).traces[0].tables.tasks.find(({ name }) => name === "infer");
  await spans.getByRole("searchbox").fill("INFER");
  await expect(spans).toContainText(`${infer.count.toLocaleString("en")} rows`);
  await spans.getByRole("button", { name: "Duration" }).click();
  await expect(spans.locator("tbody td").nth(2)).toHaveText(`${infer.max_ns / 1e6} ms`);
});

test("Top cuts a ranking after it is sorted, also limits the lines, and leaves its CSV whole", async ({
  page,
  viewer,
}) => {
  const trace = fixture("trace-text/kernel-pages.txt.gz");
  await viewer.open(trace);
  await viewer.button("Options").click();
  await page.locator("#option-top").fill("2");
  await viewer.button("Apply").click();
  await expect(page.locator('[data-panel="held"] .legend-entry')).toHaveCount(2);
  const { allocations } = commandReport("--top", "0", trace).traces[0].tables;
  const table = await viewer.details("allocations");
  for (const _ of ["descending", "ascending"])
    await table.getByRole("button", { name: /^Pages(\s[↑↓])?$/ }).click();
  const fewest = allocations.toSorted((left, right) => left.pages - right.pages).slice(0, 2);
  await expect(table.locator("tbody td:first-child")).toHaveText(fewest.map(({ comm }) => comm));
  const [top, all] = [2, allocations.length];
  await expect(table.locator(".page-foot")).toContainText(`The top ${top} of ${all} rows`);
  await table.getByRole("button", { name: /^Copy/ }).click();
  await expect(page.getByRole("textbox", { name: "Text to copy" })).toHaveValue(
    new RegExp(`The top ${top} of ${all} rows`),
  );
  await viewer.button("Close").click();
  const { text } = await viewer.download(
    await table.getByRole("button", { name: /^CSV/ }).getAttribute("aria-label"),
  );
  expect(allocations.length).toBeGreaterThan(2);
  expect(text.trim().split("\n")).toHaveLength(allocations.length + 1);
});
