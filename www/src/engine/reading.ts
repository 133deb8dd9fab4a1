// Reads Blobs through streams, which the browser fills while the worker parses. A blocking read is three times as slow.

const CHUNK_BYTES = 512 << 10;
/** Smaller reads are of heads, or of a trace with too many files to hold a buffer for each. */
const MIN_READ_AHEAD = 256 << 10;
/** A reader asks for a little more or less each time, and may skip a packet's padding. */
const SLACK_BYTES = 64 << 10;

/** Chromium collects a Blob's stream that only a pending read refers to, and that read then never ends. */
const awaitedReaders = new Set<object>();

async function keptAlive<T>(reader: object, read: Promise<T>): Promise<T> {
  awaitedReaders.add(reader);
  try {
    return await read;
  } finally {
    awaitedReaders.delete(reader);
  }
}

/** It reuses one buffer, which halves the cost of reading. Safari has none. */
function reusingReader(blob: Blob): ReadableStreamBYOBReader | undefined {
  try {
    return blob.stream().getReader({ mode: "byob" });
  } catch {
    return undefined;
  }
}

/** A chunk is valid only during the call. */
export async function readChunks(blob: Blob, use: (chunk: Uint8Array) => void): Promise<void> {
  const reader = reusingReader(blob) ?? blob.stream().getReader();
  let buffer = new ArrayBuffer(CHUNK_BYTES);
  for (;;) {
    // A plain reader ignores the buffer.
    const chunk = await keptAlive(
      reader,
      (reader as ReadableStreamBYOBReader).read(new Uint8Array(buffer)),
    );
    if (chunk.done) return;
    use(chunk.value);
    buffer = chunk.value.buffer;
  }
}

/** One file of a folder. After a large read it expects the next, and fetches that between the reader's steps. */
export class ReadAhead {
  private reader: ReadableStreamBYOBReader | undefined;
  private held = new Uint8Array();
  /** The file offset of the first byte held, and how many there are. */
  private start = 0;
  private count = 0;

  constructor(
    readonly blob: Blob,
    private readonly toRefill: Set<ReadAhead>,
  ) {}

  /** Called by the crate, which reads for itself if this gives `false`. */
  take(offset: number, target: Uint8Array): boolean {
    const [from, to] = [offset - this.start, offset - this.start + target.length];
    const isHeld = from >= 0 && to <= this.count;
    if (isHeld) {
      target.set(this.held.subarray(from, to));
      this.held.copyWithin(0, to, this.count);
      [this.start, this.count] = [this.start + to, this.count - to];
    } else if (target.length >= MIN_READ_AHEAD) {
      this.close();
      [this.start, this.held] = [
        offset + target.length,
        new Uint8Array(target.length + SLACK_BYTES),
      ];
      this.reader = reusingReader(this.blob.slice(this.start));
    }
    if (this.start === this.blob.size) this.close();
    if (this.reader) this.toRefill.add(this);
    return isHeld;
  }

  async refill(): Promise<void> {
    this.toRefill.delete(this);
    while (this.reader && this.count < Math.min(this.held.length, this.blob.size - this.start)) {
      const { value } = await keptAlive(
        this.reader,
        this.reader.read(this.held.subarray(this.count)),
      );
      if (!value?.length) return this.close();
      [this.held, this.count] = [new Uint8Array(value.buffer), this.count + value.length];
    }
  }

  close(): void {
    this.reader?.cancel().catch(() => {});
    [this.reader, this.held, this.count] = [undefined, new Uint8Array(), 0];
  }
}
