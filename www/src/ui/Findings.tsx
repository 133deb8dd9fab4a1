import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FindingInfo, Outline } from "../engine/protocol.ts";
import type { Tab } from "../state/tab.ts";
import { showSeries, withOpenPanel } from "./charts/layout.ts";
import { revealPanel } from "./charts/PanelIndex.tsx";
import { choosePage, revealPage } from "./details/size.ts";
import { FLAME_PAGE, openStack } from "./flame/state.ts";
import { Icon } from "./Icon.tsx";
import { Prose } from "./Prose.tsx";
import { attempt } from "./Toast.tsx";
import { counted } from "./words.ts";

const FIRST_CARDS = 5;
/** Of more cards than this, only the first and the one that was clicked give their details. */
const FULL_CARDS = 2;
const MARGIN_SHARE = 0.03;

export async function showEvidence(
  tab: Tab,
  { panel, series, evidence, table, stack }: FindingInfo,
): Promise<void> {
  const hasStack = stack !== null && tab.outline.peek()?.flame;
  if (hasStack) openStack(tab, stack);
  const page = hasStack ? FLAME_PAGE : table;
  if (!panel && !evidence) return page ? revealPage(tab, page) : undefined;
  if (page) choosePage(tab, page);
  if (panel?.group) await tab.change((view) => ({ ...view, group: panel.group }));
  if (panel && series)
    await tab.change((view) =>
      showSeries(withOpenPanel(view, tab.outline.peek()?.panels ?? [], panel.metric), series),
    );
  const margin = evidence
    ? Math.max(evidence[1] - evidence[0], tab.whole.peek()[1] / 100) * MARGIN_SHARE
    : 0;
  tab.zoomTo(evidence && [evidence[0] - margin, evidence[1] + margin]);
  revealPanel(panel?.id);
}

function Evidence({
  tab,
  finding: { stack, table },
}: {
  tab: Tab;
  finding: FindingInfo;
}): JSX.Element | null {
  const hasStack = stack !== null && tab.outline.value?.flame;
  const page = hasStack ? FLAME_PAGE : table;
  if (!page) return null;
  const open = (): void => {
    if (hasStack) openStack(tab, stack);
    revealPage(tab, page);
  };
  return (
    <button type="button" class="link" onClick={open}>
      {hasStack ? "See the stack" : "See the table"}
    </button>
  );
}

interface CardProps {
  tab: Tab;
  card: Outline["cards"][number];
  isBrief: boolean;
  onOpen(): void;
}

function Card({ tab, card: [leader, ...related], isBrief, onOpen }: CardProps): JSX.Element {
  const { headline, detail } = leader;
  return (
    <li class={`finding ${leader.tone}${isBrief ? " brief" : ""}`}>
      <Icon name={leader.tone} />
      <div>
        <button
          type="button"
          class="headline"
          title="Show the evidence"
          onClick={() => {
            onOpen();
            attempt(showEvidence(tab, leader));
          }}
        >
          <Prose text={headline} />
        </button>
        <p>
          <Prose text={detail} /> <Evidence tab={tab} finding={leader} />
        </p>
        {related.length > 0 && (
          <details>
            <summary>{counted(related.length, "related finding")}</summary>
            <ul>
              {related.map((finding) => (
                <li key={finding.headline}>
                  <button
                    type="button"
                    class="link"
                    onClick={() => attempt(showEvidence(tab, finding))}
                  >
                    {finding.headline}
                  </button>{" "}
                  <Prose text={finding.detail} />
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </li>
  );
}

export function Findings({
  tab,
  outline: { cards, all_clear },
}: {
  tab: Tab;
  outline: Outline;
}): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const [opened, setOpened] = useState(0);
  const tone = all_clear?.[1] ? "good" : "info";
  return (
    <section class="findings" aria-label="Findings">
      <ul>
        {all_clear && (
          <li class={`finding ${tone}`}>
            <Icon name={tone} />
            <div>
              <span class="headline">{all_clear[0].headline}</span>
              <p>
                <Prose text={all_clear[0].detail} />
              </p>
            </div>
          </li>
        )}
        {cards.slice(0, showsAll ? undefined : FIRST_CARDS).map((card, index) => (
          <Card
            key={index}
            tab={tab}
            card={card}
            isBrief={cards.length > FULL_CARDS && !showsAll && index > 0 && index !== opened}
            onOpen={() => setOpened(index)}
          />
        ))}
      </ul>
      {cards.length > FIRST_CARDS && (
        <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show ${counted(cards.length - FIRST_CARDS, "more finding")}`}
        </button>
      )}
    </section>
  );
}
