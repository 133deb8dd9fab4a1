// One open trace, or one comparison: its worker, and how the user is looking at it.
import { batch, computed, signal } from "@preact/signals";
import { Engine } from "../engine/client.ts";
import { Refused } from "../engine/failure.ts";
import type {
  Bundle,
  Context,
  Export,
  Failure,
  Job,
  Layer,
  Mode,
  NamedFile,
  Outline,
  Questions,
  Span,
} from "../engine/protocol.ts";
import {
  BLANK_LINK,
  isFetched,
  type Link,
  namesTraces,
  type Pane,
  type Source,
  type View,
  withoutRunPrefix,
  withRange,
} from "./link.ts";
import { isAboutTime, stretched, stretchedSpan } from "./retime.ts";
import { chosenTheme, isDark } from "./theme.ts";

const SHORTEST_ZOOM_NS = 10;

export interface Progress {
  doing: "Opening" | "Downloading" | "Reading";
  bytesRead: number;
  /** 0 where it is not known. */
  bytes: number;
  startedAt: number;
  /** What has come of a download. */
  arrived?: () => NamedFile;
}

/** What the tabs of one drop, link or message have in common. */
export interface Origin {
  readonly link: Link;
  /** Its traces are those of the saved report that this page is. */
  readonly isThisReport?: boolean;
  /** Takes binaries that came with no trace, once their tab has closed. */
  readonly takeSymbols?: (files: NamedFile[]) => void;
  /** The window and origin that sent the traces, which alone may read them back. */
  readonly sender?: readonly [MessageEventSource, string];
}

/** Gives the view to show, once the length of the trace is known. */
type Settle = (duration: number) => Pick<Link, "view" | "zoom">;

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export class Tab {
  readonly name = signal("");
  readonly progress = signal<Progress | null>(null);
  readonly failure = signal<string | null>(null);
  /** The failure in parts, where the crate gave it. */
  refusal: Failure | undefined;
  readonly outline = signal<Outline | null>(null);
  readonly view = signal<View>(BLANK_LINK.view);
  readonly zoom = signal<Span | null>(null);
  readonly pane = signal<Pane>({});
  readonly highlight = signal<string | null>(null);
  /** The time that was last clicked on a chart. */
  readonly picked = signal<{ time: number } | null>(null);
  /** Counts the ranges that the user drew, which the details pane then shows. */
  readonly rangesDrawn = signal(0);
  readonly isDrawn = signal(false);
  /** Counts reads, since an option may change every table. */
  readonly reads = signal(0);
  readonly whole = computed((): Span => [0, this.outline.value?.duration ?? 1]);
  readonly range = computed((): Span => this.zoom.value ?? this.whole.value);
  readonly selection = computed((): Span | null => this.outline.value?.selection ?? null);
  /** Of the charts, in CSS pixels. */
  readonly width = signal(1200);
  jobs: Job[] = [];
  /** The files that its jobs were found among. */
  bundles: Bundle[] = [];
  /** It shows the start of a trace that is still loading. */
  isPreview = false;
  mode: Mode = "single";
  /** The folder or address that it lies in, to tell it from a trace of the same name. */
  place = "";
  /** Its source holds other traces too. */
  hasSiblings = false;
  /** The theme of the outline's colours. */
  isOutlineDark = false;
  readonly aborter = new AbortController();
  engine: Engine = Engine.take();
  private rereading: Engine | undefined;
  private changes: Promise<unknown> = Promise.resolve();

  constructor(
    name: string,
    readonly origin: Origin,
  ) {
    this.name.value = name;
    this.begin("Opening", 0);
  }

  begin(doing: Progress["doing"], bytes: number): void {
    this.progress.value = { doing, bytes, bytesRead: 0, startedAt: performance.now() };
  }

  advance(change: Partial<Progress>): void {
    const progress = this.progress.peek();
    if (progress) this.progress.value = { ...progress, ...change };
  }

  fail(error: unknown): void {
    const cause = messageOf(error);
    this.refusal = error instanceof Refused ? error.failure : undefined;
    this.engine.end(cause);
    batch(() => {
      this.failure.value = cause;
      this.progress.value = null;
    });
  }

  close(): void {
    this.aborter.abort();
    this.cancelRereading();
    this.engine.end();
  }

  cancelRereading(): void {
    this.rereading?.end();
  }

  async load(jobs: Job[], mode: Mode, { view, zoom, pane }: Link): Promise<void> {
    this.pane.value = pane;
    [this.jobs, this.mode] = [jobs, mode];
    this.name.value = jobs.map((job) => job.ticket.name).join(mode === "compare" ? " → " : " + ");
    try {
      this.beginReading();
      await this.read(this.engine, jobs, view, () => ({ view, zoom }));
    } catch (error) {
      this.fail(error);
    }
  }

  /** Reads a trace that has grown, unseen, and then shows it in the same view. */
  update(jobs: Job[]): Promise<void> {
    return this.inTurn(() => {
      const view = this.view.peek();
      return this.reread(jobs, view, () => ({ view, zoom: this.zoom.peek() }));
    });
  }

  /** Reads its traces again with other symbols, and shows them in the same view. */
  amend(edit: (job: Job) => Job): Promise<void> {
    return this.inTurn(() => {
      const view = this.view.peek();
      this.beginReading();
      return this.reread(this.jobs.map(edit), view, () => ({ view, zoom: this.zoom.peek() }));
    });
  }

  private beginReading(): void {
    const blobs = this.jobs.flatMap((job) => job.blobs);
    this.begin(
      "Reading",
      blobs.reduce((sum, blob) => sum + blob.size, 0),
    );
  }

  private async read(engine: Engine, jobs: Job[], asked: View, settle: Settle): Promise<void> {
    engine.onProgress = (bytesRead) => this.advance({ bytesRead });
    const wasmBytes = await engine.call("load", jobs, asked.options, this.mode);
    if (!this.isPreview) performance.mark("highwater-read", { detail: { wasmBytes } });
    const first = await this.outlineOf(asked, engine);
    const { view, zoom } = settle(first.duration);
    const outline = view === asked ? first : await this.outlineOf(view, engine);
    if (engine !== this.engine) this.engine.end();
    [this.engine, this.jobs] = [engine, jobs];
    engine.onCrash = (cause) => this.fail(cause);
    batch(() => {
      this.show(view, outline);
      this.zoomTo(zoom);
      this.reads.value++;
      this.failure.value = null;
      this.progress.value = null;
    });
  }

  private async outlineOf(view: View, engine = this.engine): Promise<Outline> {
    this.isOutlineDark = isDark.peek();
    return (await engine.call("ask", this.context(view), { outline: {} })) as Outline;
  }

  private show(view: View, outline: Outline): void {
    batch(() => {
      this.view.value = view;
      this.outline.value = outline;
    });
  }

  /** Changes apply in turn. One that is refused rejects, and leaves the tab as it was. */
  change(edit: (view: View) => View): Promise<void> {
    return this.inTurn(() => this.apply(edit(this.view.peek())));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.changes.then(work);
    this.changes = done.catch(() => {});
    return done;
  }

  private async apply(view: View): Promise<void> {
    const [before, old, zoom] = [this.outline.peek(), this.view.peek().options, this.zoom.peek()];
    const changed = Object.keys({ ...old, ...view.options }).filter(
      (key) => JSON.stringify(view.options[key]) !== JSON.stringify(old[key]),
    );
    if (!before || !changed.some((key) => before.reading_keys.includes(withoutRunPrefix(key))))
      return this.show(view, await this.outlineOf(view));
    const settle: Settle = (duration) => {
      if (!changed.some(isAboutTime)) return { view, zoom };
      const factor = duration / before.duration;
      return {
        view: stretched(view, before, factor, changed),
        zoom: zoom && stretchedSpan(zoom, factor),
      };
    };
    this.beginReading();
    await this.reread(this.jobs, view, settle);
  }

  /** In a new worker, so that the tab keeps what it shows if that fails. */
  private async reread(jobs: Job[], view: View, settle: Settle): Promise<void> {
    this.aborter.signal.throwIfAborted();
    const engine = Engine.take();
    this.rereading = engine;
    try {
      await this.read(engine, jobs, view, settle);
    } catch (error) {
      engine.end();
      this.progress.value = null;
      throw error;
    } finally {
      this.rereading = undefined;
    }
  }

  select(span: Span | null): Promise<void> {
    return this.change((view) => withRange(view, span));
  }

  /** As the user does on a chart. */
  async drawRange(span: Span | null): Promise<void> {
    await this.select(span);
    if (span) this.rangesDrawn.value++;
  }

  /** Sets what the details pane remembers. `null` forgets a key. */
  keep(changes: Record<string, string | null>): void {
    const entries = Object.entries({ ...this.pane.peek(), ...changes });
    this.pane.value = Object.fromEntries(
      entries.filter((entry): entry is [string, string] => entry[1] !== null),
    );
  }

  /** Keeps the span's length where it can, and stays within the trace. */
  zoomTo(span: Span | null): void {
    const [, duration] = this.whole.peek();
    const length = span ? Math.max(Math.round(span[1] - span[0]), SHORTEST_ZOOM_NS) : duration;
    const begin = span
      ? Math.max(0, Math.min(Math.round((span[0] + span[1] - length) / 2), duration - length))
      : 0;
    this.zoom.value = length >= duration ? null : [begin, begin + length];
  }

  zoomBy(factor: number, around: number): void {
    const [begin, end] = this.range.peek();
    const limited = Math.max(factor, SHORTEST_ZOOM_NS / (end - begin));
    this.zoomTo([around - (around - begin) * limited, around + (end - around) * limited]);
  }

  panBy(share: number): void {
    const [begin, end] = this.range.peek();
    this.zoomTo([begin + (end - begin) * share, end + (end - begin) * share]);
  }

  private context(view: View = this.view.peek()): Context {
    const { options, ...rest } = view;
    const look = {
      ...rest,
      zoom: this.zoom.peek(),
      highlight: this.highlight.peek(),
      dark: isDark.peek(),
    };
    return { options, view: look, width: this.width.peek(), scale: devicePixelRatio };
  }

  async ask<Name extends keyof Questions>(
    name: Name,
    details: Questions[Name][0],
  ): Promise<Questions[Name][1]> {
    return (await this.engine.call("ask", this.context(), {
      [name]: details,
    })) as Questions[Name][1];
  }

  draw(
    layer: Layer,
    { draft_column = 0, ...size }: { draft_column?: number; width?: number; scale?: number },
  ): Promise<Uint8Array> {
    const context = this.context();
    return this.engine.call(
      "draw",
      { ...context, ...size, view: { ...context.view, draft_column } },
      layer,
    );
  }

  async export(what: Export): Promise<[file: Blob, isWhole: boolean]> {
    await this.changes;
    return this.engine.call("export", { ...this.context(), width: 1200, scale: 1 }, what);
  }

  /** The CSV of the series in view, to be asked for a stretch of rows at a time. Later changes of view do not touch it. */
  async seriesCsv(): Promise<{ rows: number; part(first: number, count: number): Promise<Blob> }> {
    await this.changes;
    const { engine } = this;
    const context = this.context();
    return {
      rows: (await engine.call("ask", context, { series_rows: {} })) as number,
      part: async (first, count) =>
        (await engine.call("export", context, { series_csv: { first, count } }))[0],
    };
  }

  /** Whether its link opens it again, with no file to drop. */
  hasAddress(): boolean {
    return namesTraces(this.origin.link) || this.origin.isThisReport === true;
  }

  source(): Source {
    const { link, isThisReport } = this.origin;
    // In a saved report the name also marks the link as a whole view, however few keys it has.
    const isNamed = isThisReport || (this.hasSiblings && isFetched(link));
    const { urls, root, example } = link;
    return { urls, root, example, trace: isNamed ? this.name.value : null };
  }

  /** All that is on show. The address bar, a copied link and a saved report are made of this. */
  link(): Link {
    return {
      ...this.source(),
      runs: this.origin.link.runs,
      embed: false,
      mode: this.mode,
      theme: chosenTheme.value,
      zoom: this.zoom.value,
      view: this.view.value,
      pane: this.pane.value,
    };
  }
}
