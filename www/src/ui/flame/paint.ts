// Paints the rows of a layout that are scrolled into view.
import type { FlameLayout } from "../../engine/protocol.ts";
import {
  type Box,
  boxesOf,
  HIDES_FRAMES,
  HOLDS_MATCH,
  IS_MATCH,
  IS_ON_TRAIL,
  kindOf,
  ROW_HEIGHT,
} from "./boxes.ts";
import { partsOf } from "./names.ts";
import { type Ink, inkOf, type Palette } from "./palette.ts";

const FONT = "12px system-ui, sans-serif";
const PADDING = 4;
const FIGURE_GAP = 8;
const BOX_HEIGHT = ROW_HEIGHT - 1;
const BASELINE = 14;
const FADED = 0.45;

export interface Scene {
  layout: FlameLayout;
  palette: Palette;
  isComparison: boolean;
  /** In CSS pixels. */
  top: number;
  width: number;
  height: number;
  scale: number;
}

type Pen = CanvasRenderingContext2D;

/** Measuring each label would take longer than the rest of a frame. */
const letterWidths = new Map<string, number>();

function widthOf(pen: Pen, text: string): number {
  let sum = 0;
  for (const letter of text) {
    const width = letterWidths.get(letter) ?? pen.measureText(letter).width;
    letterWidths.set(letter, width);
    sum += width;
  }
  return sum;
}

/** A name that is too long loses its parameters, then its namespaces, and then its end. */
function fitted(pen: Pen, name: string, room: number): string {
  const [scope, own] = partsOf(name);
  const whole = [name, scope + own, scope ? `…${own}` : own].find(
    (text) => widthOf(pen, text) <= room,
  );
  if (whole !== undefined) return whole;
  let [start, used] = ["", widthOf(pen, "…")];
  for (const letter of own) {
    used += widthOf(pen, letter);
    if (used > room) break;
    start += letter;
  }
  return start.length > 1 ? `${start}…` : "";
}

function paintLabel(pen: Pen, box: Box, [name, figure]: [string, string], y: number): void {
  const room = box.width - 2 * PADDING;
  const text = fitted(pen, name, room);
  pen.fillText(text, box.x + PADDING, y + BASELINE);
  const after = widthOf(pen, text) + FIGURE_GAP;
  const remark = box.look & HIDES_FRAMES ? `${figure}  ⋯` : figure;
  if (text !== name || after + widthOf(pen, remark) > room) return;
  pen.globalAlpha *= 0.78;
  pen.fillText(remark, box.x + PADDING + after, y + BASELINE);
}

function paintBox(pen: Pen, { layout, palette, isComparison }: Scene, box: Box, y: number): void {
  const { x, width, look } = box;
  const ink: Ink = look & IS_MATCH ? palette.match : inkOf(palette, look, isComparison);
  const isFaded = layout.found !== null && !(look & IS_MATCH) && kindOf(look) !== "root";
  const inner = width > 2 ? width - 1 : width;
  pen.globalAlpha = isFaded ? FADED : 1;
  pen.fillStyle = ink.fill;
  pen.fillRect(x, y, inner, BOX_HEIGHT);
  pen.globalAlpha = 1;
  if (look & HOLDS_MATCH) {
    pen.fillStyle = palette.match.fill;
    pen.fillRect(x, y + BOX_HEIGHT - 4, inner, 4);
  }
  if (look & IS_ON_TRAIL && box.depth > 0) {
    pen.fillStyle = palette.outline;
    pen.fillRect(x, y, 2, BOX_HEIGHT);
  }
  const label = layout.labels[box.label];
  if (box.label < 0 || !label) return;
  pen.globalAlpha = isFaded ? 0.75 : 1;
  pen.fillStyle = ink.text;
  paintLabel(pen, box, label, y);
}

function outlineChosen(pen: Pen, { layout: { chosen, span }, palette, top, width }: Scene): void {
  if (!chosen) return;
  const [depth, begin, end] = chosen;
  const toPixels = (share: number): number =>
    Math.round(Math.min(Math.max((share - span[0]) / (span[1] - span[0]), 0), 1) * width);
  const [left, right] = [toPixels(begin), toPixels(end)];
  if (end <= span[0] || begin >= span[1]) return;
  pen.globalAlpha = 1;
  pen.lineWidth = 2;
  pen.strokeStyle = palette.outline;
  pen.strokeRect(
    left + 1,
    depth * ROW_HEIGHT - top + 1,
    Math.max(right - left - 3, 1),
    BOX_HEIGHT - 2,
  );
}

export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const { layout, top, width, height, scale } = scene;
  const [columns, lines] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== columns || canvas.height !== lines) {
    [canvas.width, canvas.height] = [columns, lines];
  }
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = FONT;
  for (let depth = Math.floor(top / ROW_HEIGHT); depth * ROW_HEIGHT < top + height; depth++) {
    for (const box of boxesOf(layout, depth)) paintBox(pen, scene, box, depth * ROW_HEIGHT - top);
  }
  outlineChosen(pen, scene);
}
