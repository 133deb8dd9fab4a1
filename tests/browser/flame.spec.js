import { expect, fixture, test, textFile, Viewer } from "../support/test.js";

const ROW_HEIGHT = 20;
const SERVER = textFile(
  "server.txt",
  `_start;main;serve (a.c:5);keep (src/a.c:10);strdup;malloc 6000
_start;main;load (b.c:2);<img src=x onerror=alert(1)> (b.c:7) 3000
_start;main;load (b.c:2) 1000
`,
);
const MASSIF = fixture("massif/relay.out.gz");

const graphOf = (page) => page.getByRole("application", { name: "Flame graph" });
const chosenFrame = (page) => page.locator(".flame-frame[aria-current]");
const topSite = (page) => page.getByRole("list", { name: "Sites" }).getByRole("button").first();

async function pointAt(page, depth, share) {
  const { x, y, width } = await page.locator(".flame-rows").boundingBox();
  return [x + width * share, y + (depth + 0.5) * ROW_HEIGHT];
}

/** Points at a box until the graph has the expected one there. */
async function expectBox(page, depth, share, text) {
  await expect(async () => {
    await page.mouse.move(0, 0);
    await page.mouse.move(...(await pointAt(page, depth, share)));
    await expect(page.getByRole("tooltip")).toContainText(text, { timeout: 500 });
  }).toPass();
}

/** Red, green and blue, under a box's text. */
const colourAt = (page, depth, share) =>
  page.locator(".flame-rows canvas").evaluate(
    (canvas, [y, share]) => {
      const [left, top] = [canvas.width * share, y * devicePixelRatio];
      return [...canvas.getContext("2d").getImageData(left, top, 1, 1).data.slice(0, 3)];
    },
    [depth * ROW_HEIGHT + 2, share],
  );

test("a box shows its file and line, zooms, turns over and unfolds", async ({ page, viewer }) => {
  await viewer.open(SERVER);
  await expectBox(page, 3, 0.3, /keep.*src\/a\.c:10.*5\.9 KiB, 60%/);
  await expectBox(page, 3, 0.7, "<img src=x onerror=alert(1)>");
  await page.mouse.dblclick(...(await pointAt(page, 2, 0.8)));
  await expectBox(page, 2, 0.1, "load");
  await viewer.button("Zoom out").first().click();
  await expectBox(page, 2, 0.1, "serve");
  await viewer.button("Bottom up").click();
  await expectBox(page, 1, 0.1, "keep");
  await page.getByLabel("Fold libraries").uncheck();
  await expectBox(page, 1, 0.1, "malloc");
});

test("the keyboard walks, zooms and searches", async ({ page, viewer }) => {
  await viewer.open(SERVER);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await graphOf(page).press(key);
  await expect(chosenFrame(page)).toHaveText("load b.c:2");
  await expect(page.locator(".flame-beside [aria-live]")).toHaveText("load, b.c:2, 3.9 KiB, 40%");
  await page.keyboard.press("Enter");
  await expectBox(page, 2, 0.1, "load");
  await page.keyboard.press("Escape");
  await expectBox(page, 2, 0.1, "serve");
  const plain = await colourAt(page, 3, 0.3);
  await page.keyboard.press("/");
  await page.keyboard.type("keep");
  await expect(page.locator(".flame-foot")).toContainText("Matches: 5.9 KiB, 60%");
  expect(await colourAt(page, 3, 0.3)).not.toEqual(plain);
});

test("the graph follows the measure and a dragged range", async ({ page, viewer }) => {
  await viewer.open(MASSIF);
  await expect(topSite(page)).toContainText("rebuild_index");
  await page.getByLabel("Measure").selectOption("growth");
  await expect(topSite(page)).toHaveText("header_new relay.c:41 +805.5 KiB");
  await viewer.drag("heap", 0.6, 0.99);
  await expect(topSite(page)).not.toContainText("+805.5 KiB");
  const [{ bytes }] = (await viewer.report()).traces[0].tables.sites;
  expect(bytes).toBeLessThan(824_824 / 2);
  await expect(topSite(page)).toContainText(`+${Number((bytes / 1024).toFixed(1))} KiB`);
  await expect(await viewer.details("sites")).toContainText("header_new");
  await expect(page.getByLabel("Measure")).toHaveValue("growth");
});

test("a click on a finding opens its stack, which a link keeps", async ({ page, site }) => {
  await page.goto(`${site.viewer}#url=${site.origin}/traces/memcheck/relay.txt`);
  const viewer = new Viewer(page);
  await viewer.is("ready");
  await viewer.details("totals");
  await page.locator(".finding button.headline", { hasText: "audit_note" }).click();
  await expect(chosenFrame(page)).toHaveText("audit_note relay.c:70");
  await expect(page.locator(".flame-frame").first()).toContainText("malloc");
  await expect(page).toHaveURL(/flame\.chosen/);
  await page.reload();
  await expect(chosenFrame(page)).toHaveText("audit_note relay.c:70");
});

test("a comparison draws what went in blue and what came in orange", async ({ page, viewer }) => {
  await page.evaluate(() => (location.hash = "mode=compare"));
  await viewer.open([
    textFile("before.txt", "main;keep (a.c:10) 600\nmain;same (a.c:20) 100\n"),
    textFile("after.txt", "main;same (a.c:25) 100\nmain;fresh (a.c:30) 200\n"),
  ]);
  await viewer.details("flame");
  await expectBox(page, 2, 0.3, "600 B → 0 B (-600 B)");
  await expectBox(page, 2, 0.9, /a\.c:25.*no change/);
  const [[goneRed, , goneBlue], [newRed, , newBlue]] = [
    await colourAt(page, 2, 0.3),
    await colourAt(page, 2, 0.7),
  ];
  expect(goneBlue - goneRed).toBeGreaterThan(50);
  expect(newRed - newBlue).toBeGreaterThan(50);
});
