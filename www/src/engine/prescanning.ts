// A tab's worker has others parse the slices of a large file, and itself only pairs and packs their rows, in order.
// It never waits for a helper to start, and reads any slice that one fails on. So it needs none.
import { type Helper, startHelpers } from "./helper.ts";
import type { Program } from "./protocol.ts";

/** Pairing takes about as long as parsing, so more would only wait. */
const MAX_HELPERS = 2;
/** The tab's worker needs one, and the browser another to read and to draw. On two, a helper only costs. */
const BUSY_CORES = 2;
const SLICE_BYTES = 8 << 20;
const SLICES_PER_HELPER = 3;

/** A smaller file is read before a helper has started. */
export const MIN_PRESCANNED_BYTES = 3 * SLICE_BYTES;

export interface Feeder {
  program: Program;
  format: string;
  read(slice: Blob): Promise<void>;
  take(slice: Blob, prescanned: Uint8Array[]): void;
}

interface Queue {
  helper: Helper;
  /** How many more slices it may be given. */
  room: number;
}

export async function readWithHelpers(blob: Blob, feeder: Feeder): Promise<void> {
  const { program } = feeder;
  const helpers = startHelpers(program, Math.min(program.cores - BUSY_CORES, MAX_HELPERS));
  // Opening a stream for each slice doubles the cost of reading.
  if (!helpers.length) return feeder.read(blob);
  const slices = Array.from({ length: Math.ceil(blob.size / SLICE_BYTES) }, (_, index) =>
    blob.slice(index * SLICE_BYTES, (index + 1) * SLICE_BYTES),
  );
  const queues = helpers.map((helper): Queue => ({ helper, room: 0 }));
  for (const queue of queues)
    void queue.helper.started.then(() => (queue.room = SLICES_PER_HELPER));
  // For the slices from the one in hand on.
  const given: { queue: Queue; result: Promise<unknown> }[] = [];
  try {
    for (const [index, slice] of slices.entries()) {
      for (const next of slices.slice(index + given.length)) {
        const open = queues.filter(({ helper, room }) => room > 0 && !helper.hasEnded);
        const [queue] = open.sort((left, right) => right.room - left.room);
        if (!queue) break;
        queue.room--;
        given.push({ queue, result: queue.helper.call("prescan", [feeder.format, next]) });
      }
      const task = given.shift();
      const prescanned = (await task?.result) as Uint8Array[] | undefined;
      if (prescanned) feeder.take(slice, prescanned);
      else await feeder.read(slice);
      if (task) task.queue.room++;
    }
  } finally {
    for (const helper of helpers) helper.end();
  }
}
