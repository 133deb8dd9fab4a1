// Holds one tab's traces. Ending the worker cancels a load and gives all of its memory back.
import init, {
  find_symbols,
  memory_bytes,
  plan,
  prescan,
  TabEngine,
} from "../../wasm/highwater.js";
import { failureOf, isTrap } from "./failure.ts";
import { type Glance, glanceAt } from "./glancing.ts";
import { inflatedBatches, inflateWithHelper, MIN_INFLATED_BYTES } from "./inflating.ts";
import { replaceUnreadableBlobs, unpackBlobs } from "./memory-blobs.ts";
import { MIN_PRESCANNED_BYTES, readWithHelpers } from "./prescanning.ts";
import type {
  Call,
  Job,
  NamedFile,
  Plan,
  Planned,
  PlannedTrace,
  Program,
  Reply,
  WorkerMethods,
} from "./protocol.ts";
import { ReadAhead, readChunks } from "./reading.ts";

const PROGRESS_INTERVAL_MS = 80;
/** Enough to show whether a file is compressed or in another encoding. */
const OPENING_BYTES = 4 << 10;

const needsBytes = replaceUnreadableBlobs();
let program: Program;
let engine: TabEngine;
let batches: ReturnType<typeof inflatedBatches> | undefined;
const glancesAhead = new Map<number, Promise<Glance[]>[]>();
let bytesRead = 0;
let lastReported = 0;

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

function advance(bytes: number): void {
  bytesRead += bytes;
  if (performance.now() - lastReported < PROGRESS_INTERVAL_MS) return;
  lastReported = performance.now();
  reply({ bytesRead });
}

const feed = (blob: Blob): Promise<void> =>
  readChunks(blob, (chunk) => {
    engine.feed(chunk);
    advance(chunk.length);
  });

async function feedCompressed(blob: Blob): Promise<void> {
  const before = bytesRead;
  const isDone = await inflateWithHelper(blob, program, ([content, taken]) => {
    engine.feed_inflated(content);
    advance(before + taken - bytesRead);
  });
  if (isDone) return;
  bytesRead = before;
  return feed(blob);
}

async function feedLarge(blob: Blob, format: string): Promise<void> {
  await feed(blob.slice(0, OPENING_BYTES));
  const rest = blob.slice(OPENING_BYTES);
  if (!engine.takes_prescanned()) return feed(rest);
  const take = (slice: Blob, chunks: Uint8Array[]): void => {
    for (const chunk of chunks) engine.feed_prescanned(chunk);
    advance(slice.size);
  };
  return readWithHelpers(rest, { program, format, read: feed, take });
}

async function readStreams(blobs: Blob[], format: string): Promise<void> {
  for (const blob of blobs) {
    if (needsBytes) await feed(blob);
    else if (blob.size >= MIN_INFLATED_BYTES && engine.takes_inflated()) await feedCompressed(blob);
    else await (blob.size >= MIN_PRESCANNED_BYTES ? feedLarge(blob, format) : feed(blob));
    engine.end_file();
  }
  engine.end_job();
}

async function read({ ticket, blobs }: Job, options: string): Promise<void> {
  const toRefill = new Set<ReadAhead>();
  const files = blobs.map((blob) => new ReadAhead(blob, toRefill));
  if (engine.begin_job(JSON.stringify(ticket), files, options))
    return readStreams(blobs, ticket.format);
  for (let bytes: number | undefined = 0; bytes !== undefined; bytes = engine.step()) {
    advance(bytes);
    for (const file of toRefill) await file.refill();
  }
  for (const file of files) file.close();
}

const namesOf = (files: NamedFile[]): string[] => files.map((file) => file.name);
const blobsOf = (files: NamedFile[]): Blob[] => files.map((file) => file.blob);
const named = (names: string[], blobs: Blob[]): NamedFile[] =>
  blobs.map((blob, index) => ({ name: names[index] ?? "", blob }));

const methods: WorkerMethods = {
  async start(given) {
    await init({ module_or_path: given.module });
    [program, engine] = [given, new TabEngine()];
    return needsBytes;
  },
  glanceAhead(key, blobs, fileCount) {
    glancesAhead.set(key, [...(glancesAhead.get(key) ?? []), glanceAt(blobs, fileCount, advance)]);
  },
  async plan({ folder, files }, options, maxTraces = 2 ** 31, key = 0) {
    const found: Blob[] = [];
    const batches = glancesAhead.get(key) ?? [glanceAt(blobsOf(files), files.length, advance)];
    glancesAhead.delete(key);
    const glances = (await Promise.all(batches)).flat();
    const plans: Plan[] = JSON.parse(
      plan(folder, namesOf(files), glances, JSON.stringify(options), maxTraces, found),
    );
    const take = (names: string[]): NamedFile[] => named(names, found.splice(0, names.length));
    const withFiles = (planned: PlannedTrace): Planned =>
      "ticket" in planned
        ? { ...planned, blobs: blobsOf(take(planned.ticket.files)), symbols: take(planned.symbols) }
        : planned;
    return plans.map(({ link, traces, symbols }) => ({
      link,
      traces: traces.map(withFiles),
      symbols: take(symbols),
    }));
  },
  async findSymbols({ folder, files }) {
    const found: Blob[] = [];
    const glances = await glanceAt(blobsOf(files), files.length, () => {});
    return named(find_symbols(folder, namesOf(files), glances, found), found);
  },
  async load(jobs, options, mode) {
    bytesRead = 0;
    for (const job of jobs) {
      await read(job, JSON.stringify(options));
      engine.add_symbols(namesOf(job.symbols), blobsOf(job.symbols));
    }
    reply({ bytesRead });
    engine.analyse(JSON.stringify(mode));
    return memory_bytes();
  },
  async prescan(format, slice) {
    const chunks: Uint8Array[] = [];
    await readChunks(slice, (chunk) => chunks.push(prescan(format, chunk)));
    return chunks;
  },
  async inflate(file) {
    batches ??= inflatedBatches(file);
    return (await batches.next()).value;
  },
  ask: (context, question) =>
    JSON.parse(engine.ask(JSON.stringify(context), JSON.stringify(question))),
  draw: (context, layer) => engine.draw(JSON.stringify(context), JSON.stringify(layer)),
  export: (context, what) =>
    engine.export(JSON.stringify(context), JSON.stringify(what)) as [Blob, boolean],
};

self.onmessage = async ({ data: { id, method, parameters } }: MessageEvent<Call>) => {
  try {
    const result: unknown = await Reflect.apply(
      methods[method],
      undefined,
      needsBytes ? await unpackBlobs(parameters) : parameters,
    );
    const buffers = [result].flat().flatMap((it) => (it instanceof Uint8Array ? [it.buffer] : []));
    reply({ id, result }, buffers);
  } catch (error) {
    reply({ id, error: failureOf(error), isFatal: isTrap(error) });
  }
};
