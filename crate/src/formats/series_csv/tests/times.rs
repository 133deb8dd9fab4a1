//! Times as loggers, shell loops and exports write them.

use super::{finding_kinds, ids, is_clean, read, refusal, says, seconds, stamp, table};

fn clock(tick: usize) -> String {
    stamp(tick)[11..].to_owned()
}

#[test]
fn a_time_may_hold_the_separator() {
    type Row = fn(usize) -> String;
    let forms: [(&str, Row); 12] = [
        ("time,rss_kb", |tick| format!("{},123,", stamp(tick))),
        ("asctime,level,rss_kb", |tick| format!("{},123,\"INFO\",", stamp(tick))),
        ("time,rss_kb", |tick| format!("{},012345,", stamp(tick))),
        ("time,rss_kb", |tick| format!("{},123456789+01:00,", stamp(tick).replace(' ', "T"))),
        ("time,rss_kb", |tick| {
            format!("Fri, {} Jan 2026 {} +0000,", &stamp(tick)[8..10], clock(tick))
        }),
        ("time rss_kb", |tick| format!("{}  ", stamp(tick))),
        ("2026-01-02 23:57:59,500,rss_kb", |tick| format!("{},123,", stamp(tick))),
        ("", |tick| format!("{},067,", stamp(tick))),
        ("", |tick| format!("{},123 ", stamp(tick))),
        ("", |tick| format!("{},123;", stamp(tick))),
        ("", |tick| format!("Fri Jan {} {} UTC 2026 ", &stamp(tick)[8..10], clock(tick))),
        ("", |tick| format!("Fri Jan {} {} CET 2026: ", &stamp(tick)[8..10], clock(tick))),
    ];
    for (header, start) in forms {
        let file = table(header, |tick| format!("{}{}", start(tick), 100 + tick));
        let (report, (id, unit)) = (
            read(&file),
            if header.is_empty() { ("other/column 2", 1.0) } else { ("memory/rss", 1024.0) },
        );
        assert!(
            ids(&report) == [id] && is_clean(&report),
            "{file:.100}: {:?} {}",
            ids(&report),
            report["warnings"]
        );
        assert_eq!(
            (seconds(&report), &report["series"][id]["last"]),
            (295.0, &(159.0 * unit).into()),
            "{file:.100}"
        );
    }
    assert_eq!(
        seconds(&read("time,rss_kb\n2026-01-02 03:04:05,123,7\n2026-01-02 03:04:05,623,8\n")),
        0.5
    );
}

#[test]
fn three_digits_after_a_time_stay_a_value_unless_something_shows_otherwise() {
    let named = read(&table("time,rss_kb,heap_kb", |tick| format!("{},123,5", stamp(tick))));
    assert_eq!(named["series"]["memory/rss"]["last"], 123.0 * 1024.0);
    let sized = read(&table("", |tick| format!("{},123 MiB", stamp(tick))));
    assert_eq!(ids(&sized), ["memory/column 2"]);
    let open = read(&table("", |tick| format!("{},123,5", stamp(tick))));
    assert!(ids(&open).len() == 2 && says(&open, "notes", "milliseconds"));
    let log = table("", |tick| format!("{},123 INFO still running", stamp(tick)));
    assert!(refusal(&log).contains("no known trace format"));
}

#[test]
fn a_header_is_never_dropped_for_being_narrower_than_its_rows() {
    for file in [
        table("time,rss_kb", |tick| format!("{tick},100,000")),
        table("time,rss_kb,mem%", |tick| format!("{},100000,1,5", stamp(tick))),
        table("process,time,rss_kb", |tick| format!("web,{},123,5", stamp(tick))),
    ] {
        assert!(refusal(&file).contains("quote cells that hold the separator"), "{file:.100}");
    }
}

#[test]
fn a_header_alone_has_no_data_rows() {
    for file in [
        "time,rss_kb\n",
        "Soak test\nt;value",
        "timestamp, index, memory.used [MiB]\nNo devices were found\n",
        "# Elapsed time   CPU (%)     Real (MB)   Virtual (MB)\n",
        r#""(PDH-CSV 4.0)","\\HOST\Memory\Available MBytes""#,
    ] {
        assert!(refusal(file).contains("a header but no data rows"), "{file}");
    }
}

#[test]
fn rows_may_run_either_way_and_pass_midnight() {
    let epoch: fn(usize) -> String = |tick| (1_767_398_280 + 5 * tick).to_string();
    for (header, time) in
        [("time,rss_mb", stamp as fn(_) -> _), ("time,rss_mb", clock), ("", clock), ("", epoch)]
    {
        let row = |tick: usize| format!("{},{}", time(tick), 100 + tick);
        let (forward, backward) =
            (read(&table(header, row)), read(&table(header, |tick| row(59 - tick))));
        assert_eq!(
            (seconds(&forward), finding_kinds(&forward)),
            (295.0, vec!["growth"]),
            "{}",
            row(0)
        );
        assert_eq!(backward["series"], forward["series"], "{}", row(0));
        assert!(is_clean(&backward) && says(&backward, "notes", "newest row comes first"));
    }
    assert_eq!(seconds(&read("time,rss_kb\n08:00:00,1\n21:00:00,2\n")), 13.0 * 3_600.0);
}

#[test]
fn spans_and_cpu_times_are_not_taken_for_times_of_day() {
    assert_eq!(seconds(&read("t,rss_kb\n0 days 00:00:00,1\n1 days 00:00:01,2\n")), 86_401.0);
    assert_eq!(
        seconds(&read("timestamp,TIME,rss_kb\n1767398280,00:00:01,1\n1767398340,00:00:02,2\n")),
        60.0
    );
    assert!(says(&read("time,rss_kb\n00:05,1\n00:10,2\n"), "notes", "hours and minutes"));
}
