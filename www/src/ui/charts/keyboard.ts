// The keys that Help lists.
import type { Tab } from "../../state/tab.ts";
import { isTyping } from "../hooks.ts";
import { attempt } from "../Toast.tsx";
import { type Crosshair, clamp, ordered, type Place } from "./crosshair.ts";

const ZOOM_FACTOR = 0.6;
const PAN_SHARE = 0.15;
const CROSSHAIR_STEPS = 60;

export function zoomStep(tab: Tab, isIn: boolean, around?: number): void {
  const [begin, end] = tab.range.peek();
  tab.zoomBy(isIn ? ZOOM_FACTOR : 1 / ZOOM_FACTOR, around ?? (begin + end) / 2);
}

/** Gives whether the key meant anything. Arrows and Enter count only while the charts have the focus. */
export function handleKey(event: KeyboardEvent, crosshair: Crosshair, hasFocus: boolean): boolean {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return false;
  const { tab, left, plotWidth } = crosshair;
  const panels = [...crosshair.heights.keys()];
  const place: Place = crosshair.place ?? {
    panel: panels[0] ?? "",
    x: left + plotWidth / 2,
    y: null,
  };
  const time = crosshair.readout.peek()?.time ?? crosshair.timeAt(place.x);
  const selection = tab.selection.peek();

  const zoom = (isIn: boolean) => (): void =>
    zoomStep(tab, isIn, crosshair.place ? time : undefined);
  const slide = (direction: number) => (): void => {
    const x = clamp(place.x + (direction * plotWidth) / CROSSHAIR_STEPS, left, left + plotWidth);
    const [from, to] = [crosshair.timeAt(place.x), crosshair.timeAt(x)];
    if (x === place.x) tab.panBy(direction / CROSSHAIR_STEPS);
    crosshair.moveTo({ ...place, x, y: null });
    if (!event.shiftKey) return;
    const extended = crosshair.dragged.peek() ?? selection;
    const anchor = extended?.includes(from) ? extended[extended[0] === from ? 1 : 0] : from;
    crosshair.dragged.value = ordered(anchor, to);
    crosshair.commitDrag();
  };
  const climb = (direction: number) => (): void => {
    crosshair.moveTo({
      ...place,
      panel: panels[panels.indexOf(place.panel) + direction] ?? place.panel,
      y: null,
    });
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
    "[": () => tab.select(ordered(time, selection?.[1] ?? tab.range.peek()[1])),
    "]": () => tab.select(ordered(selection?.[0] ?? tab.range.peek()[0], time)),
    ",": step(false),
    ".": step(true),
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
  if (action) attempt(Promise.resolve(action()));
  return action !== undefined;
}
