// Installs the npm packages if they are missing or older than the lock file. It runs before any of them exists.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (/** @type {string} */ path) =>
  statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
  execSync("npm ci --ignore-scripts --include=dev", { stdio: "inherit" });
}
