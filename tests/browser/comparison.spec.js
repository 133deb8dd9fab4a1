import { fileURLToPath, pathToFileURL } from "node:url";
import { hue } from "../support/colours.js";
import { command, expect, HEALTHY, LEAK, SINGLE_FILE, test, textFile } from "../support/test.js";

/** A sample every two seconds of a level in MiB, with a little noise. */
function run(name, level, seconds = 600) {
  const row = (_, index) => `${2 * index},${level(2 * index) + ((index * 7) % 5) / 10}\n`;
  return textFile(name, `seconds,rss_mib\n${Array.from({ length: seconds / 2 }, row).join("")}`);
}
const leak = (share) => (second) => 20 + (share * second) / 10;
const flat = (level) => () => level;

for (const [verdict, opening, colour, before, after, seconds] of [
  ["fixed", "The fix worked", "green", leak(1), flat(20)],
  ["improved", "Better, but not fixed", "warm", leak(1), leak(0.7)],
  ["improved", "Better:", "green", flat(100), flat(50)],
  ["unchanged", "Not fixed", "warm", leak(1), leak(1)],
  ["unchanged", "No real change", "grey", flat(100), flat(101)],
  ["worse", "Worse", "warm", flat(100), flat(200)],
  ["inconclusive", "Cannot tell", "grey", leak(0.1), flat(20), 40],
]) {
  test(`${verdict} (${opening}) is ${colour}, and the JSON export says so`, async ({
    page,
    viewer,
  }) => {
    await page.evaluate(() => (location.hash = "mode=compare"));
    await viewer.open([run("before.csv", before), run("after.csv", after, seconds)]);
    const card = page.locator(".finding").first();
    await expect(card.locator(".headline")).toContainText(opening);
    expect(hue(await card.evaluate((it) => getComputedStyle(it).borderLeftColor))).toBe(colour);
    await expect(page.locator(".finding.good")).toHaveCount(colour === "green" ? 1 : 0);
    const report = await viewer.report();
    expect([report.verdict, report.traces.length]).toEqual([verdict, 2]);
  });
}

test("the command's report of a comparison opens as one, with each run's options", async ({
  page,
  viewer,
}) => {
  const path = test.info().outputPath("both.html");
  const flags = ["--after-option", "warm-up=0.5", "--viewer", fileURLToPath(SINGLE_FILE)];
  command("compare", LEAK, HEALTHY, ...flags, "-o", path);
  await page.goto(pathToFileURL(path).href);
  await viewer.is("ready");
  await expect(page.locator(".finding.good")).toContainText("The fix worked");
  const { traces } = await viewer.report();
  const hasWarmUp = ({ series }) => series["memory/SystemMemory"].warm_up_ns === 5e8;
  expect(traces.map(hasWarmUp)).toEqual([false, true]);
});
