import type { JSX } from "preact";
import type { FlameInfo } from "../../engine/protocol.ts";
import { withOptions } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { attempt } from "../Toast.tsx";

/** Chooses what the stacks weigh, in the flame graph and in the tables alike. */
export function Measure({ tab, flame }: { tab: Tab; flame: FlameInfo }): JSX.Element | null {
  if (flame.measures.length < 2) return null;
  const choose = (key: string): void =>
    attempt(tab.change((view) => withOptions(view, { stacks: [key] })));
  return (
    <select
      aria-label="Measure"
      value={flame.measure}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {flame.measures.map(([key, label]) => (
        <option key={key} value={key}>
          {label}
        </option>
      ))}
    </select>
  );
}
