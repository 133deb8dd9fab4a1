import type { JSX } from "preact";
import type { Outline } from "../../engine/protocol.ts";
import { withOptions } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { Choice } from "../Choice.tsx";
import { showTraceDialog } from "../Dialog.tsx";
import { IconButton } from "../Icon.tsx";
import { addNote } from "../notes/NoteDialog.tsx";
import { OptionsDialog } from "../OptionsDialog.tsx";
import { attempt } from "../Toast.tsx";
import { zoomStep } from "./keyboard.ts";

interface Props {
  tab: Tab;
  outline: Outline;
  selectionLabel: string | undefined;
}

function ZoomButtons({ tab }: { tab: Tab }): JSX.Element {
  const isWhole = tab.zoom.value === null;
  return (
    <>
      <IconButton icon="plus" label="Zoom in (W)" onClick={() => zoomStep(tab, true)} />
      <IconButton
        icon="minus"
        label="Zoom out (S)"
        disabled={isWhole}
        onClick={() => zoomStep(tab, false)}
      />
      <button type="button" class="quiet" disabled={isWhole} onClick={() => tab.zoomTo(null)}>
        Show all
      </button>
    </>
  );
}

export function Toolbar({ tab, outline, selectionLabel }: Props): JSX.Element {
  const [{ fit, options }, selection] = [tab.view.value, tab.selection.value];
  const setOptions = outline.options.filter(
    ({ key }) => key in options && key !== "begin" && key !== "end",
  ).length;
  const toggleClock = (): void =>
    attempt(tab.change((view) => withOptions(view, { clock: options.clock ? [] : [""] })));
  return (
    <div class="toolbar">
      {outline.groups.length > 1 && (
        <Choice
          label={outline.group_noun}
          value={outline.group ?? ""}
          choices={outline.groups.map(({ id, label }) => [id, label])}
          onChoose={(group) => attempt(tab.change((view) => ({ ...view, group })))}
        />
      )}
      {selection ? (
        <div class="range-chip">
          <span>{selectionLabel}</span>
          <button type="button" class="quiet" onClick={() => tab.zoomTo(selection)}>
            Zoom to range
          </button>
          <IconButton
            icon="close"
            label="Clear the range (Esc)"
            onClick={() => attempt(tab.select(null))}
          />
        </div>
      ) : (
        <span class="hint muted">
          Drag to select a range.
          {outline.groups.length < 2 && " Ctrl + wheel zooms, Shift + drag pans."}
        </span>
      )}
      <div class="buttons">
        <div class="buttons of-charts">
          <IconButton icon="edit" label="Pin a note here (N)" onClick={() => addNote(tab)} />
          <ZoomButtons tab={tab} />
          <button
            type="button"
            class="quiet"
            aria-pressed={fit}
            title="Start each value axis at the least value in view, not at zero"
            onClick={() => attempt(tab.change((view) => ({ ...view, fit: !fit })))}
          >
            Fit values
          </button>
        </div>
        {outline.has_dates && (
          <button
            type="button"
            class="quiet"
            aria-pressed={"clock" in options}
            onClick={toggleClock}
          >
            Clock time
          </button>
        )}
        <button
          type="button"
          class="quiet"
          aria-pressed={setOptions > 0 || undefined}
          onClick={() => showTraceDialog(<OptionsDialog tab={tab} outline={outline} />)}
        >
          {setOptions > 0 ? `Options (${setOptions})` : "Options"}
        </button>
      </div>
    </div>
  );
}
