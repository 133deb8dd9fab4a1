// How much of the workspace the details pane takes. It is the reader's own, so no link holds it.
import { signal } from "@preact/signals";
import type { Outline } from "../../engine/protocol.ts";
import type { Tab } from "../../state/tab.ts";

export const LARGEST_SHARE = 0.85;
/** Below this there is no room for a row, and only the tabs are left. */
export const LEAST_SHARE = 0.15;

/** `null` until the user resizes the pane: it then suits the trace on show. */
const chosenShare = signal<number | null>(null);

/** A tree needs more rows than a ranking does. */
export const usualShare = (outline: Outline): number =>
  outline.snapshots || outline.flame ? 0.42 : 0.36;
export const paneShare = (outline: Outline): number => chosenShare.value ?? usualShare(outline);

export function resizePane(share: number | null): void {
  chosenShare.value = share && (share < LEAST_SHARE ? 0 : Math.min(share, LARGEST_SHARE));
}

/** Also opens the pane if it is folded. */
export function choosePage(tab: Tab, id: string): void {
  tab.keep({ page: id });
  if (chosenShare.peek() === 0) resizePane(null);
}

/** From outside the pane, which on a narrow screen lies further down. */
export function revealPage(tab: Tab, id: string): void {
  choosePage(tab, id);
  const pane = document.querySelector<HTMLElement>(".details");
  pane?.scrollIntoView({ block: "nearest" });
  pane?.querySelector<HTMLElement>("[role=tabpanel]")?.focus({ preventScroll: true });
}
