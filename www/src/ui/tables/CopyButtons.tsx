import type { JSX } from "preact";
import type { Excerpt } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { showTraceDialog } from "../Dialog.tsx";
import { download } from "../share/deliver.tsx";
import { WikiDialog } from "../share/WikiDialog.tsx";
import { attempt } from "../Toast.tsx";

export function CopyButtons({
  tab,
  title,
  table,
}: {
  tab: Tab;
  title: string;
  table: Excerpt;
}): JSX.Element {
  return (
    <>
      <button
        type="button"
        class="quiet"
        aria-label={`Copy ${title}`}
        onClick={() => showTraceDialog(<WikiDialog tab={tab} table={table} />)}
      >
        Copy
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={`CSV of ${title}`}
        onClick={() =>
          attempt(download(tab, { table_csv: table }, `${"id" in table ? table.id : "tree"}.csv`))
        }
      >
        CSV
      </button>
    </>
  );
}
