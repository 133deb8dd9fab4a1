import type { JSX } from "preact";
import type { Piece, SourceLine } from "../engine/protocol.ts";

function Marked({ piece: { text, taken } }: { piece: Piece }): JSX.Element {
  if (!taken) return <>{text}</>;
  return (
    <mark class={taken.kind} title={taken.kind === "time" ? "The time" : taken.name}>
      {text}
    </mark>
  );
}

/** A few lines of the file, with what the reader took from them. */
export function Excerpt({ lines }: { lines: SourceLine[] }): JSX.Element {
  const hasTime = lines.some(({ pieces }) => pieces.some(({ taken }) => taken?.kind === "time"));
  return (
    <figure class="excerpt">
      <figcaption class="muted">
        Taken from lines such as these: {hasTime && <mark class="time">time</mark>}{" "}
        <mark class="value">values</mark>
      </figcaption>
      <pre>
        {lines.map(({ number, pieces }, row) => (
          <div key={row} data-line={number}>
            {pieces.map((piece, index) => (
              <Marked key={index} piece={piece} />
            ))}
          </div>
        ))}
      </pre>
    </figure>
  );
}
