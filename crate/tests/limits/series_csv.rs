use super::capped::{assert_refused, assert_warns, read, rows};

fn series_count(content: String) -> usize {
    read(content)["series"].as_object().unwrap().len()
}

#[test]
fn columns_and_keys_can_give_20_000_series() {
    let wide = |count| {
        let names: String = (0..count).map(|column| format!(",p{column}_kb")).collect();
        format!("time{names}\n{}", rows(3, |time| format!("{time}{}", ",1".repeat(count))))
    };
    let long = |pids| {
        "time,pid,a_kb,b_kb\n".to_owned()
            + &rows(2 * pids, |row| format!("{},{},1,2", row / pids, row % pids))
    };
    assert_eq!([series_count(wide(20_000)), series_count(long(10_000))], [20_000; 2]);
    [wide(20_001), long(10_001)]
        .into_iter()
        .for_each(|file| assert_refused(file, "more than 20,000 series"));
}

#[test]
fn the_header_must_lie_in_the_first_100_lines() {
    let file = |titles| "Title\n".repeat(titles) + "time,rss_kb\n0,1\n1,2\n";
    assert_eq!(read(file(99))["records"], 2);
    assert_refused(file(100), "no known trace format");
}

#[test]
fn a_cell_that_contradicts_the_first_500_rows_gives_a_warning() {
    let report = read(
        "time;rss_kb\n".to_owned() + &rows(1_000, |time| format!("{time};1.5")) + "1000;2,5\n",
    );
    assert_eq!(report["series"]["memory/rss"]["max"], 1_536.0);
    assert_warns(&report, "2,5");
}

#[test]
fn dates_lie_in_the_years_1970_to_2099() {
    let days = ["1970-01-01", "2000-01-01", "2099-12-31", "1969-12-31", "2100-01-01"];
    let report = read(
        "time,rss_kb\n".to_owned() + &rows(days.len(), |row| format!("{} 00:00:00,1", days[row])),
    );
    assert_eq!([&report["records"], &report["skipped"]], [3, 2]);
    assert_eq!(report["totals"]["duration_ns"], 47_481 * 86_400 * 1_000_000_000_u64);
    assert_warns(&report, "1970 to 2099");
}

#[test]
fn a_file_can_have_50_000_dates() {
    // There are fewer days than that, but each counts once for each zone.
    let row = |row: usize| {
        let (zone, day, month, year) =
            (row % 2, row / 2 % 25 + 1, row / 50 % 10 + 1, row / 500 + 1980);
        format!("{year}-{month:02}-{day:02}T12:00:00-0{zone}:00,1")
    };
    let file = |count| "time,rss_kb\n".to_owned() + &rows(count, row);
    assert_eq!(read(file(50_000))["records"], 50_000);
    assert_refused(file(50_001), "more than 50,000 dates");
}
