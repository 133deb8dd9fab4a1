// What `highwater record` itself costs. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { target } from "../support/tools.js";

/** Holds 2 GiB, whose PSS is dear to read, and has nine children. All end with their input. */
const PROGRAM = `
  globalThis.held = [1, 2].map((fill) => Buffer.alloc(2 ** 30, fill));
  for (let child = 0; child < 9; child++) require("node:child_process").spawn("cat");
  process.stdin.resume().on("end", () => process.exit());
  console.log("ready");`;

/** Its processor time over `seconds`, at the default interval, as a share of one core. */
export async function recorderCost(seconds, command = join(target, "release/highwater")) {
  const file = join(tmpdir(), `highwater-bench-${process.pid}.csv`);
  const recorder = spawn(command, ["record", "-o", file, "--", process.execPath, "-e", PROGRAM]);
  const usedSeconds = () => {
    const [user, system] = readFileSync(`/proc/${recorder.pid}/stat`, "utf8").split(" ").slice(13);
    return (Number(user) + Number(system)) / 100;
  };
  await once(recorder.stdout, "data");
  const before = usedSeconds();
  await sleep(seconds * 1000);
  const share = (usedSeconds() - before) / seconds;
  recorder.stdin.end();
  await once(recorder, "exit");
  rmSync(file);
  return share;
}
