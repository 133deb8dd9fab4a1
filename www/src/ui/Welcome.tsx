// The empty page: a place to drop a file, and for those who have none, a way to get one.
import type { ComponentChildren, JSX } from "preact";
import { registry } from "../engine/assets.ts";
import type { FormatInfo } from "../engine/protocol.ts";
import { BLANK_LINK } from "../state/link.ts";
import { isHosted } from "../state/page.ts";
import { isCompact, openLink } from "../state/workspace.ts";
import { useAnswer } from "./hooks.ts";
import { Pickers } from "./Pickers.tsx";
import { Prose } from "./Prose.tsx";
import { KeptSymbols } from "./Symbols.tsx";
import { copy } from "./share/deliver.tsx";
import { attempt, say } from "./Toast.tsx";

const openExample = (id: string) => (): void => void openLink({ ...BLANK_LINK, example: id });

async function copyCommand(command: string): Promise<void> {
  const isCopied = await copy({ "text/plain": command });
  say(isCopied ? "Command copied." : "The clipboard is not available here. Select the command.");
}

function Command({ text }: { text: string }): JSX.Element {
  return (
    <div class="command">
      <pre>{text}</pre>
      <button
        type="button"
        class="quiet"
        aria-label={`Copy ${text}`}
        onClick={() => attempt(copyCommand(text))}
      >
        Copy
      </button>
    </div>
  );
}

interface SituationProps {
  title: string;
  command: string;
  /** The id of a format. */
  example: string;
  children: ComponentChildren;
}

function Situation({ title, command, example, children }: SituationProps): JSX.Element {
  return (
    <li class="card situation">
      <h2>{title}</h2>
      <p>{children}</p>
      <Command text={command} />
      <button
        type="button"
        class="link"
        aria-label={`See an example: ${title}`}
        onClick={openExample(example)}
      >
        See an example
      </button>
    </li>
  );
}

function Situations(): JSX.Element {
  return (
    <ul class="situations">
      <Situation
        title="I have a process"
        command="highwater record -o run.csv --pid 1234"
        example="series-csv"
      >
        Sample it and its children for a while with the <code>highwater</code> command, then drop
        the file here. To start it as well, end with <code>-- ./app</code> in place of the pid.
      </Situation>
      <Situation title="I have a log" command="top -b -d 5 -p 1234 > top.log" example="memory-log">
        Drop it or paste it as it is: your own print lines, a garbage collector's log, a CSV, or the
        output of <code>top</code>, <code>ps</code> or <code>docker stats</code> in a loop.
      </Situation>
      <Situation title="I want the line of code" command="heaptrack ./app" example="heaptrack">
        Record call stacks with heaptrack, Valgrind, LeakSanitizer, pprof or Node's heap profiler.
        The finding then names the function, and a flame graph shows the way to it.
      </Situation>
    </ul>
  );
}

function FormatRow({
  format: { id, name, example, recording },
}: {
  format: FormatInfo;
}): JSX.Element {
  return (
    <li class="format" data-format={id}>
      <h3>{name}</h3>
      <button type="button" class="example" onClick={openExample(id)}>
        <b>Example</b> {example[1]}
      </button>
      <details>
        <summary>How to record</summary>
        <p>
          <Prose text={recording[0]} />
        </p>
        <Command text={recording[1]} />
      </details>
    </li>
  );
}

export function Welcome(): JSX.Element {
  const formats = useAnswer(() => registry, []);
  return (
    <div class="welcome">
      <section class="drop-zone">
        <h1>
          Drop a memory trace or log to learn whether it leaks, where, and whether the fix worked.
        </h1>
        <p>
          Files, folders and archives, anywhere in this window; or paste the text. Two runs can be
          compared. Nothing is uploaded.
        </p>
        <KeptSymbols />
        <div class="buttons">
          <Pickers isPrimary />
        </div>
      </section>
      {!isCompact.value && (
        <>
          <Situations />
          <section>
            <h2>Everything that it reads</h2>
            <ul class="formats">
              {formats?.map((format) => (
                <FormatRow key={format.id} format={format} />
              ))}
            </ul>
            {isHosted && (
              <p class="muted">
                For use with no network,{" "}
                <a href="highwater.html" download="highwater.html">
                  download Highwater as one file
                </a>
                .
              </p>
            )}
          </section>
        </>
      )}
    </div>
  );
}
