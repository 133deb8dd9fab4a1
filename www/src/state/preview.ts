// While a trace loads, a second worker reads its start, so that there is a chart at once.
import { isJob } from "../engine/planned.ts";
import type { Job } from "../engine/protocol.ts";
import { BLANK_LINK, withRange } from "./link.ts";
import { type Progress, Tab } from "./tab.ts";

/** A smaller trace is drawn whole about as soon. */
const MIN_TRACE_BYTES = 1 << 20;
/** Below this, only a trace that proves slow, such as a compressed one, gets a preview. */
const LARGE_BYTES = 16 << 20;
const SLOW_MS = 100;
/** Compressed, even this is tens of thousands of events. */
const FIRST_BYTES = 64 << 10;
/** While a start gives no chart, one this many times as long is tried. */
const LENGTHENING = 8;
/** A smaller file of a folder, or a smaller gain in a download, is not worth cutting or reading. */
const SMALL_BYTES = 512 << 10;
const MAX_BYTES = 1 << 30;
const MIN_PAUSE_MS = 1000;
/** Later previews take at most a fifth of one core's time. */
const PAUSE_PER_READ = 4;
const RETRY_MS = 15;

export interface Preview {
  readonly tab: Tab;
  readonly bytes: number;
}

/** The same share of each file. Small ones, such as a folder's metadata, stay whole. */
function startOf(job: Job, share: number): Job {
  const least = job.blobs.length > 1 ? SMALL_BYTES : 0;
  const cut = (blob: Blob): Blob => blob.slice(0, Math.max(blob.size * share, least));
  return { ...job, blobs: job.blobs.map(cut), symbols: [] };
}

/** How much to read next, or 0 if that would gain nothing. */
function worthReading(progress: Progress, tried: number, hasChart: boolean): number {
  const { doing, bytes, bytesRead, startedAt } = progress;
  if (doing === "Downloading") return bytesRead >= tried + SMALL_BYTES ? bytesRead : 0;
  // From a third on, the whole would be there almost as soon.
  if (doing !== "Reading" || bytes < MIN_TRACE_BYTES || bytesRead > bytes / 3) return 0;
  if (bytes < LARGE_BYTES && performance.now() - startedAt < SLOW_MS) return 0;
  const first = Math.min(FIRST_BYTES, Math.floor(bytes / 32));
  const longer = hasChart ? bytesRead : Math.min(tried * LENGTHENING, bytesRead);
  const wanted = tried === 0 ? first : longer;
  return wanted > tried ? wanted : 0;
}

async function read(part: Tab, whole: Tab, progress: Progress, bytes: number): Promise<void> {
  const arrived = progress.arrived?.();
  const jobs = arrived
    ? (await part.engine.call("plan", { files: [arrived] }, whole.origin.link.view.options))
        .flatMap((group) => group.traces)
        .filter(isJob)
    : whole.jobs.map((job) => startOf(job, bytes / progress.bytes));
  const view = withRange(whole.origin.link.view, null);
  await part.load(jobs.slice(0, 1), "single", { ...BLANK_LINK, view });
}

/** Calls `show` with ever more of the trace until `signal` is aborted, which closes what was shown. */
export async function keepPreviewing(
  whole: Tab,
  show: (preview: Preview) => void,
  signal: AbortSignal,
): Promise<void> {
  let shown: Preview | undefined;
  let tried = 0;
  while (!signal.aborted) {
    const [progress, startedAt] = [whole.progress.peek(), performance.now()];
    const bytes = progress ? worthReading(progress, tried, shown !== undefined) : 0;
    let pause = RETRY_MS;
    if (progress && bytes > 0 && bytes <= MAX_BYTES) {
      const part = new Tab(whole.name.peek(), whole.origin);
      part.isPreview = true;
      signal.addEventListener("abort", () => part.close(), { signal: part.aborter.signal });
      // A start may hold too little to read. Whatever is really wrong, the whole will say.
      await read(part, whole, progress, bytes).catch(() => {});
      tried = bytes;
      if (!signal.aborted && part.outline.peek()?.panels.length) {
        const earlier = shown;
        shown = { tab: part, bytes };
        show(shown);
        setTimeout(() => earlier?.tab.close());
      } else part.close();
      const cost = performance.now() - startedAt;
      pause = shown ? Math.max(MIN_PAUSE_MS, cost * PAUSE_PER_READ) : cost;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
