import type { JSX } from "preact";
import type { Guess } from "../engine/protocol.ts";
import { withOptions } from "../state/link.ts";
import type { Tab } from "../state/tab.ts";
import { Choice } from "./Choice.tsx";
import { attempt } from "./Toast.tsx";

/** The `rss=` of `rss=KiB`, which says what series a value is about; or nothing. */
const subjectOf = (value: string): string => value.slice(0, value.lastIndexOf("=") + 1);

/** What the reader had to choose by itself, each with a way to overrule it. */
export function Guesses({ tab, guesses }: { tab: Tab; guesses: Guess[] }): JSX.Element | null {
  if (guesses.length === 0) return null;
  const overrule = ({ option }: Guess, value: string): void => {
    const subject = subjectOf(value);
    const isAboutOther = (old: string): boolean => subject !== "" && !old.startsWith(subject);
    attempt(
      tab.change((view) =>
        withOptions(view, {
          [option]: [...(view.options[option] ?? []).filter(isAboutOther), value],
        }),
      ),
    );
  };
  const control = (guess: Guess | undefined): JSX.Element | undefined =>
    guess && (
      <Choice
        key={guess.label}
        label={guess.label}
        value={guess.value}
        choices={guess.choices}
        onChoose={(value) => overrule(guess, value)}
      />
    );
  const isOfSeries = ({ option }: Guess): boolean => option === "unit" || option === "judge";
  const ofSeries = guesses.filter(isOfSeries);
  const subjects = [...new Set(ofSeries.map(({ value }) => subjectOf(value)))];
  const about = (subject: string, option: string): Guess | undefined =>
    ofSeries.find((guess) => guess.option === option && subjectOf(guess.value) === subject);
  return (
    <div class="guesses">
      {subjects.length > 0 && (
        <table>
          <thead>
            <tr>
              <th scope="col">Number</th>
              <th scope="col">Unit</th>
              <th scope="col">Judged for growth</th>
            </tr>
          </thead>
          <tbody>
            {subjects.map((subject) => (
              <tr key={subject}>
                <th scope="row">{subject.slice(0, -1)}</th>
                <td>{control(about(subject, "unit"))}</td>
                <td>{control(about(subject, "judge"))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <div class="fields">{guesses.filter((guess) => !isOfSeries(guess)).map(control)}</div>
    </div>
  );
}
