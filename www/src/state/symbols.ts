// Binaries and debug files, which may be brought before a trace, with it or after it.
import { signal } from "@preact/signals";
import type { Job, NamedFile } from "../engine/protocol.ts";
import type { Tab } from "./tab.ts";

/** Those that came with no trace. They serve the traces that the user opens later. */
export const keptSymbols = signal<readonly NamedFile[]>([]);

/** Where a trace has no build ids and two files have one path, the later in the list counts. */
export const withSymbols = (
  job: Job,
  earlier: readonly NamedFile[],
  later: readonly NamedFile[],
): Job => ({ ...job, symbols: [...new Set([...earlier, ...job.symbols, ...later])] });

/** A page that sent a trace may read its report, which must not hold what the user meant for others. */
export const symbolsFor = (tab: Tab): readonly NamedFile[] =>
  tab.origin.sender ? [] : keptSymbols.value;

/** Names what `files` can in the tab that they are meant for, and in others that lack symbols. */
export async function addSymbols(
  files: readonly NamedFile[],
  meant: Tab | null,
  all: readonly Tab[],
): Promise<void> {
  keptSymbols.value = [...keptSymbols.value, ...files];
  const amend = async (tab: Tab): Promise<void> => {
    const symbols = tab.outline.value?.symbols;
    if (tab === meant && symbols) await tab.amend((job) => withSymbols(job, [], files));
    else if (symbols?.shortfall && !tab.origin.sender)
      await tab.amend((job) => withSymbols(job, files, []));
  };
  await Promise.all(all.map(amend));
}
