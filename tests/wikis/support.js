import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { serve } from "../support/server.js";
import { test as base, expect, Viewer } from "../support/test.js";
import { dist, root, tryApt } from "../support/tools.js";

export const PASSWORD = "a-throwaway-password";

/** The code blocks under a heading of docs/wikis.md. */
export function recipe(wiki) {
  const sections = readFileSync(join(root, "docs/wikis.md"), "utf8").split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${wiki}\n`));
  return [...section.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
}

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function install(wiki) {
  const isInstalled = () => existsSync(`/usr/share/${wiki}`);
  if (!isInstalled()) tryApt(wiki, "php-cli", "php-sqlite3");
  expect(isInstalled(), `install Debian's ${wiki}, php-cli and php-sqlite3`).toBe(true);
}

export async function expectVerdict(page) {
  const viewer = new Viewer(page, page.frameLocator("div.highwater iframe"));
  await expect(viewer.frame.locator(".finding")).toContainText("never freed");
  await viewer.is("ready");
  await page.screenshot({ path: base.info().outputPath("page.png") });
  return viewer;
}

export const test = base.extend({
  /** `php -S` on loopback, over an empty folder with dist/ at /highwater/. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  php: async ({}, use, info) => {
    const folder = info.outputPath("www");
    mkdirSync(folder, { recursive: true });
    symlinkSync(dist, join(folder, "highwater"));
    const { origin, close } = await serve({});
    close();
    let server;
    const start = async (env = {}) => {
      server = spawn("php", ["-S", new URL(origin).host, "-t", folder], {
        env: { ...process.env, ...env },
        stdio: "ignore",
      });
      await expect(() => fetch(`${origin}/highwater/highwater-viewer.js`)).toPass();
    };
    await use({ folder, origin, start });
    server?.kill();
  },
});
