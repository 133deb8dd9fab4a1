// <highwater-viewer src="trace.csv">: fetches in the host page, with the reader's login, and posts the bytes to a frame.
import { downloadAll } from "../intake/download.ts";
import { parseLink } from "../state/link.ts";
import type { HighwaterViewerElement, Report } from "./api.d.ts";
import { RemoteViewer } from "./remote.ts";

const scriptUrl = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;

/** A viewer starts this far before it scrolls into view, so that it is mostly drawn by then. */
const LEAD = "200px";

const STYLE = `
  :host { display: block; position: relative; height: 400px; border: 1px solid #8884; border-radius: 6px; overflow: auto }
  :host([hidden]) { display: none }
  iframe { position: absolute; inset: 0; width: 100%; height: 100%; border: 0 }
  p { margin: 16px; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
  progress { display: block; width: 100%; margin-top: 8px }
  slot { display: block; margin: 16px }`;

function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export class HighwaterViewer extends HTMLElement implements HighwaterViewerElement {
  static readonly observedAttributes = ["src", "view"];
  /** Its children are the fallback: they show until the viewer does, and if it cannot. */
  private readonly fallback = create("slot");
  private readonly status = create("p");
  private readonly root = this.attachShadow({ mode: "open" });
  private readonly sentry = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.start(),
    { rootMargin: LEAD },
  );
  private aborter: AbortController | undefined;
  private loaded: Promise<RemoteViewer> | undefined;

  connectedCallback(): void {
    this.show(this.fallback);
    this.sentry.observe(this);
  }

  disconnectedCallback(): void {
    this.sentry.disconnect();
    this.aborter?.abort();
    this.loaded = undefined;
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (!this.loaded || before === after) return;
    if (name === "src") {
      this.disconnectedCallback();
      this.start();
      return;
    }
    this.loaded
      .then((viewer) => viewer.send({ type: "setView", view: after ?? "" }))
      .catch((error) => this.announce(error));
  }

  async report(): Promise<Report> {
    if (!this.isConnected) throw new Error("the element is not in a document");
    return (await (await this.start()).send({ type: "getReport" })) as Report;
  }

  private start(): Promise<RemoteViewer> {
    if (this.loaded) return this.loaded;
    this.sentry.disconnect();
    this.aborter = new AbortController();
    const { signal } = this.aborter;
    this.loaded = this.load(signal);
    this.loaded.then(
      () => this.dispatchEvent(new Event("load")),
      (error: Error) => signal.aborted || this.showFailure(error),
    );
    return this.loaded;
  }

  private async load(signal: AbortSignal): Promise<RemoteViewer> {
    const url = new URL(
      this.getAttribute("viewer") ?? new URL("index.html", scriptUrl),
      document.baseURI,
    );
    url.hash = "embed=1";
    const addresses = this.getAttribute("src")?.split(/\s+/).filter(Boolean) ?? [];
    if (addresses.length === 0)
      throw new Error(
        "the element has no src attribute, or an empty one. In a wiki, check that the file was uploaded",
      );
    const title = `Memory trace: ${addresses.join(", ")}`;
    const frame = create("iframe", { src: url.href, title, allow: "clipboard-write" });
    frame.style.visibility = "hidden";
    this.show(this.status, this.fallback, frame);
    this.showProgress(0, 0);
    const framed = new Promise((resolve) => frame.addEventListener("load", resolve));
    const view = this.getAttribute("view") ?? "";
    const files = await downloadAll(
      { ...parseLink(view), urls: addresses },
      { signal, onProgress: ({ bytesRead, bytes }) => this.showProgress(bytesRead, bytes) },
    );
    await framed;
    // A sandbox around the host is inherited, and makes the frame's origin opaque.
    const viewer = new RemoteViewer(
      frame.contentWindow as Window,
      window.origin === "null" ? "null" : url.origin,
    );
    await viewer.ready();
    signal.throwIfAborted();
    const read = viewer.send({
      type: "load",
      files: files.map(({ name, blob }) => ({ name, data: blob })),
      view,
    });
    // From here on the viewer shows its own progress.
    this.status.remove();
    this.fallback.remove();
    frame.style.visibility = "";
    await read;
    return viewer;
  }

  private show(...content: HTMLElement[]): void {
    this.root.replaceChildren(create("style", { textContent: STYLE }), ...content);
  }

  private showProgress(bytesRead: number, bytes: number): void {
    const mebibytes = (count: number): string => `${(count / 2 ** 20).toFixed(1)} MiB`;
    const whole = bytes > 0 ? ` of ${mebibytes(bytes)}` : "";
    this.status.replaceChildren(
      `Downloading the trace${bytesRead > 0 ? `: ${mebibytes(bytesRead)}${whole}` : ""}`,
      create("progress", {
        ariaLabel: "Downloading",
        ...(bytes > 0 ? { max: bytes, value: bytesRead } : {}),
      }),
    );
  }

  private showFailure(error: Error): void {
    const textContent = `Highwater cannot show this trace: ${error.message}.`;
    this.show(create("p", { role: "alert", textContent }), this.fallback);
    this.announce(error);
  }

  private announce(error: Error): void {
    this.dispatchEvent(new CustomEvent("error", { detail: error.message }));
  }
}
