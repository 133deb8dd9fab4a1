import { address, seeded, writeRows } from "./rows.js";

// Name, bytes and nanoseconds a buffer, and the most buffers, or 0 for no limit.
const QUEUES = [
  ["queue0", 460_800, 33_333_333, 20],
  ["queue1", 4_096, 23_219_954, 40],
  ["multiqueue0:0", 18_000, 33_333_333, 5],
  ["recorder", 1_400, 1_000_000, 0],
];

/** `size` samples of four queues. */
export async function generate(path, size) {
  await writeRows(path, rows(), size);
}

function* rows() {
  const below = seeded(2);
  const levels = QUEUES.map(() => 0);
  for (let time = 38_000_000; ; time += 5_000 + below(900_000)) {
    const index = below(QUEUES.length);
    const [name, bytes, duration, most] = QUEUES[index];
    const level = Math.min(Math.max(levels[index] + (below(2) ? 1 : -1), 0), most || Infinity);
    levels[index] = level;
    const limits = most ? `10485760,1000000000,${most}` : "0,0,0";
    yield `${time},${name},${address(index)},${level * bytes},${level * duration},${level},${limits}`;
  }
}
