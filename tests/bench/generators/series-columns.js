import { writeRows } from "./rows.js";

const ROWS = 20;

/** A table of `size` growing columns that all have one name. */
export async function generate(path, size) {
  const rows = Array.from({ length: ROWS }, (_, row) => `${row}${`,${100 + row}`.repeat(size)}`);
  await writeRows(path, rows, ROWS, `time${",rss_mb".repeat(size)}\n`);
}
