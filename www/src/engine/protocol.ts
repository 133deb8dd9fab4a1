// What the page and the crate say to each other. crate/src/view and crate/src/web are the other side.

/** Nanoseconds from time zero, both ends included. */
export type Span = readonly [begin: number, end: number];
export type Options = Readonly<Record<string, readonly string[]>>;
export type Mode = "single" | "compare" | "together";
export type LinkPairs = [key: string, value: string][];

/** Pinned to a time if `begin` equals `end`. */
export interface Note {
  readonly begin: number;
  readonly end: number;
  readonly text: string;
}

export interface OptionSpec {
  key: string;
  label: string;
  help: string;
  value_name: string | null;
}

export interface FormatInfo {
  id: string;
  name: string;
  recording: [how: string, command: string];
  example: [name: string, shows: string];
  options: OptionSpec[];
}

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
  ticket: { name: string; format: string; files: string[] };
  blobs: Blob[];
}

export type Planned = Job | { name: string; refusal: string };

/** The plain traces of a bundle, or those of a saved report with its view. */
export interface PlannedGroup {
  link: LinkPairs | null;
  traces: Planned[];
}

export interface Context {
  options: Options;
  view: object;
  width: number;
  scale: number;
}

export interface Statement {
  headline: string;
  detail: string;
}

export interface FindingInfo extends Statement {
  tone: "warning" | "info" | "good";
  series: string | null;
  panel: { id: string; metric: string; group: string | null } | null;
  evidence: Span | null;
  table: string | null;
  /** Names its stack in the flame graph. */
  stack: string | null;
}

export interface SeriesInfo {
  id: string;
  label: string;
  colour: string;
  style: string;
  is_shown: boolean;
  is_growing: boolean;
  summary: string;
}

export interface PanelInfo {
  id: string;
  metric: string;
  title: string;
  is_open: boolean;
  is_heat_map: boolean;
  height: number;
  /** How many lanes or heat map rows it has. */
  rows: number;
  series: SeriesInfo[];
  alternative: string;
}

export interface TableInfo {
  id: string;
  title: string;
  about: string;
  follows_range: boolean;
  columns: number;
}

export interface SnapshotsInfo {
  noun: string;
  list: { time: number; detail: string; label: string }[];
  kinds: string[];
  scopes: { id: string; label: string; ends: [first: number, last: number] }[];
}

export interface Guess {
  label: string;
  option: string;
  value: string;
  choices: [value: string, label: string][];
}

export interface Outline {
  name: string;
  description: string;
  duration: number;
  selection: Span | null;
  has_dates: boolean;
  /** In nanoseconds since 1970, where the trace has dates. */
  started_at: number | null;
  clock: string | null;
  answer: "leak" | "growth" | "suspect" | "unknown" | "clean";
  all_clear: [answer: Statement, isGood: boolean] | null;
  cards: [FindingInfo, ...FindingInfo[]][];
  figures: { label: string; value: string; exact: string; remark: string }[];
  gutter: number;
  axis_height: number;
  warm_up: number | null;
  panels: PanelInfo[];
  groups: { id: string; label: string }[];
  group: string | null;
  group_noun: string;
  tables: TableInfo[];
  notes: string[];
  /** When each of the view's notes is, in words. */
  note_times: string[];
  guesses: Guess[];
  options: OptionSpec[];
  /** Of the options that say how a file is read. */
  reading_keys: string[];
  warnings: string[];
  warning_count: number;
  snapshots: SnapshotsInfo | null;
  flame: FlameInfo | null;
}

export interface Reading {
  label: string;
  colour: string;
  value: string;
  detail: string;
  is_nearest: boolean;
}

export interface Readout {
  time: number;
  label: string;
  panels: [id: string, readings: Reading[], count: number][];
  lines: string[];
  span: Span | null;
}

export interface Row {
  cells: [text: string, exact: string][];
  bar: number;
  range: Span | null;
  branch: { node: number; depth: number; is_open: boolean | null } | null;
}

export interface Page {
  headings: [label: string, isFigure: boolean][];
  count: number;
  first: number;
  rows: Row[];
  bars: number | null;
  notice: string | null;
}

export interface Arrangement {
  id: string;
  sort: [column: number, descends: boolean] | null;
  filter: string;
}

export interface TreeChoice {
  kind: number;
  scope: string;
  snapshot: number;
  baseline: number | null;
}

/** Which rows the explorer shows. */
export interface Listing {
  tree: TreeChoice;
  search: string;
  toggled: number[];
}

/** The rows of one page of the details. */
export type Excerpt = Arrangement | Listing;

export interface FlameInfo {
  measures: [key: string, label: string][];
  measure: string;
  is_comparison: boolean;
  follows_range: boolean;
}

export interface FlameView {
  is_bottom_up: boolean;
  shows_libraries: boolean;
  search: string;
}

export interface FlameWindow {
  view: FlameView;
  zoom: string | null;
  span: [number, number] | null;
  chosen: string | null;
  width: number;
  rows: number;
}

export interface FlameLayout {
  rows: number[][];
  labels: [name: string, figure: string][];
  span: [number, number];
  chosen: [depth: number, begin: number, end: number] | null;
  has_suspects: boolean;
  found: string | null;
  emptiness: string | null;
}

export interface FlameSpot {
  view: FlameView;
  span: [number, number];
  width: number;
  depth: number;
  x: number;
}

export interface FlameBox {
  token: string | null;
  name: string;
  span: [number, number];
  places: [place: string, share: string][];
  facts: [label: string, figure: string][];
}

export interface FlameFrame {
  name: string;
  whole_name: string;
  place: string;
  whole_place: string;
  is_library: boolean;
  is_chosen: boolean;
}

export interface FlameStack {
  chosen: FlameBox | null;
  frames: FlameFrame[];
}

export type FlameStep = "up" | "down" | "left" | "right";
export type FlameList = "sites" | "functions";

export interface FlameRank {
  name: string;
  whole_name: string;
  place: string;
  figure: string;
  full_figure: string;
  bar: number;
  is_suspect: boolean;
  token: string | null;
  search: string;
}

/** Each question's details and its answer. */
export interface Questions {
  outline: [object, Outline];
  prepare: [object, unknown];
  selection: [object, { label: string; tables: TableInfo[] } | null];
  probe: [
    { panel: string; height: number; x: number; y: number | null; row?: number },
    Readout | null,
  ];
  step: [{ panel: string; time: number; forward: boolean }, number | null];
  table: [{ table: Arrangement; first: number; count: number }, Page];
  flame: [FlameWindow, FlameLayout];
  flame_box: [FlameSpot, FlameBox | null];
  flame_stack: [{ view: FlameView; token: string }, FlameStack | null];
  flame_step: [{ view: FlameView; from: string | null; step: FlameStep }, string];
  flame_ranking: [{ view: FlameView; list: FlameList }, { rows: FlameRank[]; count: number }];
  tree: [{ listing: Listing; first: number; count: number }, Page];
}

export type Layer =
  "axis" | "picture" | { overview: number } | { panel: [id: string, height: number] };
export type Markup = "markdown" | "wikitext" | "html";

export type Export =
  | { json: object }
  | { svg: object }
  | { series_csv: object }
  | { folded: object }
  | { table_csv: Excerpt }
  | { text: { markup: Markup; table: Excerpt | null } }
  | { report: { viewer: string | null; link: LinkPairs } };

/** What a worker does on request. */
export interface WorkerMethods {
  /** Gives whether Blobs must cross as bytes. */
  start(module: WebAssembly.Module): Promise<boolean>;
  plan(bundle: Bundle): PlannedGroup[];
  /** Gives the size of the module's memory, which never shrinks and so is its peak. */
  load(jobs: Job[], options: Options, mode: Mode): Promise<number>;
  ask(context: Context, question: object): unknown;
  draw(context: Context, layer: Layer): Uint8Array;
  export(context: Context, what: Export): [file: Blob, isWhole: boolean];
}

export interface Call {
  id: number;
  method: keyof WorkerMethods;
  parameters: unknown[];
}

export type Reply =
  | { id: number; result: unknown }
  | { id: number; error: string; isFatal: boolean }
  | { bytesRead: number };
