// The keys that Help lists.
import type { Tab } from "../../state/tab.ts";
import { isTyping } from "../hooks.ts";
import { addNote } from "../notes/NoteDialog.tsx";
import { attempt } from "../Toast.tsx";
import { type Crosshair, clamp, ordered, type Place } from "./crosshair.ts";

const ZOOM_FACTOR = 0.6;
const PAN_SHARE = 0.15;
const CROSSHAIR_STEPS = 60;

export function zoomStep(tab: Tab, isIn: boolean, around?: number): void {
  const [begin, end] = tab.range.peek();
  tab.zoomBy(isIn ? ZOOM_FACTOR : 1 / ZOOM_FACTOR, around ?? (begin + end) / 2);
}

/** Where ↑ and ↓ stop: at each panel, and at each of its lanes. */
function stopsOf({ panels }: Crosshair): { panel: string; row: number }[] {
  return panels.flatMap(({ id, rows }) =>
    Array.from({ length: rows || 1 }, (_, row) => ({ panel: id, row })),
  );
}

/** Scrolls to a panel, or to the lane of one that is taller than the room for it. */
function reveal(crosshair: Crosshair, panel: string): void {
  const plot = crosshair.plots.get(panel);
  requestAnimationFrame(() => {
    const lane = plot?.querySelector(".lane-mark");
    (lane ?? plot?.closest(".panel"))?.scrollIntoView({ block: "nearest" });
  });
}

/** Gives whether the key meant anything. Arrows and Enter count only while the charts have the focus. */
export function handleKey(event: KeyboardEvent, crosshair: Crosshair, hasFocus: boolean): boolean {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return false;
  const { tab, left, plotWidth } = crosshair;
  if (crosshair.panels.length === 0) return false;
  const place: Place = crosshair.place ?? {
    panel: crosshair.panels[0]?.id ?? "",
    x: left + plotWidth / 2,
    y: null,
    row: 0,
  };
  const time = crosshair.readout.peek()?.time ?? crosshair.timeAt(place.x);
  const selection = tab.selection.peek();

  const zoom = (isIn: boolean) => (): void =>
    zoomStep(tab, isIn, crosshair.place ? time : undefined);
  const slide = (direction: number) => (): void => {
    const x = clamp(place.x + (direction * plotWidth) / CROSSHAIR_STEPS, left, left + plotWidth);
    const from = crosshair.timeAt(place.x);
    if (x === place.x) tab.panBy(direction / CROSSHAIR_STEPS);
    crosshair.moveTo({ ...place, x, y: null });
    reveal(crosshair, place.panel);
    crosshair.anchor = event.shiftKey ? (crosshair.anchor ?? from) : null;
    if (crosshair.anchor === null) return;
    crosshair.dragged.value = ordered(crosshair.anchor, crosshair.timeAt(x));
    crosshair.commitDrag();
  };
  const climb = (direction: number) => (): void => {
    const stops = stopsOf(crosshair);
    const here = stops.findIndex(
      ({ panel, row }) => panel === place.panel && row === (place.row ?? 0),
    );
    const stop = stops[here + direction] ?? place;
    crosshair.moveTo({ ...stop, x: place.x, y: null });
    reveal(crosshair, stop.panel);
  };
  const step = (forward: boolean) => async (): Promise<void> => {
    const next = await tab.ask("step", { panel: place.panel, time, forward });
    if (next === null) return;
    const [begin, end] = tab.range.peek();
    if (next < begin || next > end)
      tab.zoomTo([next - (end - begin) / 2, next + (end - begin) / 2]);
    crosshair.moveTo({ ...place, x: crosshair.xOf(next), y: null });
  };

  const everywhere: Record<string, () => unknown> = {
    w: zoom(true),
    "+": zoom(true),
    "=": zoom(true),
    s: zoom(false),
    "-": zoom(false),
    a: () => tab.panBy(-PAN_SHARE),
    d: () => tab.panBy(PAN_SHARE),
    "0": () => tab.zoomTo(null),
    z: () => selection && tab.zoomTo(selection),
    "[": () => tab.drawRange(ordered(time, selection?.[1] ?? tab.range.peek()[1])),
    "]": () => tab.drawRange(ordered(selection?.[0] ?? tab.range.peek()[0], time)),
    ",": step(false),
    ".": step(true),
    n: () => addNote(tab, crosshair.place ? time : undefined),
    escape: () => (selection ? tab.select(null) : crosshair.moveTo(null)),
  };
  const focused: Record<string, () => unknown> = {
    arrowleft: slide(-1),
    arrowright: slide(1),
    arrowup: climb(-1),
    arrowdown: climb(1),
    enter: () => crosshair.pick(place),
  };
  const action = new Map(Object.entries(hasFocus ? { ...everywhere, ...focused } : everywhere)).get(
    event.key.toLowerCase(),
  );
  if (action && !event.key.startsWith("Arrow")) crosshair.anchor = null;
  if (action) attempt(Promise.resolve(action()));
  return action !== undefined;
}
