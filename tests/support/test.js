// The browser tests' fixtures. Every test fails on a page error or a violation of the Content-Security-Policy.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./server.js";
import { dist, root, target } from "./tools.js";

export { expect };
export const SINGLE_FILE = pathToFileURL(join(dist, "highwater.html")).href;
export const fixture = (path) => join(root, "tests/fixtures", path);
export const LEAK = fixture("gstreamer-memory/leak.csv");
export const HEALTHY = fixture("gstreamer-memory/healthy.csv.gz");
export const SPIKE = fixture("gstreamer-memory/spike.csv.gz");

export const command = (...words) =>
  execFileSync(join(target, "debug/highwater"), words, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
export const commandReport = (...words) => JSON.parse(command("report", "--json", ...words));
export const textFile = (name, text) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

/** A drag from the desktop, as the browser itself delivers it. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
}

/** The viewer in a page or frame, as a user handles it. */
export class Viewer {
  constructor(page, frame = page) {
    this.page = page;
    this.frame = frame;
  }

  button(name) {
    return this.frame.getByRole("button", { name, exact: true });
  }

  plot(panel) {
    return this.frame.locator(`[data-panel="${panel}"] .plot`);
  }

  /** Once its page is on show. */
  table(id) {
    return this.frame.locator(`#table-${id}`);
  }

  /** Goes to a page of the details pane, and gives it. */
  async details(id) {
    await this.frame.locator(`[role=tab][data-pages~="${id}"]`).click();
    const chip = this.frame.locator(`.chips [data-page="${id}"]`);
    const group = this.frame.locator(`[role=tab][aria-selected=true][data-pages~="${id}"]`);
    if ((await group.getAttribute("data-pages")) !== id) await chip.click();
    return this.frame.getByRole("tabpanel");
  }

  /** Types options into their dialog, by key. */
  async setOptions(values) {
    await this.frame.getByRole("button", { name: /^Options/ }).click();
    for (const [key, value] of Object.entries(values))
      await this.frame.locator(`#option-${key}`).fill(value);
    await this.button("Apply").click();
    await expect(this.frame.getByRole("dialog")).toHaveCount(0);
  }

  /** The selected range in seconds, as the report has it. */
  async range() {
    const { range } = (await this.report()).traces[0];
    return range && [range.begin_ns / 1e9, range.end_ns / 1e9];
  }

  /** The page needs the clipboard's permissions. */
  async copiedLink() {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button("Copy link").click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }

  async is(state) {
    await expect(this.frame.locator("body")).toHaveAttribute("data-state", state);
  }

  async open(files, state = "ready") {
    await this.frame.locator("input#files").setInputFiles(files);
    await this.is(state);
  }

  report() {
    return this.frame.locator("body").evaluate(() => window.highwater.report());
  }

  /** A point in a panel, by shares of the plotted width and of the height. */
  async at(panel, across, down = 0.5) {
    await this.plot(panel).scrollIntoViewIfNeeded();
    const box = await this.plot(panel).boundingBox();
    const gutter = await this.frame
      .locator(".charts")
      .evaluate((charts) => Number.parseFloat(charts.style.getPropertyValue("--gutter")));
    return [box.x + gutter + (box.width - gutter - 14) * across, box.y + box.height * down];
  }

  async hover(panel, across, down) {
    await this.page.mouse.move(...(await this.at(panel, across, down)));
  }

  async drag(panel, from, to) {
    await this.hover(panel, from);
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.at(panel, to)), { steps: 4 });
    await this.page.mouse.up();
  }

  /** The part of the trace in view, as shares of the whole. */
  inView() {
    return this.frame.locator(".strip").evaluate((strip) => {
      const gutter = Number.parseFloat(strip.closest(".charts").style.getPropertyValue("--gutter"));
      const [style, width] = [
        strip.querySelector(".window")?.style,
        strip.clientWidth - gutter - 14,
      ];
      const left = style ? Number.parseFloat(style.left) - gutter : 0;
      return [left / width, style ? (left + Number.parseFloat(style.width)) / width : 1].map(
        (share) => Math.round(share * 100) / 100,
      );
    });
  }

  /** Clicks a button, and gives the file that it downloads. */
  async download(button) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(button).click(),
    ]);
    const path = base.info().outputPath(download.suggestedFilename());
    await download.saveAs(path);
    return { path, text: readFileSync(path, "utf8") };
  }
}

export const test = base.extend({
  faults: [
    async ({ context }, use) => {
      const faults = [];
      context.on("weberror", (fault) => faults.push(String(fault.error())));
      context.on(
        "console",
        (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
      );
      context.on(
        "dialog",
        (dialog) =>
          faults.push(`a script opened a dialog: ${dialog.message()}`) && dialog.dismiss(),
      );
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  startServer: async ({}, use) => {
    const servers = [];
    await use(async (routes) => servers[servers.push(await serve(routes)) - 1]);
    for (const server of servers) server.close();
  },
  /** dist/ under a sub-path, and the fixtures beside it. */
  site: async ({ startServer }, use) => {
    const server = await startServer({ "/tools/highwater/": dist, "/traces/": fixture("") });
    await use({ ...server, viewer: `${server.origin}/tools/highwater/` });
  },
  viewer: async ({ page }, use) => {
    await page.goto(SINGLE_FILE);
    await use(new Viewer(page));
  },
});
