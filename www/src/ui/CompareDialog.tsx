import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Mode } from "../engine/protocol.ts";
import { combinedLink, inLikelyOrder, ownOptions } from "../state/runs.ts";
import type { Tab } from "../state/tab.ts";
import { combine, tabs } from "../state/workspace.ts";
import { Choice } from "./Choice.tsx";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { IconButton } from "./Icon.tsx";
import { Pickers } from "./Pickers.tsx";
import { tabLabels } from "./TopBar.tsx";

/** This run and the newest other one. Runs are usually opened in the order in which they were made. */
function likelyPair(runs: Tab[], tab: Tab): [number, number] {
  const [own, last] = [Math.max(runs.indexOf(tab), 0), runs.length - 1];
  const [one, other] = [runs[own === last ? own - 1 : own], runs[last]];
  if (!one || !other) return [0, 0];
  const [before, after] = inLikelyOrder(one, other);
  return [runs.indexOf(before), runs.indexOf(after)];
}

function Flags({ run, label }: { run: Tab; label: string | undefined }): JSX.Element | null {
  const flags = Object.entries(ownOptions(run, "compare")).flatMap(([key, values]) =>
    values.map((value) => `--${key} ${value}`.trim()),
  );
  if (flags.length === 0) return null;
  return (
    <p class="muted">
      {label} keeps <code>{flags.join(" ")}</code>.
    </p>
  );
}

export function CompareDialog({ tab }: { tab: Tab }): JSX.Element {
  const runs = tabs.value.filter(
    (each) => each.mode === "single" && each.outline.value && !each.failure.value,
  );
  const [[before, after], setChosen] = useState<[before: number, after: number]>([0, 0]);
  useLayoutEffect(() => setChosen(likelyPair(runs, tab)), [runs.length]);
  const parts = [before, after].flatMap((index) => runs[index] ?? []);
  const isPair = parts.length === 2 && before !== after;
  const clocks = parts.map((part) => part.outline.value?.clock);
  const labels = tabLabels(runs);
  const choices = [...labels.entries()];
  const start = (mode: Mode) => (): void => {
    closeDialog();
    combine(
      parts.flatMap((part) => part.jobs),
      combinedLink(parts, mode),
    );
  };
  const newest = tabs.value.at(-1);
  return (
    <Dialog title="Compare two runs">
      <p>Both runs are drawn on one scale from their start, with a table of what changed.</p>
      {runs.length > 1 ? (
        <div class="fields">
          <Choice
            label="Before"
            value={before}
            choices={choices}
            onChoose={(index) => setChosen([Number(index), after])}
          />
          <IconButton icon="swap" label="Swap" onClick={() => setChosen([after, before])} />
          <Choice
            label="After"
            value={after}
            choices={choices}
            onChoose={(index) => setChosen([before, Number(index)])}
          />
        </div>
      ) : (
        <p>
          {newest?.progress.value
            ? "Reading the other run…"
            : "Open the other run first, or drop it here."}
        </p>
      )}
      {isPair &&
        parts.map((run) => <Flags key={run} run={run} label={labels[runs.indexOf(run)]} />)}
      {newest?.failure.value && (
        <p class="tone-warning">{`${newest.name.value}: ${newest.failure.value}`}</p>
      )}
      <div class="buttons">
        {runs.length > 1 && (
          <button type="button" class="primary" disabled={!isPair} onClick={start("compare")}>
            Compare runs
          </button>
        )}
        {isPair && clocks[0] && clocks[0] === clocks[1] && (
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
