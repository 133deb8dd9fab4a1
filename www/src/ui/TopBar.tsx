import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import logo from "../../icon.svg";
import type { Tab } from "../state/tab.ts";
import { toggleTheme } from "../state/theme.ts";
import { activeTab, closeTab, tabs } from "../state/workspace.ts";
import { showDialog } from "./Dialog.tsx";
import { Help } from "./Help.tsx";
import { useWindowEvent } from "./hooks.ts";
import { Icon, IconButton, type IconName } from "./Icon.tsx";
import { Name } from "./Name.tsx";
import { distinctNames } from "./names.ts";
import { Pickers } from "./Pickers.tsx";

const activate = (tab: Tab | null) => (): void => {
  activeTab.value = tab;
};

function toneOf(tab: Tab): IconName | null {
  const outline = tab.outline.value;
  if (tab.failure.value) return "info";
  if (outline?.all_clear) return outline.all_clear[1] ? "good" : null;
  return outline?.cards[0]?.[0].tone ?? null;
}

export function tabLabels(all: readonly Tab[]): string[] {
  return distinctNames(
    all.map((tab) => ({ name: tab.view.value.title ?? tab.name.value, place: tab.place })),
  );
}

function TabLabel({ tab, name, among }: { tab: Tab; name: string; among: string[] }): JSX.Element {
  const tone = toneOf(tab);
  const element = useRef<HTMLLIElement>(null);
  const isActive = tab === activeTab.value;
  const reveal = (): void => {
    const [own, strip] = [element.current, element.current?.closest("nav")];
    if (!isActive || !own || !strip) return;
    // Not scrollIntoView, which would also scroll the wiki around a frame.
    const leastScroll = own.offsetLeft + own.offsetWidth - strip.clientWidth;
    strip.scrollLeft = Math.min(Math.max(strip.scrollLeft, leastScroll), own.offsetLeft);
  };
  useLayoutEffect(reveal, [isActive, among.join(), tone]);
  useWindowEvent("resize", reveal);
  return (
    <li ref={element} class={isActive ? "tab active" : "tab"}>
      <button
        type="button"
        class="tab-name"
        aria-current={isActive}
        title={name}
        onClick={activate(tab)}
      >
        {tab.progress.value ? (
          <span class="spinner" />
        ) : (
          tone && (
            <span class={`tone-${tab.failure.value ? "warning" : tone}`}>
              <Icon name={tone} />
            </span>
          )
        )}
        <Name text={name} among={among} />
      </button>
      <IconButton icon="close" label={`Close ${name}`} onClick={() => closeTab(tab)} />
    </li>
  );
}

function Tabs(): JSX.Element {
  const labels = tabLabels(tabs.value);
  return (
    <nav aria-label="Open traces">
      <ul>
        {tabs.value.map((tab, index) => (
          <TabLabel key={tab} tab={tab} name={labels[index] ?? ""} among={labels} />
        ))}
      </ul>
    </nav>
  );
}

export function CompactTopBar(): JSX.Element | null {
  if (tabs.value.length < 2) return null;
  return (
    <header class="top-bar">
      <Tabs />
    </header>
  );
}

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <button type="button" class="brand" title="Start page and examples" onClick={activate(null)}>
        <img src={logo} alt="" width="22" height="22" />
        Highwater
      </button>
      <Tabs />
      {activeTab.value && <Pickers />}
      <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
      <IconButton icon="help" label="Help and keys (?)" onClick={() => showDialog(<Help />)} />
    </header>
  );
}
