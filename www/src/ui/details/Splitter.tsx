import type { JSX } from "preact";
import { LARGEST_SHARE, LEAST_SHARE, resizePane } from "./size.ts";

const KEY_STEP = 0.05;

function drag(event: PointerEvent): void {
  const handle = event.currentTarget as HTMLElement;
  const area = handle.closest(".work")?.getBoundingClientRect();
  if (area && handle.hasPointerCapture(event.pointerId))
    resizePane((area.bottom - event.clientY) / area.height);
}

function press(event: KeyboardEvent, share: number): void {
  const shares: Record<string, number | null> = {
    ArrowUp: Math.max(share + KEY_STEP, LEAST_SHARE),
    ArrowDown: share - KEY_STEP,
    Home: 0,
    End: LARGEST_SHARE,
    Enter: null,
  };
  const wanted = shares[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  resizePane(wanted);
}

export function Splitter({ share }: { share: number }): JSX.Element {
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Height of the details"
      aria-valuemin={0}
      aria-valuemax={LARGEST_SHARE * 100}
      aria-valuenow={Math.round(share * 100)}
      title="Drag to resize; double-click for the usual height"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onDblClick={() => resizePane(null)}
      onKeyDown={(event) => press(event, share)}
    />
  );
}
