//! The table of what changed between two runs.

use crate::analysis::Trend;
use crate::analysis::comparison::{Comparison, Leak, Pair, Runs, Topic};
use crate::analysis::summary::Judged;
use crate::base::{Cell, Unit, descending, row, sorted_by};
use crate::model::{Heading, LIVE_AT_END, Table, UNFREED};

pub fn table(Comparison { runs, changes, .. }: &Comparison<'_>) -> Table {
    let Runs { before, after, pairing } = runs;
    let size_row = |name, bytes: [Option<f64>; 2]| {
        figure_row(name, bytes.map(|it| it.unwrap_or(0.0)), |it| Unit::Bytes.format(it))
    };
    let mut rows = Vec::new();
    for (kind, label) in [(UNFREED, "Unfreed"), (LIVE_AT_END, "Live at the end")] {
        let bytes = [before, after].map(|run| run.bytes_of(kind));
        if bytes.iter().flatten().any(|bytes| *bytes > 0.0) {
            let name = [Cell::worded(Cell::Missing, "All allocations"), Cell::worded(kind, label)];
            rows.push(size_row(name, bytes));
        }
    }
    rows.extend(changes.iter().filter_map(|change| {
        let Topic::Leak { before, after } = change.topic else { return None };
        let name = [after.or(before)?.name?.into(), Cell::worded("unfreed_by", "Unfreed")];
        Some(size_row(name, [before, after].map(|leak| leak.map(|Leak { bytes, .. }| bytes))))
    }));
    rows.extend(changes.iter().filter_map(|change| match change.topic {
        Topic::Growth { before, after } if before.is_none() || after.is_none() => {
            let series = before.or(after)?;
            let name =
                [Cell::worded(&*series.id, &*series.subject), Cell::worded("verdict", "Verdict")];
            let verdicts = [before, after].map(|it| verdict_cell(it.and_then(|it| it.judged)));
            Some([name, verdicts, [Cell::Missing, Cell::Missing]].concat())
        }
        _ => None,
    }));
    let ranked = sorted_by(pairing.pairs.clone(), |(old, new): &Pair| {
        let growing = i64::from(old.rises() || new.rises());
        let class = i64::from(old.judged.is_none()) - growing;
        [class, (old.unit != Unit::Bytes).into(), descending((new.peak() - old.peak()).abs())]
    });
    rows.extend(ranked.into_iter().flat_map(|pair| series_rows(pair, after.counter.is_none())));
    let headings = [
        Heading("series", "Series", Unit::Text),
        Heading("figure", "Figure", Unit::Text),
        Heading("before", "Before", Unit::Number),
        Heading("after", "After", Unit::Number),
        Heading("change", "Change", Unit::Number),
        Heading("change_percent", "Relative", Unit::Percent),
    ];
    Table::new("changes", "Changes", &headings, rows).about(
        "Series are matched by name. The settled level is the floor at the end of a run, before \
             any shutdown.",
    )
}

fn series_rows((old, new): Pair, has_rates: bool) -> Vec<Vec<Cell>> {
    let unit = old.unit;
    let name =
        |id: &str, label: &str| [Cell::worded(&*new.id, &*new.subject), Cell::worded(id, label)];
    let peak_label = if old.falls() { "Lowest" } else { "Peak" };
    let peak =
        figure_row(name("peak", peak_label), [old.peak(), new.peak()], |level| unit.format(level));
    let Some(both) = old.judged.zip(new.judged).map(<[_; 2]>::from) else { return vec![peak] };
    let verdicts = both.map(|judged| verdict_cell(Some(judged)));
    let mut rows =
        vec![[name("verdict", "Verdict"), verdicts, [Cell::Missing, Cell::Missing]].concat()];
    let is_told = both.iter().all(|judged| judged.trend != Trend::TooShort);
    if is_told && has_rates && (old.rises() || new.rises()) {
        rows.push(figure_row(
            name("rate_per_s", "Rate"),
            // A flat series may have a slope, but one too small to count.
            both.map(|judged| if judged.trend == Trend::Flat { 0.0 } else { judged.rate_per_s }),
            |rate| unit.format_rate(rate),
        ));
    }
    rows.push(peak);
    if is_told {
        rows.push(figure_row(
            name("settled", "Settled level"),
            both.map(|judged| judged.settled),
            |level| unit.format(level),
        ));
    }
    rows
}

fn verdict_cell(judged: Option<Judged>) -> Cell {
    let Some(Judged { trend, falls, .. }) = judged else {
        return Cell::worded(Cell::Missing, "not recorded");
    };
    Cell::worded(serde_json::json!(trend).as_str(), crate::present::trend_words(trend, falls))
}

fn figure_row(
    [series, figure]: [Cell; 2],
    [old, new]: [f64; 2],
    word: impl Fn(f64) -> String,
) -> Vec<Cell> {
    let (change, words) = (new - old, word(new - old));
    let signed = if change > 0.0 && !words.starts_with('+') { format!("+{words}") } else { words };
    let percent = Some(100.0 * change / old.abs()).filter(|percent| percent.abs() < 1e6);
    row![
        series,
        figure,
        Cell::worded(old, word(old)),
        Cell::worded(new, word(new)),
        Cell::worded(change, signed),
        percent.map(|percent| Cell::worded(percent, Unit::Percent.format_change(percent))),
    ]
}
