import type { JSX } from "preact";

/** A long path then breaks at a slash, not in the middle of a name. */
function Breakable({ text }: { text: string }): JSX.Element {
  const pieces = text.split(/(?<=\w{4}\/|::)(?=\w{3})/);
  return (
    <>{pieces.flatMap((piece, index) => (index > 0 ? [<wbr key={index} />, piece] : piece))}</>
  );
}

/** The crate's sentences quote a command in backticks, as suits a terminal. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/);
  return (
    <>
      {parts.map((part, index) =>
        index % 2 ? <code key={index}>{part}</code> : <Breakable key={index} text={part} />,
      )}
    </>
  );
}
