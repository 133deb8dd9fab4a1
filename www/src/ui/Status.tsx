// What a tab shows in place of a trace.
import type { JSX } from "preact";
import { format_bytes } from "../../wasm/highwater.js";
import { registry } from "../engine/assets.ts";
import type { Tab } from "../state/tab.ts";
import { closeTab } from "../state/workspace.ts";
import { FollowButton } from "./Follow.tsx";
import { useAnswer } from "./hooks.ts";
import { PatternForm } from "./PatternForm.tsx";
import { Pickers } from "./Pickers.tsx";
import { Prose } from "./Prose.tsx";
import { sentence } from "./words.ts";

export function Loading({ tab }: { tab: Tab }): JSX.Element | null {
  const progress = tab.progress.value;
  if (!progress) return null;
  const { doing, bytes, bytesRead, startedAt } = progress;
  const isAnalysing = doing === "Reading" && bytesRead >= bytes;
  const speed = (): string =>
    `${format_bytes((bytesRead * 1000) / Math.max(performance.now() - startedAt, 1))}/s`;
  return (
    <section class="card status loading">
      <h1>{`${isAnalysing ? "Analysing" : doing} ${tab.name.value}`}</h1>
      <progress
        aria-label={doing}
        {...(bytes > 0 && !isAnalysing ? { max: bytes, value: bytesRead } : {})}
        key={isAnalysing}
      />
      <p class="muted">
        {bytesRead > 0
          ? `${format_bytes(bytesRead)}${bytes > 0 ? ` of ${format_bytes(bytes)}` : ""}, ${speed()}`
          : "Starting"}
      </p>
      <button
        type="button"
        onClick={() => (tab.outline.value ? tab.cancelRereading() : closeTab(tab))}
      >
        Cancel
      </button>
    </section>
  );
}

export function Failure({ tab, cause }: { tab: Tab; cause: string }): JSX.Element {
  const { refusal } = tab;
  const formats = useAnswer(() => registry, []);
  const isOneFile = tab.bundles.flatMap((bundle) => bundle.files).length === 1;
  const mayBeLog =
    isOneFile && (refusal?.kind === "unrecognised" || "pattern" in tab.origin.link.view.options);
  return (
    <section class="card status failure" role="alert">
      <h1>Cannot open {tab.name.value}</h1>
      <p>
        <Prose text={sentence(refusal?.cause ?? cause)} />
      </p>
      {refusal?.remedy && (
        <p>
          <Prose text={sentence(refusal.remedy)} />
        </p>
      )}
      {mayBeLog && <PatternForm tab={tab} />}
      {refusal?.kind === "unrecognised" && (
        <details class="muted">
          <summary>What Highwater reads</summary>
          {formats?.map((format) => format.name).join("; ")}; also inside gzip, zstd, zip and tar.
        </details>
      )}
      <div class="buttons">
        <Pickers isPrimary />
        <FollowButton tab={tab} />
        <button type="button" onClick={() => closeTab(tab)}>
          Close
        </button>
      </div>
    </section>
  );
}

export function Blocked({ cause }: { cause: string }): JSX.Element {
  return (
    <section class="card status failure" role="alert">
      <h1>Highwater cannot run here</h1>
      <p>{sentence(cause)}</p>
      <p class="muted">Open this page in a tab of its own, or download it and open the file.</p>
    </section>
  );
}
