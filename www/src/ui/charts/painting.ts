// Keeps the canvases of the charts up to date.

import { effect, signal } from "@preact/signals";
import { paint } from "../../../wasm/highwater.js";
import type { Layer } from "../../engine/protocol.ts";
import type { latestOnly } from "../hooks.ts";
import { complain } from "../Toast.tsx";
import type { Crosshair } from "./crosshair.ts";

/** Where a full frame takes longer than this, those of a gesture are drafts of what is on screen. */
const SLOW_FRAME_MS = 12;
/** A draft's columns are as many pixels wide as bring a full frame's work down to this. */
const DRAFT_MS = 3;
const WIDEST_DRAFT_COLUMN = 8;
const GESTURE_PAUSE_MS = 120;

/** A panel is as high as the layout made it. */
function layerOf(canvas: HTMLCanvasElement): Layer {
  const panel = canvas.closest<HTMLElement>("[data-panel]")?.dataset.panel;
  if (panel !== undefined) return { panel: [panel, canvas.clientHeight] };
  return canvas.closest(".overview") ? { overview: canvas.clientHeight } : "axis";
}

/** Paints them all now, and all but the overview whenever the zoom, the highlight or a height changes. Gives a way to stop. */
export function keepPainted(
  stack: HTMLElement,
  crosshair: Crosshair,
  run: ReturnType<typeof latestOnly>,
): () => void {
  const { tab } = crosshair;
  const all = [...stack.querySelectorAll<HTMLCanvasElement>("canvas")];
  const zoomed = all.filter((canvas) => !canvas.closest(".overview"));
  let fullFrameMs: number | undefined;

  async function paintFrame(canvases: HTMLCanvasElement[], draftColumn = 0): Promise<void> {
    const [start, draft] = [performance.now(), draftColumn > 0];
    const drawings = canvases.map((canvas) => ({
      canvas,
      drawing: tab.draw(layerOf(canvas), { draft_column: draftColumn }),
    }));
    // A draft is painted in one go, so that the browser composes it once. A full frame would make that a long task.
    if (draft) await Promise.all(drawings.map(({ drawing }) => drawing));
    await Promise.all(drawings.map(async ({ canvas, drawing }) => paint(await drawing, canvas)));
    performance.clearMeasures("highwater-frame");
    performance.measure("highwater-frame", { start, detail: { draft } });
    if (!draft) fullFrameMs = performance.now() - start;
    tab.isDrawn.value = true;
    crosshair.moveTo(crosshair.place);
  }

  const paintFully = (): Promise<void> =>
    paintFrame(fullFrameMs === undefined ? all : zoomed).catch((error) => {
      if (tab.isDrawn.peek()) complain(error);
      else if (!tab.failure.peek()) tab.fail(error);
    });

  const measure = (): string => zoomed.map((canvas) => canvas.clientHeight).join();
  const heights = signal(measure());
  const observer = new ResizeObserver(() => {
    heights.value = measure();
  });
  for (const canvas of zoomed) observer.observe(canvas);

  const stop = effect(() => {
    void [tab.zoom.value, tab.highlight.value, heights.value];
    if (fullFrameMs === undefined || fullFrameMs <= SLOW_FRAME_MS) return run(paintFully);
    const draftColumn = Math.min(Math.ceil(fullFrameMs / DRAFT_MS), WIDEST_DRAFT_COLUMN);
    run(() => paintFrame(zoomed.filter(isOnScreen), draftColumn));
    const refinement = setTimeout(() => run(paintFully), GESTURE_PAUSE_MS);
    return () => clearTimeout(refinement);
  });
  return () => {
    observer.disconnect();
    stop();
  };
}

function isOnScreen(canvas: HTMLCanvasElement): boolean {
  const { top, bottom } = canvas.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
