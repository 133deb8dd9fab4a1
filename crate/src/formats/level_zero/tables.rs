//! The balance of resources, and the rankings of calls.

use super::calls::{Calls, field};
use super::resources::RESOURCES;
use super::summary::{Sum, Summary, sums_by_api};
use crate::base::{Cell, TimeRange, Unit, counted, row};
use crate::model::{Heading, Rows, Table};
use std::rc::Rc;

const API: Heading = Heading("api", "Call", Unit::Text);
const API_HEADINGS: [Heading; 4] = [
    API,
    Heading("calls", "Calls", Unit::Count),
    Heading("total_bytes", "Total RSS change", Unit::Bytes),
    Heading("mean_bytes", "Mean RSS change", Unit::Bytes),
];

pub fn all(summary: &Rc<Summary>) -> Vec<Table> {
    let growth_by_api = api_rows(&summary.calls, &summary.growth_by_api);
    vec![
        balance(&summary.calls),
        ranking(summary, "api_by_total", "Calls by total RSS change", 2),
        ranking(summary, "api_by_mean", "Calls by mean RSS change", 3),
        ranking(summary, "api_by_calls", "Most frequent calls", 1),
        Table::new(
            "destroy_growth_by_api",
            "Growth in releasing calls, by call",
            &API_HEADINGS,
            growth_by_api,
        )
        .bars("total_bytes"),
        growth_events(summary),
    ]
}

fn balance(calls: &Calls) -> Table {
    let headings = [
        Heading("resource", "Resource", Unit::Text),
        Heading("created", "Created", Unit::Count),
        Heading("destroyed", "Destroyed", Unit::Count),
        Heading("balance", "Balance", Unit::Count),
        Heading("live", "Live at the end", Unit::Count),
        Heading("peak", "Peak", Unit::Count),
    ];
    let rows =
        RESOURCES.iter().zip(&calls.tallies).enumerate().map(|(index, (resource, tally))| {
            let (live, peak) = calls.live_and_peak(index);
            row![
                resource.name,
                tally.created,
                tally.destroyed,
                tally.created - tally.destroyed,
                live,
                peak
            ]
        });
    Table::new("balance", "Created and destroyed", &headings, Table::rank(rows.collect(), 4, &[0]))
        .about("The balance counts calls. Where it is below what is live, something untracked made handles.")
}

fn api_rows(calls: &Calls, sums: &[(usize, Sum)]) -> Vec<Vec<Cell>> {
    let row = |&(id, sum): &(usize, Sum)| {
        row![calls.apis[id].name.clone(), sum.calls, sum.bytes, sum.bytes as f64 / sum.calls as f64]
    };
    sums.iter().map(row).collect()
}

fn ranking(summary: &Rc<Summary>, id: &'static str, title: &str, column: usize) -> Table {
    let summary = summary.clone();
    let rows = move |range: TimeRange| -> Rc<dyn Rows> {
        let calls = &summary.calls;
        let rows = match calls.points(field::TIME).indexes(range) {
            rows if rows.len() == calls.len() => api_rows(calls, &summary.by_api),
            rows => api_rows(calls, &sums_by_api(calls, rows)),
        };
        Rc::new(Table::rank(rows, column, &[0]))
    };
    let mut table = Table::by_range(id, title, &API_HEADINGS, rows).bars(API_HEADINGS[column].0);
    table.is_ranking = true;
    table
}

fn growth_events(summary: &Rc<Summary>) -> Table {
    let headings = [
        API,
        Heading("call", "Call number", Unit::Id),
        Heading("time_ns", "Time", Unit::Time),
        Heading("bytes", "RSS growth", Unit::Bytes),
    ];
    let Sum { calls, bytes } = summary.growth.total;
    let (calls, bytes) = (counted(calls, "releasing call"), Unit::Bytes.format(bytes as f64));
    let rows = GrowthEvents(summary.clone());
    let mut table =
        Table::new("destroy_growth", "Growth in releasing calls, one by one", &headings, rows)
            .about(format!("RSS rose by over 100 KiB inside {calls}, by {bytes} in all."))
            .bars("bytes");
    table.name_columns = 2;
    table
}

struct GrowthEvents(Rc<Summary>);

impl Rows for GrowthEvents {
    fn count(&self) -> usize {
        self.0.growth.rows.len()
    }

    fn cell(&self, event: usize, column: usize) -> Cell {
        let (calls, row) = (&self.0.calls, self.0.growth.rows[event]);
        match column {
            0 => calls.api(row).name.clone().into(),
            _ => calls.get([field::CALL, field::TIME, field::RSS_DELTA][column - 1], row).into(),
        }
    }
}
