// The URL fragment. Its keys are fixed once released; docs/embedding.md lists them.
import type { LinkPairs, Mode, Options, Span } from "../engine/protocol.ts";

/** What changes the layout of a tab. */
export interface View {
  /** The command's flags, by name. `begin` and `end` are the selected range, `metric` the open panels. */
  readonly options: Options;
  readonly hide: readonly string[];
  readonly show: readonly string[];
  readonly group: string | null;
  readonly fit: boolean;
  readonly title: string | null;
}

export interface Link {
  readonly urls: readonly string[];
  readonly root: string | null;
  readonly example: string | null;
  readonly mode: Mode;
  readonly theme: "light" | "dark" | null;
  readonly embed: boolean;
  readonly zoom: Span | null;
  readonly view: View;
}

const OWN_KEYS = new Set([
  "url",
  "root",
  "example",
  "mode",
  "theme",
  "embed",
  "zoom",
  "hide",
  "show",
  "group",
  "fit",
  "title",
]);

export const seconds = (ns: number): string => (ns / 1e9).toFixed(9).replace(/\.?0+$/, "");
const nanoseconds = (text: string): number => Math.round(Number(text) * 1e9);

function parseZoom(text: string | null): Span | null {
  const [begin = Number.NaN, end = Number.NaN] = text?.split(",").map(nanoseconds) ?? [];
  return begin < end && Number.isFinite(end - begin) ? [begin, end] : null;
}

/** Unknown keys pass as options, which the crate ignores unless a format has them. */
export function parseLink(fragment: string | LinkPairs): Link {
  const keys = new URLSearchParams(
    typeof fragment === "string" ? fragment.replace(/^#/, "") : fragment,
  );
  const [mode, theme] = [keys.get("mode"), keys.get("theme")];
  const options = Object.fromEntries(
    [...keys.keys()].filter((key) => !OWN_KEYS.has(key)).map((key) => [key, keys.getAll(key)]),
  );
  const [hide, show] = [keys.getAll("hide"), keys.getAll("show")];
  return {
    urls: keys.getAll("url"),
    root: keys.get("root"),
    example: keys.get("example"),
    mode: mode === "compare" || mode === "together" ? mode : "single",
    theme: theme === "light" || theme === "dark" ? theme : null,
    embed: keys.get("embed") === "1",
    zoom: parseZoom(keys.get("zoom")),
    view: {
      options,
      hide,
      show,
      group: keys.get("group"),
      fit: keys.get("fit") === "1",
      title: keys.get("title"),
    },
  };
}

export const BLANK_LINK: Link = parseLink("");

export function linkPairs({
  urls,
  root,
  example,
  mode,
  theme,
  embed,
  zoom,
  view,
}: Link): LinkPairs {
  const values: Record<string, readonly string[] | string | null | false> = {
    root: urls.length > 0 && root,
    url: urls,
    example,
    mode: mode !== "single" && mode,
    title: view.title,
    zoom: zoom?.map(seconds).join(",") ?? null,
    ...view.options,
    group: view.group,
    hide: view.hide,
    show: view.show,
    fit: view.fit && "1",
    theme,
    embed: embed && "1",
  };
  return Object.entries(values).flatMap(([key, value]) =>
    value === null || value === false
      ? []
      : [value].flat().map((each): [string, string] => [key, each]),
  );
}

/** A saved report's view, with the keys that its address sets in place of its own. */
export function overruled(saved: LinkPairs, address: Link): Link {
  const own = linkPairs(address);
  return parseLink([...saved.filter(([key]) => own.every(([ownKey]) => ownKey !== key)), ...own]);
}

/** Slashes, colons and commas are safe in a fragment, and keep it readable. */
export function fragmentOf(link: Link): string {
  return new URLSearchParams(linkPairs(link))
    .toString()
    .replace(/%2F|%3A|%2C/g, decodeURIComponent);
}

export function urlOf(link: Link): string {
  return `${location.href.split("#")[0]}#${fragmentOf(link)}`;
}

/** An empty list of values removes the option. */
export function withOptions(view: View, changes: Options): View {
  const options = Object.entries({ ...view.options, ...changes }).filter(
    ([, values]) => values.length > 0,
  );
  return { ...view, options: Object.fromEntries(options) };
}
