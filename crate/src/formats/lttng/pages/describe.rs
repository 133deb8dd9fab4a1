//! The totals and series of kernel pages.

use super::Pages;
use super::history::{Entry, Sums};
use super::tables::{ALLOC_EVENTS, FIGURES, FREE_EVENTS, Rankings, figures, total};
use crate::base::{Result, TimeRange, Unit, counted, limits, row, sorted_by};
use crate::model::{
    Family, Heading, Losses, Measures, Metric, Profile, RecordingBuilder, Sampling, Series,
    Subject, Table, Total, Weighing,
};
use crate::store::{Column, Points};
use std::rc::Rc;

/// A mebibyte, where pages are 4 KiB.
const MIN_GROWTH_PAGES: f64 = 256.0;
const MAX_THREAD_LINES: usize = 50;
/// These write the trace itself into the page cache.
const TRACERS: [&str; 4] = ["lttng-consumerd", "lttng-relayd", "trace-cmd", "perf"];

const NET: Family = Family::primary("pages", "Pages allocated less pages freed");
const HELD: Family = Family::primary("held", "Pages held, by the thread that allocated them");

fn metric(family: Family, phrase: &'static str) -> Metric {
    Metric::new(family, phrase, Unit::Pages, Sampling::Held).harmful_above(MIN_GROWTH_PAGES)
}

/// A level that starts at 0.
#[derive(Clone, Default)]
struct Line {
    times: Column,
    levels: Column,
    level: i64,
}

impl Line {
    fn change(&mut self, time: i64, change: i64) {
        if self.times.is_empty() {
            self.times.push(0);
            self.levels.push(0);
        }
        self.level += change;
        self.times.push(time);
        self.levels.push(self.level);
    }

    /// Holds the level through the trace's `end`.
    fn close(mut self, end: i64) -> Points {
        self.change(end, 0);
        Points::integers(self.times, self.levels)
    }
}

impl Pages {
    /// False if there were no page events.
    pub fn describe(
        mut self,
        window_starts: &[i64],
        end: i64,
        losses: Losses,
        recording: &mut RecordingBuilder,
    ) -> Result<bool> {
        if !self.has_events {
            return Ok(false);
        }
        drop(self.frames);
        let (threads, indexes) = self.threads.finish();
        if let Some((stacks, runs)) = self.stacks.zip(self.runs) {
            let runs = Weighing::Pages(runs.finish(|thread| indexes[thread as usize].is_some()));
            recording.set_profile(Profile::new(stacks, runs, Measures::only_counts("page"))?);
        }
        self.history.close(indexes);
        limits::check_memory()?;
        let rankings = Rankings::new(self.history, threads);
        let sums = rankings.sums(TimeRange::ALL);
        let overview = Overview::of(&rankings);
        let net = overview.net.close(end);
        let caveat =
            losses.words().map(|words| format!(" Also, {words}, and lost frees look like growth."));
        let hint = format!(
            "Page cache grows like this too, so it is a lead and no proof of a leak.{}",
            caveat.unwrap_or_default()
        );

        recording.add_totals(totals(total(&sums), &net));
        let net = Series::new(metric(NET, "The net count of kernel pages").named("net"), net);
        let held = held_series(&rankings, &overview.peaks, self.top.min(MAX_THREAD_LINES), end);
        let parent = Some(net.id.clone());
        let held = held.into_iter().map(|series| Series { parent: parent.clone(), ..series });
        let series = [Series { is_total: true, ..net }].into_iter().chain(held);
        recording.add_series(series.map(|series| series.with_hint(&hint)));
        recording.add_tables(rankings.tables());
        recording.add_tables([order_table(&overview.orders)]);
        if !window_starts.is_empty() {
            recording.add_tables(rankings.window_tables(window_starts, end, self.top));
        }

        recording.note(
            "The trace does not give the size of a page, which is 4 KiB on most machines. Work in \
             an interrupt is charged to the thread that it interrupted.",
        );
        if sums.keys().any(|thread| rankings.threads[*thread as usize].is_unknown()) {
            recording.note(
                "Some pages belong to no known thread. Record `sched_switch` too, or the `tid` and \
                 `procname` contexts.",
            );
        }
        if self.threads.is_filtered() || !self.chosen_cpus.is_empty() {
            let note = match sums.is_empty() {
                true => {
                    "No page event passes the filters. A name must be the thread's last, in full."
                }
                false => "Page figures cover only the chosen threads and CPUs.",
            };
            recording.note(note);
        }
        Ok(true)
    }
}

struct Overview {
    net: Line,
    /// By thread: the most pages that it held.
    peaks: Vec<i64>,
    /// By order: allocations and frees.
    orders: Vec<[i64; 2]>,
}

impl Overview {
    fn of(rankings: &Rankings) -> Self {
        let mut held = vec![0; rankings.threads.len()];
        let mut overview =
            Self { net: Line::default(), peaks: held.clone(), orders: vec![[0; 2]; 256] };
        rankings.history.replay(|time, thread, entry| {
            let (thread, (held_change, net_change)) = (thread as usize, entry.changes());
            held[thread] += held_change;
            overview.peaks[thread] = overview.peaks[thread].max(held[thread]);
            if let Entry::Event { order, is_alloc, .. } = entry {
                overview.net.change(time, net_change);
                overview.orders[usize::from(order)][usize::from(!is_alloc)] += 1;
            }
        });
        overview
    }
}

fn totals(sums: Sums, net: &Points) -> Vec<Total> {
    let peak = net.peak(0..net.len()).unwrap_or(0);
    let mut totals = vec![
        Total::new("peak_net_pages", "Net pages at the peak", Unit::Pages, net.exact(peak))
            .key(format!("at {}", Unit::Time.format(net.time(peak) as f64))),
        Total::new(
            "net_pages",
            "Net pages at the end",
            Unit::Pages,
            sums.allocated.pages - sums.freed.pages,
        ),
        Total::new("unfreed_pages", "Pages still held", Unit::Pages, sums.held)
            .key("page cache included"),
    ];
    let mut remarks = [sums.allocated, sums.freed]
        .into_iter()
        .map(|flow| format!("in {}", counted(flow.events, "event")));
    for (Heading(id, label, unit), value) in FIGURES.into_iter().zip(figures(sums)) {
        let total = Total::new(id, label, unit, value);
        totals.push(match remarks.next() {
            Some(remark) => total.key(remark),
            None => total,
        });
    }
    totals.push(Total::new(
        "failed_page_allocs",
        "Failed page allocations",
        Unit::Count,
        sums.failed,
    ));
    totals
}

/// The lines of the `count` threads that held the most.
fn held_series(rankings: &Rankings, peaks: &[i64], count: usize, end: i64) -> Vec<Series> {
    let holders = (0..peaks.len()).filter(|&thread| peaks[thread] > 0).collect();
    let mut chosen = sorted_by(holders, |&thread: &usize| [-peaks[thread], 0, 0]);
    chosen.truncate(count);
    let mut line_of = vec![usize::MAX; peaks.len()];
    chosen.iter().enumerate().for_each(|(line, thread)| line_of[*thread] = line);
    let mut lines = vec![Line::default(); chosen.len()];
    rankings.history.replay(|time, thread, entry| {
        let (change, _) = entry.changes();
        if let Some(line) = lines.get_mut(line_of[thread as usize]).filter(|_| change != 0) {
            line.change(time, change);
        }
    });
    let series = chosen.into_iter().zip(lines).map(|(thread, line)| {
        let thread = &rankings.threads[thread];
        let is_tracer = TRACERS.contains(&&*thread.name);
        let subject = Subject { is_tracer, ..Subject::process(&thread.name, thread.tid) };
        let held = metric(HELD, "The number of pages that {subject} holds");
        Series::of(&Rc::new(subject), held, line.close(end))
    });
    series.collect()
}

fn order_table(orders: &[[i64; 2]]) -> Table {
    let used = orders.iter().enumerate().filter(|(_, events)| **events != [0; 2]);
    let rows: Vec<_> = used.map(|(order, [allocs, frees])| row![order, *allocs, *frees]).collect();
    Table::new(
        "orders",
        "Page events by order",
        &[Heading("order", "Order", Unit::Id), ALLOC_EVENTS, FREE_EVENTS],
        rows,
    )
    .about("An event of order n is a block of 2^n pages.")
}
