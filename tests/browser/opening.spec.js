import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { generate } from "../bench/generators/gstreamer-memory.js";
import {
  commandReport,
  drop,
  expect,
  fixture,
  HEALTHY,
  LEAK,
  SINGLE_FILE,
  test,
  textFile,
  Viewer,
} from "../support/test.js";

for (const build of ["single file", "hosted"]) {
  test(`a trace dropped on the ${build} build gives its finding and the command's report`, async ({
    page,
    site,
  }) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    const address = build === "hosted" ? site.viewer : SINGLE_FILE;
    await page.goto(address);
    const viewer = new Viewer(page);
    await viewer.is("empty");
    await drop(page, LEAK);
    await viewer.is("ready");
    await expect(
      viewer.button("35 SystemMemory blocks of 112.5 KiB, 3.8 MiB, were never freed."),
    ).toBeInViewport();
    await expect(viewer.plot("memory")).toBeInViewport({ ratio: 1 });
    expect(await viewer.report()).toEqual(commandReport(LEAK));
    expect(requests.filter((url) => !/^(blob|data):/.test(url))).toEqual([address]);
  });
}

for (const format of readdirSync(fixture("")).filter(
  (name) => !["released", "symbols"].includes(name),
)) {
  test(`the ${format} example shows charts and tables, with the command's figures`, async ({
    page,
    viewer,
  }) => {
    await page.locator(`[data-format="${format}"] .example`).click();
    await viewer.is("ready");
    const report = await viewer.report();
    expect(report.traces[0].format).toBe(format);
    expect(report).toEqual(commandReport(fixture(`${format}/${report.traces[0].name}`)));
    // A list of leaks has no time, so its picture is the flame graph.
    const canvas = page.locator(".plot canvas, .flame-rows canvas").first();
    const inked = () =>
      canvas.evaluate((it) => {
        const { data } = it.getContext("2d").getImageData(150, 0, it.width - 150, it.height);
        return data.filter((alpha, index) => index % 4 === 3 && alpha > 200).length;
      });
    await expect.poll(inked).toBeGreaterThan(300);
    for (const [id, count] of Object.entries(report.traces[0].row_counts)) {
      if (count === 0) continue;
      await expect((await viewer.details(id)).locator(".page-foot")).toContainText(
        `${count.toLocaleString("en")} row`,
      );
    }
  });
}

test("a folder, picked or dropped, and a zip of it give the same report", async ({
  page,
  site,
}) => {
  await page.goto(site.viewer);
  const viewer = new Viewer(page);
  const folder = fixture("ctf/heap-rotated");
  const expected = commandReport(folder);
  await page.locator("input#folder").setInputFiles(folder);
  await viewer.is("ready");
  expect(await viewer.report()).toEqual(expected);
  await drop(page, folder);
  await expect(page.locator(".tab")).toHaveCount(2);
  expect(await viewer.report()).toEqual(expected);
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  const zip = zipSync(
    Object.fromEntries(files.reverse().map((name) => [name, readFileSync(join(folder, name))])),
  );
  await viewer.open(textFile("heap-rotated", zip));
  expect(await viewer.report()).toEqual(expected);
});

test("pasted rows open, also without their last line end", async ({ page, viewer }) => {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, readFileSync(LEAK, "utf8").trimEnd());
  await viewer.is("ready");
  expect((await viewer.report()).traces[0]).toMatchObject({
    skipped: 0,
    totals: { end_buffers: 35 },
  });
});

test("a load shows its progress and can be cancelled, which ends its worker", async ({
  page,
  viewer,
}) => {
  const part = test.info().outputPath("part.csv");
  await generate(part, 200_000);
  const long = test.info().outputPath("long.csv.gz");
  writeFileSync(long, Buffer.concat(Array(150).fill(gzipSync(readFileSync(part), { level: 1 }))));
  await viewer.open(LEAK);
  await viewer.open(long, "loading");
  await expect(page.locator(".loading")).toContainText(/MiB of [\d.]+ MiB, [\d.]+ [KM]iB\/s/);
  const workers = page.workers().length;
  await viewer.button("Cancel").click();
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(workers);
  await viewer.is("ready");
  await expect(page.locator(".tab")).toHaveText(["leak.csv"]);
  await viewer.button("Close leak.csv").click();
  await viewer.is("empty");
  await expect.poll(() => page.workers().length, "only the spare worker is left").toBe(1);
});

test("a bad file names its cause and closes no good one", async ({ page, viewer }) => {
  await viewer.open([LEAK, HEALTHY]);
  expect(await viewer.report()).toEqual(commandReport(LEAK, HEALTHY));
  await viewer.open(textFile("empty.csv", ""), "error");
  await expect(page.getByRole("alert")).toContainText("The file is empty");
  await viewer.open(textFile("letter.txt", "Dear reader\n"), "error");
  await expect(page.getByRole("alert")).toContainText(/no known trace format.*highwater record/);
  const types = Array.from(
    { length: 20_001 },
    (_, type) => `1,alloc,${type},0x00000000,"type ${type}",1\n`,
  );
  await viewer.open(textFile("types.csv", types.join("")), "error");
  await expect(page.getByRole("alert")).toContainText("more than 20,000 memory types");
  await page.locator(".tab-name", { hasText: "leak.csv" }).click();
  await viewer.is("ready");
  await expect(page.locator(".finding.warning")).toContainText("never freed");
});

test("a cut file gives what it holds, with the line of the cut", async ({ page, viewer }) => {
  await viewer.open(fixture("gstreamer-memory/cut-off.csv"));
  await expect(page.locator(".faults")).toContainText("line 405");
  await expect(page.locator(".findings")).toContainText("still live at the end");
});

test("the page's SIMD parsing reads numbers and names of every length as the command does", async ({
  viewer,
}) => {
  const digits = (count) => "9081726354".repeat(2).slice(0, count);
  const rows = Array.from({ length: 19 * 40 }, (_, index) => {
    const [length, name] = [1 + (index % 19), "Aé/:z".repeat(8).slice(0, 1 + (index % 40))];
    const row = `${digits(Math.min(length, 15))},alloc,${digits(length)},0x00000000,"${name}",${digits(1 + (index % 13))}`;
    return row + (index % 7 === 0 ? "\r\n" : "\n");
  });
  const path = test.info().outputPath("lengths.csv");
  writeFileSync(path, `${rows.join("")}1,alloc,2/,0x00000000,"a",3\n1,alloc,2,0x00000000,"a",3:\n`);
  await viewer.open(path);
  const report = await viewer.report();
  expect(report.traces[0]).toMatchObject({ records: rows.length, skipped: 2 });
  expect(report).toEqual(commandReport(path));
});
