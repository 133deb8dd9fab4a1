use super::library::{is_library_file, is_library_function, matches_glob};
use crate::export::document::document;
use crate::export::{folded, wikitext};
use crate::testing::{HeapFile, RUN_MS, analyse, fixture_files};
use serde_json::{Value, json};

fn rows(report: &Value, table: &str, columns: &[&str]) -> Value {
    let cells = |row: &Value| columns.iter().map(|&column| row[column].clone()).collect::<Value>();
    report["tables"][table].as_array().unwrap().iter().map(cells).collect()
}

/// A table from the start, a spike in the middle, and two blocks kept from a recursion.
fn heap() -> HeapFile {
    let mut heap = HeapFile::default();
    heap.block("main;load@3;xmalloc", 1000, 0, None);
    heap.block("main;walk@7;walk@8;xmalloc", 30, 20_000, None);
    heap.block("main;sort@5", 5000, 40_000, Some(50_000));
    heap.block("main;walk@7;walk@7;walk@9", 20, 60_000, None);
    heap
}

#[test]
fn each_selection_weighs_its_own_blocks() {
    let cases: [(&[(&str, &str)], Value); 8] = [
        (&[], json!([[3, 1000], [8, 30], [9, 20]])),
        (&[("stacks", "peak")], json!([[5, 5000], [3, 1000], [8, 30]])),
        (&[("stacks", "allocated")], json!([[5, 5000], [3, 1000], [8, 30], [9, 20]])),
        (&[("stacks", "growth"), ("warm-up", "10")], json!([[8, 30], [9, 20]])),
        (&[("begin", "10"), ("end", "45")], json!([[5, 5000], [8, 30]])),
        (&[("stacks", "peak"), ("begin", "55")], json!([[3, 1000], [8, 30], [9, 20]])),
        (&[("stacks", "peak"), ("begin", "45")], json!([[5, 5000], [3, 1000], [8, 30]])),
        (&[("stacks", "allocated"), ("begin", "30")], json!([[5, 5000], [9, 20]])),
    ];
    for (options, sites) in cases {
        let report = heap().report(options);
        assert_eq!(rows(&report, "sites", &["line", "bytes"]), sites, "{options:?}");
        let sum: i64 = sites.as_array().unwrap().iter().map(|it| it[1].as_i64().unwrap()).sum();
        assert_eq!(report["stacks"]["bytes"], sum, "{options:?}");
    }
}

#[test]
fn a_function_counts_a_stack_once_and_owns_what_it_allocates_itself() {
    let columns = ["function", "self_bytes", "total_bytes", "total_count"];
    assert_eq!(
        rows(&heap().report(&[]), "functions", &columns),
        json!([
            ["main", 0, 1050, 3],
            ["xmalloc", 1030, 1030, 2],
            ["load", 0, 1000, 1],
            ["walk", 20, 50, 2]
        ])
    );
}

#[test]
fn the_top_sites_and_the_never_freed_bytes_have_lines() {
    let report = heap().report(&[]);
    let figures = |id: &str| json!([report["series"][id]["max"], report["series"][id]["last"]]);
    assert_eq!(figures("sites/sort (app.c:5)"), json!([5000, 0]));
    assert_eq!(figures("sites/walk (app.c:8)"), json!([30, 30]));
    assert_eq!(figures("heap/never_freed"), json!([1050, 1050]));
    assert_eq!(figures("heap/live"), json!([6030, 1050]));
}

#[test]
fn folded_stacks_follow_the_selection_and_merge_lines() {
    let mut heap = heap();
    heap.block("main;load@4;xmalloc", 24, 0, None);
    let files = vec![("trace".to_owned(), heap.text().into_bytes())];
    let text = folded::text(&[&analyse(files, &[("stacks", "peak")]).unwrap()]).unwrap();
    let expected = "main;load;xmalloc 1024\nmain;sort 5000\nmain;walk;walk;xmalloc 30\n";
    assert_eq!(text, expected);
}

#[test]
fn libraries_are_told_by_their_own_name_and_not_by_their_arguments() {
    for library in [
        "operator new[](unsigned long)",
        "void std::deque<int, std::allocator<int> >::_M_push_back_aux<int>(int&&)",
        "std::ostream& std::operator<< <char>(std::ostream&, char const*)",
        "alloc::raw_vec::RawVec<T,A>::grow_one",
        "<alloc::vec::Vec<u8> as core::clone::Clone>::clone",
        "<T as alloc::string::ToString>::to_string",
    ] {
        assert!(is_library_function(library), "{library}");
    }
    for own in [
        "Index::add(std::string const&)",
        "Lru<std::string>::put(int)",
        "std::string Index::name<int>(int)",
        "core::Engine::load(int)",
        "<ledger::Receipt as core::clone::Clone>::clone",
        "(anonymous namespace)::grow()",
        "malloc_trim_later",
    ] {
        assert!(!is_library_function(own), "{own}");
    }
    assert!(is_library_file("stl_vector.h") && is_library_file("/usr/include/c++/12/vector"));
    assert!(!is_library_file("/src/pool_allocator.h"));
}

#[test]
fn a_glob_uses_no_character_twice() {
    assert!(matches_glob("a*b*c", "a-b-b-c") && matches_glob("*", ""));
    assert!(!matches_glob("ab*ba", "aba") && !matches_glob("*b*b*", "b"));
}

#[test]
fn growth_is_laid_to_the_site_that_gained_and_not_to_a_larger_cache() {
    let mut heap = HeapFile::busy();
    for index in 0..500 {
        let born = index * 200;
        heap.block("main;cache_put", 200_000 + index, born, Some(born + 5000));
        heap.block("main;enqueue", 8000, born, Some(RUN_MS));
    }
    let report = heap.report(&[]);
    let growth = report["findings"].as_array().unwrap().iter().find(|it| it["kind"] == "growth");
    assert_eq!(growth.unwrap()["site"]["function"], "enqueue");
}

#[test]
fn growth_leaves_out_the_warm_up_that_the_growth_rule_found() {
    let mut heap = HeapFile::busy();
    heap.leak("main;load", 1_000_000, 100, 0..8000);
    heap.leak("main;keep", 100_000, 200, 0..RUN_MS);
    let report = heap.report(&[("stacks", "growth")]);
    assert_eq!(report["tables"]["sites"][0]["function"], "keep");
}

#[test]
fn wiki_text_names_the_site_of_a_leak() {
    let relay = analyse(fixture_files("heaptrack/relay.gz"), &[]).unwrap();
    let text = wikitext::render(&document(&relay, 10, 10, None));
    assert!(text.contains("from header&#95;new (relay.c&#58;41) were never freed"), "{text}");
}
