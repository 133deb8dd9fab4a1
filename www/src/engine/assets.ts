// The module and the examples, which the build puts into the page compressed.
import init, { formats } from "../../wasm/highwater.js";
import type { FormatInfo } from "./protocol.ts";

const assets: Record<string, string> = JSON.parse(
  document.getElementById("assets")?.textContent ?? "{}",
);

function bytesOf(id: string): Uint8Array<ArrayBuffer> {
  const binary = atob(assets[id] ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export const asset = (id: string): Blob => new Blob([bytesOf(id)]);

async function compile(): Promise<WebAssembly.Module> {
  // Not a Blob's stream, which could be collected while it is read: see reading.ts.
  const packed = new ReadableStream<BufferSource>({
    start(output) {
      output.enqueue(bytesOf("wasm"));
      output.close();
    },
  });
  const bytes = await new Response(
    packed.pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  try {
    const module = await WebAssembly.compile(bytes);
    await init({ module_or_path: module });
    return module;
  } catch (error) {
    throw new Error(
      `WebAssembly cannot run here: the host's Content-Security-Policy must allow 'wasm-unsafe-eval', and the browser must support WebAssembly SIMD (${error})`,
    );
  }
}

/** Compiled once. Workers share its optimised code, and the main thread's own instance paints. */
export const wasmModule: Promise<WebAssembly.Module> = compile();
export const registry: Promise<FormatInfo[]> = wasmModule.then(() => JSON.parse(formats()));
