//! Turns a fuzzer's input into files for `highwater::report`. A refusal is as good as a report: a
//! fault is a panic, a hang or a runaway allocation. Formats are recognised by content, so a
//! target's seeds choose its parser.

/// Stands between the two files of one input. `run` writes it into the seeds.
const NEXT_FILE: &[u8] = b"\n--next file--\n";

const HEAP_METADATA: &[u8] = include_bytes!(
    "../../tests/fixtures/ctf/heap-leak/ust/pid/leaky-21934-20261225-074735/metadata"
);
const KERNEL_METADATA: &[u8] =
    include_bytes!("../../tests/fixtures/ctf/kernel-discarded/kernel/metadata");
/// Where a packet of either kind holds its trace's UUID.
const UUID: std::ops::Range<usize> = 4..20;

const OPTION_SETS: [&[(&str, &str)]; 3] = [
    &[],
    &[("begin", "0.001"), ("end", "1"), ("top", "2"), ("limit", "1GiB")],
    &[
        ("late-only", ""),
        ("exclude-filter", "queue1"),
        ("dumps", ""),
        ("refresh", "0.5"),
        ("warm-up", "0.01"),
        ("suppress", "leak:^m*n"),
    ],
];

fn report(files: &[(&str, &[u8])]) {
    // The last byte is mostly a line end, so the sum of all chooses the options.
    let sum: usize =
        files.iter().flat_map(|(_, content)| *content).map(|&byte| usize::from(byte)).sum();
    let files = files.iter().map(|&(name, content)| (name, content.to_vec()));
    let _ = highwater::report(files, OPTION_SETS[sum % OPTION_SETS.len()]);
}

/// The input as two files or, with no [`NEXT_FILE`] in it, as the first alone.
fn report_pair(input: &[u8], first: &str, second: &str) {
    match input.windows(NEXT_FILE.len()).position(|window| window == NEXT_FILE) {
        Some(at) => report(&[(first, &input[..at]), (second, &input[at + NEXT_FILE.len()..])]),
        None => report(&[(first, input)]),
    }
}

pub fn file(input: &[u8]) {
    report(&[("trace", input)]);
}

pub fn rotated_pair(input: &[u8]) {
    report_pair(input, "run_0.log", "run_1.log");
}

pub fn ctf_folder(input: &[u8]) {
    report_pair(input, "metadata", "stream");
}

pub fn ctf_stream(input: &[u8]) {
    let metadata =
        if input.get(UUID) == KERNEL_METADATA.get(UUID) { KERNEL_METADATA } else { HEAP_METADATA };
    report(&[("metadata", metadata), ("stream", input)]);
}

/// The trace has no build id, so that any binary of this name is looked into.
pub fn binary(input: &[u8]) {
    let trace = "shop 7 [0] 1.0: kmem:mm_page_alloc: pfn=0x10 order=0\n\
                 \t8ad [unknown] (/opt/shop)\n\t8d0 [unknown] (/opt/shop)\n\t760 [unknown] (/opt/shop)\n";
    report(&[("pages.txt", trace.as_bytes()), ("shop", input)]);
}
