import { mkdirSync } from "node:fs";
import { drop, expect, fixture, HEALTHY, LEAK, test, textFile } from "../support/test.js";

const CHROME = fixture("chrome-json/leak.json.gz");

test("the pane lists only what has content, follows the range and goes back after it", async ({
  page,
  viewer,
}) => {
  await viewer.open(HEALTHY);
  const { row_counts } = (await viewer.report()).traces[0];
  expect(row_counts.live).toBe(0);
  await viewer.details("totals");
  await expect(page.locator('[data-page="live"]')).toHaveCount(0);
  await expect(page.getByRole("tab", { name: "Range" })).toHaveCount(0);
  await viewer.drag("memory", 0.2, 0.6);
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Range");
  await page.keyboard.press("Escape");
  await expect(viewer.table("totals")).toBeVisible();
});

test("a finding and a warning open their evidence in the pane", async ({ page, viewer }) => {
  await viewer.open(fixture("gstreamer-memory/cut-off.csv"));
  await viewer.details("totals");
  await page.locator(".finding button.headline", { hasText: "still live" }).first().click();
  await expect(page.getByRole("tabpanel")).toHaveAccessibleName("Live at the end, by size");
  await page.locator(".faults button").click();
  await expect(page.getByRole("tabpanel")).toContainText("line 405");
});

test("the pointer and the keyboard resize the pane, and the charts take the rest", async ({
  page,
  viewer,
}) => {
  await viewer.open(LEAK);
  const heightOf = async (part) => (await page.locator(part).first().boundingBox()).height;
  const [pane, plot] = [await heightOf(".details"), await heightOf(".plot")];
  const splitter = page.getByRole("separator");
  const { x, y } = await splitter.boundingBox();
  await page.mouse.move(x + 50, y + 4);
  await page.mouse.down();
  await page.mouse.move(x + 50, y + 104, { steps: 2 });
  await page.mouse.up();
  expect(await heightOf(".details")).toBeCloseTo(pane - 100, -1);
  expect(await heightOf(".plot")).toBeGreaterThan(plot + 40);
  const canvas = page.locator(".plot canvas").first();
  await expect.poll(() => canvas.evaluate((drawn) => drawn.height - drawn.clientHeight)).toBe(0);
  await splitter.press("Home");
  await expect(page.getByRole("tabpanel")).toBeHidden();
  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("File");
  expect(await heightOf(".details")).toBe(pane);
});

test("filters and chosen dumps outlast another tab and a click on a chart", async ({
  page,
  viewer,
}) => {
  await viewer.open([CHROME, LEAK]);
  const explorer = page.locator(".explorer");
  const [shown, since] = [/^Dump/, /^Change since/].map((name) =>
    explorer.getByRole("combobox", { name }),
  );
  await shown.selectOption("7");
  await since.selectOption("1");
  await explorer.getByRole("searchbox").fill("malloc");
  await (await viewer.details("dumps")).getByRole("searchbox").fill("light");
  for (const name of ["leak.csv", "leak.json.gz"])
    await page.locator(".tab-name", { hasText: name }).click();
  await expect(viewer.table("dumps").getByRole("searchbox")).toHaveValue("light");
  await viewer.details("snapshot-tree");
  await page.mouse.click(
    ...(await viewer.at(await page.locator(".panel").first().getAttribute("data-panel"), 1)),
  );
  const offer = explorer.getByRole("button", { name: /^Show dump 10/ });
  await offer.waitFor();
  await expect(shown).toHaveValue("7");
  await expect(since).toHaveValue("1");
  await expect(explorer.getByRole("searchbox")).toHaveValue("malloc");
  await offer.click();
  await expect(shown).toHaveValue("9");
});

test("the dump explorer can be copied and saved as it is shown", async ({ page, viewer }) => {
  await viewer.open(CHROME);
  await page.locator(".explorer").getByRole("searchbox").fill("array_buffer");
  const { text } = await viewer.download("CSV of Dump explorer");
  expect(text).toMatch(
    /^path,effective_\w+_before,.*\npartition_alloc\/[\w/]*array_buffer,4194304,41943040,/,
  );
  await viewer.button("Copy Dump explorer").click();
  await expect(page.getByRole("textbox", { name: "Text to copy" })).toHaveValue(
    /Renderer.*dump 10 since dump 1.*array\\?_buffer.*\+36 MiB/s,
  );
});

test("an export is of the trace on show, also if that was dropped on the dialog", async ({
  page,
  viewer,
}) => {
  await viewer.open(LEAK);
  await viewer.button("Save or export").click();
  await drop(page, HEALTHY);
  await expect(page.getByRole("dialog")).toContainText("healthy.csv.gz");
  expect(JSON.parse((await viewer.download("JSON report")).text).traces[0].name).toBe(
    "healthy.csv.gz",
  );
  await viewer.button("Close").click();
  await viewer.button("Copy for wiki").click();
  await drop(page, LEAK);
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("an empty folder is refused by its name", async ({ page, site }) => {
  await page.goto(site.viewer);
  const folder = test.info().outputPath("nothing-here");
  mkdirSync(folder, { recursive: true });
  await drop(page, folder);
  await expect(page.getByRole("alert")).toContainText("Cannot open nothing-here");
});

test("the empty page leads from a situation to a command and an example", async ({
  page,
  viewer,
}) => {
  await expect(page.locator(".situation h2")).toHaveText([
    "I have a process",
    "I have a log",
    "I want the line of code",
  ]);
  await expect(page.locator(".situation").first()).toContainText("highwater record");
  await page.locator(".format").first().waitFor();
  expect(await page.locator(".format p").allTextContents()).not.toContainEqual(
    expect.stringContaining("`"),
  );
  for (let index = 0; index < 3; index++) {
    await page.locator(".situation > .link").nth(index).click();
    await expect(page.locator(".finding.warning").first()).toBeVisible();
    await viewer.button("Highwater").click();
  }
});

test("a note is pinned, edited and deleted, and stays text in a picture and a saved report", async ({
  page,
  viewer,
}) => {
  const text = "<img src=x onerror=alert(1)> deployed & fixed: 50%";
  await viewer.open(textFile("soak.csv", "seconds,rss_kb\n0,100\n5,200\n10,300\n"));
  await viewer.hover("memory", 0.5);
  await page.locator(".time-flag").waitFor();
  await page.keyboard.press("n");
  await page.getByRole("textbox", { name: "Note" }).fill(text);
  await page.keyboard.press("Enter");
  await viewer.setOptions({ begin: "1", end: "2" });
  await viewer.button("Add note").click();
  await page.getByRole("textbox", { name: "Note" }).fill("Load test");
  await page.getByLabel("Until").fill("20");
  await viewer.button("Pin the note").click();
  await expect(page.getByRole("alert")).toHaveText(
    "Give times in seconds or as h:mm:ss, from 0 to 10.",
  );
  await page.getByLabel("Until").fill("0:00:03");
  await viewer.button("Pin the note").click();
  const listed = ["Load test 1 s to 3 s", `${text} 5 s`];
  await expect(page.locator(".note-text")).toHaveText(listed);
  const line = await page.locator(".note-line").last().boundingBox();
  expect(line.x).toBeCloseTo((await viewer.at("memory", 0.5))[0], 0);

  await viewer.button("Save or export").click();
  for (const button of ["SVG", "Save static report"])
    expect((await viewer.download(button)).text).toMatch(
      /1 s to 3 s: Load test.*5 s: &lt;img src=x/s,
    );
  const { path } = await viewer.download("Save report");
  await page.goto(`file://${path}`);
  await expect(page.locator(".note-text")).toHaveText(listed);
  await viewer.button("Edit note 1").click();
  await viewer.button("Delete").click();
  await expect(page.locator(".note-flags button")).toHaveText([`1 ${text}`]);
});

test("the list of panels leads to one that is out of view, and opens and hides them", async ({
  page,
  viewer,
}) => {
  await viewer.open(fixture("uprofile/frame-leak.log"));
  const last = page.getByRole("region", { name: "GPU memory" }).locator(".plot");
  await expect(last).not.toBeInViewport();
  await viewer.button("Go to GPU memory").click();
  await expect(last).toBeInViewport({ ratio: 0.99 });
  await page.getByRole("checkbox", { name: "Show GPU memory" }).click();
  await expect(last).toHaveCount(0);
  await viewer.button("Go to GPU memory").click();
  await expect(last).toBeInViewport();
});

test("of thousands of dumps a few are listed, and any can be found", async ({ page, viewer }) => {
  const dump = (_, index) => ({
    ph: "v",
    name: "periodic_interval",
    pid: 7,
    id: `0x${index.toString(16)}`,
    ts: 1000 * index,
    args: {
      dumps: {
        level_of_detail: "detailed",
        allocators: {
          malloc: {
            attrs: { size: { type: "scalar", units: "bytes", value: index.toString(16) } },
          },
        },
      },
    },
  });
  const traceEvents = Array.from({ length: 3000 }, dump);
  await viewer.open(textFile("many.json", JSON.stringify({ traceEvents })));
  const explorer = await viewer.details("snapshot-tree");
  await expect(explorer.locator("tbody")).toContainText("malloc");
  expect(await page.locator("option").count()).toBeLessThan(500);
  await explorer.getByRole("searchbox", { name: "Find in Dump" }).fill("1001:");
  await explorer.getByRole("combobox", { name: /^Dump/ }).selectOption("1000");
  await expect(explorer.locator("tbody")).toContainText("+1,000 B");
});

test("of several findings each headline is in view, and a click gives its details", async ({
  page,
  viewer,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await viewer.open(fixture("heaptrack/relay.gz"));
  const last = page.locator(".finding").nth(3);
  await expect(last).toBeInViewport({ ratio: 0.99 });
  await expect(last.locator("p")).toBeHidden();
  await last.locator(".headline").click();
  await expect(last.locator("p")).toBeVisible();
});
