// Makes sure that there is a Chromium to test in, and tools to record with.
import { spawnSync } from "node:child_process";
import { findChromium, onPath, tryApt } from "./support/tools.js";

if (!findChromium()) tryApt("chromium", "fonts-dejavu-core");
if (!findChromium())
  spawnSync("npx playwright install chromium", { stdio: "inherit", shell: true });
if (!findChromium()) {
  console.error(
    "No Chromium was found. Install one (sudo apt-get install chromium), or set CHROMIUM to its path.",
  );
  process.exit(1);
}

// One test records with the real heaptrack, and says that it is skipped where that is missing.
const RECORDING_TOOLS = { heaptrack: "heaptrack", zstd: "zstd", cc: "gcc" };
const missing = Object.keys(RECORDING_TOOLS).filter((program) => !onPath(program));
try {
  if (missing.length > 0) tryApt(...missing.map((program) => RECORDING_TOOLS[program]));
} catch (error) {
  console.warn(`Could not install ${missing.join(", ")}: ${error.message}`);
}
