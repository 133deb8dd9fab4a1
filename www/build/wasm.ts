// Compiles the crate to WebAssembly, binds it and optimises it.

import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root, settings, wasmFolder } from "./settings.ts";

const TARGET = "wasm32-unknown-unknown";
const keepsNames = process.env.HIGHWATER_PROFILE !== undefined;
const isQuick = process.env.HIGHWATER_QUICK !== undefined;
/** Neither function names nor unoptimised code fit the size budget, and neither is shipped. */
export const isShippable = !keepsNames && !isQuick;

async function run(
  command: string,
  commandArguments: string[],
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  const child = spawn(command, commandArguments, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  const [status] = await once(child, "exit");
  if (status !== 0) throw new Error(`${command} ${commandArguments.join(" ")} failed`);
}

async function addWasmTarget(): Promise<void> {
  const folder = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], {
    encoding: "utf8",
  });
  if (!existsSync(folder.trim())) await run("rustup", ["target", "add", TARGET]);
}

async function optimise(module: string): Promise<void> {
  const wasmOpt = join(root, "node_modules/binaryen/bin/wasm-opt");
  const flags = [...settings["wasm-opt"].flags, ...(keepsNames ? ["-g"] : [])];
  await run(process.execPath, [wasmOpt, ...flags, module, "-o", module]);
}

export async function buildWasm(): Promise<Buffer> {
  const { features, target } = settings.build;
  const profile = isQuick ? "wasm-quick" : settings.build.profile;
  await addWasmTarget();
  await run("cargo", ["fetch", "--locked"]);
  const cargoHome = process.env.CARGO_HOME ?? join(process.env.HOME ?? "", ".cargo");
  const flags = [
    `-Ctarget-feature=${features.map((feature) => `+${feature}`).join(",")}`,
    // Panic messages would otherwise carry the builder's home folder into the page.
    `--remap-path-prefix=${cargoHome}=cargo`,
  ];
  const cargoArguments = [
    "--locked",
    "--lib",
    "--crate-type",
    "cdylib",
    "--profile",
    profile,
    "--target",
    TARGET,
  ];
  const bindgen = [
    "--locked",
    "--profile",
    "tool",
    "--package",
    "highwater-bindgen",
    "--example",
    "bindgen",
  ];
  await Promise.all([
    run("cargo", ["rustc", "--package", "highwater", ...cargoArguments], {
      CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
    }),
    run("cargo", ["build", ...bindgen]),
  ]);

  const compiled = resolve(
    root,
    process.env.CARGO_TARGET_DIR ?? "target",
    TARGET,
    profile,
    "highwater.wasm",
  );
  const inputs = createHash("sha256")
    .update(readFileSync(compiled))
    .update(JSON.stringify([settings, keepsNames]));
  const [stamp, stampPath] = [inputs.digest("hex"), join(wasmFolder, "built-from")];
  const bound = join(wasmFolder, "highwater_bg.wasm");
  if (!existsSync(stampPath) || readFileSync(stampPath, "utf8") !== stamp) {
    await run("cargo", ["run", ...bindgen, compiled, target, wasmFolder]);
    if (!isQuick) await optimise(bound);
    writeFileSync(stampPath, stamp);
  }
  return readFileSync(bound);
}
