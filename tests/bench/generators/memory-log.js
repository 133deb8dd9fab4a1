import { seeded, writeRows } from "./rows.js";

const START_MS = Date.UTC(2025, 2, 4, 9);
const PATHS = ["/api/orders", "/api/users/search", "/static/app.js", "/health", "/api/cart/items"];

/** `size` lines of about 100 bytes from a web service. One in `every` gives its memory, which leaks. */
export async function generate(path, size, { every = 100 }) {
  await writeRows(path, lines(size, every), size);
}

function* lines(size, every) {
  const below = seeded(1);
  const id = () => below(2 ** 32).toString(16);
  const others = [
    () =>
      `INFO  [http-${below(16)}] GET ${PATHS[below(5)]} status=200 bytes=${below(90_000)} took=${below(400)}ms request=${id()}`,
    () => `DEBUG [db-pool] query returned ${below(500)} rows in ${below(90)} ms, session ${id()}`,
    () =>
      `WARN  [cache] entry user:${below(100_000)} has expired, so the response is built again for ${id()}`,
  ];
  let second = "";
  for (let line = 0; line < size; line++) {
    if (line % 100 === 0) second = new Date(START_MS + line * 10).toISOString().slice(0, 20);
    const resident = 180 + (line / size) * 200 + below(100) / 10;
    const text =
      line % every === 0
        ? `INFO  [monitor] rss=${resident.toFixed(1)}MB heap used: ${60 + below(30)} MB, ${below(40)} requests open`
        : others[below(3)]();
    yield `${second}${String(line % 100).padStart(2, "0")}0Z ${text}`;
  }
}
