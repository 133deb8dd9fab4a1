// Files in bulk, in other encodings and of other tools; and exports too large for one piece.
import { generate as generateRows } from "../bench/generators/gstreamer-memory.js";
import { generate as generateFiles } from "../bench/generators/many-files.js";
import { expect, test, textFile } from "../support/test.js";

/** Counts the worker's blocking reads, each of which takes milliseconds. */
async function countReads(page) {
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  const patch = () => {
    const read = FileReaderSync.prototype.readAsArrayBuffer;
    self.reads = 0;
    FileReaderSync.prototype.readAsArrayBuffer = function (blob) {
      self.reads++;
      return read.call(this, blob);
    };
    // A folder may need no such read at all, so this one shows that they are counted.
    new FileReaderSync().readAsArrayBuffer(new Blob(["probe"]));
  };
  // A worker that only rehearses ends by itself.
  const inEach = (work) =>
    Promise.all(page.workers().map((it) => it.evaluate(work).catch(() => 0)));
  await inEach(patch);
  return async () => Math.max(...(await inEach(() => self.reads ?? 0)));
}

for (const isZip of [false, true]) {
  test(`one trace in a ${isZip ? "zip" : "folder"} of small files takes few reads`, async ({
    page,
    viewer,
  }) => {
    const path = test.info().outputPath("artifacts");
    generateFiles(path, 300, { isZip });
    const reads = await countReads(page);
    await page.locator(isZip ? "#files" : "#folder").setInputFiles(path);
    await viewer.is("ready");
    expect((await viewer.report()).traces.map(({ name }) => name)).toEqual(["run-299.csv"]);
    expect(await reads()).toBeGreaterThan(0);
    expect(await reads()).toBeLessThan(20);
  });
}

test("a folder of too many traces is refused before all are looked at", async ({
  page,
  viewer,
}) => {
  const path = test.info().outputPath("runs");
  generateFiles(path, 300, { traces: 300 });
  const reads = await countReads(page);
  await page.locator("#folder").setInputFiles(path);
  await viewer.is("error");
  await expect(page.getByRole("alert")).toContainText("more than 32 traces");
  expect(await reads()).toBeLessThan(100);
});

test("the encoding option mends a name that is not UTF-8", async ({ viewer }) => {
  const buffer = Buffer.from('5,alloc,4096,0x0,"Gr\xf6\xdfe",64\n', "latin1");
  await viewer.open({ ...textFile("mem.csv", ""), buffer });
  expect((await viewer.report()).traces[0].warnings[0].message).toContain("--encoding");
  await viewer.setOptions({ encoding: "windows-1252" });
  const [{ warnings, series }] = (await viewer.report()).traces;
  expect(warnings).toEqual([]);
  expect(Object.keys(series).join()).toContain("Größe");
});

test("another tool's file is named, with the command that converts it", async ({
  page,
  viewer,
}) => {
  await viewer.open(textFile("perf.data", "PERFILE2\0\0\0\0"), "error");
  await expect(page.getByRole("alert")).toContainText("perf's binary perf.data");
  await expect(page.getByRole("alert").locator("code")).toContainText("perf script");
  await page.screenshot({ path: test.info().outputPath("refusal.png") });
});

/** Holds back each part of a CSV but the first, until `release()`: progress can be over in one frame. */
function holdLaterParts() {
  const post = Worker.prototype.postMessage;
  const released = new Promise((resolve) => (window.release = resolve));
  Worker.prototype.postMessage = function (call) {
    if (call.parameters[1]?.series_csv?.first) released.then(() => post.call(this, call));
    else post.call(this, call);
  };
}

async function offerCsvOf(rows, page, viewer) {
  const path = test.info().outputPath("large.csv");
  await generateRows(path, rows);
  await viewer.open(path);
  await page.evaluate(holdLaterParts);
  await viewer.button("Save or export").click();
  return page.getByRole("progressbar", { name: "Writing the CSV" });
}

test("a very long CSV goes to a picked file, which a cancel abandons", async ({ page, viewer }) => {
  const progress = await offerCsvOf(700_000, page, viewer);
  await page.evaluate(() => {
    window.ends = [];
    const sink = { close: () => void ends.push("closed"), abort: () => void ends.push("aborted") };
    window.showSaveFilePicker = async () => ({ createWritable: () => new WritableStream(sink) });
  });
  const status = page.getByRole("dialog").getByRole("status");
  await viewer.button("CSV of the series in view").click();
  await expect(progress).toBeVisible();
  await viewer.button("Cancel").click();
  await expect(status).toHaveText("Cancelled.");
  await page.evaluate(() => release());
  await viewer.button("CSV of the series in view").click();
  await expect(status).toHaveText("Saved.");
  expect(await page.evaluate(() => ends)).toEqual(["aborted", "closed"]);
});

test("a long CSV is made in parts, with progress, and has each row once", async ({
  page,
  viewer,
}) => {
  const progress = await offerCsvOf(200_000, page, viewer);
  const saved = viewer.download("CSV of the series in view");
  await expect(progress).toBeVisible();
  await page.evaluate(() => release());
  const [header, ...rows] = (await saved).text.trimEnd().split("\n");
  expect(header).toBe("series,unit,time_ns,value");
  const count = (id) => rows.filter((row) => row.startsWith(`${id},`)).length;
  // The second of these lies across the end of the first part.
  const [total, system] = [count("memory/total"), count("memory/SystemMemory")];
  expect(total).toBeLessThan(250_000);
  expect(rows.findLastIndex((row) => row.startsWith("memory/SystemMemory,"))).toBeGreaterThan(
    250_000,
  );
  expect([count("buffers/total"), count("buffers/SystemMemory")]).toEqual([total, system]);
  expect(new Set(rows.map((row) => row.split(",").length))).toEqual(new Set([4]));
});
