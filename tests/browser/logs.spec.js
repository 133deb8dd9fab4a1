import { expect, test, textFile } from "../support/test.js";

const line = (tick) =>
  `10:${String(tick).padStart(2, "0")}:00 <b>batch</b> ${tick} queue=${500 + 9 * tick} memory: ${100 + 3 * tick}`;

test("pasted print lines give a verdict, show what was taken, and take corrections", async ({
  page,
  viewer,
}) => {
  await page.evaluate(
    (text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    Array.from({ length: 60 }, (_, tick) => line(tick)).join("\n"),
  );
  await viewer.is("ready");
  const series = async () => (await viewer.report()).traces[0].series;
  expect(await series()).toMatchObject({ "other/memory": { last: 277, verdict: "growing" } });

  const first = page.locator(".excerpt [data-line='1']");
  await expect(first).toHaveText(line(0));
  await expect(first.locator("mark")).toHaveText(["10:00:00", "100"]);

  const choice = (label) => page.locator(".guesses .choice", { hasText: label }).locator("select");
  await choice("Unit of memory").selectOption({ label: "MiB" });
  await expect.poll(async () => (await series())["memory/memory"]?.last).toBe(277 * 2 ** 20);
  await expect(page.locator(".finding.warning .headline")).toContainText("3 MiB/min");

  await choice("Judge queue").selectOption({ label: "when it rises" });
  await expect.poll(async () => (await series())["other/queue"]?.verdict).toBe("growing");
  await expect(first.locator("mark")).toHaveText(["10:00:00", "500", "100"]);
});

test("a log with no known word is refused, and then opens by a pattern", async ({
  page,
  viewer,
}) => {
  const lines = Array.from({ length: 60 }, (_, tick) => `pool holds ${100 + 3 * tick}\n`);
  await viewer.open(textFile("pool.log", lines.join("")), "error");
  await page.getByLabel("Pattern").fill("holds (?<pool_mb>\\d+)");
  await viewer.button("Read by this pattern").click();
  await viewer.is("ready");
  expect((await viewer.report()).traces[0].series).toMatchObject({
    "memory/pool": { last: 277 * 2 ** 20, verdict: "growing" },
  });
});
