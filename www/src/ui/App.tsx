import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { pickedBundles, transferredBundles } from "../intake/files.ts";
import type { Tab } from "../state/tab.ts";
import { activeTab, blocked, isCompact, openFiles } from "../state/workspace.ts";
import { CompactView } from "./CompactView.tsx";
import { dialog, showDialog } from "./Dialog.tsx";
import { Help } from "./Help.tsx";
import { isTyping, useWindowEvent } from "./hooks.ts";
import { Opening } from "./Opening.tsx";
import { Blocked, Failure } from "./Status.tsx";
import { takeSymbols } from "./Symbols.tsx";
import { Toast } from "./Toast.tsx";
import { CompactTopBar, TopBar } from "./TopBar.tsx";
import { TraceView } from "./TraceView.tsx";
import { Welcome } from "./Welcome.tsx";

function TabContent({ tab }: { tab: Tab }): JSX.Element {
  const [failure, outline] = [tab.failure.value, tab.outline.value];
  if (failure) return <Failure tab={tab} cause={failure} />;
  if (!outline) return <Opening tab={tab} />;
  return isCompact.value ? (
    <CompactView tab={tab} outline={outline} />
  ) : (
    <TraceView tab={tab} outline={outline} />
  );
}

function openPicked({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
  if (input.files?.length) openFiles(pickedBundles(input.files), takeSymbols);
  // The same file may be picked again after it has changed.
  input.value = "";
}

function DropTarget(): JSX.Element | null {
  const [isOver, setOver] = useState(false);
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  useWindowEvent("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
    setOver(hasFiles(event));
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget || setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    openFiles(transferredBundles(event.dataTransfer), takeSymbols);
  });
  useWindowEvent("paste", (event) => {
    const pasted = event.clipboardData;
    if (
      pasted &&
      !isTyping(event) &&
      (pasted.files.length > 0 || pasted.getData("text/plain").trim())
    )
      openFiles(transferredBundles(pasted), takeSymbols);
  });
  return isOver ? <div class="drop-cover">Drop to open. It stays on this computer.</div> : null;
}

export function App(): JSX.Element {
  const tab = activeTab.value;
  useWindowEvent(
    "keydown",
    (event) => event.key === "?" && !isTyping(event) && showDialog(<Help />),
  );
  useLayoutEffect(() => void scrollTo(0, 0), [tab]);
  if (blocked.value) return <Blocked cause={blocked.value} />;
  return (
    <div class={isCompact.value ? "app compact" : "app"}>
      <input
        id="files"
        type="file"
        multiple
        hidden
        aria-label="Trace files"
        onChange={openPicked}
      />
      <input
        id="folder"
        type="file"
        hidden
        aria-label="Trace folder"
        ref={(input) => input?.setAttribute("webkitdirectory", "")}
        onChange={openPicked}
      />
      {isCompact.value ? <CompactTopBar /> : <TopBar />}
      <main>{tab ? <TabContent key={tab} tab={tab} /> : <Welcome />}</main>
      <DropTarget />
      {dialog.value}
      <Toast />
    </div>
  );
}
