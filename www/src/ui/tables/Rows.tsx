// Fits a table to its box: as many rows as there is height for, and where the columns are wider
// than the box, a card for each row.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Page } from "../../engine/protocol.ts";
import { useSize } from "../hooks.ts";
import { IconButton } from "../Icon.tsx";
import { Grid, type GridProps } from "./Grid.tsx";
import type { Paging } from "./paging.ts";

/** As in styles/tables.css. */
const ROW_HEIGHT = 24;
const CARDS_AT_ONCE = 10;
/** Browsers cap an element's height, so past this a pixel of scrolling is worth more. */
const TALLEST = 8_000_000;

function Pager({
  page: { first, rows, count },
  paging,
}: {
  page: Page;
  paging: Paging;
}): JSX.Element {
  const [last, turn] = [
    first + rows.length,
    (steps: number) => () => paging.scrollTo(Math.max(first + steps, 0)),
  ];
  return (
    <div class="pager">
      <IconButton
        icon="left"
        label="Earlier rows"
        disabled={first === 0}
        onClick={turn(-CARDS_AT_ONCE)}
      />
      {`${(first + 1).toLocaleString("en")} to ${last.toLocaleString("en")} of ${count.toLocaleString("en")}`}
      <IconButton
        icon="right"
        label="Later rows"
        disabled={last >= count}
        onClick={turn(CARDS_AT_ONCE)}
      />
    </div>
  );
}

function Fitted({
  page,
  paging,
  ...grid
}: GridProps & { page: Page; paging: Paging }): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  const { width } = useSize(scroller);
  const [neededWidth, setNeededWidth] = useState(0);
  const [headHeight, setHeadHeight] = useState(ROW_HEIGHT);
  const isCards = width < neededWidth;
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.clientWidth) return;
    if (isCards) return paging.setVisible(CARDS_AT_ONCE);
    if (box.scrollWidth > box.clientWidth) return setNeededWidth(box.scrollWidth);
    const head = box.querySelector("thead")?.offsetHeight ?? ROW_HEIGHT;
    setHeadHeight(head);
    if (head === headHeight)
      paging.setVisible(Math.max(Math.floor((box.clientHeight - head) / ROW_HEIGHT), 1));
  });
  useLayoutEffect(() => {
    if (scroller.current?.scrollTop) scroller.current.scrollTop = 0;
  }, [paging.listing]);
  const follow = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    const hidden = Math.max(page.count - paging.visible, 0);
    paging.scrollTo(Math.round((scrollTop / Math.max(scrollHeight - clientHeight, 1)) * hidden));
  };
  const height = headHeight + Math.min(page.count * ROW_HEIGHT, TALLEST);
  return (
    <section
      class={isCards ? "rows cards" : "rows"}
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      aria-label={`Rows of ${grid.label}`}
      onScroll={(event) => isCards || follow(event.currentTarget)}
    >
      <div style={isCards ? undefined : { height: `${height}px` }}>
        <Grid page={page} {...grid} />
      </div>
      {isCards && page.count > page.rows.length && <Pager page={page} paging={paging} />}
    </section>
  );
}

export function Rows({ paging, ...grid }: GridProps & { paging: Paging }): JSX.Element | null {
  const { page } = paging;
  if (!page) return null;
  if (page.count === 0) return <p class="muted nothing">None.</p>;
  return <Fitted key={page.headings.join()} page={page} paging={paging} {...grid} />;
}
