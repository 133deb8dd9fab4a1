// The browser compiles each wasm function at its first call. Doing that while the page is idle shortens the first drop.
import { paint } from "../../wasm/highwater.js";
import { asset, registry } from "./assets.ts";
import { Engine } from "./client.ts";
import { isJob } from "./planned.ts";

/** Reads and draws the examples, unseen, for as long as `isIdle`. All workers share the code that this compiles. */
export async function rehearse(isIdle: () => boolean): Promise<void> {
  const engine = new Engine();
  const context = { options: {}, view: {}, width: 400, scale: 1 };
  try {
    for (const { id } of await registry) {
      if (!isIdle()) return;
      const [group] = await engine.call("plan", { files: [{ name: id, blob: asset(id) }] }, {});
      await engine.call("load", group?.traces.filter(isJob) ?? [], {}, "single");
      await engine.call("ask", context, { outline: {} });
      paint(await engine.call("draw", context, "picture"), document.createElement("canvas"));
    }
  } finally {
    engine.end();
  }
}
