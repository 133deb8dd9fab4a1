// In WebKit, a worker of a page with an opaque origin (a local file, a sandboxed frame) cannot read any Blob.
// There, Blobs cross to and from the worker as bytes, and the worker gets stand-ins for Blob and FileReaderSync.

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

type Bytes = Uint8Array<ArrayBuffer>;

interface Packed {
  blobBytes: Bytes;
}

const STREAM_CHUNK_BYTES = 1 << 20;

class MemoryBlob {
  readonly blobBytes: Bytes;
  readonly size: number;

  constructor(parts: (Bytes | MemoryBlob)[]) {
    const all = parts.map((part) => (part instanceof MemoryBlob ? part.blobBytes : part));
    this.size = all.reduce((sum, bytes) => sum + bytes.length, 0);
    this.blobBytes = all.length === 1 && all[0] ? all[0] : new Uint8Array(this.size);
    let at = 0;
    for (const bytes of all.length > 1 ? all : []) {
      this.blobBytes.set(bytes, at);
      at += bytes.length;
    }
  }

  slice(start: number, end?: number): MemoryBlob {
    return new MemoryBlob([this.blobBytes.subarray(start, end)]);
  }

  stream(): ReadableStream<Bytes> {
    let rest = this.blobBytes;
    const pull = (output: ReadableStreamDefaultController<Bytes>): void => {
      if (rest.length === 0) output.close();
      else output.enqueue(rest.subarray(0, STREAM_CHUNK_BYTES));
      rest = rest.subarray(STREAM_CHUNK_BYTES);
    };
    return new ReadableStream({ pull });
  }
}

/** In the worker. Gives whether the stand-ins were needed. */
export function replaceUnreadableBlobs(): boolean {
  try {
    new FileReaderSync().readAsArrayBuffer(new Blob(["probe"]));
    return false;
  } catch {
    const readAsArrayBuffer = (blob: MemoryBlob): ArrayBuffer => blob.blobBytes.slice().buffer;
    Object.assign(self, {
      Blob: MemoryBlob,
      FileReaderSync: class {
        readAsArrayBuffer = readAsArrayBuffer;
      },
    });
    return true;
  }
}

/** A copy of arrays and plain objects, in which `replace` may stand something else for any object. */
async function mapDeep(value: unknown, replace: (object: object) => unknown): Promise<unknown> {
  if (typeof value !== "object" || value === null) return value;
  const replacement = await replace(value);
  if (replacement) return replacement;
  if (Array.isArray(value)) return Promise.all(value.map((item) => mapDeep(item, replace)));
  if (value.constructor !== Object) return value;
  const entries = Object.entries(value).map(async ([key, item]) => [
    key,
    await mapDeep(item, replace),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** On the main thread, before sending. A stand-in needs no packing: it arrives as its fields. */
export function packBlobs<T>(value: T): Promise<T> {
  const pack = async (blob: Blob): Promise<Packed> => ({
    blobBytes: new Uint8Array(await blob.arrayBuffer()),
  });
  return mapDeep(value, (object) => object instanceof Blob && pack(object)) as Promise<T>;
}

/** On either side, after receiving. */
export function unpackBlobs<T>(value: T): Promise<T> {
  return mapDeep(
    value,
    (object) => "blobBytes" in object && new Blob([(object as Packed).blobBytes]),
  ) as Promise<T>;
}
