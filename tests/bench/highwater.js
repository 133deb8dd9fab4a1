// Measures the shipped single-file build, each time in a fresh page.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dist } from "../support/tools.js";
import { settle } from "./settle.js";

/** Runs in the page: from the file input's event until the frame after the charts are painted. */
function watchLoad() {
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const frames = [];
  new PerformanceObserver((list) => frames.push(...list.getEntries())).observe({ type: "measure" });
  window.loaded = new Promise((resolve, reject) => {
    let start;
    addEventListener("change", () => (start = performance.now()), true);
    new MutationObserver(() => {
      if (document.body.dataset.state === "error")
        reject(new Error(document.querySelector("[role=alert]").textContent));
      if (document.body.dataset.state !== "ready") return;
      requestAnimationFrame(() => {
        const seconds = (performance.now() - start) / 1000;
        const { wasmBytes } = performance.getEntriesByName("highwater-read")[0].detail;
        const drawn = frames.find((it) => it.startTime > start);
        const firstChartMs = drawn ? drawn.startTime + drawn.duration - start : seconds * 1000;
        const longTasks = () =>
          tasks.filter((task) => task.startTime > start).map((task) => task.duration);
        setTimeout(
          () => resolve({ seconds, wasmBytes, firstChartMs, longTasks: longTasks() }),
          300,
        );
      });
    }).observe(document.body, { attributeFilter: ["data-state"] });
  });
}

/** `then` may measure more on the loaded page. A fresh page has had no time to compile ahead. `cores` decides the number of helpers. */
export async function dropToChart(browser, { path, isFolder, isFresh, cores }, then = () => ({})) {
  const page = await browser.newPage();
  const claim = (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value });
  if (cores) await page.addInitScript(claim, cores);
  const worker = page.waitForEvent("worker");
  await page.goto(pathToFileURL(join(dist, "highwater.html")).href);
  await worker;
  if (!isFresh) await settle();
  await page.evaluate(watchLoad);
  await page.locator(isFolder ? "#folder" : "#files").setInputFiles(path);
  const figures = { ...(await page.evaluate(() => window.loaded)), ...(await then(page)) };
  await page.close();
  return figures;
}

/** Runs in the page: median milliseconds from each kind of input until its result is there, in pixels or in the DOM. */
export async function timeInteraction(withRanges = true) {
  const plot = document.querySelector(".plot");
  const box = plot.getBoundingClientRect();
  const at = (share) => ({
    bubbles: true,
    cancelable: true,
    clientX: box.left + 130 + (box.width - 150) * share,
    clientY: box.top + 80,
  });
  const painted = () =>
    new Promise((resolve) => {
      const observer = new PerformanceObserver(() => {
        observer.disconnect();
        // Reading a pixel makes the browser carry out the queued drawing.
        for (const canvas of document.querySelectorAll("canvas"))
          canvas.getContext("2d").getImageData(0, 0, 1, 1);
        resolve();
      });
      observer.observe({ type: "measure" });
    });
  const changed = (selector) => () =>
    new Promise((resolve) => {
      const before = document.querySelector(selector)?.textContent;
      const observer = new MutationObserver(() => {
        if (document.querySelector(selector)?.textContent === before) return;
        observer.disconnect();
        resolve(document.body.offsetHeight);
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
  const median = async (count, done, act) => {
    const times = [];
    for (let step = 0; step < count; step++) {
      await new Promise((resolve) => setTimeout(resolve, 40));
      const [start, finished] = [performance.now(), done()];
      act(step);
      await finished;
      times.push(performance.now() - start);
    }
    return times.sort((left, right) => left - right)[count >> 1];
  };
  const wheel = (details) =>
    plot.dispatchEvent(new WheelEvent("wheel", { ...at(0.4), ...details }));
  const point = (share) => plot.dispatchEvent(new PointerEvent("pointermove", at(share)));
  const press = (key) =>
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const zoomMs = await median(30, painted, () => wheel({ ctrlKey: true, deltaY: -4 }));
  const panMs = await median(30, painted, () => wheel({ deltaX: 12 }));
  const exactMs = [];
  for (let step = 0; step < 7; step++) {
    const frames = [];
    const observer = new PerformanceObserver((list) => frames.push(...list.getEntries()));
    observer.observe({ type: "measure" });
    wheel({ deltaX: 12 });
    await new Promise((resolve) => setTimeout(resolve, 300));
    observer.disconnect();
    exactMs.push(frames.at(-1).duration);
  }
  press("0");
  await new Promise((resolve) => setTimeout(resolve, 300));
  const hoverMs = await median(30, changed(".time-flag"), (step) => point(step / 30));
  const ranges = [];
  // A page that follows the range would stay on show, in place of the range's own figures.
  [...document.querySelectorAll("[role=tab]")].at(-1)?.click();
  for (let step = 1; withRanges && step <= 7; step++) {
    await median(1, changed(".time-flag"), () => point(step / 50));
    ranges.push(await median(1, changed("#selection tbody"), () => press("[")));
  }
  return {
    exactMs: exactMs.sort((left, right) => left - right)[3],
    zoomMs,
    panMs,
    hoverMs,
    rangeMs: ranges.sort((left, right) => left - right)[3],
  };
}
