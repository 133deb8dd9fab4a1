// When a file's times are read anew, what was pinned to them moves along.
import type { Outline, Span } from "../engine/protocol.ts";
import { type View, withOptions, withoutRunPrefix, withRange } from "./link.ts";
import { seconds } from "./seconds.ts";

const TIME_OPTION = /^(time\b|date-order$)/;

export const isAboutTime = (key: string): boolean => TIME_OPTION.test(withoutRunPrefix(key));

export const stretchedSpan = ([begin, end]: Span, factor: number): Span => [
  Math.round(begin * factor),
  Math.round(end * factor),
];

/** The range, the warm-up and the notes of `before`, on an axis that is `factor` times as long. */
export function stretched(view: View, before: Outline, factor: number, changed: string[]): View {
  const notes = view.notes.map((note) => {
    const [begin, end] = stretchedSpan([note.begin, note.end], factor);
    return { ...note, begin, end };
  });
  let moved: View = { ...view, notes };
  // A time that was typed along with the correction is already meant for the new axis.
  if (before.selection && !changed.includes("begin") && !changed.includes("end"))
    moved = withRange(moved, stretchedSpan(before.selection, factor));
  if (view.options["warm-up"] && before.warm_up !== null && !changed.includes("warm-up"))
    moved = withOptions(moved, { "warm-up": [seconds(Math.round(before.warm_up * factor))] });
  return moved;
}
