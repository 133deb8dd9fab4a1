// Saves the series in view as CSV, which can be larger than the trace. It is made in parts, so the page stays alive.
import type { Tab } from "../../state/tab.ts";
import { fileName, save } from "./deliver.tsx";

const SUFFIX = "series.csv";
const ROWS_PER_PART = 250_000;
/** About 100 MB. A download is held whole by the browser; a file that the user picks is not. */
const MAX_HELD_ROWS = 2_000_000;

declare const showSaveFilePicker:
  | ((options: { suggestedName: string }) => Promise<FileSystemFileHandle>)
  | undefined;

/** Nothing where the browser has no picker, or allows this frame none. */
async function pickedFile(tab: Tab): Promise<WritableStream<Blob> | undefined> {
  if (typeof showSaveFilePicker === "undefined") return undefined;
  try {
    const file = await showSaveFilePicker({ suggestedName: fileName(tab, SUFFIX) });
    return await file.createWritable();
  } catch (error) {
    if (error instanceof DOMException && error.name === "SecurityError") return undefined;
    throw error;
  }
}

function download(tab: Tab): WritableStream<Blob> {
  const parts: Blob[] = [];
  return new WritableStream({
    write: (part) => void parts.push(part),
    close: () => save(tab, new Blob(parts), SUFFIX),
  });
}

/** Rejects with an AbortError if it is cancelled, and then leaves no file. */
export async function saveSeriesCsv(
  tab: Tab,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const { rows, part } = await tab.seriesCsv();
  const output = (rows > MAX_HELD_ROWS && (await pickedFile(tab))) || download(tab);
  let first = 0;
  const pull = async (parts: ReadableStreamDefaultController<Blob>): Promise<void> => {
    parts.enqueue(await part(first, ROWS_PER_PART));
    first += ROWS_PER_PART;
    if (first >= rows) parts.close();
    else onProgress(first / rows);
  };
  await new ReadableStream({ pull }).pipeTo(output, { signal });
}
