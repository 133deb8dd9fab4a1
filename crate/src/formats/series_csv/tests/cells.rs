//! Headers and values that could be misread.

use super::{MIB, finding_kinds, ids, is_clean, read, report_of, says, stamp, table};

#[test]
fn a_row_of_spreadsheet_errors_is_no_comment_and_no_header() {
    for error in ["#N/A", "#VALUE!", "#DIV/0!", "#NV", "#####"] {
        for rows in ["0,1\n@,@\n2,3\n", "@,@\n0,1\n2,3\n"] {
            let report = read(&format!("time,rss_kb\n{}", rows.replace('@', error)));
            assert!(report["skipped"] == 1 && says(&report, "warnings", error), "{error}");
            assert_eq!(report["series"]["memory/rss"]["last"], 3_072.0);
        }
    }
    assert!(is_clean(&read("time,rss_kb\n0,1\n1,1\n2,1\n# restarted\n#####\n#3,2\n4,3\n")));
    assert!(says(&read("time,rss_kb\n0,1\n1,#N/A\n2,3\n"), "notes", "no value in 1 cell"));
}

#[test]
fn thousands_beside_decimals_are_named_and_can_be_settled() {
    for (file, list) in [
        ("time,free_mb,cpu\n0,9.000,13.25\n1,8.990,13.25\n", "notes"),
        ("time;free_mb;cpu\n0;9.000;13.25\n1;8.990;13.25\n", "warnings"),
        ("\"time\";\"free_mb\";\"cpu\"\n\"0\";\"9.000\";\"13.25\"\n", "warnings"),
        ("time,free_mb,cpu\n0,9.000,13.25\n1,13.25,13.25\n", "warnings"),
    ] {
        assert!(
            says(&read(file), list, r#"\"9.000\" may have decimals or a thousands separator"#),
            "{file}"
        );
        let settled = report_of(file, &[("decimal", "comma")]).unwrap();
        assert_eq!(settled["series"]["memory/free"]["max"], 9_000.0 * MIB, "{file}");
        assert!(settled["series"]["load/cpu"]["max"] == 13.25 && is_clean(&settled), "{file}");
    }
    let late: String = (0..700)
        .map(|row| format!("{row};{}\n", if row < 600 { "999" } else { "1.000" }))
        .collect();
    assert!(says(&read(&format!("time;rss_mb\n{late}")), "warnings", "thousands separator"));
    let fixed = read("time_s,rss_mb\n0.000,9.000\n1.000,9.250\n");
    assert!(is_clean(&fixed) && !says(&fixed, "notes", "thousands"));
}

#[test]
fn a_header_is_found_below_titles_of_two_words_and_above_its_units() {
    for title in ["Nightly soak", "# Exported: 2026-01-02\n# Source: nightly"] {
        let report = read(&table(&format!("{title}\ntime,host,rss_kb"), |tick| {
            format!("{},a,5", stamp(tick))
        }));
        assert!(ids(&report) == ["memory/rss"] && report["records"] == 60, "{title}");
    }
    let report = read("time,rss,threads\nms,MiB,-\n0,5,1\n500,6,1\n");
    assert!(report["series"]["memory/rss"]["last"] == 6.0 * MIB && is_clean(&report));
    assert_eq!(report["totals"]["duration_ns"], 500_000_000);
}

#[test]
fn a_process_that_has_ended_leaves_a_gap() {
    let header = r#""(PDH-CSV 4.0)","\\H\Process(app)\Private Bytes""#;
    let value = |tick: usize, gone: &str| {
        if tick < 40 { (MIB as usize * (9 + tick)).to_string() } else { gone.into() }
    };
    let typeperf = table(header, |tick| format!(r#""{}","{}""#, stamp(tick), value(tick, "-1")));
    let shell_loop = table("", |tick| format!("{} {}", 1_767_398_280 + tick, value(tick, "")));
    for report in [read(&typeperf), read(&shell_loop)] {
        let series = &report["series"][ids(&report)[0]];
        assert_eq!((&series["min"], &series["verdict"]), (&(9.0 * MIB).into(), &"growing".into()));
    }
    assert_eq!(read("time,rss_delta_kb\n0,-1\n")["series"]["memory/rss_delta"]["last"], -1_024.0);
}

#[test]
fn a_header_may_come_again_above_each_row() {
    for (header, start, end) in [("  rss", "", ""), ("pid rss command", "12 ", " node")] {
        let report =
            read(&table("", |tick| format!("{header}\n{start}{}{end}", 1_000 + 10 * tick)));
        assert_eq!((ids(&report), finding_kinds(&report)), (vec!["other/rss"], vec!["growth"]));
        assert!(report["records"] == 60 && is_clean(&report));
    }
}

#[test]
fn a_suffix_is_a_size_only_where_it_can_be_one() {
    let kubectl = read("time,CPU(cores),MEMORY(bytes)\n0,250m,100Mi\n");
    assert_eq!(kubectl["series"]["other/CPU(cores)"]["last"], 250.0);
    assert_eq!(kubectl["series"]["memory/MEMORY"]["last"], 100.0 * MIB);
    let pauses = read("time,rss_kb,pause\n0,1,900ms\n1,1,1.2s\n");
    assert!(pauses["series"]["other/pause"]["min"] == 900.0 && says(&pauses, "warnings", "1.2s"));
    assert_eq!(read("time;usage\n0;12,5 MiB\n")["series"]["memory/usage"]["last"], 12.5 * MIB);
}

#[test]
fn grafana_names_its_columns_by_labels_or_numbers() {
    let rising = |header| {
        read(&table(header, |tick| format!("{},{}", stamp(tick), MIB as usize * (9 + tick))))
    };
    assert_eq!(
        finding_kinds(&rising(r#""Time","resident_memory_bytes{job=""cache"", disk=""gb""}""#)),
        ["growth"]
    );
    assert!(says(&rising("Time,orders"), "notes", "none is judged"));
    let gpus = read(&table("Time,0,1", |tick| format!("{},5 MiB,undefined", stamp(tick))));
    assert!(ids(&gpus) == ["memory/0"] && is_clean(&gpus));
}
