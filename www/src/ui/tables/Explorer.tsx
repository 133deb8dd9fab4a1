// Walks the tree of any snapshot, or of the difference between two.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Row, SnapshotsInfo, TreeChoice } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { Choice } from "../Choice.tsx";
import { Rows, usePage } from "./Rows.tsx";

const VISIBLE_ROWS = 18;

interface Props {
  tab: Tab;
  snapshots: SnapshotsInfo;
  group: string | null;
}

type Scope = SnapshotsInfo["scopes"][number];

function wholeLife(scope: Scope | undefined): Omit<TreeChoice, "kind"> {
  const [first, last] = scope?.ends ?? [0, 0];
  return { scope: scope?.id ?? "", snapshot: last, baseline: first < last ? first : null };
}

export function Explorer({
  tab,
  snapshots: { noun, list, kinds, scopes },
  group,
}: Props): JSX.Element {
  const scopeOf = (id: string | null): Scope | undefined => scopes.find((scope) => scope.id === id);
  const [{ tree, toggled }, setState] = useState<{ tree: TreeChoice; toggled: number[] }>(() => ({
    tree: { kind: 0, ...wholeLife(scopeOf(group) ?? scopes[0]) },
    toggled: [],
  }));
  const [search, setSearch] = useState("");
  const choose = (change: Partial<TreeChoice>): void =>
    setState((old) => ({ tree: { ...old.tree, ...change }, toggled: [] }));
  // Snapshots that the user chose stay chosen; otherwise they follow the scope, which may start late or end early.
  const chooseScope = (id: string | null): void => {
    const [scope, { snapshot, baseline }] = [scopeOf(id), wholeLife(scopeOf(tree.scope))];
    if (scope)
      choose(
        tree.snapshot === snapshot && tree.baseline === baseline
          ? wholeLife(scope)
          : { scope: scope.id },
      );
  };
  const picked = tab.picked.value;
  useLayoutEffect(() => chooseScope(group), [group]);
  useLayoutEffect(() => {
    if (!picked) return;
    const distances = list.map(({ time }) => Math.abs(time - picked.time));
    choose({
      snapshot: distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance))),
      baseline: null,
    });
  }, [picked]);
  const paging = usePage(
    (first, count) => tab.ask("tree", { tree, search, toggled, first, count }),
    VISIBLE_ROWS,
    [tree, search],
    [toggled, tab.reads.value],
  );
  const toggle = ({ branch }: Row): void => {
    if (branch)
      setState({
        tree,
        toggled: toggled.includes(branch.node)
          ? toggled.filter((node) => node !== branch.node)
          : [...toggled, branch.node],
      });
  };
  const name = noun.charAt(0).toUpperCase() + noun.slice(1);
  const labels = list.map(({ label }, index) => [index, label] as const);
  return (
    <section class="card table explorer" aria-label={`${name} explorer`}>
      <header>
        <h2>{name} explorer</h2>
        <span class="muted">Click a chart to choose the nearest {noun}.</span>
        <input
          type="search"
          placeholder="Search paths"
          aria-label="Search paths"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </header>
      <div class="fields">
        <Choice
          label="Of"
          value={tree.scope}
          choices={scopes.map(({ id, label }) => [id, label])}
          onChoose={chooseScope}
        />
        <Choice
          label={name}
          value={tree.snapshot}
          choices={labels}
          onChoose={(index) => choose({ snapshot: Number(index) })}
        />
        <Choice
          label="Change since"
          value={tree.baseline ?? ""}
          choices={[["", `nothing: this ${noun} alone`], ...labels]}
          onChoose={(index) => choose({ baseline: index === "" ? null : Number(index) })}
        />
        {kinds.length > 1 && (
          <Choice
            label="Show"
            value={tree.kind}
            choices={kinds.map((kind, index) => [index, kind])}
            onChoose={(kind) => choose({ kind: Number(kind) })}
          />
        )}
      </div>
      <Rows label={kinds[tree.kind] ?? name} paging={paging} onChoose={toggle} />
    </section>
  );
}
