// Sorts what was dropped or fetched into the contents of tabs.
import type { Engine } from "../engine/client.ts";
import { inBatches } from "../engine/glancing.ts";
import { isJob, nameOf } from "../engine/planned.ts";
import type { Bundle, NamedFile, Options, Planned, PlannedGroup } from "../engine/protocol.ts";
import { BLANK_LINK, type Link, overruled } from "./link.ts";
import { symbolsFor, withSymbols } from "./symbols.ts";
import type { Tab } from "./tab.ts";

/** What one tab is to show. */
export interface Content {
  traces: Planned[];
  link: Link;
  place: string;
}

/** One trace to a tab, unless the link combines them. The tabs that it does not name get `usual`. */
function arrange(traces: Planned[], link: Link, usual: Link): Omit<Content, "place">[] {
  if (link.mode !== "single" && traces.length > 0 && traces.every(isJob)) return [{ traces, link }];
  return traces.map((planned) => {
    const isMeant = link.trace === null || link.trace === nameOf(planned);
    return { traces: [planned], link: { ...(isMeant ? link : usual), mode: "single" } };
  });
}

/** Two loose files to compare are two runs, even if their names make them look like parts of one. */
const runsOf = (bundle: Bundle): Bundle[] =>
  bundle.folder === undefined ? bundle.files.map((file) => ({ files: [file] })) : [bundle];

let lastKey = 0;

/**
 * Before a picked file can be sent, the browser blocks to ask the disk for its size. So many files go in batches: the
 * page shows progress between them, and the worker reads one while the next is sized.
 */
async function plan(
  engine: Engine,
  bundle: Bundle,
  options: Options,
  maxTraces?: number,
): Promise<PlannedGroup[]> {
  const [key, batches] = [++lastKey, inBatches(bundle.files.map((file) => file.blob))];
  let previous: Promise<void> | undefined;
  for (const batch of batches.length > 1 ? batches : []) {
    const sent = engine.call("glanceAhead", key, batch, bundle.files.length);
    // If the engine was ended, the plan says so.
    await previous;
    previous = sent.catch(() => {});
  }
  return engine.call("plan", bundle, options, maxTraces, key);
}

export async function contentsOf(
  bundles: Bundle[],
  link: Link,
  tab: Tab,
  maxTraces?: number,
): Promise<{ contents: Content[]; symbols: NamedFile[] }> {
  const parts = bundles.flatMap((bundle) => (link.mode === "compare" ? runsOf(bundle) : bundle));
  tab.engine.onProgress = (bytesRead) => tab.advance({ bytesRead });
  const plans = await Promise.all(
    parts.map((bundle) => plan(tab.engine, bundle, link.view.options, maxTraces)),
  );
  const folders = new Map(
    plans.flatMap((groups, index) =>
      groups.flatMap(({ traces }) => traces.map((each) => [each, parts[index]?.folder] as const)),
    ),
  );
  const plain = plans.flat().flatMap((group) => (group.link ? [] : group.traces));
  const saved = plans
    .flat()
    .flatMap(({ traces, link: pairs }) =>
      pairs ? arrange(traces, overruled(pairs, link), overruled(pairs, BLANK_LINK)) : [],
    );
  const address = link.urls.length === 1 ? link.urls[0]?.replace(/\/?[^/]*$/, "") : "";
  const symbols = plans.flat().flatMap((group) => group.symbols);
  const contents = [...arrange(plain, link, BLANK_LINK), ...saved].map((content) => ({
    link: content.link,
    traces: content.traces.map((it) =>
      isJob(it) ? withSymbols(it, symbolsFor(tab), symbols) : it,
    ),
    place: (content.traces[0] && folders.get(content.traces[0])) ?? address ?? "",
  }));
  return { contents, symbols };
}
