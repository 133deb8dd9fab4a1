import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { savedPairs } from "../../state/link.ts";
import { viewerText } from "../../state/page.ts";
import { messageOf, type Tab } from "../../state/tab.ts";
import { activeTab } from "../../state/workspace.ts";
import { Dialog } from "../Dialog.tsx";
import { sentence } from "../words.ts";
import { download, save } from "./deliver.tsx";
import { pictureOf } from "./png.ts";
import { saveSeriesCsv } from "./series-csv.ts";

function Exports({ tab }: { tab: Tab }): JSX.Element {
  const [status, setStatus] = useState("");
  const run = (work: () => Promise<unknown>) => (): void => {
    setStatus("Preparing…");
    work().then(
      (remark) => setStatus(typeof remark === "string" ? remark : "Saved."),
      (error) => setStatus(sentence(messageOf(error))),
    );
  };
  const [writing, setWriting] = useState<{ share: number; aborter: AbortController }>();
  const saveSeries = async (): Promise<string | undefined> => {
    const aborter = new AbortController();
    const onProgress = (share: number): void => {
      if (!aborter.signal.aborted) setWriting({ share, aborter });
    };
    try {
      await saveSeriesCsv(tab, onProgress, aborter.signal);
      return undefined;
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return "Cancelled.";
      throw error;
    } finally {
      aborter.abort();
      setWriting(undefined);
    }
  };
  const saveReport = async (isStatic: boolean): Promise<string | undefined> => {
    const link = savedPairs(tab.link());
    const isWhole = await download(
      tab,
      { report: { viewer: isStatic ? null : viewerText(), link } },
      "report.html",
    );
    return isWhole || isStatic
      ? undefined
      : "Saved as a static report, since the trace is over 128 MiB compressed.";
  };
  return (
    <>
      <h3>Report</h3>
      <p>
        One HTML file that opens anywhere. With scripts off it shows the findings, charts and
        tables; with scripts on it is this viewer, at this view.
      </p>
      <p class="notice">
        The file carries the whole trace, including any command lines and page titles in it. A
        static report carries only the findings, charts and tables; so does any report of a trace
        over 128 MiB compressed.
      </p>
      <div class="buttons">
        <button type="button" class="primary" onClick={run(() => saveReport(false))}>
          Save report
        </button>
        <button type="button" onClick={run(() => saveReport(true))}>
          Save static report
        </button>
      </div>
      <h3>Pictures and data</h3>
      <div class="buttons">
        <button
          type="button"
          onClick={run(async () => save(tab, await pictureOf(tab), "chart.png"))}
        >
          PNG
        </button>
        <button type="button" onClick={run(() => download(tab, { svg: {} }, "chart.svg"))}>
          SVG
        </button>
        <button type="button" disabled={writing !== undefined} onClick={run(saveSeries)}>
          CSV of the series in view
        </button>
        <button type="button" onClick={run(() => download(tab, { json: {} }, "report.json"))}>
          JSON report
        </button>
        {tab.outline.value?.tables.some(({ id }) => id === "functions") && (
          <button type="button" onClick={run(() => download(tab, { folded: {} }, "stacks.folded"))}>
            Folded stacks
          </button>
        )}
      </div>
      {writing && (
        <div class="buttons">
          <progress aria-label="Writing the CSV" value={writing.share} />
          <button type="button" onClick={() => writing.aborter.abort()}>
            Cancel
          </button>
        </div>
      )}
      <p class="muted" role="status">
        {status || "Each table has its own CSV button."}
      </p>
    </>
  );
}

/** Of the trace on show, also if that was dropped while the dialog was open. */
export function ExportDialog(): JSX.Element {
  const tab = activeTab.value;
  const isReady = tab?.outline.value && !tab.failure.value;
  return (
    <Dialog title="Save or export">
      <p class="muted">{isReady ? tab.name.value : "There is nothing to save yet."}</p>
      {isReady && <Exports key={tab} tab={tab} />}
    </Dialog>
  );
}
