//! The rankings of threads by pages, over a selected range or in each window.

use super::history::{Flow, History, Sums, SumsByThread};
use super::threads::Thread;
use crate::base::{Cell, TimeRange, Unit, row};
use crate::model::{Heading, Rows, Table};
use std::cell::RefCell;
use std::rc::Rc;

const COMM: Heading = Heading("comm", "Thread", Unit::Text);
const TID: Heading = Heading("tid", "TID", Unit::Id);
const PAGES: Heading = Heading("pages", "Pages", Unit::Pages);
const WINDOW: Heading = Heading("window", "Window", Unit::Id);
const FLOW: [Heading; 5] = [
    COMM,
    TID,
    PAGES,
    Heading("events", "Events", Unit::Count),
    Heading("memtop_events", "memtop's count", Unit::Count),
];
const BY_PAGES: usize = 2;
const BY_MEMTOP: usize = 4;

pub const ALLOC_EVENTS: Heading = Heading("alloc_events", "Page allocations", Unit::Count);
pub const FREE_EVENTS: Heading = Heading("free_events", "Page frees", Unit::Count);
/// The headings of [`figures`].
pub const FIGURES: [Heading; 6] = [
    Heading("allocated_pages", "Pages allocated", Unit::Pages),
    Heading("freed_pages", "Pages freed", Unit::Pages),
    ALLOC_EVENTS,
    FREE_EVENTS,
    Heading("memtop_alloc_events", "Allocations as memtop counts", Unit::Count),
    Heading("memtop_free_events", "Frees as memtop counts", Unit::Count),
];

type Direction = fn(&Sums) -> Flow;
const ALLOCATED: Direction = |sums| sums.allocated;
const FREED: Direction = |sums| sums.freed;

pub fn total(sums: &SumsByThread) -> Sums {
    let mut total = Sums::default();
    sums.values().for_each(|each| total.add(each));
    total
}

pub fn figures(Sums { allocated, freed, .. }: Sums) -> Vec<Cell> {
    row![
        allocated.pages,
        freed.pages,
        allocated.events,
        freed.events,
        allocated.memtop_events,
        freed.memtop_events
    ]
}

pub struct Rankings {
    pub history: History,
    pub threads: Vec<Thread>,
    /// Every table asks for the same range in turn.
    last: RefCell<Option<(TimeRange, Rc<SumsByThread>)>>,
}

impl Rankings {
    pub fn new(history: History, threads: Vec<Thread>) -> Rc<Self> {
        Rc::new(Self { history, threads, last: RefCell::new(None) })
    }

    pub fn sums(&self, range: TimeRange) -> Rc<SumsByThread> {
        let mut last = self.last.borrow_mut();
        last.take_if(|(known, _)| *known != range);
        last.get_or_insert_with(|| (range, Rc::new(self.history.sums(range)))).1.clone()
    }

    /// Each row is a thread's name and id, and then its `figures`.
    fn ranked(
        &self,
        range: TimeRange,
        column: usize,
        figures: &dyn Fn(&Sums) -> Vec<Cell>,
    ) -> Vec<Vec<Cell>> {
        let row = |(thread, sums): (&u32, &Sums)| {
            let Thread { name, tid } = self.threads[*thread as usize].clone();
            [row![name, tid], figures(sums)].concat()
        };
        let rows =
            self.sums(range).iter().map(row).filter(|row| row[column] != Cell::Int(0)).collect();
        Table::rank(rows, column, &[0, 1])
    }

    fn flows(&self, range: TimeRange, direction: Direction, column: usize) -> Vec<Vec<Cell>> {
        self.ranked(range, column, &|sums| {
            let Flow { pages, events, memtop_events } = direction(sums);
            row![pages, events, memtop_events]
        })
    }

    pub fn tables(self: &Rc<Self>) -> Vec<Table> {
        let flows = |id, title, direction, column| {
            let this = self.clone();
            Table::by_range(id, title, &FLOW, move |range| {
                Rc::new(this.flows(range, direction, column))
            })
        };
        let this = self.clone();
        let held = Table::by_range(
            "unfreed_pages",
            "Pages still held, by thread",
            &[COMM, TID, PAGES],
            move |range| Rc::new(this.ranked(range, BY_PAGES, &|sums| row![sums.held])),
        );
        let memtop = "As lttng-memtop counts: one for each event whatever its size, and none for the idle task.";
        let mut tables = vec![
            flows("allocations", "Pages allocated, by thread", ALLOCATED, BY_PAGES).bars("pages"),
            flows("frees", "Pages freed, by thread", FREED, BY_PAGES).bars("pages"),
            held.bars("pages").about("Allocated by the thread and freed by nobody. Page cache counts too, so this is a lead and no proof of a leak."),
            flows("memtop_allocations", "Allocations as memtop ranks them", ALLOCATED, BY_MEMTOP).about(memtop),
            flows("memtop_frees", "Frees as memtop ranks them", FREED, BY_MEMTOP).about(memtop),
        ];
        tables.iter_mut().for_each(|table| (table.is_ranking, table.name_columns) = (true, 2));
        let this = self.clone();
        tables.push(Table::by_range(
            "page_totals",
            "Pages of all threads",
            &FIGURES,
            move |range| -> Rc<dyn Rows> { Rc::new(vec![figures(total(&this.sums(range)))]) },
        ));
        tables
    }

    /// Each window ends where the next starts, and the last at `end`.
    pub fn window_tables(&self, starts: &[i64], end: i64, top: usize) -> [Table; 3] {
        let (mut windows, mut allocations, mut frees) = (Vec::new(), Vec::new(), Vec::new());
        for (window, &begin) in starts.iter().enumerate() {
            let next = starts.get(window + 1).copied();
            let range = TimeRange { begin, end: next.map_or(end, |next| next - 1) };
            windows.push(
                [row![window, begin, next.unwrap_or(end)], figures(total(&self.sums(range)))]
                    .concat(),
            );
            for (rows, direction) in [(&mut allocations, ALLOCATED), (&mut frees, FREED)] {
                let ranked = self.flows(range, direction, BY_PAGES).into_iter().take(top);
                rows.extend(ranked.map(|row| [row![window], row].concat()));
            }
        }
        let span = [
            WINDOW,
            Heading("begin_ns", "Begin", Unit::Time),
            Heading("end_ns", "End", Unit::Time),
        ];
        let flow = [&[WINDOW][..], &FLOW].concat();
        let mut tables = [
            Table::new("windows", "Pages in each window", &[&span[..], &FIGURES].concat(), windows),
            Table::new(
                "window_allocations",
                "Pages allocated in each window, by thread",
                &flow,
                allocations,
            ),
            Table::new("window_frees", "Pages freed in each window, by thread", &flow, frees),
        ];
        tables.iter_mut().for_each(|table| table.is_listing = true);
        tables
    }
}
