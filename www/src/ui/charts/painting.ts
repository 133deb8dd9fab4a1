// Keeps the canvases that name their layer up to date.
import { effect } from "@preact/signals";
import { paint } from "../../../wasm/highwater.js";
import type { latestOnly } from "../hooks.ts";
import type { Crosshair } from "./crosshair.ts";

/** Where a full frame takes longer than this, those of a gesture are drafts. */
const SLOW_FRAME_MS = 12;
const GESTURE_PAUSE_MS = 120;

/** Paints them all now, and all but the overview whenever the zoom or highlight changes. Gives a way to stop. */
export function keepPainted(stack: HTMLElement, crosshair: Crosshair, run: ReturnType<typeof latestOnly>): () => void {
  const { tab } = crosshair;
  const all = [...stack.querySelectorAll<HTMLCanvasElement>("canvas[data-layer]")];
  let fullFrameMs: number | undefined;
  let refinement: ReturnType<typeof setTimeout> | undefined;

  async function paintFrame(draft: boolean): Promise<void> {
    const start = performance.now();
    const canvases = all.filter((canvas) => fullFrameMs === undefined || !canvas.closest(".overview"));
    // One by one, so that the worker draws the next while this thread paints the last.
    const repaint = async (canvas: HTMLCanvasElement): Promise<void> =>
      paint(await tab.draw(JSON.parse(canvas.dataset.layer ?? ""), { draft }), [canvas]);
    await Promise.all(canvases.map(repaint));
    performance.clearMeasures("highwater-frame");
    performance.measure("highwater-frame", { start, detail: { draft } });
    if (!draft) fullFrameMs = performance.now() - start;
    tab.isDrawn.value = true;
    crosshair.moveTo(crosshair.place);
  }

  return effect(() => {
    void [tab.zoom.value, tab.highlight.value];
    const draft = (fullFrameMs ?? 0) > SLOW_FRAME_MS;
    run(() => paintFrame(draft));
    if (draft) refinement = setTimeout(() => run(() => paintFrame(false)), GESTURE_PAUSE_MS);
    return () => clearTimeout(refinement);
  });
}
