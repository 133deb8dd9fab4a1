// What the pointer is over.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FlameBox } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { useAnswer } from "../hooks.ts";
import { describe, type Pointed } from "./gestures.ts";
import type { Flame } from "./useFlame.ts";

const OFFSET = 14;
const MARGIN = 6;

export function Facts({ facts }: Pick<FlameBox, "facts">): JSX.Element {
  return (
    <dl class="flame-facts">
      {facts.map(([label, figure]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

interface Props {
  tab: Tab;
  flame: Flame;
  pointed: Pointed;
}

export function Tip({ tab, flame, pointed: { box, clientX, clientY } }: Props): JSX.Element | null {
  const found = useAnswer(() => describe(tab, flame, box), [box.depth, box.x, flame.answer]);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    const { offsetWidth, offsetHeight, style } = element.current;
    const fitsBelow = clientY + OFFSET + offsetHeight + MARGIN <= innerHeight;
    const left = Math.min(clientX + OFFSET, document.body.clientWidth - offsetWidth - MARGIN);
    style.left = `${Math.max(left, MARGIN)}px`;
    style.top = `${Math.max(fitsBelow ? clientY + OFFSET : clientY - OFFSET - offsetHeight, 0)}px`;
  });
  if (!found) return null;
  return (
    <div class="flame-tip" role="tooltip" ref={element}>
      <b>{found.name}</b>
      {found.places.map(([place, share]) => (
        <p key={place}>
          <code>{place}</code> <span class="muted">{share}</span>
        </p>
      ))}
      <Facts facts={found.facts} />
      {found.token === null && <p class="muted">Click to zoom in.</p>}
    </div>
  );
}
