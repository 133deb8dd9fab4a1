// Edits of a view: which panels are open, in which order, and which series are on show.
import type { PanelInfo } from "../../engine/protocol.ts";
import { type View, withOptions } from "../../state/link.ts";

/** No `metric` means the default panels, so a name that no panel has stands for none. */
const NO_PANEL = "none";

const openMetrics = (panels: PanelInfo[]): string[] => [
  ...new Set(panels.filter((panel) => panel.is_open).map((panel) => panel.metric)),
];

function withMetrics(view: View, metrics: string[]): View {
  return withOptions(view, { metric: metrics.length > 0 ? metrics : [NO_PANEL] });
}

export function withOpenPanel(view: View, panels: PanelInfo[], metric: string): View {
  const open = openMetrics(panels);
  return open.includes(metric) ? view : withMetrics(view, [...open, metric]);
}

export function withoutPanel(view: View, panels: PanelInfo[], metric: string): View {
  return withMetrics(
    view,
    openMetrics(panels).filter((other) => other !== metric),
  );
}

export function movePanel(view: View, panels: PanelInfo[], metric: string, steps: number): View {
  const open = openMetrics(panels);
  const place = open.indexOf(metric);
  open.splice(Math.max(place + steps, 0), 0, ...open.splice(place, 1));
  return withMetrics(view, open);
}

function withSeries(view: View, on: string[], off: string[]): View {
  const changed = new Set([...on, ...off]);
  const kept = (ids: readonly string[]): string[] => ids.filter((id) => !changed.has(id));
  return { ...view, show: [...kept(view.show), ...on], hide: [...kept(view.hide), ...off] };
}

export const showSeries = (view: View, id: string): View => withSeries(view, [id], []);
export const hideSeries = (view: View, id: string): View => withSeries(view, [], [id]);

export function resetSeries(view: View, panel: PanelInfo): View {
  const isElsewhere = (id: string): boolean => panel.series.every((series) => series.id !== id);
  return { ...view, show: view.show.filter(isElsewhere), hide: view.hide.filter(isElsewhere) };
}

/** Shows one series alone; if it is alone already, brings the others back. */
export function isolateSeries(view: View, panel: PanelInfo, id: string): View {
  const others = panel.series
    .filter((series) => series.id !== id && series.is_shown)
    .map((series) => series.id);
  const isAlone = others.length === 0 && panel.series.some((series) => series.is_shown);
  return isAlone ? resetSeries(view, panel) : withSeries(view, [id], others);
}
