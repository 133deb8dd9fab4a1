// The viewer's side of the postMessage API.
import { Engine } from "../engine/client.ts";
import type { NamedFile } from "../engine/protocol.ts";
import { bundlesOf } from "../intake/files.ts";
import { type Link, parseLink } from "../state/link.ts";
import { messageOf, type Origin } from "../state/tab.ts";
import { chosenTheme } from "../state/theme.ts";
import { closeTab, open, openedTabs, reportOf, tabs, tabsOf } from "../state/workspace.ts";
import type { Request, Response, TraceFile } from "./api.d.ts";

const VERSION = 1;

type Sender = NonNullable<Origin["sender"]>;

/** What this sender loaded. Traces that the user or another sender opened are never found. */
function originOf([source, origin]: Sender): Origin | undefined {
  return tabs.value.find(({ origin: { sender } }) => sender?.[0] === source && sender[1] === origin)
    ?.origin;
}

function ownOrigin(sender: Sender): Origin {
  const origin = originOf(sender);
  if (!origin) throw new Error("this sender has loaded no trace");
  return origin;
}

function namedFiles(files: TraceFile[]): NamedFile[] {
  const isData = (data: unknown) =>
    data instanceof Blob ||
    data instanceof ArrayBuffer ||
    ArrayBuffer.isView(data) ||
    typeof data === "string";
  if (
    !Array.isArray(files) ||
    files.length === 0 ||
    !files.every((file) => typeof file?.name === "string" && isData(file.data))
  ) {
    throw new Error(
      "files must be a list of {name, data}, with data a Blob, ArrayBuffer, typed array or string",
    );
  }
  return files.map(({ name, data }) => ({ name, blob: new Blob([data]) }));
}

function adoptView(view: unknown): Link {
  if (typeof view !== "string")
    throw new Error("view must be a string, written like a link's fragment");
  const link = parseLink(view);
  chosenTheme.value = link.theme ?? chosenTheme.value;
  return { ...link, urls: [], example: null, runs: [] };
}

async function load(files: NamedFile[], link: Link, sender: Sender): Promise<{ names: string[] }> {
  const earlier = originOf(sender);
  if (earlier) tabsOf(earlier).forEach(closeTab);
  const opened = await open(link.view.title ?? files[0]?.name ?? "", { link, sender }, async () =>
    bundlesOf(files),
  );
  const failed = opened.find((tab) => tab.failure.value);
  if (failed) throw new Error(`${failed.name.value}: ${failed.failure.value}`);
  if (opened.length === 0) throw new Error("it was cancelled");
  return { names: opened.map((tab) => tab.name.value) };
}

async function carryOut(request: Request, sender: Sender): Promise<unknown> {
  if (request.highwater !== VERSION)
    throw new Error(`this viewer speaks version ${VERSION} of the API`);
  switch (request.type) {
    case "ready":
      await Engine.prepareSpare();
      return { version: VERSION };
    case "load":
      return load(namedFiles(request.files), adoptView(request.view ?? ""), sender);
    case "setView": {
      const [own, { view, zoom, pane }] = [
        await openedTabs(ownOrigin(sender)),
        adoptView(request.view),
      ];
      for (const tab of own.filter((each) => each.outline.value)) {
        await tab.change(() => view);
        tab.zoomTo(zoom);
        tab.pane.value = pane;
      }
      return {};
    }
    case "getReport":
      return reportOf(ownOrigin(sender));
    default:
      throw new Error("type must be ready, load, setView or getReport");
  }
}

export function answerMessages(): void {
  addEventListener("message", async ({ source, origin, data }: MessageEvent) => {
    const isHeard =
      source !== null &&
      source !== window &&
      (source === window.parent || source === window.opener);
    const isRequest =
      typeof data === "object" && data !== null && "highwater" in data && !("ok" in data);
    if (!isHeard || !isRequest) return;
    const outcome = await carryOut(data, [source, origin]).then(
      (result) => ({ ok: true, result }) as const,
      (error) => ({ ok: false, error: messageOf(error) }) as const,
    );
    const response: Response = { highwater: VERSION, id: data.id, ...outcome };
    (source as Window).postMessage(response, /^https?:/.test(origin) ? origin : "*");
  });
}
