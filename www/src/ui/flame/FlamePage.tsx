// Who holds the memory: a flame graph, its controls, and the lists beside it.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { FlameInfo, Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { PageBar } from "../details/PageBar.tsx";
import { Beside } from "./Beside.tsx";
import { Graph } from "./Graph.tsx";
import { Measure } from "./Measure.tsx";
import { choicesOf, choose, reshape } from "./state.ts";

const DIRECTIONS = [
  ["", "Top down", "From the entry points to what they call"],
  ["up", "Bottom up", "From where memory is allocated to the callers"],
] as const;

interface Props {
  tab: Tab;
  outline: Outline;
  flame: FlameInfo;
}

export function FlamePage({ tab, outline, flame }: Props): JSX.Element {
  const { direction, libraries, search } = choicesOf(tab);
  const [field, body] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  const leaveField = ({ key }: KeyboardEvent): void => {
    if (key === "Enter") body.current?.querySelector<HTMLElement>(".flame-scroller")?.focus();
  };
  return (
    <>
      <PageBar>
        <Measure tab={tab} flame={flame} />
        <div class="flame-switch">
          {DIRECTIONS.map(([value, label, title]) => (
            <button
              key={value}
              type="button"
              title={title}
              aria-pressed={value === direction}
              onClick={() => reshape(tab, { direction: value })}
            >
              {label}
            </button>
          ))}
        </div>
        <label class="flame-option" title="Allocators, language runtimes and standard libraries">
          <input
            type="checkbox"
            checked={libraries !== "shown"}
            onChange={(event) =>
              reshape(tab, { libraries: event.currentTarget.checked ? "" : "shown" })
            }
          />
          Fold libraries
        </label>
        <input
          type="search"
          ref={field}
          placeholder="Function or file"
          aria-label="Search the flame graph"
          value={search}
          onInput={(event) => choose(tab, { search: event.currentTarget.value })}
          onKeyDown={leaveField}
        />
      </PageBar>
      <div class="flame" ref={body}>
        <Graph tab={tab} outline={outline} onSearch={() => field.current?.select()} />
        <Beside tab={tab} outline={outline} />
      </div>
    </>
  );
}
