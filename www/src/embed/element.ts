// <highwater-viewer src="trace.csv">: fetches in the host page, with the reader's login, and posts the bytes to a frame.
import { downloadAll } from "../intake/download.ts";
import { parseLink } from "../state/link.ts";
import type { HighwaterViewerElement, Report } from "./api.d.ts";
import { RemoteViewer } from "./remote.ts";

const scriptUrl = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;

const STYLE = `
  :host { display: block; height: 400px; border: 1px solid #8884; border-radius: 6px; overflow: hidden }
  iframe { display: block; width: 100%; height: 100%; border: 0 }
  p { margin: 16px; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }`;

class HighwaterViewer extends HTMLElement implements HighwaterViewerElement {
  static readonly observedAttributes = ["src", "view"];
  private readonly root = this.attachShadow({ mode: "open" });
  private aborter: AbortController | undefined;
  private loaded: Promise<RemoteViewer> | undefined;

  connectedCallback(): void {
    this.aborter?.abort();
    this.aborter = new AbortController();
    const { signal } = this.aborter;
    this.loaded = this.load(signal);
    this.loaded.then(
      () => this.dispatchEvent(new Event("load")),
      (error: Error) => signal.aborted || this.showFailure(error),
    );
  }

  disconnectedCallback(): void {
    this.aborter?.abort();
    this.loaded = undefined;
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (!this.loaded || before === after) return;
    if (name === "src") this.connectedCallback();
    else
      this.loaded
        .then((viewer) => viewer.send({ type: "setView", view: after ?? "" }))
        .catch((error) => this.announce(error));
  }

  async report(): Promise<Report> {
    if (!this.loaded) throw new Error("the element is not in a document");
    return (await (await this.loaded).send({ type: "getReport" })) as Report;
  }

  private async load(signal: AbortSignal): Promise<RemoteViewer> {
    const url = new URL(
      this.getAttribute("viewer") ?? new URL("index.html", scriptUrl),
      document.baseURI,
    );
    url.hash = "embed=1";
    const addresses = this.getAttribute("src")?.split(/\s+/).filter(Boolean) ?? [];
    if (addresses.length === 0) throw new Error("the element has no src attribute");
    const view = this.getAttribute("view") ?? "";
    const title = `Memory trace: ${addresses.join(", ")}`;
    const frame = Object.assign(document.createElement("iframe"), {
      src: url.href,
      title,
      allow: "clipboard-write",
    });
    this.show(frame);
    const framed = new Promise((resolve) => frame.addEventListener("load", resolve));
    const files = await downloadAll({ ...parseLink(view), urls: addresses }, { signal });
    await framed;
    // A sandbox around the host is inherited, and makes the frame's origin opaque.
    const viewer = new RemoteViewer(
      frame.contentWindow as Window,
      window.origin === "null" ? "null" : url.origin,
    );
    await viewer.ready();
    await viewer.send({
      type: "load",
      files: files.map(({ name, blob }) => ({ name, data: blob })),
      view,
    });
    return viewer;
  }

  private show(content: HTMLElement): void {
    this.root.replaceChildren(
      Object.assign(document.createElement("style"), { textContent: STYLE }),
      content,
    );
  }

  private showFailure(error: Error): void {
    this.show(
      Object.assign(document.createElement("p"), {
        role: "alert",
        textContent: `Highwater cannot show this trace: ${error.message}.`,
      }),
    );
    this.announce(error);
  }

  private announce(error: Error): void {
    this.dispatchEvent(new CustomEvent("error", { detail: error.message }));
  }
}

if (!customElements.get("highwater-viewer"))
  customElements.define("highwater-viewer", HighwaterViewer);
