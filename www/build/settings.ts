import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";

interface Settings {
  build: { target: string; "out-dir": string; profile: string; features: string[] };
  "wasm-opt": { flags: string[] };
  budget: { "single-file-bytes": number; "examples-bytes": number };
}

export const root: string = fileURLToPath(new URL("../..", import.meta.url));
export const settings = parse(
  readFileSync(join(root, "wasm-pack.toml"), "utf8"),
) as unknown as Settings;
export const wasmFolder: string = join(root, settings.build["out-dir"]);
export const distFolder: string = join(root, "dist");
