import type { JSX } from "preact";
import type { Guess } from "../engine/protocol.ts";
import { withOptions } from "../state/link.ts";
import type { Tab } from "../state/tab.ts";
import { Choice } from "./Choice.tsx";
import { attempt } from "./Toast.tsx";

/** What the reader had to choose by itself, each with a way to overrule it. */
export function Guesses({ tab, guesses }: { tab: Tab; guesses: Guess[] }): JSX.Element | null {
  if (guesses.length === 0) return null;
  const overrule = ({ option }: Guess, value: string): void => {
    const subject = value.slice(0, value.lastIndexOf("=") + 1);
    const isAboutOther = (old: string): boolean => subject !== "" && !old.startsWith(subject);
    attempt(
      tab.change((view) =>
        withOptions(view, {
          [option]: [...(view.options[option] ?? []).filter(isAboutOther), value],
        }),
      ),
    );
  };
  return (
    <div class="guesses">
      <p class="muted">
        The file does not say these things itself. Correct any that were guessed wrong.
      </p>
      <div class="fields">
        {guesses.map((guess) => (
          <Choice
            key={guess.label}
            label={guess.label}
            value={guess.value}
            choices={guess.choices}
            onChoose={(value) => overrule(guess, value)}
          />
        ))}
      </div>
    </div>
  );
}
