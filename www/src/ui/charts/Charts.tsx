// The stack of panels on one time axis.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Outline, PanelInfo } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { isDark } from "../../state/theme.ts";
import { latestOnly, useSize, useWindowEvent } from "../hooks.ts";
import { NoteFlags } from "../notes/NoteMarks.tsx";
import { attempt } from "../Toast.tsx";
import { Crosshair } from "./crosshair.ts";
import { handleKey } from "./keyboard.ts";
import { withOpenPanel } from "./layout.ts";
import { OVERVIEW_HEIGHT, Overview } from "./Overview.tsx";
import { Panel } from "./Panel.tsx";
import { keepPainted } from "./painting.ts";
import { followPointer } from "./pointer.ts";
import { Announcer, TimeFlag } from "./Readout.tsx";

const MIN_FITTED_HEIGHT = 156;

interface Props {
  tab: Tab;
  outline: Outline;
  /** Without one the charts are compact: they fill their frame, with as many panels as fit. */
  toolbar?: JSX.Element;
}

function fitted(panels: PanelInfo[], room: number): PanelInfo[] {
  return panels.slice(0, Math.max(1, Math.floor(room / MIN_FITTED_HEIGHT)));
}

export function Charts({ tab, outline, toolbar }: Props): JSX.Element {
  const stack = useRef<HTMLDivElement>(null);
  const { width, height, scale } = useSize(stack);
  const crosshair = useMemo(() => new Crosshair(tab), [tab]);
  const run = useMemo(latestOnly, []);
  const open = outline.panels.filter((panel) => panel.is_open);
  const panels = toolbar ? open : fitted(open, height - outline.axis_height);
  const folded = toolbar ? outline.panels.filter((panel) => !panel.is_open) : [];
  crosshair.panels = panels;

  useLayoutEffect(() => {
    const aborter = new AbortController();
    if (stack.current) followPointer(stack.current, crosshair, aborter.signal);
    return () => aborter.abort();
  }, [crosshair]);
  useLayoutEffect(() => {
    if (outline.panels.length === 0) tab.isDrawn.value = true;
    if (!stack.current || width === 0) return;
    tab.width.value = width;
    return keepPainted(stack.current, crosshair, run);
  }, [outline, width, scale, panels.length]);
  // The legend's colours come with the outline, and a new outline repaints.
  useLayoutEffect(() => {
    if (tab.isOutlineDark !== isDark.value) attempt(tab.change((view) => view));
  }, [isDark.value]);
  useWindowEvent("keydown", (event) => {
    if (handleKey(event, crosshair, (event.target as Element).matches?.(".panels") ?? false))
      event.preventDefault();
  });

  return (
    <section class="charts" aria-label="Charts" style={{ "--gutter": `${outline.gutter}px` }}>
      {toolbar}
      <div class="stack" ref={stack}>
        {outline.panels.length > 0 && (
          <div class="ruler">
            {toolbar && (
              <Overview crosshair={crosshair} warmUp={outline.warm_up}>
                <canvas style={{ height: `${OVERVIEW_HEIGHT}px` }} />
              </Overview>
            )}
            <div class="axis" aria-hidden="true">
              <canvas style={{ height: `${outline.axis_height}px` }} />
              <TimeFlag crosshair={crosshair} />
            </div>
            <NoteFlags crosshair={crosshair} />
          </div>
        )}
        <div
          class="panels"
          role="application"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
          tabIndex={0}
          aria-label="Panels. Arrow keys move the crosshair; press ? for all keys"
          onBlur={() => crosshair.place?.y === null && crosshair.moveTo(null)}
        >
          {panels.map((panel, index) => (
            <Panel
              key={panel.id}
              crosshair={crosshair}
              panel={panel}
              all={outline.panels}
              isFirst={index === 0}
              isLast={index === open.length - 1}
              isCompact={!toolbar}
            />
          ))}
          {outline.panels.length === 0 && (
            <p class="muted nothing">This trace has nothing to draw.</p>
          )}
        </div>
        {folded.length > 0 && (
          <div class="folded">
            <span class="muted">More panels</span>
            {folded.map(({ id, title, metric }) => (
              <button
                key={id}
                type="button"
                onClick={() =>
                  attempt(tab.change((view) => withOpenPanel(view, outline.panels, metric)))
                }
              >
                + {title}
              </button>
            ))}
          </div>
        )}
      </div>
      <Announcer crosshair={crosshair} />
    </section>
  );
}
