//! Follows a process and its descendants, and takes their figures.

use super::procfs;
use crate::base::{Result, refuse};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// What reading PSS may cost a tick, on average.
const PSS_BUDGET: Duration = Duration::from_millis(4);
/// With six series each, this stays within the readers' limit of series.
const MAX_LISTED: usize = 3_000;
/// Each time this many processes have got rows, the next must live a tick longer to get any. So a
/// build's thousands of compilers cannot use up the room that a late leak needs.
const LISTED_PER_TICK_OF_AGE: usize = 10;

/// `None` where the system does not tell.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub rss: Option<u64>,
    pub pss: Option<u64>,
    pub threads: Option<u64>,
    pub open_files: Option<u64>,
    /// Of one core.
    pub cpu_percent: f64,
    pub limit: Option<u64>,
}

pub struct Row {
    pub pid: u32,
    pub name: String,
    pub figures: Figures,
}

pub struct Tick {
    pub rows: Vec<Row>,
    /// Over every process, also those too young for a row. `None` until there has been a second.
    pub total: Option<Figures>,
    pub process_count: usize,
}

#[derive(Default)]
struct Member {
    /// Tells it from a later process with its pid.
    started_at: u64,
    name: String,
    age_in_ticks: usize,
    is_listed: bool,
    cpu_ms: Option<u64>,
    figures: Figures,
}

pub struct Tree {
    system: System,
    /// This process, where its children are what is recorded.
    root: Option<u32>,
    members: BTreeMap<u32, Member>,
    /// Every process of the system at the last tick.
    seen: FxHashSet<u32>,
    listed_count: usize,
    has_had_several: bool,
    last_tick: Instant,
    pss_debt: Duration,
}

fn is_alive(process: &Process) -> bool {
    !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

impl Tree {
    pub fn of_own_children() -> Self {
        // It would keep a file open for every process of the system.
        sysinfo::set_open_files_limit(0);
        Self {
            system: System::new(),
            root: Some(std::process::id()),
            members: BTreeMap::new(),
            seen: FxHashSet::default(),
            listed_count: 0,
            has_had_several: false,
            last_tick: Instant::now(),
            pss_debt: Duration::ZERO,
        }
    }

    pub fn of_process(pid: u32) -> Result<Self> {
        let mut tree = Self { root: None, ..Self::of_own_children() };
        tree.refresh();
        let Some(process) = tree.system.process(Pid::from_u32(pid)).filter(|it| is_alive(it))
        else {
            refuse!(Usage: "no process has the pid {pid}"; "`pgrep -a NAME` finds a process's pid");
        };
        if process.memory() == 0 {
            refuse!(
                Usage: "process {pid} shows no memory";
                "It is a part of the kernel, or only its owner may look at it"
            );
        }
        tree.members.insert(pid, Member { started_at: process.start_time(), ..Member::default() });
        tree.seen.clear();
        Ok(tree)
    }

    /// Only members and new processes are read, so a busy machine costs little more.
    fn refresh(&mut self) {
        let kind = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        let Some(pids) = procfs::pids() else {
            self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, kind);
            return;
        };
        let is_wanted = |pid: &&u32| self.members.contains_key(pid) || !self.seen.contains(pid);
        let wanted: Vec<Pid> = pids.iter().filter(is_wanted).map(|it| Pid::from_u32(*it)).collect();
        // Asked for some processes, sysinfo never forgets the others.
        self.system = System::new();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&wanted), true, kind);
        self.seen = pids.into_iter().collect();
    }

    /// A member stays one when its parent ends.
    fn update_members(&mut self) {
        self.refresh();
        let (system, members) = (&self.system, &mut self.members);
        loop {
            let joins = |(pid, process): &(&Pid, &Process)| {
                let parent = process.parent().map(Pid::as_u32);
                !members.contains_key(&pid.as_u32())
                    && pid.as_u32() != std::process::id()
                    && parent.is_some_and(|it| self.root == Some(it) || members.contains_key(&it))
            };
            let joining: Vec<_> = system.processes().iter().filter(joins).collect();
            if joining.is_empty() {
                break;
            }
            members.extend(joining.into_iter().map(|(pid, process)| {
                (pid.as_u32(), Member { started_at: process.start_time(), ..Member::default() })
            }));
        }
        members.retain(|pid, member| {
            let process = system.process(Pid::from_u32(*pid));
            process
                .is_some_and(|it| is_alive(it) && it.start_time().abs_diff(member.started_at) < 2)
        });
    }

    pub fn sample(&mut self) -> Tick {
        self.update_members();
        let since_last = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        self.pss_debt = self.pss_debt.saturating_sub(PSS_BUDGET);
        let (reads_pss, is_first) = (self.pss_debt.is_zero(), self.listed_count == 0);
        let (mut rows, mut all) = (Vec::new(), Vec::new());
        for (&pid, member) in &mut self.members {
            // A process that is on its way out has given its memory back.
            let process = self.system.process(Pid::from_u32(pid)).filter(|it| it.memory() > 0);
            let Some(process) = process else { continue };
            let has_new_program = member.measure(process, since_last);
            // Each name is a new set of series.
            member.is_listed &= !has_new_program;
            if reads_pss || has_new_program {
                let start = Instant::now();
                member.figures.pss = procfs::pss(pid).or(member.figures.pss);
                self.pss_debt += start.elapsed();
            }
            let is_old_enough =
                member.age_in_ticks > 1 + self.listed_count / LISTED_PER_TICK_OF_AGE;
            if !member.is_listed && self.listed_count < MAX_LISTED && (is_first || is_old_enough) {
                member.is_listed = true;
                self.listed_count += 1;
            }
            if member.is_listed {
                rows.push(Row { pid, name: member.name.clone(), figures: member.figures });
            }
            all.push(member.figures);
        }
        self.has_had_several |= all.len() > 1 || rows.len() < all.len();
        Tick { rows, total: self.has_had_several.then(|| total(&all)), process_count: all.len() }
    }

    /// The pid of the member that now holds the most.
    pub fn largest(&mut self) -> Option<u32> {
        self.update_members();
        let memory = |pid: &u32| self.system.process(Pid::from_u32(*pid)).map(Process::memory);
        self.members.keys().copied().max_by_key(memory)
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }
}

impl Member {
    /// Takes all but PSS. Gives whether the process is new, or runs another program.
    fn measure(&mut self, process: &Process, since_last: Duration) -> bool {
        let (pid, name) = (process.pid().as_u32(), process.name().to_string_lossy());
        let has_new_program = self.age_in_ticks == 0 || name != self.name;
        if has_new_program {
            (self.name, self.figures.limit) = (name.into_owned(), procfs::memory_limit(pid));
        }
        let cpu_ms = process.accumulated_cpu_time();
        let used_ms = cpu_ms.saturating_sub(self.cpu_ms.replace(cpu_ms).unwrap_or(cpu_ms));
        self.figures = Figures {
            rss: Some(process.memory()),
            threads: procfs::threads(pid),
            open_files: process.open_files().map(|count| count as u64),
            cpu_percent: 100.0 * Duration::from_millis(used_ms).div_duration_f64(since_last),
            ..self.figures
        };
        self.age_in_ticks += 1;
        has_new_program
    }
}

/// A sum of RSS counts shared pages many times, so it is given only where there is no PSS. A
/// process that hides its PSS, as one run by `sudo` does, counts with its RSS.
fn total(all: &[Figures]) -> Figures {
    let sum =
        |figure: fn(&Figures) -> Option<u64>| all.iter().filter_map(figure).reduce(|a, b| a + b);
    let has_pss = all.iter().any(|it| it.pss.is_some());
    Figures {
        rss: sum(|it| it.rss).filter(|_| !has_pss),
        pss: sum(|it| it.pss.or(it.rss)).filter(|_| has_pss),
        threads: sum(|it| it.threads),
        open_files: sum(|it| it.open_files),
        cpu_percent: all.iter().map(|it| it.cpu_percent).sum(),
        limit: all
            .iter()
            .map(|it| it.limit)
            .collect::<Option<Vec<_>>>()
            .and_then(|it| it.into_iter().max()),
    }
}
