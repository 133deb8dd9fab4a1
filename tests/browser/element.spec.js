import { readFileSync } from "node:fs";
import { commandReport, expect, HEALTHY, LEAK, test, Viewer } from "../support/test.js";

const SCRIPT = '<script src="/tools/highwater/highwater-viewer.js"></script>';
const TRACE = "/traces/gstreamer-memory/leak.csv";

async function host(page, site, ...content) {
  site.routes["/page"] = `<!doctype html>${content.join("\n")}`;
  await page.goto(`${site.origin}/page`);
}

const viewerIn = (page, element) => new Viewer(page, element.frameLocator("iframe"));

test("a page shows two elements, and each opens in a full view", async ({
  context,
  page,
  site,
}) => {
  await host(
    page,
    site,
    SCRIPT,
    `<highwater-viewer src="${TRACE}"></highwater-viewer>`,
    '<highwater-viewer src="traces/uprofile/two-gpus.log" view="metric=proc_mem"></highwater-viewer>',
    '<highwater-viewer src="traces/gone.log"></highwater-viewer>',
  );
  const elements = page.locator("highwater-viewer");
  const [first, second] = [0, 1].map((index) => viewerIn(page, elements.nth(index)));
  await expect(first.frame.locator(".finding")).toContainText("never freed");
  await expect(second.frame.locator(".panel h2")).toHaveText([/process/i]);
  await expect(elements.nth(2).getByRole("alert")).toContainText("404");
  expect(await elements.first().evaluate((element) => element.report())).toEqual(
    commandReport(LEAK),
  );
  const [full] = await Promise.all([
    context.waitForEvent("page"),
    first.button("Open full view").click(),
  ]);
  await expect(full.locator(".summary")).toContainText("3.8 MiB");
});

test("a div becomes a viewer whenever it comes, and its content is the fallback", async ({
  page,
  site,
}) => {
  const div = (id, source, more = "") =>
    `<div id="${id}" class="highwater" data-src="${source}" ${more}><a href="#">${id}'s file</a></div>`;
  await host(
    page,
    site,
    div("early", TRACE, 'style="height: 300px" data-viewer="/elsewhere" data-view="title=Early"'),
    SCRIPT,
    SCRIPT,
    div("gone", "/traces/gone.csv", 'style="height: 200px"'),
    `<div contenteditable>${div("edited", TRACE)}</div>`,
  );
  const early = viewerIn(page, page.locator("#early"));
  await expect(early.frame.locator("h1")).toHaveText("Early");
  await expect(page.locator("#early iframe")).toHaveAttribute("src", /highwater\/index.html/);
  expect((await page.locator("#early iframe").boundingBox()).height).toBeLessThanOrEqual(300);
  await expect(page.getByText("early's file")).toBeHidden();
  await expect(page.locator("#gone").getByRole("alert")).toContainText("404");
  await expect(page.getByText("gone's file")).toBeVisible();
  await expect(page.locator("#edited highwater-viewer")).toHaveCount(0);

  const late = `<section>${div("late", TRACE)}</section>`;
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), late);
  const { frame } = viewerIn(page, page.locator("#late"));
  await expect(frame.locator(".finding")).toContainText("never freed");
  await page
    .locator("#late")
    .evaluate((late) => late.setAttribute("data-src", "/traces/gstreamer-memory/healthy.csv.gz"));
  await expect(frame.locator("h1")).toHaveText("healthy.csv.gz");
});

test("of ten viewers only those in view load, and a call loads one at once", async ({
  page,
  site,
}) => {
  const fetched = new Set();
  page.on(
    "request",
    (request) => /\/traces\//.test(request.url()) && fetched.add(request.url().at(-1)),
  );
  const ten = Array.from(
    { length: 10 },
    (_, index) =>
      `<highwater-viewer src="${TRACE}?${index}" style="height: 800px"></highwater-viewer>`,
  );
  await host(page, site, SCRIPT, ...ten);
  const elements = page.locator("highwater-viewer");
  await viewerIn(page, elements.nth(1)).is("ready");
  expect([...fetched].sort()).toEqual(["0", "1"]);
  const report = await elements.nth(5).evaluate((element) => element.report());
  expect(report.traces[0].answer).toBe("leak");
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await viewerIn(page, elements.nth(9)).is("ready");
  expect([...fetched].sort()).toEqual(["0", "1", "5", "8", "9"]);
});

test("the element shows how far its download has come", async ({ page, site }) => {
  const trace = readFileSync(LEAK);
  let finish;
  site.routes["/slow.csv"] = (_, response) => {
    response.writeHead(200, { "Content-Length": trace.length }).write(trace.subarray(0, 10_000));
    finish = () => response.end(trace.subarray(10_000));
  };
  await host(page, site, SCRIPT, '<highwater-viewer src="slow.csv"></highwater-viewer>');
  await expect(page.getByRole("progressbar")).toHaveJSProperty("position", 10_000 / trace.length);
  finish();
  await viewerIn(page, page.locator("highwater-viewer")).is("ready");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test("the compact view leads to each of several traces", async ({ page, site }) => {
  await page.goto(`${site.viewer}#embed=1`);
  const viewer = new Viewer(page);
  await viewer.open([LEAK, HEALTHY]);
  for (const [name, verdict] of [
    ["healthy.csv.gz", "No growth"],
    ["leak.csv", "never freed"],
  ]) {
    await viewer.button(name).click();
    await expect(page.locator(".finding")).toContainText(verdict);
    await expect(page.locator(".plot").last()).toBeInViewport({ ratio: 0.99 });
  }
});
