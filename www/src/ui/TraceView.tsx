import type { JSX } from "preact";
import type { Outline } from "../engine/protocol.ts";
import type { Tab } from "../state/tab.ts";
import { CompareDialog } from "./CompareDialog.tsx";
import { Charts } from "./charts/Charts.tsx";
import { Toolbar } from "./charts/Toolbar.tsx";
import { showDialog } from "./Dialog.tsx";
import { Findings } from "./Findings.tsx";
import { Guesses } from "./Guesses.tsx";
import { useAnswer } from "./hooks.ts";
import { Loading } from "./Status.tsx";
import { ExportDialog } from "./share/ExportDialog.tsx";
import { copyLink } from "./share/LinkDialog.tsx";
import { WikiDialog } from "./share/WikiDialog.tsx";
import { attempt } from "./Toast.tsx";
import { Explorer } from "./tables/Explorer.tsx";
import { TableGrid } from "./tables/TableCard.tsx";
import { counted } from "./words.ts";

interface Props {
  tab: Tab;
  outline: Outline;
}

function Heading({ tab, outline }: Props): JSX.Element {
  const { title } = tab.view.value;
  return (
    <header class="trace-heading">
      <div>
        <h1>{title ?? outline.name}</h1>
        <span class="muted">
          {title ? `${outline.name}: ${outline.description}` : outline.description}
        </span>
      </div>
      <div class="buttons">
        {tab.mode === "single" && (
          <button type="button" onClick={() => showDialog(<CompareDialog tab={tab} />)}>
            Compare
          </button>
        )}
        <button type="button" onClick={() => attempt(copyLink(tab))}>
          Copy link
        </button>
        <button type="button" onClick={() => showDialog(<WikiDialog tab={tab} />)}>
          Copy for wiki
        </button>
        <button type="button" onClick={() => showDialog(<ExportDialog tab={tab} />)}>
          Save or export
        </button>
      </div>
    </header>
  );
}

function Faults({
  outline: { warnings, warning_count },
}: {
  outline: Outline;
}): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <details class="faults">
      <summary>
        <b>{counted(warning_count, "warning")} about the file.</b> {warnings[0]}
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul tabIndex={0}>
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
        {warning_count > warnings.length && (
          <li>and {counted(warning_count - warnings.length, "more warning")}</li>
        )}
      </ul>
    </details>
  );
}

function KeyFigures({ outline }: { outline: Outline }): JSX.Element {
  return (
    <dl class="figures">
      {outline.figures.map(({ label, value, exact, remark }) => (
        <div key={label + remark}>
          <dt>{label}</dt>
          <dd>
            <b title={exact}>{value}</b> <span>{remark}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function TraceView({ tab, outline }: Props): JSX.Element {
  const selection = useAnswer(() => tab.ask("selection", {}), [outline]);
  useAnswer(
    async () => tab.isDrawn.value && tab.ask("prepare", {}),
    [tab.isDrawn.value, tab.reads.value],
  );
  return (
    <div class="trace">
      <Heading tab={tab} outline={outline} />
      <Faults outline={outline} />
      <div class="summary">
        <Findings tab={tab} outline={outline} />
        <KeyFigures outline={outline} />
      </div>
      <Guesses tab={tab} guesses={outline.guesses} />
      <Charts
        tab={tab}
        outline={outline}
        toolbar={<Toolbar tab={tab} outline={outline} selectionLabel={selection?.label} />}
      />
      {/* What lies below the charts waits for them, so that they come first. */}
      {tab.isDrawn.value && (
        <>
          {selection && (
            <section id="selection" aria-label="Selected range">
              <h2 class="section-title">Selected range: {selection.label}</h2>
              <TableGrid tab={tab} tables={selection.tables} />
            </section>
          )}
          {outline.notes.length > 0 && (
            <ul class="notes" aria-label="Notes">
              {outline.notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          )}
          {outline.snapshots && (
            <Explorer tab={tab} snapshots={outline.snapshots} group={outline.group} />
          )}
          <TableGrid tab={tab} tables={outline.tables} />
        </>
      )}
      {tab.progress.value && (
        <div class="rereading">
          <Loading tab={tab} />
        </div>
      )}
    </div>
  );
}
