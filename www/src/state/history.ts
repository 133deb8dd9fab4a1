// Keeps the address at the view on show, so that reloading and Back lead where the user was.
import { computed, effect } from "@preact/signals";
import { BLANK_LINK, fragmentOf, type Link, namesTraces, parseLink, urlOf } from "./link.ts";
import type { Origin, Tab } from "./tab.ts";
import { chosenTheme } from "./theme.ts";
import { activeTab, isCompact, openLink, tabs } from "./workspace.ts";

/** Safari refuses more than 100 changes of the address in ten seconds, and a zoom makes more. */
const PAUSE_MS = 150;

/** What a history entry remembers beside its address. */
interface Entry {
  /** The id of the origin on show; `null` for the start page. */
  shown: string | null;
  /** The link of each open origin that can be fetched again, by id. */
  open: [id: string, fragment: string][];
}

const ids = new WeakMap<Origin, string>();

function idOf(origin: Origin): string {
  if (!ids.has(origin)) ids.set(origin, Math.random().toString(36).slice(2));
  return ids.get(origin) as string;
}

/** A tab has no view of its own until it has been read. */
const linkOf = (tab: Tab): Link => (tab.outline.value ? tab.link() : tab.origin.link);

/** A dropped file cannot come back, and its view must not fall on the next one. */
const address = computed((): Link => {
  const tab = activeTab.value;
  return tab?.hasAddress() ? linkOf(tab) : BLANK_LINK;
});

function entry(): Entry {
  const shown = activeTab.value;
  const fetched = tabs.value.filter((tab) => namesTraces(tab.origin.link));
  const open = new Map(fetched.map((tab) => [idOf(tab.origin), fragmentOf(linkOf(tab))]));
  return { shown: shown && idOf(shown.origin), open: [...open] };
}

function follow(link: Link, id?: string | null): void {
  chosenTheme.value = link.theme ?? chosenTheme.value;
  isCompact.value = link.embed;
  const origin = openLink(link);
  if (origin && id) ids.set(origin, id);
}

const followAddress = (id?: string | null): void => follow(parseLink(location.hash), id);

/** After a reload, or on coming back from another site. */
function restore({ shown, open }: Entry): void {
  for (const [id, fragment] of open) {
    if (id === shown) followAddress(id);
    else follow({ ...parseLink(fragment), theme: null }, id);
  }
  if (open.every(([id]) => id !== shown)) followAddress();
  activeTab.value = tabs.value.find((tab) => idOf(tab.origin) === shown) ?? null;
}

function revisit({ shown }: Entry): void {
  const link = parseLink(location.hash);
  const own = tabs.value.filter((tab) => idOf(tab.origin) === shown);
  const tab = own.find((each) => each.name.value === link.trace) ?? own[0];
  if (!tab && namesTraces(link)) follow(link, shown);
  else activeTab.value = tab ?? null;
}

/** Opens what the address names. `openSaved` opens the traces that this page carries, if any. */
export function followHistory(openSaved: () => void): void {
  // A frame shares its history with the page around it, which is not ours to change.
  if (window.parent !== window) {
    followAddress();
    openSaved();
    addEventListener("hashchange", () => followAddress());
    return;
  }
  if (history.state) restore(history.state);
  else followAddress();
  openSaved();

  const known = new WeakSet(tabs.value.map((tab) => tab.origin));
  let lastShown = activeTab.value;
  let isTravelling = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const write = (method: "pushState" | "replaceState"): void => {
    clearTimeout(timer);
    if (!isCompact.value) history[method](entry(), "", urlOf(address.value));
  };
  // An address with only a view stays until its file comes.
  const stamp = (): void => history.replaceState(entry(), "");

  addEventListener("popstate", ({ state }) => {
    isTravelling = true;
    if (state) revisit(state);
    else followAddress();
    isTravelling = false;
    clearTimeout(timer);
    stamp();
  });
  effect(() => {
    const [shown, open] = [activeTab.value, tabs.value];
    void address.value;
    const isOpening = shown !== null && !known.has(shown.origin);
    const isGoingHome = shown === null && lastShown !== null && open.includes(lastShown);
    if (shown) known.add(shown.origin);
    const hasMoved = shown !== lastShown;
    lastShown = shown;
    if (isTravelling || !(shown || hasMoved)) return;
    clearTimeout(timer);
    if (isOpening || isGoingHome) write("pushState");
    else if (hasMoved) write("replaceState");
    else timer = setTimeout(() => write("replaceState"), PAUSE_MS);
  });
  stamp();
}
