import { address, seeded, writeRows } from "./rows.js";

// One thread's pads, from the sink's end. Each push contains the one before it here.
const CHAIN = [
  "rtph264pay0:src",
  "h264parse0:src",
  "x264enc0:src",
  "videoconvert0:src",
  "queue0:src",
];

/** `size` pushes. As from the tracer, each is written at its end with its start time. */
export async function generate(path, size) {
  await writeRows(path, rows(), size);
}

function* rows() {
  const below = seeded(4);
  for (let end = 60_000_000; ; end += 3_000_000 + below(500_000)) {
    let duration = 0;
    for (const [index, pad] of CHAIN.entries()) {
      duration += 2_000 + below(index === 3 ? 2_000_000 : 40_000);
      yield `${end - duration},${pad},${address(index)},${duration}`;
    }
  }
}
