// Traces that are still arriving, or still being written.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { drop, expect, LEAK, test, textFile, Viewer } from "../support/test.js";
import { dist } from "../support/tools.js";

const HEADER = "time_s,rss_bytes\n";
/** Level for 300 s, then climbing. */
const rows = (from, to) =>
  Array.from({ length: to - from }, (_, index) => {
    const second = from + index;
    return `${second},${1e8 + Math.max(second - 300, 0) * 1e6 + (second % 7) * 1e4}\n`;
  }).join("");

const records = (viewer) => expect.poll(async () => (await viewer.report()).traces[0].records);

async function expectPreview(page) {
  await expect(page.locator(".arriving .plot canvas").first()).toBeVisible();
  await expect(page.locator(".arriving")).toContainText("The verdict waits for the rest");
  await expect(page.locator(".finding")).toHaveCount(0);
  await new Viewer(page).is("loading");
}

test("a download is drawn as it comes, and gets its verdict only when whole", async ({
  page,
  site,
}) => {
  let finish;
  site.routes["/soak.csv"] = (_, response) => {
    response.write(HEADER + rows(0, 50_000));
    finish = () => response.end(rows(50_000, 51_000));
  };
  await page.goto(`${site.viewer}#url=/soak.csv`);
  await expectPreview(page);
  finish();
  await new Viewer(page).is("ready");
  await records(new Viewer(page)).toBe(51_000);
  await expect(page.locator(".arriving")).toHaveCount(0);
});

test("the start of a large file is drawn while the rest is read", async ({ page, site }) => {
  // Holds back the read of the whole, as a slow disk would.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (call) {
      const isWhole = call.method === "load" && call.parameters[0][0]?.blobs[0].size > 8e6;
      if (isWhole) window.release = () => post.call(this, call);
      else post.call(this, call);
    };
  });
  await page.goto(site.viewer);
  const viewer = new Viewer(page);
  const wide = rows(0, 40_000).replaceAll("\n", `,${"x".repeat(200)}\n`);
  await viewer.open(textFile("soak.csv", `time_s,rss_bytes,remark\n${wide}`), "loading");
  await expectPreview(page);
  await page.evaluate(() => window.release());
  await viewer.is("ready");
  await records(viewer).toBe(40_000);
});

test("Follow keeps a dropped file current without moving the view", async ({ page, site }) => {
  const path = test.info().outputPath("soak.csv");
  writeFileSync(path, HEADER + rows(0, 300));
  await page.goto(`${site.viewer}#zoom=60,120`);
  await drop(page, path);
  const viewer = new Viewer(page);
  await viewer.is("ready");
  expect((await viewer.report()).traces[0].answer).toBe("clean");
  await viewer.button("Follow").click();
  appendFileSync(path, rows(300, 601));
  await records(viewer).toBe(601);
  await expect(page.locator(".finding").first()).toContainText("grows");
  expect(await viewer.inView()).toEqual([0.1, 0.2]);
  // A log that was rotated is another file.
  writeFileSync(path, HEADER + rows(1000, 1700));
  await records(viewer).toBe(700);
});

for (const knowsRanges of [true, false]) {
  test(`Follow polls an address ${knowsRanges ? "with" : "without"} ranges, and says when it is stale`, async ({
    page,
    site,
  }) => {
    let [text, sent] = [HEADER + rows(0, 300), []];
    site.routes["/soak.csv"] = ({ headers }, response) => {
      if (text === null) return response.writeHead(503).end();
      const from = knowsRanges ? Number(headers.range?.match(/\d+/) ?? 0) : 0;
      const range = { "Content-Range": `bytes ${from}-${text.length - 1}/${text.length}` };
      sent.push(text.length - from);
      response.writeHead(from ? 206 : 200, from ? range : {}).end(text.slice(from));
    };
    await page.goto(`${site.viewer}#url=/soak.csv`);
    const viewer = new Viewer(page);
    await viewer.is("ready");
    text += rows(300, 400);
    await viewer.button("Follow").click();
    await records(viewer).toBe(400);
    expect(sent[1] < text.length / 2).toBe(knowsRanges);
    text = null;
    await expect(page.getByText("This is no longer current")).toBeVisible();
    await records(viewer).toBe(400);
    await viewer.button("Follow").click();
    await expect(viewer.button("Follow")).toHaveAttribute("aria-pressed", "false");
  });
}

test("a packed download from another origin claims no total that it cannot know", async ({
  page,
  site,
  startServer,
}) => {
  const packed = gzipSync(readFileSync(LEAK));
  const headers = {
    "Access-Control-Allow-Origin": "*",
    "Content-Encoding": "gzip",
    "Content-Length": packed.length,
  };
  const other = await startServer({
    "/leak.csv": (_, response) => response.writeHead(200, headers).write(packed.subarray(0, -500)),
  });
  await page.goto(`${site.viewer}#url=${other.origin}/leak.csv`);
  await expect(page.locator(".loading p")).toHaveText(/^[\d.]+ KiB, /);
  await expect(page.getByRole("progressbar")).toHaveJSProperty("position", -1);
});

test("an http trace on an https page is named as mixed content", async ({ page }) => {
  // Both hosts exist only as these routes.
  await page.route("https://tools.example/**", (route) =>
    route.fulfill({ path: `${dist}/highwater.html` }),
  );
  await page.route("http://ci.example/**", (route) => route.abort());
  await page.goto("https://tools.example/#url=http://ci.example/mem.csv");
  await expect(page.getByRole("alert")).toContainText("mixed content");
  await expect(page.getByRole("alert")).not.toContainText("CORS");
});

test("cells pasted from a spreadsheet open as their text, not as their picture", async ({
  page,
  viewer,
}) => {
  await page.evaluate(
    (cells) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", cells);
      clipboardData.items.add(new File(["\x89PNG"], "image.png", { type: "image/png" }));
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    },
    (HEADER + rows(0, 100)).replaceAll(",", "\t"),
  );
  await viewer.is("ready");
  await records(viewer).toBe(100);
});
