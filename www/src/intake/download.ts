// Fetches traces, and says what to do when that fails. The viewer and the <highwater-viewer> element both use it.
import type { NamedFile } from "../engine/protocol.ts";
import type { Link } from "../state/link.ts";
import { type Tail, tails } from "./growing.ts";

export interface Download {
  bytesRead: number;
  /** 0 where it is not known. */
  bytes: number;
  arrived(): NamedFile;
}

interface Watcher {
  signal: AbortSignal;
  onProgress?(download: Download): void;
}

const ATTACH = "Download the trace and drop it on the viewer, or attach a saved report instead";
/** Chunks move into a Blob this often, as the browser can keep a Blob on disk. */
const BATCH_BYTES = 8 << 20;

function statusAdvice(status: number): string {
  if (status === 401 || status === 403) return `The server wants a login. ${ATTACH}`;
  if (status === 404 || status === 410)
    return "Check the address: the file may have moved or expired";
  return "Try again later, or check the address";
}

function whyUnreachable(url: URL): string {
  if (url.origin === window.origin)
    return "The server cannot be reached, or sent the request on to a login page";
  const isLoopback = /^(.*\.)?localhost$|^127\.[\d.]+$|^\[::1]$/.test(url.hostname);
  if (location.protocol === "https:" && url.protocol === "http:" && !isLoopback)
    return "A page on https may not read an http address: the browser blocks that as mixed content. Give an https address if there is one";
  return "Either it cannot be reached, or it sends no Access-Control-Allow-Origin header (CORS), which a page on another origin needs";
}

async function request(url: URL, options: RequestInit): Promise<Response> {
  if (!/^https?:$/.test(url.protocol))
    throw new Error(`${url.href} is not an http or https address. ${ATTACH}`);
  return fetch(url, options).catch(() => {
    throw new Error(`${url.href} could not be fetched. ${whyUnreachable(url)}. ${ATTACH}`);
  });
}

async function bodyOf(
  url: URL,
  response: Response,
  onBytes?: (bytesRead: number, soFar: () => Blob) => void,
): Promise<Blob> {
  if (!response.ok)
    throw new Error(
      `${url.href} answered with status ${response.status}. ${statusAdvice(response.status)}`,
    );
  let [held, bytesRead] = [new Blob(), 0];
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const soFar = (): Blob => {
    held = new Blob([held, ...chunks.splice(0)]);
    return held;
  };
  const collector = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(chunk) {
      chunks.push(chunk);
      bytesRead += chunk.length;
      if (bytesRead - held.size >= BATCH_BYTES) soFar();
      onBytes?.(bytesRead, soFar);
    },
  });
  await response.body?.pipeTo(collector).catch(() => {
    throw new Error(`the download of ${url.href} broke off. Try again`);
  });
  const start = await soFar().slice(0, 4096).text();
  if (
    /^\s*<(!doctype html|html|head|body|!--)/i.test(start) &&
    !start.includes('name="highwater-report"')
  ) {
    throw new Error(
      `${url.href} gave a web page, not a trace: most likely a login page, or a preview of the file. Link to the raw file. Or: ${ATTACH}`,
    );
  }
  return held;
}

/** A server that does not know ranges, or whose file has shrunk, gives the whole. */
function tailOf(url: URL): Tail {
  const tail: Tail = async (offset) => {
    const headers: HeadersInit = offset > 0 ? { Range: `bytes=${offset}-` } : {};
    const response = await request(url, { headers, cache: "no-store" });
    if (response.status === 416 && offset > 0) return tail(0);
    return [response.status === 206 ? offset : 0, await bodyOf(url, response)];
  };
  return tail;
}

/** The length of the body as it will be read, or 0. */
function lengthOf({ headers, type }: Response): number {
  // Another origin hides whether the body is packed, unless it exposes that header.
  const encoding = headers.get("content-encoding") ?? (type === "cors" ? "hidden" : "identity");
  return encoding === "identity" ? Number(headers.get("content-length")) : 0;
}

/** A script that serves attachments, such as DokuWiki's fetch.php?media=…, names the file in a header. */
function attachmentName(url: URL, { headers }: Response): string | undefined {
  const name = /filename="([^"/]+)"/.exec(headers.get("content-disposition") ?? "")?.[1];
  return url.search ? name : undefined;
}

async function download(url: URL, path: string, watcher: Watcher): Promise<NamedFile> {
  const response = await request(url, { signal: watcher.signal });
  const name = path.replace(/[^/]*$/, (last) => attachmentName(url, response) ?? last);
  const bytes = lengthOf(response);
  const blob = await bodyOf(url, response, (bytesRead, soFar) =>
    watcher.onProgress?.({ bytesRead, bytes, arrived: () => ({ name, blob: soFar() }) }),
  );
  tails.set(blob, tailOf(url));
  return { name, blob };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/**
 * Several addresses are one folder, named after the last folder that they share; unless they are to be
 * combined, when each first part that they do not share is a trace.
 */
function pathsOf(urls: URL[], areCombined: boolean): string[] {
  const paths = urls.map((url) => [
    url.host,
    ...url.pathname.split("/").filter(Boolean).map(decoded),
  ]);
  const isShared = (index: number) =>
    paths.every((path) => index < path.length - 1 && path[index] === paths[0]?.[index]);
  let shared = 0;
  while (isShared(shared)) shared++;
  const isFolder = urls.length > 1 && !areCombined;
  return paths.map((path) => path.slice(isFolder ? Math.max(shared - 1, 0) : shared).join("/"));
}

/** Under a `root`, an address's path from there is its name, as if the files and folders in the root had been dropped. */
export async function downloadAll(
  { urls: addresses, mode, root }: Link,
  watcher: Watcher,
): Promise<NamedFile[]> {
  const base = new URL(root ?? "", document.baseURI);
  const urls = addresses.map((address) => new URL(address, base));
  const fromRoot = (url: URL): string =>
    decoded(url.pathname.replace(base.pathname.replace(/[^/]*$/, ""), "").replace(/^\//, ""));
  const names = root === null ? pathsOf(urls, mode !== "single") : urls.map(fromRoot);
  const files: NamedFile[] = [];
  for (const [index, url] of urls.entries())
    files.push(await download(url, names[index] ?? "trace", watcher));
  return files;
}
