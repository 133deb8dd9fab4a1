import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { command, commandReport, expect, fixture, test } from "../support/test.js";
import { onPath, root } from "../support/tools.js";

const SOURCE = join(root, "tests/support/queue.c");
const RELAY = fixture("heaptrack/relay.gz");

/** Builds the program, runs it under heaptrack, and gives the file that heaptrack wrote. */
function record(name, ...flags) {
  const cwd = test.info().outputPath(name);
  mkdirSync(cwd, { recursive: true });
  execFileSync("cc", ["-g", "-O0", ...flags, "-o", "queue", SOURCE], { cwd });
  // Without a display, heaptrack cannot go on to open its own viewer.
  const env = { PATH: process.env.PATH };
  execFileSync("heaptrack", ["-o", name, "./queue"], { cwd, env, stdio: "pipe" });
  return join(
    cwd,
    readdirSync(cwd).find((file) => file.startsWith(`${name}.`)),
  );
}

test("a real recording: the faulty line, a range, and the comparison with the fixed build", async ({
  page,
  viewer,
}) => {
  const missing = ["heaptrack", "cc"].find((program) => !onPath(program));
  if (missing) console.warn(`SKIPPED: a real recording needs ${missing}, which is not installed.`);
  test.skip(Boolean(missing), `${missing} is not installed`);
  const [leaking, fixed] = [record("leaking"), record("fixed", "-DFIXED")];
  const lines = readFileSync(SOURCE, "utf8").split("\n");
  const line = lines.findIndex((text) => text.includes("the faulty line")) + 1;

  await viewer.open(leaking);
  const headline = page.locator(".finding.warning .headline");
  await expect(headline).toHaveText(
    new RegExp(`^300 blocks, .* from read_body \\(queue\\.c:${line}\\) were never freed`),
  );
  await expect(headline).toBeInViewport();

  // heaptrack can stall for much of so short a run, so the range is found from the data.
  const [{ totals }] = (await viewer.report()).traces;
  const bornBy = (share) =>
    commandReport("--end", String((totals.duration_ns * share) / 1e9), leaking).traces[0].stacks;
  const middle = [0.3, 0.5, 0.7, 0.8, 0.9].find((share) => bornBy(share).count > 80) ?? 0.95;
  await viewer.drag("heap", middle, 0.99);
  await expect.poll(() => viewer.range()).toBeTruthy();
  const [begin, end] = (await viewer.range()).map(String);
  const [{ tables }] = commandReport("--begin", begin, "--end", end, leaking).traces;
  const { count } = tables.sites.find((site) => site.function === "read_body");
  expect(count).toBeLessThan(300);
  const sites = await viewer.details("sites");
  await expect(sites.locator("tbody tr", { hasText: "read_body" }).locator("td").last()).toHaveText(
    String(count),
  );
  await expect(sites, "the table of routes was allocated before the range").not.toContainText(
    "main",
  );

  await viewer.button("Compare").click();
  await viewer.open(fixed);
  await viewer.button("Compare runs").click();
  await expect(page.locator(".finding.good .headline")).toContainText("The fix worked");
  const changes = await viewer.details("changes");
  await expect(changes.locator("tbody tr", { hasText: /^read_body/ })).toContainText("-100%");
});

test("the empty page offers an example that names a line of code", async ({ page, viewer }) => {
  await viewer.button("See an example: I want the line of code").click();
  await viewer.is("ready");
  await expect(page.locator(".finding .headline").first()).toContainText("header_new (relay.c:41)");
  await expect(page.locator('[data-panel="heap"] .legend')).toContainText("Never freed");
  await expect(page.locator('[data-panel="sites"] .legend')).toContainText("codec_frame_new");
});

test("a suppression takes a site out of the findings, and the stacks can be exported", async ({
  page,
  viewer,
}) => {
  await viewer.open(RELAY);
  await viewer.setOptions({ suppress: "leak:header_new ; leak:libcodec" });
  await expect(page.locator(".finding .headline").first()).toContainText("audit_note");

  const expected = test.info().outputPath("expected.folded");
  command("report", RELAY, "-o", expected);
  await viewer.button("Save or export").click();
  expect((await viewer.download("Folded stacks")).text).toBe(readFileSync(expected, "utf8"));
});
