import { seeded, writeRows } from "./rows.js";

const START = 1_798_184_825_000;
const PERIOD_MS = 200;
const STAGES = ["capture", "decode", "preprocess", "infer", "postprocess", "publish"];

/** `size` rows of all types from a machine with `cpus` cores or, with `spansOnly`, of tasks alone. */
export async function generate(path, size, { spansOnly = false, cpus = 8 } = {}) {
  await writeRows(path, rows(spansOnly, cpus), size);
}

function* rows(spansOnly, cpus) {
  const below = seeded(6);
  let time = START;
  let nextSample = START;
  for (let frame = 1; ; frame++) {
    const frameStart = time;
    for (const stage of STAGES) {
      const start = time;
      time += below(stage === "infer" ? 60 : 12);
      yield `time_exec;${time};${start};${stage}`;
    }
    yield `time_exec;${time};${frameStart};frame`;
    if (spansOnly) continue;
    if (frame % 2_000 === 0) yield `time_event;${time};checkpoint`;
    for (; nextSample <= time; nextSample += PERIOD_MS) yield* samples(nextSample, cpus, below);
  }
}

function* samples(time, cpus, below) {
  const load = (least) => (least + below(40_000_000) / 1e6).toFixed(6);
  for (let core = 0; core < cpus; core++) yield `cpu;${time};${core};${load((core % 4) * 20)}`;
  const rss = 310_000 + 4 * below(3_000);
  yield `proc_mem;${time};${rss};41200`;
  yield `sys_mem;${time};16303428;${12_000_000 - rss};${7_000_000 - rss}`;
  yield `gpu;${time};0;${load(50)}`;
  yield `gpu_mem;${time};0;${2_048_000 + 1024 * below(200)};8388608`;
}
