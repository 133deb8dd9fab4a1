// Records a fresh memory-infra trace of a leaking page through the DevTools protocol.

const DUMPS = 10;
const LEAKED_PATH = "partition_alloc/allocated_objects/partitions/array_buffer";

/** Runs in the page: keeps 4 MiB of buffer, and 2,000 detached elements with listeners. */
function leak() {
  window.kept ??= [];
  window.kept.push(new Uint8Array(4 << 20).fill(1));
  for (let count = 0; count < 2000; count++) {
    const element = document.createElement("div");
    element.addEventListener("click", () => count);
    window.kept.push(element);
  }
}

/** Traces while `work` runs, and gives the file. */
async function trace(session, streamFormat, category, work) {
  await session.send("Tracing.start", {
    transferMode: "ReturnAsStream",
    streamFormat,
    traceConfig: {
      includedCategories: [category],
      excludedCategories: ["*"],
      memoryDumpConfig: { triggers: [] },
    },
  });
  await work();
  const completed = new Promise((resolve) => session.once("Tracing.tracingComplete", resolve));
  await session.send("Tracing.end");
  const { stream: handle } = await completed;
  const chunks = [];
  for (let isAtEnd = false; !isAtEnd; ) {
    const { data, base64Encoded, eof } = await session.send("IO.read", { handle, size: 1 << 20 });
    chunks.push(Buffer.from(data, base64Encoded ? "base64" : "utf8"));
    isAtEnd = eof;
  }
  await session.send("IO.close", { handle });
  return Buffer.concat(chunks);
}

/** The protocol does not say which process holds a page, but a traced mark does. */
async function pidOf(page, session) {
  const mark = () => page.evaluate(() => void performance.mark("find-this-process"));
  const { traceEvents } = JSON.parse(await trace(session, "json", "blink.user_timing", mark));
  return traceEvents.find((event) => event.name === "find-this-process").pid;
}

/**
 * A browser runs one trace at a time, so calls on the same one must not overlap.
 * @param browser a Playwright Browser for Chromium
 * @param {"json" | "proto"} streamFormat
 * @returns the trace, the pid of the leaking renderer, and the allocator path that grows by 4 MiB a dump
 */
export async function recordLeak(browser, streamFormat) {
  const page = await browser.newPage();
  const session = await browser.newBrowserCDPSession();
  try {
    await page.setContent("<title>Leaky page</title><p>This page leaks.");
    const pid = await pidOf(page, session);
    const bytes = await trace(
      session,
      streamFormat,
      "disabled-by-default-memory-infra",
      async () => {
        for (let dump = 0; dump < DUMPS; dump++) {
          await page.evaluate(leak);
          // The ends are of one level, so that they compare like with like, and detailed, so that they have memory maps.
          const levelOfDetail = dump === 0 || dump === DUMPS - 1 ? "detailed" : "light";
          const { success } = await session.send("Tracing.requestMemoryDump", {
            levelOfDetail,
            deterministic: true,
          });
          if (!success) throw new Error(`Chromium could not take dump ${dump + 1}`);
        }
      },
    );
    return { bytes, pid, path: LEAKED_PATH };
  } finally {
    await session.detach();
    await page.close();
  }
}
