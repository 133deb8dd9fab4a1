// Says which modules lack symbols, and takes the files that have them.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Bundle, NamedFile, Outline } from "../engine/protocol.ts";
import { pickedBundles } from "../intake/files.ts";
import { addSymbols, keptSymbols } from "../state/symbols.ts";
import type { Tab } from "../state/tab.ts";
import { activeTab, openedTabs, tabs } from "../state/workspace.ts";
import { revealPage } from "./details/size.ts";
import { attempt, say } from "./Toast.tsx";
import { counted } from "./words.ts";

const MODULES_TABLE = "modules";

const named = (files: readonly NamedFile[]): string =>
  files.length === 1 && files[0] ? files[0].name : counted(files.length, "file");

/** Adds them to the trace on show, and says what came of it. */
async function add(files: NamedFile[]): Promise<void> {
  const tab = activeTab.value;
  if (tab) await openedTabs(tab.origin);
  await addSymbols(files, tab, tabs.value);
  if (!tab) return;
  const symbols = tab.outline.value?.symbols;
  const used = files.filter(({ name }) => symbols?.files.includes(name));
  if (used.length > 0) say(`Symbols were read from ${named(used)}.`);
  else say(`This trace gains no symbols from ${named(files)}.`);
}

async function takeBundles(tab: Tab, bundles: Bundle[]): Promise<void> {
  const found = await Promise.all(bundles.map((bundle) => tab.engine.call("findSymbols", bundle)));
  await add(found.flat());
}

export const takeSymbols = (files: NamedFile[]): void => attempt(add(files));

function Picker({ tab, isFolder }: { tab: Tab; isFolder?: boolean }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget: picked }: { currentTarget: HTMLInputElement }): void => {
    if (picked.files?.length) attempt(takeBundles(tab, pickedBundles(picked.files)));
    picked.value = "";
  };
  const label = isFolder ? "Add a build folder" : "Add binaries";
  const choose = (): void => {
    input.current?.toggleAttribute("webkitdirectory", isFolder === true);
    input.current?.click();
  };
  return (
    <>
      <input ref={input} type="file" multiple hidden aria-label={label} onChange={take} />
      <button type="button" onClick={choose}>
        {label}
      </button>
    </>
  );
}

export function MissingSymbols({
  tab,
  outline,
}: {
  tab: Tab;
  outline: Outline;
}): JSX.Element | null {
  if (!outline.symbols?.shortfall) return null;
  return (
    <section class="missing-symbols" aria-label="Symbols">
      <p>
        <b>{outline.symbols.shortfall}</b> Drop the binaries that ran, or their debug files, to see
        functions and lines.{" "}
        {tab.mode === "single" && (
          <button type="button" class="link" onClick={() => revealPage(tab, MODULES_TABLE)}>
            All modules
          </button>
        )}
      </p>
      <div class="buttons">
        <Picker tab={tab} />
        <Picker tab={tab} isFolder />
      </div>
    </section>
  );
}

/** For the empty page. */
export function KeptSymbols(): JSX.Element | null {
  const files = keptSymbols.value;
  if (files.length === 0) return null;
  return (
    <p role="status">
      <b>Symbols will come from {named(files)}.</b> Now drop the trace.
    </p>
  );
}
