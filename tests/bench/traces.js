// Generated traces. They are kept in data/, so only the first run pays for them.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

const folder = join(import.meta.dirname, "data");

export async function trace(format, size, variant = {}) {
  const path = join(folder, [format, size, ...Object.entries(variant).flat()].join("-"));
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    rmSync(`${path}.part`, { recursive: true, force: true });
    await (await import(`./generators/${format}.js`)).generate(`${path}.part`, size, variant);
    renameSync(`${path}.part`, path);
  }
  const isFolder = statSync(path).isDirectory();
  const files = isFolder
    ? readdirSync(path, { recursive: true }).map((name) => join(path, name))
    : [path];
  return {
    path,
    isFolder,
    bytes: files.reduce(
      (sum, file) => sum + (statSync(file).isFile() ? statSync(file).size : 0),
      0,
    ),
  };
}
