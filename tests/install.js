// `npm run test:install`: the command, installed outside the checkout from a package and from a git URL, reads a trace.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root, target } from "./support/tools.js";

const scratch = mkdtempSync(join(tmpdir(), "highwater-install-"));
const run = (program, words, cwd = scratch) =>
  execFileSync(program, words, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

run(
  "cargo",
  ["package", "--locked", "--no-verify", "--allow-dirty", "--package", "highwater"],
  root,
);
const packed = readdirSync(join(target, "package")).find((name) => name.endsWith(".crate"));
run("tar", ["xf", join(target, "package", packed)]);

const sources = {
  package: ["--path", packed.replace(/\.crate$/, "")],
  git: ["--git", pathToFileURL(root).href, "highwater"],
};
for (const [name, source] of Object.entries(sources)) {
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
    name,
    ...source,
  ]);
  const printed = run(join(scratch, name, "bin/highwater"), [
    "report",
    join(root, "tests/fixtures/gstreamer-memory/leak.csv"),
  ]);
  assert.match(printed, /35 SystemMemory blocks/);
  console.log(`from ${name}: passed`);
}
rmSync(scratch, { recursive: true });
