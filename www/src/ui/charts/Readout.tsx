// What lies over the canvases: the crosshair with its values, and the selected range.
import type { JSX } from "preact";
import type { PanelInfo } from "../../engine/protocol.ts";
import type { Crosshair } from "./crosshair.ts";

const ROW_HEIGHT = 17;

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

export function PanelReadout({
  crosshair,
  panel,
  isLast,
}: {
  crosshair: Crosshair;
  panel: PanelInfo;
  isLast: boolean;
}): JSX.Element | null {
  const readout = crosshair.readout.value;
  if (!readout) return null;
  const [x, isPointed] = [crosshair.xOf(readout.time), readout.panel === panel.id];
  const [, all = [], count = 0] = readout.panels.find(([id]) => id === panel.id) ?? [];
  const lines = isPointed ? readout.lines : [];
  const fitting = Math.max(Math.floor(panel.height / ROW_HEIGHT) - 2 - lines.length, 2);
  const readings = isPointed && !isLast ? all : all.slice(0, fitting);
  const width = crosshair.tab.width.value;
  const side = x > width / 2 ? { right: `${width - x + 12}px` } : { left: `${x + 12}px` };
  return (
    <>
      <div class="crosshair" style={{ transform: `translateX(${Math.floor(x)}px)` }} />
      {readings.length + lines.length > 0 && !crosshair.dragged.value && (
        <div class={isPointed ? "readout pointed" : "readout"} style={side}>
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
      )}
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
