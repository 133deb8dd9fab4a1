// `npm run test:install`: installs the command with cargo and the page with npm, each from a package and from a git URL,
// outside the checkout, and has all four find a leak. The git installs take what is committed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium, root, target } from "./support/tools.js";

const LEAK = join(root, "tests/fixtures/gstreamer-memory/leak.csv");
const FINDING = /35 SystemMemory blocks/;
const REPOSITORY = pathToFileURL(root).href;

const scratch = mkdtempSync(join(tmpdir(), "highwater-install-"));
const run = (program, words, cwd = scratch) =>
  execFileSync(program, words, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

function crateFolder() {
  run("cargo", ["package", "--locked", "--no-verify", "--allow-dirty", "-p", "highwater"], root);
  const packed = readdirSync(join(target, "package")).find((name) => name.endsWith(".crate"));
  run("tar", ["xf", join(target, "package", packed)]);
  return packed.replace(/\.crate$/, "");
}

/** `highwater open`, with a program that does nothing for a browser. */
function open(command) {
  const env = { ...process.env, BROWSER: "true", TMPDIR: scratch, HIGHWATER_VIEWER: undefined };
  const { status, stdout, stderr } = spawnSync(command, ["open", LEAK], { encoding: "utf8", env });
  assert.equal(status, 0, stderr);
  return { page: stdout.trim(), advice: stderr };
}

/** Gives the command's path. */
function installWithCargo(name, source) {
  run("cargo", [
    "install",
    "--config=profile.dev.opt-level=0",
    '--config=profile.dev.package."*".opt-level=0',
    "--config=profile.dev.debug=false",
    "--locked",
    "--debug",
    "--target-dir",
    join(target, "install"),
    "--root",
    `cargo-${name}`,
    ...source,
  ]);
  const command = join(scratch, `cargo-${name}`, "bin/highwater");
  assert.match(run(command, ["report", LEAK]), FINDING);
  const { page, advice } = open(command);
  assert.match(readFileSync(page, "utf8"), FINDING);
  assert.ok(advice.includes(`npm run build && cp dist/highwater.html "${command}.html"`), advice);
  console.log(`cargo, from ${name}: passed`);
  return command;
}

async function assertShowsLeak(path, drop) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path).href);
    if (drop) await page.locator("input#files").setInputFiles(drop);
    await page.locator("body[data-state=ready]").waitFor();
    assert.match(JSON.stringify(await page.evaluate(() => window.highwater.report())), FINDING);
  } finally {
    await browser.close();
  }
}

/** Gives the viewer's path. */
async function installWithNpm(name, source) {
  const project = join(scratch, `npm-${name}`);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }');
  run("npm", ["install", "--no-audit", "--no-fund", source], project);
  const resolve = (path) => run("node", ["-p", `require.resolve("${path}")`], project).trim();
  assert.match(readFileSync(resolve("highwater"), "utf8"), /highwater-viewer/);
  const viewer = resolve("highwater/dist/highwater.html");
  await assertShowsLeak(viewer, LEAK);
  console.log(`npm, from ${name}: passed`);
  return viewer;
}

await import("./setup.js");
const command = installWithCargo("package", ["--path", crateFolder()]);
installWithCargo("git", ["--git", REPOSITORY, "highwater"]);
const tarball = run("npm", ["pack", "--silent", "--pack-destination", scratch], root).trim();
const viewer = await installWithNpm("package", join(scratch, tarball.split("\n").at(-1)));
await installWithNpm("git", `git+${REPOSITORY}`);

copyFileSync(viewer, `${command}.html`);
await assertShowsLeak(open(command).page);
console.log("highwater open, with the viewer beside it: passed");
rmSync(scratch, { recursive: true });
