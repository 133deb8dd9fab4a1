//! The monitors' samples of load and memory.

use crate::base::{Cell, MIB, Result, Unit, limits, row};
use crate::model::{Heading, Panel, Role, Series, Style, Table, Total, Trace};
use crate::store::{Points, PointsBuilder, SortedRows};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// With more cores than this, single lines are hard to follow, and their mean is drawn too.
const FEW_CORES: usize = 8;

/// Loads and a GPU's memory come with the index of their core or GPU. Sizes are in bytes, in the
/// order of their row.
#[derive(Clone, Copy)]
pub enum Sample {
    CpuLoad(i64, f64),
    GpuLoad(i64, f64),
    ProcessMemory([i64; 2]),
    SystemMemory([i64; 3]),
    GpuMemory(i64, [i64; 2]),
}

/// What is kept for each core or GPU.
#[derive(Default)]
struct ByIndex<T> {
    /// In order of first sight.
    kept: Vec<(i64, T)>,
    places: FxHashMap<i64, usize>,
}

impl<T: Default> ByIndex<T> {
    /// Cores are logged in order from 0, so an index is nearly always its own place.
    #[inline(always)]
    fn at(&mut self, index: i64) -> Result<&mut T> {
        let is_in_place = self.kept.get(index as usize).is_some_and(|(known, _)| *known == index);
        let place = if is_in_place { index as usize } else { self.place(index)? };
        Ok(&mut self.kept[place].1)
    }

    fn place(&mut self, index: i64) -> Result<usize> {
        let place = *self.places.entry(index).or_insert(self.kept.len());
        if place == self.kept.len() {
            limits::check_count(
                place + 1,
                limits::SERIES,
                "cores or GPUs",
                "The file must be damaged",
            )?;
            self.kept.push((index, T::default()));
        }
        Ok(place)
    }

    fn ascending(mut self) -> impl Iterator<Item = (i64, T)> {
        let indexes = ascending(self.places.keys().copied().collect());
        indexes
            .into_iter()
            .map(move |index| (index, std::mem::take(&mut self.kept[self.places[&index]].1)))
    }
}

fn ascending(mut indexes: Vec<i64>) -> Vec<i64> {
    indexes.sort_unstable();
    indexes.dedup();
    indexes
}

/// The mean load of each round of samples. A round has one row a core, in ascending order.
#[derive(Default)]
struct MeanLoad {
    means: PointsBuilder,
    time: i64,
    core: i64,
    sum: f64,
    count: u32,
}

impl MeanLoad {
    #[inline]
    fn add(&mut self, time: i64, core: i64, load: f64) {
        if core <= self.core {
            self.end_round();
        }
        (self.time, self.core, self.sum, self.count) =
            (time, core, self.sum + load, self.count + 1);
    }

    fn end_round(&mut self) {
        if self.count > 0 {
            self.means.push_float(self.time, self.sum / f64::from(self.count));
        }
        (self.sum, self.count) = (0.0, 0);
    }
}

#[derive(Default)]
pub struct Samples {
    cpu_loads: ByIndex<PointsBuilder>,
    mean_cpu_load: MeanLoad,
    gpu_loads: ByIndex<PointsBuilder>,
    process_memory: SortedRows<3>,
    system_memory: SortedRows<4>,
    gpu_memory: ByIndex<SortedRows<3>>,
    missing: i64,
}

impl Samples {
    #[inline(always)]
    pub fn add(&mut self, time: i64, sample: Sample) -> Result<()> {
        match sample {
            Sample::CpuLoad(_, load) | Sample::GpuLoad(_, load) if !load.is_finite() => {
                self.missing += 1
            }
            Sample::CpuLoad(core, load) => {
                self.cpu_loads.at(core)?.push_float(time, load);
                self.mean_cpu_load.add(time, core, load);
            }
            Sample::GpuLoad(gpu, load) => self.gpu_loads.at(gpu)?.push_float(time, load),
            Sample::ProcessMemory([rss, shared]) => self.process_memory.push([time, rss, shared]),
            Sample::SystemMemory([total, available, free]) => {
                self.system_memory.push([time, total, available, free])
            }
            Sample::GpuMemory(gpu, [used, total]) => {
                self.gpu_memory.at(gpu)?.push([time, used, total])
            }
        }
        Ok(())
    }

    /// Adds its part to a trace that has its tasks.
    pub fn describe(mut self, origin: i64, trace: &mut Trace) {
        let gpus = ascending(
            self.gpu_loads.places.keys().chain(self.gpu_memory.places.keys()).copied().collect(),
        )
        .len();
        let (process, system) =
            (points(self.process_memory, origin), points(self.system_memory, origin));
        trace.totals.splice(0..0, memory_totals(&process[0], &system[1]));
        trace.totals.extend([
            Total::new("cpus", "CPU cores", Unit::Count, self.cpu_loads.places.len()),
            Total::new("gpus", "GPUs", Unit::Count, gpus),
            Total::new("missing_samples", "Loads with no value", Unit::Count, self.missing),
        ]);

        let mut cpu = load_panel("cpu", "CPU", self.cpu_loads, origin);
        let gpu = load_panel("gpu", "GPU", self.gpu_loads, origin);
        trace.tables.push(load_table(cpu.series.iter().chain(&gpu.series)));
        if !cpu.series.is_empty() {
            let note = "CPU load is the whole machine's, and I/O wait counts as busy. A core's first sample is usually \
                        its average since boot.";
            trace.notes.push(note.to_owned());
        }
        if cpu.series.len() > FEW_CORES {
            self.mean_cpu_load.end_round();
            let means = self.mean_cpu_load.means.finish(origin);
            let mean =
                line("cpu", "mean", "Mean of all cores", "The mean CPU load", Unit::Percent, means);
            cpu.series.insert(0, Series { is_total: true, ..mean });
        }
        trace.panels.insert(0, process_panel(&process));
        trace.panels.extend([
            cpu,
            system_panel(&system),
            gpu,
            gpu_memory_panel(self.gpu_memory, origin),
        ]);
    }
}

/// One for each field after the time.
fn points<const N: usize>(rows: SortedRows<N>, origin: i64) -> Vec<Points> {
    let columns = rows.finish(origin).map(Rc::new);
    columns[1..].iter().map(|values| Points::integers(columns[0].clone(), values.clone())).collect()
}

fn line(panel: &str, name: &str, label: &str, subject: &str, unit: Unit, points: Points) -> Series {
    let (label, subject) = (label.to_owned(), subject.to_owned());
    Series { label, subject, style: Style::Line, ..Series::new(panel, name, unit, points) }
}

fn memory_totals(rss: &Points, available: &Points) -> Vec<Total> {
    let mut totals = Vec::new();
    if let Some(peak) = rss.peak(0..rss.len())
        && let (Cell::Int(first), Cell::Int(last)) = (rss.exact(0), rss.exact(rss.len() - 1))
    {
        let when = format!("at {}", Unit::Time.format(rss.time(peak) as f64));
        totals
            .push(Total::new("peak_rss_bytes", "Peak RSS", Unit::Bytes, rss.exact(peak)).key(when));
        totals.push(Total::new(
            "rss_growth_bytes",
            "RSS, last minus first",
            Unit::Bytes,
            last - first,
        ));
    }
    if let Some((least, _)) = available.exact_extremes(0..available.len()) {
        totals.push(
            Total::new("min_available_bytes", "Least available", Unit::Bytes, least)
                .key("in the system"),
        );
    }
    totals
}

fn process_panel(points: &[Points]) -> Panel {
    let rss = Series {
        role: Role::Rising { least: MIB },
        advice: Some("The tasks that run while it rises are the place to look.".to_owned()),
        ..line("proc_mem", "rss", "RSS", "Resident memory", Unit::Bytes, points[0].clone())
    };
    let shared = line(
        "proc_mem",
        "shared",
        "Shared",
        "Shared resident memory",
        Unit::Bytes,
        points[1].clone(),
    );
    let shared = Series { parent: Some(rss.id.clone()), ..shared };
    Panel::new("proc_mem", "Process memory", Unit::Bytes, vec![rss, shared])
}

fn system_panel(points: &[Points]) -> Panel {
    let series = |field: usize, label: &str| {
        let subject = format!("{label} system memory");
        line("sys_mem", &label.to_lowercase(), label, &subject, Unit::Bytes, points[field].clone())
    };
    // Free memory falls as the page cache fills, which is no loss.
    let available = Series {
        role: Role::Falling { least: 16.0 * MIB },
        advice: Some(
            "This is the whole machine, so another process or a driver can be the cause."
                .to_owned(),
        ),
        ..series(1, "Available")
    };
    let total = Series { style: Style::Limit, ..series(0, "Total") };
    Panel::new("sys_mem", "System memory", Unit::Bytes, vec![total, available, series(2, "Free")])
}

fn gpu_memory_panel(gpus: ByIndex<SortedRows<3>>, origin: i64) -> Panel {
    let series = gpus.ascending().flat_map(|(gpu, rows)| {
        let points = points(rows, origin);
        let series = |field: usize, name: &str| {
            let (label, subject) =
                (format!("GPU {gpu} {name}"), format!("The {name} memory of GPU {gpu}"));
            line(
                "gpu_mem",
                &format!("{name}_{gpu}"),
                &label,
                &subject,
                Unit::Bytes,
                points[field].clone(),
            )
        };
        let used = Series { role: Role::Rising { least: 4.0 * MIB }, ..series(0, "used") };
        let total =
            Series { style: Style::Limit, parent: Some(used.id.clone()), ..series(1, "total") };
        [used, total]
    });
    Panel::new("gpu_mem", "GPU memory", Unit::Bytes, series.collect())
}

fn load_panel(id: &str, noun: &str, loads: ByIndex<PointsBuilder>, origin: i64) -> Panel {
    let series = loads.ascending().map(|(index, points)| {
        let label = format!("{noun} {index}");
        line(
            id,
            &index.to_string(),
            &label,
            &format!("The load of {label}"),
            Unit::Percent,
            points.finish(origin),
        )
    });
    Panel::new(id, &format!("{noun} load"), Unit::Percent, series.collect())
}

fn load_table<'a>(loads: impl Iterator<Item = &'a Series>) -> Table {
    let headings = [
        Heading("name", "Core or GPU", Unit::Text),
        Heading("samples", "Samples", Unit::Count),
        Heading("mean", "Mean", Unit::Percent),
        Heading("max", "Highest", Unit::Percent),
    ];
    let by_name: std::collections::BTreeMap<&str, &Points> =
        loads.map(|load| (&*load.id, &load.points)).collect();
    let rows = by_name.into_iter().map(|(name, points)| {
        let sum: f64 = (0..points.len()).map(|index| points.value(index)).sum();
        row![
            name,
            points.len(),
            sum / points.len() as f64,
            points.extremes(0..points.len()).map(|(_, max)| max)
        ]
    });
    Table::new("loads", "Loads", &headings, rows.collect::<Vec<_>>())
        .about("The mean is that of the samples, not weighted by time.")
}
