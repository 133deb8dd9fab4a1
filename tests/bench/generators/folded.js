import { seeded, writeRows } from "./rows.js";

const FUNCTIONS = 2_400;

/** `size` different stacks of about 30 frames, each of which branches off an earlier one. */
export const generate = (path, size) => writeRows(path, stacks(), size);

function* stacks() {
  const below = seeded(13);
  const frame = (index) => `server::Stage${index % 80}::step${index}(bool) (stage.cpp:${index})`;
  const paths = [[0]];
  for (;;) {
    const trunk = paths[below(paths.length)];
    const half = Math.ceil(trunk.length / 2);
    const path = trunk.slice(0, Math.min(half + below(half + 1), 30));
    for (let calls = 4 + below(11); calls > 0; calls--) path.push(1 + below(FUNCTIONS));
    paths.push(path);
    yield `${path.map(frame).join(";")} ${Math.floor(2 ** (3 + below(14_000) / 1_000))}`;
  }
}
