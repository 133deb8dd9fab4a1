// Asks for the boxes in view, and holds the part of the graph that is in view.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FlameLayout, Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { useAnswer } from "../hooks.ts";
import { choicesOf, choose, isWholeStack, type Shares, scaled, viewOf } from "./state.ts";

/** A chosen box that is narrower than this many pixels is zoomed to. A site should show its name. */
const NARROWEST = { box: 3, site: 40 };
/** It then takes this share of the width. */
const REVEALED_SHARE = 0.25;

export interface Answer {
  layout: FlameLayout;
  width: number;
  chosen: string;
  askedAt: number;
}

export interface Flame {
  answer: Answer | undefined;
  /** The span that was last asked for, which a gesture goes on from. */
  span(): Shares;
  showSpan(span: Shares): void;
  /** To a box by its token, or with none to the whole graph. */
  zoomTo(token: string): void;
}

export function useFlame(tab: Tab, outline: Outline, width: number, rows: number): Flame {
  const choices = choicesOf(tab);
  const { direction, libraries, search, zoom, chosen } = choices;
  // A free span is a share of one graph's width, and means nothing in another graph.
  const graph = useMemo(() => ({}), [tab.view.value.options, direction, libraries, zoom]);
  const [free, setFree] = useState<{ graph: object; span: Shares }>();
  const span = free?.graph === graph ? free.span : null;

  const answer = useAnswer(async (): Promise<Answer | undefined> => {
    if (width === 0) return undefined;
    const askedAt = performance.now();
    const [view, tokens] = [viewOf(choices), { zoom: zoom || null, chosen: chosen || null }];
    const layout = await tab.ask("flame", { view, ...tokens, span, width, rows });
    return { layout, width, chosen, askedAt };
  }, [outline, graph, span, search, chosen, width, rows]);

  const latest = useRef<Shares>([0, 1]);
  latest.current = span ?? answer?.layout.span ?? [0, 1];
  const showSpan = (next: Shares): void => {
    latest.current = next;
    setFree({ graph, span: next });
  };

  useLayoutEffect(() => {
    if (!answer?.layout.chosen) return;
    const [[, begin, end], [left, right]] = [answer.layout.chosen, answer.layout.span];
    const pixels = ((Math.min(end, right) - Math.max(begin, left)) / (right - left)) * answer.width;
    if (pixels >= NARROWEST[isWholeStack(answer.chosen) ? "site" : "box"]) return;
    showSpan(scaled([begin, end], 1 / REVEALED_SHARE, 0.5));
  }, [answer?.chosen]);

  const zoomTo = (token: string): void => {
    setFree(undefined);
    choose(tab, { zoom: token });
  };
  return { answer, span: () => latest.current, showSpan, zoomTo };
}
