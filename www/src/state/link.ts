// The one description of what a tab shows. The address bar, a copied link and a saved report all
// hold it as the same keys, which are fixed once released; docs/embedding.md lists them.
import type { LinkPairs, Mode, Note, Options, Span } from "../engine/protocol.ts";
import { inOrder, noteText, parseNote } from "./notes.ts";
import { nanoseconds, seconds } from "./seconds.ts";

/** What changes the charts, and so every picture. */
export interface View {
  /** The command's flags, by name. `begin` and `end` are the selected range, `metric` the open panels. */
  readonly options: Options;
  readonly hide: readonly string[];
  readonly show: readonly string[];
  readonly group: string | null;
  readonly fit: boolean;
  readonly title: string | null;
  readonly notes: readonly Note[];
}

/** The details pane: its page under `page`, and what each page keeps, such as `live.sort`. */
export type Pane = Readonly<Record<string, string>>;

/** Where traces come from. */
export interface Source {
  readonly urls: readonly string[];
  readonly root: string | null;
  readonly example: string | null;
  /** The name of the one that is meant, where there are several. */
  readonly trace: string | null;
}

export interface Link extends Source {
  /** For runs to combine that each have a source of their own. */
  readonly runs: readonly Source[];
  readonly mode: Mode;
  readonly theme: "light" | "dark" | null;
  readonly embed: boolean;
  readonly zoom: Span | null;
  readonly view: View;
  readonly pane: Pane;
}

const PANE = "pane.";
const SOURCE_KEY = /^(run[1-9]\d*\.)?(url|root|example|trace)$/;
const OWN_KEY = /^(mode|theme|embed|zoom|hide|show|group|fit|title|note|pane\..*)$/s;
/** These dress a view without being one. */
const DRESS_KEYS = new Set(["theme", "embed", "title"]);

/** What the keys of one run begin with, as in `run1.url` and `run2.unit`. */
export const runPrefix = (index: number): string => `run${index + 1}.`;
export const withoutRunPrefix = (key: string): string => key.replace(/^run\d+\./, "");

export const isFetched = ({ urls, example }: Source): boolean =>
  urls.length > 0 || example !== null;
/** Whether opening the link brings its traces, or only a view of the file that is dropped next. */
export const namesTraces = (link: Link): boolean => isFetched(link) || link.runs.length > 0;

function parseZoom(text: string | null): Span | null {
  const [begin = Number.NaN, end = Number.NaN] = text?.split(",").map(nanoseconds) ?? [];
  return begin < end && Number.isFinite(end - begin) ? [begin, end] : null;
}

function parseSource(keys: URLSearchParams, prefix = ""): Source {
  return {
    urls: keys.getAll(`${prefix}url`),
    root: keys.get(`${prefix}root`),
    example: keys.get(`${prefix}example`),
    trace: keys.get(`${prefix}trace`),
  };
}

function parseRuns(keys: URLSearchParams): Source[] {
  const runs: Source[] = [];
  for (;;) {
    const run = parseSource(keys, runPrefix(runs.length));
    if (!isFetched(run)) return runs;
    runs.push(run);
  }
}

/** Unknown keys pass as options, which the crate ignores unless a format has them. */
export function parseLink(fragment: string | LinkPairs): Link {
  const keys = new URLSearchParams(
    typeof fragment === "string" ? fragment.replace(/^#/, "") : fragment,
  );
  const [mode, theme] = [keys.get("mode"), keys.get("theme")];
  const options = [...keys.keys()]
    .filter((key) => !OWN_KEY.test(key) && !SOURCE_KEY.test(key))
    .map((key) => [key, keys.getAll(key)]);
  const pane = [...keys]
    .filter(([key]) => key.startsWith(PANE))
    .map(([key, value]) => [key.slice(PANE.length), value]);
  return {
    ...parseSource(keys),
    runs: parseRuns(keys),
    mode: mode === "compare" || mode === "together" ? mode : "single",
    theme: theme === "light" || theme === "dark" ? theme : null,
    embed: keys.get("embed") === "1",
    zoom: parseZoom(keys.get("zoom")),
    view: {
      options: Object.fromEntries(options),
      hide: keys.getAll("hide"),
      show: keys.getAll("show"),
      group: keys.get("group"),
      fit: keys.get("fit") === "1",
      title: keys.get("title"),
      notes: inOrder(keys.getAll("note").flatMap((written) => parseNote(written) ?? [])),
    },
    pane: Object.fromEntries(pane),
  };
}

export const BLANK_LINK: Link = parseLink("");

function pairs(
  values: Record<string, readonly string[] | string | null | false>,
  prefix = "",
): LinkPairs {
  return Object.entries(values).flatMap(([key, value]) =>
    value === null || value === false
      ? []
      : [value].flat().map((each): [string, string] => [prefix + key, each]),
  );
}

function sourcePairs({ urls, root, example, trace }: Source, prefix = ""): LinkPairs {
  return pairs({ root: urls.length > 0 && root, url: urls, example, trace }, prefix);
}

export function linkPairs(link: Link): LinkPairs {
  const { runs, mode, theme, embed, zoom, view, pane } = link;
  return [
    ...sourcePairs(link),
    ...runs.flatMap((run, index) => sourcePairs(run, runPrefix(index))),
    ...pairs({
      mode: mode !== "single" && mode,
      title: view.title,
      zoom: zoom?.map(seconds).join(",") ?? null,
      ...view.options,
      group: view.group,
      hide: view.hide,
      show: view.show,
      fit: view.fit && "1",
      note: view.notes.map(noteText),
    }),
    ...pairs(pane, PANE),
    ...pairs({ theme, embed: embed && "1" }),
  ];
}

/** What a saved report holds: it carries its traces, and takes the reader's theme. */
export function savedPairs(link: Link): LinkPairs {
  return linkPairs(link).filter(
    ([key]) => !SOURCE_KEY.test(key) && key !== "theme" && key !== "embed",
  );
}

/**
 * The view of a saved report that was opened at this address. An address that describes a view
 * gives that view alone; one that only sets a theme, a title or `embed` dresses the saved view.
 */
export function overruled(saved: LinkPairs, address: Link): Link {
  const own = linkPairs(address);
  const isOwnView = own.some(
    ([key]) => key === "trace" || !(DRESS_KEYS.has(key) || SOURCE_KEY.test(key)),
  );
  const stays = ([key]: LinkPairs[number]): boolean =>
    (!isOwnView || key === "mode") && own.every(([ownKey]) => ownKey !== key);
  return parseLink([...saved.filter(stays), ...own]);
}

/** Slashes, colons and commas are safe in a fragment, and keep it readable. */
export function fragmentOf(link: Link): string {
  return new URLSearchParams(linkPairs(link))
    .toString()
    .replace(/%2F|%3A|%2C/g, decodeURIComponent);
}

/** An empty list of values removes the option. */
export function withOptions(view: View, changes: Options): View {
  const options = Object.entries({ ...view.options, ...changes }).filter(
    ([, values]) => values.length > 0,
  );
  return { ...view, options: Object.fromEntries(options) };
}

export function withRange(view: View, span: Span | null): View {
  const [begin = [], end = []] = span?.map((time) => [seconds(time)]) ?? [];
  return withOptions(view, { begin, end });
}

export function urlOf(link: Link): string {
  const fragment = fragmentOf(link);
  return location.href.split("#")[0] + (fragment && `#${fragment}`);
}
