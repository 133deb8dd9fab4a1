// What CI leaves behind: a folder or zip of small text files, among which are some traces.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";

const TRACE = readFileSync(new URL("../../fixtures/gstreamer-memory/leak.csv", import.meta.url));

export function generate(path, count, { traces = 1, isZip = false } = {}) {
  const files = Array.from({ length: count }, (_, index) =>
    index >= count - traces
      ? [`run-${index}.csv`, TRACE]
      : [`case-${index}.txt`, Buffer.from(`test suite::case_${index} ... ok\n`.repeat(40))],
  );
  if (isZip) return writeFileSync(path, zipSync(Object.fromEntries(files), { level: 1 }));
  mkdirSync(path, { recursive: true });
  for (const [name, content] of files) writeFileSync(join(path, name), content);
}
