//! What is shown of the reader's choices, and how the user overrules them.

use super::{MIB, growing, ids, log, read, says};
use crate::model::{Recording, Sampling, Taken};
use crate::present::Presentation;
use crate::testing::{analyse, report_of};

fn presentation(content: &str, options: &[(&str, &str)]) -> Presentation {
    analyse(vec![("log".to_owned(), content.into())], options).unwrap()
}

/// With the time in angle brackets, and each value in square ones.
fn excerpt(recording: &Recording) -> Vec<String> {
    let lines = recording.particulars.excerpt.iter().map(|line| {
        line.pieces.iter().fold(format!("{}: ", line.number), |text, piece| match &piece.taken {
            None => text + &piece.text,
            Some(Taken::Time) => format!("{text}<{}>", piece.text),
            Some(Taken::Value(name)) => format!("{text}[{name}: {}]", piece.text),
        })
    });
    lines.collect()
}

#[test]
fn the_first_lines_are_shown_with_what_was_taken() {
    let lines =
        excerpt(&presentation(&log("^starting\n<HMS> n=<N> rss=<MB> MB", true), &[]).recording);
    assert_eq!(
        lines,
        ["2: <09:00:00> n=0 rss=[rss: 100 MB]", "3: <09:00:10> n=1 rss=[rss: 103 MB]"]
    );
    let lines = excerpt(&presentation(&log("<HMS>\nPID RSS\n 12 <KB>", true), &[]).recording);
    assert_eq!(lines[..2], ["1: <09:00:00>", "3:  12 [RSS: 102400]"]);
}

#[test]
fn every_choice_can_be_given_back_or_changed() {
    let text = log("iter <N> queue <BIG> mem: <MB>", true);
    let guesses = presentation(&text, &[]).recording.particulars.guesses.clone();
    let options: Vec<(&str, &str)> =
        guesses.iter().map(|guess| (guess.option, guess.value.as_str())).collect();
    let expected = [
        ("time-column", "row"),
        ("time-unit", ""),
        ("unit", "mem=number"),
        ("judge", "mem=rising"),
    ];
    assert_eq!(options, [&expected[..], &[("judge", "iter=no"), ("judge", "queue=no")]].concat());
    assert_eq!(report_of(&text, &expected).unwrap()["series"], read(&text)["series"]);
    assert!(
        says(&read(&text), "notes", "mem has no unit")
            && says(&read(&text), "notes", "samples are counted")
    );

    let options = [
        ("time-column", "iter"),
        ("time-unit", "2s"),
        ("unit", "mem=MiB"),
        ("judge", "queue"),
        ("judge", "mem=no"),
    ];
    let changed = report_of(&text, &options).unwrap();
    assert_eq!(
        (growing(&changed), &changed["totals"]["duration_ns"]),
        (vec!["other/queue"], &118_000_000_000_i64.into())
    );
    assert_eq!(changed["series"]["memory/mem"]["last"], 277.0 * MIB);
    for option in
        [("time-column", "step"), ("unit", "heap=KiB"), ("unit", "mem=furlong"), ("judge", "heap")]
    {
        assert!(
            report_of(&text, &[option]).unwrap_err().to_string().contains(option.0),
            "{option:?}"
        );
    }
}

#[test]
fn a_unit_in_the_log_stays_but_may_count_in_thousands() {
    let last = |unit| {
        report_of(log("rss=<MB>MB", true), &[("unit", unit)]).unwrap()["series"]["memory/rss"]["last"].clone()
    };
    assert_eq!([last("rss=KiB"), last("rss=GB")], [277.0 * MIB, 277e6]);
}

#[test]
fn a_pattern_or_a_label_opens_a_log_that_has_no_known_word() {
    let text = log("<HMS> pool a holds <mb>k\n<HMS> pool b holds <MB>0k", true);
    assert!(report_of(&text, &[]).unwrap_err().to_string().contains("--pattern"));
    let report = report_of(
        &text,
        &[("pattern", r"(?<time>\S+) pool (?<key>\w) holds (?<pool>\d+)(?<unit>k)")],
    )
    .unwrap();
    assert_eq!(
        (ids(&report), growing(&report)),
        (vec!["memory/pool/a", "memory/pool/b"], vec!["memory/pool/b"])
    );
    assert_eq!(report["totals"]["duration_ns"], 590_000_000_000_i64);
    assert_eq!(
        growing(&report_of(log("backlog=<BIG>", true), &[("judge", "backlog")]).unwrap()),
        ["other/backlog"]
    );
    for (pattern, words) in
        [("(", "regular expression"), (r"(\d+)", "named group"), (r"x(?<n>\d)", "no memory figure")]
    {
        assert!(
            report_of(&text, &[("pattern", pattern)]).unwrap_err().to_string().contains(words),
            "{pattern}"
        );
    }
}

#[test]
fn what_was_never_measured_is_not_called_healthy() {
    let docker = read(&log("NAME   MEM USAGE / LIMIT\nweb    0B / 0B", true));
    assert!(says(&docker, "warnings", "always 0") && docker["answer"] == "unknown");
    let stuck =
        read(&log("^ r  b   swpd   free   buff  cache\n 1  0      0 998076  31200 436644", true));
    assert!(says(&stuck, "warnings", "never changes"));
    let peak = read(&log("max rss: <KB> kB", true));
    assert!(says(&peak, "notes", "none is judged") && peak["answer"] == "unknown");
}

#[test]
fn free_memory_counts_only_with_the_cache_or_where_nothing_is_better() {
    let cache_fills = |rest: &str| {
        let row = |tick: usize| {
            format!("MemFree: {} kB\n{rest}{} kB\n", 900_000 - 9_000 * tick, 9_000 * tick)
        };
        read(&(0..60).map(row).collect::<String>())
    };
    assert_eq!(cache_fills("Cached: ")["answer"], "clean");
    assert_eq!(growing(&cache_fills("Mapped: ")), ["memory/MemFree"]);
    assert_eq!(growing(&read(&log("Free heap: <LEFT>0 bytes", true))), ["memory/Free heap"]);
}

#[test]
fn limits_and_restarts_are_stated() {
    let row = |tick: usize| {
        format!(
            "09:00:{tick:02} box web[{}]: rss {} MB of 512 MB\n",
            700 + tick / 20,
            100 + tick % 20
        )
    };
    let trace = presentation(&(0..60).map(row).collect::<String>(), &[]);
    let (recording, limit) = (&trace.recording, &trace.recording.series[1]);
    let restarts: Vec<i64> =
        recording.restarts.iter().map(|restart| restart.time / 1_000_000_000).collect();
    assert_eq!((restarts, recording.series[0].points.len()), (vec![20, 40], 60));
    assert_eq!(
        (limit.metric.sampling, limit.parent.as_ref()),
        (Sampling::Limit, Some(&recording.series[0].id))
    );
}

#[test]
fn processes_that_live_for_a_moment_do_not_count_towards_the_limit() {
    use super::super::reader::Lines;
    let read = |rows: &mut dyn Iterator<Item = String>| {
        let mut lines = Lines::new(&Default::default()).unwrap();
        let mut rows = ["PID RSS".to_owned()].into_iter().chain(rows).zip(1..);
        rows.try_for_each(|(row, number)| lines.read(row.as_bytes(), number))
    };
    let pids = || 2..crate::base::limits::SERIES + 3;
    assert!(
        read(
            &mut pids()
                .map(|pid| format!("{} 500", if pid % 100 == 0 { 1 } else { pid }))
                .chain(pids().take(300).map(|pid| format!("9{pid:05} 5")))
        )
        .is_ok()
    );
    let refusal = read(&mut pids().map(|pid| format!("{pid} 500"))).unwrap_err();
    assert!(refusal.to_string().contains("more than 20,000 series"), "{refusal}");
}
