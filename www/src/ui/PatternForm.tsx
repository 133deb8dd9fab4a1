import type { JSX, TargetedSubmitEvent } from "preact";
import { withOptions } from "../state/link.ts";
import type { Tab } from "../state/tab.ts";
import { closeTab, open } from "../state/workspace.ts";

/** Opens a refused log again, by the user's own expression. */
export function PatternForm({ tab }: { tab: Tab }): JSX.Element {
  const { origin, bundles } = tab;
  const retry = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const pattern = String(new FormData(event.currentTarget).get("pattern"));
    const link = { ...origin.link, view: withOptions(origin.link.view, { pattern: [pattern] }) };
    void open(tab.name.value, { ...origin, link }, async () => bundles);
    closeTab(tab);
  };
  return (
    <form class="pattern" onSubmit={retry}>
      <input
        name="pattern"
        aria-label="Pattern"
        placeholder="used=(?<rss_kb>\d+)"
        defaultValue={origin.link.view.options.pattern?.at(-1) ?? ""}
        spellcheck={false}
        required
      />
      <button type="submit">Read by this pattern</button>
    </form>
  );
}
