import { seeded, writeRows } from "./rows.js";

const COUNTERS =
  "Contexts,CommandQueues,Modules,Kernels,EventPools,CommandLists,Events,Fences,Images,Samplers";
const HEADER =
  "CallNumber,TimeMs,APICall,VmSize_KB,VmRSS_KB,VmData_KB,VmPeak_KB,Threads," +
  `Delta_VmSize_KB,Delta_VmRSS_KB,Delta_VmData_KB,${COUNTERS},TotalMemory_Bytes\n`;
const SET_UP = [
  "zeContextCreate",
  "zeCommandQueueCreate",
  "zeModuleCreate",
  "zeKernelCreate",
  "zeEventPoolCreate",
];
const ROUND = [
  "zeCommandListCreate",
  "zeEventCreate",
  "zeMemAllocDevice",
  "zeCommandListAppendMemoryCopy",
  "zeCommandListAppendLaunchKernel",
  "zeCommandListAppendBarrier",
  "zeMemFree",
  "zeEventDestroy",
  "zeCommandListDestroy",
];

/** `size` calls of a program that is still running. Now and then the driver keeps memory in a destroy call. */
export async function generate(path, size) {
  await writeRows(path, rows(), size, HEADER);
}

function* rows() {
  const below = seeded(5);
  const counters = Object.fromEntries(COUNTERS.split(",").map((name) => [name, 0]));
  let [time, rss, peak, bufferKiB] = [3, 48_000, 0, 0];
  for (let call = 0; ; call++) {
    const api = SET_UP[call] ?? ROUND[(call - SET_UP.length) % ROUND.length];
    const [, resource, verb] = /^ze(\w+)(Create|Destroy)$/.exec(api) ?? [];
    if (resource) counters[`${resource}s`] += verb === "Create" ? 1 : -1;
    let change = 0;
    if (api === "zeMemAllocDevice" || api === "zeMemFree") {
      change = bufferKiB ? -bufferKiB : 256 * (1 + below(16));
      bufferKiB += change;
    } else if (api === "zeCommandListDestroy" && below(200) === 0) {
      change = 128;
    }
    time += below(4) === 0 ? 1 : 0;
    rss += change;
    const size = rss + 210_000;
    peak = Math.max(peak, size);
    const delta = Math.abs(change);
    const memory = `${size},${rss},${rss - 9_000},${peak},4,${delta},${delta},${delta}`;
    yield `${call},${time},${api},${memory},${Object.values(counters)},${bufferKiB * 1024}`;
  }
}
