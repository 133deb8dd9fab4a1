import { hue } from "../support/colours.js";
import { expect, LEAK, test, textFile } from "../support/test.js";

/** A sample a second of a level in MiB. */
function run(level, seconds = 300) {
  const rows = Array.from({ length: seconds }, (_, second) => `${second},${level(second)}\n`);
  return textFile("soak.csv", `seconds,rss_mib\n${rows.join("")}`);
}
const runaway = (second) => 100 + 5 * Math.max(second - 285, 0);

for (const [answer, colour, words, file] of [
  ["leak", "warm", "never freed", LEAK],
  ["growth", "warm", "grows by 1 MiB/s", run((second) => 100 + second)],
  ["suspect", "grey", "Record for 100 s more", run(runaway)],
  ["unknown", "grey", "Too short to tell", run(() => 100, 4)],
  ["unknown", "grey", "No verdict on growth", run(() => 0)],
  ["clean", "green", "No growth found", run((second) => 100 + (second % 7))],
]) {
  test(`${answer} (${words}) is ${colour}, and the JSON report says so`, async ({
    page,
    viewer,
  }) => {
    await viewer.open(file);
    const card = page.locator(".finding").first();
    await expect(card).toContainText(words);
    expect(hue(await card.evaluate((it) => getComputedStyle(it).borderLeftColor))).toBe(colour);
    await expect(page.locator(".finding.good")).toHaveCount(answer === "clean" ? 1 : 0);
    expect((await viewer.report()).traces[0].answer).toBe(answer);
  });
}
