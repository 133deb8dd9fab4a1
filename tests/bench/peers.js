// What Highwater is measured against. Each peer gives its time in seconds.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { serve } from "../support/server.js";
import { onPath, pythonWith, target, tryApt } from "../support/tools.js";
import { settle } from "./settle.js";

const here = import.meta.dirname;
const INPUT = '<!doctype html><input type="file">';

function timeCommand(program, words) {
  const start = performance.now();
  execFileSync(program, words, { stdio: "ignore" });
  return { seconds: (performance.now() - start) / 1000 };
}

/** For a peer that times itself, so that starting its interpreter is not held against it. */
const selfTimed = (program, words) => ({
  seconds: Number(execFileSync(program, words, { encoding: "utf8" })),
});

async function inPage(browser, routes, path, measure) {
  const server = await serve({ "/page": INPUT, ...routes });
  const page = await browser.newPage();
  await page.goto(`${server.origin}/page`);
  await settle();
  await page.locator("input").setInputFiles(path);
  const seconds = await page.evaluate(measure);
  await page.close();
  server.close();
  return { seconds };
}

export const bareRead = (browser, { path }) =>
  inPage(browser, {}, path, async () => {
    const read = async ({ data: file }) => {
      const [start, reader] = [performance.now(), file.stream().getReader()];
      while (!(await reader.read()).done);
      postMessage((performance.now() - start) / 1000);
    };
    const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${read}`])));
    worker.postMessage(document.querySelector("input").files[0]);
    return new Promise((resolve) =>
      worker.addEventListener("message", ({ data }) => resolve(data)),
    );
  });

/** Loads a GStreamer trace, and finds each type's peak. */
const GSTREAMER_QUERIES = [
  `CREATE TABLE events AS FROM read_csv('trace.csv', header = false, auto_detect = false, columns =
    {time: 'BIGINT', operation: 'VARCHAR', pointer: 'UBIGINT', parent: 'VARCHAR', type: 'VARCHAR', size: 'BIGINT'})`,
  `SELECT type, max(level) FROM (
    SELECT type, sum(IF(operation = 'alloc', size, -size)) OVER (PARTITION BY type ORDER BY time ROWS UNBOUNDED PRECEDING) AS level
    FROM events WHERE parent = '0x00000000') GROUP BY type`,
];

export function duckDb(browser, { path }, queries = GSTREAMER_QUERIES) {
  const library = join(here, "node_modules/@duckdb/duckdb-wasm/dist");
  if (!existsSync(library)) execSync("npm ci --ignore-scripts", { cwd: here, stdio: "inherit" });
  const [{ text }] = buildSync({
    entryPoints: [join(library, "duckdb-browser.mjs")],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  const routes = {
    "/duckdb/": library,
    "/queries.json": (_, response) => response.end(JSON.stringify(queries)),
    "/duckdb.js": (_, response) =>
      response.writeHead(200, { "Content-Type": "text/javascript" }).end(text),
  };
  return inPage(browser, routes, path, async () => {
    const { AsyncDuckDB, VoidLogger, DuckDBDataProtocol } = await import("/duckdb.js");
    const database = new AsyncDuckDB(
      new VoidLogger(),
      new Worker("/duckdb/duckdb-browser-eh.worker.js"),
    );
    await database.instantiate(`${origin}/duckdb/duckdb-eh.wasm`);
    const connection = await database.connect();
    const queries = await (await fetch("/queries.json")).json();
    const start = performance.now();
    await database.registerFileHandle(
      "trace.csv",
      document.querySelector("input").files[0],
      DuckDBDataProtocol.BROWSER_FILEREADER,
      true,
    );
    for (const query of queries) await connection.query(query);
    return (performance.now() - start) / 1000;
  });
}

const POLARS = `
import sys, time, polars as pl
start = time.perf_counter()
schema = dict(time=pl.Int64, operation=pl.String, pointer=pl.UInt64, parent=pl.String, type=pl.String, size=pl.Int64)
change = pl.when(pl.col("operation") == "alloc").then(pl.col("size")).otherwise(-pl.col("size"))
rows = pl.scan_csv(sys.argv[1], has_header=False, schema=schema).filter(pl.col("parent") == "0x00000000")
rows.sort("time", maintain_order=True).select("time", "type", level=change.cum_sum().over("type")).collect()
print(time.perf_counter() - start)`;

export const polars = ({ path }) => selfTimed(pythonWith("polars"), ["-c", POLARS, path]);

const NODE_PARSE = `
const start = performance.now();
JSON.parse(require("node:fs").readFileSync(process.argv[1], "utf8"));
console.log((performance.now() - start) / 1000);`;

export const nodeParse = ({ path }) =>
  selfTimed(process.execPath, ["--max-old-space-size=4096", "-e", NODE_PARSE, path]);

export function babeltrace({ path }) {
  if (!onPath("babeltrace2")) tryApt("babeltrace2");
  if (!onPath("babeltrace2"))
    throw new Error("This benchmark needs babeltrace2 (sudo apt-get install babeltrace2).");
  return timeCommand("babeltrace2", [path, "-c", "sink.utils.dummy"]);
}

export function heaptrackPrint({ path }) {
  if (!onPath("heaptrack_print")) tryApt("heaptrack");
  if (!onPath("heaptrack_print"))
    throw new Error("This benchmark needs heaptrack (sudo apt-get install heaptrack).");
  // It knows the compression only by the name.
  const named = `${path}.zst`;
  if (!existsSync(named)) symlinkSync(path, named);
  return timeCommand("heaptrack_print", [named]);
}

export const nativeCommand = ({ path }) =>
  timeCommand(join(target, "release/highwater"), ["report", "--json", path]);

export const nativePicture = ({ path }) =>
  timeCommand(join(target, "release/highwater"), ["report", path, "-o", `${path}.svg`]);

const PEAK_MEMORY = `
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))`;

/** The command's peak resident memory, in bytes. */
export function nativePeakBytes({ path }, flags = []) {
  const words = ["-c", PEAK_MEMORY, join(target, "release/highwater"), "report", ...flags, path];
  return Number(execFileSync("python3", words, { encoding: "utf8" }));
}
