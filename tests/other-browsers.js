// `npm run test:browsers [-- NAME]`: the whole job in Firefox and WebKitGTK, with the single file from file://.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fixture, SINGLE_FILE } from "./support/test.js";
import { onPath, root, tryApt } from "./support/tools.js";
import { withBrowser } from "./support/webdriver.js";

const results = join(root, "test-results");
mkdirSync(results, { recursive: true });

function need(program, packages, advice) {
  if (!onPath(program) && packages.length > 0) tryApt(...packages);
  return onPath(program) ?? assert.fail(`${program} is not on the PATH. ${advice}`);
}

const BROWSERS = {
  Firefox: () => ({
    driver: [need("geckodriver", [], "conda-forge and Mozilla have it.")],
    capabilities: {
      "moz:firefoxOptions": {
        binary: onPath("firefox") ?? need("firefox-esr", ["firefox-esr"], "Install Firefox."),
        args: ["-headless", "-width=1280", "-height=900"],
      },
    },
  }),
  WebKitGTK: () => ({
    driver: [
      need("xvfb-run", ["xvfb", "xauth"], "Install xvfb."),
      ...["-a", "-s", "-screen 0 1400x1000x24"],
      need("WebKitWebDriver", ["webkit2gtk-driver"], "Install webkit2gtk-driver."),
    ],
    capabilities: {},
  }),
};

/** Runs in the page. */
function inkedPixels(selector) {
  const canvas = document.querySelector(selector);
  if (!canvas?.width) return 0;
  const { data } = canvas.getContext("2d").getImageData(150, 0, canvas.width - 150, canvas.height);
  return data.filter((alpha, index) => index % 4 === 3 && alpha > 200).length;
}

/** Runs in the page. A driver cannot answer a browser's own Save dialog, so this takes the file before it. */
function catchDownloads() {
  const makeUrl = URL.createObjectURL;
  const blobs = new Map();
  URL.createObjectURL = (blob) => [...blobs.set(makeUrl(blob), blob).keys()].at(-1);
  HTMLAnchorElement.prototype.click = function () {
    window.saved = blobs.get(this.href);
  };
}

async function examples(browser) {
  for (const format of ["gstreamer-memory", "ctf", "chrome-json"]) {
    await browser.goto(`${SINGLE_FILE}#example=${format}`);
    await browser.poll(inkedPixels, ".plot canvas").toBeGreaterThan(300);
    const [trace] = (await browser.evaluate(() => window.highwater.report())).traces;
    assert.equal(trace.format, format);
    assert.match(trace.answer, /leak|growth/);
  }
}

async function wholeJob(browser, name) {
  const isReady = () => browser.poll(() => document.body.dataset.state).toBe("ready");
  await browser.goto(SINGLE_FILE);
  await browser.type("input#files", fixture("heaptrack/relay.gz"));
  await isReady();
  await browser.text(".finding").toMatch(/header_new.*relay\.c:\d+/);

  await browser.poll(inkedPixels, ".flame-rows canvas").toBeGreaterThan(3000);
  const sites = () => document.querySelector(".flame-beside").textContent;
  const ofWhole = await browser.evaluate(sites);
  await browser.drag(".plot", 250, 400);
  await browser.poll(sites).not.toBe(ofWhole);
  await browser.poll(sites).toContain("header_new");
  const picture = await browser.call("/screenshot", undefined, "GET");
  writeFileSync(join(results, `${name}.png`), picture, "base64");

  await browser.click("Copy link");
  await browser.text(".toast").toContain("Link copied");
  assert.match(await browser.clipboard(), /highwater\.html#.*begin=[\d.]+&end=[\d.]+/);

  await browser.type("input#files", fixture("heaptrack/relay-fixed.gz"));
  await browser.text("h1").toBe("relay-fixed.gz");
  await isReady();
  await browser.click("Compare");
  await browser.click("Compare runs");
  await browser.text(".finding").toContain("The fix worked");

  await browser.evaluate(catchDownloads);
  await browser.click("Save or export");
  await browser.click("Save report");
  await browser.text("dialog [role=status]").toBe("Saved.");
  const report = join(results, `${name}.html`);
  writeFileSync(report, await browser.evaluate(() => window.saved.text()));
  await browser.goto(pathToFileURL(report).href);
  await isReady();
  await browser.text("#app .finding").toContain("The fix worked");
}

for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(BROWSERS)) {
  await withBrowser(BROWSERS[name](), async (browser) => {
    await browser.call("/window/rect", { width: 1280, height: 900 });
    await examples(browser);
    await wholeJob(browser, name);
    console.log(`${name} ${browser.version}: passed`);
  });
}
