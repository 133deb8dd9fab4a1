// Generated from the crate's types by `INSTA_UPDATE=always cargo test --lib protocol`.

/**
 * The gravest first, so the answer for several runs is their minimum. Only `Clean` is good news.
 */
export type Answer = "leak" | "growth" | "suspect" | "unknown" | "clean";

/**
 * The answer to each question.
 */
export type Answers = { outline: Outline, selection: SelectionInfo | null, prepare: number, series_rows: number, probe: Readout | null, step: number | null, table: Page, tree: Page, flame: FlameLayout, flame_box: FlameBox | null, flame_stack: FlameStack | null, flame_step: string, flame_ranking: FlameRanking, };

export type Arrangement = { id: string,
/**
 * A column, and whether it descends.
 */
sort: [number, boolean] | null, filter: string, };

export type Branch = { node: number, depth: number,
/**
 * `None` for a leaf.
 */
is_open: boolean | null, };

/**
 * Every question carries the whole view, so an answer never depends on an earlier question.
 */
export type Context = { options: Options, view: View,
/**
 * Of the charts, in CSS pixels.
 */
width: number, scale: number, };

export type ErrorKind = "unrecognised" | "content" | "limit" | "usage" | "io" | "internal";

/**
 * The rows of one page of the details.
 */
export type Excerpt = Arrangement | Listing;

export type Export = { "json": Record<symbol, never> } | { "svg": Record<symbol, never> } | { "series_csv": { first: number, count: number, } } | { "folded": Record<symbol, never> } | { "table_csv": Excerpt } | { "text": { markup: Markup, table: Excerpt | null, } } | { "report": { viewer: string | null, link: Array<[string, string]>, } };

/**
 * A refusal, in parts.
 */
export type Failure = { kind: ErrorKind, cause: string, remedy: string | null, };

export type Figure = { label: string, value: string, exact: string, remark: string, };

export type FindingInfo = { tone: Tone, headline: string, detail: string, series: string | null, panel: PanelKey | null, evidence: [number, number] | null, table: string | null,
/**
 * Names its stack in the flame graph.
 */
stack: string | null, };

export type FlameBox = {
/**
 * `None` for the box that small functions share.
 */
token: string | null, name: string, span: [number, number],
/**
 * Each with its share of the box, where there are several.
 */
places: Array<[string, string]>,
/**
 * Labels and figures.
 */
facts: Array<[string, string]>, };

export type FlameChoice = { view: FlameView, token: string, };

export type FlameFrame = { name: string, whole_name: string, place: string, whole_place: string, is_library: boolean, is_chosen: boolean, };

/**
 * What the toolbar offers.
 */
export type FlameInfo = {
/**
 * Each value of the `stacks` option that the traces can answer, with its label.
 */
measures: Array<[string, string]>, measure: string, is_comparison: boolean, follows_range: boolean, };

export type FlameLayout = {
/**
 * Four numbers for each box, from left to right: its left edge, its width, its look, and the
 * index of its label or -1.
 */
rows: Array<Array<number>>,
/**
 * A name and a figure.
 */
labels: Array<[string, string]>, span: [number, number],
/**
 * The depth and the span of the chosen box, where the graph has it.
 */
chosen: [number, number, number] | null, has_suspects: boolean,
/**
 * What the search found.
 */
found: string | null,
/**
 * Why there is nothing to draw.
 */
emptiness: string | null, };

export type FlameList = "sites" | "functions";

/**
 * An arrow key.
 */
export type FlameMove = { view: FlameView,
/**
 * The token of the chosen box.
 */
from: string | null, step: FlameStep, };

export type FlameRank = { name: string, whole_name: string, place: string, figure: string, full_figure: string,
/**
 * The signed share of the longest bar.
 */
bar: number, is_suspect: boolean,
/**
 * Of a site's heaviest stack.
 */
token: string | null,
/**
 * What finds a function's boxes.
 */
search: string, };

export type FlameRanking = { rows: Array<FlameRank>,
/**
 * With those that are left out.
 */
count: number, };

export type FlameRanks = { view: FlameView, list: FlameList, };

/**
 * Where the pointer is.
 */
export type FlameSpot = { view: FlameView,
/**
 * As in the layout that is on show.
 */
span: [number, number], width: number, depth: number,
/**
 * In CSS pixels.
 */
x: number, };

export type FlameStack = {
/**
 * `None` where the stack holds nothing of what the graph shows.
 */
chosen: FlameBox | null,
/**
 * Innermost first.
 */
frames: Array<FlameFrame>, };

export type FlameStep = "up" | "down" | "left" | "right";

/**
 * A part of every question. The measure and the range are among the options.
 */
export type FlameView = { is_bottom_up: boolean, shows_libraries: boolean,
/**
 * A part of a function's or a file's name, or in quotes a function's whole name.
 */
search: string, };

export type FlameWindow = { view: FlameView,
/**
 * The token of the box that fills the width.
 */
zoom: string | null,
/**
 * Shares of the whole graph. It overrules `zoom`.
 */
span: [number, number] | null,
/**
 * The token of the chosen box.
 */
chosen: string | null,
/**
 * In CSS pixels.
 */
width: number, rows: number, };

export type FormatInfo = { id: string, name: string,
/**
 * How to record it, and the command.
 */
recording: [string, string],
/**
 * The example's name, and what it shows.
 */
example: [string, string], options: Array<OptionSpec>, };

/**
 * A set of panels of which one is shown at a time: those of one process.
 */
export type Group = { id: string, label: string, };

/**
 * Something that the reader had to choose, and the option that overrides it.
 */
export type Guess = { label: string,
/**
 * The key of one of the format's options.
 */
option: string,
/**
 * The option's value that means what was chosen. A `PREFIX=` in it says which of several guesses is meant.
 */
value: string,
/**
 * Every value that could be chosen, with its label.
 */
choices: Array<[string, string]>, };

/**
 * A job as it travels between workers, beside the Blobs of its files.
 */
export type JobTicket = { name: string, format: string, files: Array<string>, damage: string | null, };

export type Layer = "axis" | { "overview": number } | { "panel": [string, number] } | "picture";

/**
 * Which rows the explorer shows.
 */
export type Listing = { tree: TreeChoice, search: string,
/**
 * Nodes that the user opened or closed.
 */
toggled: Array<number>, };

export type Markup = "markdown" | "wikitext" | "html";

export type Mode = "single" | "compare" | "together";

/**
 * Times are in nanoseconds, as JavaScript holds them. They are equal for a moment.
 */
export type Note = { begin: number, end: number, text: string, };

export type OptionSpec = {
/**
 * The long flag without its dashes, and the key in a link.
 */
key: string, short: string | null, label: string, help: string,
/**
 * What the value is, as `--help` shows it. A switch has none.
 */
value_name: string | null, };

/**
 * Option values as the user typed them, by key. A key may repeat; a switch is on when present.
 */
export type Options = { [key in string]: Array<string> };

export type Outline = { name: string, description: string, duration: number, selection: [number, number] | null, has_dates: boolean,
/**
 * In nanoseconds since 1970, where the trace has dates.
 */
started_at: number | null, clock: string | null, answer: Answer,
/**
 * The answer where no card gives one, and whether it is good.
 */
all_clear: [Statement, boolean] | null, cards: [FindingInfo, ...FindingInfo[]][], figures: Array<Figure>, gutter: number, axis_height: number, warm_up: number | null, panels: Array<PanelInfo>, groups: Array<Group>, group: string | null, group_noun: string, tables: Array<TableInfo>, notes: Array<string>,
/**
 * When each of the view's notes is, in words.
 */
note_times: Array<string>, guesses: Array<Guess>, excerpt?: Array<SourceLine>, options: Array<OptionSpec>,
/**
 * Of the options that say how a file is read.
 */
reading_keys: Array<string>, warnings: Array<string>, warning_count: number, snapshots: SnapshotsInfo | null, flame: FlameInfo | null,
/**
 * `None` where there are no stacks to name.
 */
symbols: SymbolsInfo | null, };

export type Page = {
/**
 * Each column's label, and whether it holds figures.
 */
headings: Array<[string, boolean]>,
/**
 * How many rows there are, after filtering.
 */
count: number, first: number, rows: Array<Row>,
/**
 * The column that has bars.
 */
bars: number | null,
/**
 * Something that the reader should know about these rows.
 */
notice: string | null, };

export type PanelInfo = { id: string, metric: string, title: string, is_open: boolean, is_heat_map: boolean, height: number,
/**
 * How many lanes or heat map rows it has.
 */
rows: number, series: Array<SeriesInfo>, alternative: string, };

export type PanelKey = { id: string, metric: string, group: string | null, };

export type Piece = { text: string, taken: Taken | null, };

/**
 * The plain traces of a bundle, or those of a saved report with its view.
 */
export type Plan = { link: Array<[string, string]> | null, traces: Array<PlannedTrace>,
/**
 * The names of the binaries that lie beside no trace.
 */
symbols: Array<string>, };

export type PlannedTrace = { ticket: JobTicket, symbols: Array<string>, } | { name: string, refusal: Failure, };

/**
 * The pointer, in CSS pixels from a panel's top left corner.
 */
export type Pointer = { panel: string, height: number, x: number,
/**
 * `None` from the keyboard.
 */
y: number | null,
/**
 * The lane or heat map row that the keyboard is in.
 */
row?: number, };

export type Question = { "outline": Record<symbol, never> } | { "selection": Record<symbol, never> } | { "prepare": Record<symbol, never> } | { "series_rows": Record<symbol, never> } | { "probe": Pointer } | { "step": { panel: string, time: number, forward: boolean, } } | { "table": TableRequest } | { "tree": TreeRequest } | { "flame": FlameWindow } | { "flame_box": FlameSpot } | { "flame_stack": FlameChoice } | { "flame_step": FlameMove } | { "flame_ranking": FlameRanks };

export type Reading = { label: string, colour: string, value: string, detail: string, is_nearest: boolean, };

export type Readout = { time: number, label: string,
/**
 * Each panel's id, its first readings, and how many it has in all.
 */
panels: Array<[string, Array<Reading>, number]>,
/**
 * Records, marks and spans at this time.
 */
lines: Array<string>,
/**
 * The span under the pointer.
 */
span: [number, number] | null, };

export type Row = {
/**
 * Rounded for reading, and with every digit.
 */
cells: Array<[string, string]>,
/**
 * The signed share of the longest bar.
 */
bar: number,
/**
 * What a click on the row selects.
 */
range: [number, number] | null, branch: Branch | null, };

/**
 * What a tree can be of. An id that is also a group's follows the choice of group.
 */
export type Scope = { id: string, label: string,
/**
 * The snapshots to compare at first: two alike ones that both hold this scope, or the same one
 * twice.
 */
ends: [number, number], };

export type SelectionInfo = { label: string, tables: Array<TableInfo>, };

export type SeriesInfo = { id: string, label: string, colour: string, style: Style, is_shown: boolean,
/**
 * Its verdict in words, if that is a cause for concern.
 */
badge: string | null, summary: string, };

export type SnapshotInfo = { time: number, detail: string, label: string, };

export type SnapshotsInfo = { noun: string, list: Array<SnapshotInfo>, kinds: Array<string>, scopes: Array<Scope>, };

export type SourceLine = { number: number, pieces: Array<Piece>, };

/**
 * Names from a trace can hold full stops, so the headline is never cut from the whole.
 */
export type Statement = {
/**
 * One sentence.
 */
headline: string,
/**
 * Any further sentences.
 */
detail: string, };

export type Style = "steps" | "line" | "dots" | "limit" | "stems" | "crosses";

export type SymbolsInfo = {
/**
 * Which of the user's modules lack them, in a sentence or two.
 */
shortfall: string | null,
/**
 * The files that named something.
 */
files: Array<string>, };

export type TableInfo = { id: string, title: string, about: string, follows_range: boolean, columns: number, };

export type TableRequest = { table: Arrangement, first: number, count: number, };

export type Taken = { "kind": "time" } | { "kind": "value", "name": string };

export type Tone = "warning" | "info" | "good";

export type TreeChoice = { kind: number, scope: string, snapshot: number,
/**
 * The snapshot to subtract.
 */
baseline: number | null, };

export type TreeRequest = { listing: Listing, first: number, count: number, };

/**
 * How the user is looking at a trace, beyond the options.
 */
export type View = {
/**
 * In nanoseconds, as JavaScript holds them.
 */
zoom: [number, number] | null,
/**
 * The ids of series that the user turned off and on.
 */
hide: Array<string>, show: Array<string>, group: string | null,
/**
 * Value axes start at the least value in view, not at zero.
 */
fit: boolean, dark: boolean, title: string | null, notes: Array<Note>,
/**
 * The id of a series to bring out by fading the others.
 */
highlight: string | null,
/**
 * In a frame of a gesture, soon to be replaced, dense series are drawn in columns of this many
 * pixels. Else 0.
 */
draft_column: number, };
