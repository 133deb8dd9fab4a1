import { seeded, writeRows } from "./rows.js";

const HEADER = "timestamp,cpu_percent,rss_kb,vsz_kb,threads";
const START_MS = Date.UTC(2025, 2, 4, 9);

/** `size` samples, ten a second, of a service with a slow leak under its collector's sawtooth. */
export async function generate(path, size) {
  await writeRows(path, rows(size), size + 1);
}

function* rows(size) {
  const below = seeded(1);
  let garbage = 0;
  let second = "";
  yield HEADER;
  for (let row = 0; row < size; row++) {
    if (row % 10 === 0) second = new Date(START_MS + row * 100).toISOString().slice(0, 20);
    garbage = garbage > 40_000 + below(20_000) ? 0 : garbage + 4 * below(100);
    const resident = 180_000 + 4 * Math.floor((row / size) * 50_000) + garbage;
    yield `${second}${row % 10}00Z,${below(1_000) / 10},${resident},${resident + 900_000},${12 + below(3)}`;
  }
}
