// Makes sure that there is a Chromium to test in.
import { spawnSync } from "node:child_process";
import { findChromium, tryApt } from "./support/tools.js";

if (!findChromium()) tryApt("chromium", "fonts-dejavu-core");
if (!findChromium())
  spawnSync("npx playwright install chromium", { stdio: "inherit", shell: true });
if (!findChromium()) {
  console.error(
    "No Chromium was found. Install one (sudo apt-get install chromium), or set CHROMIUM to its path.",
  );
  process.exit(1);
}
