// Makes one link of several tabs, and guesses which run came first.
import type { Mode, Options } from "../engine/protocol.ts";
import { BLANK_LINK, isFetched, type Link, runPrefix, withOptions } from "./link.ts";
import type { Tab } from "./tab.ts";

/** Beside those that say how a file is read, these decide a run's verdict. */
const JUDGING_KEYS = ["warm-up", "limit", "suppress"];
const EARLIER_WORDS = /^(before|old|base|baseline|pre|orig|original|main|master|leak|leaky|bad)$/;
const LATER_WORDS = /^(after|new|fix|fixed|patched|post|candidate|good)$/;

export function ownOptions(tab: Tab, mode: Mode): Options {
  // On one time axis, a warm-up is a moment of that axis and not of a file.
  const judging = JUDGING_KEYS.filter((key) => mode === "compare" || key !== "warm-up");
  const keys = [...(tab.outline.peek()?.reading_keys ?? []), ...judging];
  const options = Object.entries(tab.view.peek().options);
  return Object.fromEntries(options.filter(([key]) => keys.includes(key)));
}

/** Each run keeps the options of its tab. */
export function combinedLink(parts: Tab[], mode: Mode): Link {
  const options = parts.flatMap((tab, index) =>
    Object.entries(ownOptions(tab, mode)).map(([key, values]) => [runPrefix(index) + key, values]),
  );
  const sources = parts.map((tab) => tab.source());
  return {
    ...BLANK_LINK,
    mode,
    runs: sources.every(isFetched) ? sources : [],
    view: withOptions(BLANK_LINK.view, Object.fromEntries(options)),
  };
}

/** The same comparison, the other way round. */
export function swappedLink(link: Link): Link {
  const [first, second] = [runPrefix(0), runPrefix(1)];
  const swap = (key: string): string =>
    key.startsWith(first) ? key.replace(first, second) : key.replace(second, first);
  const options = Object.entries(link.view.options).map(([key, values]) => [swap(key), values]);
  return {
    ...link,
    urls: link.urls.toReversed(),
    runs: link.runs.toReversed(),
    view: { ...link.view, options: Object.fromEntries(options) },
  };
}

/** Below zero for a name that sounds like the earlier run, above for the later. */
function lateness(tab: Tab): number {
  const words = `${tab.place} ${tab.name.peek()}`.toLowerCase().split(/[^a-z]+/);
  const has = (pattern: RegExp): number => Number(words.some((word) => pattern.test(word)));
  return 2 * has(LATER_WORDS) - has(EARLIER_WORDS);
}

/** By their names; else by when they were recorded; else as given. */
export function inLikelyOrder(one: Tab, other: Tab): [Tab, Tab] {
  const [start, otherStart] = [one, other].map((tab) => tab.outline.peek()?.started_at);
  const byName = lateness(one) - lateness(other);
  const byDate = start && otherStart ? start - otherStart : 0;
  return (byName || byDate) > 0 ? [other, one] : [one, other];
}
