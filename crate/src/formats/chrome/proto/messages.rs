//! The fields of Perfetto's trace schema that matter here. Text is kept as bytes, since it need not
//! be UTF-8.

use prost::Message;
use prost::bytes::Bytes;

/// Declares messages, one field a line: `name: Type = (prost's attributes)`.
macro_rules! messages {
    ($($message:ident { $($field:ident: $type:ty = ($($attribute:tt)*),)* })*) => {$(
        #[derive(Message)]
        pub struct $message {
            $(#[prost($($attribute)*)] pub $field: $type,)*
        }
    )*};
}

pub fn text(bytes: &[u8]) -> String {
    crate::base::decode_name(bytes).into_owned()
}

messages! {
    Packet {
        process_tree: Option<ProcessTree> = (message, tag = 2),
        clock_snapshot: Option<ClockSnapshot> = (message, tag = 6),
        timestamp: Option<u64> = (uint64, optional, tag = 8),
        process_stats: Option<ProcessStats> = (message, tag = 9),
        sequence: u32 = (uint32, tag = 10),
        track_event: Option<TrackEvent> = (message, tag = 11),
        interned: Option<InternedData> = (message, tag = 12),
        flags: u32 = (uint32, tag = 13),
        statistics: Option<TraceStats> = (message, tag = 35),
        clears_state: bool = (bool, tag = 41),
        process: Option<ProcessDescriptor> = (message, tag = 43),
        deflated_packets: Option<Bytes> = (bytes = "bytes", optional, tag = 50),
        clock: Option<u32> = (uint32, optional, tag = 58),
        defaults: Option<Defaults> = (message, tag = 59),
        track: Option<TrackDescriptor> = (message, tag = 60),
        smaps: Option<Smaps> = (message, tag = 68),
        snapshot: Option<Snapshot> = (message, tag = 73),
        zstd_packets: Option<Bytes> = (bytes = "bytes", optional, tag = 133),
    }

    Snapshot {
        level: u32 = (uint32, tag = 2),
        processes: Vec<ProcessSnapshot> = (message, repeated, tag = 3),
    }
    ProcessSnapshot {
        pid: i32 = (int32, tag = 1),
        nodes: Vec<Node> = (message, repeated, tag = 2),
        edges: Vec<Edge> = (message, repeated, tag = 3),
    }
    Node {
        id: u64 = (uint64, tag = 1),
        path: Bytes = (bytes = "bytes", tag = 2),
        is_weak: bool = (bool, tag = 3),
        size: u64 = (uint64, tag = 4),
        entries: Vec<Entry> = (message, repeated, tag = 5),
    }
    Entry {
        name: Bytes = (bytes = "bytes", tag = 1),
        value: u64 = (uint64, tag = 3),
    }
    Edge {
        source: u64 = (uint64, tag = 1),
        target: u64 = (uint64, tag = 2),
        importance: u32 = (uint32, tag = 3),
    }

    ProcessStats {
        processes: Vec<ProcessTotals> = (message, repeated, tag = 1),
    }
    ProcessTotals {
        pid: i32 = (int32, tag = 1),
        rss_kib: Option<u64> = (uint64, optional, tag = 3),
        rss_anon_kib: Option<u64> = (uint64, optional, tag = 4),
        swap_kib: Option<u64> = (uint64, optional, tag = 7),
        footprint_kib: u64 = (uint64, tag = 13),
    }
    ProcessTree {
        processes: Vec<ListedProcess> = (message, repeated, tag = 1),
    }
    ListedProcess {
        pid: i32 = (int32, tag = 1),
        command_line: Vec<Bytes> = (bytes = "bytes", repeated, tag = 3),
    }
    TraceStats {
        buffers: Vec<BufferStats> = (message, repeated, tag = 1),
    }
    BufferStats {
        chunks_overwritten: u64 = (uint64, tag = 3),
        chunks_discarded: u64 = (uint64, tag = 18),
    }
    Smaps {
        pid: i32 = (int32, tag = 1),
        regions: Vec<Region> = (message, repeated, tag = 2),
    }
    Region {
        size_kib: u64 = (uint64, tag = 2),
        private_dirty_kib: u64 = (uint64, tag = 3),
        swapped_kib: u64 = (uint64, tag = 4),
        file: Bytes = (bytes = "bytes", tag = 5),
        private_clean_kib: u64 = (uint64, tag = 11),
        shared_dirty_kib: u64 = (uint64, tag = 12),
        shared_clean_kib: u64 = (uint64, tag = 13),
        proportional_kib: u64 = (uint64, tag = 15),
    }

    TrackDescriptor {
        uuid: u64 = (uint64, tag = 1),
        name: Bytes = (bytes = "bytes", tag = 2),
        process: Option<ProcessDescriptor> = (message, tag = 3),
        thread: Option<ThreadDescriptor> = (message, tag = 4),
        parent: u64 = (uint64, tag = 5),
        counter: Option<CounterDescriptor> = (message, tag = 8),
        static_name: Bytes = (bytes = "bytes", tag = 10),
    }
    ProcessDescriptor {
        pid: i32 = (int32, tag = 1),
        name: Option<Bytes> = (bytes = "bytes", optional, tag = 6),
        labels: Vec<Bytes> = (bytes = "bytes", repeated, tag = 8),
    }
    ThreadDescriptor {
        pid: i32 = (int32, tag = 1),
        tid: i64 = (int64, tag = 2),
    }
    CounterDescriptor {
        unit: u32 = (uint32, tag = 3),
        multiplier: Option<i64> = (int64, optional, tag = 4),
        is_incremental: bool = (bool, tag = 5),
    }
    TrackEvent {
        annotations: Vec<Bytes> = (bytes = "bytes", repeated, tag = 4),
        kind: u32 = (uint32, tag = 9),
        name_id: Option<u64> = (uint64, optional, tag = 10),
        track: Option<u64> = (uint64, optional, tag = 11),
        name: Bytes = (bytes = "bytes", tag = 23),
        integer: i64 = (int64, tag = 30),
        double: Option<f64> = (double, optional, tag = 44),
    }
    Annotation {
        entries: Vec<AnnotationEntry> = (message, repeated, tag = 11),
    }
    AnnotationEntry {
        unsigned: Option<u64> = (uint64, optional, tag = 3),
        signed: i64 = (int64, tag = 4),
        double: Option<f64> = (double, optional, tag = 5),
        name: Bytes = (bytes = "bytes", tag = 10),
    }

    Defaults {
        track_event: Option<TrackEventDefaults> = (message, tag = 11),
        clock: Option<u32> = (uint32, optional, tag = 58),
    }
    TrackEventDefaults {
        track: u64 = (uint64, tag = 11),
    }
    InternedData {
        event_names: Vec<InternedName> = (message, repeated, tag = 2),
    }
    InternedName {
        id: u64 = (uint64, tag = 1),
        name: Bytes = (bytes = "bytes", tag = 2),
    }
    ClockSnapshot {
        clocks: Vec<ClockReading> = (message, repeated, tag = 1),
    }
    ClockReading {
        id: u32 = (uint32, tag = 1),
        value: u64 = (uint64, tag = 2),
        is_incremental: bool = (bool, tag = 3),
        unit_ns: Option<u64> = (uint64, optional, tag = 4),
    }
}
