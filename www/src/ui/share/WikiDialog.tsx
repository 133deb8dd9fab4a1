import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Excerpt, Markup } from "../../engine/protocol.ts";
import { messageOf, type Tab } from "../../state/tab.ts";
import { Choice } from "../Choice.tsx";
import { Dialog } from "../Dialog.tsx";
import { useAnswer } from "../hooks.ts";
import { attempt } from "../Toast.tsx";
import { sentence } from "../words.ts";
import { copy, Picture, SelectableText, save } from "./deliver.tsx";
import { pictureOf } from "./png.ts";

const MARKUPS: [Markup, string][] = [
  ["markdown", "Markdown (GitHub, GitLab, MkDocs)"],
  ["wikitext", "MediaWiki"],
  ["html", "Rich text (Confluence, Notion, mail)"],
];

/** With a `table`, that table alone; else the picture, and the findings with the top of each table. */
export function WikiDialog({ tab, table }: { tab: Tab; table?: Excerpt }): JSX.Element {
  const [markup, setMarkup] = useState<Markup>("markdown");
  const [status, setStatus] = useState("");
  const textAs = async (wanted: Markup): Promise<string> =>
    (await tab.export({ text: { markup: wanted, table: table ?? null } }))[0].text();
  const explain = (error: unknown): undefined => void setStatus(sentence(messageOf(error)));
  const png = useAnswer(async () => (table ? undefined : pictureOf(tab).catch(explain)), []);
  const text = useAnswer(() => textAs(markup).catch(explain), [markup]) ?? "";
  const copyText = async (): Promise<void> => {
    const items: Record<string, string> =
      markup === "html"
        ? { "text/html": text, "text/plain": await textAs("markdown") }
        : { "text/plain": text };
    setStatus(
      (await copy(items))
        ? "Text copied."
        : "The clipboard is not available here. Select the text and copy it.",
    );
  };
  const copyPicture = async (picture: Blob): Promise<void> => {
    setStatus(
      (await copy({ "image/png": picture }))
        ? "Picture copied."
        : "The clipboard is not available here. Right-click the picture to copy it.",
    );
  };
  return (
    <Dialog title="Copy for wiki" isWide>
      {png && (
        <>
          <Picture png={png} />
          <div class="buttons">
            <button type="button" class="primary" onClick={() => attempt(copyPicture(png))}>
              Copy picture
            </button>
            <button type="button" onClick={() => attempt(save(tab, png, "chart.png"))}>
              Download PNG
            </button>
          </div>
        </>
      )}
      <SelectableText label="Text to copy" text={text} />
      <div class="buttons">
        <button type="button" class="primary" onClick={() => attempt(copyText())}>
          Copy text
        </button>
        <Choice
          label="As"
          value={markup}
          choices={MARKUPS}
          onChoose={(chosen) => setMarkup(chosen as Markup)}
        />
        <span role="status">{status}</span>
      </div>
    </Dialog>
  );
}
