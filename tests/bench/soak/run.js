// `node tests/bench/soak/run.js`: the growth rule on fresh recordings of real processes. It takes four minutes.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { root } from "../../support/tools.js";
import { HEALTHY, LEAKY } from "./program.js";

const SECONDS = 240;
const folder = join(import.meta.dirname, "../data/soak");
mkdirSync(folder, { recursive: true });

async function record(name) {
  const program = [join(import.meta.dirname, "program.js"), name, String(SECONDS)];
  const path = join(folder, `${name}.csv`);
  writeFileSync(path, (await promisify(execFile)(process.execPath, program)).stdout);
  return path;
}

const names = Object.keys({ ...HEALTHY, ...LEAKY });
const paths = await Promise.all(names.map(record));
const report = execFileSync("cargo", ["run", "--quiet", "--", "report", "--json", ...paths], {
  cwd: root,
});
const answers = JSON.parse(report).traces.map(({ answer }) => answer);
for (const [index, name] of names.entries())
  console.log(`${name in LEAKY ? "leaks" : "sound"}  ${answers[index].padEnd(8)}  ${name}`);
for (const [label, programs] of Object.entries({ Healthy: HEALTHY, Leaking: LEAKY })) {
  const own = answers.filter((_, index) => names[index] in programs);
  const count = (answer) => `${own.filter((each) => each === answer).length} ${answer}`;
  console.log(`${label}: ${["growth", "suspect", "clean"].map(count).join(", ")}.`);
}
