// What lies over the canvases: the crosshair with its values, and the selected range.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PanelInfo, Readout } from "../../engine/protocol.ts";
import { useWindowEvent } from "../hooks.ts";
import { type Crosshair, clamp } from "./crosshair.ts";

const ROW_HEIGHT = 17;
const GAP = 12;
const EDGE = 4;

interface PanelProps {
  crosshair: Crosshair;
  panel: PanelInfo;
}

export function SelectionShade({ crosshair }: { crosshair: Crosshair }): JSX.Element | null {
  const span = crosshair.dragged.value ?? crosshair.tab.selection.value;
  const [begin, end] = crosshair.tab.range.value;
  if (!span || span[1] < begin || span[0] > end) return null;
  const [left, right] = [crosshair.xOf(span[0]), crosshair.xOf(span[1])];
  return <div class="selection" style={{ left: `${left}px`, width: `${right - left}px` }} />;
}

export function TimeFlag({ crosshair }: { crosshair: Crosshair }): JSX.Element | null {
  const readout = crosshair.readout.value;
  if (!readout) return null;
  const [x, width] = [crosshair.xOf(readout.time), crosshair.tab.width.value];
  return (
    <div
      class="time-flag"
      style={{ transform: `translateX(calc(${x}px - ${(100 * x) / width}%))` }}
    >
      {readout.label}
    </div>
  );
}

/**
 * Beside the crosshair where there is room, and always whole. The box of the panel that is pointed
 * at may reach beyond that panel, so it is placed in the window.
 */
function position(box: HTMLElement, plot: HTMLElement, x: number, isPointed: boolean): void {
  const area = plot.getBoundingClientRect();
  const beside = x > area.width / 2 ? x - GAP - box.offsetWidth : x + GAP;
  const left = clamp(beside, EDGE, area.width - box.offsetWidth - EDGE);
  const stack = plot.closest(".stack");
  const ceiling = stack?.querySelector(".ruler")?.getBoundingClientRect().bottom ?? 0;
  const floor = Math.min(stack?.getBoundingClientRect().bottom ?? innerHeight, innerHeight);
  const top = Math.min(Math.max(area.top, ceiling) + EDGE, innerHeight - box.offsetHeight - EDGE);
  box.style.left = `${isPointed ? area.left + left : left}px`;
  box.style.top = `${isPointed ? Math.max(top, 0) : EDGE}px`;
  box.style.visibility = area.bottom < ceiling || area.top > floor ? "hidden" : "";
}

function Values({
  crosshair,
  panel,
  readout,
}: PanelProps & { readout: Readout & { panel: string } }): JSX.Element | null {
  const box = useRef<HTMLDivElement>(null);
  const [plot, isPointed] = [crosshair.plots.get(panel.id), readout.panel === panel.id];
  const x = crosshair.xOf(readout.time);
  const place = (): void => {
    if (box.current && plot) position(box.current, plot, x, isPointed);
  };
  useLayoutEffect(place);
  useWindowEvent("scroll", place, { capture: true });
  const [, all = [], count = 0] = readout.panels.find(([id]) => id === panel.id) ?? [];
  const lines = isPointed ? readout.lines : [];
  const room = isPointed ? innerHeight / 2 : (plot?.clientHeight ?? 0) - 3 * EDGE;
  const fitting = Math.max(Math.floor(room / ROW_HEIGHT) - lines.length, 2);
  const readings = count > fitting ? all.slice(0, fitting - 1) : all;
  if (readings.length + lines.length === 0) return null;
  return (
    <div ref={box} class={isPointed ? "readout pointed" : "readout"}>
      {readings.map(({ label, colour, value, detail, is_nearest }, index) => (
        <div key={index} class={is_nearest ? "reading nearest" : "reading"}>
          <span class="swatch" style={{ color: colour }} />
          <span>{label}</span>
          <b>{value}</b>
          <span class="muted">{detail}</span>
        </div>
      ))}
      {count > readings.length && (
        <p class="muted">and {count - readings.length} more, with smaller values</p>
      )}
      {lines.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
    </div>
  );
}

export function PanelReadout({ crosshair, panel }: PanelProps): JSX.Element | null {
  const readout = crosshair.readout.value;
  if (!readout) return null;
  const { place } = crosshair;
  const isInLane = place?.panel === panel.id && place.y === null && panel.rows > 0;
  return (
    <>
      {isInLane && (
        <div class="lane-mark" style={{ "--row": place.row ?? 0, "--rows": panel.rows }} />
      )}
      <div
        class="crosshair"
        style={{ transform: `translateX(${Math.floor(crosshair.xOf(readout.time))}px)` }}
      />
      {!crosshair.dragged.value && <Values crosshair={crosshair} panel={panel} readout={readout} />}
    </>
  );
}

/** Reads the crosshair out to a screen reader while the keyboard moves it. */
export function Announcer({ crosshair }: { crosshair: Crosshair }): JSX.Element {
  const current = crosshair.readout.value;
  const readout = crosshair.place?.y === null ? current : null;
  const readings = readout?.panels.find(([id]) => id === readout.panel)?.[1] ?? [];
  const parts = readout
    ? [readout.label, ...readings.map(({ label, value }) => `${label} ${value}`), ...readout.lines]
    : [];
  return (
    <div class="unseen" aria-live="polite">
      {parts.join(". ")}
    </div>
  );
}
