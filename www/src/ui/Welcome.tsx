import type { JSX } from "preact";
import { registry } from "../engine/assets.ts";
import type { FormatInfo } from "../engine/protocol.ts";
import { BLANK_LINK } from "../state/link.ts";
import { isHosted } from "../state/page.ts";
import { isCompact, openLink } from "../state/workspace.ts";
import { useAnswer } from "./hooks.ts";
import { Pickers } from "./Pickers.tsx";

function FormatCard({
  format: { id, name, example, recording },
}: {
  format: FormatInfo;
}): JSX.Element {
  return (
    <li class="card format" data-format={id}>
      <h3>{name}</h3>
      <button
        type="button"
        class="example"
        onClick={() => openLink({ ...BLANK_LINK, example: id })}
      >
        <b>Example</b> {example[1]}
      </button>
      <details>
        <summary>How to record</summary>
        <p>{recording[0]}</p>
        <pre>{recording[1]}</pre>
      </details>
    </li>
  );
}

export function Welcome(): JSX.Element {
  const formats = useAnswer(() => registry, []);
  return (
    <div class="welcome">
      <section class="drop-zone">
        <h1>Drop a memory trace to learn whether it leaks, where, and whether the fix worked.</h1>
        <p>
          Files, folders and archives, anywhere in this window; or paste the text. Nothing is
          uploaded.
        </p>
        <div class="buttons">
          <Pickers isPrimary />
        </div>
      </section>
      {!isCompact.value && (
        <section>
          <h2>What it reads</h2>
          <ul class="formats">
            {formats?.map((format) => (
              <FormatCard key={format.id} format={format} />
            ))}
          </ul>
          {isHosted && (
            <p class="muted">
              For use with no network,{" "}
              <a href="highwater.html" download>
                download Highwater as one file
              </a>
              .
            </p>
          )}
        </section>
      )}
    </div>
  );
}
