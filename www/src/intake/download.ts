// Fetches traces, and says what to do when that fails. The viewer and the <highwater-viewer> element both use it.
import type { NamedFile } from "../engine/protocol.ts";
import type { Link } from "../state/link.ts";

interface Watcher {
  signal: AbortSignal;
  onProgress?(bytesRead: number, bytes: number): void;
}

const ATTACH = "Download the trace and drop it on the viewer, or attach a saved report instead";

function statusAdvice(status: number): string {
  if (status === 401 || status === 403) return `The server wants a login. ${ATTACH}`;
  if (status === 404 || status === 410)
    return "Check the address: the file may have moved or expired";
  return "Try again later, or check the address";
}

async function download(url: URL, { signal, onProgress }: Watcher): Promise<Blob> {
  if (!/^https?:$/.test(url.protocol))
    throw new Error(`${url.href} is not an http or https address. ${ATTACH}`);
  const response = await fetch(url, { signal }).catch(() => {
    const cause =
      url.origin === window.origin
        ? "The server cannot be reached, or sent the request on to a login page"
        : "Either it cannot be reached, or it sends no Access-Control-Allow-Origin header (CORS), which a page on another origin needs";
    throw new Error(`${url.href} could not be fetched. ${cause}. ${ATTACH}`);
  });
  if (!response.ok)
    throw new Error(
      `${url.href} answered with status ${response.status}. ${statusAdvice(response.status)}`,
    );
  const bytes = response.headers.has("content-encoding")
    ? 0
    : Number(response.headers.get("content-length"));
  let bytesRead = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytesRead += chunk.length;
      onProgress?.(bytesRead, bytes);
      output.enqueue(chunk);
    },
  });
  const blob = await new Response(response.body?.pipeThrough(counter)).blob().catch(() => {
    throw new Error(`the download of ${url.href} broke off. Try again`);
  });
  const start = await blob.slice(0, 4096).text();
  if (
    /^\s*<(!doctype html|html|head|body|!--)/i.test(start) &&
    !start.includes('name="highwater-report"')
  ) {
    throw new Error(
      `${url.href} gave a web page, not a trace: most likely a login page, or a preview of the file. Link to the raw file. Or: ${ATTACH}`,
    );
  }
  return blob;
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
    files.push({ name: names[index] ?? "trace", blob: await download(url, watcher) });
  return files;
}
