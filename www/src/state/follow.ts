// Follow: keeps a tab current while its file or address is still being written.
import { signal } from "@preact/signals";
import { Engine } from "../engine/client.ts";
import { jobNamed } from "../engine/planned.ts";
import type { Bundle, Job, NamedFile } from "../engine/protocol.ts";
import { caughtUp, tailOfHandle, tails } from "../intake/growing.ts";
import { messageOf, type Tab } from "./tab.ts";

const MIN_PAUSE_MS = 2000;
/** Each change reads the whole trace again, so a large one is looked at less often. */
const PAUSE_PER_READ = 4;

export interface Following {
  readonly stop: AbortController;
  /** Why the last look failed, if it did. The tab then keeps what it had. */
  readonly trouble?: string;
}

export const followed = signal<ReadonlyMap<Tab, Following>>(new Map());

function set(tab: Tab, following: Following | null): void {
  const others = [...followed.peek()].filter(([other]) => other !== tab);
  followed.value = new Map(following ? [...others, [tab, following]] : others);
}

const filesOf = (tab: Tab): NamedFile[] => tab.bundles.flatMap((bundle) => bundle.files);

/** A file that was picked, not dropped, has no handle until the user picks it once more. */
const canPickAgain = (tab: Tab): boolean =>
  window.showOpenFilePicker !== undefined &&
  window === top &&
  filesOf(tab).length === 1 &&
  filesOf(tab)[0]?.blob instanceof File;

export const canFollow = (tab: Tab): boolean =>
  tab.mode === "single" && (filesOf(tab).some(({ blob }) => tails.has(blob)) || canPickAgain(tab));

async function pickAgain({ name, blob }: NamedFile): Promise<void> {
  const [handle] = (await window.showOpenFilePicker?.()) ?? [];
  if (handle?.name !== name) throw new Error(`to follow ${name}, choose that same file again`);
  tails.set(blob, tailOfHandle(handle));
}

async function current(file: NamedFile): Promise<NamedFile> {
  const tail = tails.get(file.blob);
  if (!tail) return file;
  // The File that was dropped has become unreadable if it grew.
  const blob = await caughtUp(file.blob instanceof File ? new Blob() : file.blob, tail);
  tails.set(blob, tail);
  return blob === file.blob ? file : { name: file.name, blob };
}

async function jobIn(bundles: Bundle[], tab: Tab): Promise<Job> {
  // The tab's own worker is gone if its file could not be read.
  const engine = Engine.take();
  const plans = await Promise.all(
    bundles.map((bundle) => engine.call("plan", bundle, tab.view.value.options)),
  ).finally(() => engine.end());
  const traces = plans.flat().flatMap((group) => group.traces);
  return jobNamed(tab.name.value, traces);
}

async function catchUp(tab: Tab): Promise<void> {
  const before = filesOf(tab);
  const bundles = await Promise.all(
    tab.bundles.map(async (bundle) => ({
      ...bundle,
      files: await Promise.all(bundle.files.map(current)),
    })),
  );
  if (bundles.flatMap(({ files }) => files).every((file, index) => file === before[index])) return;
  await tab.update([{ ...(await jobIn(bundles, tab)), symbols: tab.jobs[0]?.symbols ?? [] }]);
  tab.bundles = bundles;
}

export function unfollow(tab: Tab): void {
  followed.peek().get(tab)?.stop.abort();
  set(tab, null);
}

export async function follow(tab: Tab): Promise<void> {
  const [first] = filesOf(tab);
  if (first && !filesOf(tab).some(({ blob }) => tails.has(blob))) await pickAgain(first);
  const stop = new AbortController();
  set(tab, { stop });
  tab.aborter.signal.addEventListener("abort", () => unfollow(tab), { signal: stop.signal });
  while (!stop.signal.aborted) {
    const startedAt = performance.now();
    const trouble = await catchUp(tab).then(() => undefined, messageOf);
    if (!stop.signal.aborted) set(tab, { stop, trouble });
    const pause = Math.max(MIN_PAUSE_MS, (performance.now() - startedAt) * PAUSE_PER_READ);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
