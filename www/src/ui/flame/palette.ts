// Colour says what a frame is, or in a comparison how it changed. It is never decoration.
import { changeOf, kindOf, tintOf } from "./boxes.ts";

export interface Ink {
  fill: string;
  text: string;
}

export interface Palette {
  /** Neighbours differ a little, so that the eye can follow one function. */
  own: Ink[];
  library: Ink;
  suspect: Ink;
  slivers: Ink;
  root: Ink;
  match: Ink;
  /** From all gone to all new. Blue and orange stay apart in every kind of colour blindness. */
  changes: Ink[];
  outline: string;
}

const inks = (text: string, fills: string[]): Ink[] => fills.map((fill) => ({ fill, text }));

const LIGHT: Palette = {
  own: inks("#10263a", ["#b4d6f0", "#a5cdee", "#c0ddf2", "#aed8e8"]),
  library: { fill: "#e2e6ec", text: "#4a5565" },
  suspect: { fill: "#f5a58c", text: "#3d0f04" },
  slivers: { fill: "#edf0f4", text: "#566272" },
  root: { fill: "#d3dae3", text: "#1b2430" },
  match: { fill: "#ffd84d", text: "#2b2200" },
  changes: inks(
    "#151d27",
    "#6fb3e6 #8ec4ec #aed4f1 #cde3f5 #e2e6ec #f8ddcc #f8c7a8 #f6ad82 #f2915c".split(" "),
  ),
  outline: "#1b2430",
};

const DARK: Palette = {
  own: inks("#eaf3fb", ["#28557a", "#2c5f88", "#244c6e", "#255b74"]),
  library: { fill: "#2c3442", text: "#b4bfcd" },
  suspect: { fill: "#a8432a", text: "#fff4f0" },
  slivers: { fill: "#212833", text: "#9fabba" },
  root: { fill: "#3a4556", text: "#e6eaf0" },
  match: { fill: "#e8c23a", text: "#1d1700" },
  changes: inks(
    "#f2f5f9",
    "#1f6db0 #255f94 #2a5178 #2d435d #2f3745 #55403a #754631 #934b26 #b14f19".split(" "),
  ),
  outline: "#f2f5f9",
};

export const paletteOf = (isDark: boolean): Palette => (isDark ? DARK : LIGHT);

export function inkOf(palette: Palette, look: number, isComparison: boolean): Ink {
  const [kind, change] = [kindOf(look), changeOf(look)];
  if (kind === "slivers" || kind === "root") return palette[kind];
  if (isComparison) return palette.changes[change + 4] ?? palette.library;
  // What shrank is no part of the growth, though it takes room.
  if (change < 0) return palette.slivers;
  return kind === "own" ? (palette.own[tintOf(look)] ?? palette.library) : palette[kind];
}
