import type { JSX } from "preact";
import { canFollow, follow, followed, unfollow } from "../state/follow.ts";
import type { Tab } from "../state/tab.ts";
import { attempt } from "./Toast.tsx";
import { sentence } from "./words.ts";

const isDismissal = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "AbortError";

export function FollowButton({ tab }: { tab: Tab }): JSX.Element | null {
  if (!canFollow(tab)) return null;
  const isOn = followed.value.has(tab);
  const start = (): void =>
    attempt(follow(tab).catch((error) => isDismissal(error) || Promise.reject(error)));
  return (
    <button
      type="button"
      class="follow"
      aria-pressed={isOn}
      title="Keep this trace current while it is still being written"
      onClick={() => (isOn ? unfollow(tab) : start())}
    >
      Follow
    </button>
  );
}

/** A verdict that has gone stale must not pass for a current one. */
export function FollowTrouble({ tab }: { tab: Tab }): JSX.Element | null {
  const trouble = followed.value.get(tab)?.trouble;
  if (!trouble) return null;
  return (
    <p class="faults" role="status">
      <b>This is no longer current.</b> {sentence(trouble)} Follow keeps trying.
    </p>
  );
}
