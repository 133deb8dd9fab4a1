// What the details pane can show. A page is listed only if it has something to say.
import type { JSX } from "preact";
import type { Outline, TableInfo } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { FlamePage } from "../flame/FlamePage.tsx";
import { Measure } from "../flame/Measure.tsx";
import { FLAME_PAGE } from "../flame/state.ts";
import { Explorer } from "../tables/Explorer.tsx";
import { TablePage } from "../tables/TablePage.tsx";
import { capitalised } from "../words.ts";
import { ReadingPage, RemarksPage, WarningsPage } from "./FilePages.tsx";

/** The pane's tabs, in their order. */
export const GROUPS = ["where", "range", "snapshots", "tables", "file"] as const;
export type Group = (typeof GROUPS)[number];

export interface DetailsPage {
  /** Links hold it as `pane.page`. A table's page has the table's id. */
  id: string;
  group: Group;
  title: string;
  followsRange?: boolean;
  /** Starts with a `PageBar`. */
  content: JSX.Element;
}

/** The tables that have rows: of the whole trace, and of the selected range. */
export interface FilledTables {
  whole: TableInfo[];
  range: TableInfo[];
}

export const WARNINGS_PAGE = "file-warnings";
export const READING_PAGE = "file-reading";
const SNAPSHOTS_PAGE = "snapshot-tree";
/** Their own titles repeat the measure, which is chosen beside them. */
const STACK_TABLES = new Map([
  ["sites", "All sites"],
  ["functions", "All functions"],
]);
const WHERE_TABLES = [...STACK_TABLES.keys(), "heap_callers", "modules"];

export function pagesOf(tab: Tab, outline: Outline, tables: FilledTables): DetailsPage[] {
  const { snapshots, warnings, guesses, notes } = outline;
  const ofTable = (table: TableInfo, group: Group): DetailsPage => {
    const followsRange = table.follows_range || group === "range";
    const stackTitle = outline.flame ? STACK_TABLES.get(table.id) : undefined;
    const content = (
      <TablePage tab={tab} table={table} followsRange={followsRange}>
        {stackTitle && outline.flame && <Measure tab={tab} flame={outline.flame} />}
      </TablePage>
    );
    return { id: table.id, group, title: stackTitle ?? table.title, followsRange, content };
  };
  const pages: (DetailsPage | false | null)[] = [
    outline.flame && {
      id: FLAME_PAGE,
      group: "where",
      title: "Flame graph",
      followsRange: outline.flame.follows_range,
      content: <FlamePage tab={tab} outline={outline} flame={outline.flame} />,
    },
    ...tables.whole.map((table) =>
      ofTable(table, WHERE_TABLES.includes(table.id) ? "where" : "tables"),
    ),
    ...tables.range.map((table) => ofTable(table, "range")),
    snapshots && {
      id: SNAPSHOTS_PAGE,
      group: "snapshots",
      title: `${capitalised(snapshots.noun)} explorer`,
      content: <Explorer tab={tab} snapshots={snapshots} group={outline.group} />,
    },
    warnings.length > 0 && {
      id: WARNINGS_PAGE,
      group: "file",
      title: "Warnings",
      content: <WarningsPage outline={outline} />,
    },
    guesses.length > 0 && {
      id: READING_PAGE,
      group: "file",
      title: "How it was read",
      content: <ReadingPage tab={tab} outline={outline} />,
    },
    notes.length > 0 && {
      id: "file-remarks",
      group: "file",
      title: "Remarks",
      content: <RemarksPage outline={outline} />,
    },
  ];
  return GROUPS.flatMap((group) =>
    pages.filter((page): page is DetailsPage => Boolean(page && page.group === group)),
  );
}

/** Until the user chooses: the place of the leak, else the range, else the first finding's evidence. */
export function usualPage(pages: DetailsPage[], outline: Outline): DetailsPage | undefined {
  const withId = (id: string | null | undefined) => pages.find((page) => page.id === id);
  const firstOf = (group: Group) => pages.find((page) => page.group === group);
  return (
    firstOf("where") ??
    firstOf("range") ??
    withId(outline.cards[0]?.[0].table) ??
    firstOf("snapshots") ??
    withId(READING_PAGE) ??
    pages[0]
  );
}

export function groupTitle(group: Group, { snapshots }: Outline): string {
  return capitalised(group === "snapshots" && snapshots ? `${snapshots.noun}s` : group);
}
