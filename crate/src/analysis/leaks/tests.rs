use crate::testing::{HeapFile, RUN_MS, finding_kinds, fixture_report};
use serde_json::{Value, json};

/// The kind, function and bytes of each finding about blocks.
fn accused(report: &Value) -> Value {
    let findings = report["findings"].as_array().unwrap().iter();
    let of_blocks = findings.filter(|it| it["kind"] == "unfreed" || it["kind"] == "live_at_end");
    of_blocks.map(|it| json!([it["kind"], it["site"]["function"], it["bytes"]])).collect()
}

/// Puts `puts` entries through a cache of `room`, evenly over the run. Each has a size of its own,
/// so that a free can end only its own block.
fn cache(
    heap: &mut HeapFile,
    stack: &str,
    room: usize,
    puts: u64,
    mut evict: impl FnMut() -> usize,
) {
    let (mut entries, born) = (Vec::new(), |put: u64| put * RUN_MS / puts);
    for put in 0..puts {
        if entries.len() == room {
            let old = entries.remove(evict() % room);
            heap.block(stack, 1000 + old, born(old), Some(born(put)));
        }
        entries.push(put);
    }
    entries.into_iter().for_each(|put| heap.block(stack, 1000 + put, born(put), None));
}

#[test]
fn a_pile_is_firm_doubtful_or_nothing_by_when_it_was_born() {
    let cases = [
        (0..100_000, Some("unfreed")),
        (5_000..85_000, Some("unfreed")),
        (75_000..100_000, Some("unfreed")),
        (87_000..100_000, Some("live_at_end")),
        (0..60_000, Some("live_at_end")),
        (0..5_000, None),
        (0..35_000, None),
        (50_000..52_000, None),
        (98_000..100_000, None),
    ];
    for (births, kind) in cases {
        let mut heap = HeapFile::busy();
        heap.leak("main;keep", 10, 200, births.clone());
        let expected: Value = kind.iter().map(|kind| json!([kind, "keep", 2000])).collect();
        assert_eq!(accused(&heap.report(&[])), expected, "{births:?}");
    }
}

#[test]
fn a_leak_is_found_where_its_sizes_or_its_callers_vary() {
    let (mut sizes, mut callers) = (HeapFile::busy(), HeapFile::busy());
    for index in 0..60 {
        sizes.block("main;keep", 100 + index, index * 1600, None);
        callers.block(&format!("main;path{index};keep"), 100 + index, index * 1600, None);
    }
    sizes.block("main;keep", 65_536, 0, None);
    sizes.leak("main;keep", 64, 25, 0..10);
    for heap in [sizes, callers] {
        assert_eq!(accused(&heap.report(&[])), json!([["unfreed", "keep", 7770]]));
    }
}

#[test]
fn idle_time_hides_no_leak_and_makes_none_of_start_up() {
    let (mut load_test, mut start_up) = (HeapFile::default(), HeapFile::default());
    load_test.leak("main;serve", 10, 200, 40_000..45_000);
    start_up.leak("main;load", 10, 200, 0..5_000);
    assert_eq!(accused(&load_test.report(&[])), json!([["unfreed", "serve", 2000]]));
    assert_eq!(accused(&start_up.report(&[])), json!([]));
}

#[test]
fn no_bounded_cache_is_accused() {
    let mut random = fastrand::Rng::with_seed(12);
    for (room, puts) in [(32, 1200), (200, 260), (200, 500), (500, 1000), (500, 5000)] {
        let mut heap = HeapFile::busy();
        cache(&mut heap, "main;first_out", room, puts, || 0);
        cache(&mut heap, "main;any_out", room, puts, || random.usize(..));
        // The oldest entries are the most used, and stay.
        cache(&mut heap, "main;cold_out", room, puts, || room / 2 + random.usize(..room / 2));
        assert_eq!(accused(&heap.report(&[])), json!([]), "{room} of {puts}");
    }
}

#[test]
fn a_cache_that_fills_ever_more_slowly_or_along_two_paths_is_not_accused() {
    let mut heap = HeapFile::busy();
    for index in 0..1000 {
        let born = -(1.0 - index as f64 / 1000.0).ln() * 14_000.0;
        heap.block("main;memoise", 64, born as u64, None);
        let replaced = (index < 500).then_some(index * 200);
        heap.block("main;preload;put", 1000 + index, 0, replaced);
        replaced.into_iter().for_each(|ms| heap.block("main;serve;put", 64, ms, None));
    }
    assert_eq!(accused(&heap.report(&[])), json!([]));
}

#[test]
fn a_leak_is_parted_from_a_table_and_a_cache_on_its_own_stack() {
    let mut heap = HeapFile::busy();
    heap.leak("main;grab", 512, 3000, 0..1000);
    cache(&mut heap, "main;grab", 100, 2000, || 0);
    heap.leak("main;grab", 96, 50, 0..RUN_MS);
    let report = heap.report(&[]);
    assert_eq!(accused(&report), json!([["unfreed", "grab", 4800]]));
    let sizes = report["tables"]["heap_unfreed"].as_array().unwrap();
    let suspects: Vec<_> = sizes.iter().filter(|row| row["suspect"] == true).collect();
    assert_eq!((suspects.len(), &suspects[0]["size_bytes"]), (1, &json!(96)));
}

#[test]
fn a_leak_shows_among_blocks_like_its_own_that_are_live_at_the_end() {
    let mut heap = HeapFile::busy();
    for index in 0..2000 {
        let (born, is_lost) = (index * 50, index % 20 == 0);
        heap.block("main;open", 1000 + index, born, (!is_lost).then_some(born + 10_000));
    }
    let report = heap.report(&[]);
    let leak = report["findings"].as_array().unwrap().iter().find(|it| it["kind"] == "unfreed");
    let headline = leak.unwrap()["headline"].as_str().unwrap();
    let blocks: u32 = headline.split(' ').next().unwrap().parse().unwrap();
    assert!((95..=105).contains(&blocks) && headline.contains("never freed"), "{headline}");
}

#[test]
fn suppressed_blocks_raise_no_alarm_and_hide_none() {
    let mut heap = HeapFile::busy();
    heap.leak("main;plugin_run;keep", 100_000, 400, 0..RUN_MS);
    let suppressing = |heap: &HeapFile, pattern| heap.report(&[("suppress", pattern)]);
    for pattern in ["leak:plugin_", "^plug*run$", "src/app.c", "# why\nleak:/bin/app$\n"] {
        let report = suppressing(&heap, pattern);
        assert_eq!(finding_kinds(&report), [""; 0], "{pattern}");
        assert_eq!(report["totals"]["suppressed_bytes"], 40_000_000);
    }
    let unmatched = suppressing(&heap, "leak:^run");
    assert_eq!(accused(&unmatched), json!([["unfreed", "keep", 40_000_000]]));
    assert_eq!(unmatched["totals"]["suppressed_bytes"], 0);

    heap.leak("main;keep", 10, 50, 0..RUN_MS);
    assert_eq!(accused(&suppressing(&heap, "plugin_run")), json!([["unfreed", "keep", 500]]));
}

#[test]
fn sites_past_the_limit_share_one_finding() {
    let mut heap = HeapFile::busy();
    (1..=53).for_each(|site| heap.leak(&format!("main;keep{site}"), site, 20, 0..RUN_MS));
    let all = accused(&heap.report(&[]));
    assert_eq!(all.as_array().unwrap().len(), 51);
    assert!(all.as_array().unwrap().contains(&json!(["unfreed", null, 120])));
}

#[test]
fn a_series_that_holds_a_leak_is_not_flat() {
    let mut heap = HeapFile::busy();
    heap.block("main;load", 50_000_000, 0, None);
    assert_eq!(heap.report(&[])["answer"], "clean");
    heap.leak("main;keep", 10, 200, 0..RUN_MS);
    let report = heap.report(&[]);
    assert_eq!(report["series"]["heap/live"]["verdict"], "leaking");
    assert_eq!(report["series"]["heap/live"]["rate_per_s"], 20.0);
    assert_eq!(finding_kinds(&report), ["unfreed"]);
}

#[test]
fn without_stacks_a_suppression_names_a_type() {
    let leaking = fixture_report("gstreamer-memory/leak.csv", &[]);
    assert_eq!(leaking["answer"], "leak");
    let suppressed = fixture_report("gstreamer-memory/leak.csv", &[("suppress", "leak:*")]);
    assert_eq!(finding_kinds(&suppressed), [""; 0]);
    assert!(suppressed["totals"]["suppressed_bytes"].as_i64() > Some(0));
}

/// A table, requests that hold their blocks for a while, and a bounded cache that fills within the
/// first third of the run. Sizes repeat, so a free may be paired with another block of its size.
fn healthy_server(random: &mut fastrand::Rng) -> HeapFile {
    let mut heap = HeapFile::default();
    heap.leak("main;load;grab", 48, random.u64(0..300), 0..random.u64(1..4000));
    let (puts, kinds, longest_ms) =
        (random.u64(300..700), 1 << random.u32(0..10), random.u64(1..8000));
    let (room, policy) = (random.usize(20..puts as usize / 3), random.u8(0..3));
    let mut entries = Vec::new();
    for born in (0..puts).map(|put| put * RUN_MS / puts) {
        let freed = born + random.u64(0..longest_ms);
        heap.block("main;serve;grab", 64 + random.u64(0..kinds), born, Some(freed));
        if entries.len() == room {
            let victim = random.usize([0..1, 0..room, room / 2..room][usize::from(policy)].clone());
            let (size, old) = entries.remove(victim);
            heap.block("main;put;grab", size, old, Some(born));
        }
        entries.push((200 + random.u64(0..kinds), born));
    }
    entries.into_iter().for_each(|(size, born)| heap.block("main;put;grab", size, born, None));
    heap
}

#[test]
fn seeded_servers_are_accused_only_when_they_leak() {
    let (mut false_alarms, mut misses) = (Vec::new(), Vec::new());
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut heap = healthy_server(&mut random);
        false_alarms.extend((accused(&heap.report(&[])) != json!([])).then_some(seed));
        let (start, kinds) = (random.u64(0..RUN_MS / 2), 1 << random.u32(0..12));
        let stack = ["main;serve;grab", "main;fail;grab"][random.usize(..2)];
        for _ in 0..random.u32(40..200) {
            heap.block(stack, 64 + random.u64(0..kinds), random.u64(start..RUN_MS), None);
        }
        misses.extend((heap.report(&[])["answer"] != "leak").then_some(seed));
    }
    assert!(false_alarms.is_empty() && misses.is_empty(), "{false_alarms:?} {misses:?}");
}
