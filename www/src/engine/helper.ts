// A worker that a tab's worker starts to share a large file with. Whatever one fails on, the tab's worker does itself.
import type { Call, Program, Reply } from "./protocol.ts";

export class Helper {
  /** Settles once it takes calls, or has failed to start. */
  readonly started: Promise<void>;
  hasEnded = false;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, (result: unknown) => void>();
  private lastId = 0;

  constructor(program: Program) {
    // From a local file, a worker may not use the URL that the page made.
    const url = URL.createObjectURL(new Blob([program.script], { type: "text/javascript" }));
    this.worker = new Worker(url);
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (!("result" in data)) return this.end();
      this.waiting.get(data.id)?.(data.result);
      this.waiting.delete(data.id);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.end();
    };
    this.started = this.call("start", [program]).then(() => URL.revokeObjectURL(url));
  }

  /** Gives nothing if the helper fails. */
  call(method: Call["method"], parameters: unknown[]): Promise<unknown> {
    if (this.hasEnded) return Promise.resolve(undefined);
    const call: Call = { id: ++this.lastId, method, parameters };
    this.worker.postMessage(call);
    return new Promise((resolve) => this.waiting.set(call.id, resolve));
  }

  end(): void {
    this.worker.terminate();
    this.hasEnded = true;
    for (const resolve of this.waiting.values()) resolve(undefined);
  }
}

export function startHelpers(program: Program, length: number): Helper[] {
  try {
    return Array.from({ length }, () => new Helper(program));
  } catch {
    // Safari before 16.4 has no workers within workers.
    return [];
  }
}
