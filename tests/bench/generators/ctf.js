import { mkdir, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seeded } from "./rows.js";

const UUID = "61c5e19b-2b8f-41f7-91f3-905f782d825e";
const UUID_BYTES = Buffer.from(UUID.replaceAll("-", ""), "hex");
const PACKET_BYTES = 1 << 20;
const PAGE_BYTES = 4096;
const PACKET_HEADER_BYTES = 84;
const LONGEST_EVENT_BYTES = 128;
const CPUS = 4;
const PROCESSES = [
  { pid: 4120, name: "server", heap: 0x55d0c0a00000 },
  { pid: 4188, name: "indexer", heap: 0x5621f3400000 },
];
const SLOTS = 2048;
const SIZES = [16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 4096, 16_384];
const LEAK_BYTES = 1536;
const FIRST_CALLER = 0x7f3a1c024000;
const EVENTS = {
  malloc: ["size", "ptr"],
  free: ["ptr"],
  calloc: ["nmemb", "size", "ptr"],
  realloc: ["in_ptr", "size", "ptr"],
};
const [MALLOC, FREE, CALLOC, REALLOC] = [0, 1, 2, 3];

/**
 * A folder as LTTng-UST 2.13 writes it, with `size` heap events of two processes on four CPUs. One process leaks.
 * Events carry the `vpid`, `vtid` and `procname` contexts; `withCallers` adds `ip`.
 * With `areDistinct`, every event leaks a block of its own size.
 */
export async function generate(path, size, { withCallers = false, areDistinct = false } = {}) {
  const folder = join(path, "ust/uid/1000/64-bit");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "metadata"), metadataPackets(metadataText(withCallers)));
  const streams = [];
  for (let cpu = 0; cpu < CPUS; cpu++) {
    streams.push(new Stream(await open(join(folder, `channel0_${cpu}`), "w"), cpu, withCallers));
  }
  const below = seeded(7);
  const threads = streams.map((stream, cpu) => {
    const process = PROCESSES[cpu % PROCESSES.length];
    const heap = process.heap + cpu * 2 ** 32;
    return {
      stream,
      process,
      tid: process.pid + (cpu >> 1),
      heap,
      live: new Uint8Array(SLOTS),
      leaked: 0,
    };
  });
  let time = 912_000_000_000;
  let thread = threads[0];
  for (let event = 0; event < size; event++) {
    time += 150 + below(900);
    // Threads allocate in short bursts, so the streams interleave closely.
    if (below(4) === 0) thread = threads[below(CPUS)];
    if (thread.stream.isFull()) await thread.stream.flush(time);
    if (!areDistinct) call(thread, time, below);
    else thread.stream.write(thread, time, MALLOC, 0, 16 + event, thread.heap + event * 2 ** 20);
  }
  for (const stream of streams) {
    await stream.flush(time);
    await stream.file.close();
  }
}

function call(thread, time, below) {
  const { stream, heap, live } = thread;
  const [slot, kind] = [below(SLOTS), below(SIZES.length)];
  const [pointer, bytes] = [heap + slot * 16_400, SIZES[kind]];
  if (thread.process === PROCESSES[1] && below(500) === 0) {
    stream.write(
      thread,
      time,
      MALLOC,
      SIZES.length,
      LEAK_BYTES,
      heap + 2 ** 26 + thread.leaked++ * (LEAK_BYTES + 16),
    );
  } else if (live[slot] && below(16) === 0) {
    stream.write(thread, time, REALLOC, kind, pointer, bytes, pointer);
  } else if (live[slot]) {
    live[slot] = 0;
    stream.write(thread, time, FREE, kind, pointer);
  } else {
    live[slot] = 1;
    if (below(8) === 0) stream.write(thread, time, CALLOC, kind, bytes / 8, 8, pointer);
    else stream.write(thread, time, MALLOC, kind, bytes, pointer);
  }
}

class Stream {
  constructor(file, cpu, withCallers) {
    Object.assign(this, { file, cpu, withCallers, bytes: Buffer.alloc(PACKET_BYTES), sequence: 0 });
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    this.at = PACKET_HEADER_BYTES;
  }

  isFull() {
    return this.at + LONGEST_EVENT_BYTES > PACKET_BYTES;
  }

  put32(value) {
    this.view.setUint32(this.at, value, true);
    this.at += 4;
  }

  put64(value) {
    this.put32(value >>> 0);
    this.put32(Math.floor(value / 2 ** 32));
  }

  write({ process, tid }, time, id, caller, first, second, third) {
    this.begin ??= time;
    this.view.setUint16(this.at, id, true);
    this.at += 2;
    this.put32(time >>> 0);
    this.put32(process.pid);
    this.put32(tid);
    for (let index = 0; index < 17; index++) {
      this.bytes[this.at++] = index < process.name.length ? process.name.charCodeAt(index) : 0;
    }
    if (this.withCallers) this.put64(FIRST_CALLER + caller * 0x1d3);
    this.put64(first);
    if (second !== undefined) this.put64(second);
    if (third !== undefined) this.put64(third);
  }

  async flush(time) {
    const content = this.at;
    const length = Math.ceil(content / PAGE_BYTES) * PAGE_BYTES;
    this.bytes.fill(0, content, length);
    this.at = 0;
    this.put32(0xc1fc1fc1);
    this.at += UUID_BYTES.copy(this.bytes, this.at);
    this.put32(0);
    const counters = [
      this.cpu,
      this.begin ?? time,
      time,
      content * 8,
      length * 8,
      this.sequence++,
      0,
    ];
    for (const value of counters) this.put64(value);
    this.put32(this.cpu);
    this.begin = undefined;
    await this.file.writeFile(this.bytes.subarray(0, length));
  }
}

function metadataPackets(text) {
  const [content, headerBytes] = [Buffer.from(text), 37];
  const packets = [];
  for (let start = 0; start < content.length; start += PAGE_BYTES - headerBytes) {
    const packet = Buffer.alloc(PAGE_BYTES);
    const copied = content.copy(packet, headerBytes, start);
    packet.writeUInt32LE(0x75d11d57, 0);
    UUID_BYTES.copy(packet, 4);
    packet.writeUInt32LE((headerBytes + copied) * 8, 24);
    packet.writeUInt32LE(PAGE_BYTES * 8, 28);
    packet.set([1, 8], 35);
    packets.push(packet);
  }
  return Buffer.concat(packets);
}

function metadataText(withCallers) {
  const integer = (bits, more = "") => `integer { size = ${bits}; align = 8; ${more}}`;
  const clock = "map = clock.monotonic.value; ";
  const events = Object.entries(EVENTS).map(([name, fields], id) => {
    const members = fields.map(
      (field) => `${integer(64, field.endsWith("ptr") ? "base = 16; " : "")} _${field};`,
    );
    return `event {
  name = "lttng_ust_libc:${name}"; id = ${id}; stream_id = 0;
  fields := struct { ${members.join(" ")} };
};`;
  });
  return `/* CTF 1.8 */
${[8, 16, 32, 64].map((bits) => `typealias ${integer(bits)} := uint${bits}_t;`).join("\n")}
trace {
  major = 1; minor = 8; uuid = "${UUID}"; byte_order = le;
  packet.header := struct { uint32_t magic; uint8_t uuid[16]; uint32_t stream_id; uint64_t stream_instance_id; };
};
env { domain = "ust"; tracer_name = "lttng-ust"; tracer_major = 2; tracer_minor = 13; hostname = "bench"; };
clock { name = "monotonic"; freq = 1000000000; offset = 1798184141261821772; };
typealias ${integer(32, clock)} := uint32_clock_monotonic_t;
typealias ${integer(64, clock)} := uint64_clock_monotonic_t;
stream {
  id = 0;
  event.header := struct {
    enum : uint16_t { compact = 0 ... 65534, extended = 65535 } id;
    variant <id> {
      struct { uint32_clock_monotonic_t timestamp; } compact;
      struct { uint32_t id; uint64_clock_monotonic_t timestamp; } extended;
    } v;
  } align(8);
  packet.context := struct {
    uint64_clock_monotonic_t timestamp_begin; uint64_clock_monotonic_t timestamp_end;
    uint64_t content_size; uint64_t packet_size; uint64_t packet_seq_num; uint64_t events_discarded; uint32_t cpu_id;
  };
  event.context := struct {
    ${integer(32, "signed = 1; ")} _vpid; ${integer(32, "signed = 1; ")} _vtid;
    ${integer(8, "signed = 1; encoding = UTF8; ")} _procname[17];
    ${withCallers ? `${integer(64, "base = 16; ")} _ip;` : ""}
  };
};
${events.join("\n")}
`;
}
