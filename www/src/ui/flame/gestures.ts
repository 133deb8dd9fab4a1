// The pointer and the keys on a flame graph.
import type { HTMLAttributes } from "preact";
import { useRef, useState } from "preact/hooks";
import type { FlameBox, FlameStep } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { attempt } from "../Toast.tsx";
import { type Box, boxAt } from "./boxes.ts";
import { choicesOf, choose, scaled, shifted, viewOf } from "./state.ts";
import type { Flame } from "./useFlame.ts";

const DRAG_PIXELS = 4;
const KEY_ZOOM = 0.6;
const KEY_PAN = 0.15;
const SLIVER_ZOOM = 1 / 8;
/** The zoom's exponent for one pixel of the wheel, and the most pixels that one event counts for. */
const WHEEL = { rate: 0.01, most: 40 };

const STEPS: Record<string, FlameStep> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

export interface Pointed {
  box: Box;
  clientX: number;
  clientY: number;
}

export async function describe(tab: Tab, { answer }: Flame, box: Box): Promise<FlameBox | null> {
  if (!answer) return null;
  const spot = { span: answer.layout.span, width: answer.width, x: box.x + box.width / 2 };
  return tab.ask("flame_box", { view: viewOf(choicesOf(tab)), depth: box.depth, ...spot });
}

type Handlers = HTMLAttributes<HTMLDivElement>;

/** The handlers are for the element that is as tall as all rows. */
export function usePointer(tab: Tab, flame: Flame): [Pointed | undefined, Handlers] {
  const [pointed, setPointed] = useState<Pointed>();
  const drag = useRef({ x: 0, hasMoved: false }).current;
  const locate = (event: MouseEvent): { share: number; box: Box | undefined } => {
    const { left, top, width } = (event.currentTarget as Element).getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    return { share: x / width, box: flame.answer && boxAt(flame.answer.layout, x, y) };
  };

  const onPointerMove = (event: PointerEvent): void => {
    const element = event.currentTarget as Element;
    const isDragging = event.buttons === 1;
    if (isDragging && (drag.hasMoved || Math.abs(event.clientX - drag.x) > DRAG_PIXELS)) {
      element.setPointerCapture(event.pointerId);
      flame.showSpan(shifted(flame.span(), (drag.x - event.clientX) / element.clientWidth));
      Object.assign(drag, { x: event.clientX, hasMoved: true });
      setPointed(undefined);
    } else {
      const { box } = locate(event);
      setPointed(box && { box, clientX: event.clientX, clientY: event.clientY });
    }
  };

  const activate = async (event: MouseEvent, zooms: boolean): Promise<void> => {
    const { share, box } = locate(event);
    if (drag.hasMoved) return;
    const found = box && (await describe(tab, flame, box));
    if (!found) return zooms ? flame.zoomTo("") : choose(tab, { chosen: "" });
    if (found.token !== null) {
      return zooms
        ? flame.zoomTo(found.token)
        : choose(tab, { chosen: found.token, list: "stack" });
    }
    if (zooms) return;
    // Small functions that fill the view already need more than a zoom to them all.
    const [[begin, end], [left, right]] = [found.span, flame.span()];
    const isNarrow = end - begin < (right - left) / 2;
    flame.showSpan(isNarrow ? found.span : scaled(flame.span(), SLIVER_ZOOM, share));
  };

  const onWheel = (event: WheelEvent): void => {
    const { clientWidth } = event.currentTarget as Element;
    if (event.ctrlKey || event.metaKey) {
      const pixels = Math.min(Math.max(event.deltaY, -WHEEL.most), WHEEL.most);
      flame.showSpan(scaled(flame.span(), Math.exp(pixels * WHEEL.rate), locate(event).share));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      flame.showSpan(shifted(flame.span(), event.deltaX / clientWidth));
    } else {
      setPointed(undefined);
      return;
    }
    event.preventDefault();
  };

  const handlers: Handlers = {
    onPointerDown: ({ clientX }) => Object.assign(drag, { x: clientX, hasMoved: false }),
    onPointerMove,
    onPointerLeave: () => setPointed(undefined),
    onClick: (event) => event.detail < 2 && attempt(activate(event, false)),
    onDblClick: (event) => attempt(activate(event, true)),
    onWheel,
  };
  // What is under a pointer that rests changes with the layout.
  const [seen, setSeen] = useState(flame.answer?.layout.span.join());
  if (seen !== flame.answer?.layout.span.join()) {
    setSeen(flame.answer?.layout.span.join());
    setPointed(undefined);
  }
  return [pointed, handlers];
}

export function useKeys(
  tab: Tab,
  flame: Flame,
  onSearch: () => void,
): (event: KeyboardEvent) => void {
  // Each key starts from where the one before it led, however fast they come.
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const inTurn = (work: () => unknown): void => {
    const done = queue.current.then(work);
    attempt(done);
    queue.current = done.catch(() => {});
  };
  const step = async (step: FlameStep): Promise<void> => {
    const choices = choicesOf(tab);
    const question = { view: viewOf(choices), from: choices.chosen || null, step };
    choose(tab, { chosen: await tab.ask("flame_step", question), list: "stack" });
  };
  const zoomBy = (factor: number): void => {
    const [[left, right], chosen] = [flame.span(), flame.answer?.layout.chosen];
    const middle = chosen ? ((chosen[1] + chosen[2]) / 2 - left) / (right - left) : 0.5;
    flame.showSpan(scaled(flame.span(), factor, Math.min(Math.max(middle, 0), 1)));
  };
  const back = (): void => {
    const [begin, end] = flame.span();
    if (end - begin < 1) flame.zoomTo("");
    else choose(tab, { chosen: "", search: "" });
  };
  const actions: Record<string, () => void> = {
    Enter: () => inTurn(() => flame.zoomTo(choicesOf(tab).chosen)),
    Escape: back,
    "0": () => flame.zoomTo(""),
    "+": () => zoomBy(KEY_ZOOM),
    "=": () => zoomBy(KEY_ZOOM),
    "-": () => zoomBy(1 / KEY_ZOOM),
    w: () => zoomBy(KEY_ZOOM),
    s: () => zoomBy(1 / KEY_ZOOM),
    a: () => flame.showSpan(shifted(flame.span(), -KEY_PAN)),
    d: () => flame.showSpan(shifted(flame.span(), KEY_PAN)),
    "/": onSearch,
  };
  return (event) => {
    const direction = STEPS[event.key];
    const action = direction ? () => inTurn(() => step(direction)) : actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    // The charts listen for the same keys on the window.
    event.stopPropagation();
    event.preventDefault();
    action();
  };
}
