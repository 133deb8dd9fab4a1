import { defineConfig } from "@playwright/test";
import { findChromium } from "./support/tools.js";

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  reporter: "dot",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    launchOptions: { executablePath: findChromium() },
  },
});
