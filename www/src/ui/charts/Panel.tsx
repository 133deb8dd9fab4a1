import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PanelInfo, SeriesInfo } from "../../engine/protocol.ts";
import type { View } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { IconButton } from "../Icon.tsx";
import { Name } from "../Name.tsx";
import { NoteLines } from "../notes/NoteMarks.tsx";
import { attempt } from "../Toast.tsx";
import type { Crosshair } from "./crosshair.ts";
import {
  hideSeries,
  isolateSeries,
  movePanel,
  resetSeries,
  showSeries,
  withoutPanel,
} from "./layout.ts";
import { firstEntries } from "./legend.ts";
import { PanelReadout, SelectionShade } from "./Readout.tsx";

/** In CSS pixels. Panels share the room in proportion to their natural heights, down to these. */
const LEAST_HEIGHT = { first: 150, other: 92 };

function LegendEntry({
  tab,
  panel,
  series,
}: {
  tab: Tab;
  panel: PanelInfo;
  series: SeriesInfo;
}): JSX.Element {
  const highlight = (id: string | null) => (): void => {
    tab.highlight.value = series.is_shown ? id : null;
  };
  const toggle = ({ shiftKey, altKey }: MouseEvent): void => {
    tab.highlight.value = null;
    const edit = (view: View): View => {
      if (shiftKey || altKey) return isolateSeries(view, panel, series.id);
      return series.is_shown ? hideSeries(view, series.id) : showSeries(view, series.id);
    };
    attempt(tab.change(edit));
  };
  return (
    <button
      type="button"
      class="legend-entry"
      aria-pressed={series.is_shown}
      title={`${series.summary}\nClick to hide or show; Shift + click to show it alone`}
      onClick={toggle}
      onPointerEnter={highlight(series.id)}
      onPointerLeave={highlight(null)}
      onFocus={({ currentTarget }) =>
        currentTarget.matches(":focus-visible") && highlight(series.id)()
      }
      onBlur={highlight(null)}
    >
      <span class={`swatch ${series.style}`} style={{ color: series.colour }} />
      <Name text={series.label} among={[]} />
      {series.badge && <span class="badge">{series.badge}</span>}
    </button>
  );
}

function Legend({ tab, panel }: { tab: Tab; panel: PanelInfo }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const { hide, show } = tab.view.value;
  const entries = showsAll ? panel.series : firstEntries(panel, show, tab.width.value);
  return (
    <div class="legend">
      {entries.map((series) => (
        <LegendEntry key={series.id} tab={tab} panel={panel} series={series} />
      ))}
      {(showsAll || entries.length < panel.series.length) && (
        <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "List fewer" : `List all ${panel.series.length}`}
        </button>
      )}
      {panel.series.some(({ id }) => hide.includes(id)) && (
        <button
          type="button"
          class="link"
          onClick={() => attempt(tab.change((view) => resetSeries(view, panel)))}
        >
          Show hidden
        </button>
      )}
    </div>
  );
}

interface Props {
  crosshair: Crosshair;
  panel: PanelInfo;
  all: PanelInfo[];
  isFirst: boolean;
  isLast: boolean;
  isCompact: boolean;
}

export function Panel({ crosshair, panel, all, isFirst, isLast, isCompact }: Props): JSX.Element {
  const { tab } = crosshair;
  const { id, title, metric, height } = panel;
  const move = (steps: number) => (): void =>
    attempt(tab.change((view) => movePanel(view, all, metric, steps)));
  const least = panel.rows > 0 ? height : LEAST_HEIGHT[isFirst ? "first" : "other"];
  const register = (plot: HTMLElement | null): void => {
    if (plot) crosshair.plots.set(id, plot);
  };
  return (
    <section
      class="panel"
      data-panel={id}
      aria-label={title}
      style={{ "--natural": height, "--least": least }}
    >
      <header>
        <h2 title={title}>{title}</h2>
        <Legend tab={tab} panel={panel} />
        {!isCompact && (
          <div class="panel-buttons">
            <IconButton
              icon="moveUp"
              label={`Move ${title} up`}
              disabled={isFirst}
              onClick={move(-1)}
            />
            <IconButton
              icon="moveDown"
              label={`Move ${title} down`}
              disabled={isLast}
              onClick={move(1)}
            />
            <IconButton
              icon="close"
              label={`Hide ${title}`}
              onClick={() => attempt(tab.change((view) => withoutPanel(view, all, metric)))}
            />
          </div>
        )}
      </header>
      <div class="plot" ref={register}>
        <canvas role="img" aria-label={panel.alternative} />
        <NoteLines crosshair={crosshair} />
        <SelectionShade crosshair={crosshair} />
        <PanelReadout crosshair={crosshair} panel={panel} />
      </div>
    </section>
  );
}
