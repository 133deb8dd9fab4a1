// Reads the packed rows of a layout. crate/src/query/flame/layout.rs writes them.
import type { FlameLayout } from "../../engine/protocol.ts";

export const ROW_HEIGHT = 20;
export const NUMBERS_PER_BOX = 4;

export const KINDS = ["own", "library", "suspect", "slivers", "root"] as const;
export const IS_MATCH = 1 << 3;
export const HOLDS_MATCH = 1 << 4;
export const IS_ON_TRAIL = 1 << 5;
export const HIDES_FRAMES = 1 << 6;

export const kindOf = (look: number): (typeof KINDS)[number] => KINDS[look & 7] ?? "own";
export const tintOf = (look: number): number => (look >> 7) & 3;
/** From -4, all gone, to 4, all new. */
export const changeOf = (look: number): number => look >> 9;

export interface Box {
  depth: number;
  x: number;
  width: number;
  look: number;
  label: number;
}

export function* boxesOf({ rows }: FlameLayout, depth: number): Generator<Box> {
  const row = rows[depth] ?? [];
  for (let at = 0; at < row.length; at += NUMBERS_PER_BOX) {
    const [x, width] = [row[at] ?? 0, row[at + 1] ?? 0];
    yield { depth, x, width, look: row[at + 2] ?? 0, label: row[at + 3] ?? -1 };
  }
}

export function boxAt(layout: FlameLayout, x: number, y: number): Box | undefined {
  for (const box of boxesOf(layout, Math.floor(y / ROW_HEIGHT))) {
    if (x >= box.x && x < box.x + box.width) return box;
  }
  return undefined;
}
