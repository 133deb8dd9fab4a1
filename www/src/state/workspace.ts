// The open tabs, and the ways in which traces get into them.
import { batch, computed, signal } from "@preact/signals";
import type { Report } from "../embed/api.d.ts";
import { asset, registry, wasmModule } from "../engine/assets.ts";
import type { Bundle, Job, Mode, Options, Planned } from "../engine/protocol.ts";
import { downloadAll } from "../intake/download.ts";
import { bundlesOf } from "../intake/files.ts";
import { BLANK_LINK, type Link, overruled, withOptions } from "./link.ts";
import { messageOf, type Origin, Tab } from "./tab.ts";

/** Each trace has a worker of its own. */
const MAX_TABS = 32;

export const tabs = signal<readonly Tab[]>([]);
export const activeTab = signal<Tab | null>(null);
export const isCompact = signal(false);
/** Why nothing can be opened here, if so. */
export const blocked = signal<string | null>(null);

export const pageState = computed(() => {
  const tab = activeTab.value;
  if (blocked.value || tab?.failure.value) return "error";
  if (!tab) return "empty";
  return tab.isDrawn.value && !tab.progress.value ? "ready" : "loading";
});

const openings = new WeakMap<Origin, Promise<unknown>>();

function addTab(name: string, origin: Origin): Tab {
  const tab = new Tab(name, origin);
  tabs.value = [...tabs.value, tab];
  return tab;
}

export function closeTab(tab: Tab): void {
  tab.close();
  const [index, others] = [tabs.value.indexOf(tab), tabs.value.filter((other) => other !== tab)];
  batch(() => {
    tabs.value = others;
    if (activeTab.value === tab) activeTab.value = others[Math.max(index - 1, 0)] ?? null;
  });
}

export const tabsOf = (origin: Origin): Tab[] => tabs.value.filter((tab) => tab.origin === origin);

const isJob = (planned: Planned): planned is Job => "ticket" in planned;

/** Each tab's traces: one each, unless the link combines them. */
function arrange(traces: Planned[], link: Link): { traces: Planned[]; link: Link }[] {
  if (link.mode !== "single" && traces.length > 0 && traces.every(isJob)) return [{ traces, link }];
  return traces.map((planned) => ({ traces: [planned], link: { ...link, mode: "single" } }));
}

/** Two loose files to compare are two runs, even if their names make them look like parts of one. */
const runsOf = (bundle: Bundle): Bundle[] =>
  bundle.folder === undefined ? bundle.files.map((file) => ({ files: [file] })) : [bundle];

async function fill(first: Tab, getBundles: (tab: Tab) => Promise<Bundle[]>): Promise<void> {
  const { origin } = first;
  const bundles = (await getBundles(first)).flatMap((bundle) =>
    origin.link.mode === "compare" ? runsOf(bundle) : bundle,
  );
  first.begin("Opening", 0);
  const groups = (
    await Promise.all(bundles.map((bundle) => first.engine.call("plan", bundle)))
  ).flat();
  const plain = groups.flatMap((group) => (group.link ? [] : group.traces));
  const saved = groups.flatMap(({ traces, link }) =>
    link ? arrange(traces, overruled(link, origin.link)) : [],
  );
  const contents = [...arrange(plain, origin.link), ...saved];
  if (contents.length === 0) throw new Error("there is no file in it");
  if (tabs.value.length - 1 + contents.length > MAX_TABS) {
    throw new Error(
      `it would open ${contents.length} traces, and at most ${MAX_TABS} can be open. Choose fewer, or close some`,
    );
  }
  // The first tab is the one on show, so it gets a trace that can be read.
  contents.sort(
    (left, right) => Number(right.traces.every(isJob)) - Number(left.traces.every(isJob)),
  );
  const loads = contents.map(({ traces, link }, index) => {
    const tab = index === 0 ? first : addTab("", origin);
    const [planned] = traces;
    if (!planned || isJob(planned)) return tab.load(traces.filter(isJob), link.mode, link);
    tab.name.value = planned.name;
    return tab.fail(planned.refusal);
  });
  await Promise.all(loads);
}

/** Resolves when each trace has been read or refused. */
export async function openedTabs(origin: Origin): Promise<Tab[]> {
  await openings.get(origin);
  return tabsOf(origin);
}

export function open(
  name: string,
  origin: Origin,
  getBundles: (tab: Tab) => Promise<Bundle[]>,
): Promise<Tab[]> {
  const first = addTab(name, origin);
  activeTab.value = first;
  openings.set(
    origin,
    fill(first, getBundles).catch((error) => first.fail(messageOf(error))),
  );
  return openedTabs(origin);
}

/** A link with no `url` describes a view of the file that the reader drops next. */
let awaitedView: Link = BLANK_LINK;

export function openFiles(bundles: Promise<Bundle[]> | Bundle[]): void {
  const link = awaitedView;
  awaitedView = BLANK_LINK;
  void open("Opening…", { link }, async () => bundles);
}

async function fetchBundles(link: Link, tab: Tab): Promise<Bundle[]> {
  // Progress is worded by the module.
  await wasmModule;
  tab.begin("Downloading", 0);
  const onProgress = (bytesRead: number, bytes: number): void => tab.advance(bytesRead, bytes);
  return bundlesOf(await downloadAll(link, { signal: tab.aborter.signal, onProgress }));
}

export function openLink(link: Link): void {
  if (link.urls.length > 0) {
    void open(link.view.title ?? link.urls[0] ?? "", { link }, (tab) => fetchBundles(link, tab));
  } else if (link.example !== null) {
    void open("Example", { link }, async () => {
      const format = (await registry).find(({ id }) => id === link.example);
      if (!format) throw new Error("there is no such example");
      return [{ files: [{ name: format.example[0], blob: asset(format.id) }] }];
    });
  } else {
    awaitedView = link;
  }
}

/** Reads the traces of several tabs again, into one. */
export function combine(parts: Tab[], mode: Mode, options: Options): void {
  const urls = parts.map((tab) => (tabsOf(tab.origin).length === 1 ? tab.origin.link.urls : []));
  const origin = {
    link: {
      ...BLANK_LINK,
      root: parts[0]?.origin.link.root ?? null,
      urls: urls.every((each) => each.length > 0) ? urls.flat() : [],
    },
  };
  const tab = addTab("", origin);
  activeTab.value = tab;
  openings.set(
    origin,
    tab.load(
      parts.flatMap((part) => part.jobs),
      mode,
      { ...BLANK_LINK, view: withOptions(BLANK_LINK.view, options) },
    ),
  );
}

/** The JSON report of the traces that were opened together, as the command gives it for the same files. */
export async function reportOf(origin: Origin | undefined): Promise<Report> {
  const all = origin ? await openedTabs(origin) : [];
  const readable = all.filter((tab) => !tab.failure.value);
  const texts = await Promise.all(
    readable.map(async (tab) => (await tab.export({ json: {} }))[0].text()),
  );
  const reports: Report[] = texts.map((text) => JSON.parse(text));
  if (!reports[0]) throw new Error(all[0]?.failure.value ?? "no trace is open");
  return { ...reports[0], traces: reports.flatMap((report) => report.traces) };
}
