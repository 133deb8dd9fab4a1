import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Mode } from "../engine/protocol.ts";
import type { Tab } from "../state/tab.ts";
import { combine, tabs } from "../state/workspace.ts";
import { Choice } from "./Choice.tsx";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { Pickers } from "./Pickers.tsx";

export function CompareDialog({ tab }: { tab: Tab }): JSX.Element {
  const runs = tabs.value.filter(
    (each) => each.mode === "single" && each.outline.value && !each.failure.value,
  );
  const [chosen, setChosen] = useState<[before: number, after: number]>([0, 0]);
  // Runs are usually opened in the order in which they were made.
  useLayoutEffect(() => {
    const [own, last] = [Math.max(runs.indexOf(tab), 0), runs.length - 1];
    setChosen(own === last ? [Math.max(own - 1, 0), own] : [own, last]);
  }, [runs.length]);
  const parts = chosen.flatMap((index) => runs[index] ?? []);
  const isPair = parts.length === 2 && parts[0] !== parts[1];
  const clocks = parts.map((part) => part.outline.value?.clock);
  const choices = runs.map((run, index) => [index, `${index + 1}: ${run.name.value}`] as const);
  const [earlier = {}, later = {}] = parts.map((part) => part.readingOptions());
  const options = { ...earlier, ...later };
  const clash = Object.keys(earlier).find((key) => String(earlier[key]) !== String(options[key]));
  const flags = Object.entries(options).flatMap(([key, values]) =>
    values.map((value) => `--${key} ${value}`.trim()),
  );
  const start = (mode: Mode) => (): void => {
    closeDialog();
    combine(parts, mode, options);
  };
  const refused = tabs.value.at(-1);
  return (
    <Dialog title="Compare two runs">
      <p>Both runs are drawn on one scale from their start, with a table of what changed.</p>
      {runs.length > 1 ? (
        <div class="fields">
          <Choice
            label="Before"
            value={chosen[0]}
            choices={choices}
            onChoose={(index) => setChosen([Number(index), chosen[1]])}
          />
          <Choice
            label="After"
            value={chosen[1]}
            choices={choices}
            onChoose={(index) => setChosen([chosen[0], Number(index)])}
          />
        </div>
      ) : (
        <p>
          {refused?.progress.value
            ? "Reading the other run…"
            : "Open the other run first, or drop it here."}
        </p>
      )}
      {clash ? (
        <p class="tone-warning">
          The runs are read with different values of <code>--{clash}</code>. Make them the same
          under Options first.
        </p>
      ) : (
        flags.length > 0 && (
          <p class="muted">
            Both are read with <code>{flags.join(" ")}</code>.
          </p>
        )
      )}
      {refused?.failure.value && (
        <p class="tone-warning">{`${refused.name.value}: ${refused.failure.value}`}</p>
      )}
      <div class="buttons">
        {runs.length > 1 && (
          <button
            type="button"
            class="primary"
            disabled={!isPair || clash !== undefined}
            onClick={start("compare")}
          >
            Compare runs
          </button>
        )}
        {isPair && !clash && clocks[0] && clocks[0] === clocks[1] && (
          <button
            type="button"
            title="For two files of the same run, which share a clock"
            onClick={start("together")}
          >
            Same run: show on one time axis
          </button>
        )}
        <Pickers isPrimary={runs.length < 2} />
      </div>
    </Dialog>
  );
}
