import { writeFileSync } from "node:fs";
import { recordLeak } from "../support/record-chrome.js";
import { commandReport, expect, fixture, HEALTHY, LEAK, test, textFile } from "../support/test.js";

test("the whole job: the finding, its range, the survivors, the fixed run and the comparison", async ({
  page,
  viewer,
}) => {
  await viewer.open(LEAK);
  await page.keyboard.press("w");
  await expect.poll(() => viewer.inView()).toEqual([0.2, 0.8]);
  await page.locator(".finding.warning .headline").click();
  await expect.poll(() => viewer.inView(), "blocks leak all through this run").toEqual([0, 1]);

  await viewer.drag("memory", 0.25, 0.75);
  await expect(page.locator("#selection")).toContainText("SystemMemory");
  const { range } = (await viewer.report()).traces[0];
  const seconds = [range.begin_ns, range.end_ns].map((ns) => String(ns / 1e9));
  expect(range).toEqual(
    commandReport("--begin", seconds[0], "--end", seconds[1], LEAK).traces[0].range,
  );
  await viewer.details("survivor_sizes");
  await expect(
    page.locator("#selection tbody tr", { hasText: /SystemMemory\s*112\.5 KiB/ }).first(),
  ).toBeVisible();

  await viewer.button("Compare").click();
  await viewer.open(HEALTHY);
  await viewer.button("Compare runs").click();
  await expect(page.locator(".finding.good .headline")).toContainText("The fix worked");
  await expect(page.locator('[data-panel="memory"] .legend')).toContainText(
    /SystemMemory before.*SystemMemory after/,
  );
  await expect(await viewer.details("changes")).toContainText("3.8 MiB");
});

test("a typed limit gives the time until it, and the warm-up can be moved", async ({
  page,
  viewer,
}) => {
  await viewer.open(fixture("series-csv/node-leak.csv"));
  await viewer.button("Options").click();
  await page.locator("#option-limit").fill("2GiB");
  await page.keyboard.press("Enter");
  await expect(page.locator(".finding.warning").first()).toContainText("2 GiB");
  const { findings, totals } = (await viewer.report()).traces[0];
  await page.locator(".finding.warning .headline").first().click();
  await expect
    .poll(async () => (await viewer.inView())[0])
    .toBeCloseTo(findings[0].from_ns / totals.duration_ns, 1);
  const handle = page.getByRole("slider");
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move((await viewer.at("memory", 0.998))[0], (await handle.boundingBox()).y + 5, {
    steps: 3,
  });
  await page.mouse.up();
  await expect(page.locator(".findings")).toContainText("Too short to tell");
});

test("the warm-up handle stands at the warm-up's end, at any width", async ({ page, viewer }) => {
  await viewer.open(fixture("series-csv/node-leak.csv"));
  const { series, totals } = (await viewer.report()).traces[0];
  const distance = async () => {
    const { x, width } = await page.getByRole("slider").boundingBox();
    const [end] = await viewer.at("memory", series["memory/rss"].warm_up_ns / totals.duration_ns);
    return Math.abs(x + width / 2 - end);
  };
  for (const width of [1600, 700]) {
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(distance).toBeLessThan(2);
  }
});

test("the guessed unit of a column can be changed", async ({ page, viewer }) => {
  await viewer.open(textFile("soak.csv", "seconds,rss_kb\n0,100\n1,200\n2,300\n"));
  const unit = page.locator(".guesses .choice", { hasText: "Unit of" }).getByRole("combobox");
  await unit.selectOption({ label: "MiB" });
  await expect
    .poll(async () => (await viewer.report()).traces[0].series["memory/rss"].max)
    .toBe(300 << 20);
});

for (const encoding of ["json", "proto"]) {
  test(`a fresh ${encoding} recording of a leaking page shows the planted path in the difference tree`, async ({
    browser,
    page,
    viewer,
  }) => {
    const { bytes, pid, path } = await recordLeak(browser, encoding);
    const file = test.info().outputPath("fresh-trace");
    writeFileSync(file, bytes);
    await viewer.open(file);
    const explorer = page.locator(".explorer");
    await expect(explorer.getByRole("combobox").first()).toHaveValue(String(pid));
    await expect(
      explorer.locator("tbody tr", { hasText: path.split("/").at(-1) }).first(),
    ).toContainText("+36 MiB");
    await explorer.getByRole("searchbox").fill(path);
    await expect(explorer.locator("tbody td").first()).toHaveText(path);
  });
}

test("the explorer follows a short-lived process until the user chooses dumps", async ({
  page,
  viewer,
}, info) => {
  const dump = (pid) => (id) => {
    const allocators = {
      malloc: { guid: `${pid}`, attrs: { size: { value: (1024 << id).toString(16) } } },
    };
    return { ph: "v", id, pid, ts: id * 1e6, args: { dumps: { allocators } } };
  };
  const file = info.outputPath("lives.json");
  writeFileSync(file, JSON.stringify([...[0, 1, 2, 3].map(dump(1)), ...[1, 2].map(dump(2))]));
  await viewer.open(file);
  const explorer = page.locator(".explorer");
  const [process, shown, baseline] = [0, 1, 2].map((index) =>
    explorer.getByRole("combobox").nth(index),
  );
  await process.selectOption("2");
  await expect(shown).toHaveValue("2");
  await expect(baseline).toHaveValue("1");
  await expect(explorer.locator("tbody tr").first()).toContainText("+2 KiB");
  await baseline.selectOption("");
  await process.selectOption("1");
  await expect(shown).toHaveValue("2");
  await expect(explorer.locator("tbody tr").first()).toContainText("4 KiB");
});

test("a click on a chart chooses a dump, and unlike dumps bring a warning", async ({
  page,
  viewer,
}) => {
  await viewer.open(fixture("chrome-json/legacy-array.json"));
  const { dumps } = (await viewer.report()).traces[0].tables;
  await page.locator(".explorer tbody").waitFor();
  await page.mouse.click(
    ...(await viewer.at(await page.locator(".panel").first().getAttribute("data-panel"), 0.01)),
  );
  const explorer = page.locator(".explorer");
  await expect(explorer.getByRole("combobox", { name: /^Dump/ })).toHaveValue("0");
  await explorer
    .getByLabel("Change since")
    .selectOption(String(dumps.findIndex(({ level }) => level !== dumps[0].level)));
  await expect(explorer).toContainText("levels of detail differ");
});
