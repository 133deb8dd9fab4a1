// Packs the fixture that each format names as its example.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import type { FormatInfo } from "../src/engine/protocol.ts";
import { root, wasmFolder } from "./settings.ts";

function pack(path: string): Uint8Array {
  if (statSync(path).isFile())
    return path.endsWith(".gz") ? readFileSync(path) : gzipSync(readFileSync(path), { level: 9 });
  const names = readdirSync(path, { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => statSync(join(path, name)).isFile());
  const entries = files.map((name) => [name, readFileSync(join(path, name))] as const);
  return zipSync(Object.fromEntries(entries), { level: 9, mtime: "2000-01-01T00:00:00" });
}

/** Compressed bytes by format id. */
export async function packExamples(wasm: Buffer): Promise<Map<string, Uint8Array>> {
  const bindings = await import(pathToFileURL(join(wasmFolder, "highwater.js")).href);
  bindings.initSync({ module: wasm });
  const formats: FormatInfo[] = JSON.parse(bindings.formats());
  return new Map(
    formats.map(({ id, example: [name] }) => [id, pack(join(root, "tests/fixtures", id, name))]),
  );
}
