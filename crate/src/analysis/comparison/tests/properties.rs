//! What must hold for every leaking run, tried on seeded ones of many shapes and on recordings.

use super::*;

const SECONDS: usize = 900;
const TRIALS: u64 = 32;

/// The same leak on any seed, with other noise.
fn leaking_shape(trial: u64) -> impl Fn(f64) -> f64 {
    let mut random = fastrand::Rng::with_seed(trial);
    let (gain, moment) = (10.0 + 90.0 * random.f64(), 0.2 + 0.5 * random.f64());
    let (tooth, period) =
        (30.0 * random.f64() * (trial / 8 % 2) as f64, 10.0 + 60.0 * random.f64());
    move |second: f64| {
        let share = second / SECONDS as f64;
        let leaked = match trial % 8 {
            0 => share,
            1 => (share - moment).max(0.0),
            2 => (share * 2.0 / moment).floor() * moment / 2.0,
            3 => share.powi(3),
            4 => 0.5 * share + 0.5 * share.min(moment),
            5 => share - (share - moment).clamp(0.0, 0.2),
            6 => 0.1 * share,
            _ => share + 3.0 * share.min(0.05) / 0.05,
        };
        40.0 + gain * leaked + tooth * (second % period) / period
    }
}

fn first_lines(text: &str, count: usize) -> String {
    text.split_inclusive('\n').take(count).collect()
}

#[test]
fn no_prefix_of_a_leaking_run_is_called_fixed() {
    let mut found = 0;
    for trial in 0..TRIALS {
        let shape = leaking_shape(trial);
        let [text, again] = [0, 1].map(|seed| table(SECONDS, &[("rss", &shape)], trial + seed));
        let wholes = [summary(&text), saved(&text)];
        found += u64::from(wholes[0].answer != Answer::Clean);
        for rows in (3..SECONDS / 2).step_by(43).map(|rows| rows + trial as usize % 43) {
            for prefix in [&text, &again].map(|text| summary(&first_lines(text, rows))) {
                for whole in &wholes {
                    let told = report(whole, &prefix);
                    assert_ne!(told.conclusion, Fixed, "trial {trial}, {rows}: {}", told.headline);
                }
            }
        }
    }
    assert!(found >= TRIALS * 3 / 4, "only {found} of the runs had anything to fix");
}

#[test]
fn no_prefix_of_a_recorded_leak_is_called_fixed() {
    for name in [
        "gstreamer-memory/leak.csv",
        "level-zero/never-destroyed.csv",
        "series-csv/node-leak.csv",
        "uprofile/frame-leak.log",
        "mprof/job-leak.dat",
    ] {
        let (whole, (file, bytes)) = (recorded(name), fixture_files(name).remove(0));
        assert!(whole.answer <= Answer::Growth, "{name} has nothing to fix");
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().count();
        let prefixes = (1..=20).map(|part| first_lines(&text, lines * part / 20));
        let readable =
            prefixes.filter_map(|text| analyse(vec![(file.clone(), text.into())], &[]).ok());
        let told: Vec<_> = readable.map(|prefix| report(&whole, &prefix.summary())).collect();
        assert!(told.len() >= 15, "{name}");
        for told in told {
            assert_ne!(told.conclusion, Fixed, "{name}: {}", told.headline);
        }
    }
}

#[test]
fn no_run_that_lacks_the_leaking_series_is_called_fixed() {
    let names = ["rss", "heap_used", "pss", "private", "gpu_memory_used"];
    let mut fixes = 0;
    for trial in 0..TRIALS {
        let shape = leaking_shape(trial);
        let (mut names, healed) = (names, |second: f64| shape(second % 2.0));
        fastrand::Rng::with_seed(trial).shuffle(&mut names);
        let [leaky, steady, other, ..] = names;
        let text = table(SECONDS, &[(leaky, &shape), (steady, &flat)], trial);
        let later = |columns: &[(&str, Shape<'_>)]| summary(&table(SECONDS, columns, trial + 1));
        let lacking = [
            later(&[(steady, &flat)]),
            later(&[(other, &healed), (steady, &flat)]),
            later(&[(other, &healed)]),
        ];
        for before in [summary(&text), saved(&text)] {
            for after in &lacking {
                let told = report(&before, after);
                assert!(!told.is_good_news(), "trial {trial}: {}", told.headline);
            }
        }
        let whole = later(&[(leaky, &healed), (steady, &flat)]);
        fixes += u64::from(report(&summary(&text), &whole).conclusion == Fixed);
    }
    assert!(fixes >= TRIALS * 3 / 4, "with the series, only {fixes} were called fixed");
}
