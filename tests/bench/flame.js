/** Runs in the page: milliseconds from each input until the flame graph's pixels are there. */
export async function timeFlame() {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  while (performance.getEntriesByName("highwater-flame").length === 0) await pause(50);
  await pause(500);
  const rows = document.querySelector(".flame-rows");
  const { left, top, width } = rows.getBoundingClientRect();
  const painted = () =>
    new Promise((resolve) => {
      const observer = new PerformanceObserver((list) => {
        if (list.getEntriesByName("highwater-flame").length === 0) return;
        observer.disconnect();
        // Reading a pixel makes the browser carry out the queued drawing.
        resolve(rows.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1));
      });
      observer.observe({ type: "measure" });
    });
  const median = async (count, act) => {
    const times = [];
    for (let step = 0; step < count; step++) {
      await pause(40);
      const [start, finished] = [performance.now(), painted()];
      act(step);
      await finished;
      times.push(performance.now() - start);
    }
    return times.sort((first, second) => first - second)[count >> 1];
  };
  const at = { bubbles: true, cancelable: true, clientX: left + width / 3, clientY: top + 50 };
  const wheel = (details) => () =>
    rows.dispatchEvent(new WheelEvent("wheel", { ...at, ...details }));
  const directions = document.querySelectorAll(".page-bar .flame-switch button");
  return {
    zoomMs: await median(30, wheel({ ctrlKey: true, deltaY: -8 })),
    panMs: await median(30, wheel({ deltaX: 12 })),
    turnMs: await median(6, (step) => directions[(step + 1) % 2].click()),
  };
}
