// Finding the traces means a look at the start of every file. A blocking read takes milliseconds, however short it is,
// so the starts of many files are fetched together beforehand.

const START_BYTES = 64 << 10;
const ALL_STARTS_BYTES = 256 << 20;
const FILES_PER_READ = 250;

type OnRead = (bytes: number) => void;

/** A file whose start is at hand. To the crate it is a ReadAhead. */
export interface Glance {
  readonly blob: Blob;
  take(offset: number, target: Uint8Array): boolean;
}

function glance(blob: Blob, start: Uint8Array, onRead: OnRead): Glance {
  const take = (offset: number, target: Uint8Array): boolean => {
    const isHeld = offset + target.length <= start.length;
    if (isHeld) target.set(start.subarray(offset, offset + target.length));
    else onRead(target.length);
    return isHeld;
  };
  return { blob, take };
}

/** Empty if one of the files cannot be read. The crate then reads each itself, and names that one. */
async function joined(parts: Blob[]): Promise<Uint8Array> {
  try {
    return new Uint8Array(await new Blob(parts).arrayBuffer());
  } catch {
    return new Uint8Array();
  }
}

async function fetchBatch(batch: Blob[], length: number, onRead: OnRead): Promise<Glance[]> {
  let rest = await joined(batch.map((blob) => (blob.size > length ? blob.slice(0, length) : blob)));
  onRead(rest.length);
  return batch.map((blob) => {
    const start = rest.subarray(0, Math.min(blob.size, length));
    rest = rest.subarray(start.length);
    return glance(blob, start, onRead);
  });
}

export const inBatches = <T>(files: T[]): T[][] =>
  Array.from({ length: Math.ceil(files.length / FILES_PER_READ) }, (_, index) =>
    files.slice(index * FILES_PER_READ, (index + 1) * FILES_PER_READ),
  );

/** `blobs` may be only some of a bundle's `fileCount`. */
export async function glanceAt(
  blobs: Blob[],
  fileCount: number,
  onRead: OnRead,
): Promise<Glance[]> {
  const length = Math.min(START_BYTES, Math.floor(ALL_STARTS_BYTES / fileCount));
  const batches = inBatches(blobs).map((batch) => fetchBatch(batch, length, onRead));
  return (await Promise.all(batches)).flat();
}
