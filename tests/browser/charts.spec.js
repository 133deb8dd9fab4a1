import { expect, fixture, LEAK, SPIKE, test, textFile } from "../support/test.js";

const RAMP = textFile(
  "ramp.csv",
  `t,rss_kb\n${Array.from({ length: 61 }, (_, second) => `${second},${9_000 * second}\n`).join("")}`,
);

/** Each column in which the first series' blue covers over half the height, as a share of the plotted width. */
const tallBlueColumns = (canvas) => {
  const { data, width, height } = canvas
    .getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height);
  const isBlue = (x, y) =>
    [0x00, 0x72, 0xb2, 0xff].every(
      (level, channel) => data[(y * width + x) * 4 + channel] === level,
    );
  const rows = [...Array(height).keys()];
  const tall = [...Array(width).keys()].filter(
    (x) => rows.filter((y) => isBlue(x, y)).length > height * 0.75,
  );
  return tall.map((x) => (x / devicePixelRatio - 80) / (width / devicePixelRatio - 94));
};

for (const deviceScaleFactor of [1, 2]) {
  test.describe(`at ${deviceScaleFactor} device pixels`, () => {
    test.use({ deviceScaleFactor });
    test("a spike of one event is drawn when fully zoomed out, and hovering it gives its size", async ({
      page,
      viewer,
    }) => {
      await viewer.open(SPIKE);
      const { totals } = (await viewer.report()).traces[0];
      const canvas = viewer.plot("memory").locator("canvas");
      expect(await canvas.evaluate((drawn) => drawn.width / drawn.clientWidth)).toBe(
        deviceScaleFactor,
      );
      const columns = await canvas.evaluate(tallBlueColumns);
      expect(columns.length).toBeGreaterThan(0);
      for (const share of columns)
        expect(share).toBeCloseTo(totals.peak_time_ns / totals.duration_ns, 2);
      await viewer.hover("memory", columns[0], 0.1);
      await expect(page.locator(".readout.pointed")).toContainText(
        /SystemMemory64 MiB67,110,926 B, 2 buffers.*alloc 0x[\da-f]+, 67,108,871 B/,
      );
      await expect(viewer.plot("buffers").locator(".readout")).toContainText("SystemMemory2");
    });
  });
}

test("the pointer selects, zooms, pans and resets", async ({ page, viewer }) => {
  await viewer.open(LEAK);
  await viewer.drag("memory", 0.2, 0.4);
  await viewer.button("Zoom to range").click();
  await expect.poll(() => viewer.inView()).toEqual([0.2, 0.4]);
  await page.keyboard.down("Shift");
  await viewer.drag("memory", 0.75, 0.25);
  await page.keyboard.up("Shift");
  await expect.poll(() => viewer.inView()).toEqual([0.3, 0.5]);
  await viewer.hover("memory", 0);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(() => viewer.inView()).toEqual([0.3, 0.43]);
  await viewer.plot("memory").dblclick();
  await expect.poll(() => viewer.inView()).toEqual([0, 1]);
});

test("the keyboard does the same, and steps from event to event", async ({ page, viewer }) => {
  await viewer.open(
    textFile(
      "three.csv",
      '0,alloc,16,0x00000000,"fd",7\n600,alloc,32,0x00000000,"fd",9\n1000,free,16,0x00000000,"fd",7\n',
    ),
  );
  await page.keyboard.press("w");
  await expect.poll(() => viewer.inView()).toEqual([0.2, 0.8]);
  await page.keyboard.press("d");
  await expect.poll(() => viewer.inView()).toEqual([0.29, 0.89]);
  await page.keyboard.press("0");
  await page.getByRole("application").focus();
  await page.keyboard.press(".");
  await expect(page.locator(".readout.pointed")).toContainText("alloc 0x20, 9 B, fd, not freed");
  await page.keyboard.press("[");
  await expect(page.locator(".range-chip")).toContainText("(400 ns)");
  await page.keyboard.press("z");
  await expect.poll(() => viewer.inView()).toEqual([0.6, 1]);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Step from event to event");
});

test("the legend hides and isolates series, and panels move and hide", async ({ page, viewer }) => {
  await viewer.open(LEAK);
  const shown = page.locator('[data-panel="memory"] .legend-entry[aria-pressed="true"]');
  await shown.filter({ hasText: "total" }).click();
  await expect(shown).toHaveText([/SystemMemory/, /fd/, /Never freed/]);
  await shown.filter({ hasText: "fd" }).click({ modifiers: ["Shift"] });
  await expect(viewer.plot("memory").getByRole("img")).toHaveAccessibleName(
    /^Live memory over time\. fd: [^;]*$/,
  );
  await viewer.button("Move Live buffers up").click();
  await expect(page.locator(".panel h2")).toHaveText(["Live buffers", "Live memory"]);
  await viewer.button("Hide Live buffers").click();
  await expect(page.locator(".panel h2")).toHaveText(["Live memory"]);
  await viewer.button("+ Live buffers").click();
  await expect(page.locator(".panel h2")).toHaveText(["Live memory", "Live buffers"]);
});

test("hovering a task gives its duration, and a click selects its range", async ({
  page,
  viewer,
}) => {
  await viewer.open(
    textFile(
      "tasks.log",
      "time_exec;1400;1100;decode\ntime_event;1700;flush\ntime_exec;2000;1000;main\n",
    ),
  );
  await viewer.hover("time_exec", 0.25, 0.75);
  await expect(page.locator(".readout.pointed")).toContainText("decode: 300 ms");
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.locator(".range-chip")).toContainText("0.1 s to 0.4 s (300 ms)");
});

test("a range typed with units is the one that is shown", async ({ page, viewer }) => {
  await viewer.open(textFile("soak.csv", "seconds,rss_kb\n0,100\n1,200\n2,300\n"));
  await viewer.button("Options").click();
  await page.locator("#option-begin").fill("500ms");
  await page.locator("#option-end").fill("1500ms");
  await viewer.button("Apply").click();
  await viewer.button("Zoom to range").click();
  await expect.poll(() => viewer.inView()).toEqual([0.25, 0.75]);
});

test("among many series the suspect is drawn, and what is left out is said", async ({ viewer }) => {
  const row = (index, operation, type, size) =>
    `${index},${operation},${8 * type + 8},0x00000000,"type ${type}",${size}\n`;
  const types = Array.from({ length: 50 }, (_, type) => type);
  const allocs = types.map((type) => row(type, "alloc", type, 900_000 - type));
  const frees = types.slice(0, -1).map((type) => row(1_000 + type, "free", type, 900_000 - type));
  await viewer.open(textFile("mem.csv", [...allocs, ...frees].join("")));
  await viewer.hover("memory", 0.5);
  await expect(viewer.plot("memory").locator(".readout")).toContainText("and 21 more");
  await viewer.button("Save or export").click();
  const { text } = await viewer.download("SVG");
  expect(text).toMatch(/>\s*type 49\s*</);
  expect(text).toContain("11 more lines not drawn");
});

test("an option reads the trace again, and a bad value leaves it as it was", async ({
  page,
  viewer,
}) => {
  await viewer.open(fixture("gstreamer-queue-levels/backlog.log"));
  await viewer.button("Options").click();
  await page.locator("#option-include-filter").fill("(");
  await viewer.button("Apply").click();
  await expect(page.getByRole("alert")).toContainText("--include-filter");
  await page.locator("#option-include-filter").fill("unb");
  await viewer.button("Apply").click();
  await expect(page.locator('[data-panel="bytes"] .legend-entry')).toHaveText([/^unbounded/]);
});

test("Shift and the arrows grow a range from where it began, also past the edge", async ({
  page,
  viewer,
}) => {
  await viewer.open(RAMP);
  await page.getByRole("application").focus();
  for (let step = 0; step < 6; step++) await page.keyboard.press("Shift+ArrowRight");
  await expect.poll(() => viewer.range()).toEqual([30, 36]);
  for (let step = 0; step < 30; step++) await page.keyboard.press("Shift+ArrowRight");
  await expect.poll(() => viewer.range()).toEqual([30, 60]);
  await page.keyboard.press("Shift+ArrowLeft");
  await expect.poll(() => viewer.range()).toEqual([30, 59]);
});

test("the wheel zooms about the event under the crosshair", async ({ page, viewer }) => {
  await viewer.open(SPIKE);
  const { totals } = (await viewer.report()).traces[0];
  const [x, y] = await viewer.at("memory", totals.peak_time_ns / totals.duration_ns, 0.1);
  await page.mouse.move(x + 3, y);
  await expect(page.locator(".reading.nearest")).toContainText("64 MiB");
  await page.keyboard.down("Control");
  for (let turn = 0; turn < 12; turn++) await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect
    .poll(async () => (await viewer.inView()).reduce((from, to) => to - from))
    .toBeLessThan(0.03);
  const columns = () => viewer.plot("memory").locator("canvas").evaluate(tallBlueColumns);
  const offset = async () =>
    Math.abs((await viewer.at("memory", (await columns())[0] ?? 9))[0] - x);
  await expect.poll(offset).toBeLessThan(4);
});

test("a double click shows the whole trace and leaves the range", async ({ page, viewer }) => {
  await viewer.open(RAMP);
  await viewer.setOptions({ begin: "10", end: "20" });
  await viewer.button("Zoom to range").click();
  await viewer.plot("memory").dblclick({ delay: 60 });
  await expect.poll(() => viewer.inView()).toEqual([0, 1]);
  await expect.poll(() => viewer.range()).toEqual([10, 20]);
  await expect(page.locator("#selection")).toBeVisible();
  await viewer.plot("memory").click();
  await expect.poll(() => viewer.range()).toBeUndefined();
});

test("the keyboard reaches each panel and task, with its readout in view", async ({
  page,
  viewer,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await viewer.open(fixture("uprofile/frame-leak.log"));
  await page.getByRole("application").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".readout.pointed")).toContainText(/^main: 4\.13 s/);
  await page.keyboard.press("Enter");
  await expect(page.locator(".range-chip")).toContainText("(4.13 s)");
  const last = page.locator(".panel").last();
  for (let step = 0; step < 16; step++) await page.keyboard.press("ArrowDown");
  await expect(last.locator(".readout.pointed")).toBeInViewport({ ratio: 1 });
  await expect(last.locator(".plot")).toBeInViewport({ ratio: 0.95 });
  for (let step = 0; step < 16; step++) await page.keyboard.press("ArrowUp");
  const readout = page.locator(".panel").first().locator(".readout.pointed");
  await expect(readout).toBeVisible();
  const ruler = await page.locator(".ruler").boundingBox();
  expect((await readout.boundingBox()).y).toBeGreaterThanOrEqual(ruler.y + ruler.height);
});

test("correcting the time unit takes the range, the warm-up and the view along", async ({
  page,
  viewer,
}) => {
  await viewer.open(RAMP);
  await viewer.setOptions({ begin: "30", end: "45", "warm-up": "12" });
  await viewer.button("Zoom to range").click();
  await viewer.setOptions({ "time-unit": "ms" });
  expect(await viewer.range()).toEqual([0.03, 0.045]);
  expect(await viewer.inView()).toEqual([0.5, 0.75]);
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuenow", "0.012");
});

test("a tab that was hidden while the theme changed gets the new colours", async ({
  page,
  viewer,
}) => {
  await viewer.open([LEAK, SPIKE]);
  const swatch = page
    .locator(".legend-entry", { hasText: "SystemMemory" })
    .first()
    .locator(".swatch");
  const colour = () => swatch.evaluate((drawn) => drawn.style.color);
  const light = await colour();
  await viewer.button("Switch between light and dark").click();
  await expect.poll(colour).not.toBe(light);
  const dark = await colour();
  await page.locator(".tab-name", { hasText: "spike" }).click();
  await expect(page.locator("h1")).toContainText("spike");
  await expect.poll(colour).toBe(dark);
});
