// `node program.js NAME SECONDS`: behaves as NAME does, and prints its resident memory twice a second as CSV.
import { EventEmitter } from "node:events";

const TICK_MS = 50;
const record = (id) => ({
  id,
  name: `request ${id}`,
  tags: Array.from({ length: 20 }, (_, tag) => `${id}-${tag}`),
});
const records = (count) => Array.from({ length: count }, () => record(Math.random()));
const buffer = (kibibytes) => Buffer.alloc(kibibytes << 10, 1);
const kept = [];
const keepLast = (count, item) => kept.push(item) > count && kept.shift();
const [cache, emitter] = [new Map(), new EventEmitter().setMaxListeners(0)];

/** Each is called at every tick, with the share of the run that has passed. */
export const HEALTHY = {
  idle: () => {},
  "short-lived objects": () => records(100),
  "short-lived buffers": () => buffer(300),
  "JSON round trips": () => JSON.parse(JSON.stringify(records(40))),
  "a ring of objects": () => keepLast(200, records(30)),
  "a ring of buffers": () => keepLast(500, buffer(100)),
  "a cache of 2,000 keys": () =>
    records(10).map((each) => cache.set(Math.floor(Math.random() * 2_000), each)),
  "one late load": (at) => at > 0.6 && kept.length === 0 && kept.push(buffer(40_000)),
  "batches, released": (_, tick) => (tick % 200 === 0 ? kept.splice(0) : kept.push(buffer(150))),
  "rare large requests": () => Math.random() < 0.01 && buffer(30_000),
};

export const LEAKY = {
  buffers: () => kept.push(buffer(20)),
  "buffers, slowly": () => kept.push(buffer(3)),
  objects: () => kept.push(records(15)),
  listeners: () => emitter.on("data", record.bind(null, records(15))),
  "a map with no bound": () => records(15).map((each) => cache.set(each.id, each)),
  "objects, under churn": () => kept.push(records(100).slice(0, 15)),
  "buffers, under churn": () => buffer(300) && kept.push(buffer(40)),
  "from two thirds on": (at) => at > 0.66 && kept.push(buffer(60)),
  stairs: (_, tick) => tick % 300 === 0 && kept.push(buffer(6_000)),
  "under batches": (_, tick) =>
    tick % 200 === 0 ? kept.splice(0) && cache.set(tick, buffer(6_000)) : kept.push(buffer(100)),
};

if (process.argv[1] === import.meta.filename) {
  const [name, seconds] = [process.argv[2], Number(process.argv[3])];
  const behave = HEALTHY[name] ?? LEAKY[name];
  let tick = 0;
  console.log("seconds,rss_bytes");
  const timer = setInterval(() => {
    if (tick % 10 === 0) console.log(`${process.uptime().toFixed(3)},${process.memoryUsage.rss()}`);
    behave(process.uptime() / seconds, ++tick);
    if (process.uptime() > seconds) clearInterval(timer);
  }, TICK_MS);
}
