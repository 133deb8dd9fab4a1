// One open trace, or one comparison: its worker, and how the user is looking at it.
import { batch, computed, signal } from "@preact/signals";
import { Engine } from "../engine/client.ts";
import type {
  Context,
  Export,
  Job,
  Layer,
  Mode,
  Options,
  Outline,
  Questions,
  Span,
} from "../engine/protocol.ts";
import { BLANK_LINK, type Link, seconds, type View, withOptions } from "./link.ts";
import { chosenTheme, isDark } from "./theme.ts";

const SHORTEST_ZOOM_NS = 10;

export interface Progress {
  doing: "Opening" | "Downloading" | "Reading";
  bytesRead: number;
  /** 0 where it is not known. */
  bytes: number;
  startedAt: number;
}

/** What the tabs of one drop, link or message have in common. */
export interface Origin {
  readonly link: Link;
  /** The window and origin that sent the traces, which alone may read them back. */
  readonly sender?: readonly [MessageEventSource, string];
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export class Tab {
  readonly name = signal("");
  readonly progress = signal<Progress | null>(null);
  readonly failure = signal<string | null>(null);
  readonly outline = signal<Outline | null>(null);
  readonly view = signal<View>(BLANK_LINK.view);
  readonly zoom = signal<Span | null>(null);
  readonly highlight = signal<string | null>(null);
  /** The time that was last clicked on a chart. */
  readonly picked = signal<{ time: number } | null>(null);
  readonly isDrawn = signal(false);
  /** Counts reads, since an option may change every table. */
  readonly reads = signal(0);
  readonly whole = computed((): Span => [0, this.outline.value?.duration ?? 1]);
  readonly range = computed((): Span => this.zoom.value ?? this.whole.value);
  readonly selection = computed((): Span | null => this.outline.value?.selection ?? null);
  /** Of the charts, in CSS pixels. */
  readonly width = signal(1200);
  jobs: Job[] = [];
  mode: Mode = "single";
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

  advance(bytesRead: number, bytes?: number): void {
    const progress = this.progress.peek();
    if (progress) this.progress.value = { ...progress, bytesRead, bytes: bytes ?? progress.bytes };
  }

  fail(cause: string): void {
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

  async load(jobs: Job[], mode: Mode, { view, zoom }: Link): Promise<void> {
    [this.jobs, this.mode] = [jobs, mode];
    this.name.value = jobs.map((job) => job.ticket.name).join(mode === "compare" ? " → " : " + ");
    try {
      await this.read(this.engine, view);
      this.zoomTo(zoom);
    } catch (error) {
      this.fail(messageOf(error));
    }
  }

  private async read(engine: Engine, view: View): Promise<void> {
    this.begin(
      "Reading",
      this.jobs.flatMap((job) => job.blobs).reduce((sum, blob) => sum + blob.size, 0),
    );
    engine.onProgress = (bytesRead) => this.advance(bytesRead);
    const wasmBytes = await engine.call("load", this.jobs, view.options, this.mode);
    performance.mark("highwater-read", { detail: { wasmBytes } });
    const outline = (await engine.call("ask", this.context(view), { outline: {} })) as Outline;
    if (engine !== this.engine) this.engine.end();
    this.engine = engine;
    engine.onCrash = (cause) => this.fail(cause);
    batch(() => {
      this.show(view, outline);
      this.reads.value++;
      this.progress.value = null;
    });
  }

  private show(view: View, outline: Outline): void {
    batch(() => {
      this.view.value = view;
      this.outline.value = outline;
    });
  }

  /** Changes apply in turn. One that is refused rejects, and leaves the tab as it was. */
  change(edit: (view: View) => View): Promise<void> {
    const applied = this.changes.then(() => this.apply(edit(this.view.peek())));
    this.changes = applied.catch(() => {});
    return applied;
  }

  private async apply(view: View): Promise<void> {
    const differs = (key: string) =>
      JSON.stringify(view.options[key]) !== JSON.stringify(this.view.peek().options[key]);
    if (!this.outline.peek()?.reading_keys.some(differs)) {
      return this.show(
        view,
        (await this.engine.call("ask", this.context(view), { outline: {} })) as Outline,
      );
    }
    const engine = Engine.take();
    this.rereading = engine;
    try {
      await this.read(engine, view);
    } catch (error) {
      engine.end();
      this.progress.value = null;
      throw error;
    } finally {
      this.rereading = undefined;
    }
  }

  select(span: Span | null): Promise<void> {
    const [begin, end] = span ? span.map((time) => [seconds(time)]) : [];
    return this.change((view) => withOptions(view, { begin: begin ?? [], end: end ?? [] }));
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

  export(what: Export): Promise<[file: Blob, isWhole: boolean]> {
    return this.engine.call("export", { ...this.context(), width: 1200, scale: 1 }, what);
  }

  /** Those that say how its files are read. */
  readingOptions(): Options {
    const keys = this.outline.peek()?.reading_keys ?? [];
    return Object.fromEntries(
      Object.entries(this.view.peek().options).filter(([key]) => keys.includes(key)),
    );
  }

  link(): Link {
    return {
      ...this.origin.link,
      embed: false,
      mode: this.mode,
      theme: chosenTheme.peek(),
      zoom: this.zoom.peek(),
      view: this.view.peek(),
    };
  }
}
