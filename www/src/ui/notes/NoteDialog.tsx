import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Note, Span } from "../../engine/protocol.ts";
import { inOrder, LONGEST_NOTE } from "../../state/notes.ts";
import { nanoseconds, seconds } from "../../state/seconds.ts";
import type { Tab } from "../../state/tab.ts";
import { closeDialog, Dialog, showTraceDialog } from "../Dialog.tsx";
import { attempt } from "../Toast.tsx";

/** Puts `next` in the place of `old`. Either may be missing. */
export function replaceNote(tab: Tab, old: Note | null, next: Note | null): void {
  const edit = (notes: readonly Note[]): Note[] =>
    inOrder([...notes.filter((note) => note !== old), ...(next ? [next] : [])]);
  attempt(tab.change((view) => ({ ...view, notes: edit(view.notes) })));
}

/** Seconds, or `1:02:30` as the axis has it. */
function time(text: string): number {
  const parts = text.replace(",", ".").split(":");
  return parts.reduce((sum, part) => sum * 60 + (part ? nanoseconds(part) : Number.NaN), 0);
}

/** The note as typed, or what is wrong with it. */
function noteFrom(form: HTMLFormElement, duration: number): Note | string {
  const typed = (name: string): string => String(new FormData(form).get(name)).trim();
  const [begin, end] = [time(typed("begin")), time(typed("end") || typed("begin"))];
  if (!typed("text")) return "Type the note first.";
  if (!(begin >= 0 && end <= duration))
    return `Give times in seconds or as h:mm:ss, from 0 to ${seconds(duration)}.`;
  return begin <= end ? { begin, end, text: typed("text") } : "The end lies before the start.";
}

function NoteDialog({ tab, old, span }: { tab: Tab; old: Note | null; span: Span }): JSX.Element {
  const [refusal, setRefusal] = useState("");
  const finish = (next: Note | null): void => {
    replaceNote(tab, old, next);
    closeDialog();
  };
  const pin = (form: HTMLFormElement): void => {
    const note = noteFrom(form, tab.whole.peek()[1]);
    if (typeof note === "string") setRefusal(note);
    else finish(note);
  };
  // Not a submit event: a sandboxed frame without allow-forms never fires one.
  return (
    <Dialog title={old ? "Edit the note" : "Add a note"}>
      <form
        class="note-form"
        onKeyDown={(event) => {
          if (
            event.key !== "Enter" ||
            event.isComposing ||
            !(event.target instanceof HTMLInputElement)
          )
            return;
          event.preventDefault();
          pin(event.currentTarget);
        }}
      >
        <input
          name="text"
          type="text"
          aria-label="Note"
          placeholder="Deployed the fix"
          maxLength={LONGEST_NOTE}
          defaultValue={old?.text}
          autofocus
        />
        <div class="fields">
          <label class="choice">
            <span>At, in seconds</span>
            <input name="begin" type="text" inputMode="decimal" defaultValue={seconds(span[0])} />
          </label>
          <label class="choice">
            <span>Until</span>
            <input
              name="end"
              type="text"
              inputMode="decimal"
              placeholder="optional"
              defaultValue={span[0] === span[1] ? "" : seconds(span[1])}
            />
          </label>
        </div>
        <p class="tone-warning" role="alert">
          {refusal}
        </p>
        <div class="buttons">
          <button
            type="button"
            class="primary"
            onClick={({ currentTarget: { form } }) => form && pin(form)}
          >
            Pin the note
          </button>
          {old && (
            <button type="button" onClick={() => finish(null)}>
              Delete
            </button>
          )}
          <span class="muted">It goes into links, saved reports and pictures.</span>
        </div>
      </form>
    </Dialog>
  );
}

/** At the selected range; else at `time`, the last click or the middle of the view. */
export function addNote(tab: Tab, time = tab.picked.peek()?.time): void {
  const [begin, end] = tab.range.peek();
  const at = time ?? Math.round((begin + end) / 2);
  showTraceDialog(<NoteDialog tab={tab} old={null} span={tab.selection.peek() ?? [at, at]} />);
}

export function editNote(tab: Tab, note: Note): void {
  showTraceDialog(<NoteDialog tab={tab} old={note} span={[note.begin, note.end]} />);
}
