// Hands files and text to the user, also where a sandbox blocks downloads and the clipboard.
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Export } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";
import { Dialog, showDialog } from "../Dialog.tsx";

const MAX_SHOWN_BYTES = 8 << 20;
const KEEP_URL_MS = 60_000;

export function SelectableText({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <textarea
      readOnly
      aria-label={label}
      rows={text.includes("\n") ? 10 : 3}
      value={text}
      onFocus={(event) => event.currentTarget.select()}
    />
  );
}

export function Picture({ png }: { png: Blob }): JSX.Element {
  const url = useMemo(() => URL.createObjectURL(png), [png]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="preview" tabIndex={0} aria-label="Picture">
      <img src={url} alt="The current view, with its findings" />
    </section>
  );
}

/** A blocked download raises no error, so a framed page with an opaque origin must assume one. */
const isSandboxed = (): boolean => window.origin === "null" && window.parent !== window;

export const fileName = (tab: Tab, suffix: string): string =>
  `${tab.name.value
    .replace(/(\.[a-z]\w{0,7}){1,2}(?= |$)/g, "")
    .replace(/[^\p{L}\p{N}_.-]+/gu, "-")
    .slice(0, 80)}-${suffix}`;

export async function save(tab: Tab, file: Blob, suffix: string): Promise<void> {
  const name = fileName(tab, suffix);
  const href = URL.createObjectURL(
    file.type ? file : new Blob([file], { type: "application/octet-stream" }),
  );
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
  if (!isSandboxed()) return;
  const text = file.type === "image/png" || file.size > MAX_SHOWN_BYTES ? null : await file.text();
  showDialog(
    <Dialog title={name} isWide>
      <p>
        This frame may block downloads. If nothing was saved,{" "}
        {text === null && !file.type ? "open Highwater in a tab of its own." : "copy it from here."}
      </p>
      {text !== null && <SelectableText label={name} text={text} />}
      {file.type === "image/png" && <Picture png={file} />}
    </Dialog>,
  );
}

/** Gives whether the file holds all that was asked for. */
export async function download(tab: Tab, what: Export, suffix: string): Promise<boolean> {
  const [file, isWhole] = await tab.export(what);
  await save(tab, file, suffix);
  return isWhole;
}

/** Gives whether the clipboard took it. */
export async function copy(items: Record<string, Blob | string>): Promise<boolean> {
  try {
    const blobs = Object.entries(items).map(([type, data]) => [type, new Blob([data], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    return false;
  }
}
