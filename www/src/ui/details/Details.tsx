// The pane under the charts: a tab for each group of pages, and the page on show.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Outline, TableInfo } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { useAnswer } from "../hooks.ts";
import { IconButton } from "../Icon.tsx";
import { PageChooser } from "./PageBar.tsx";
import {
  type DetailsPage,
  type FilledTables,
  type Group,
  groupTitle,
  pagesOf,
  usualPage,
} from "./pages.tsx";
import { Splitter } from "./Splitter.tsx";
import { choosePage, LARGEST_SHARE, paneShare, resizePane, usualShare } from "./size.ts";

interface Props {
  tab: Tab;
  outline: Outline;
}

async function filledTables(tab: Tab, outline: Outline): Promise<FilledTables> {
  const filled = async (tables: TableInfo[]): Promise<TableInfo[]> => {
    const pages = await Promise.all(
      tables.map(({ id }) =>
        tab.ask("table", { table: { id, sort: null, filter: "" }, first: 0, count: 0 }),
      ),
    );
    const stays = (table: TableInfo): boolean => table.follows_range && outline.selection !== null;
    return tables.filter((table, index) => pages[index]?.count || stays(table));
  };
  const selection = await tab.ask("selection", {});
  return { whole: await filled(outline.tables), range: await filled(selection?.tables ?? []) };
}

/** The chosen page. Drawing a range leads to its figures, and clearing it leads back. */
function useShownPage({ tab, outline }: Props, pages: DetailsPage[]): DetailsPage | undefined {
  const chosen = tab.pane.value.page;
  const shown = pages.find((page) => page.id === chosen) ?? usualPage(pages, outline);
  const range = pages.find((page) => page.group === "range");
  const seen = useRef({ drawn: tab.rangesDrawn.value, beforeRange: chosen, group: shown?.group });
  useLayoutEffect(() => {
    const last = seen.current;
    if (range && last.drawn !== tab.rangesDrawn.value) {
      last.drawn = tab.rangesDrawn.value;
      if (!shown?.followsRange) tab.keep({ page: range.id });
    } else if (!range && last.group === "range" && shown?.id !== chosen) {
      tab.keep({ page: last.beforeRange ?? null });
    } else if (shown?.group !== "range") {
      last.beforeRange = chosen;
    }
    last.group = shown?.group;
  });
  return shown;
}

function moveAmongTabs(event: KeyboardEvent): void {
  const all = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[role=tab]")];
  const place = all.indexOf(event.target as HTMLElement);
  const places: Record<string, number> = {
    ArrowLeft: place - 1,
    ArrowRight: (place + 1) % all.length,
    Home: 0,
    End: -1,
  };
  const wanted = places[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  all.at(wanted)?.focus();
  all.at(wanted)?.click();
}

function GroupTabs({
  tab,
  outline,
  pages,
  shown,
}: Props & { pages: DetailsPage[]; shown: DetailsPage }): JSX.Element {
  const lastPages = useRef(new Map<Group, string>()).current;
  lastPages.set(shown.group, shown.id);
  const open = (group: Group) => (): void => {
    const own = pages.filter((page) => page.group === group);
    const page = own.find(({ id }) => id === lastPages.get(group)) ?? own[0];
    if (page) choosePage(tab, page.id);
  };
  return (
    <div role="tablist" aria-label="Details" onKeyDown={moveAmongTabs}>
      {[...new Set(pages.map((page) => page.group))].map((group) => (
        <button
          key={group}
          type="button"
          role="tab"
          aria-selected={group === shown.group}
          tabIndex={group === shown.group ? 0 : -1}
          data-pages={pages.flatMap((page) => (page.group === group ? page.id : [])).join(" ")}
          onClick={open(group)}
        >
          {groupTitle(group, outline)}
          {group === "file" && outline.warning_count > 0 && (
            <span class="count">{outline.warning_count.toLocaleString("en")}</span>
          )}
        </button>
      ))}
    </div>
  );
}

function Chooser({
  tab,
  pages,
  shown,
}: {
  tab: Tab;
  pages: DetailsPage[];
  shown: DetailsPage;
}): JSX.Element {
  const own = pages.filter((page) => page.group === shown.group);
  if (own.length === 1) return <h2>{shown.title}</h2>;
  // Each page draws this row anew, so the focus has to be handed on.
  const choose = (id: string) => (): void => {
    choosePage(tab, id);
    requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(".chips [aria-pressed=true]")?.focus(),
    );
  };
  return (
    <div class="chips">
      {own.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          data-page={id}
          aria-pressed={id === shown.id}
          onClick={choose(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

function SizeButtons({ outline }: { outline: Outline }): JSX.Element {
  const [share, usual] = [paneShare(outline), usualShare(outline)];
  return (
    <div class="pane-buttons">
      <IconButton
        icon="up"
        label="Enlarge the details"
        disabled={share >= LARGEST_SHARE}
        onClick={() => resizePane(share < usual ? null : LARGEST_SHARE)}
      />
      <IconButton
        icon="down"
        label="Shrink the details"
        disabled={share === 0}
        onClick={() => resizePane(share > usual ? null : 0)}
      />
    </div>
  );
}

export function Details({ tab, outline }: Props): JSX.Element {
  // The tables wait for the charts, so that those come first.
  const isDrawn = tab.isDrawn.value;
  const tables = useAnswer(
    async () => (isDrawn ? filledTables(tab, outline) : undefined),
    [outline, isDrawn],
  );
  const pages = tables
    ? pagesOf(tab, outline, outline.selection ? tables : { ...tables, range: [] })
    : [];
  const shown = useShownPage({ tab, outline }, pages);
  const share = paneShare(outline);
  return (
    <section
      class={share === 0 ? "details folded-away" : "details"}
      aria-label="Details"
      style={{ "--share": share }}
    >
      <Splitter share={share} />
      <header>
        {shown && <GroupTabs tab={tab} outline={outline} pages={pages} shown={shown} />}
        <SizeButtons outline={outline} />
      </header>
      {shown && (
        <div
          id={shown.group === "range" ? "selection" : undefined}
          role="tabpanel"
          tabIndex={-1}
          aria-label={shown.title}
        >
          <PageChooser.Provider
            key={shown.id}
            value={<Chooser tab={tab} pages={pages} shown={shown} />}
          >
            {shown.content}
          </PageChooser.Provider>
        </div>
      )}
    </section>
  );
}
