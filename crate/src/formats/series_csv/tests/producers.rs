//! What particular writers mean, and what becomes of their files.

use super::{MIB, finding_kinds, ids, is_clean, read, report_of, says, seconds, stamp, table};

#[test]
fn a_last_row_cut_at_any_byte_keeps_the_verdict_with_a_warning() {
    let rows: [(&str, &dyn Fn(usize) -> String); 4] = [
        ("time,rss_kb", &|tick| format!("{},{}", 1_700_000_000 + tick, 30_000 + 500 * tick)),
        ("time,cpu,rss", &|tick| format!("{},1.25,{}.5 MiB", stamp(tick), 100 + tick)),
        ("rss_mb,time", &|tick| format!("{},{}", 100 + tick, 1_700_000_000 + tick)),
        ("time,rss_mb,pod", &|tick| format!("{tick},{},web", 100 + tick)),
    ];
    for (header, row) in rows {
        let (whole, next) = (table(header, row), row(60));
        for length in 1..next.len() {
            let cut = format!("{whole}{}", &next[..length]);
            let report = read(&cut);
            assert_eq!(finding_kinds(&report), ["growth"], "{}", &next[..length]);
            assert_eq!(report["series"], read(&whole)["series"], "{}", &next[..length]);
            assert!(!is_clean(&report), "{}", &next[..length]);
        }
        let unended = read(&format!("{whole}{next}"));
        assert!(is_clean(&unended) && unended["records"] == 61, "{header}");
    }
    let stub = read(&(table(rows[0].0, rows[0].1) + "17000\n"));
    assert!(seconds(&stub) == 59.0 && stub["skipped"] == 1);
}

#[test]
fn a_megabyte_is_what_its_writer_means() {
    let last = |content: &str, options: &[(&str, &str)]| {
        let report = report_of(content, options).unwrap();
        report["series"][ids(&report)[0]]["last"].as_f64().unwrap()
    };
    assert_eq!(last("time,mem_usage\n0,800MB / 16GB\n1,1.5GB / 16GB\n", &[]), 1.5e9);
    assert_eq!(last("\"Time\",\"web\"\n2026-01-02 03:04:05,1.5 GB\n", &[]), 1.5e9);
    let own = "time,rss\n0,800MB\n1,2GB\n";
    assert_eq!(last(own, &[]), 2_048.0 * MIB);
    assert_eq!(last(own, &[("unit", "rss=MB")]), 2e9);
    assert_eq!(last(own, &[("unit", "rss=KiB")]), 2_048.0 * MIB);
    let counts = "\"Time\",\"go_goroutines\"\n2026-01-02 03:04:05,900\n2026-01-02 03:04:06,";
    assert_eq!(last(&format!("{counts}1.5 K\n"), &[]), 1_500.0);
    assert_eq!(last(&format!("{counts}2 Mil\n"), &[]), 2e6);
    let dotnet = table("Timestamp,Provider,Counter Name,Counter Type,Mean/Increment", |tick| {
        let start = format!("{},System.Runtime", stamp(tick));
        format!(
            "{start},Working Set (MB),Metric,{}.5\n{start},Allocation Rate (B / 1 sec),Rate,{tick}",
            100 + tick
        )
    });
    assert_eq!((last(&dotnet, &[]), finding_kinds(&read(&dotnet))), (159.5e6, vec!["growth"]));
}

#[test]
fn a_pod_is_judged_whatever_its_name_and_any_column_on_request() {
    let rising = |name: &str, unit: &str| {
        table(&format!("Time,{name}"), |tick| format!("{},{}{unit}", stamp(tick), 100 + tick))
    };
    for name in ["rate-limiter", "redis-cache", "cache-0", "session_cache"] {
        assert_eq!(finding_kinds(&read(&rising(name, " MiB"))), ["growth"], "{name}");
    }
    assert!(says(&read(&rising("web-1", "")), "notes", "named like a pod"));
    let judged =
        |name, way| finding_kinds(&report_of(rising(name, ""), &[("judge", way)]).unwrap()).len();
    assert_eq!(
        [judged("queue", "queue=no"), judged("queue", "queue"), judged("rss", "rss=no")],
        [0, 1, 0]
    );
}

#[test]
fn dates_may_lack_seconds_or_a_year_or_be_a_spreadsheets_numbers() {
    for (first, last, expected) in [
        ("2026-03-04T18:00Z", "2026-03-04T18:10Z", 600.0),
        ("2026-03-04T18:00", "2026-03-04T19:10", 4_200.0),
        ("Dec 31 23:59:00", "Jan  1 00:01:00", 120.0),
        ("Feb 28 23:00:00", "Mar 1 01:00:00", 7_200.0),
        ("Feb 29 23:00:00", "Mar 1 01:00:00", 7_200.0),
        ("03-14 23:00:00", "03-15 01:00:00", 7_200.0),
        ("45720.40625", "45720.4375", 2_700.0),
    ] {
        assert_eq!(
            seconds(&read(&format!("timestamp,rss_kb\n{first},1\n{last},2\n"))),
            expected,
            "{first}"
        );
    }
    assert_eq!(seconds(&read("uptime,rss_kb\n45720.25,1\n45720.50,2\n")), 0.25);
}

#[test]
fn a_markdown_table_is_read_between_its_sentences() {
    for (start, end) in [("| ", " |"), ("", "")] {
        let header = format!(
            "We saw this, twice.\n\n{start}Minute | **RSS (MB)**{end}\n{start}---|--:{end}"
        );
        let rows = table(&header, |tick| format!("{start}{tick} | **{}**{end}", 100 + tick));
        let report = read(&(rows + "\nThen it was killed.\n"));
        assert_eq!((ids(&report), seconds(&report)), (vec!["memory/RSS"], 3_540.0));
        assert!(is_clean(&report) && finding_kinds(&report) == ["growth"]);
    }
}

#[test]
fn free_memory_gives_no_peak_and_zeros_give_no_verdict() {
    let gpu = read(&table("", |tick| {
        format!("{}, {} MiB, {} MiB", stamp(tick), 100 + tick, 9_000 - tick)
    }));
    assert_eq!(gpu["totals"]["peak_bytes"], 159 << 20);
    let zeros = read(&table("time,memory_mb", |tick| format!("{tick},0")));
    assert!(
        says(&zeros, "warnings", "always 0")
            && zeros["series"]["memory/memory"].get("verdict").is_none()
    );
    let cache_fills =
        table("time,free_mb,available_mb", |tick| format!("{tick},{},900", 900 - 10 * tick));
    assert!(finding_kinds(&read(&cache_fills)).is_empty());
}

#[test]
fn restarts_and_limits_are_stated() {
    for (column, cell) in
        [("pid", (|life| 700 + life) as fn(usize) -> usize), ("restarts", |life| life)]
    {
        let header = format!("time,{column},rss_mb,limit_mb");
        let file =
            table(&header, |tick| format!("{tick},{},{},512", cell(tick / 20), 100 + tick % 20));
        let recording = &super::presentation(&file, &[]).recording;
        let times: Vec<i64> =
            recording.restarts.iter().map(|restart| restart.time / 1_000_000_000).collect();
        let series = |id: &str| recording.series.iter().find(|series| series.id == id).unwrap();
        assert_eq!((times, series("memory/rss").points.len()), (vec![20, 40], 60));
        assert_eq!(series("memory/limit").metric.sampling, crate::model::Sampling::Limit);
    }
}

#[test]
fn the_quick_path_takes_common_rows_and_agrees_with_the_plain_one() {
    use super::super::{layout::Layout, quick::QuickRow, survey::Survey};
    let rows: [(&str, &dyn Fn(usize) -> String); 5] = [
        ("time,cpu,rss_kb", &|tick| {
            format!("{}.{tick}Z,{tick}.25,{tick}", stamp(tick).replace(' ', "T"))
        }),
        ("time_s;pod;phase;rss_mb", &|tick| format!("{},5;p{};up;1{tick},1", tick / 2, tick % 2)),
        ("timestamp, memory.used [MiB]", &|tick| format!("{}, 1{tick} MiB", stamp(tick))),
        ("# Elapsed time   Real (MB)", &|tick| format!("   {tick}.002    84.{tick} ")),
        ("ts\theap_bytes", &|tick| {
            format!("{}\t{}", 1_741_079_702_000 + tick, 1_u64 << (tick % 40))
        }),
    ];
    let rows = rows.map(|(header, row)| table(header, row));
    for file in rows {
        let survey = Survey::of(file.as_bytes()).unwrap().unwrap();
        let mut layout = Layout::new(survey, &Default::default(), &mut Default::default()).unwrap();
        let row = file.lines().last().unwrap();
        let time = layout.fields.texts(row.as_bytes()).swap_remove(0);
        layout.times.stamp("", &time, 0).unwrap().unwrap();
        let line = format!("{row}\n");
        let mut quick = QuickRow::of(&layout).unwrap();
        assert!(
            quick
                .scan(&mut crate::parse::Scanner::new(line.as_bytes(), 0), &layout.times)
                .is_some(),
            "{row}"
        );
        crate::testing::PLAIN_PATHS_ONLY.set(true);
        let plain = read(&file);
        crate::testing::PLAIN_PATHS_ONLY.set(false);
        assert_eq!(read(&file), plain, "{row}");
    }
}
