import { computed, effect, signal } from "@preact/signals";

type Theme = "light" | "dark";
const STORAGE_KEY = "highwater-theme";

/** Storage throws in a sandboxed frame; the choice then lasts for the visit. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  systemIsDark.value = darkQuery.matches;
});

export const chosenTheme = signal(
  withStorage((storage) => storage.getItem(STORAGE_KEY)) as Theme | null,
);
export const isDark = computed(() =>
  chosenTheme.value ? chosenTheme.value === "dark" : systemIsDark.value,
);

export function toggleTheme(): void {
  const theme = isDark.value ? "light" : "dark";
  chosenTheme.value = theme;
  withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
}

export function followTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
  });
}
