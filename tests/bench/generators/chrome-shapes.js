import { seeded, writeRows } from "./rows.js";

const ALLOCATORS = ["malloc", "v8"];
const DUMPS = 8;

/** `size` processes that each live for two dumps; or with `parts`, that many paths of such depth. */
export async function generate(path, size, { parts }) {
  const events = parts ? deepPaths(size, parts) : briefProcesses(size);
  await writeRows(path, events, Number.POSITIVE_INFINITY, "[");
}

const scalar = (bytes) => ({ type: "scalar", units: "bytes", value: bytes.toString(16) });

function dump(id, pid, paths, below) {
  const node = (path) => [path, { attrs: { size: scalar(4096 + below(1 << 20)) } }];
  const dumps = {
    level_of_detail: "light",
    process_totals: { private_footprint_bytes: (3e7 + below(1e6)).toString(16) },
    allocators: Object.fromEntries(paths.map(node)),
  };
  return `${JSON.stringify({ ph: "v", id, pid, ts: id * 1e6, args: { dumps } })},`;
}

function* briefProcesses(count) {
  const below = seeded(7);
  const paths = ALLOCATORS.flatMap((top) =>
    Array.from({ length: 9 }, (_, part) => `${top}/part_${part}`),
  );
  for (let pid = 1; pid <= count; pid++) {
    yield `${JSON.stringify({ ph: "M", name: "process_name", pid, args: { name: "Renderer" } })},`;
    for (const id of [0, 1]) yield dump((pid >> 3) + id, pid, paths, below);
  }
}

function* deepPaths(count, parts) {
  const below = seeded(8);
  const path = (_, index) => `malloc/site_${index}${"/f".repeat(parts - 2)}`;
  const paths = Array.from({ length: count }, path);
  for (let id = 0; id < DUMPS; id++) yield dump(id, 1, paths, below);
}
