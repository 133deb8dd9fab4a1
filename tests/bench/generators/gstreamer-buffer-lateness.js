import { address, seeded, writeRows } from "./rows.js";

const PADS = ["videotestsrc0:src", "queue0:src", "x264enc0:src", "audiotestsrc0:src", "queue1:src"];
const CLOCK_AT_START = 687_500_000_000;
const LATENCY = 33_333_333;

/** `size` buffers on five pads, a few of them late. */
export async function generate(path, size) {
  await writeRows(path, rows(), size);
}

function* rows() {
  const below = seeded(3);
  for (let time = 31_000_000; ; time += 5_000 + below(900_000)) {
    const index = below(PADS.length);
    const lateness = index * 4_000_000 - 5_000_000 + below(below(100) ? 3_000_000 : 60_000_000);
    const clock = CLOCK_AT_START + time;
    yield `${time},${PADS[index]},${address(index)},${clock - lateness},${clock},${lateness},${LATENCY}`;
  }
}
