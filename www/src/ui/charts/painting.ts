// Keeps the canvases that name their layer up to date.
import { effect } from "@preact/signals";
import { paint } from "../../../wasm/highwater.js";
import { messageOf } from "../../state/tab.ts";
import type { latestOnly } from "../hooks.ts";
import type { Crosshair } from "./crosshair.ts";

/** Where a full frame takes longer than this, those of a gesture are drafts of what is on screen. */
const SLOW_FRAME_MS = 12;
const GESTURE_PAUSE_MS = 120;

/** Paints them all now, and all but the overview whenever the zoom or highlight changes. Gives a way to stop. */
export function keepPainted(stack: HTMLElement, crosshair: Crosshair, run: ReturnType<typeof latestOnly>): () => void {
  const { tab } = crosshair;
  const all = [...stack.querySelectorAll<HTMLCanvasElement>("canvas[data-layer]")];
  const zoomed = all.filter((canvas) => !canvas.closest(".overview"));
  let fullFrameMs: number | undefined;

  async function paintFrame(canvases: HTMLCanvasElement[], draft: boolean): Promise<void> {
    const start = performance.now();
    // One by one, so that the worker draws the next while this thread paints the last.
    const repaint = async (canvas: HTMLCanvasElement): Promise<void> =>
      paint(await tab.draw(JSON.parse(canvas.dataset.layer ?? ""), { draft }), canvas);
    await Promise.all(canvases.map(repaint));
    performance.clearMeasures("highwater-frame");
    performance.measure("highwater-frame", { start, detail: { draft } });
    if (!draft) fullFrameMs = performance.now() - start;
    tab.isDrawn.value = true;
    crosshair.moveTo(crosshair.place);
  }

  const paintFully = (): Promise<void> =>
    paintFrame(fullFrameMs === undefined ? all : zoomed, false).catch((error) => {
      if (!tab.isDrawn.peek() && !tab.failure.peek()) tab.fail(messageOf(error));
    });

  return effect(() => {
    void [tab.zoom.value, tab.highlight.value];
    if ((fullFrameMs ?? 0) <= SLOW_FRAME_MS) return run(paintFully);
    run(() => paintFrame(zoomed.filter(isOnScreen), true));
    const refinement = setTimeout(() => run(paintFully), GESTURE_PAUSE_MS);
    return () => clearTimeout(refinement);
  });
}

function isOnScreen(canvas: HTMLCanvasElement): boolean {
  const { top, bottom } = canvas.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
