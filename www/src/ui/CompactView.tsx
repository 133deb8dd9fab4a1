// `embed=1`: the verdict and the charts in a small frame, with nothing that scrolls.
import type { JSX } from "preact";
import { RemoteViewer } from "../embed/remote.ts";
import type { Outline } from "../engine/protocol.ts";
import { fragmentOf, urlOf, withOptions } from "../state/link.ts";
import type { Tab } from "../state/tab.ts";
import { isCompact } from "../state/workspace.ts";
import { Choice } from "./Choice.tsx";
import { Charts } from "./charts/Charts.tsx";
import { showEvidence } from "./Findings.tsx";
import { Icon } from "./Icon.tsx";
import { attempt } from "./Toast.tsx";
import { counted } from "./words.ts";

/** In a new browser tab; or in place, where a sandbox forbids that. */
async function openFullView(tab: Tab): Promise<void> {
  const link = tab.link();
  const loadsItself = tab.hasAddress();
  const opened = window.open(loadsItself ? urlOf(link) : location.href.split("#")[0]);
  isCompact.value = opened !== null;
  if (!opened || loadsItself) return;
  const files = tab.jobs.flatMap(({ ticket, blobs }) =>
    blobs.map((data, index) => ({
      name: blobs.length > 1 ? `${ticket.name}/${ticket.files[index]}` : ticket.name,
      data,
    })),
  );
  const viewer = new RemoteViewer(opened, window.origin);
  await viewer.ready();
  await viewer.send({ type: "load", files, view: fragmentOf(link) });
}

export function CompactView({ tab, outline }: { tab: Tab; outline: Outline }): JSX.Element {
  const { all_clear, cards, panels, warnings } = outline;
  const leader = all_clear?.[1] || !cards[0] ? undefined : cards[0][0];
  const tone = leader?.tone ?? (all_clear?.[1] ? "good" : "info");
  const { headline = "", detail = "" } = leader ?? all_clear?.[0] ?? {};
  const selection = tab.selection.value;
  const choosePanel = (metric: string): void =>
    attempt(tab.change((view) => withOptions(view, { metric: [metric] })));
  return (
    <div class="compact-view">
      <header>
        <h1 title={outline.description}>{tab.view.value.title ?? outline.name}</h1>
        {warnings.length > 0 && (
          <span class="tone-warning" title={warnings[0]}>
            {counted(outline.warning_count, "file warning")}
          </span>
        )}
        {selection && (
          <button type="button" onClick={() => tab.zoomTo(selection)}>
            Zoom to range
          </button>
        )}
        {tab.zoom.value && (
          <button type="button" onClick={() => tab.zoomTo(null)}>
            Show all
          </button>
        )}
        {panels.length > 1 && (
          <Choice
            label="Panel"
            value={panels[0]?.metric ?? ""}
            choices={panels.map((panel) => [panel.metric, panel.title])}
            onChoose={choosePanel}
          />
        )}
        <button type="button" onClick={() => attempt(openFullView(tab))}>
          Open full view
        </button>
      </header>
      <div class={`finding ${tone}`} title={`${headline} ${detail}`}>
        <Icon name={tone} />
        <button
          type="button"
          class="headline"
          onClick={() => leader && attempt(showEvidence(tab, leader))}
        >
          {headline}
        </button>
        {leader && cards.length > 1 && <span class="muted">and {cards.length - 1} more</span>}
      </div>
      <Charts tab={tab} outline={outline} />
    </div>
  );
}
