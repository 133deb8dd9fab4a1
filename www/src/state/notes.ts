// Sentences pinned to a time or a range.
import type { Note } from "../engine/protocol.ts";
import { nanoseconds, seconds } from "./seconds.ts";

export const LONGEST_NOTE = 200;

/** `1.5:text` or `1.5,2:text`, with times in seconds. */
export function noteText({ begin, end, text }: Note): string {
  const times = begin === end ? [begin] : [begin, end];
  return `${times.map(seconds).join(",")}:${text}`;
}

export function parseNote(written: string): Note | null {
  const [, first, last = first, text] = /^([\d.]+)(?:,([\d.]+))?:(.+)$/s.exec(written) ?? [];
  if (!first || !last || !text) return null;
  const [begin, end] = [nanoseconds(first), nanoseconds(last)];
  return begin <= end && Number.isFinite(end) ? { begin, end, text } : null;
}

export const inOrder = (notes: readonly Note[]): Note[] =>
  notes.toSorted((left, right) => left.begin - right.begin);
