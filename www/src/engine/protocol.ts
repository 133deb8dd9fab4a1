// What the page and its workers say to each other. The crate's part is generated, in wire.ts.
import type * as wire from "./wire.ts";

export type * from "./wire.ts";

/** What is only sent is never changed. */
type Sent<T> = { readonly [Key in keyof T]: Sent<T[Key]> };

/** Nanoseconds from time zero, both ends included. */
export type Span = readonly [begin: number, end: number];
export type Options = Sent<wire.Options>;
export type Note = Sent<wire.Note>;
export type LinkPairs = NonNullable<wire.Plan["link"]>;
export type Context = Sent<Omit<wire.Context, "view"> & { view: Partial<wire.View> }>;

export interface NamedFile {
  name: string;
  blob: Blob;
}

/** Files that came together: in a folder, or chosen one by one. */
export interface Bundle {
  folder?: string;
  files: NamedFile[];
}

export interface Job {
  ticket: wire.JobTicket;
  blobs: Blob[];
  /** Binaries, debug files, or the names that a saved report kept. */
  symbols: NamedFile[];
}

export type Planned = Job | Exclude<wire.PlannedTrace, { ticket: unknown }>;

export interface PlannedGroup extends Pick<wire.Plan, "link"> {
  traces: Planned[];
  /** The binaries that lie beside no trace. */
  symbols: NamedFile[];
}

/** Each question's details and its answer. */
export type Questions = {
  [Name in keyof wire.Answers]: [
    Sent<Extract<wire.Question, Record<Name, unknown>>[Name]>,
    wire.Answers[Name],
  ];
};

/** What a worker runs, and what it needs to start others. */
export interface Program {
  module: WebAssembly.Module;
  script: string;
  cores: number;
}

export type Inflated = [content: Uint8Array, bytesRead: number];

/** What a worker does on request. */
export interface WorkerMethods {
  /** Gives whether Blobs must cross as bytes. */
  start(program: Program): Promise<boolean>;
  /** Starts to read the next files of the bundle whose plan will be asked for with `key`. */
  glanceAhead(key: number, blobs: Blob[], fileCount: number): void;
  /** Ends its search once it has found more than `maxTraces`. */
  plan(bundle: Bundle, options: Options, maxTraces?: number, key?: number): Promise<PlannedGroup[]>;
  /** The binaries in a bundle that was given for them alone. */
  findSymbols(bundle: Bundle): Promise<NamedFile[]>;
  /** Gives the size of the module's memory, which never shrinks and so is its peak. */
  load(jobs: Job[], options: Options, mode: wire.Mode): Promise<number>;
  /** In a helper. Parses a slice of a file for the worker that reads it. */
  prescan(format: string, slice: Blob): Promise<Uint8Array[]>;
  /** In a helper. Gives the next of the file's content, none at its end, and how much of the file that took. */
  inflate(file: Blob): Promise<Inflated | undefined>;
  ask(context: Context, question: object): unknown;
  draw(context: Context, layer: wire.Layer): Uint8Array;
  export(context: Context, what: wire.Export): [file: Blob, isWhole: boolean];
}

export interface Call {
  id: number;
  method: keyof WorkerMethods;
  parameters: unknown[];
}

export type Reply =
  | { id: number; result: unknown }
  | { id: number; error: wire.Failure; isFatal: boolean }
  | { bytesRead: number };
