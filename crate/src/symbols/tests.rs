use crate::base::options::{Options, Settings};
use crate::export::json;
use crate::input::{Bundle, Source};
use crate::load::{Intake, Job};
use crate::present::Presentation;
use crate::spool_in_memory;
use crate::testing::fixture_files;
use serde_json::{Value, json};

type File = (&'static str, Vec<u8>);

fn file(path: &'static str) -> File {
    (path, fixture_files(&format!("symbols/{path}")).remove(0).1)
}

fn report(trace: File, binaries: impl IntoIterator<Item = File>) -> Value {
    crate::report([trace].into_iter().chain(binaries), &[]).unwrap()["traces"][0].take()
}

fn shop_with(binaries: &[&'static str]) -> Value {
    report(file("modules.tgz"), binaries.iter().copied().map(file))
}

fn row<'a>(report: &'a Value, table: &str, key: &str, value: impl Into<Value>) -> &'a Value {
    let (mut rows, value) = (report["tables"][table].as_array().unwrap().iter(), value.into());
    rows.find(|row| row[key] == value).unwrap_or(&Value::Null)
}

/// The function and line of the site that holds `count` blocks or pages.
fn site(report: &Value, count: i64) -> Value {
    let site = row(report, "sites", "count", count);
    json!([site["function"], site["line"]])
}

fn state<'a>(report: &'a Value, module: &str) -> &'a str {
    row(report, "modules", "module", module)["symbols"].as_str().unwrap()
}

fn says(report: &Value, key: &str, words: &str) -> bool {
    report[key].to_string().contains(words)
}

/// Kernel pages that `shop` took in `receipt_new`, as perf prints them: with no build id.
fn perf_text(function: &str) -> File {
    let event = "shop 7 [0] 1.0: kmem:mm_page_alloc: pfn=0x10 order=0";
    ("pages.txt", format!("{event}\n\t {RECEIPT_CALL:x} {function} (/opt/shop/shop)\n\n").into())
}

const RECEIPT_CALL: u64 = 0x8ad;

#[test]
fn binaries_give_functions_lines_and_inlined_calls() {
    for trace in ["modules.tgz", "modules.txt.gz"] {
        let binaries = ["other/shop", "build/libmail.so", "build/shop", "build/libcoupon.so"];
        let report = report(file(trace), binaries.map(file));
        assert_eq!(site(&report, 50), json!(["receipt_new", 9]), "{trace}");
        assert_eq!(row(&report, "functions", "function", "serve_order")["total_count"], 50);
        // The other plug-in took its address.
        let coupons = row(&report, "sites", "bytes", 12_000);
        assert!(says(coupons, "module", "libcoupon.so") && coupons["line"] == 6);
        assert!(!says(&report, "notes", "missing") && !says(&report, "warnings", "symbols"));
    }
}

#[test]
fn without_binaries_the_user_s_modules_are_listed() {
    let report = shop_with(&[]);
    assert_eq!(site(&report, 50), json!([format!("shop+{:#x}", RECEIPT_CALL + 1), null]));
    assert!(says(&report, "notes", "Symbols are missing for libcoupon.so, libmail.so and shop."));
    assert_eq!(state(&report, "shop"), "missing");
}

#[test]
fn a_debug_file_of_any_name_and_compression_is_found_by_its_build_id() {
    for files in [&["split/zlib.debug"][..], &["split/shop", "split/zstd.debug"]] {
        assert_eq!(site(&shop_with(files), 50), json!(["receipt_new", 9]), "{files:?}");
    }
}

#[test]
fn a_symbol_table_alone_gives_the_host_function() {
    let report = shop_with(&["split/shop"]);
    assert_eq!(site(&report, 50), json!(["serve_order", null]));
    assert!(says(&report, "notes", "Lines are missing for shop"));
}

#[test]
fn another_build_is_turned_down_aloud() {
    let report = shop_with(&["other/shop"]);
    assert_eq!(
        (site(&report, 50), state(&report, "shop")),
        (site(&shop_with(&[]), 50), "another build")
    );
    assert!(says(&report, "warnings", "other/shop is not used for symbols: it is another build"));
}

#[test]
fn with_no_build_id_a_match_by_name_is_said_and_checked() {
    let matched = report(perf_text("serve_order+0xd"), [file("build/shop")]);
    assert_eq!(site(&matched, 1), json!(["receipt_new", 9]));
    assert!(says(&matched, "notes", "matched by file name"));

    let with_debug_file =
        report(perf_text("[unknown]"), ["split/shop", "split/zlib.debug"].map(file));
    assert_eq!(site(&with_debug_file, 1), json!(["receipt_new", 9]));

    let contradicted = report(perf_text("checkout+0xd"), [file("build/shop")]);
    assert_eq!(
        (site(&contradicted, 1), state(&contradicted, "shop")),
        (json!(["checkout", null]), "another build")
    );

    let rivals = report(perf_text("[unknown]"), ["build/shop", "other/shop"].map(file));
    assert_eq!(state(&rivals, "shop"), "several builds");

    let replaced = report(
        perf_text("[unknown]"),
        [("shop", file("other/shop").1), ("shop", file("build/shop").1)],
    );
    assert_eq!(state(&replaced, "shop"), "lines");
}

#[test]
fn a_trace_with_no_modules_says_why_symbols_cannot_help() {
    let text = "[1.0] lttng_ust_libc:malloc: { vpid = 7, ip = 0x5500 }, { size = 8, ptr = 16 }\n";
    let report = report(("heap.txt", text.into()), [file("build/shop")]);
    assert_eq!(site(&report, 1), json!(["0x5500", null]));
    assert!(says(&report, "warnings", "lttng_ust_statedump"));
}

#[test]
fn a_binary_alone_is_no_trace() {
    let refusal = crate::report([file("build/shop")], &[]).unwrap_err().to_string();
    assert!(refusal.contains("Give it beside a trace"), "{refusal}");
}

#[test]
fn damaged_debug_information_is_named_and_the_symbol_table_still_used() {
    let (name, mut bytes) = file("build/shop");
    let binary = super::binary::Binary::open(&Source::from_bytes(name, bytes.clone())).unwrap();
    // A unit's version, and the version of its line table.
    for section in [".debug_info", ".debug_line"] {
        let (start, mut bytes) =
            (binary.section(section, spool_in_memory).unwrap().start, bytes.clone());
        bytes[start as usize..][4..6].fill(0xee);
        let damaged = report(file("modules.tgz"), [(name, bytes)]);
        assert!(says(&damaged, "warnings", "the debug information in build/shop is damaged"));
        assert_eq!(site(&damaged, 50), json!(["serve_order", null]), "{section}");
    }

    bytes.truncate(bytes.len() / 2);
    assert!(says(&report(file("modules.tgz"), [(name, bytes)]), "warnings", "cut off"));
}

#[test]
fn damage_anywhere_in_a_binary_loses_no_trace() {
    let mut random = fastrand::Rng::with_seed(3);
    for path in ["build/shop", "split/zlib.debug", "split/zstd.debug"] {
        let whole = file(path).1;
        for _ in 0..60 {
            let mut bytes = whole.clone();
            (0..30).for_each(|_| bytes[random.usize(18..whole.len())] = random.u8(..));
            let report = report(perf_text("[unknown]"), [("shop", bytes)]);
            assert_eq!(report["stacks"]["count"], 1);
        }
    }
}

/// Resolves the one trace among `files`.
fn open(files: Vec<Source>) -> (Job, Presentation) {
    let mut intake = Intake::default();
    intake.add(
        Bundle { name: None, sources: files, damage: None },
        &Default::default(),
        spool_in_memory,
    );
    let mut job = intake.into_traces().next().unwrap().unwrap();
    let mut recording = job.load(&Options::default(), &mut |_| {}).unwrap();
    super::resolve(&mut recording, &mut job.symbols, spool_in_memory).unwrap();
    (job, Presentation::new(recording, Settings::parse(&Options::default()).unwrap()).unwrap())
}

#[test]
fn a_saved_report_keeps_the_names_and_not_the_binaries() {
    use crate::export::saved::{Interactive, write};
    let source = |path| Source::from_bytes(path, file(path).1);
    let (job, shown) = open(vec![source("modules.tgz"), source("build/shop")]);
    assert!(job.symbols.len() == 1 && job.symbols[0].len < 1000);
    let viewer = "<!doctype html><title>Highwater</title><div id=\"saved\"></div>";
    let (interactive, mut page) =
        (Interactive { viewer, jobs: &[job], link: Vec::new() }, Vec::new());
    write(&[&shown], &Default::default(), Some(interactive), &mut page).unwrap();

    let saved = Source::from_bytes("saved.html", page);
    assert_eq!(json::trace(&open(vec![saved.clone()]).1)["tables"], json::trace(&shown)["tables"]);
    let more = json::trace(&open(vec![saved, source("build/libcoupon.so")]).1);
    assert_eq!([state(&more, "shop"), state(&more, "libcoupon.so")], ["lines", "lines"]);
}

#[test]
fn binaries_are_found_in_an_archive_also_under_a_hidden_folder() {
    let archive = |paths: &[&'static str]| {
        let mut archive = tar::Builder::new(Vec::new());
        for (path, bytes) in paths.iter().copied().map(file) {
            let mut header = tar::Header::new_ustar();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, path.replace("split", ".build-id"), &*bytes).unwrap();
        }
        ("all.tar", archive.into_inner().unwrap())
    };
    let beside = report(file("modules.tgz"), [archive(&["split/zlib.debug", "shop.c"])]);
    let together = report(archive(&["modules.tgz", "split/zlib.debug"]), []);
    assert_eq!(
        [site(&beside, 50), site(&together, 50)],
        [(); 2].map(|()| json!(["receipt_new", 9]))
    );
}

#[test]
fn a_bare_cpp_name_gives_way_to_its_symbol() {
    let name = |symbol: &str, known| super::lookup::fuller_name(symbol.to_owned(), known);
    let add = "_ZN12_GLOBAL__N_15Index3addEi";
    assert_eq!(name(&format!("{add}.cold"), Some("add")).as_deref(), Some(add));
    assert_eq!([name(add, Some("remove")), name("add.part.0", Some("add"))], [None, None]);
}
