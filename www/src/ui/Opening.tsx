// A tab whose trace is on its way: the progress, and the charts of what has come.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { format_bytes } from "../../wasm/highwater.js";
import { keepPreviewing, type Preview } from "../state/preview.ts";
import type { Tab } from "../state/tab.ts";
import { Charts } from "./charts/Charts.tsx";
import { Loading } from "./Status.tsx";
import { attempt } from "./Toast.tsx";

export function Opening({ tab }: { tab: Tab }): JSX.Element {
  const [preview, setPreview] = useState<Preview>();
  useLayoutEffect(() => {
    const aborter = new AbortController();
    attempt(keepPreviewing(tab, setPreview, aborter.signal));
    return () => aborter.abort();
  }, [tab]);
  const outline = preview?.tab.outline.value;
  if (!preview || !outline) return <Loading tab={tab} />;
  return (
    <div class="compact-view arriving">
      <Loading tab={tab} />
      <p class="muted">
        These charts show the first {format_bytes(preview.bytes)} only. The verdict waits for the
        rest.
      </p>
      <Charts key={preview.tab} tab={preview.tab} outline={outline} />
    </div>
  );
}
