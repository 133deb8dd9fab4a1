import { execFileSync } from "node:child_process";
import { onPath, tryApt } from "../../support/tools.js";
import { seeded, writeRows } from "./rows.js";

const STACKS = 20_000;
const ADDRESSES = 2_400;
const SIZES_PER_STACK = 4;
const WAITING_BLOCKS = 50_000;
const ALLOCATIONS_PER_STAMP = 5_000;
const LEAK_EVERY = 500;

const hex = (...numbers) => numbers.map((number) => number.toString(16)).join(" ");
const string = (text) => `s ${hex(text.length)} ${text}`;

/** `size` allocations from stacks of about 33 frames, with one leak, packed as heaptrack packs them. */
export async function generate(path, size) {
  if (!onPath("zstd")) tryApt("zstd");
  await writeRows(`${path}.text`, lines(size), Number.POSITIVE_INFINITY);
  execFileSync("zstd", ["--quiet", "--rm", `${path}.text`, "-o", path]);
}

function* lines(size) {
  const below = seeded(13);
  yield* ["v 10500 3", "X bin/server", "I 1000 400000"];
  yield* [string("/src/bin/server"), string("/src/server.cpp")];
  for (let index = 0; index < ADDRESSES; index++) {
    yield string(`server::Stage${index % 80}::step${index % 800}(unsigned long, bool)`);
    yield `i ${hex(0x55d0c0401000 + 53 * index, 1, 3 + index, 2, 20 + index)}`;
  }
  yield* stacks(below);
  yield* events(size, below);
  yield* ["", `# strings: ${ADDRESSES + 2}`, `# ips: ${ADDRESSES}`];
}

/** Each stack branches off an earlier one. Class 0 is the leak's. */
function* stacks(below) {
  yield* ["t 1 0", "t 2 1", "a 1000 2"];
  const paths = [[1]];
  let nodes = 2;
  while (paths.length <= STACKS) {
    const trunk = paths[below(paths.length)];
    const half = Math.ceil(trunk.length / 2);
    const path = trunk.slice(0, Math.min(half + below(half + 1), 30));
    for (let calls = 4 + below(11); calls > 0; calls--) {
      yield `t ${hex(3 + below(ADDRESSES - 2), path.at(-1))}`;
      path.push(++nodes);
    }
    paths.push(path);
    for (let count = 0; count < SIZES_PER_STACK; count++)
      yield `a ${hex(Math.floor(2 ** (3 + below(9_000) / 1_000)), nodes)}`;
  }
}

/** A few stacks are hot. Two blocks in five are freed at once, and the others wait in a ring. */
function* events(size, below) {
  const waiting = [];
  for (let step = 0; step < size; step++) {
    if (step % ALLOCATIONS_PER_STAMP === 0) yield `c ${hex((step / ALLOCATIONS_PER_STAMP) * 10)}`;
    if (step % LEAK_EVERY === 0) {
      yield "+ 0";
      continue;
    }
    const stack = Math.floor((below(1e6) / 1e6) ** 3 * STACKS);
    let block = hex(1 + stack * SIZES_PER_STACK + below(SIZES_PER_STACK));
    yield `+ ${block}`;
    const slot = step % WAITING_BLOCKS;
    if (below(5) >= 2) [block, waiting[slot]] = [waiting[slot], block];
    if (block) yield `- ${block}`;
  }
  for (const block of waiting.filter(Boolean)) yield `- ${block}`;
}
