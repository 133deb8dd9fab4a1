import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Tab } from "../state/tab.ts";
import { complain } from "./Toast.tsx";

/** Runs one task at a time. Of those that arrive meanwhile, only the last is run. */
export function latestOnly(): (task: () => Promise<void>) => void {
  let next: (() => Promise<void>) | undefined;
  let isRunning = false;
  const runAll = async (): Promise<void> => {
    isRunning = true;
    for (let task = next; task; task = next) {
      next = undefined;
      await task().catch(complain);
    }
    isRunning = false;
  };
  return (task) => {
    next = task;
    if (!isRunning) void runAll();
  };
}

/** The newest answer, asked for again whenever `inputs` change. The old one stays until then. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const run = useMemo(latestOnly, []);
  useLayoutEffect(() => run(async () => setAnswer(await ask())), inputs);
  return answer;
}

/** A choice made in the details pane. It lasts as long as the tab, and travels in its link. */
export function useKept(tab: Tab, key: string): [string, (text: string) => void] {
  return [tab.pane.value[key] ?? "", (text) => tab.keep({ [key]: text || null })];
}

/** An element's size in CSS pixels, and the device pixels for each. */
export function useSize(element: RefObject<HTMLElement | null>): {
  width: number;
  height: number;
  scale: number;
} {
  const [size, setSize] = useState({ width: 0, height: 0, scale: 1 });
  useLayoutEffect(() => {
    const measure = (): void => {
      const [width, height, scale] = [
        element.current?.clientWidth ?? 0,
        element.current?.clientHeight ?? 0,
        devicePixelRatio,
      ];
      setSize((old) =>
        old.width === width && old.height === height && old.scale === scale
          ? old
          : { width, height, scale },
      );
    };
    measure();
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    const density = matchMedia(`(resolution: ${size.scale}dppx)`);
    density.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      density.removeEventListener("change", measure);
    };
  }, [element, size.scale]);
  return size;
}

/** Listens on the window while the component is there. */
export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
  options: EventListenerOptions = {},
): void {
  useLayoutEffect(() => {
    addEventListener(name, listener, options);
    return () => removeEventListener(name, listener, options);
  });
}

/** Keys and pastes belong to a field or dialog while it has the focus. */
export function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element &&
    target.closest("input:not([type=file], [type=checkbox]), select, textarea, dialog") !== null
  );
}
