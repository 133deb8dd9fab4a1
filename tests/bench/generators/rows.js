// What the generators of row formats share.
import { open } from "node:fs/promises";

const BATCH_ROWS = 20_000;

/** A repeatable source of whole numbers: `below(n)` is one of 0 to n - 1. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Writes `header`, then the first `count` of `rows`, which have no line ends. */
export async function writeRows(path, rows, count, header = "") {
  const file = await open(path, "w");
  try {
    let batch = header;
    let written = 0;
    for (const row of rows) {
      if (written === count) break;
      batch += `${row}\n`;
      if (++written % BATCH_ROWS === 0) {
        await file.writeFile(batch);
        batch = "";
      }
    }
    await file.writeFile(batch);
  } finally {
    await file.close();
  }
}

/** The address column of the GStreamer tracer row about the object with this index. */
export const address = (index) => `0x${(0x55d0c3a41000 + index * 0x250).toString(16)}`;
