// The one browser, and the rounds in which contestants take turns.
import { chromium } from "@playwright/test";
import { findChromium } from "../support/tools.js";
import { dropToChart } from "./highwater.js";
import { settle } from "./settle.js";

export const ROUNDS = Number(process.env.ROUNDS ?? 3);
export const MILLION = 1_000_000;

await import("../setup.js");
export const program = await chromium.launch({ executablePath: findChromium() });
export const browser = await program.newContext({ viewport: { width: 1440, height: 900 } });
// Holds the window open: making one costs the browser seconds of work.
await browser.newPage();
export const page = (file, then) => () => dropToChart(browser, file, then);

/** The contestants take turns, and each keeps its best round. */
export async function race(contestants) {
  const best = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(contestants)) {
      await settle();
      const result = await run();
      if (!best[name] || result.seconds < best[name].seconds) best[name] = result;
    }
  }
  return best;
}
