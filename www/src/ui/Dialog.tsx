import { effect, signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { activeTab } from "../state/workspace.ts";
import { IconButton } from "./Icon.tsx";

/** The dialog on show. */
export const dialog = signal<JSX.Element | null>(null);

export function showDialog(content: JSX.Element): void {
  dialog.value = content;
}

export function closeDialog(): void {
  dialog.value = null;
}

/** For a dialog about the trace on show, which must not outlast it. */
export function showTraceDialog(content: JSX.Element): void {
  const tab = activeTab.peek();
  showDialog(content);
  const stop = effect(() => {
    if (dialog.value === content && activeTab.value === tab) return;
    if (dialog.value === content) closeDialog();
    stop();
  });
}

export function Dialog({
  title,
  isWide,
  children,
}: {
  title: string;
  isWide?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    return () => void requestAnimationFrame(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog
      ref={element}
      class={isWide ? "wide" : ""}
      aria-label={title}
      closedby="any"
      onClose={closeDialog}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={closeDialog} />
      </header>
      {children}
    </dialog>
  );
}
