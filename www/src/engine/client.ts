// The main thread's handle on a worker.
import { wasmModule } from "./assets.ts";
import { Ended, Refused } from "./failure.ts";
import { packBlobs, unpackBlobs } from "./memory-blobs.ts";
import type { Call, Program, Reply, WorkerMethods } from "./protocol.ts";

const NO_WORKERS =
  "workers cannot start here: the host's Content-Security-Policy must allow worker-src blob:";

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
let spare: Engine | undefined;

export class Engine {
  onProgress: (bytesRead: number) => void = () => {};
  /** Called if the worker dies by itself. */
  onCrash: (cause: string) => void = () => {};
  readonly started: Promise<void>;
  private worker: Worker | undefined;
  private readonly waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();
  private lastId = 0;
  private needsBytes = false;
  private hasCrashed = false;
  private endedBy: string | undefined;

  /** An unused engine: the spare one if there is one, so that a drop need not wait for a worker to start. */
  static take(): Engine {
    const engine = spare ?? new Engine();
    spare = undefined;
    return engine;
  }

  static prepareSpare(): Promise<void> {
    spare ??= new Engine();
    return spare.started;
  }

  constructor() {
    this.started = this.start();
    // A failure to start reaches whoever calls next, and there may be nobody.
    this.started.catch(() => {});
  }

  private async start(): Promise<void> {
    const module = await wasmModule;
    if (this.endedBy !== undefined) return;
    try {
      this.worker = new Worker(workerUrl);
    } catch {
      throw new Error(NO_WORKERS);
    }
    this.worker.onerror = (event) => this.crash(event.message || NO_WORKERS);
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    const program: Program = {
      module,
      script: WORKER_SOURCE,
      cores: navigator.hardwareConcurrency,
    };
    // Being ended meanwhile, by a cancel or a failed download, is no failure to start.
    const needsBytes = await this.send("start", [program]).catch(
      (error) => this.hasCrashed && Promise.reject(error),
    );
    this.needsBytes = needsBytes === true;
  }

  private receive(reply: Reply): void {
    if ("bytesRead" in reply) {
      this.onProgress(reply.bytesRead);
    } else if ("error" in reply && reply.isFatal) {
      this.crash(new Refused(reply.error).message);
    } else {
      const waiter = this.waiting.get(reply.id);
      this.waiting.delete(reply.id);
      if ("error" in reply) waiter?.reject(new Refused(reply.error));
      else waiter?.resolve(reply.result);
    }
  }

  private crash(cause: string): void {
    this.hasCrashed = true;
    this.end(cause);
    this.onCrash(cause);
  }

  private send(method: keyof WorkerMethods, parameters: unknown[]): Promise<unknown> {
    if (this.endedBy !== undefined) return Promise.reject(new Ended(this.endedBy));
    const call: Call = { id: ++this.lastId, method, parameters };
    this.worker?.postMessage(call);
    return new Promise((resolve, reject) => this.waiting.set(call.id, { resolve, reject }));
  }

  async call<Method extends keyof WorkerMethods>(
    method: Method,
    ...parameters: Parameters<WorkerMethods[Method]>
  ): Promise<Awaited<ReturnType<WorkerMethods[Method]>>> {
    await this.started;
    const result = this.needsBytes
      ? packBlobs(parameters)
          .then((packed) => this.send(method, packed))
          .then(unpackBlobs)
      : this.send(method, parameters);
    return (await result) as Awaited<ReturnType<WorkerMethods[Method]>>;
  }

  end(cause = "it was cancelled"): void {
    this.endedBy ??= cause;
    this.worker?.terminate();
    for (const waiter of this.waiting.values()) waiter.reject(new Ended(cause));
    this.waiting.clear();
  }
}
