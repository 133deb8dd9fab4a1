import type { JSX } from "preact";
import type { Note, Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { IconButton } from "../Icon.tsx";
import { attempt } from "../Toast.tsx";
import { addNote, editNote } from "./NoteDialog.tsx";

function goTo(tab: Tab, { begin, end }: Note): void {
  const [from, to] = tab.range.peek();
  const [half, middle] = [Math.max(to - from, (end - begin) * 1.2) / 2, (begin + end) / 2];
  if (begin < from || end > to) tab.zoomTo([middle - half, middle + half]);
  if (begin < end) attempt(tab.drawRange([begin, end]));
}

export function NoteList({ tab, outline }: { tab: Tab; outline: Outline }): JSX.Element | null {
  const { notes } = tab.view.value;
  if (outline.panels.length === 0 && notes.length === 0) return null;
  return (
    <section class="note-list" aria-label="Notes">
      <header>
        <h2>Notes</h2>
        <button type="button" class="link" title="Or press N" onClick={() => addNote(tab)}>
          Add note
        </button>
      </header>
      {notes.length === 0 && (
        <p class="muted">Pin a sentence to a time or a range, such as “deployed the fix”.</p>
      )}
      <ul>
        {notes.map((note, index) => (
          <li key={note}>
            <span class="note-number">{index + 1}</span>
            <button
              type="button"
              class="note-text"
              title="Show it on the charts"
              onClick={() => goTo(tab, note)}
            >
              {note.text} <span class="muted">{outline.note_times[index]}</span>
            </button>
            <IconButton
              icon="edit"
              label={`Edit note ${index + 1}`}
              onClick={() => editNote(tab, note)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
