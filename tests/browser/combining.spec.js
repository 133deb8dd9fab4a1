import { readFileSync } from "node:fs";
import { commandReport, expect, fixture, test, textFile, Viewer } from "../support/test.js";

const MEMORY = fixture("gstreamer-memory/queue-growth.csv");
const QUEUES = fixture("gstreamer-queue-levels/backlog.log");

test("two files of one run lie on one time axis", async ({ page, viewer }) => {
  await viewer.open([MEMORY, QUEUES]);
  await viewer.button("Compare").click();
  await viewer.button("Same run: show on one time axis").click();
  await expect(page.locator(".panel")).toHaveCount(5);
  await viewer.hover("memory", 0.7);
  const level = async (panel, name) => {
    const reading = viewer.plot(panel).locator(".reading", { hasText: name }).locator("b");
    return Number.parseFloat(await reading.textContent());
  };
  const [live, queued] = [
    await level("memory", "SystemMemory"),
    await level("2-bytes", "unbounded"),
  ];
  expect(queued).toBeGreaterThan(20);
  expect(Math.abs(live - queued)).toBeLessThan(3);
});

test("on a shared axis, a range and the warm-up are the same moments for a file that starts later", async ({
  page,
  viewer,
}) => {
  const rows = (first) =>
    Array.from({ length: 40 }, (_, index) => `${1_800_000_000 + first + index},${index * 9_000}\n`);
  const files = [0, 30].map((first) =>
    textFile(`from-${first}.csv`, `time,rss_kb\n${rows(first).join("")}`),
  );
  await page.evaluate(() => (location.hash = "mode=together&begin=35&end=38&warm-up=34"));
  await viewer.open(files);
  const traces = (await viewer.report()).traces;
  expect(traces.map(({ range }) => [range.begin_ns, range.end_ns])).toEqual([
    [35e9, 38e9],
    [5e9, 8e9],
  ]);
  expect(traces[1].series["memory/rss"]).toMatchObject({ warm_up_ns: 4e9, verdict: "growing" });
});

test("a comparison reads its runs as their tabs did, and will not mix two ways", async ({
  page,
  viewer,
}) => {
  const chooseUnit = async (label) => {
    await page
      .locator(".guesses .choice", { hasText: "Unit of" })
      .getByRole("combobox")
      .selectOption({ label });
    await expect(page.locator(".figures")).toContainText(`300 ${label}`);
  };
  for (const unit of ["MiB", "GiB"]) {
    await viewer.open(textFile(`${unit}.csv`, "seconds,rss_kb\n0,100\n1,200\n2,300\n"));
    await expect(page.locator("h1")).toHaveText(`${unit}.csv`);
    await chooseUnit(unit);
  }
  await viewer.button("Compare").click();
  await expect(page.getByRole("dialog")).toContainText("different values of --unit");
  await expect(viewer.button("Compare runs")).toBeDisabled();
  await page.keyboard.press("Escape");
  await chooseUnit("MiB");
  await viewer.button("Compare").click();
  await viewer.button("Compare runs").click();
  await expect(viewer.table("changes")).toContainText(/300 MiB\s*300 MiB/);
});

test("two runs whose names look like a rotated pair are compared in the link's order", async ({
  page,
  site,
  startServer,
}) => {
  const [leaky, steady] = ["frame-leak.log", "two-gpus.log"].map((name) =>
    fixture(`uprofile/${name}`),
  );
  const send = (path) => (_, response) =>
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end(readFileSync(path));
  const { origin } = await startServer({ "/run_1.log": send(leaky), "/run_0.log": send(steady) });
  await page.goto(`${site.viewer}#mode=compare&url=${origin}/run_1.log&url=${origin}/run_0.log`);
  await expect(page.locator("h1")).toHaveText("run_1.log → run_0.log");
  const { traces } = await new Viewer(page).report();
  expect(traces.map(({ totals }) => totals)).toEqual(
    commandReport(leaky, steady).traces.map(({ totals }) => totals),
  );
});
