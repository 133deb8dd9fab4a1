// The open tabs, and the ways in which traces get into them.
import { batch, computed, signal } from "@preact/signals";
import type { Report } from "../embed/api.d.ts";
import { asset, registry, wasmModule } from "../engine/assets.ts";
import { Refused } from "../engine/failure.ts";
import { isJob, jobNamed, nameOf } from "../engine/planned.ts";
import type { Bundle, Job, NamedFile } from "../engine/protocol.ts";
import { type Download, downloadAll } from "../intake/download.ts";
import { bundlesOf } from "../intake/files.ts";
import { type Content, contentsOf } from "./contents.ts";
import { BLANK_LINK, isFetched, type Link, namesTraces, type Source } from "./link.ts";
import { type Origin, Tab } from "./tab.ts";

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

async function fill(first: Tab, getBundles: (tab: Tab) => Promise<Bundle[]>): Promise<void> {
  const { origin } = first;
  const bundles = await getBundles(first);
  const [only] = bundles;
  first.bundles = bundles;
  if (only && bundles.length === 1) first.name.value = only.folder ?? only.files[0]?.name ?? "";
  first.begin("Opening", 0);
  // Traces that are combined share one tab.
  const maxTraces = origin.link.mode === "single" ? MAX_TABS : undefined;
  const { contents, symbols } = await contentsOf(bundles, origin.link, first, maxTraces);
  if (contents.length === 0 && symbols.length > 0) {
    if (!origin.takeSymbols) throw new Error("it holds programs or debug files, and no trace");
    closeTab(first);
    return origin.takeSymbols(symbols);
  }
  if (contents.length === 0) throw new Error("there is no file in it");
  if (tabs.value.length - 1 + contents.length > MAX_TABS) {
    first.name.value = only?.folder ?? "these files";
    const count = contents.length > MAX_TABS ? `more than ${MAX_TABS}` : contents.length;
    throw new Error(
      `it would open ${count} traces, and at most ${MAX_TABS} can be open. Choose fewer, or close some`,
    );
  }
  // The first tab is the one on show, so it gets a trace that can be read.
  contents.sort(
    (left, right) => Number(right.traces.every(isJob)) - Number(left.traces.every(isJob)),
  );
  const named = origin.link.mode === "single" ? origin.link.trace : null;
  const isNamed = ({ traces }: Content): boolean => traces.map(nameOf).join() === named;
  if (named !== null && isFetched(origin.link) && !contents.some(isNamed))
    throw new Error(`it holds no trace named ${named}`);
  const loads = contents.map((content, index) => {
    const { traces, link, place } = content;
    const tab = index === 0 ? first : addTab("", origin);
    [tab.place, tab.hasSiblings, tab.bundles] = [place, contents.length > 1, bundles];
    if (isNamed(content) && activeTab.value === first) activeTab.value = tab;
    const [planned] = traces;
    if (!planned || isJob(planned)) return tab.load(traces.filter(isJob), link.mode, link);
    tab.name.value = planned.name;
    return tab.fail(new Refused(planned.refusal));
  });
  await Promise.all(loads);
}

/** Resolves when each trace has been read or refused. */
export async function openedTabs(origin: Origin): Promise<Tab[]> {
  await openings.get(origin);
  return tabsOf(origin);
}

function start(name: string, origin: Origin, work: (first: Tab) => Promise<void>): void {
  const first = addTab(name, origin);
  activeTab.value = first;
  openings.set(
    origin,
    work(first).catch((error) => first.fail(error)),
  );
}

export function open(
  name: string,
  origin: Origin,
  getBundles: (tab: Tab) => Promise<Bundle[]>,
): Promise<Tab[]> {
  start(name, origin, (first) => fill(first, getBundles));
  return openedTabs(origin);
}

/** A link with no `url` describes a view of the file that the reader drops next. */
let awaitedView: Link = BLANK_LINK;

function takeAwaitedView(): Link {
  const link = awaitedView;
  awaitedView = BLANK_LINK;
  return link;
}

/** If they are binaries alone, the page goes back to what it showed, and `onSymbols` takes them. */
export function openFiles(
  bundles: Promise<Bundle[]> | Bundle[],
  onSymbols: (files: NamedFile[]) => void,
): void {
  const [shown, link] = [activeTab.value, takeAwaitedView()];
  const takeSymbols = (files: NamedFile[]): void => {
    awaitedView = link;
    if (shown && tabs.value.includes(shown)) activeTab.value = shown;
    onSymbols(files);
  };
  void open("the files", { link, takeSymbols }, async () => bundles);
}

export function openThisReport(blob: Blob): void {
  const name = "this report";
  const origin = { link: takeAwaitedView(), isThisReport: true };
  void open(name, origin, async () => [{ files: [{ name, blob }] }]);
}

async function fetchBundles(link: Link, tab: Tab): Promise<Bundle[]> {
  if (link.urls.length === 0) {
    const format = (await registry).find(({ id }) => id === link.example);
    if (!format) throw new Error("there is no such example");
    return [{ files: [{ name: format.example[0], blob: asset(format.id) }] }];
  }
  // Progress is worded by the module.
  await wasmModule;
  tab.begin("Downloading", 0);
  const onProgress = (progress: Download): void => tab.advance(progress);
  return bundlesOf(await downloadAll(link, { signal: tab.aborter.signal, onProgress }));
}

async function fetchRun(source: Source, tab: Tab): Promise<Job> {
  const link = { ...BLANK_LINK, ...source };
  const { contents } = await contentsOf(await fetchBundles(link, tab), link, tab);
  const traces = contents.flatMap((content) => content.traces);
  return jobNamed(source.trace, traces);
}

async function fillWithRuns(tab: Tab, link: Link): Promise<void> {
  const jobs: Job[] = [];
  for (const run of link.runs) jobs.push(await fetchRun(run, tab));
  await tab.load(jobs, link.mode, link);
}

/** Gives the origin of the new tabs, if the link brings any. */
export function openLink(link: Link): Origin | null {
  if (!namesTraces(link)) {
    awaitedView = link;
    return null;
  }
  const origin = { link };
  if (link.runs.length > 0) start("the runs", origin, (tab) => fillWithRuns(tab, link));
  else
    void open(link.view.title ?? link.urls[0] ?? "the example", origin, (tab) =>
      fetchBundles(link, tab),
    );
  return origin;
}

/** Reads traces that are open again, into one tab. */
export function combine(jobs: Job[], link: Link): void {
  start("", { link }, (tab) => tab.load(jobs, link.mode, link));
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
