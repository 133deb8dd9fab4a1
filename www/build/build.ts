// `npm run build`: writes dist/.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { packExamples } from "./examples.ts";
import { distFolder, root, settings } from "./settings.ts";
import { buildWasm, isShippable } from "./wasm.ts";

const source = (path: string): string => join(root, "www", path);
const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");
const sha256 = (text: string): string => createHash("sha256").update(text).digest("base64");

/** Classic scripts: from file:// and in a sandboxed frame, modules and module workers do not load. */
function bundle(entry: string, constants: Record<string, string> = {}): string {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)]),
  );
  const options = {
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    write: false,
    define,
  } as const;
  const { outputFiles } = buildSync({
    ...options,
    entryPoints: [source(entry)],
    loader: { ".svg": "dataurl" },
  });
  return outputFiles.map((file) => file.text).join("");
}

function checkBudget(what: string, bytes: number, budget: number): void {
  const figures = `${what}: ${bytes.toLocaleString("en")} bytes, of a budget of ${budget.toLocaleString("en")}`;
  if (bytes > budget) throw new Error(`${figures} in wasm-pack.toml`);
  console.log(figures);
}

const wasm = await buildWasm();
const examples = [...(await packExamples(wasm))];
const assets = Object.fromEntries(
  [["wasm", gzipSync(wasm, { level: isShippable ? 9 : 1 })] as const, ...examples].map(
    ([id, bytes]) => [id, base64(bytes)],
  ),
);
const script = bundle("src/main.tsx", { WORKER_SOURCE: bundle("src/engine/worker.ts") });
const slots: Record<string, string> = {
  "%script-hash%": `sha256-${sha256(script)}`,
  "%icon%": `data:image/svg+xml;base64,${base64(readFileSync(source("icon.svg")))}`,
  "<!--style-->": `<style>${bundle("src/styles/index.css")}</style>`,
  "<!--scripts-->": `<script type="application/json" id="assets">${JSON.stringify(assets)}</script><script>${script}</script>`,
};
const page = readFileSync(source("index.html"), "utf8").replace(
  /%[a-z-]+%|<!--[a-z]+-->/g,
  (slot) => slots[slot] ?? slot,
);

rmSync(distFolder, { recursive: true, force: true });
mkdirSync(distFolder);
const write = (name: string, text: string): void => writeFileSync(join(distFolder, name), text);
write("highwater.html", page);
// The hosted page holds everything too: in a sandboxed frame it could not fetch a module without CORS headers.
write("index.html", page.replace("<body>", "<body data-hosted>"));
write("service-worker.js", bundle("src/service-worker.ts", { RELEASE: sha256(page) }));
write("highwater-viewer.js", bundle("src/embed/host.ts"));
copyFileSync(source("src/embed/api.d.ts"), join(distFolder, "highwater-viewer.d.ts"));

checkBudget(
  "examples",
  examples.reduce((sum, [, bytes]) => sum + bytes.length, 0),
  settings.budget["examples-bytes"],
);
if (isShippable)
  checkBudget("dist/highwater.html", Buffer.byteLength(page), settings.budget["single-file-bytes"]);
