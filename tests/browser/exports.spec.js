import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  command,
  commandReport,
  expect,
  fixture,
  HEALTHY,
  LEAK,
  test,
  textFile,
  Viewer,
} from "../support/test.js";
import { dist } from "../support/tools.js";

test("a saved comparison reads with scripts off, is the viewer with scripts on, and opens when dropped", async ({
  browser,
  context,
  page,
  viewer,
}) => {
  await viewer.open([LEAK, HEALTHY]);
  await viewer.button("Compare").click();
  await viewer.button("Compare runs").click();
  await page.locator(".finding.good").waitFor();
  await page.keyboard.press("w");
  await viewer.button("Save or export").click();
  await expect(page.getByRole("dialog")).toContainText("command lines and page titles");
  const { path, text } = await viewer.download("Save report");
  expect(text).toMatch(/content="default-src[^"]*connect-src 'none'/);

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(pathToFileURL(path).href);
  await expect(plain.locator("article")).toContainText(/The fix worked.*3\.8 MiB/s);
  await expect(plain.locator("article svg polygon").first()).toBeVisible();
  await plain.close();

  const live = new Viewer(await context.newPage());
  await live.page.goto(pathToFileURL(path).href);
  await live.is("ready");
  await expect(live.page.locator("article")).toHaveCount(0);
  expect(await live.inView()).toEqual([0.2, 0.8]);
  expect(await live.report()).toMatchObject({ ...commandReport(LEAK, HEALTHY), verdict: "fixed" });
  await live.button("Save or export").click();
  const savedAgain = await live.download("Save report");

  await viewer.button("Close").click();
  await viewer.open(savedAgain.path);
  await expect(page.locator(".tab")).toHaveCount(4);
  await expect(page.locator(".finding.good")).toContainText("The fix worked");
});

test("reports of every released version open whole", async ({ page, viewer }) => {
  for (const name of readdirSync(fixture("released")).filter((each) => each.endsWith(".html"))) {
    await viewer.open(fixture(`released/${name}`));
    await expect(page.locator(".panel h2")).toHaveText(["Live buffers"]);
    expect((await viewer.report()).traces[0].totals).toEqual(commandReport(LEAK).traces[0].totals);
  }
});

test("a title in the address of a saved report leaves the rest of its view", async ({ page }) => {
  const path = test.info().outputPath("report.html");
  command(
    "report",
    LEAK,
    "--metric",
    "buffers",
    "--viewer",
    join(dist, "highwater.html"),
    "-o",
    path,
  );
  await page.goto(`${pathToFileURL(path).href}#title=Frames`);
  await expect(page.locator("#app h1, .panel h2")).toHaveText(["Frames", "Live buffers"]);
});

test("the command's HTML report is interactive with a viewer, and static without", async ({
  page,
}) => {
  const path = test.info().outputPath("report.html");
  const folder = fixture("ctf/heap-leak");
  command("report", folder, "--top", "3", "-o", path, "--viewer", join(dist, "highwater.html"));
  await page.goto(pathToFileURL(path).href);
  await new Viewer(page).is("ready");
  expect(await new Viewer(page).report()).toEqual(commandReport(folder, "--top", "3"));
  expect(commandReport(path)).toEqual(commandReport(folder));

  writeFileSync(
    `${path}.log`,
    Array.from({ length: 300 }, (_, row) => `time_exec;${row + 1};${row};task\n`).join(""),
  );
  command("report", `${path}.log`, "-o", path);
  await page.reload();
  await expect(page.locator("script")).toHaveCount(0);
  await expect(page.locator("table", { hasText: "Start" }).locator("tbody tr")).toHaveCount(200);
});

test("hostile names stay text on the page and in every export", async ({
  context,
  page,
  viewer,
}) => {
  const markup = "</script><img src=x onerror=alert(1)>|[a](b) {{c}} \u001b[31m";
  const names = [markup, "=1+1", "-2+3", "@cmd"];
  const rows = names.map(
    (name, index) => `${index},alloc,${index + 1},0x00000000,"${name}",${900_000 - index}\n`,
  );
  await viewer.open(textFile("<b onmouseover=alert(2)>.csv", rows.join("")));
  await expect(page.locator(".findings")).toContainText("<img src=x onerror=alert(1)>");
  await expect(page.locator("main img, h1 b")).toHaveCount(0);

  await viewer.details("live");
  expect((await viewer.download("CSV of Live at the end")).text).toContain(
    "\n'=1+1,1,899999\n'-2+3,1,899998\n'@cmd,1,899997\n",
  );
  await viewer.button("Copy for wiki").click();
  const text = page.getByRole("textbox", { name: "Text to copy" });
  for (const [choice, escaped, forbidden] of [
    ["markdown", "&#124;\\[a\\](b)", /<img|\|\[a|@cmd/],
    ["wikitext", "&#123;&#123;c&#125;&#125;", /<img|\[a\]|\{\{/],
    ["html", "&lt;img src=x", /<img|<\/script/],
  ]) {
    await page.getByRole("dialog").getByRole("combobox").selectOption(choice);
    await expect.poll(() => text.inputValue()).toContain(escaped);
    expect(await text.inputValue()).not.toMatch(forbidden);
  }
  const png = readFileSync((await viewer.download("Download PNG")).path);
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 2200]);
  await viewer.button("Close").click();

  await viewer.button("Save or export").click();
  expect(
    JSON.parse((await viewer.download("JSON report")).text).traces[0].tables.live[0].type,
  ).toBe(markup);
  expect((await viewer.download("CSV of the series in view")).text).toContain(
    "\nmemory/=1+1,bytes,1,899999\n",
  );
  for (const button of ["SVG", "Save static report", "Save report"]) {
    const opened = await context.newPage();
    await opened.goto(pathToFileURL((await viewer.download(button)).path).href);
    await expect(opened.getByText("<img src=x onerror=alert(1)>").first()).toBeVisible();
    await expect(
      opened.locator('img[src="x"], [onmouseover], parsererror, foreignObject'),
    ).toHaveCount(0);
    await opened.close();
  }
});
