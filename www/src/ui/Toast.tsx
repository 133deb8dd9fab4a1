import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Ended } from "../engine/failure.ts";
import { messageOf } from "../state/tab.ts";
import { sentence } from "./words.ts";

const SHOWN_MS = 6000;
const toast = signal("");
let timer: ReturnType<typeof setTimeout> | undefined;

export function say(text: string): void {
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = "";
  }, SHOWN_MS);
}

export function complain(error: unknown): void {
  if (!(error instanceof Ended)) say(sentence(messageOf(error)));
}

/** For work that nothing else waits for: if it fails, the user hears why. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error) => say(sentence(messageOf(error))));
}

export function Toast(): JSX.Element {
  return (
    <div class="toast" role="status">
      {toast.value}
    </div>
  );
}
