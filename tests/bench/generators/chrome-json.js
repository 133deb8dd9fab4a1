import { open } from "node:fs/promises";
import { seeded } from "./rows.js";

const NAMES = [
  "Browser",
  "GPU Process",
  "Service: network.mojom.NetworkService",
  "Service: storage.mojom.StorageService",
  "Service: tracing.mojom.TracingService",
  "Renderer",
  "Renderer",
  "Renderer",
];
const FIRST_PID = 4100;
const LEAKER = NAMES.length - 1;
const DETAILED_EVERY = 4;
const PARTITIONS = { allocator: 56, original: 44 };
const SPACES = [
  "code_space",
  "large_object_space",
  "new_space",
  "old_space",
  "shared_space",
  "trusted_space",
];
const OBJECTS = ["Document", "Frame", "JSEventListener", "LayoutObject", "Node", "Resource"];
const SEGMENTS = 14;
const SEGMENT_BYTES = 131_072;
const MIB = 1 << 20;

const hex = (number) => Math.floor(number).toString(16);
const scalar = (name, units, value) =>
  `"${name}":{"type":"scalar","units":"${units}","value":"${hex(value)}"}`;

/** About `size` bytes of dumps in the layout of Chromium 156. The last renderer leaks array buffers and nodes. */
export async function generate(path, size) {
  const below = seeded(4);
  const file = await open(path, "w");
  try {
    const named = (name, index) =>
      `{"args":{"name":"${name}"},"cat":"__metadata","name":"process_name","ph":"M","pid":${FIRST_PID + index},"tid":0,"ts":0}`;
    let text = `{"traceEvents":[\n${NAMES.map(named).join(",\n")}`;
    for (let written = 0, dump = 0; written < size; dump++, text = "") {
      text += `,\n${dumpEvents(dump, below).join(",\n")}`;
      written += text.length;
      await file.writeFile(text, "latin1");
    }
    await file.writeFile('],"metadata":{"clock-domain":"LINUX_CLOCK_MONOTONIC"}}');
  } finally {
    await file.close();
  }
}

/** Each process has an event with its totals and one with its allocators; a last one holds the shared nodes. */
function dumpEvents(dump, below) {
  const time = 448_507_762 + dump * 1_000_000;
  const level = `"level_of_detail":"${dump % DETAILED_EVERY === 0 ? "detailed" : "light"}"`;
  const event = (index, body) =>
    `{"args":{"dumps":{${body}}},"cat":"disabled-by-default-memory-infra","id":"0x${hex(dump)}",` +
    `"name":"periodic_interval","ph":"v","pid":${FIRST_PID + index},"tid":-1,"ts":${time}}`;
  const guids = { next: 0 };
  const shared = new Graph(guids);
  const events = [];
  NAMES.forEach((name, index) => {
    const graph = new Graph(guids);
    const leaked = index === LEAKER ? dump : 0;
    addMalloc(graph, index, below);
    addSharedMemory(graph, shared, index, dump);
    if (name === "Renderer") addRenderer(graph, leaked, dump % DETAILED_EVERY === 0, below);
    const footprint = (30 + 3 * index + leaked) * MIB + below(256) * 4096;
    const totals = `"peak_resident_set_size":"${hex(footprint * 2)}","private_footprint_bytes":"${hex(footprint)}"`;
    events.push(
      event(index, `${level},"process_totals":{"is_peak_rss_resettable":true,${totals}}`),
    );
    events.push(event(index, `${graph.json()},${level}`));
    for (let call = 0; call < 16; call++) {
      events.push(
        `{"args":{"dump_provider.name":"Provider${call}"},"cat":"disabled-by-default-memory-infra","dur":${below(900)},` +
          `"name":"MemoryDumpManager::InvokeOnMemoryDump","ph":"X","pid":${FIRST_PID + index},"tid":1,"ts":${time + call}}`,
      );
    }
  });
  events.push(event(0, `${shared.json()},${level}`));
  return events;
}

/** Nodes with their parents filled in, as Chromium writes them. It leaves out a size of 0. */
class Graph {
  nodes = new Map();
  edges = [];

  constructor(guids) {
    this.guids = guids;
  }

  node(path) {
    let node = this.nodes.get(path);
    if (!node) {
      const slash = path.lastIndexOf("/");
      const parent = slash < 0 ? null : this.node(path.slice(0, slash));
      node = { parent, guid: hex(this.guids.next++), size: 0, effective: 0, attributes: [] };
      this.nodes.set(path, node);
    }
    return node;
  }

  add(path, size, effective = size, attributes = []) {
    const leaf = Object.assign(this.node(path), { attributes });
    for (let node = leaf; node; node = node.parent) {
      node.size += size;
      node.effective += effective;
    }
    return leaf;
  }

  /** The owner describes bytes of the target, so the allocator above both counts them once. */
  own(owner, target, importance = 0) {
    this.edges.push(
      `{"importance":${importance},"source":"${owner.guid}","target":"${target.guid}","type":"ownership"}`,
    );
    const above = new Set();
    for (let node = target; node; node = node.parent) above.add(node);
    for (let node = owner.parent; node; node = node.parent)
      if (above.has(node)) node.size -= owner.size;
  }

  json() {
    const entries = [];
    for (const [path, { guid, size, effective, attributes }] of this.nodes) {
      const all = [...attributes];
      if (effective) all.push(scalar("effective_size", "bytes", effective));
      if (size) all.push(scalar("size", "bytes", size));
      entries.push(
        `"${path}":{${all.length ? `"attrs":{${all.join(",")}},` : ""}"guid":"${guid}"}`,
      );
    }
    return `"allocators":{${entries.join(",")}},"allocators_graph":[${this.edges.join(",")}]`;
  }
}

const BUCKET_FIGURES = [
  "active_size",
  "decommittable_size",
  "discardable_size",
  "slot_size",
  "total_active_slot_spans_size",
  "total_decommitted_slot_spans_size",
  "total_empty_slot_spans_size",
  "total_full_slot_spans_size",
  "total_slot_span_size",
];

function addMalloc(graph, index, below) {
  for (const [partition, buckets] of Object.entries(PARTITIONS)) {
    for (let bucket = 1; bucket <= buckets; bucket++) {
      const name = `partitions/${partition}/buckets/bucket_${String(bucket * bucket * 16).padStart(7, "0")}`;
      const used = (900 + below(200)) * 64;
      const figures = BUCKET_FIGURES.map((figure) => scalar(figure, "bytes", below(64) * 4096));
      graph.add(`malloc/${name}`, 0, 0, figures);
      graph.add(`malloc/${name}/metadata_fragmentation_caches`, 73_728 - used);
      const part = graph.add(
        `malloc/${name}/__${hex(0x1c85_0000_0000 + index * 0x9e37_79b9 + bucket * 0x10_0193)}`,
        used,
        0,
      );
      const objects = graph.add(`malloc/allocated_objects/${name}`, used, used, [
        scalar("object_count", "objects", used / 16),
      ]);
      graph.own(objects, part);
    }
  }
}

/** Pairs of processes share segments, which are replaced now and then under a new name. */
function addSharedMemory(graph, shared, index, dump) {
  for (let segment = 0; segment < SEGMENTS; segment++) {
    const serial = ((index >> 1) * SEGMENTS + segment) * 1e6 + Math.floor((dump + segment) / 4);
    const name = hex(0x3b3b_8cbd_62ab + serial * 7919);
    const target =
      shared.nodes.get(`global/${name}`) ?? shared.add(`global/${name}`, SEGMENT_BYTES, 0);
    graph.own(
      graph.add(`shared_memory/${name.toUpperCase()}`, SEGMENT_BYTES, SEGMENT_BYTES / 2),
      target,
    );
  }
}

function addRenderer(graph, leaked, isDetailed, below) {
  for (const space of SPACES) {
    const size = (200 + below(60)) * 4096;
    graph.add(`v8/main/heap/${space}`, size, size, [
      scalar("allocated_objects_size", "bytes", size * 0.8),
    ]);
  }
  for (const name of OBJECTS) {
    graph.add(`blink_objects/${name}`, 0, 0, [
      scalar("object_count", "objects", 40 + (name === "Node" ? leaked * 500 : 0)),
    ]);
  }
  const buffers = (1 + leaked) * MIB;
  const committed = graph.add("partition_alloc/partitions/array_buffer", buffers, 0);
  graph.own(
    graph.add("partition_alloc/allocated_objects/partitions/array_buffer", buffers),
    committed,
  );
  if (!isDetailed) return void graph.add("blink_gc/main/heap", 6 * MIB);
  for (let page = 0; page < 48; page++) {
    for (let type = 0; type < 24; type++) {
      const size = (1 + below(160)) * 64;
      const name = `blink::HeapVectorBacking<cppgc::internal::BasicMember<blink::Type${(page * 7 + type) % 400}>>`;
      const attributes = [
        scalar("allocated_objects_size", "bytes", size),
        scalar("object_count", "objects", size / 64),
      ];
      graph.add(
        `blink_gc/main/heap/NormalPageSpace${page % 4}/pages/page_${page}/types/${name}`,
        size,
        size,
        attributes,
      );
    }
  }
}
