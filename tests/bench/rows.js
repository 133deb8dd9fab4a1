// The rows of the table that a run prints.

export const MIB = 1 << 20;

export const seconds = (result) => `${result.seconds.toFixed(2)} s`;
export const mebibytes = (bytes) => `${Math.round(bytes / MIB)} MiB`;
export const print = (work, measured, goal = "", isMet = undefined) =>
  console.log(
    `| ${work} | ${measured} | ${goal} | ${isMet === undefined ? "" : isMet ? "met" : "MISSED"} |`,
  );

export function printSpeedUp(work, ours, peer, goal) {
  const ratio = peer.seconds / ours.seconds;
  print(
    work,
    `${seconds(ours)} against ${seconds(peer)}: ${ratio.toFixed(1)} times as fast`,
    goal && `${goal} times`,
    goal && ratio >= goal,
  );
}

export function printSlowDown(work, ours, base, goal) {
  const ratio = ours.seconds / base.seconds;
  print(
    work,
    `${seconds(ours)} against ${seconds(base)}: ${ratio.toFixed(1)} times the time`,
    goal && `at most ${goal}`,
    goal && ratio <= goal,
  );
}

export function printMemory(work, { wasmBytes }, file, most) {
  print(
    `peak wasm memory, ${work}`,
    `${mebibytes(wasmBytes)} for a file of ${mebibytes(file.bytes)}`,
    `at most ${mebibytes(most)}`,
    wasmBytes <= most,
  );
}

export function printFirstChart(work, { firstChartMs }) {
  print(`the first chart, ${work}`, `${firstChartMs.toFixed(0)} ms`, "300 ms", firstChartMs <= 300);
}

export function printInteraction(work, { zoomMs, panMs, hoverMs, exactMs, rangeMs, longTasks }) {
  const frames = [zoomMs, panMs, hoverMs];
  print(
    `zoom, pan, hover, ${work}`,
    frames.map((ms) => `${ms.toFixed(1)} ms`).join(", "),
    "under 17 ms",
    Math.max(...frames) < 17,
  );
  print(`the full frame after a gesture, ${work}`, `${exactMs.toFixed(1)} ms of script`);
  print(`range figures, ${work}`, `${rangeMs.toFixed(0)} ms`, "under 100 ms", rangeMs < 100);
  print(
    `main-thread tasks over 50 ms while loading, ${work}`,
    longTasks.map((ms) => `${ms} ms`).join(", ") || "none",
    "none",
    longTasks.length === 0,
  );
}
