// Files that are still being written: only what was appended is read again.

/** Gives the bytes from `offset` on, or all of them, with where they start. */
export type Tail = (offset: number) => Promise<[start: number, bytes: Blob]>;

/** This much of what is held is read again, to tell a file that grew from one that was replaced. */
const OVERLAP_BYTES = 1024;

/** How to get more of a Blob that was dropped or downloaded. */
export const tails = new WeakMap<Blob, Tail>();

export function tailOfHandle(handle: FileSystemFileHandle): Tail {
  return async (offset) => {
    const file = await handle.getFile();
    const start = offset <= file.size ? offset : 0;
    // A File cannot be read once the file on disk has changed, so this is a copy.
    return [start, await new Response(file.slice(start).stream()).blob()];
  };
}

async function areEqual(left: Blob, right: Blob): Promise<boolean> {
  const [first, second] = [
    new Uint8Array(await left.arrayBuffer()),
    new Uint8Array(await right.arrayBuffer()),
  ];
  return first.length === second.length && first.every((byte, index) => byte === second[index]);
}

/** The file as it is now: `held` itself, if nothing has changed. */
export async function caughtUp(held: Blob, tail: Tail): Promise<Blob> {
  const offset = Math.max(held.size - OVERLAP_BYTES, 0);
  const [start, bytes] = await tail(offset);
  const heldEnd = held.size - start;
  if (!(await areEqual(held.slice(offset), bytes.slice(offset - start, heldEnd))))
    return start === 0 ? bytes : (await tail(0))[1];
  if (bytes.size === heldEnd) return held;
  return start === 0 ? bytes : new Blob([held, bytes.slice(heldEnd)]);
}
