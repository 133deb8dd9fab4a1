import type { JSX } from "preact";
import { splitAtDifference } from "./names.ts";

/** Where it does not fit, it first loses the start that it shares with the names around it. */
export function Name({ text, among }: { text: string; among: readonly string[] }): JSX.Element {
  const [shared, own] = splitAtDifference(text, among);
  return (
    <span class="name">
      {shared && <span class="shared">{shared}</span>}
      <span>{own}</span>
    </span>
  );
}
