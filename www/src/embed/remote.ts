// The sending side of the postMessage API.
import type { Command, Request, Response } from "./api.d.ts";

const READY_INTERVAL_MS = 200;
const READY_ATTEMPTS = 150;

let lastId = 0;

/** A viewer in another window. */
export class RemoteViewer {
  /** `origin` is the viewer's; where it is opaque, as in a sandbox or a file, messages cannot name it. */
  constructor(
    private readonly target: Window,
    private readonly origin: string,
  ) {}

  send(command: Command, signal?: AbortSignal): Promise<unknown> {
    const request: Request = { highwater: 1, id: `highwater-${++lastId}`, ...command };
    return new Promise((resolve, reject) => {
      const listen = ({ source, data }: MessageEvent<Response | null>): void => {
        if (source !== this.target || data?.highwater !== 1 || data.id !== request.id) return;
        removeEventListener("message", listen);
        if (data.ok) resolve(data.result);
        else reject(new Error(data.error));
      };
      addEventListener("message", listen, { signal });
      this.target.postMessage(request, /^https?:/.test(this.origin) ? this.origin : "*");
    });
  }

  /** Messages to a page that is still loading are lost, so this asks until it answers. */
  async ready(): Promise<void> {
    const answered = new AbortController();
    const asked: Promise<unknown>[] = [];
    try {
      for (let attempt = 0; attempt < READY_ATTEMPTS; attempt++) {
        asked.push(this.send({ type: "ready" }, answered.signal));
        const pause = new Promise((resolve) => setTimeout(resolve, READY_INTERVAL_MS, "pause"));
        if ((await Promise.race([...asked, pause])) !== "pause") return;
      }
      throw new Error(
        "the viewer did not answer. Its files may be missing, or this site's policy may forbid frames or scripts",
      );
    } finally {
      answered.abort();
    }
  }
}
