import type { JSX } from "preact";
import { useState } from "preact/hooks";

/** A browser takes seconds to lay out tens of thousands of options, and nobody can scroll them. */
const MOST_LISTED = 200;
const NEIGHBOURS = 10;

type Entry = readonly [value: string | number, label: string];

interface Props {
  label: string;
  value: string | number;
  choices: readonly Entry[];
  onChoose(value: string): void;
}

/** The chosen one, with the first that match; or with its neighbours, both ends and a spread of the rest. */
function shortlist(choices: readonly Entry[], value: Entry[0], search: string): Entry[] {
  const chosen = choices.findIndex(([each]) => each === value);
  const needle = search.trim().toLowerCase();
  const stride = Math.ceil(choices.length / (MOST_LISTED - 4 * NEIGHBOURS));
  const landmarks = [0, chosen, choices.length - 1];
  const isWanted = ([, text]: Entry, index: number): boolean =>
    needle
      ? text.toLowerCase().includes(needle)
      : index % stride === 0 || landmarks.some((each) => Math.abs(each - index) <= NEIGHBOURS);
  let room = needle ? MOST_LISTED : Number.POSITIVE_INFINITY;
  return choices.filter(
    (entry, index) => index === chosen || (isWanted(entry, index) && room-- > 0),
  );
}

export function Choice({ label, value, choices, onChoose }: Props): JSX.Element {
  const [search, setSearch] = useState("");
  const areMany = choices.length > MOST_LISTED;
  const listed = areMany ? shortlist(choices, value, search) : choices;
  return (
    <label class="choice">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
        {listed.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
      {areMany && (
        <input
          type="search"
          placeholder="Find"
          aria-label={`Find in ${label}`}
          title={`The list shows ${listed.length} of ${choices.length.toLocaleString("en")}. Type to find others`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
    </label>
  );
}
