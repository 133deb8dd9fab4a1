// The rows in view, with their headings.
import type { JSX } from "preact";
import type { Arrangement, Page, Row } from "../../engine/protocol.ts";
import { Icon } from "../Icon.tsx";
import { Name } from "../Name.tsx";

/** Text up to this many characters is never cut. */
const SHORT_TEXT = 16;
const INDENT = 14;

export interface GridProps {
  label: string;
  sort?: Arrangement["sort"];
  onSort?(column: number, isFigure: boolean): void;
  /** For rows that have a range or can be opened. */
  onChoose(row: Row): void;
}

function FirstCell({
  row,
  name,
  onChoose,
}: {
  row: Row;
  name: JSX.Element;
  onChoose(row: Row): void;
}): JSX.Element {
  const { branch, range } = row;
  if (!range && !branch) return name;
  const isLeaf = branch?.is_open === null;
  const indent = { paddingLeft: `${(branch?.depth ?? 0) * INDENT + (isLeaf ? 16 : 0)}px` };
  if (!range && isLeaf)
    return (
      <span class="branch" style={indent}>
        {name}
      </span>
    );
  return (
    <button
      type="button"
      class={range ? "link" : "branch"}
      style={indent}
      aria-expanded={branch?.is_open ?? undefined}
      onClick={() => onChoose(row)}
    >
      {branch && <Icon name={branch.is_open ? "down" : "right"} />}
      {name}
    </button>
  );
}

/** Figures take the room that they need, long text gives way, and the bars get what is left. */
function tracksOf({ headings, rows, bars }: Page, texts: string[][]): string {
  const track = ([, isFigure]: Page["headings"][number], column: number): string => {
    const isTree = column === 0 && rows.some((row) => row.branch);
    const isLong = !isFigure && texts[column]?.some((text) => text.length > SHORT_TEXT);
    if (isTree) return "minmax(36ch, 2fr)";
    if (isLong) return `minmax(${SHORT_TEXT + 3}ch, auto)`;
    return `${column === bars ? "minmax(48px, 1fr) " : ""}minmax(min-content, auto)`;
  };
  return headings.map(track).join(" ");
}

export function Grid({
  page,
  label,
  sort,
  onSort,
  onChoose,
}: GridProps & { page: Page }): JSX.Element {
  const { headings, rows, count, first, bars } = page;
  const texts = headings.map((_, column) => rows.map((row) => row.cells[column]?.[0] ?? ""));
  const sortedAs = (column: number) =>
    sort?.[0] === column ? (sort[1] ? "descending" : "ascending") : undefined;
  const isFigure = (column: number): boolean => headings[column]?.[1] ?? false;
  const cellClass = (column: number): string => (isFigure(column) ? "figure" : "text");
  const content = (row: Row, text: string, column: number): JSX.Element | string => {
    const name = (
      <Name
        text={text || (column === 0 ? "(no name)" : "")}
        among={isFigure(column) ? [] : (texts[column] ?? [])}
      />
    );
    if (column === 0) return <FirstCell row={row} name={name} onChoose={onChoose} />;
    return isFigure(column) ? text : name;
  };
  return (
    <table
      aria-label={label}
      aria-rowcount={count + 1}
      style={{ "--tracks": tracksOf(page, texts) }}
    >
      <thead>
        <tr>
          {headings.map(([heading], column) => (
            <th
              key={column}
              class={cellClass(column)}
              aria-sort={sortedAs(column)}
              colSpan={column === bars ? 2 : 1}
            >
              {onSort ? (
                <button type="button" onClick={() => onSort(column, isFigure(column))}>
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
                <td
                  class={text.length > SHORT_TEXT ? `${cellClass(column)} long` : cellClass(column)}
                  title={exact}
                  data-label={text && headings[column]?.[0]}
                >
                  {content(row, text, column)}
                </td>
              </>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
