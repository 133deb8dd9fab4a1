//! `highwater report` and `highwater open`, as a user runs them.

mod command;

use command::{HEALTHY, LEAK, Saved, expect, highwater, report};

#[test]
fn the_text_report_has_findings_totals_tables_and_bars() {
    expect(
        &["report", LEAK],
        0,
        "Warning: 35 SystemMemory blocks of 112.5 KiB, 3.8 MiB, were never freed.",
    );
    expect(&["report", LEAK], 0, "Live at the end, by size");
    expect(&["report", HEALTHY], 0, "No growth found.");
    expect(&["report", "level-zero/never-destroyed.csv"], 0, "████████");
}

#[test]
fn a_refusal_has_status_2_and_costs_no_other_trace() {
    let empty = Saved::new("");
    expect(&["report", empty.path(), LEAK], 2, "were never freed");
    expect(&["report", empty.path()], 2, "empty");
    expect(&["report", "absent.csv"], 2, "absent.csv");
    expect(&["report", LEAK, "-o", "chart.jpg"], 2, ".png, .svg");
}

#[test]
fn trace_text_cannot_drive_the_terminal() {
    let trace =
        Saved::new("1,alloc,8,0x00000000,\"\x1b[2Jred\u{202e}\",900000\n\x1b]0;title\x07\n");
    let (status, printed) = highwater(&["report", trace.path()]);
    assert!(
        status == 0
            && printed.contains("[2Jred")
            && !printed.contains(['\x1b', '\x07', '\u{202e}']),
        "{printed}"
    );
}

#[test]
fn standard_input_gives_the_figures_of_the_file() {
    let file =
        std::fs::File::open(format!("{}/../tests/fixtures/{LEAK}", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let mut piped = std::process::Command::new(env!("CARGO_BIN_EXE_highwater"));
    let printed = piped.args(["report", "--json", "-"]).stdin(file).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), report(&[LEAK]).replace("leak.csv", "stdin"));
}

#[test]
fn pictures_hold_the_chosen_panels_in_order_with_legends_and_units() {
    let folder = tempfile::tempdir().unwrap();
    let [svg, png, markdown] =
        ["a.svg", "a.png", "a.md"].map(|name| folder.path().join(name).display().to_string());
    expect(
        &[
            "report", LEAK, "--metric", "buffers", "--metric", "memory", "-o", &svg, "-o", &png,
            "-o", &markdown,
        ],
        0,
        "",
    );
    expect(&["report", LEAK, "--metric", "cpu"], 0, "which has: memory, buffers");
    let svg = std::fs::read_to_string(svg).unwrap();
    let places = ["leak.csv", "never freed", "Live buffers", "Live memory", "\n3 MiB"]
        .map(|words| svg.find(words).expect(words));
    assert!(places.is_sorted(), "{places:?}");
    assert!(std::fs::read_to_string(markdown).unwrap().contains("| SystemMemory | 35 | 3.8 MiB |"));
    // Only text lies in the top rows, so ink there shows that the built-in font was used.
    let picture = resvg::tiny_skia::Pixmap::load_png(png).unwrap();
    assert!(
        picture.pixels()[..picture.width() as usize * 70]
            .iter()
            .filter(|pixel| pixel.red() < 99)
            .count()
            > 500
    );
}

#[cfg(unix)]
#[test]
fn open_writes_a_report_and_says_how_to_get_the_viewer() {
    let folder = tempfile::tempdir().unwrap();
    let mut open = std::process::Command::new(env!("CARGO_BIN_EXE_highwater"));
    open.args(["open", &format!("{}/../tests/fixtures/{LEAK}", env!("CARGO_MANIFEST_DIR"))]);
    let output = open
        .env("BROWSER", "true")
        .env("TMPDIR", folder.path())
        .env_remove("HIGHWATER_VIEWER")
        .output()
        .unwrap();
    assert!(
        output.status.success() && String::from_utf8(output.stderr).unwrap().contains("--viewer")
    );
    let path = String::from_utf8(output.stdout).unwrap();
    assert!(std::fs::read_to_string(path.trim()).unwrap().contains("were never freed"));
    expect(&["report", path.trim()], 2, "static report");
}

#[test]
fn a_saved_report_from_a_later_version_or_cut_short_names_the_cause() {
    let saved = std::fs::read_to_string(format!(
        "{}/../tests/fixtures/released/saved-report-1.html",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    expect(&["report", Saved::new(&saved).path()], 0, "were never freed");
    expect(
        &["report", Saved::new(saved.replace("\"version\":1", "\"version\":2")).path()],
        2,
        "newer Highwater",
    );
    expect(&["report", Saved::new(&saved[..saved.len() - 200]).path()], 2, "damaged or cut off");
}

#[test]
fn past_128_mib_compressed_a_saved_report_is_static_and_says_so() {
    let mut noise = vec![0; 130 << 20];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    // Without line ends it is one line past the limit, which costs nothing to skip.
    noise.iter_mut().filter(|byte| matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = 0);
    let trace = Saved::new([&b"1,alloc,8,0x00000000,\"fd\",9\n"[..], &noise].concat());
    let (viewer, folder) = (
        Saved::new("<title>Highwater</title><div id=\"saved\"></div>"),
        tempfile::tempdir().unwrap(),
    );
    let page = folder.path().join("report.html");
    expect(
        &["report", trace.path(), "--viewer", viewer.path(), "-o", page.to_str().unwrap()],
        0,
        "over 128 MiB",
    );
    assert!(!std::fs::read_to_string(page).unwrap().contains("highwater-data"));
}

#[test]
fn a_trace_with_dates_gives_its_first_and_last_moment() {
    let trace = Saved::new("time,rss_kb\n1800000000.25,1\n1800000061.5,2\n");
    expect(&["report", trace.path()], 0, "2027-01-15T08:01:01.500000000Z");
    expect(
        &["report", "--json", trace.path()],
        0,
        r#""begin_utc": "2027-01-15T08:00:00.250000000Z""#,
    );
}
