// The choices made in the flame graph. They are kept with the tab, and travel in its link.
import type { FlameView } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";

export const FLAME_PAGE = "flame";

/** Two shares of the whole graph's width. */
export type Shares = [begin: number, end: number];

const KEYS = ["direction", "libraries", "search", "zoom", "chosen", "list"] as const;
export type Choices = Record<(typeof KEYS)[number], string>;

/** Each is empty at first. */
export function choicesOf(tab: Tab): Choices {
  const pane = tab.pane.value;
  return Object.fromEntries(KEYS.map((key) => [key, pane[`flame.${key}`] ?? ""])) as Choices;
}

export function choose(tab: Tab, changes: Partial<Choices>): void {
  const entries = Object.entries(changes).map(([key, text]) => [`flame.${key}`, text || null]);
  tab.keep(Object.fromEntries(entries));
}

export function viewOf({ direction, libraries, search }: Choices): FlameView {
  return { is_bottom_up: direction === "up", shows_libraries: libraries === "shown", search };
}

/** A whole stack can be found in a graph of any shape. The path to a box cannot. */
export const isWholeStack = (token: string): boolean => token.startsWith("s");

export function reshape(tab: Tab, changes: Partial<Choices>): void {
  const { chosen } = choicesOf(tab);
  choose(tab, { ...changes, zoom: "", chosen: isWholeStack(chosen) ? chosen : "" });
}

/** `site` is a finding's. */
export function openStack(tab: Tab, site: string): void {
  choose(tab, { chosen: site, zoom: "", search: "", list: "stack" });
}

/** Scales a span about a point, which is a share of the span itself. */
export function scaled([begin, end]: Shares, factor: number, about: number): Shares {
  const [length, fixed] = [Math.min((end - begin) * factor, 1), begin + (end - begin) * about];
  return within([fixed - length * about, fixed + length * (1 - about)]);
}

export function shifted([begin, end]: Shares, share: number): Shares {
  return within([begin + (end - begin) * share, end + (end - begin) * share]);
}

function within([begin, end]: Shares): Shares {
  const start = Math.min(Math.max(begin, 0), 1 - (end - begin));
  return [start, start + end - begin];
}
