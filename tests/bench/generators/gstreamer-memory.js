import { seeded, writeRows } from "./rows.js";

// Type and size; repeats make a kind more common.
const KINDS = [
  ["SystemMemory", 115_207],
  ["SystemMemory", 2_055],
  ["SystemMemory", 1_407],
  ["SystemMemory", 19],
  ["SystemMemory", 460_807],
  ["GLMemoryPBO", 8_294_400],
  ["GLBuffer", 8_294_400],
  ["dmabuf", 3_110_400],
];
const SLOTS = 256;
const FIRST_POINTER = 0x7f431c000000;
const POINTER_STEP = 208;
const NO_PARENT = "0x00000000";

/** `size` rows of a pipeline that frees all it allocates, but for `liveBlocks` blocks leaked evenly over the run, each of its own size if `areDistinct`. */
export async function generate(path, size, { liveBlocks = 0, areDistinct = false } = {}) {
  await writeRows(path, rows(size, liveBlocks, areDistinct), size);
}

function* rows(size, liveBlocks, areDistinct) {
  const below = seeded(1);
  const slots = new Array(SLOTS).fill(null);
  let clock = 128_000_000;
  let live = 0;
  let leaked = 0;

  const row = (operation, block, lag = 0) => {
    clock += 2_000 + below(20_000);
    block.time = Math.max(block.time, clock - lag);
    return `${block.time},${operation},${block.pointer},${block.parent},"${block.type}",${block.size}`;
  };
  const create = (index, [type, size], parent = NO_PARENT, time = 0) => ({
    pointer: FIRST_POINTER + index * POINTER_STEP,
    parent,
    type,
    size,
    time,
  });
  const freedAt = new Array(SLOTS).fill(0);

  for (let written = 0; size - written > live; written++) {
    const spare = size - written - live;
    if (
      leaked < liveBlocks &&
      (leaked * size <= written * liveBlocks || spare <= liveBlocks - leaked + 1)
    ) {
      const kind = areDistinct ? ["SystemMemory", 16 + leaked] : KINDS[1];
      yield row("alloc", create(SLOTS + leaked++, kind));
      continue;
    }
    const slot = below(SLOTS);
    // A thread can take the time, then wait for the tracer's lock.
    const lag = below(500) === 0 ? below(200_000) : 0;
    if (slots[slot]) {
      yield row("free", slots[slot], lag);
      freedAt[slot] = slots[slot].time;
      slots[slot] = null;
      live--;
    } else {
      const parent = below(10) === 0 ? slots[below(SLOTS)] : null;
      slots[slot] =
        parent?.parent === NO_PARENT
          ? create(
              slot,
              [parent.type, parent.size],
              `0x${parent.pointer.toString(16)}`,
              freedAt[slot],
            )
          : create(slot, KINDS[below(KINDS.length)], NO_PARENT, freedAt[slot]);
      if (spare === 1) {
        // No row is left for its free, so the odd row out is a share, which owns nothing.
        yield row("alloc", {
          ...slots[slot],
          parent: `0x${(FIRST_POINTER - POINTER_STEP).toString(16)}`,
        });
        slots[slot] = null;
        continue;
      }
      yield row("alloc", slots[slot], lag);
      live++;
    }
  }
  for (const block of slots) if (block) yield row("free", block);
}
