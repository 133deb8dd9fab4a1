// Which series a legend lists at first, so that it leaves the height to the plot.
import type { PanelInfo, SeriesInfo } from "../../engine/protocol.ts";

/** Estimates, in CSS pixels. */
const WIDTH = { character: 6.8, swatch: 29, badge: 18, titleCharacter: 8, buttons: 110, link: 80 };
/** Below this width a legend has lines of its own, under the title. */
const NARROW = 680;
const NARROW_LINES = 2;
/** So few are always listed. */
const LEAST_ENTRIES = 4;

const widthOf = ({ label, badge }: SeriesInfo): number =>
  label.length * WIDTH.character +
  WIDTH.swatch +
  (badge ? WIDTH.badge + badge.length * WIDTH.character : 0);

/** The first few that grow, those that the user turned on, and as many others as fit the line. */
export function firstEntries(
  panel: PanelInfo,
  turnedOn: readonly string[],
  width: number,
): SeriesInfo[] {
  const { series, title, is_heat_map } = panel;
  const total = (some: SeriesInfo[]): number => some.reduce((sum, each) => sum + widthOf(each), 0);
  const line =
    width < NARROW
      ? width * NARROW_LINES
      : width - title.length * WIDTH.titleCharacter - WIDTH.buttons;
  if (series.length <= LEAST_ENTRIES || (total(series) <= line && !is_heat_map)) return series;
  const listed = new Set([
    ...series.filter((each) => each.badge).slice(0, LEAST_ENTRIES),
    ...series.filter((each) => turnedOn.includes(each.id)),
  ]);
  for (const each of is_heat_map ? [] : series) {
    if (listed.size > 1 && total([...listed, each]) + WIDTH.link > line && !listed.has(each)) break;
    listed.add(each);
  }
  return series.filter((each) => listed.has(each));
}
