// This page as a file: hosted, single, or a saved report. Read before anything changes the document.

export const isHosted: boolean = "hosted" in document.body.dataset;

const saved = document.getElementById("saved") as HTMLElement;
const savedData = document.getElementById("highwater-data");

/** If this page is a saved report: as much of it as the crate needs to open its traces. */
export const savedReport: Blob | null =
  savedData &&
  new Blob([
    "<!doctype html>",
    document.querySelector("meta[name=highwater-report]")?.outerHTML ?? "",
    savedData.outerHTML,
  ]);

const original = document.documentElement.cloneNode(true) as HTMLElement;
original.querySelector("#saved")?.replaceChildren();

export function hideStaticReport(): void {
  saved.replaceChildren();
}

/** The text of highwater.html, for a new saved report. No request is needed, so it works offline and from a file. */
export function viewerText(): string {
  original.querySelector("body")?.removeAttribute("data-hosted");
  original.querySelector("meta[name=highwater-report]")?.remove();
  original.querySelector("title")?.replaceChildren("Highwater");
  return `<!doctype html>\n${original.outerHTML}`;
}

export function keepWorkingOffline(): void {
  if (!isHosted) return;
  // In a sandboxed frame even reading navigator.serviceWorker throws, and plain http has none.
  const register = async (): Promise<unknown> =>
    navigator.serviceWorker.register("service-worker.js");
  register().catch(() => {});
}
