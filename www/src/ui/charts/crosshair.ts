// The crosshair and the range being dragged, and the arithmetic between pixels and times.
import { signal } from "@preact/signals";
import type { Readout, Span } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { latestOnly } from "../hooks.ts";
import { attempt } from "../Toast.tsx";

/** As in crate/src/chart/scene.rs. */
export const RIGHT_MARGIN = 14;

export interface Place {
  panel: string;
  x: number;
  /** `null` from the keyboard. */
  y: number | null;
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
  /** The open panels' heights by id, from the top down. */
  heights = new Map<string, number>();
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

  moveTo(place: Place | null): void {
    this.place = place;
    if (!place) this.readout.value = null;
    else this.run(() => this.read(place));
  }

  private async read(place: Place): Promise<void> {
    const readout = await this.tab.ask("probe", {
      ...place,
      height: this.heights.get(place.panel) ?? 0,
    });
    if (this.place) this.readout.value = readout && { ...readout, panel: place.panel };
  }

  /** A click: selects the span under the crosshair, or else clears the selection and picks that time. */
  async pick(place: Place): Promise<void> {
    this.place = place;
    await this.read(place);
    const readout = this.readout.peek();
    if (!readout?.span && readout) this.tab.picked.value = { time: readout.time };
    if (readout?.span || this.tab.selection.peek()) await this.tab.select(readout?.span ?? null);
  }

  commitDrag(): void {
    const done = (): void => {
      this.dragged.value = null;
    };
    attempt(this.tab.select(this.dragged.peek()).finally(done));
  }
}
