// Every panel by name, since the stack has room for only a few.
import type { JSX } from "preact";
import type { Outline, PanelInfo } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { Icon } from "../Icon.tsx";
import { attempt } from "../Toast.tsx";
import { withOpenPanel, withoutPanel } from "./layout.ts";

/** Scrolls to a panel once it is laid out, and flashes it. */
export function revealPanel(id: string | undefined): void {
  requestAnimationFrame(() => {
    const panels = [...document.querySelectorAll<HTMLElement>("[data-panel]")];
    const element = panels.find((each) => each.dataset.panel === id);
    element?.scrollIntoView({ block: "nearest" });
    element?.animate([{ background: "var(--selected)" }, { background: "transparent" }], 900);
  });
}

export function PanelIndex({ tab, outline }: { tab: Tab; outline: Outline }): JSX.Element | null {
  const { panels, cards, groups, group } = outline;
  if (panels.length < 2) return null;
  const warnings = cards.flat().filter(({ tone }) => tone === "warning");
  const suspects = new Set(warnings.map(({ panel }) => panel?.id));
  // The toolbar already names the process.
  const ownEnd = `, ${groups.find(({ id }) => id === group)?.label}`;
  const show = async ({ id, metric }: PanelInfo): Promise<void> => {
    await tab.change((view) => withOpenPanel(view, panels, metric));
    revealPanel(id);
  };
  const toggle = (panel: PanelInfo): Promise<void> =>
    panel.is_open ? tab.change((view) => withoutPanel(view, panels, panel.metric)) : show(panel);
  return (
    <section class="panel-index" aria-label="List of panels">
      <h2>Panels</h2>
      <ul>
        {panels.map((panel) => (
          <li key={panel.id}>
            <input
              type="checkbox"
              aria-label={`Show ${panel.title}`}
              checked={panel.is_open}
              onChange={() => attempt(toggle(panel))}
            />
            <button
              type="button"
              aria-label={`Go to ${panel.title}`}
              onClick={() => (panel.is_open ? revealPanel(panel.id) : attempt(show(panel)))}
            >
              {panel.title.endsWith(ownEnd) ? panel.title.slice(0, -ownEnd.length) : panel.title}
            </button>
            {suspects.has(panel.id) && (
              <span class="tone-warning" title="A finding is about this panel">
                <Icon name="warning" />
              </span>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
