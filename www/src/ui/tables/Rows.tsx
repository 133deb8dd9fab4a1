// A table that holds only the rows in view, and asks the worker for others as it scrolls.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Arrangement, Page, Row } from "../../engine/protocol.ts";
import { useAnswer } from "../hooks.ts";
import { Icon } from "../Icon.tsx";

const ROW_HEIGHT = 26;
/** Browsers cap an element's height, so past this a pixel of scrolling is worth more. */
const TALLEST = 8_000_000;

export interface Paging {
  page: Page | undefined;
  visible: number;
  listing: string;
  scrollTo(first: number): void;
}

/** The rows are asked for again when `inputs` change, and from the top when `listing` does. */
export function usePage(
  ask: (first: number, count: number) => Promise<Page>,
  visible: number,
  listing: unknown,
  inputs: unknown[],
): Paging {
  const key = JSON.stringify(listing);
  const [scrolled, setScrolled] = useState({ key, first: 0 });
  const first = scrolled.key === key ? scrolled.first : 0;
  const page = useAnswer(() => ask(first, visible), [key, first, ...inputs]);
  return { page, visible, listing: key, scrollTo: (row) => setScrolled({ key, first: row }) };
}

interface Props {
  label: string;
  paging: Paging;
  sort?: Arrangement["sort"];
  onSort?(column: number, isFigure: boolean): void;
  /** For rows that have a range or can be opened. */
  onChoose(row: Row): void;
}

/** Paths differ at their end, so one that does not fit loses its start. */
function Text({ text }: { text: string }): JSX.Element {
  if (!text.includes("/") || text.includes(" ")) return <span>{text}</span>;
  return (
    <span class="path">
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
}

function FirstCell({
  row,
  text,
  onChoose,
}: {
  row: Row;
  text: string;
  onChoose(row: Row): void;
}): JSX.Element {
  const { branch, range } = row;
  const indent = branch
    ? { paddingLeft: `${branch.depth * 14 + (branch.is_open === null ? 16 : 0)}px` }
    : undefined;
  if (!range && !branch) return <Text text={text} />;
  if (!range && branch?.is_open === null) return <span style={indent}>{text}</span>;
  return (
    <button
      type="button"
      class={range ? "link" : "branch"}
      style={indent}
      aria-expanded={branch?.is_open ?? undefined}
      onClick={() => onChoose(row)}
    >
      {branch && <Icon name={branch.is_open ? "down" : "right"} />}
      {text || "(no name)"}
    </button>
  );
}

export function Rows({
  label,
  paging: { page, visible, listing, scrollTo },
  sort,
  onSort,
  onChoose,
}: Props): JSX.Element | null {
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (scroller.current?.scrollTop) scroller.current.scrollTop = 0;
  }, [listing]);
  if (!page) return null;
  const { headings, rows, count, first, bars, notice } = page;
  const hidden = Math.max(count - visible, 0);
  const travel = Math.min(hidden * ROW_HEIGHT, TALLEST);
  const sortedAs = (column: number) =>
    sort?.[0] === column ? (sort[1] ? "descending" : "ascending") : undefined;
  const cellClass = (column: number): string => (headings[column]?.[1] ? "figure" : "text");
  return (
    <>
      {notice && (
        <p class="notice" role="status">
          {notice}
        </p>
      )}
      {count === 0 && !notice && <p class="muted nothing">None.</p>}
      {count > 0 && (
        <section
          class="rows"
          ref={scroller}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          aria-label={`Rows of ${label}`}
          onScroll={({ currentTarget }) =>
            scrollTo(Math.round((currentTarget.scrollTop / Math.max(travel, 1)) * hidden))
          }
          style={{ "--rows": rows.length + 1, "--travel": `${travel}px` }}
        >
          <div>
            <table aria-label={label} aria-rowcount={count + 1}>
              <thead>
                <tr>
                  {headings.map(([heading, isFigure], column) => (
                    <th
                      key={column}
                      class={cellClass(column)}
                      aria-sort={sortedAs(column)}
                      colSpan={column === bars ? 2 : 1}
                    >
                      {onSort ? (
                        <button type="button" onClick={() => onSort(column, isFigure)}>
                          {heading}
                        </button>
                      ) : (
                        heading
                      )}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map((row, index) => (
                  <tr key={index} aria-rowindex={first + index + 2}>
                    {row.cells.map(([text, exact], column) => (
                      <>
                        {column === bars && (
                          <td class="bar">
                            <div
                              class={row.bar < 0 ? "negative" : ""}
                              style={{ width: `${Math.abs(row.bar) * 100}%` }}
                            />
                          </td>
                        )}
                        <td class={cellClass(column)} title={exact}>
                          {column === 0 ? (
                            <FirstCell row={row} text={text} onChoose={onChoose} />
                          ) : (
                            <Text text={text} />
                          )}
                        </td>
                      </>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </section>
      )}
    </>
  );
}
