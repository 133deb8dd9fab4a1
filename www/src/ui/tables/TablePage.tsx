import type { ComponentChildren, JSX } from "preact";
import type { Arrangement, Row, TableInfo } from "../../engine/protocol.ts";
import { withOptions } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { PageBar } from "../details/PageBar.tsx";
import { useKept } from "../hooks.ts";
import { attempt } from "../Toast.tsx";
import { counted } from "../words.ts";
import { CopyButtons } from "./CopyButtons.tsx";
import { usePage } from "./paging.ts";
import { Rows } from "./Rows.tsx";

function showOnChart(tab: Tab, { range }: Row): void {
  if (!range) return;
  const margin = Math.max(
    (range[1] - range[0]) / 4,
    range[0] === range[1] ? tab.whole.peek()[1] / 100 : 0,
  );
  attempt(tab.select(range));
  tab.zoomTo([range[0] - margin, range[1] + margin]);
  document.querySelector(".charts")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** A column, with a minus before it if it descends. */
function parseSort(text: string): Arrangement["sort"] {
  return /^-?\d{1,3}$/.test(text) ? [Math.abs(Number(text)), text.startsWith("-")] : null;
}

interface Props {
  tab: Tab;
  table: TableInfo;
  followsRange: boolean;
  /** Controls of its own. */
  children?: ComponentChildren;
}

export function TablePage({
  tab,
  table: { id, title, about },
  followsRange,
  children,
}: Props): JSX.Element {
  const [sortText, setSort] = useKept(tab, `${id}.sort`);
  const [filter, setFilter] = useKept(tab, `${id}.filter`);
  const sort = parseSort(sortText);
  const table: Arrangement = { id, sort, filter };
  const paging = usePage((first, count) => tab.ask("table", { table, first, count }), table, [
    tab.view.value.options,
    tab.reads.value,
  ]);
  const count = paging.page?.count ?? 0;
  // Figures first descend and names first ascend; a third click restores the table's own order.
  const sortBy = (column: number, isFigure: boolean): void => {
    const isSorted = sort?.[0] === column;
    const descends = isSorted ? !isFigure : isFigure;
    setSort(isSorted && sort[1] !== isFigure ? "" : `${descends ? "-" : ""}${column}`);
  };
  const showAll = (): void => attempt(tab.change((view) => withOptions(view, { top: ["0"] })));
  const choose = (row: Row): void => {
    // The range that this selects must not take the table away.
    tab.keep({ page: id });
    showOnChart(tab, row);
  };
  return (
    <div id={`table-${id}`} class="table">
      <PageBar>
        {children}
        {(count > 3 || filter) && (
          <input
            type="search"
            placeholder="Filter"
            aria-label={`Filter ${title}`}
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
        {count > 0 && <CopyButtons tab={tab} title={title} table={table} />}
      </PageBar>
      <Rows label={title} paging={paging} sort={sort} onSort={sortBy} onChoose={choose} />
      {paging.page && (
        <p class="page-foot">
          <b>
            {paging.page.notice ?? counted(count, "row")}
            {tab.selection.value &&
              (followsRange ? ", in the selected range" : ", of the whole trace")}
            .
          </b>{" "}
          {paging.page.notice && (
            <>
              <button type="button" class="link" onClick={showAll}>
                Show all rows
              </button>{" "}
            </>
          )}
          {about}
        </p>
      )}
    </div>
  );
}
