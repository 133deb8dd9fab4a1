import { effect } from "@preact/signals";
import { render } from "preact";
import { answerMessages } from "./embed/messages.ts";
import { Engine } from "./engine/client.ts";
import { rehearse } from "./engine/rehearsal.ts";
import { followHistory } from "./state/history.ts";
import { hideStaticReport, keepWorkingOffline, savedReport } from "./state/page.ts";
import { messageOf } from "./state/tab.ts";
import { followTheme } from "./state/theme.ts";
import {
  activeTab,
  blocked,
  isCompact,
  openThisReport,
  pageState,
  reportOf,
} from "./state/workspace.ts";
import { App } from "./ui/App.tsx";

window.highwater = { report: () => reportOf(activeTab.value?.origin) };
answerMessages();
keepWorkingOffline();
followTheme();

// A saved report keeps its static form wherever the viewer cannot run.
Engine.prepareSpare().then(hideStaticReport, (error) => {
  blocked.value = messageOf(error);
});
followHistory(() => savedReport && openThisReport(savedReport));

// A failure here only means that the first drop compiles for itself.
if (!activeTab.value && !isCompact.value) rehearse(() => !activeTab.value).catch(() => {});

const container = document.getElementById("app") as HTMLElement;
container.replaceChildren();
render(<App />, container);

effect(() => {
  document.body.dataset.state = pageState.value;
  if (pageState.value === "ready") Engine.prepareSpare().catch(() => {});
});
effect(() => {
  const name = activeTab.value?.view.value.title ?? activeTab.value?.name.value;
  document.title = name ? `${name} - Highwater` : "Highwater";
});
