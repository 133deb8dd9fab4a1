import type { JSX } from "preact";

const pick = (id: "files" | "folder") => (): void => document.getElementById(id)?.click();

export function Pickers({ isPrimary }: { isPrimary?: boolean }): JSX.Element {
  return (
    <>
      <button type="button" class={isPrimary ? "primary" : "quiet"} onClick={pick("files")}>
        Open files
      </button>
      <button type="button" class={isPrimary ? "" : "quiet"} onClick={pick("folder")}>
        Open folder
      </button>
    </>
  );
}
