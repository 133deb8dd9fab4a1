// Walks the tree of any snapshot, or of the difference between two.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row, SnapshotsInfo, TreeChoice } from "../../engine/protocol.ts";
import type { Pane } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { Choice } from "../Choice.tsx";
import { PageBar } from "../details/PageBar.tsx";
import { useKept } from "../hooks.ts";
import { capitalised } from "../words.ts";
import { CopyButtons } from "./CopyButtons.tsx";
import { usePage } from "./paging.ts";
import { Rows } from "./Rows.tsx";

const NO_BASELINE = "none";

interface Props {
  tab: Tab;
  snapshots: SnapshotsInfo;
  group: string | null;
}

/**
 * Snapshots that the user chose stay chosen. Otherwise it is the one that was clicked on a chart,
 * or the whole life of the scope, which may start late or end early.
 */
function choiceOf(
  pane: Pane,
  { list, kinds, scopes }: SnapshotsInfo,
  group: string | null,
): TreeChoice {
  const indexAt = (key: string, among: unknown[]): number | null => {
    const index = Number(pane[`tree.${key}`] ?? Number.NaN);
    return index in among ? index : null;
  };
  const withId = (id: string | null | undefined) => scopes.find((scope) => scope.id === id);
  const scope = withId(pane["tree.scope"]) ?? withId(group) ?? scopes[0];
  const [first, last] = scope?.ends ?? [0, 0];
  const [chosen, clicked] = [indexAt("snapshot", list), indexAt("clicked", list)];
  const usualBaseline = first < last && clicked === null ? first : null;
  return {
    kind: indexAt("kind", kinds) ?? 0,
    scope: scope?.id ?? "",
    snapshot: chosen ?? clicked ?? last,
    baseline: chosen === null ? usualBaseline : indexAt("since", list),
  };
}

/** Runs `react` when `value` changes, but not for the value that the page opened with. */
function useChange<T>(value: T, react: (value: T) => void): void {
  const last = useRef(value);
  useLayoutEffect(() => {
    if (last.current !== value) react(value);
    last.current = value;
  }, [value]);
}

export function Explorer({ tab, snapshots, group }: Props): JSX.Element {
  const { noun, list, kinds, scopes } = snapshots;
  const pane = tab.pane.value;
  const tree = choiceOf(pane, snapshots, group);
  const [search, setSearch] = useKept(tab, "tree.search");
  const [toggledText, setToggled] = useKept(tab, "tree.toggled");
  const toggled = (toggledText.match(/\d{1,9}/g) ?? []).map(Number);
  const choose = (key: string, value: string | null): void =>
    tab.keep({ [`tree.${key}`]: value, "tree.toggled": null });
  const chooseSnapshots = (snapshot: number, baseline: number | null): void => {
    tab.keep({ "tree.since": String(baseline ?? NO_BASELINE), "tree.clicked": null });
    choose("snapshot", String(snapshot));
  };
  useChange(group, () => choose("scope", null));
  useChange(tab.picked.value, (picked) => {
    const distances = list.map(({ time }) => Math.abs(time - (picked?.time ?? 0)));
    const nearest = distances.indexOf(distances.reduce((least, each) => Math.min(least, each)));
    const clicked = picked && String(nearest);
    if ("tree.snapshot" in pane) tab.keep({ "tree.clicked": clicked });
    else choose("clicked", clicked);
  });
  const listing = { tree, search, toggled };
  const paging = usePage(
    (first, count) => tab.ask("tree", { listing, first, count }),
    [tree, search],
    [toggledText, tab.reads.value],
  );
  const toggle = ({ branch }: Row): void => {
    if (!branch) return;
    const others = toggled.filter((node) => node !== branch.node);
    setToggled((others.length < toggled.length ? others : [...others, branch.node]).join());
  };
  const labels = list.map(({ label }, index) => [index, label] as const);
  const clicked = Number(pane["tree.clicked"] ?? tree.snapshot);
  return (
    <div class="table explorer">
      <PageBar>
        <div class="fields">
          <Choice
            label="Of"
            value={tree.scope}
            choices={scopes.map(({ id, label }) => [id, label])}
            onChoose={(id) => choose("scope", id)}
          />
          <Choice
            label={capitalised(noun)}
            value={tree.snapshot}
            choices={labels}
            onChoose={(index) => chooseSnapshots(Number(index), tree.baseline)}
          />
          <Choice
            label="Change since"
            value={tree.baseline ?? ""}
            choices={[["", `nothing: this ${noun} alone`], ...labels]}
            onChoose={(index) =>
              chooseSnapshots(tree.snapshot, index === "" ? null : Number(index))
            }
          />
          {kinds.length > 1 && (
            <Choice
              label="Show"
              value={tree.kind}
              choices={kinds.map((kind, index) => [index, kind])}
              onChoose={(kind) => choose("kind", kind)}
            />
          )}
        </div>
      </PageBar>
      {paging.page?.notice && (
        <p class="notice" role="status">
          {paging.page.notice}
        </p>
      )}
      <Rows label={kinds[tree.kind] ?? noun} paging={paging} onChoose={toggle} />
      <div class="page-foot">
        {clicked in list && clicked !== tree.snapshot ? (
          <button
            type="button"
            class="link"
            onClick={() => chooseSnapshots(clicked, tree.baseline)}
          >
            {`Show ${noun} ${clicked + 1}, which is nearest to the click`}
          </button>
        ) : (
          <span>Click a chart to find the nearest {noun}.</span>
        )}
        <div class="page-tools">
          <input
            type="search"
            placeholder="Search paths"
            aria-label="Search paths"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          {Boolean(paging.page?.count) && (
            <CopyButtons tab={tab} title={`${capitalised(noun)} explorer`} table={listing} />
          )}
        </div>
      </div>
    </div>
  );
}
