// Mouse, wheel and touch on the panels.
import type { Span } from "../../engine/protocol.ts";
import type { Pane } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { attempt } from "../Toast.tsx";
import { type Crosshair, ordered, type Place } from "./crosshair.ts";

const DRAG_THRESHOLD = 4;
const LINE_PIXELS = 16;

interface Drag {
  kind: "click" | "select" | "pan";
  startX: number;
  startTime: number;
}

/** What a click found, and its own work. */
interface Click {
  selection: Span | null;
  picked: Tab["picked"]["value"];
  pane: Pane;
  done: Promise<void>;
}

/** Listens on `stack`, for events on the `.plot` elements inside it, until `signal` aborts. */
export function followPointer(stack: HTMLElement, crosshair: Crosshair, signal: AbortSignal): void {
  const { tab } = crosshair;
  const fingers = new Map<number, number>();
  let drag: Drag | null = null;
  let clicks: Click[] = [];

  const xOf = (event: MouseEvent): number => event.clientX - stack.getBoundingClientRect().left;
  const placeOf = (event: MouseEvent): Place | null => {
    const plot = (event.target as Element).closest(".plot");
    const panel = plot?.closest<HTMLElement>("[data-panel]")?.dataset.panel;
    return plot && panel !== undefined
      ? { panel, x: xOf(event), y: event.clientY - plot.getBoundingClientRect().top }
      : null;
  };
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void => stack.addEventListener(name, listener, { signal, passive: false });

  function pinch(finger: number, x: number): void {
    const [[, otherX] = [0, 0]] = [...fingers].filter(([other]) => other !== finger);
    const [before, after] = [Math.abs((fingers.get(finger) ?? x) - otherX), Math.abs(x - otherX)];
    if (Math.min(before, after) > DRAG_THRESHOLD)
      tab.zoomBy(before / after, crosshair.timeAt(otherX));
  }

  function continueDrag(current: Drag, x: number, lastX: number): void {
    if (current.kind === "click" && Math.abs(x - current.startX) > DRAG_THRESHOLD)
      current.kind = "select";
    if (current.kind === "pan") tab.panBy((lastX - x) / crosshair.plotWidth);
    if (current.kind === "select")
      crosshair.dragged.value = ordered(current.startTime, crosshair.timeAt(x));
  }

  function click(place: Place): void {
    const before = {
      selection: tab.selection.peek(),
      picked: tab.picked.peek(),
      pane: tab.pane.peek(),
    };
    const done = crosshair.pick(place);
    attempt(done);
    clicks = [...clicks.slice(-1), { ...before, done }];
  }

  /** A double click arrives after its two clicks, so it has to take back what they did. */
  async function undoClicks(): Promise<void> {
    const [first] = clicks;
    if (!first) return;
    await Promise.all(clicks.map(({ done }) => done));
    if (String(first.selection) !== String(tab.selection.peek())) await tab.select(first.selection);
    tab.picked.value = first.picked;
    tab.pane.value = first.pane;
  }

  on("pointerdown", (event) => {
    if (!placeOf(event) || event.button > 1) return;
    const x = xOf(event);
    (event.target as Element).setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, x);
    const kind = event.shiftKey || event.button === 1 ? "pan" : "click";
    drag = fingers.size === 1 ? { kind, startX: x, startTime: crosshair.timeAt(x) } : null;
    crosshair.dragged.value = null;
    crosshair.anchor = null;
  });
  on("pointermove", (event) => {
    const [x, lastX] = [xOf(event), fingers.get(event.pointerId)];
    if (lastX !== undefined) {
      if (fingers.size === 2) pinch(event.pointerId, x);
      else if (drag) continueDrag(drag, x, lastX);
      fingers.set(event.pointerId, x);
    }
    crosshair.moveTo(drag?.kind === "pan" || fingers.size > 1 ? null : placeOf(event));
  });
  on("pointerup", (event) => {
    const place = placeOf(event);
    if (drag?.kind === "select") crosshair.commitDrag();
    if (drag?.kind === "click" && place) click(place);
    fingers.delete(event.pointerId);
    drag = null;
  });
  on("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    drag = null;
    crosshair.dragged.value = null;
  });
  on("pointerleave", (event) => event.pointerType !== "touch" && crosshair.moveTo(null));
  on("dblclick", (event) => {
    if (!placeOf(event)) return;
    tab.zoomTo(null);
    attempt(undoClicks());
  });
  // A plain wheel is left to the page, and to the wiki around it.
  on("wheel", (event) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const [across, along] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      // A pinch on a touchpad sends many small steps, a wheel a few large ones.
      tab.zoomBy(
        Math.exp(Math.sign(along) * Math.min(Math.abs(along) * 0.012, 0.4)),
        crosshair.eventAt(xOf(event)),
      );
    } else if (tab.zoom.peek() && Math.abs(across) > Math.abs(along)) {
      tab.panBy(across / crosshair.plotWidth);
    } else {
      return;
    }
    event.preventDefault();
  });
}
