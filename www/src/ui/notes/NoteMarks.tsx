// Notes on the charts: a flag under the time axis, and a line or a band through each panel.
import type { JSX } from "preact";
import type { Note } from "../../engine/protocol.ts";
import type { Crosshair } from "../charts/crosshair.ts";
import { editNote } from "./NoteDialog.tsx";

/** With less room than this on its right, a flag hangs to the left. */
const FLAG_ROOM = 140;

interface Placed {
  note: Note;
  number: number;
  left: number;
  right: number;
}

function inView(crosshair: Crosshair): Placed[] {
  const [begin, end] = crosshair.tab.range.value;
  return crosshair.tab.view.value.notes.flatMap((note, index) =>
    note.end < begin || note.begin > end
      ? []
      : [
          {
            note,
            number: index + 1,
            left: crosshair.xOf(note.begin),
            right: crosshair.xOf(note.end),
          },
        ],
  );
}

export function NoteFlags({ crosshair }: { crosshair: Crosshair }): JSX.Element | null {
  const { tab } = crosshair;
  if (tab.view.value.notes.length === 0) return null;
  const [placed, width] = [inView(crosshair), tab.width.value];
  const styleOf = ({ left }: Placed, index: number): Record<string, string> => {
    const [before, after] = [placed[index - 1]?.left, placed[index + 1]?.left];
    const roomLeft = before === undefined ? left : left - before - FLAG_ROOM;
    const hangsLeft = after === undefined && width - left < Math.min(FLAG_ROOM, roomLeft);
    return hangsLeft
      ? { right: `${width - left - 1}px`, maxWidth: `${roomLeft}px` }
      : { left: `${left}px`, maxWidth: `${(after ?? width) - left - 2}px` };
  };
  return (
    <div class="note-flags">
      {placed.map((each, index) => (
        <button
          key={each.note}
          type="button"
          title={each.note.text}
          style={styleOf(each, index)}
          onClick={() => editNote(tab, each.note)}
        >
          <b>{each.number}</b> {each.note.text}
        </button>
      ))}
    </div>
  );
}

export function NoteLines({ crosshair }: { crosshair: Crosshair }): JSX.Element {
  return (
    <>
      {inView(crosshair).map(({ note, left, right }) => (
        <div
          key={note}
          class="note-line"
          style={{ left: `${left}px`, width: `${right - left}px` }}
        />
      ))}
    </>
  );
}
