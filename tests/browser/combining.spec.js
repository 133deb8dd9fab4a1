import { readFileSync } from "node:fs";
import {
  commandReport,
  expect,
  fixture,
  HEALTHY,
  LEAK,
  test,
  textFile,
  Viewer,
} from "../support/test.js";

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

/** Ten minutes of a leak of 1 MiB a minute, in the units of these factors. */
const leak = (name, header, perSecond, perMib) =>
  textFile(
    name,
    `${header}\n${Array.from({ length: 120 }, (_, row) => `${row * 5 * perSecond},${(100 + row / 12) * perMib}\n`).join("")}`,
  );

for (const [what, before, options, after] of [
  [
    "unit",
    leak("before.csv", "seconds,rss", 1, 1024),
    { unit: "rss=KiB" },
    leak("after.csv", "seconds,rss", 1, 2 ** 20),
  ],
  [
    "time unit",
    leak("before.csv", "t,rss_mib", 1000, 1),
    { "time-unit": "ms" },
    leak("after.csv", "t,rss_mib", 1, 1),
  ],
]) {
  test(`each run of a comparison keeps its own ${what}, warm-up and limit`, async ({
    page,
    viewer,
  }) => {
    await viewer.open(before);
    await viewer.setOptions(options);
    await viewer.setOptions({ "warm-up": "60", limit: "1GiB" });
    const [first] = (await viewer.report()).traces;
    await viewer.open(after);
    await expect(page.locator("h1")).toHaveText("after.csv");
    if (options.unit) await viewer.setOptions({ unit: "rss=B" });
    const [second] = (await viewer.report()).traces;
    expect(second.series["memory/rss"].max).toBeCloseTo(first.series["memory/rss"].max, -1);
    await viewer.button("Compare").click();
    await viewer.button("Compare runs").click();
    await expect(page.locator("h1")).toHaveText("before.csv → after.csv");
    expect((await viewer.report()).traces).toEqual([first, second]);
    await expect(page.locator(".findings")).not.toContainText(/fix worked|Worse/);
  });
}

test("runs that were picked in the wrong order are put right, and can be swapped", async ({
  page,
  viewer,
}) => {
  await viewer.open([
    textFile("after.csv.gz", readFileSync(HEALTHY)),
    textFile("before.csv", readFileSync(LEAK)),
  ]);
  await expect(page.locator(".tab .spinner")).toHaveCount(0);
  await viewer.button("Compare").click();
  const before = page.getByRole("combobox", { name: /^Before/ }).locator(":checked");
  await expect(before).toHaveText("before.csv");
  await viewer.button("Swap").click();
  await expect(before).toHaveText("after.csv.gz");
  await viewer.button("Compare runs").click();
  await expect(page.locator("h1")).toHaveText("after.csv.gz → before.csv");
  await expect(page.locator(".finding.good")).toHaveCount(0);
  await viewer.button("Swap runs").click();
  await expect(page.locator(".finding.good")).toContainText("The fix worked");
  await expect(page.locator(".tab")).toHaveCount(3);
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
