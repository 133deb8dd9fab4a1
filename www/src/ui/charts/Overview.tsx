// The whole trace in a strip, with the part in view and the end of the warm-up.
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Span } from "../../engine/protocol.ts";
import { withOptions } from "../../state/link.ts";
import { seconds } from "../../state/seconds.ts";
import { attempt } from "../Toast.tsx";
import { type Crosshair, clamp, ordered } from "./crosshair.ts";

export const OVERVIEW_HEIGHT = 28;
const WARM_UP_STEPS = 50;

const xIn = (event: PointerEvent): number =>
  event.clientX -
  ((event.target as Element).closest(".overview")?.getBoundingClientRect().left ?? 0);
const capture = (event: PointerEvent): void =>
  (event.target as Element).setPointerCapture(event.pointerId);

function WarmUpHandle({ crosshair, time }: { crosshair: Crosshair; time: number }): JSX.Element {
  const { tab } = crosshair;
  const whole = tab.whole.value;
  const [dragged, setDragged] = useState<number | null>(null);
  const set = (end: number | null): void => {
    const values = end === null ? [] : [seconds(Math.round(clamp(end, ...whole)))];
    attempt(
      tab
        .change((view) => withOptions(view, { "warm-up": values }))
        .finally(() => setDragged(null)),
    );
  };
  const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
  return (
    <div
      class="warm-up"
      role="slider"
      tabIndex={0}
      aria-label="End of the warm-up, in seconds"
      aria-valuemin={0}
      aria-valuemax={whole[1] / 1e9}
      aria-valuenow={time / 1e9}
      title="Growth is judged after this time. Drag to move it; double-click or Enter for automatic"
      style={{ left: `${crosshair.xOf(dragged ?? time, whole)}px` }}
      onPointerDown={capture}
      onPointerMove={(event) =>
        event.buttons === 1 && setDragged(crosshair.timeAt(xIn(event), whole))
      }
      onPointerUp={() => dragged !== null && set(dragged)}
      onDblClick={() => set(null)}
      onKeyDown={({ key }) => {
        if (key === "Enter") set(null);
        if (key in steps) set(time + ((steps[key] ?? 0) * whole[1]) / WARM_UP_STEPS);
      }}
    >
      <span>warm-up</span>
    </div>
  );
}

interface Props {
  crosshair: Crosshair;
  warmUp: number | null;
  children: ComponentChildren;
}

export function Overview({ crosshair, warmUp, children }: Props): JSX.Element {
  const { tab } = crosshair;
  const [whole, zoom] = [tab.whole.value, tab.zoom.value];
  const grip = useRef<{ time: number; moved: Span | null } | null>(null);
  const timeAt = (event: PointerEvent): number => crosshair.timeAt(xIn(event), whole);
  const press = (event: PointerEvent): void => {
    capture(event);
    const isOnWindow = zoom && Math.abs(xIn(event) - clamp(xIn(event), left, right)) < 5;
    grip.current = { time: timeAt(event), moved: isOnWindow ? zoom : null };
  };
  const drag = (event: PointerEvent): void => {
    if (!grip.current || event.buttons !== 1) return;
    const [{ time, moved }, now] = [grip.current, timeAt(event)];
    if (moved) tab.zoomTo([moved[0] + now - time, moved[1] + now - time]);
    else if (Math.abs(now - time) > whole[1] / 500) tab.zoomTo(ordered(time, now));
  };
  const [left, right] = [
    crosshair.xOf((zoom ?? whole)[0], whole),
    crosshair.xOf((zoom ?? whole)[1], whole),
  ];
  return (
    <div class="overview">
      <div
        class="strip"
        aria-hidden="true"
        title="Drag to choose what is in view"
        onPointerDown={press}
        onPointerMove={drag}
        onDblClick={() => tab.zoomTo(null)}
      >
        {children}
        <span class="caption">overview</span>
        {zoom && <div class="window" style={{ left: `${left}px`, width: `${right - left}px` }} />}
      </div>
      {warmUp !== null && <WarmUpHandle crosshair={crosshair} time={warmUp} />}
    </div>
  );
}
