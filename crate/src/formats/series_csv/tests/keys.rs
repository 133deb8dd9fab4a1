//! Long tables, whose rows are about several things.

use super::{MIB, finding_kinds, ids, is_clean, read, report_of, says, stamp, table};

/// Four rows a tick, of which the last grows.
fn four(header: &str, start: impl Fn(usize, usize) -> String) -> String {
    let row = |tick, thing| {
        format!("{},{}", start(tick, thing), if thing == 3 { 100 + tick } else { 50 * (thing + 1) })
    };
    table(header, |tick| [0, 1, 2, 3].map(|thing| row(tick, thing)).join("\n"))
}

#[test]
fn rows_are_split_by_as_many_columns_as_it_takes() {
    let (texts, numbers) = (["a,web", "a,db", "b,web", "b,db"], ["0,0", "0,1", "1,0", "1,1"]);
    let pids = ["10,web", "11,db", "12,web", "13,db"];
    for (columns, keys, has_own_times) in [
        ("host,process", texts, false),
        ("host,process", texts, true),
        ("site,thing", texts, false),
        ("node,rank", numbers, false),
        ("host,gpu", ["a,0", "a,1", "b,0", "b,1"], false),
        ("pid,name", pids, false),
        ("pid,name", pids, true),
        ("Id,ProcessName", pids, false),
    ] {
        let start = |tick, thing| {
            format!("{}.{},{}", stamp(tick), if has_own_times { thing } else { 0 }, keys[thing])
        };
        let report = read(&four(&format!("time,{columns},rss_mb"), start));
        let expected = keys.map(|key| format!("memory/rss/{}", key.replace(',', "/")));
        assert!(ids(&report) == expected && is_clean(&report), "{columns}: {:?}", ids(&report));
        assert_eq!(
            (finding_kinds(&report), &report["findings"][0]["series"]),
            (vec!["growth"], &(*expected[3]).into())
        );
        assert_eq!(report["series"][&expected[2]]["max"], 150.0 * MIB);
    }
    let named =
        read(&four("time,pid,name,rss_mb", |tick, thing| format!("{tick},{}", pids[thing])));
    assert_eq!(named["series"]["memory/rss/13/db"]["match_key"], "memory/rss/db");
}

#[test]
fn a_key_may_first_change_below_the_surveyed_rows_or_first_repeat_there() {
    let sorted: String =
        (0..1_200).map(|row| format!("{},p{},a,5\n", row % 600, row / 600)).collect();
    assert_eq!(
        ids(&read(&format!("time,pod,host,rss_kb\n{sorted}"))),
        ["memory/rss/p0", "memory/rss/p1"]
    );
    let crowded: String =
        (0..1_200).map(|row| format!("{},{},5\n", row / 600, row % 600)).collect();
    assert_eq!(ids(&read(&format!("time,pid,rss_kb\n{crowded}"))).len(), 600);
}

#[test]
fn a_phase_or_a_row_number_splits_nothing() {
    let phases = read(&table("time,test_name,rss_mb", |tick| {
        format!("{tick},t{},{}", tick / 10, 100 + tick)
    }));
    assert_eq!((ids(&phases), finding_kinds(&phases)), (vec!["memory/rss"], vec!["growth"]));
    let pandas = read(&table(",Unnamed: 0,time,value", |tick| {
        format!("{tick},{tick},{},{}", stamp(tick), 100 + tick)
    }));
    assert_eq!((ids(&pandas), finding_kinds(&pandas)), (vec!["other/value"], vec!["growth"]));
    let ended = read(&table("time,pid,rss_kb", |tick| {
        format!("{tick},{}", if tick < 40 { "7,5" } else { "," })
    }));
    assert_eq!(ids(&ended), ["memory/rss"]);
}

#[test]
fn rows_that_stay_mixed_give_a_warning_and_can_be_split_by_hand() {
    let file = four("time,slot,rss_mb", |tick, thing| format!("{tick},{}", (thing + tick / 7) % 4));
    assert!(says(&read(&file), "warnings", "--split-by"));
    let split = report_of(&file, &[("split-by", "slot")]).unwrap();
    assert!(ids(&split).len() == 4 && is_clean(&split));
    assert!(
        report_of(&file, &[("split-by", "host")]).unwrap_err().to_string().contains("--split-by")
    );
}

#[test]
fn nvidia_smi_is_split_without_an_index_and_whatever_its_state() {
    let time =
        |tick: usize, gpu: usize| format!("{}.{}", stamp(tick).replace('-', "/"), 120 + 3 * gpu);
    let unnumbered = four("timestamp, name, memory.used [MiB]", |tick, gpu| {
        format!("{}, Tesla T4", time(tick, gpu))
    });
    let header = "timestamp, pci.bus_id, pstate, index, memory.used [MiB]";
    let restless = four(header, |tick, gpu| {
        format!("{}, 00000000:0{gpu}:00.0, P{}, {gpu}", time(tick, gpu), tick % 2)
    });
    for report in [read(&unnumbered), read(&restless)] {
        assert!(ids(&report).len() == 4 && is_clean(&report));
        assert_eq!(report["series"]["memory/memory.used/3"]["last"], 159.0 * MIB);
    }
    let lost_row = unnumbered.replace(&format!("{}, Tesla T4,100\n", time(57, 1)), "");
    assert!(says(&read(&lost_row), "warnings", "out of step"));
    assert_eq!(
        ids(&report_of(&unnumbered, &[("split-by", "none")]).unwrap()),
        ["memory/memory.used"]
    );
}

#[test]
fn docker_stats_and_prometheus_are_split_and_judged() {
    let rows = |tick: usize| {
        let time = 1_767_398_280 + tick;
        format!(
            "{time},web,{}.5MiB / 7.6GiB,{tick}MB / 0B\n{time},db,1.5GiB/7.6GiB,0B / 0B",
            100 + tick
        )
    };
    let docker = read(&table("time,NAME,MEM USAGE / LIMIT,BLOCK I/O", rows));
    assert_eq!(docker["series"]["memory/MEM USAGE / LIMIT/db"]["last"], 1_536.0 * MIB);
    assert!(docker["series"]["memory/BLOCK I/O/web"].get("verdict").is_none() && is_clean(&docker));
    assert_eq!(read(&table("", rows))["series"]["memory/column 3/web"]["last"], 159.5 * MIB);
    let prometheus =
        read(&four("timestamp,instance,value", |tick, host| format!("{tick},h{host}:9100")));
    assert_eq!(prometheus["findings"][0]["series"], "other/value/h3:9100");
}

#[test]
fn a_process_keeps_its_name_past_an_exec_and_its_sum_shares_its_card() {
    let mut text = String::from("time,process,pid,rss_bytes,pss_bytes\n");
    for tick in 0..200_u64 {
        let (name, bytes) = (if tick == 0 { "env" } else { "worker" }, (20 + tick) << 20);
        text += &format!("{tick},sh,7,900000,100000\n{tick},{name},8,{bytes},{bytes}\n");
        text += &format!("{tick},all processes,,,{}\n", bytes + 100_000);
    }
    let shown = crate::testing::analyse(vec![("log".into(), text.into())], &[]).unwrap();
    let cards: Vec<Vec<_>> = (shown.cards())
        .map(|card| card.iter().filter_map(|finding| finding.series.clone()).collect())
        .collect();
    assert_eq!(cards, [["memory/rss/worker/8", "memory/pss/all processes", "memory/pss/worker/8"]]);
}
