// A tab's worker has others parse the slices of a large file, and itself only pairs and packs their rows, in order.
// It never waits for a helper to start, and reads any slice that one fails on. So it needs none.
import type { Call, Program, Reply } from "./protocol.ts";

/** Pairing takes about as long as parsing, so more would only wait. */
const MAX_HELPERS = 2;
/** The tab's worker needs one, and the browser another to read and to draw. On two, a helper only costs. */
const BUSY_CORES = 2;
const SLICE_BYTES = 8 << 20;
const SLICES_PER_HELPER = 3;

/** A smaller file is read before a helper has started. */
export const MIN_HELPED_BYTES = 3 * SLICE_BYTES;

export interface Feeder {
  program: Program;
  format: string;
  read(slice: Blob): Promise<void>;
  take(slice: Blob, prescanned: Uint8Array[]): void;
}

class Helper {
  /** How many more slices it may be given. */
  room = 0;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, (result: unknown) => void>();
  private lastId = 0;

  constructor(program: Program) {
    // From a local file, a worker may not use the URL that the page made.
    const url = URL.createObjectURL(new Blob([program.script], { type: "text/javascript" }));
    this.worker = new Worker(url);
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (!("result" in data)) return this.end();
      this.waiting.get(data.id)?.(data.result);
      this.waiting.delete(data.id);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.end();
    };
    void this.call("start", [program]).then(() => {
      URL.revokeObjectURL(url);
      this.room += SLICES_PER_HELPER;
    });
  }

  /** Gives nothing if the helper fails. */
  call(method: Call["method"], parameters: unknown[]): Promise<unknown> {
    const call: Call = { id: ++this.lastId, method, parameters };
    this.worker.postMessage(call);
    return new Promise((resolve) => this.waiting.set(call.id, resolve));
  }

  end(): void {
    this.worker.terminate();
    this.room = -Infinity;
    for (const resolve of this.waiting.values()) resolve(undefined);
  }
}

function startHelpers(program: Program): Helper[] {
  const length = Math.min(program.cores - BUSY_CORES, MAX_HELPERS);
  try {
    return Array.from({ length }, () => new Helper(program));
  } catch {
    // Safari before 16.4 has no workers within workers.
    return [];
  }
}

export async function readWithHelpers(blob: Blob, feeder: Feeder): Promise<void> {
  const helpers = startHelpers(feeder.program);
  // Opening a stream for each slice doubles the cost of reading.
  if (!helpers.length) return feeder.read(blob);
  const slices = Array.from({ length: Math.ceil(blob.size / SLICE_BYTES) }, (_, index) =>
    blob.slice(index * SLICE_BYTES, (index + 1) * SLICE_BYTES),
  );
  // For the slices from the one in hand on.
  const given: { helper: Helper; result: Promise<unknown> }[] = [];
  try {
    for (const [index, slice] of slices.entries()) {
      for (const next of slices.slice(index + given.length)) {
        const [helper] = helpers.sort((left, right) => right.room - left.room);
        if (!helper || helper.room <= 0) break;
        helper.room--;
        given.push({ helper, result: helper.call("prescan", [feeder.format, next]) });
      }
      const task = given.shift();
      const prescanned = (await task?.result) as Uint8Array[] | undefined;
      if (prescanned) feeder.take(slice, prescanned);
      else await feeder.read(slice);
      if (task) task.helper.room++;
    }
  } finally {
    for (const helper of helpers) helper.end();
  }
}
