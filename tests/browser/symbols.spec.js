import { commandReport, drop, expect, fixture, LEAK, test, Viewer } from "../support/test.js";

const TRACE = fixture("symbols/modules.tgz");
const BUILD = fixture("symbols/build");
const FAULTY_LINE = /receipt_new.*shop\.c:9/;

const summary = (page) => page.getByRole("region", { name: "Summary" });
const missing = (page) => page.getByRole("region", { name: "Symbols" });
const sites = (report) => report.traces[0].tables.sites;

test("symbols that are added to an open LTTng trace give the faulty line", async ({
  page,
  viewer,
}) => {
  await viewer.open(TRACE);
  await expect(summary(page)).toContainText("shop+0x8ae");
  await expect(missing(page)).toContainText("missing for libcoupon.so, libmail.so and shop.");

  await drop(page, fixture("symbols/other/shop"));
  await expect(missing(page)).toContainText("shop (another build)");
  await expect(summary(page)).toContainText("shop+0x8ae");

  const chooser = page.waitForEvent("filechooser");
  await viewer.button("Add binaries").click();
  await (await chooser).setFiles(fixture("symbols/split/zstd.debug"));
  await expect(summary(page).getByText(FAULTY_LINE).first()).toBeInViewport();
  await expect(missing(page)).toContainText("missing for libcoupon.so and libmail.so.");

  const folderChooser = page.waitForEvent("filechooser");
  await viewer.button("Add a build folder").click();
  await (await folderChooser).setFiles(BUILD);
  await expect(missing(page)).toHaveCount(0);
  expect(sites(await viewer.report())).toEqual(sites(commandReport(TRACE, "--symbols", BUILD)));
});

test("a build folder may come before the trace, and a saved report keeps its names", async ({
  page,
  viewer,
}) => {
  await page.locator("input#folder").setInputFiles(BUILD);
  await expect(page.getByText("Symbols will come from 3 files.")).toBeVisible();
  await viewer.open(TRACE);
  await expect(summary(page)).toContainText(FAULTY_LINE);

  await viewer.button("Save or export").click();
  const saved = await viewer.download("Save report");
  expect(saved.text.match(/"symbols":\[\{"name":"([^"]*)"/)[1]).toBe("names.json");
  await page.goto(`file://${saved.path}`);
  await viewer.is("ready");
  await expect(summary(page)).toContainText(FAULTY_LINE);
});

test("binaries may come with the trace, and leave a trace with no stacks as it is", async ({
  page,
  site,
}) => {
  // Chromium lists no dropped folder for a page that is a file.
  await page.goto(site.viewer);
  const viewer = new Viewer(page);
  await viewer.is("empty");
  await drop(page, TRACE, BUILD);
  await expect(summary(page)).toContainText(FAULTY_LINE);

  await viewer.open(LEAK);
  await drop(page, BUILD);
  await expect(page.getByText("This trace gains no symbols from 3 files.")).toBeVisible();
  await expect(page.getByRole("heading", { name: "leak.csv" })).toBeVisible();
});
