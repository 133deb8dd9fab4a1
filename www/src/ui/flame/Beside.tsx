// Beside the graph: the heaviest sites, the heaviest functions, or the chosen stack.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FlameList, FlameRank, FlameStack, Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { useAnswer } from "../hooks.ts";
import { counted } from "../words.ts";
import { partsOf } from "./names.ts";
import { choicesOf, choose, viewOf } from "./state.ts";
import { Facts } from "./Tip.tsx";

const LISTS = { sites: "Sites", functions: "Functions", stack: "Stack" };

interface Props {
  tab: Tab;
  outline: Outline;
}

/** Where it does not fit, it loses its parameters and then its namespaces, and keeps itself. */
function FunctionName({ name }: { name: string }): JSX.Element {
  const [scope, own, parameters] = partsOf(name);
  return (
    <span class="flame-name">
      {scope && <span class="scope">{scope}</span>}
      <span>{own}</span>
      {parameters && <span class="parameters">{parameters}</span>}
    </span>
  );
}

function Ranking({ tab, outline, list }: Props & { list: FlameList }): JSX.Element | null {
  const choices = choicesOf(tab);
  const ranking = useAnswer(
    () => tab.ask("flame_ranking", { view: viewOf(choices), list }),
    [outline, list, choices.search, choices.libraries],
  );
  if (!ranking) return null;
  const { rows, count } = ranking;
  const isPressed = ({ token, search }: FlameRank): boolean =>
    token ? token === choices.chosen : search === choices.search;
  const press = (row: FlameRank) => (): void => {
    const { token, search } = row;
    if (token) choose(tab, { chosen: isPressed(row) ? "" : token, zoom: "" });
    else choose(tab, { search: isPressed(row) ? "" : search });
  };
  const toneOf = ({ bar, is_suspect }: FlameRank): string =>
    (outline.flame?.is_comparison ? bar > 0 : is_suspect) ? "suspect" : "";
  return (
    <ol class="flame-list" aria-label={LISTS[list]}>
      {rows.map((row, index) => (
        <li key={index}>
          <button
            type="button"
            class={toneOf(row)}
            aria-pressed={isPressed(row)}
            title={`${row.whole_name}\n${row.full_figure}`}
            style={{ "--share": Math.abs(row.bar) }}
            onClick={press(row)}
          >
            <FunctionName name={row.name} />{" "}
            <code>
              <bdi>{row.place}</bdi>
            </code>{" "}
            <b>{row.figure}</b>
          </button>
        </li>
      ))}
      {count === 0 && (
        <li class="muted flame-rest">
          {choices.search ? "No name here matches the search." : "None."}
        </li>
      )}
      {count > rows.length && (
        <li class="muted flame-rest">and {counted(count - rows.length, "smaller one")}</li>
      )}
    </ol>
  );
}

function Stack({ stack: { chosen, frames } }: { stack: FlameStack }): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [element, row] = [
      list.current,
      list.current?.querySelector<HTMLElement>("[aria-current]"),
    ];
    if (element && row) element.scrollTop = row.offsetTop - element.clientHeight / 2;
  }, [frames]);
  return (
    <>
      {chosen ? (
        <Facts facts={[["By this path", chosen.facts[0]?.[1] ?? ""]]} />
      ) : (
        <p class="muted flame-rest">This stack holds nothing of the measure and range on show.</p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="flame-list" ref={list} tabIndex={0}>
        <ol aria-label="Stack, innermost first">
          {frames.map((frame, index) => (
            <li
              key={index}
              class={frame.is_library ? "flame-frame muted" : "flame-frame"}
              aria-current={frame.is_chosen || undefined}
              title={`${frame.whole_name}\n${frame.whole_place}`}
            >
              <FunctionName name={frame.name} />{" "}
              <code>
                <bdi>{frame.place}</bdi>
              </code>
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}

/** For a screen reader, which cannot see the outline move. */
function spoken(stack: FlameStack | null | undefined): string {
  if (!stack?.chosen) return "";
  const { name, places, facts } = stack.chosen;
  return [name, places[0]?.[0], facts[0]?.[1]].filter(Boolean).join(", ");
}

export function Beside({ tab, outline }: Props): JSX.Element {
  const choices = choicesOf(tab);
  const { chosen, direction, libraries } = choices;
  const stack = useAnswer(
    async () => (chosen ? tab.ask("flame_stack", { view: viewOf(choices), token: chosen }) : null),
    [outline, chosen, direction, libraries],
  );
  const ranked = choices.list === "functions" ? "functions" : "sites";
  const showsStack = choices.list === "stack" && chosen !== "" && stack;
  return (
    <div class="flame-beside">
      <div class="flame-switch">
        {Object.entries(LISTS).map(([list, label]) => (
          <button
            key={list}
            type="button"
            aria-pressed={list === (showsStack ? "stack" : ranked)}
            disabled={list === "stack" && !stack}
            onClick={() => choose(tab, { list: list === "sites" ? "" : list })}
          >
            {label}
          </button>
        ))}
      </div>
      {showsStack ? (
        <Stack stack={stack} />
      ) : (
        <Ranking key={ranked} tab={tab} outline={outline} list={ranked} />
      )}
      <p class="unseen" aria-live="polite">
        {spoken(stack)}
      </p>
    </div>
  );
}
