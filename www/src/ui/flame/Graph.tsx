// The canvas, which stays in view while the rows scroll past it, and the line under it.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { isDark } from "../../state/theme.ts";
import { useSize } from "../hooks.ts";
import { ROW_HEIGHT } from "./boxes.ts";
import { useKeys, usePointer } from "./gestures.ts";
import { paint } from "./paint.ts";
import { type Ink, paletteOf } from "./palette.ts";
import { Tip } from "./Tip.tsx";
import { type Answer, type Flame, useFlame } from "./useFlame.ts";

/** Rows are asked for in batches of this many, one batch ahead of the view. */
const ROW_BATCH = 16;
const KEYS_HELP =
  "Arrow keys choose a function, Enter zooms to it, Escape zooms out, and a slash searches.";

interface Props {
  tab: Tab;
  outline: Outline;
  onSearch(): void;
}

function Legend({ outline, flame }: { outline: Outline; flame: Flame }): JSX.Element {
  const { own, library, suspect, changes } = paletteOf(isDark.value);
  const entries: [string, Ink | undefined | false][] = outline.flame?.is_comparison
    ? [
        ["less than before", changes[0]],
        ["the same", changes[4]],
        ["more", changes[8]],
      ]
    : [
        ["named in a finding", flame.answer?.layout.has_suspects && suspect],
        ["your code", own[0]],
        ["library", library],
      ];
  return (
    <ul class="flame-legend" aria-label="Colours">
      {entries.map(
        ([label, ink]) =>
          ink && (
            <li key={label} style={{ "--swatch": ink.fill }}>
              {label}
            </li>
          ),
      )}
    </ul>
  );
}

function Foot({ outline, flame }: { outline: Outline; flame: Flame }): JSX.Element {
  const [begin, end] = flame.answer?.layout.span ?? [0, 1];
  const hint = outline.flame?.is_comparison
    ? "Width is both runs together. Double-click to zoom."
    : "Click for the stack, double-click to zoom.";
  return (
    <div class="flame-foot">
      <Legend outline={outline} flame={flame} />
      <b role="status">{flame.answer?.layout.found}</b>
      {end - begin < 1 ? (
        <button type="button" class="link" onClick={() => flame.zoomTo("")}>
          Zoom out
        </button>
      ) : (
        <span class="flame-hint">{hint}</span>
      )}
    </div>
  );
}

export function Graph({ tab, outline, onSearch }: Props): JSX.Element {
  const [scroller, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const { width, height, scale } = useSize(scroller);
  const [top, setTop] = useState(0);
  const [chosenDepth, setChosenDepth] = useState(0);
  const deepest = Math.max((top + height) / ROW_HEIGHT, chosenDepth);
  const flame = useFlame(tab, outline, width, (Math.ceil(deepest / ROW_BATCH) + 1) * ROW_BATCH);
  const [pointed, pointerHandlers] = usePointer(tab, flame);
  const onKeyDown = useKeys(tab, flame, onSearch);
  const { answer } = flame;
  const [palette, isComparison] = [paletteOf(isDark.value), outline.flame?.is_comparison ?? false];

  const measured = useRef<Answer>(undefined);
  useLayoutEffect(() => {
    if (!answer || !canvas.current) return;
    const { layout, askedAt } = answer;
    paint(canvas.current, {
      layout,
      palette,
      isComparison,
      top,
      width: answer.width,
      height,
      scale,
    });
    if (measured.current === answer) return;
    measured.current = answer;
    performance.clearMeasures("highwater-flame");
    performance.measure("highwater-flame", { start: askedAt });
  }, [answer, palette, top, height, scale]);

  const depth = answer?.layout.chosen?.[0] ?? 0;
  const rowCount = answer?.layout.rows.length ?? 0;
  useLayoutEffect(() => {
    setChosenDepth(depth);
    const element = scroller.current;
    if (!element || !answer?.layout.chosen) return;
    // With a row to spare on either side.
    const [above, below] = [(depth - 1) * ROW_HEIGHT, (depth + 2) * ROW_HEIGHT - height];
    element.scrollTop = Math.min(Math.max(element.scrollTop, below), above);
  }, [answer?.chosen, depth, depth < rowCount]);

  return (
    <div class="flame-graph">
      <div
        class="flame-scroller"
        ref={scroller}
        role="application"
        aria-label="Flame graph"
        aria-description={KEYS_HELP}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is a widget with keys of its own
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget }) => setTop(Math.round(currentTarget.scrollTop))}
      >
        <div
          class={pointed ? "flame-rows pointing" : "flame-rows"}
          style={{ height: `${rowCount * ROW_HEIGHT}px` }}
          {...pointerHandlers}
        >
          <canvas
            ref={canvas}
            style={{ width: `${answer?.width ?? 0}px`, height: `${height}px` }}
          />
          {pointed && (
            <div
              class="flame-pointed"
              style={{
                left: `${pointed.box.x}px`,
                top: `${pointed.box.depth * ROW_HEIGHT}px`,
                width: `${Math.max(pointed.box.width - 1, 1)}px`,
                height: `${ROW_HEIGHT - 1}px`,
              }}
            />
          )}
        </div>
        {answer?.layout.emptiness && <p class="flame-empty muted">{answer.layout.emptiness}</p>}
      </div>
      {pointed && <Tip tab={tab} flame={flame} pointed={pointed} />}
      <Foot outline={outline} flame={flame} />
    </div>
  );
}
