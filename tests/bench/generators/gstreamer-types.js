import { writeRows } from "./rows.js";

const BLOCKS = 24;

/** `size` memory types, each of which allocates steadily and frees nothing. */
export async function generate(path, size) {
  await writeRows(path, rows(size), size * BLOCKS);
}

function* rows(types) {
  for (let row = 0; ; row++)
    yield `${row * 1000},alloc,${4096 * (row + 1)},0x00000000,"Type${row % types}",100000`;
}
