// The pages about the file itself.
import type { JSX } from "preact";
import type { Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { Excerpt } from "../Excerpt.tsx";
import { Guesses } from "../Guesses.tsx";
import { Prose } from "../Prose.tsx";
import { counted } from "../words.ts";
import { PageBar } from "./PageBar.tsx";

function Sentences({ label, items }: { label: string; items: string[] }): JSX.Element {
  return (
    <>
      <PageBar />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul class="page-body sentences" tabIndex={0} aria-label={label}>
        {items.map((item) => (
          <li key={item}>
            <Prose text={item} />
          </li>
        ))}
      </ul>
    </>
  );
}

export function WarningsPage({ outline }: { outline: Outline }): JSX.Element {
  const more = outline.warning_count - outline.warnings.length;
  const rest = more > 0 ? [`and ${counted(more, "more warning")}`] : [];
  return <Sentences label="Warnings" items={[...outline.warnings, ...rest]} />;
}

export function RemarksPage({ outline }: { outline: Outline }): JSX.Element {
  return <Sentences label="Remarks" items={outline.notes} />;
}

export function ReadingPage({ tab, outline }: { tab: Tab; outline: Outline }): JSX.Element {
  return (
    <>
      <PageBar />
      <div class="page-body">
        {outline.excerpt && <Excerpt lines={outline.excerpt} />}
        <Guesses tab={tab} guesses={outline.guesses} />
      </div>
    </>
  );
}
