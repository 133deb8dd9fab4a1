// `npm run bench [-- GROUP...]`: Highwater beside its peers, in one run. docs/performance.md explains the method.
import { cpus } from "node:os";
import { costs } from "./costs.js";
import { program, ROUNDS } from "./race.js";
import { speeds } from "./speeds.js";

const groups = { ...speeds, ...costs };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
const unknown = chosen.find((name) => !(name in groups));
if (unknown)
  throw new Error(`There is no group ${unknown}. There are: ${Object.keys(groups).join(", ")}`);
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Chromium ${program.version()}, Node ${process.versions.node}, best of ${ROUNDS}\n`,
);
console.log("| work | measured | goal | |\n| --- | --- | --- | --- |");
for (const name of chosen) {
  // One group's failure costs only its own rows.
  await groups[name]().catch((error) => {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  });
}
await program.close();
