// The crosshair and the range being dragged, and the arithmetic between pixels and times.
import { signal } from "@preact/signals";
import type { PanelInfo, Readout, Span } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { latestOnly } from "../hooks.ts";
import { attempt } from "../Toast.tsx";

/** As in crate/src/chart/scene.rs. */
export const RIGHT_MARGIN = 14;

/** As in crate/src/chart/probe.rs, and a pixel for rounding. */
const REACH = 7;

export interface Place {
  panel: string;
  x: number;
  /** `null` from the keyboard. */
  y: number | null;
  /** The lane that the keyboard is in. */
  row?: number;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(value, most));
export const ordered = (one: number, other: number): Span => [
  Math.min(one, other),
  Math.max(one, other),
];

export class Crosshair {
  readonly readout = signal<(Readout & { panel: string }) | null>(null);
  readonly dragged = signal<Span | null>(null);
  place: Place | null = null;
  /** The plots of the open panels, by id. */
  readonly plots = new Map<string, HTMLElement>();
  /** The open panels, from the top down. */
  panels: PanelInfo[] = [];
  /** Where the range that Shift and the arrows are drawing began. */
  anchor: number | null = null;
  private readonly run = latestOnly();

  constructor(readonly tab: Tab) {}

  get left(): number {
    return this.tab.outline.value?.gutter ?? 0;
  }

  get plotWidth(): number {
    return Math.max(this.tab.width.value - this.left - RIGHT_MARGIN, 1);
  }

  timeAt(x: number, [begin, end]: Span = this.tab.range.peek()): number {
    return Math.round(begin + clamp((x - this.left) / this.plotWidth, 0, 1) * (end - begin));
  }

  xOf(time: number, [begin, end]: Span = this.tab.range.value): number {
    return this.left + clamp((time - begin) / (end - begin), 0, 1) * this.plotWidth;
  }

  /** The time of the event under the crosshair, if that is at `x`; else the time at `x`. */
  eventAt(x: number): number {
    const readout = this.readout.peek();
    return readout && Math.abs(this.xOf(readout.time) - x) <= REACH ? readout.time : this.timeAt(x);
  }

  moveTo(place: Place | null): void {
    this.place = place;
    if (!place) this.readout.value = null;
    else this.run(() => this.read(place));
  }

  private async read(place: Place): Promise<void> {
    const readout = await this.tab.ask("probe", {
      ...place,
      height: this.plots.get(place.panel)?.clientHeight ?? 0,
    });
    if (this.place) this.readout.value = readout && { ...readout, panel: place.panel };
  }

  /** A click: selects the span under the crosshair, or else clears the selection and picks that time. */
  async pick(place: Place): Promise<void> {
    this.place = place;
    await this.read(place);
    const readout = this.readout.peek();
    if (!readout?.span && readout) this.tab.picked.value = { time: readout.time };
    if (readout?.span || this.tab.selection.peek()) await this.tab.drawRange(readout?.span ?? null);
  }

  commitDrag(): void {
    const span = this.dragged.peek();
    const done = (): void => {
      if (this.dragged.peek() === span) this.dragged.value = null;
    };
    attempt(this.tab.drawRange(span).finally(done));
  }
}
