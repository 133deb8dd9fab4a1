import { readFileSync } from "node:fs";
import { commandReport, expect, HEALTHY, LEAK, test, Viewer } from "../support/test.js";

const framing = (source, sandbox = "") =>
  `<!doctype html><iframe ${sandbox} width="700" height="400" src="${source}"></iframe><div style="height: 3000px"></div>`;

/** Posts a request from the host page to its frame, and gives the response. */
const post = (page, request) =>
  page.evaluate(
    (sent) =>
      new Promise((resolve) => {
        const id = Math.random();
        addEventListener("message", ({ data }) => data.id === id && resolve(data));
        frames[0].postMessage({ highwater: 1, id, ...sent }, "*");
      }),
    request,
  );

const leakFiles = [{ name: "leak.csv", data: readFileSync(LEAK, "utf8") }];

test.describe("in a sandboxed frame on another origin", () => {
  let viewer;
  test.beforeEach(async ({ page, site, startServer }) => {
    const wiki = await startServer({
      "/page": framing(`${site.viewer}#embed=1`, 'sandbox="allow-scripts"'),
    });
    await page.goto(`${wiki.origin}/page`);
    viewer = new Viewer(page, page.frameLocator("iframe[sandbox]"));
  });

  test("every request is answered, errors too", async ({ page }) => {
    expect(await post(page, { type: "ready" })).toMatchObject({ ok: true, result: { version: 1 } });
    for (const [request, words] of [
      [{ type: "getReport" }, "loaded no trace"],
      [{ type: "dance" }, "type must be"],
      [{ type: "ready", highwater: 2 }, "version 1"],
      [{ type: "load", files: [{ name: 7 }] }, "files must be"],
      [{ type: "load", files: [{ name: "none.csv", data: "" }] }, "empty"],
    ]) {
      expect(await post(page, request)).toMatchObject({
        ok: false,
        error: expect.stringContaining(words),
      });
    }
    expect(await post(page, { type: "load", files: leakFiles })).toMatchObject({
      ok: true,
      result: { names: ["leak.csv"] },
    });
    expect((await post(page, { type: "getReport" })).result).toEqual(commandReport(LEAK));
    expect(
      await post(page, { type: "setView", view: "metric=buffers&title=Frames" }),
    ).toMatchObject({ ok: true });
    await expect(viewer.frame.locator("h1, .panel h2")).toHaveText(["Frames", "Live buffers"]);
    expect(await post(page, { type: "setView", view: "begin=soon" })).toMatchObject({ ok: false });
  });

  test("a view that is set while a trace loads applies to it", async ({ page }) => {
    await post(page, { type: "ready" });
    await page.evaluate((files) => {
      frames[0].postMessage({ highwater: 1, type: "load", files }, "*");
      frames[0].postMessage({ highwater: 1, type: "setView", view: "title=Frames" }, "*");
    }, leakFiles);
    await viewer.is("ready");
    await expect(viewer.frame.locator("h1")).toHaveText("Frames");
  });

  test("a sender gets only what it sent, and a sibling frame is not heard", async ({ page }) => {
    await viewer.open(HEALTHY);
    expect(await post(page, { type: "getReport" })).toMatchObject({ ok: false });
    await page.evaluate(() =>
      document.body.append(Object.assign(document.createElement("iframe"), { name: "sibling" })),
    );
    await page
      .frame("sibling")
      .evaluate(
        (files) => parent.frames[0].postMessage({ highwater: 1, type: "load", files }, "*"),
        leakFiles,
      );
    await post(page, { type: "ready" });
    await expect(viewer.frame.locator("h1")).toHaveText("healthy.csv.gz");
    await post(page, { type: "load", files: leakFiles });
    expect((await post(page, { type: "getReport" })).result.traces.map(({ name }) => name)).toEqual(
      ["leak.csv"],
    );
  });

  test("the view fits, leaves scrolling to the page, and offers text where downloads and the clipboard fail", async ({
    page,
  }) => {
    await post(page, { type: "load", files: leakFiles });
    await viewer.is("ready");
    await expect(viewer.frame.locator(".finding")).toContainText("never freed");
    await expect(viewer.frame.locator(".plot").last()).toBeInViewport({ ratio: 0.99 });
    await viewer.hover("memory", 0.5);
    await page.mouse.wheel(0, 120);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
    await viewer.button("Open full view").click();
    await viewer.button("Copy link").click();
    await expect(viewer.frame.getByRole("textbox", { name: "Link" })).toHaveValue(
      /tools\/highwater\/$/,
    );
    await viewer.button("Close").click();
    await viewer.details("live");
    await viewer.button("CSV of Live at the end").click();
    await expect(viewer.frame.getByRole("dialog").getByRole("textbox")).toHaveValue(
      "type,count,bytes\nSystemMemory,35,4032245\n",
    );
  });
});
