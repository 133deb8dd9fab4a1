// `npm run test:wikis`: the recipes of docs/wikis.md, in the real wikis.
import base from "../playwright.config.js";

export default {
  ...base,
  testDir: ".",
  outputDir: "../../test-results",
  timeout: 600_000,
  workers: 1,
};
