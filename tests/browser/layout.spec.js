// Every kind of trace, at three widths and in both themes.
import { axeViolations, overflowIn } from "../support/layout.js";
import {
  expect,
  fixture,
  HEALTHY,
  LEAK,
  SINGLE_FILE,
  test,
  textFile,
  Viewer,
} from "../support/test.js";

const WIDTHS = [1280, 700, 390];
/** Paired events, dumps, tasks, plain series, stacks over time, and stacks with no time. */
const KINDS = [
  "gstreamer-memory",
  "chrome-json",
  "uprofile",
  "series-csv",
  "heaptrack",
  "memcheck",
];

async function expectWhole(page, what) {
  await expect.poll(() => overflowIn(page), { message: what, timeout: 10_000 }).toEqual([]);
}

/** The themes differ only in colour, so `check` runs once for each width. */
async function atEachSize(page, check) {
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      await expectWhole(page, `at ${width} px`);
      expect(await axeViolations(page), `at ${width} px, ${colorScheme}`).toEqual([]);
    }
    await check?.(width);
  }
}

for (const kind of KINDS) {
  test(`the ${kind} example fits and is accessible at every width, in both themes`, async ({
    page,
  }) => {
    test.slow();
    await page.goto(`${SINGLE_FILE}#example=${kind}&begin=0.2&end=1&note=0.5:Deployed+the+fix`);
    const viewer = new Viewer(page);
    await page.getByRole("tabpanel").waitFor();
    await atEachSize(page, async (width) => {
      const first = await page.getByRole("tab", { selected: true }).getAttribute("data-pages");
      const ids = await page
        .getByRole("tab")
        .evaluateAll((tabs) => tabs.flatMap((tab) => tab.dataset.pages.split(" ")));
      for (const id of ids) {
        const shown = await viewer.details(id);
        if (await shown.locator(".table").count()) await shown.locator(".rows, .nothing").waitFor();
        await expectWhole(page, `${id} at ${width} px`);
        if (width === 1280)
          await expect(page.locator(".rows.cards"), `${id} has all its columns`).toHaveCount(0);
      }
      await viewer.details(first.split(" ")[0]);
      if ((await page.locator(".panel").count()) === 0) return;
      await viewer.hover(await page.locator(".panel").first().getAttribute("data-panel"), 0.5);
      await expect(page.locator(".readout.pointed")).toBeInViewport({ ratio: 1 });
      await expectWhole(page, `the readout at ${width} px`);
      await page.mouse.move(0, 0);
    });
  });
}

test("so do the empty page, a comparison and the dialogs", async ({ page, viewer }) => {
  test.slow();
  await page.locator(".format").first().waitFor();
  await atEachSize(page);
  await viewer.open([LEAK, HEALTHY]);
  await viewer.button("Compare").click();
  await viewer.button("Compare runs").click();
  await viewer.details("changes");
  await atEachSize(page);
  for (const dialog of ["Copy for wiki", "Save or export", "Options", "Add note"]) {
    await viewer.button(dialog).click();
    await expectWhole(page, dialog);
    expect(await axeViolations(page), dialog).toEqual([]);
    await viewer.button("Close").click();
  }
});

test("at 1280 × 800 the answer, a chart and the details are in view, and the page does not scroll", async ({
  page,
  viewer,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  for (const file of [
    LEAK,
    fixture("chrome-json/leak.json.gz"),
    fixture("uprofile/frame-leak.log"),
  ]) {
    await viewer.open(file);
    for (const part of [".finding", ".plot", "tbody tr"])
      await expect(page.locator(part).first()).toBeInViewport({ ratio: 0.99 });
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(800);
  }
});

test("the open traces have names that differ, and the active one is in view", async ({
  page,
  site,
}) => {
  const csv = "seconds,rss_kb\n0,100\n1,200\n";
  for (const folder of ["a", "b"]) site.routes[`/${folder}/mem.csv`] = csv;
  await page.goto(`${site.viewer}#url=/a/mem.csv`);
  const viewer = new Viewer(page);
  await viewer.is("ready");
  await page.goto(`${site.viewer}#url=/b/mem.csv`);
  await expect(page.locator(".tab")).toHaveText(["a/mem.csv", "b/mem.csv"]);
  const days = ["01", "02", "03", "04", "05", "06"];
  await viewer.open(
    days.map((day) => textFile(`memory-trace-of-the-nightly-run-2025-03-${day}.csv`, csv)),
  );
  await viewer.open(textFile("mem.csv", csv));
  await expect(page.locator(".tab")).toHaveCount(9);
  const ends = page.locator(".tab .shared + span");
  await expect(ends).toHaveText(days.map((day) => `${day}.csv`));
  expect(
    await ends.evaluateAll((all) => all.filter((end) => end.scrollWidth > end.clientWidth)),
  ).toEqual([]);
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    await expect(page.locator(".tab.active")).toBeInViewport({ ratio: 0.99 });
  }
});

test("on a phone an example opens at its top, and a static report does not scroll sideways", async ({
  page,
  viewer,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.locator('[data-format="uprofile"] .example').click();
  await viewer.is("ready");
  await expect(page.locator("h1")).toBeInViewport();
  await viewer.button("Save or export").click();
  await page.goto(`file://${(await viewer.download("Save static report")).path}`);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

test("long names in a table keep the part that differs", async ({ page, viewer }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const start = "a very long name that every one of these tasks has in common, ".repeat(2);
  const ends = ["decode", "encode", "upload"];
  await viewer.open(
    textFile(
      "tasks.log",
      ends.map((end, index) => `time_exec;${1900 - index};1000;${start}${end}\n`).join(""),
    ),
  );
  const own = (await viewer.details("tasks")).locator("td .shared + span");
  await expect(own).toHaveText(ends);
  expect(
    await own.evaluateAll((all) => all.filter((end) => end.scrollWidth > end.clientWidth)),
  ).toEqual([]);
  await expect(page.locator(".rows.cards")).toHaveCount(0);
  await expectWhole(page, "the table");
});
