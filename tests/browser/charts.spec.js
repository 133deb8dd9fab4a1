import AxeBuilder from "@axe-core/playwright";
import {
  expect,
  fixture,
  LEAK,
  SINGLE_FILE,
  SPIKE,
  test,
  textFile,
  Viewer,
} from "../support/test.js";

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
    (x) => rows.filter((y) => isBlue(x, y)).length > height * 0.8,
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
  await expect(shown).toHaveText([/SystemMemory/, /fd/]);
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
  expect(text).toContain("10 more lines not drawn");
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

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no serious fault in the ${colorScheme} theme, and nothing overflows 700 px`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 700, height: 900 });
    await page.goto(SINGLE_FILE);
    const viewer = new Viewer(page);
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
        700,
      );
    };
    await page.locator(".format").first().waitFor();
    await check();
    await viewer.open(fixture("gstreamer-memory/cut-off.csv"));
    await viewer.drag("memory", 0.2, 0.6);
    await page.locator("#selection tbody").first().waitFor();
    await check();
    await viewer.open(fixture("chrome-json/leak.json.gz"));
    await page.locator(".explorer tbody").waitFor();
    await check();
    await viewer.button("Copy for wiki").click();
    await viewer.button("Copy picture").waitFor();
    await check();
  });
}
