//! Call stacks and suppressions, through the command.

mod command;

use command::{LEAK, Saved, expect, highwater};

const RELAY: &str = "heaptrack/relay.gz";
const SITE: &str = "header_new (relay.c:41)";
const ALL_BUT_AUDIT: &str = "# known\nleak:^header_\n\nleak:codec.c\nleak:libgeo.so$\n";

#[test]
fn the_site_reaches_the_terminal_the_gate_and_each_output() {
    expect(&["report", RELAY], 0, SITE);
    expect(&["check", RELAY], 1, SITE);
    let folder = tempfile::tempdir().unwrap();
    for (name, words) in [
        ("out.md", "relay.c:41"),
        ("out.svg", SITE),
        ("out.folded", ";serve;handle_request;audit_note 153600\n"),
    ] {
        let path = folder.path().join(name);
        expect(&["report", RELAY, "-o", path.to_str().unwrap()], 0, "");
        assert!(std::fs::read_to_string(&path).unwrap().contains(words), "{name}");
    }
    let junit = folder.path().join("junit.xml");
    expect(&["check", RELAY, "--junit", junit.to_str().unwrap()], 1, "");
    assert!(std::fs::read_to_string(&junit).unwrap().contains(SITE));
    expect(&["compare", RELAY, "heaptrack/relay-fixed.gz", "--strict"], 0, "header_new");
    let folded = folder.path().join("none.folded");
    expect(&["report", LEAK, "-o", folded.to_str().unwrap()], 2, "that has call stacks");
}

#[test]
fn an_all_clear_says_what_it_leaves_out() {
    expect(
        &["report", "heaptrack/relay-fixed.gz"],
        0,
        "64 KiB of it from routes_load (relay.c:26)",
    );
    expect(&["report", RELAY, "--suppress", "serve"], 0, "MiB that you suppressed");
}

#[test]
fn a_file_of_suppressions_works_however_it_was_saved() {
    let utf16 =
        format!("\u{feff}{ALL_BUT_AUDIT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 4] = [
        ALL_BUT_AUDIT.into(),
        format!("\u{feff}{}", ALL_BUT_AUDIT.replace('\n', " \r\n")).into(),
        ALL_BUT_AUDIT.trim_end().replace('\n', "\r").into(),
        utf16,
    ];
    for form in forms {
        let file = Saved::new(form);
        let (status, printed) = highwater(&["check", RELAY, "--suppressions", file.path()]);
        assert!(
            status == 1 && printed.contains("audit_note") && !printed.contains(SITE),
            "{printed}"
        );
        let all = ["check", RELAY, "--suppressions", file.path(), "--suppress", "leak:audit_note"];
        expect(&all, 0, "");
    }
}

#[test]
fn a_file_that_is_not_one_of_suppressions_is_refused() {
    for (content, cause) in [
        ("leak:a\nrace:b\n", "found \"race:b\" (line 2)"),
        ("leak:\n", "expected leak:PATTERN"),
        ("{\n  name\n  Memcheck:Leak\n}\n", "Valgrind's form"),
        (&"leak:a\n".repeat(2001), "more than 2000 suppressions"),
    ] {
        expect(&["check", RELAY, "--suppressions", Saved::new(content).path()], 2, cause);
    }
    expect(&["check", RELAY, "--suppressions", "missing.supp"], 2, "missing.supp");
}
