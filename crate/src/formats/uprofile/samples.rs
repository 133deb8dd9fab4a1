//! The monitors' samples of load and memory.

use crate::base::{Cell, MIB, Result, Unit, counted, limits, row};
use crate::model::metrics::{AVAILABLE, RESIDENT};
use crate::model::{Family, Heading, Metric, Sampling, Series, Table, Total};
use crate::store::{Points, PointsBuilder, SortedRows};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// With more cores than this, single lines are hard to follow, and their mean is drawn too.
const FEW_CORES: usize = 8;

const PROCESS_MEMORY: Family = Family::primary("proc_mem", "Process memory");
const SYSTEM_MEMORY: Family = Family::primary("sys_mem", "System memory");
const GPU_MEMORY: Family = Family::primary("gpu_mem", "GPU memory");
const CPU_LOAD: Family = Family::primary("cpu", "CPU load");
const GPU_LOAD: Family = Family::primary("gpu", "GPU load");

const ABOUT_CPU_LOAD: &str = "CPU load is the whole machine's, and I/O wait counts as busy. A \
                              core's first sample is usually its average since boot.";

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
    /// Rows of memory with zeros, which cppuprofile writes when it cannot read a figure.
    unread: u64,
}

/// What the samples show.
pub struct Measured {
    pub series: Vec<Series>,
    pub memory_totals: Vec<Total>,
    pub load_totals: [Total; 3],
    pub load_table: Table,
    pub notes: Vec<String>,
}

impl Samples {
    #[inline(always)]
    pub fn add(&mut self, time: i64, sample: Sample) -> Result<()> {
        match sample {
            Sample::CpuLoad(_, load) | Sample::GpuLoad(_, load) if !load.is_finite() => {
                self.missing += 1
            }
            // A running process has resident pages, and a machine or a GPU has a size.
            Sample::ProcessMemory([0, _])
            | Sample::SystemMemory([0, ..])
            | Sample::GpuMemory(_, [_, 0]) => self.unread += 1,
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

    pub fn finish(mut self, origin: i64) -> Measured {
        let gpus = self.gpu_loads.places.keys().chain(self.gpu_memory.places.keys());
        let load_totals = [
            Total::new("cpus", "CPU cores", Unit::Count, self.cpu_loads.places.len()),
            Total::new("gpus", "GPUs", Unit::Count, ascending(gpus.copied().collect()).len()),
            Total::new("missing_samples", "Loads with no value", Unit::Count, self.missing),
        ];
        let process = points(self.process_memory, origin);
        let system = points(self.system_memory, origin);
        let cpu = loads(CPU_LOAD, "CPU", self.cpu_loads, origin);
        let gpu = loads(GPU_LOAD, "GPU", self.gpu_loads, origin);
        let load_table = load_table(cpu.iter().chain(&gpu));
        let zeros = (self.unread > 0).then(|| {
            let rows = counted(self.unread, "memory row");
            format!(
                "Left out: {rows} of zeros, which cppuprofile writes when it cannot read a figure."
            )
        });
        let notes =
            zeros.into_iter().chain((!cpu.is_empty()).then(|| ABOUT_CPU_LOAD.into())).collect();

        let mut series = Vec::from(process_memory(&process));
        if cpu.len() > FEW_CORES {
            self.mean_cpu_load.end_round();
            series.push(mean_load(self.mean_cpu_load.means.finish(origin)));
        }
        series.extend(cpu);
        series.extend(system_memory(&system));
        series.extend(gpu);
        for (gpu, rows) in self.gpu_memory.ascending() {
            series.extend(gpu_memory(gpu, &points(rows, origin)));
        }
        let memory_totals = memory_totals(&process[0], &system[1]);
        Measured { series, memory_totals, load_totals, load_table, notes }
    }
}

/// One for each field after the time.
fn points<const N: usize>(rows: SortedRows<N>, origin: i64) -> Vec<Points> {
    let columns = rows.finish(origin).map(Rc::new);
    columns[1..].iter().map(|values| Points::integers(columns[0].clone(), values.clone())).collect()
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

fn process_memory(points: &[Points]) -> [Series; 2] {
    let rss = Series::new(RESIDENT.in_family(PROCESS_MEMORY), points[0].clone())
        .with_hint("The tasks that run while it rises are the place to look.");
    let shared =
        Metric::new(PROCESS_MEMORY, "Shared resident memory", Unit::Bytes, Sampling::Sampled);
    let shared = Series::new(shared.named("shared").labelled("Shared"), points[1].clone());
    let parent = Some(rss.id.clone());
    [rss, Series { parent, ..shared }]
}

fn system_memory(points: &[Points]) -> [Series; 3] {
    let size = |label: &'static str, sampling| {
        let metric =
            Metric::new(SYSTEM_MEMORY, format!("{label} system memory"), Unit::Bytes, sampling);
        metric.named(label.to_lowercase()).labelled(label)
    };
    let hint = "This is the whole machine, so another process or a driver can be the cause.";
    [
        Series::new(size("Total", Sampling::Limit), points[0].clone()),
        Series::new(AVAILABLE.in_family(SYSTEM_MEMORY), points[1].clone()).with_hint(hint),
        // Free memory falls as the page cache fills, which is no loss.
        Series::new(size("Free", Sampling::Sampled), points[2].clone()),
    ]
}

fn gpu_memory(gpu: i64, points: &[Points]) -> [Series; 2] {
    let size = |name: &str, sampling| {
        Metric::new(GPU_MEMORY, format!("The {name} memory of GPU {gpu}"), Unit::Bytes, sampling)
            .named(format!("{name}_{gpu}"))
            .labelled(format!("GPU {gpu} {name}"))
    };
    let used = size("used", Sampling::Sampled).harmful_above(4.0 * MIB);
    let used = Series::new(used, points[0].clone());
    let total = Series::new(size("total", Sampling::Limit), points[1].clone());
    let parent = Some(used.id.clone());
    [used, Series { parent, ..total }]
}

fn loads(family: Family, noun: &str, loads: ByIndex<PointsBuilder>, origin: i64) -> Vec<Series> {
    let series = loads.ascending().map(|(index, points)| {
        let label = format!("{noun} {index}");
        let phrase = format!("The load of {label}");
        let metric = Metric::new(family.clone(), phrase, Unit::Percent, Sampling::Sampled);
        Series::new(metric.named(index.to_string()).labelled(label), points.finish(origin))
    });
    series.collect()
}

fn mean_load(means: Points) -> Series {
    let metric = Metric::new(CPU_LOAD, "The mean CPU load", Unit::Percent, Sampling::Sampled);
    let mean = Series::new(metric.named("mean").labelled("Mean of all cores"), means);
    Series { is_total: true, ..mean }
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
