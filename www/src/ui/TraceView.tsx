// The workspace: the answer on the left, the charts beside it and the details under them.
import type { JSX } from "preact";
import type { Outline } from "../engine/protocol.ts";
import { swappedLink } from "../state/runs.ts";
import type { Tab } from "../state/tab.ts";
import { closeTab, combine } from "../state/workspace.ts";
import { CompareDialog } from "./CompareDialog.tsx";
import { Charts } from "./charts/Charts.tsx";
import { PanelIndex } from "./charts/PanelIndex.tsx";
import { Toolbar } from "./charts/Toolbar.tsx";
import { showDialog, showTraceDialog } from "./Dialog.tsx";
import { Details } from "./details/Details.tsx";
import { WARNINGS_PAGE } from "./details/pages.tsx";
import { revealPage } from "./details/size.ts";
import { Findings } from "./Findings.tsx";
import { FollowButton, FollowTrouble } from "./Follow.tsx";
import { useAnswer } from "./hooks.ts";
import { Icon } from "./Icon.tsx";
import { NoteList } from "./notes/NoteList.tsx";
import { Prose } from "./Prose.tsx";
import { Loading } from "./Status.tsx";
import { MissingSymbols } from "./Symbols.tsx";
import { ExportDialog } from "./share/ExportDialog.tsx";
import { copyLink } from "./share/LinkDialog.tsx";
import { WikiDialog } from "./share/WikiDialog.tsx";
import { attempt } from "./Toast.tsx";
import { counted } from "./words.ts";

interface Props {
  tab: Tab;
  outline: Outline;
}

function swapRuns(tab: Tab): void {
  combine(tab.jobs.toReversed(), swappedLink(tab.link()));
  closeTab(tab);
}

function Heading({ tab, outline }: Props): JSX.Element {
  const { title } = tab.view.value;
  const description = title ? `${outline.name}: ${outline.description}` : outline.description;
  return (
    <header class="trace-heading">
      <div class="trace-name">
        <h1>{title ?? outline.name}</h1>
        <span class="muted">{description}</span>
      </div>
      <div class="buttons">
        <FollowButton tab={tab} />
        {tab.mode === "single" && (
          <button type="button" onClick={() => showDialog(<CompareDialog tab={tab} />)}>
            Compare
          </button>
        )}
        {tab.mode === "compare" && (
          <button type="button" title="Exchange before and after" onClick={() => swapRuns(tab)}>
            <Icon name="swap" /> Swap runs
          </button>
        )}
        <button type="button" onClick={() => attempt(copyLink(tab))}>
          Copy link
        </button>
        <button type="button" onClick={() => showTraceDialog(<WikiDialog tab={tab} />)}>
          Copy for wiki
        </button>
        <button type="button" onClick={() => showDialog(<ExportDialog />)}>
          Save or export
        </button>
      </div>
    </header>
  );
}

function Faults({ tab, outline: { warnings, warning_count } }: Props): JSX.Element | null {
  if (!warnings[0]) return null;
  return (
    <p class="faults">
      <button type="button" class="link" onClick={() => revealPage(tab, WARNINGS_PAGE)}>
        {counted(warning_count, "warning")} about the file.
      </button>{" "}
      <Prose text={warnings[0]} />
    </p>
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
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="summary" aria-label="Summary" tabIndex={0}>
        <FollowTrouble tab={tab} />
        <Findings tab={tab} outline={outline} />
        <MissingSymbols tab={tab} outline={outline} />
        <Faults tab={tab} outline={outline} />
        <KeyFigures outline={outline} />
        <PanelIndex tab={tab} outline={outline} />
        <NoteList tab={tab} outline={outline} />
      </section>
      <div class={outline.panels.length > 0 ? "work" : "work chartless"}>
        <Charts
          tab={tab}
          outline={outline}
          toolbar={<Toolbar tab={tab} outline={outline} selectionLabel={selection?.label} />}
        />
        <Details tab={tab} outline={outline} />
      </div>
      {tab.progress.value && (
        <div class="rereading">
          <Loading tab={tab} />
        </div>
      )}
    </div>
  );
}
