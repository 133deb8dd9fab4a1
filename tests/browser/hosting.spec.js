import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandReport, expect, fixture, LEAK, test, Viewer } from "../support/test.js";
import { dist, root } from "../support/tools.js";

test("the hosted page picks up a new release, works offline and offers the single file", async ({
  page,
  startServer,
}) => {
  const folder = test.info().outputPath("site");
  cpSync(dist, folder, { recursive: true });
  const server = await startServer({ "/a/b/": folder });
  await page.goto(`${server.origin}/a/b/`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: /one file/ }).click(),
  ]);
  expect(
    readFileSync(await download.path()).equals(readFileSync(join(dist, "highwater.html"))),
  ).toBe(true);

  const index = join(folder, "index.html");
  writeFileSync(index, readFileSync(index, "utf8").replace("<body ", '<body data-release="next" '));
  await page.reload();
  await expect(page.locator("body")).toHaveAttribute("data-release", "next");

  server.close();
  await page.reload();
  await new Viewer(page).open(LEAK);
  await expect(page.locator(".finding.warning")).toContainText("never freed");
});

test("a copied link brings the same view back", async ({ context, page, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(
    `${site.viewer}#url=/traces/gstreamer-memory/leak.csv&title=Nightly+run&theme=dark`,
  );
  const viewer = new Viewer(page);
  await viewer.is("ready");
  await viewer.drag("memory", 0.5, 0.75);
  await viewer.button("Zoom to range").click();
  await viewer.button("Hide Live buffers").click();
  await page.locator(".legend-entry", { hasText: "fd" }).first().click();
  await expect(page.locator('.legend-entry[aria-pressed="false"]')).toHaveText("fd");
  await viewer.button("Copy link").click();
  await expect(page.locator(".toast")).toContainText("Link copied");

  const link = await page.evaluate(() => navigator.clipboard.readText());
  const other = new Viewer(await context.newPage());
  await other.page.goto(link);
  await other.is("ready");
  expect(await other.inView()).toEqual([0.5, 0.75]);
  await expect(other.page.locator("h1")).toHaveText("Nightly run");
  await expect(other.page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(other.page.locator(".panel h2")).toHaveText(["Live memory"]);
  await expect(other.page.locator('.legend-entry[aria-pressed="false"]')).toHaveText("fd");
  expect(await other.report()).toEqual(await viewer.report());
});

test("a link names the files of a folder, or two runs to compare", async ({ page, site }) => {
  const viewer = new Viewer(page);
  await page.goto(
    `${site.viewer}#url=/traces/uprofile/rotated/uprofile_0.log&url=/traces/uprofile/rotated/uprofile_1.log`,
  );
  await viewer.is("ready");
  expect(await viewer.report()).toEqual(commandReport(fixture("uprofile/rotated")));
  await page.goto(
    `${site.viewer}#mode=compare&url=/traces/gstreamer-memory/leak.csv&url=/traces/gstreamer-memory/healthy.csv.gz`,
  );
  await expect(page.locator(".finding.good")).toContainText("The fix worked");
});

test("a link that fails says what happened and what to do", async ({ page, site, startServer }) => {
  const elsewhere = await startServer({ "/traces/": fixture("") });
  site.routes["/login"] = "<!DOCTYPE html><title>Sign in</title>";
  for (const [url, words] of [
    ["/traces/gone.csv", /404.*Check the address/],
    ["/login", /web page, not a trace.*login/],
    [`${elsewhere.origin}/traces/gstreamer-memory/leak.csv`, /CORS.*drop it/],
  ]) {
    await page.goto(`${site.viewer}#url=${url}`);
    await expect(page.getByRole("alert")).toContainText(words);
    await new Viewer(page).is("error");
  }
});

test("a host whose policy forbids WebAssembly or workers is named on screen", async ({
  page,
  site,
  faults,
}) => {
  for (const [policy, words] of [
    ["script-src 'unsafe-inline'", "wasm-unsafe-eval"],
    ["worker-src 'none'", "worker-src blob:"],
  ]) {
    site.routes["/strict"] = (_, response) => {
      response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": policy });
      response.end(readFileSync(join(dist, "highwater.html")));
    };
    await page.goto(`${site.origin}/strict`);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  expect(faults.splice(0).filter((fault) => !/Content.Security.Policy/i.test(fault))).toEqual([]);
});

test("npm start's server opens the traces that it is given, also two folders of one name", async ({
  page,
}) => {
  const folder = fixture("ctf/heap-rotated");
  const env = { ...process.env, PORT: "0", BROWSER: "none" };
  const server = spawn(
    process.execPath,
    ["--import", "tsx", "www/build/serve.ts", folder, folder],
    { cwd: root, env },
  );
  try {
    await page.goto(String(await once(server.stdout, "data")).match(/http\S+/)[0]);
    await new Viewer(page).is("ready");
    const [expected] = commandReport(folder).traces;
    expect((await new Viewer(page).report()).traces).toEqual([
      expected,
      { ...expected, name: `2-${expected.name}` },
    ]);
  } finally {
    server.kill();
  }
});
