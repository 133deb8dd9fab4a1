import { cpus } from "node:os";
import { setTimeout as pause } from "node:timers/promises";

const STEP_MS = 250;
const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;

/** Waits, for at most ten seconds, until the browser's own start-up and clean-up have left the processor idle. */
export async function settle() {
  for (let step = 0; step < 40; step++) {
    const before = idleMs();
    await pause(STEP_MS);
    if (idleMs() - before > STEP_MS * 0.85) return;
  }
}
