// One view serves the tab, the address, a copied link and a saved report.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { zipSync } from "fflate";
import {
  BLANK_LINK,
  fragmentOf,
  overruled,
  parseLink,
  savedPairs,
} from "../../www/src/state/link.ts";
import { expect, HEALTHY, LEAK, SINGLE_FILE, test, Viewer } from "../support/test.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."&=#%+,: \n/.1") }),
);
const someText = anyText.filter((text) => text !== "");
const plainRecord = (keys, values) => fc.dictionary(keys, values, { noNullPrototype: true });
/** Nanoseconds, up to eleven days. */
const anySpan = fc
  .uniqueArray(fc.integer({ min: 0, max: 1e15 }), { minLength: 2, maxLength: 2 })
  .map((times) => times.toSorted((left, right) => left - right));
const anyNote = fc
  .tuple(anySpan, fc.boolean(), someText)
  .map(([[begin, end], isRange, text]) => ({ begin, end: isRange ? end : begin, text }));
const anySource = fc.oneof(
  fc.record({
    urls: fc.array(someText, { minLength: 1 }),
    root: fc.option(someText),
    example: fc.constant(null),
    trace: fc.option(anyText),
  }),
  fc.record({
    urls: fc.constant([]),
    root: fc.constant(null),
    example: someText,
    trace: fc.constant(null),
  }),
);
const anyLook = fc.record({
  mode: fc.constantFrom("single", "compare", "together"),
  zoom: fc.option(anySpan),
  view: fc.record({
    options: plainRecord(
      fc.constantFrom("begin", "end", "metric", "clock", "unit", "run1.unit", "run2.warm-up"),
      fc.array(anyText, { minLength: 1 }),
    ),
    hide: fc.array(anyText),
    show: fc.array(anyText),
    group: fc.option(anyText),
    fit: fc.boolean(),
    title: fc.option(anyText),
    notes: fc
      .array(anyNote)
      .map((notes) => notes.toSorted((left, right) => left.begin - right.begin)),
  }),
  pane: plainRecord(someText, anyText),
});
const anyLink = fc
  .tuple(
    anyLook,
    anySource,
    fc.array(anySource, { maxLength: 3 }),
    fc.constantFrom(null, "light", "dark"),
    fc.boolean(),
  )
  .map(([look, source, runs, theme, embed]) => ({ ...look, ...source, runs, theme, embed }));
const lookOf = ({ mode, zoom, view, pane }) => ({ mode, zoom, view, pane });
const inAddress = (link) => parseLink(new URL(`https://example.org/#${fragmentOf(link)}`).hash);

test("any view comes back from a link, from a saved report, and from a link into another saved view", () => {
  fc.assert(
    fc.property(anyLink, anyLink, (link, other) => {
      expect(inAddress(link)).toEqual(link);
      const saved = JSON.parse(JSON.stringify(savedPairs(link)));
      expect(overruled(saved, BLANK_LINK)).toEqual({ ...BLANK_LINK, ...lookOf(link) });
      const copied = { ...BLANK_LINK, ...lookOf(other), mode: link.mode, trace: "mem.csv" };
      expect(lookOf(overruled(saved, inAddress(copied)))).toEqual(lookOf(copied));
    }),
    { numRuns: 300 },
  );
});

/** What the user sees of a view. */
async function seen(page) {
  const viewer = new Viewer(page);
  await viewer.is("ready");
  await page.locator("tbody tr").first().waitFor();
  const parts =
    "h1, .finding .headline, .panel h2, .legend-entry[aria-pressed=false], .note-text, .range-chip, [aria-sort], tbody tr:first-child";
  return [await page.locator(parts).allTextContents(), await viewer.inView()];
}

async function expectSameIn(context, address, page) {
  const other = await context.newPage();
  await other.goto(address);
  await expect(async () => expect(await seen(other)).toEqual(await seen(page))).toPass({
    timeout: 20_000,
  });
  return new Viewer(other);
}

test("a link, a reload and a saved report give the second trace of an archive as it was left", async ({
  context,
  page,
  site,
}) => {
  const zip = zipSync({ "a.csv.gz": readFileSync(HEALTHY), "b.csv": readFileSync(LEAK) });
  site.routes["/runs.zip"] = (_, response) => response.end(zip);
  await page.goto(`${site.viewer}#url=/runs.zip&note=1:Here`);
  const viewer = new Viewer(page);
  await page.locator(".tab-name", { hasText: "b.csv" }).click();
  await viewer.drag("memory", 0.5, 0.75);
  await viewer.button("Zoom to range").click();
  await viewer.button("Hide Live buffers").click();
  await (await viewer.details("types")).getByRole("button", { name: "Type", exact: true }).click();
  const link = await viewer.copiedLink();
  await expect(page).toHaveURL(link);
  await expectSameIn(context, link, page);
  await viewer.button("Save or export").click();
  const saved = await expectSameIn(
    context,
    `file://${(await viewer.download("Save report")).path}`,
    page,
  );

  await saved.button("Clear the range (Esc)").click();
  await saved.button("+ Live buffers").click();
  await saved.button("Show all").click();
  await expect(saved.plot("buffers")).toBeVisible();
  const again = await expectSameIn(context, await saved.copiedLink(), saved.page);
  expect(await again.range()).toBeUndefined();
});

test("a link to a comparison brings each run with its own options", async ({
  context,
  page,
  site,
}) => {
  await page.goto(`${site.viewer}#example=gstreamer-memory&warm-up=1`);
  const viewer = new Viewer(page);
  await viewer.is("ready");
  await page.goto(`${site.viewer}#url=/traces/gstreamer-memory/healthy.csv.gz`);
  await expect(page.locator("h1")).toHaveText("healthy.csv.gz");
  await viewer.button("Compare").click();
  await viewer.button("Compare runs").click();
  await page.locator(".finding.good").waitFor();
  const other = await expectSameIn(context, await viewer.copiedLink(), page);
  const { traces } = await other.report();
  expect(traces[0].series["memory/total"].warm_up_ns).toBe(1e9);
  expect(traces[1].series["memory/total"].warm_up_ns).not.toBe(1e9);
});

test("an example survives a reload, and Back leads to the empty page", async ({ page, viewer }) => {
  await page.locator('[data-format="gstreamer-memory"] .example').click();
  await viewer.is("ready");
  await page.goBack();
  await viewer.is("empty");
  await expect(page).toHaveURL(SINGLE_FILE);
  await page.goForward();
  await viewer.is("ready");
  await page.keyboard.press("w");
  await expect(page).toHaveURL(/zoom=/);
  await page.reload();
  await viewer.is("ready");
  expect(await viewer.inView()).toEqual([0.2, 0.8]);
  await expect(page.locator(".tab")).toHaveText(["leak.csv"]);
});

test("Back from another link or another site finds the same tabs", async ({ page, site }) => {
  site.routes["/elsewhere"] = "<p>Another site";
  for (const example of ["gstreamer-memory", "uprofile"])
    await page.goto(`${site.viewer}#example=${example}`);
  const names = ["leak.csv", "frame-leak.log"];
  await expect(page.locator(".tab")).toHaveText(names);
  await page.goto(`${site.origin}/elsewhere`);
  for (const name of names.toReversed()) {
    await page.goBack();
    await expect(page.locator("h1")).toHaveText(name);
    await expect(page.locator(".tab")).toHaveText(names);
  }
});

test("the view of a dropped file stays out of the address, and off the next file", async ({
  page,
  viewer,
}) => {
  await viewer.open(LEAK);
  await viewer.drag("memory", 0.2, 0.4);
  expect(await viewer.copiedLink()).toContain("begin=");
  await page.reload();
  await viewer.open(HEALTHY);
  expect(await viewer.range()).toBeUndefined();
});
