import type { JSX } from "preact";
import logo from "../../icon.svg";
import type { Tab } from "../state/tab.ts";
import { toggleTheme } from "../state/theme.ts";
import { activeTab, closeTab, tabs } from "../state/workspace.ts";
import { showDialog } from "./Dialog.tsx";
import { Help } from "./Help.tsx";
import { Icon, IconButton, type IconName } from "./Icon.tsx";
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

function TabLabel({ tab }: { tab: Tab }): JSX.Element {
  const [name, tone] = [tab.view.value.title ?? tab.name.value, toneOf(tab)];
  return (
    <li class={tab === activeTab.value ? "tab active" : "tab"}>
      <button
        type="button"
        class="tab-name"
        aria-current={tab === activeTab.value}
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
        <span>{name}</span>
      </button>
      <IconButton icon="close" label={`Close ${name}`} onClick={() => closeTab(tab)} />
    </li>
  );
}

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <button type="button" class="brand" title="Start page and examples" onClick={activate(null)}>
        <img src={logo} alt="" width="22" height="22" />
        Highwater
      </button>
      <nav aria-label="Open traces">
        <ul>
          {tabs.value.map((tab) => (
            <TabLabel key={tab} tab={tab} />
          ))}
        </ul>
      </nav>
      {activeTab.value && <Pickers />}
      <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
      <IconButton icon="help" label="Help and keys (?)" onClick={() => showDialog(<Help />)} />
    </header>
  );
}
