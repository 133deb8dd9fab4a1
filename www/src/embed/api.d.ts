// Highwater's public JavaScript surface. It only grows: docs/embedding.md and docs/report.md describe it.

export interface Finding {
  kind: string;
  severity: "warning" | "info";
  message: string;
  series?: string;
  pid?: number;
  [figure: string]: unknown;
}

export interface TraceReport {
  name: string;
  format: string;
  records: number;
  skipped: number;
  /** The run in one word. Only `clean` is an all-clear. Older reports lack it. */
  answer?: "leak" | "growth" | "suspect" | "clean" | "unknown";
  totals: Record<string, number>;
  series: Record<
    string,
    {
      unit: string;
      min: number;
      max: number;
      last: number;
      verdict?: string;
      [figure: string]: unknown;
    }
  >;
  tables: Record<string, Record<string, string | number | boolean>[]>;
  row_counts: Record<string, number>;
  findings: Finding[];
  warnings: { message: string; file?: string; line?: number; offset?: number }[];
  [more: string]: unknown;
}

export interface Report {
  schema: number;
  traces: TraceReport[];
}

export interface TraceFile {
  /** With slashes, a path whose first part is the folder. */
  name: string;
  data: Blob | ArrayBuffer | ArrayBufferView<ArrayBuffer> | string;
}

/** What a parent or opener posts to the viewer. `view` is written like a link's fragment. */
export type Command =
  | { type: "ready" }
  | { type: "load"; files: TraceFile[]; view?: string }
  | { type: "setView"; view: string }
  | { type: "getReport" };

export type Request = { highwater: 1; id?: unknown } & Command;

/** Every request gets one, with the request's `id`. */
export type Response = { highwater: 1; id: unknown } & (
  | { ok: true; result: unknown }
  | { ok: false; error: string }
);

/** `<highwater-viewer src="trace.csv" view="zoom=1,2">`. It fires `load`, or `error` with the cause as `detail`. */
export interface HighwaterViewerElement extends HTMLElement {
  /** Loads the trace, if the element has not yet come into view, and gives its JSON report. */
  report(): Promise<Report>;
}

declare global {
  interface HTMLElementTagNameMap {
    "highwater-viewer": HighwaterViewerElement;
  }

  interface Window {
    /** Inside the viewer's own page: the report of the trace on show, and of those opened with it. */
    highwater: { report(): Promise<Report> };
  }
}
