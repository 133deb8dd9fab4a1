mod cells;
mod keys;
mod producers;
mod times;

use crate::base::Clock;
use crate::present::Presentation;
use crate::testing::{
    analyse, finding_kinds, fixture_files, fixture_report, fixtures_of, report_of,
};
use serde_json::Value;

const MIB: f64 = 1_048_576.0;

fn read(content: &str) -> Value {
    report_of(content, &[]).unwrap_or_else(|refusal| panic!("{refusal}\n{content}"))
}

fn presentation(content: &str, options: &[(&str, &str)]) -> Presentation {
    analyse(vec![("trace".to_owned(), content.into())], options).unwrap()
}

/// A header, unless it is empty, and the rows of 60 ticks.
fn table(header: &str, tick: impl Fn(usize) -> String) -> String {
    (0..60).fold(format!("{header}\n"), |file, index| file + &tick(index) + "\n")
}

/// Five seconds a tick, from two minutes before midnight.
fn stamp(tick: usize) -> String {
    let second = 86_280 + 5 * tick;
    let (day, clock) = (2 + second / 86_400, second % 86_400);
    format!("2026-01-{day:02} {:02}:{:02}:{:02}", clock / 3_600, clock / 60 % 60, clock % 60)
}

fn refusal(content: &str) -> String {
    report_of(content, &[]).unwrap_err().to_string()
}

fn is_clean(report: &Value) -> bool {
    report["warnings"].as_array().unwrap().is_empty()
}

fn ids(report: &Value) -> Vec<&str> {
    report["series"].as_object().unwrap().keys().map(String::as_str).collect()
}

fn seconds(report: &Value) -> f64 {
    report["totals"]["duration_ns"].as_f64().unwrap() / 1e9
}

fn says(report: &Value, list: &str, words: &str) -> bool {
    report[list].to_string().contains(words)
}

#[test]
fn the_example_grows_and_its_healthy_twin_does_not() {
    let leak = fixture_report("series-csv/node-leak.csv", &[]);
    assert_eq!(
        (finding_kinds(&leak), &leak["findings"][0]["series"]),
        (vec!["growth"], &"memory/rss".into())
    );
    assert_eq!(finding_kinds(&fixture_report("series-csv/node-shrink.csv", &[])), ["growth"]);
    assert!(finding_kinds(&fixture_report("series-csv/node-steady.csv", &[])).is_empty());
}

#[test]
fn both_forms_of_psrecord_give_mebibytes_and_match_each_other() {
    let plain = read(
        "# Elapsed time   CPU (%)     Real (MB)   Virtual (MB)  Read count  Write count   Read bytes  Write bytes \n\
         1.002 37.500 84.219 412.660 1 2 3 4\n 2.002 1.000 85.000 412.660 5 6 7 8\n",
    );
    let csv = read(
        "elapsed_time,nproc,cpu,mem_real,mem_virtual\n1.0021,1,37.5,84.21875,412.66\n2.0021,1,1,85,412.66",
    );
    for (report, real, cpu) in
        [(&plain, "memory/Real", "load/CPU"), (&csv, "memory/mem_real", "load/cpu")]
    {
        assert_eq!(
            (&report["series"][real]["last"], &report["series"][cpu]["max"]),
            (&(85.0 * MIB).into(), &37.5.into())
        );
        assert_eq!(report["series"][real]["match_key"], "memory/mem_real");
        assert_eq!((seconds(report), report["notes"].to_string()), (1.0, "[]".to_owned()));
    }
    assert_eq!(
        (ids(&plain).len(), &plain["series"]["memory/Write bytes"].get("verdict")),
        (7, &None)
    );
}

#[test]
fn nvidia_smi_is_split_by_gpu_with_or_without_units_header_and_time() {
    let file = String::from_utf8(fixture_files("series-csv/nvidia-smi.csv").remove(0).1).unwrap();
    let (header, rows) = file.split_once('\n').unwrap();
    let untimed: Vec<&str> = file.lines().map(|line| line.split_once(", ").unwrap().1).collect();
    for form in [
        file.clone(),
        format!("{header}\n{}", rows.replace(" MiB", "").replace(" %", "")),
        untimed.join("\n"),
    ] {
        let report = read(&form);
        assert_eq!(
            (&report["records"], report["warnings"].to_string()),
            (&16.into(), "[]".to_owned())
        );
        assert_eq!(report["series"]["memory/memory.used/1"]["last"], 2_700.0 * MIB);
        assert_eq!(report["series"]["load/utilization.gpu/0"]["min"], 61.0);
        assert_eq!(report["findings"][0]["series"], "memory/memory.used/1");
    }
    assert_eq!(read(rows)["series"]["memory/column 3/1"]["last"], 2_700.0 * MIB);
    let alone = read("memory.used [MiB]\n5 MiB\n6 MiB\n");
    assert!(
        ids(&alone) == ["memory/memory.used"]
            && says(&alone, "notes", "each row counts as 1 second")
    );
}

#[test]
fn rows_that_take_turns_are_split_whatever_their_column_is_called() {
    for keys in [["0", "1"], ["db", "web"]] {
        let row = |tick: usize| {
            format!("{tick},{},100\n{tick},{},{}\n", keys[0], keys[1], 500 + 10 * tick)
        };
        let report =
            read(&format!("time_s,worker,rss_mb\n{}", (0..60).map(row).collect::<String>()));
        assert_eq!(report["findings"][0]["series"], format!("memory/rss/{}", keys[1]));
    }
}

#[test]
fn perfmon_has_its_zone_units_and_gaps() {
    let trace = analyse(fixture_files("series-csv/perfmon.csv"), &[]).unwrap();
    assert_eq!(trace.recording.clock, Clock::Epoch(1_749_906_902_120_000_000));
    let private = trace.find_line(r"memory/\\HOST\Process(app#1)\Private Bytes").unwrap();
    assert_eq!(
        (private.points.len(), &private.gaps, &*private.phrase),
        (7, &vec![2], "Private Bytes of Process(app#1)")
    );
    let report = fixture_report("series-csv/perfmon.csv", &[]);
    let available = &report["series"][r"memory/\\HOST\Memory\Available MBytes"];
    assert_eq!(
        (&available["max"], &available["judged"]),
        (&(9_000.0 * MIB).into(), &"falling".into())
    );
    assert_eq!(report["series"][r"load/\\HOST\Process(app#1)\% Processor Time"]["unit"], "percent");
}

#[test]
fn perfmon_keeps_its_zone_and_date_order_in_any_column() {
    let report = read(&table(
        r#""\\H\Process(app)\Private Bytes","(PDH-CSV 4.0) (Eastern Daylight Time)(240)""#,
        |tick| format!(r#""1000","06/07/2025 09:{tick:02}:00.000""#),
    ));
    assert_eq!(report["begin_utc"], "2025-06-07T13:00:00.000000000Z");
}

#[test]
fn units_come_from_the_header_or_the_values() {
    for (header, value, id, expected) in [
        ("rss_kb", "2", "memory/rss", 2048.0),
        ("RSS (MB)", "2", "memory/RSS", 2.0 * MIB),
        ("heap [GiB]", "0.5", "memory/heap", 512.0 * MIB),
        ("heapUsedMiB", "2", "memory/heapUsedMiB", 2.0 * MIB),
        ("rss_bytes", "2", "memory/rss", 2.0),
        ("usage", "1.5GiB", "memory/usage", 1536.0 * MIB),
        ("cpu_percent", "2", "load/cpu", 2.0),
        ("power.draw [W]", "71.5 W", "other/power.draw", 71.5),
        ("latency (p99)", "2", "other/latency (p99)", 2.0),
        ("rss", "2", "other/rss", 2.0),
    ] {
        assert_eq!(
            read(&format!("time,{header}\n0,{value}\n"))["series"][id]["last"],
            expected,
            "{header}"
        );
    }
    assert!(says(&read("time,rss\n0,1\n"), "notes", "rss has no unit"));
}

#[test]
fn a_plain_number_never_borrows_the_unit_of_another_cell() {
    let top = read("time,RES\n0,2048\n1,1.5g\n");
    assert_eq!(top["series"]["memory/RES"]["min"], 2.0 * MIB);
    assert_eq!(top["series"]["memory/RES"]["max"], 1536.0 * MIB);
    let mixed = read("time,rss\n0,2048\n1,1.5g\n");
    assert_eq!(mixed["series"]["memory/rss"]["max"], 1536.0 * MIB);
    assert!(says(&mixed, "warnings", "2048"));
    let docker = read("time,mem_usage\n0,512MiB / 7.6GiB\n1,1.5GiB / 7.6GiB\n");
    assert_eq!(docker["series"]["memory/mem_usage"]["last"], 1536.0 * MIB);
}

#[test]
fn times_are_read_in_every_common_spelling() {
    for (header, first, second, expected) in [
        ("time", "2025-03-04T23:59:59.5Z", "2025-03-05T01:00:01+01:00", 1.5),
        ("when", "2025/03/04 09:15:02.120", "2025/03/04 09:15:03.120", 1.0),
        ("date", "Tue Mar  4 09:15:02 UTC 2025", "Wed Mar  5 09:15:02 UTC 2025", 86_400.0),
        ("time", "3/14/25 11:59 AM", "3/14/25 12:01 PM", 120.0),
        ("date,time", "31.01.2025,23:59:59", "01.02.2025,00:00:01", 2.0),
        ("time", "23:59:58", "00:00:03", 5.0),
        ("day", "2025-03-04", "2025-03-05", 86_400.0),
        ("ts", "1741079702.25", "1741079703", 0.75),
        ("timestamp", "1741079702000", "1741079702500", 0.5),
        ("epoch", "1741079702000000001", "1741079702000000002", 1e-9),
        ("TimeMs", "10", "260", 0.25),
        ("elapsed (min)", "1e-1", "1", 54.0),
    ] {
        let report = read(&format!("{header},rss_kb\n{first},1\n{second},2\n"));
        assert_eq!(
            (seconds(&report), report["warnings"].to_string()),
            (expected, "[]".to_owned()),
            "{first}"
        );
    }
}

#[test]
fn an_ambiguous_date_or_number_is_never_guessed_in_silence() {
    let dates = "time,rss_kb\n03/04/2025 23:00,1\n04/04/2025 01:00,2\n";
    assert!(seconds(&read(dates)) == 7_200.0 && says(&read(dates), "warnings", "--date-order"));
    let by_month = report_of(dates, &[("date-order", "mdy")]).unwrap();
    assert_eq!(
        (seconds(&by_month), by_month["warnings"].to_string()),
        (30.0 * 86_400.0 + 7_200.0, "[]".to_owned())
    );
    assert!(!says(&read(&format!("{dates}13/04/2025 01:00,2\n")), "notes", "--date-order"));

    let numbers = "t;heap_bytes\n0;1,234\n1;2,500\n";
    assert!(says(&read(numbers), "warnings", "read as 1.234"));
    assert_eq!(
        report_of(numbers, &[("decimal", "point")]).unwrap()["series"]["memory/heap"]["last"],
        2_500.0
    );
    let settled = read(&format!("{numbers}2;1,234,567\n"));
    assert_eq!(
        (&settled["series"]["memory/heap"]["min"], settled["warnings"].to_string()),
        (&1_234.0.into(), "[]".to_owned())
    );
    let rounded = report_of("time,rss_kb\n1.74108E+09,1\n1.74108E+09,2\n", &[]).unwrap_err();
    assert!(rounded.to_string().contains("spreadsheet has rounded"), "{rounded}");
}

#[test]
fn the_time_column_is_the_one_that_advances() {
    assert_eq!(seconds(&read("start_time,elapsed_s,rss_kb\n7,0,1\n7,60,2\n7,120,3\n")), 120.0);
    assert_eq!(seconds(&read("response_time,elapsed_s,rss_kb\n9,0,1\n5,60,2\n8,120,3\n")), 120.0);
}

#[test]
fn every_guess_can_be_given_back_or_changed() {
    let file = "step,time,rss\n0,100,1\n1,300,2\n";
    let guesses = presentation(file, &[]).recording.particulars.guesses.clone();
    let options: Vec<(&str, &str)> =
        guesses.iter().map(|guess| (guess.option, guess.value.as_str())).collect();
    assert_eq!(
        options,
        [
            ("time-column", "time"),
            ("time-unit", "s"),
            ("unit", "step=number"),
            ("judge", "step=no"),
            ("unit", "rss=number"),
            ("judge", "rss=rising"),
        ]
    );
    assert_eq!(report_of(file, &options).unwrap()["series"], read(file)["series"]);
    let changed =
        report_of(file, &[("time-column", "step"), ("time-unit", "5s"), ("unit", "rss=kB")])
            .unwrap();
    assert_eq!(
        (seconds(&changed), &changed["series"]["memory/rss"]["last"]),
        (5.0, &2_000.0.into())
    );
    for option in [
        ("time-column", "none"),
        ("time-unit", "0"),
        ("unit", "heap=KiB"),
        ("unit", "rss=furlong"),
        ("decimal", "."),
    ] {
        assert!(
            report_of(file, &[option]).unwrap_err().to_string().contains(option.0),
            "{option:?}"
        );
    }
}

#[test]
fn unnamed_values_are_judged_and_capacities_and_counters_are_not() {
    let grown = |header: &str, row: fn(usize) -> String| {
        read(&(header.to_owned() + &(1..60).map(row).collect::<String>()))
    };
    let plain: fn(usize) -> String = |tick| format!("{tick},{}\n", 1_000_000 * tick);
    for header in ["", "time,value\n", "time,used\n", "time,WorkingSet64\n"] {
        assert_eq!(finding_kinds(&grown(header, plain)), ["growth"], "{header}");
    }
    assert!(finding_kinds(&grown("time,go_memstats_alloc_bytes_total\n", plain)).is_empty());
    let gpu = read("time,memory.total [MiB],memory.used [MiB]\n0,40000,5\n1,40000,6\n");
    assert!(gpu["series"]["memory/memory.total"].get("verdict").is_none());
}

#[test]
fn faults_cost_only_their_own_cell_or_row() {
    let file = "Soak test, run A\ntime,rss_kb,phase\n0,1,up\n1,,up\n2,oops,up\ntime,rss_kb,phase\n4,4,on\n3,3,on\n5,1,2,3\nkilled\n6,6,on";
    let trace = presentation(file, &[]);
    let series = trace.find_line("memory/rss").unwrap();
    let values: Vec<f64> =
        (0..series.points.len()).map(|index| series.points.value(index) / 1024.0).collect();
    assert_eq!((values, &series.gaps), (vec![1.0, 3.0, 4.0, 6.0], &vec![1]));
    let log = &trace.recording.log;
    assert_eq!((log.records, log.skipped, log.warnings.len()), (6, 3, 5));
    let reordered =
        report_of("time,a_kb,b_kb\n0,1,2\n1,1,2\n2,1,2\ntime,b_kb,a_kb\n3,2,1\n", &[]).unwrap_err();
    assert!(reordered.to_string().contains("line 5 starts a table with other columns"));
}

#[test]
fn zeros_from_a_dead_process_or_a_failed_sample_hide_no_growth() {
    let cases: [fn(usize) -> bool; 2] = [|row| row >= 400, |row| row % 50 == 0];
    for is_zero in cases {
        let rows: String = (0..720)
            .map(|row| format!("{row},{}\n", if is_zero(row) { 0 } else { 500 + row }))
            .collect();
        let report = read(&format!("time_s,rss_mb\n{rows}"));
        assert_eq!(report["series"]["memory/rss"]["verdict"], "growing");
        assert_eq!(report["series"]["memory/rss"]["min"], 0.0);
    }
}

#[test]
fn other_tables_are_not_taken_for_samples() {
    for file in [
        "name,age\nbob,3\nann,4\n",
        "id,price\n1,2\n2,3\n",
        "1;5;6\n2;5\n3;5;6\n4;5\n",
        "1,0,0,0,0,0,0\n2,0,0,0,0,0,0\n3,0,0,0,0,0,0\n",
        "Next time, then\n",
        "time to check the memory\n",
        "a b c\n1 2 3\n",
        "{\"time\":1,\n\"rss\":2}",
    ] {
        assert!(matches!(super::survey::Survey::of(file.as_bytes()), Ok(None)), "{file}");
    }
}

/// Other formats are tried first, but a damaged file may no longer be recognised by its own.
#[test]
fn no_other_formats_file_is_taken_even_when_damaged() {
    let others = crate::formats::all().filter(|format| format.id != super::FORMAT.id);
    for (name, bytes) in others.flat_map(fixtures_of).flat_map(|path| fixture_files(&path)) {
        let mut head =
            crate::input::read_head(&crate::input::Source::from_bytes(&name, bytes)).unwrap();
        head.truncate(20_000);
        let text = String::from_utf8_lossy(&head);
        let (first, rest) = text.split_once('\n').unwrap_or_default();
        let titled = format!("time{}\n{rest}", ",rss_kb".repeat(first.matches(',').count()));
        for damaged in [
            &*text,
            rest,
            &titled,
            text.get(3..).unwrap_or_default(),
            &text.replace(['a', 'e'], "#"),
        ] {
            let format = crate::formats::recognise(damaged.as_bytes());
            assert!(
                format.is_none_or(|format| format.id != super::FORMAT.id),
                "{name}: {}",
                crate::base::shorten(damaged, 300)
            );
        }
    }
}

#[test]
fn compact_stamps_and_process_ages_are_times() {
    for (header, first, last, expected) in [
        ("timestamp", "20250304235900", "20250305000100", 120.0),
        ("timestamp", "20250304_235900", "20250305_000100", 120.0),
        ("timestamp", "2025-03-04_23-59-00", "2025-03-05_00-01-00", 120.0),
        ("etime", "59:00", "01:01:00", 120.0),
        ("elapsed", "23:59:00", "1-00:01:00", 120.0),
    ] {
        assert_eq!(
            seconds(&read(&format!("{header},rss_kb\n{first},5\n{last},6\n"))),
            expected,
            "{first}"
        );
    }
}

#[test]
fn a_steady_rise_that_is_small_beside_a_large_level_is_growth() {
    let rows: String =
        (0..720).map(|minute| format!("{},{}\n", 60 * minute, 8_388_608 + 170 * minute)).collect();
    assert_eq!(finding_kinds(&read(&format!("seconds,rss_kb\n{rows}"))), ["growth"]);
}
