import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Arrangement, Row, TableInfo } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { showDialog } from "../Dialog.tsx";
import { download } from "../share/deliver.tsx";
import { WikiDialog } from "../share/WikiDialog.tsx";
import { attempt } from "../Toast.tsx";
import { counted } from "../words.ts";
import { Rows, usePage } from "./Rows.tsx";

const VISIBLE_ROWS = 15;
const TABLES_PER_FRAME = 1;
const MAX_NARROW_COLUMNS = 5;

function showOnChart(tab: Tab, { range }: Row): void {
  if (!range) return;
  const margin = Math.max(
    (range[1] - range[0]) / 4,
    range[0] === range[1] ? tab.whole.peek()[1] / 100 : 0,
  );
  attempt(tab.select(range));
  tab.zoomTo([range[0] - margin, range[1] + margin]);
  document.querySelector(".charts")?.scrollIntoView({ behavior: "smooth" });
}

function TableCard({
  tab,
  table: { id, title, about, columns, follows_range },
}: {
  tab: Tab;
  table: TableInfo;
}): JSX.Element {
  const [table, arrange] = useState<Arrangement>({ id, sort: null, filter: "" });
  const paging = usePage(
    (first, count) => tab.ask("table", { table, first, count }),
    VISIBLE_ROWS,
    table,
    [tab.view.value.options, tab.reads.value],
  );
  const count = paging.page?.count ?? 0;
  const sortBy = (column: number, isFigure: boolean): void => {
    const { sort } = table;
    if (sort?.[0] !== column) arrange({ ...table, sort: [column, isFigure] });
    else arrange({ ...table, sort: sort[1] === isFigure ? [column, !isFigure] : null });
  };
  return (
    <section
      id={`table-${id}`}
      class={columns > MAX_NARROW_COLUMNS ? "card table wide" : "card table"}
      tabIndex={-1}
      aria-label={title}
    >
      <header>
        <h3>{title}</h3>
        <span class="muted">
          {counted(count, "row")}
          {follows_range && tab.selection.value ? ", in the selected range" : ""}
        </span>
        {(count > 3 || table.filter) && (
          <input
            type="search"
            placeholder="Filter"
            aria-label={`Filter ${title}`}
            value={table.filter}
            onInput={(event) => arrange({ ...table, filter: event.currentTarget.value })}
          />
        )}
        {count > 0 && (
          <div class="buttons">
            <button
              type="button"
              class="quiet"
              aria-label={`Copy ${title}`}
              onClick={() => showDialog(<WikiDialog tab={tab} table={table} />)}
            >
              Copy
            </button>
            <button
              type="button"
              class="quiet"
              aria-label={`CSV of ${title}`}
              onClick={() => attempt(download(tab, { table_csv: table }, `${id}.csv`))}
            >
              CSV
            </button>
          </div>
        )}
      </header>
      {about && count > 0 && <p class="about muted">{about}</p>}
      <Rows
        label={title}
        paging={paging}
        sort={table.sort}
        onSort={sortBy}
        onChoose={(row) => showOnChart(tab, row)}
      />
    </section>
  );
}

export function TableGrid({ tab, tables }: { tab: Tab; tables: TableInfo[] }): JSX.Element {
  // A few for each frame, so that laying them out never blocks the page.
  const [mounted, setMounted] = useState(TABLES_PER_FRAME);
  useEffect(() => {
    if (mounted < tables.length) setMounted(mounted + TABLES_PER_FRAME);
  }, [mounted, tables.length]);
  return (
    <div class="tables">
      {tables.slice(0, mounted).map((table) => (
        <TableCard key={table.id} tab={tab} table={table} />
      ))}
    </div>
  );
}
