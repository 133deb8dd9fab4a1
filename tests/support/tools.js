// Finds or installs the programs that tests and benchmarks need.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const dist = join(root, "dist");

export function onPath(...names) {
  return names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
}

export function findChromium() {
  const own = chromium.executablePath();
  return (
    process.env.CHROMIUM ??
    onPath("chromium", "chromium-browser", "google-chrome") ??
    (existsSync(own) ? own : undefined)
  );
}

/** Installs Debian packages, where this is run as root on a system that has them. */
export function tryApt(...packages) {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) return;
  const options = {
    stdio: ["ignore", "ignore", "inherit"],
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  };
  execFileSync("apt-get", ["update"], options);
  execFileSync("apt-get", ["install", "-y", "--no-install-recommends", ...packages], options);
}

/** The Python of a virtual environment that holds this package, or nothing if there is no Python. */
export function pythonWith(requirement) {
  const folder = join(target, "python", requirement.replace(/\W.*/, ""));
  const python = join(folder, "bin", "python");
  if (!onPath("python3")) return undefined;
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", folder], { stdio: "inherit" });
  execFileSync(
    python,
    ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", requirement],
    {
      stdio: "inherit",
    },
  );
  return python;
}
