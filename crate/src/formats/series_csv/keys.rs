//! Finds the columns that say which thing a row is about, such as a host and a process.

use super::kind::Kind;
use super::survey::Survey;
use crate::parse::dates::{DAY, split_at_clock};
use crate::store::Names;

/// Headers of such columns, the most telling first.
const KEYS: &str = "index gpu gpu_id gpu_index uuid gpu_uuid pci.bus_id gpu_bus_id pid device container container_name \
                    pod pod_name process process_name comm command service instance metric __name__ series name host \
                    hostname";
/// A header that ends in one of these is a key only if the rows bear it out.
const KEY_WORDS: &str =
    "name id host worker node rank shard app job namespace server machine proc cmd tid target";
const MAX_KEYS: usize = 6;
/// Only this many of the first columns are tried, since each trial reads every row.
const MAX_TRIED: usize = 100;
const MAX_GPUS: usize = 16;

impl Survey {
    /// For each row, a number that it shares with the rows that agree with it in `columns`; and how
    /// many there are.
    fn groups(&self, columns: &[usize], extra: Option<usize>) -> (Vec<usize>, usize) {
        let (mut seen, mut groups) = (Names::new("rows", usize::MAX), Vec::new());
        for row in &self.rows {
            let joined = columns
                .iter()
                .chain(&extra)
                .fold(String::new(), |text, &column| text + &row[column] + "\n");
            groups.push(seen.intern(joined.as_bytes()).unwrap_or(0) as usize);
        }
        (groups, seen.all().len())
    }

    /// How many different combinations the rows have in `columns`.
    pub fn combinations(&self, columns: &[usize]) -> usize {
        self.groups(columns, None).1
    }

    /// How many rows differ in `column` from the last one with the same keys.
    pub fn changes(&self, column: usize) -> usize {
        let (groups, count) = self.groups(&self.keys, None);
        let mut latest = vec![usize::MAX; count];
        let differs = |&row: &usize| {
            let before = self.rows.get(std::mem::replace(&mut latest[groups[row]], row));
            before.is_some_and(|before| before[column] != self.rows[row][column])
        };
        (0..groups.len()).filter(differs).count()
    }

    /// How many rows have the time of an earlier one, and agree with it in `columns`.
    fn repeats(&self, columns: &[usize]) -> usize {
        self.time.map_or(0, |time| self.rows.len() - self.groups(columns, Some(time)).1)
    }

    /// Whether the combinations in `columns` come round in a fixed order.
    pub fn take_turns(&self, columns: &[usize]) -> bool {
        let (groups, count) = self.groups(columns, None);
        count > 1
            && groups.len() >= 3 * count
            && groups.iter().enumerate().all(|(row, group)| *group == row % count)
    }

    fn is_named_key(&self, column: usize) -> bool {
        KEYS.split(' ').any(|key| self.names[column].header.eq_ignore_ascii_case(key))
    }

    /// Whether a column of numbers names things or counts rows, and so is no measurement. `gpu` may
    /// be a load.
    pub fn is_label(&self, column: usize) -> bool {
        let name = &self.names[column];
        // pandas writes its index with no name, and reads that back as `Unnamed: 0`.
        let is_index =
            self.has_header && (name.header == "column 1" || name.header.starts_with("Unnamed: "));
        (is_index || name.ends_in("id pid") || (self.is_named_key(column) && !name.says("gpu")))
            && self.cells(column).all(|cell| cell.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// The key that its header gives away. It is found before the time, which depends on the rows a
    /// tick.
    pub fn first_key(&self) -> Option<usize> {
        let named =
            |key: &str| self.names.iter().position(|name| name.header.eq_ignore_ascii_case(key));
        // nvidia-smi without its header has the index after the timestamp.
        let unnamed = (!self.has_header && self.kinds.len() > 2 && self.kinds[0] != Kind::Number)
            .then_some(1);
        KEYS.split(' ').filter_map(named).chain(unnamed).find(|&column| {
            let (keys, count): (Vec<&str>, _) =
                (self.cells(column).collect(), self.distinct(column));
            let takes_turns =
                count > 1 && keys.iter().zip(0..).all(|(key, row)| key.parse() == Ok(row % count));
            let is_nvidia = self.names.iter().any(|name| name.bare.starts_with("memory."));
            let may_be_load = !self.has_header
                || (self.names[column].says("gpu") && self.kinds[column] == Kind::Number);
            (count < keys.len() || is_nvidia) && count > 1 && (takes_turns || !may_be_load)
        })
    }

    /// Adds the columns that tell apart rows which the keys so far leave mixed.
    pub fn add_keys(&mut self) {
        let rows = self.rows.len();
        let shares_times = self.time.is_some() && 3 * self.repeats(&[]) >= rows;
        let mut sure = 0;
        for takes_doubtful in [false, true] {
            sure = self.keys.len();
            for column in 0..self.names.len().min(MAX_TRIED) {
                let (name, is_text) = (&self.names[column], self.kinds[column] == Kind::Text);
                let is_named = self.is_named_key(column) || name.ends_in(KEY_WORDS);
                let is_sure = is_named && (is_text || name.says("pid"));
                let is_measured = self.measure(column).is_some() || name.is_memory();
                let with = [&self.keys[..], &[column]].concat();
                let may_be = || match self.kinds[column] {
                    Kind::Text => shares_times,
                    Kind::Number if shares_times => {
                        !is_measured && (is_named || self.take_turns(&with))
                    }
                    Kind::Number => !is_measured && is_named && self.take_turns(&with),
                    Kind::Moment(_) => false,
                };
                let tells_apart = || match shares_times {
                    true => 50 * (self.repeats(&self.keys) - self.repeats(&with)) > rows,
                    false => 4 * self.changes(column) > rows,
                };
                // One tick of a whole machine's processes can fill the sample.
                let recurs = || (shares_times && is_sure) || 2 * self.combinations(&with) <= rows;
                let is_free = Some(column) != self.time && with.len() <= MAX_KEYS;
                if is_free && (is_sure || (takes_doubtful && may_be())) && tells_apart() && recurs()
                {
                    self.keys = with;
                }
            }
        }
        // Events that share a coarse time differ too, but they do not come once a tick.
        if shares_times && 50 * self.repeats(&self.keys) > rows && !self.take_turns(&self.keys) {
            self.keys.truncate(sure);
        }
    }

    /// Adds the name that goes with a pid, and keys that have one value so far, as in a file that
    /// is sorted by them.
    pub fn add_quiet_keys(&mut self) {
        let has_pid = self.keys.iter().any(|&column| self.names[column].says("pid"));
        // A process gets a new name when it runs another program, as a launcher does.
        let is_steady = |column: usize| 4 * self.changes(column) <= self.rows.len();
        let is_key = |column: usize| {
            let is_text = self.kinds[column] == Kind::Text;
            let names_pid =
                has_pid && is_text && self.names[column].says("name comm command process");
            self.is_named_key(column)
                && (is_text || self.is_label(column))
                && (self.distinct(column) == 1 || (names_pid && is_steady(column)))
        };
        let columns =
            (0..self.names.len()).filter(|&column| self.keys.contains(&column) || is_key(column));
        self.keys = columns.collect();
    }

    /// Asked for no index, nvidia-smi shows its GPUs only by the rhythm of its rows: a burst, and
    /// then a pause.
    pub fn unnumbered_gpus(&self) -> Option<usize> {
        let time = self.time.filter(|_| self.combinations(&self.keys) == 1)?;
        let stamps =
            self.cells(time).filter(|cell| cell.find('/') == Some(4) && cell.contains('.'));
        let clocks: Vec<i64> = stamps.filter_map(|cell| Some(split_at_clock(cell)?.1)).collect();
        let gap = |row: usize| (clocks[row + 1] - clocks[row]).rem_euclid(DAY);
        (2..=MAX_GPUS).find(|&gpus| {
            let ticks = clocks.len().saturating_sub(1) / gpus;
            let ends_in_pause = |tick: &usize| {
                let last = (tick + 1) * gpus - 1;
                (tick * gpus..last).all(|row| 3 * gap(row) < gap(last))
            };
            ticks >= 2 && 10 * (0..ticks).filter(ends_in_pause).count() >= 9 * ticks
        })
    }
}
