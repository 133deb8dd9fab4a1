// A table holds only the rows in view, and asks the worker for others as it scrolls.
import { useState } from "preact/hooks";
import type { Page } from "../../engine/protocol.ts";
import { useAnswer } from "../hooks.ts";

const FIRST_VISIBLE = 8;

export interface Paging {
  page: Page | undefined;
  visible: number;
  listing: string;
  scrollTo(first: number): void;
  setVisible(count: number): void;
}

/** The rows are asked for again when `inputs` change, and from the top when `listing` does. */
export function usePage(
  ask: (first: number, count: number) => Promise<Page>,
  listing: unknown,
  inputs: unknown[],
): Paging {
  const key = JSON.stringify(listing);
  const [scrolled, setScrolled] = useState({ key, first: 0 });
  const [visible, setVisible] = useState(FIRST_VISIBLE);
  const first = scrolled.key === key ? scrolled.first : 0;
  const page = useAnswer(() => ask(first, visible), [key, first, visible, ...inputs]);
  const scrollTo = (row: number): void => setScrolled({ key, first: row });
  return { page, visible, listing: key, scrollTo, setVisible };
}
