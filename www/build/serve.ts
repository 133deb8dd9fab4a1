// `npm start [-- PATH...]`: serves dist/ on loopback, and opens any traces that are named.
import { randomUUID } from "node:crypto";
import { createReadStream, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream";
import open from "open";
import sirv from "sirv";
import { distFolder } from "./settings.ts";

const PREFERRED_PORT = 8437;

/** Other programs on this computer cannot guess it. */
const secretRoot = `/${randomUUID()}/`;

/** Each file under the given paths, by its URL path. */
function listTraces(paths: string[]): Map<string, string> {
  const taken = new Set<string>();
  const entries = paths.flatMap((typed, index) => {
    const path = resolve(process.env.INIT_CWD ?? ".", typed);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) {
      console.error(`${typed}: no such file or folder`);
      process.exit(2);
    }
    const name = taken.has(basename(path)) ? `${index + 1}-${basename(path)}` : basename(path);
    taken.add(name);
    const inside = found.isFile() ? [""] : readdirSync(path, { recursive: true, encoding: "utf8" });
    const routeOf = (file: string): string =>
      secretRoot + join(name, file).split(sep).map(encodeURIComponent).join("/");
    return inside
      .map((file) => [routeOf(file), join(path, file)] as const)
      .filter(([, file]) => statSync(file).isFile());
  });
  return new Map(entries);
}

const traces = listTraces(process.argv.slice(2));
const serveDist = sirv(distFolder, { dev: true });
const server = createServer((request, response) => {
  const trace = traces.get(request.url ?? "");
  if (trace === undefined) return serveDist(request, response);
  response.setHeader("Content-Length", statSync(trace).size);
  pipeline(createReadStream(trace), response, () => {});
});
server.once("error", () => server.listen(0, "127.0.0.1"));
server.listen(Number(process.env.PORT ?? PREFERRED_PORT), "127.0.0.1");
server.on("listening", () => {
  const fragment =
    traces.size === 0
      ? ""
      : new URLSearchParams([
          ["root", secretRoot],
          ...[...traces.keys()].map((route) => ["url", route]),
        ]).toString();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${fragment && `#${fragment}`}`;
  console.log(`Highwater is at ${url}`);
  if (traces.size > 0)
    open(url).catch(() => console.log("No browser could be started. Open that address in one."));
});
