// A tab's worker has another inflate a compressed file, which takes about as long as reading what comes out.
import { Inflater } from "../../wasm/highwater.js";
import { startHelpers } from "./helper.ts";
import type { Inflated, Program } from "./protocol.ts";
import { ReadAhead } from "./reading.ts";

/** A smaller file is inflated in about the time that a helper takes to start. */
export const MIN_INFLATED_BYTES = 2 << 20;
const BATCHES_AHEAD = 8;
const MAX_START_MS = 1000;

/** In the helper. A generator answers overlapping calls in turn. */
export async function* inflatedBatches(blob: Blob): AsyncGenerator<Inflated, undefined> {
  const file = new ReadAhead(blob, new Set());
  const inflater = new Inflater(file);
  for (;;) {
    yield [inflater.next_batch(), inflater.bytes_read()];
    await file.refill();
  }
}

/** Gives whether `take` has had all of the file's content. */
export async function inflateWithHelper(
  file: Blob,
  program: Program,
  take: (batch: Inflated) => void,
): Promise<boolean> {
  const [helper] = startHelpers(program, program.cores > 1 ? 1 : 0);
  if (!helper) return false;
  const timer = setTimeout(() => helper.end(), MAX_START_MS);
  await helper.started;
  clearTimeout(timer);
  const ask = () => helper.call("inflate", [file]) as Promise<Inflated | undefined>;
  const asked = Array.from({ length: BATCHES_AHEAD }, ask);
  try {
    for (;;) {
      const batch = await asked.shift();
      if (!batch) return false;
      if (!batch[0].length) return true;
      asked.push(ask());
      take(batch);
    }
  } finally {
    helper.end();
  }
}
