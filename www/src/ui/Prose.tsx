import type { JSX } from "preact";

const FIGURE_WITH_UNIT = /(\d[\d,.]* (?:[KMGT]?i?B|[nµm]?s|min|h)\b(?:\/\w+)?)/;

/** A long path then breaks at a slash, not in the middle of a name. */
const breakable = (text: string): (string | JSX.Element)[] =>
  text
    .split(/(?<=\w{4}\/|::)(?=\w{3})/)
    .flatMap((piece, index) => (index > 0 ? [<wbr key={index} />, piece] : piece));

/** A figure stays on one line with its unit. */
const typeset = (text: string): unknown[] =>
  text.split(FIGURE_WITH_UNIT).map((piece, index) =>
    index % 2 ? (
      <span key={index} class="unbroken">
        {piece}
      </span>
    ) : (
      breakable(piece)
    ),
  );

/** The crate's sentences quote a command in backticks, as suits a terminal. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/);
  return (
    <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : typeset(part)))}</>
  );
}
