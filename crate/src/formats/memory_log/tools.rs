//! What the tables of common tools leave unsaid.

use super::figure::Scale;
use super::quantity::Origin;
use crate::parse::vocabulary::Meaning::{self, Level, Reserved, Unknown};

pub struct Tool {
    /// A header is this tool's if it has every word of one of these lists.
    pub known_by: &'static [&'static str],
    pub origin: Origin,
    /// Of a plain number in a column of memory. `None` where a flag changes it and nothing says so.
    pub scale: Option<Scale>,
    /// Headings whose words do not tell their meaning.
    pub headings: &'static [(Meaning, &'static str)],
    /// Its `MB` is 10^6.
    pub is_decimal: bool,
}

const PROCESSES: Tool = Tool {
    known_by: &[],
    origin: Origin::Row,
    scale: Some(Scale::KIB),
    headings: &[],
    is_decimal: false,
};
const MACHINE: Tool = Tool { origin: Origin::Machine, scale: None, ..PROCESSES };

/// Any table that has a column of memory.
pub static UNKNOWN: Tool = Tool { scale: Some(Scale::Plain), ..PROCESSES };
/// Its header is also what people write above their own tables.
pub static PS: Tool = Tool {
    known_by: &["RSS", "RSZ", "PID VSZ"],
    headings: &[(Unknown, "SZ %MEM %VSZ")],
    ..PROCESSES
};

/// The first that fits wins.
pub static TOOLS: [&Tool; 12] = [
    // top, and that of macOS.
    &Tool {
        known_by: &["PID RES", "PID MEM COMMAND"],
        headings: &[(Unknown, "%MEM")],
        ..PROCESSES
    },
    // pidstat.
    &Tool { known_by: &["PID minflt/s"], headings: &[(Unknown, "%MEM")], ..PROCESSES },
    // free.
    &Tool { known_by: &["total used free"], ..MACHINE },
    // vmstat.
    &Tool { known_by: &["swpd free"], ..MACHINE },
    // sar -r.
    &Tool {
        known_by: &["kbmemfree"],
        scale: Some(Scale::KIB),
        headings: &[(Unknown, "kbcommit %commit %memused")],
        ..MACHINE
    },
    // jstat -gc and its kin. Eden and the survivor spaces are sawtooths.
    &Tool {
        known_by: &["OC OU"],
        headings: &[(Level, "OU MU PU"), (Reserved, "OC EU")],
        ..PROCESSES
    },
    // jstat -gcutil.
    &Tool {
        known_by: &["S0 S1 E O"],
        scale: Some(Scale::Percent),
        headings: &[(Level, "O")],
        ..PROCESSES
    },
    // docker stats and podman stats. Docker writes MiB.
    &Tool { known_by: &["MEM USAGE"], scale: Some(Scale::Plain), is_decimal: true, ..PROCESSES },
    // nvidia-smi dmon and pmon, whose `mem` is a load.
    &Tool {
        known_by: &["gpu fb"],
        scale: Some(Scale::MIB),
        headings: &[(Level, "fb"), (Unknown, "mem")],
        ..PROCESSES
    },
    &Tool { known_by: &["gpu sm mem"], headings: &[(Unknown, "mem")], ..PROCESSES },
    // PowerShell's Get-Process.
    &Tool {
        known_by: &["ProcessName"],
        scale: Some(Scale::Plain),
        headings: &[(Level, "PM WS")],
        ..PROCESSES
    },
    &PS,
];

/// Headings that hold no memory word, but show that a line may be a header.
pub const SIGNS: [&str; 5] = [" OU", " YGC", " fb", "WS(", "CPU"];

/// `grep` and `--no-headers` remove the header, so these rows are known by their cells: `w` is any
/// word, `i` a whole number, `f` any figure, `s` a size with its unit, `l` a size and its limit, `%`
/// a percentage, `:` a time and `m` millicores. Anything else stands for itself, and `…` for the
/// rest.
pub const SHAPES: [(&str, &str); 14] = [
    ("w i f f i i w w w : …", "USER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND"),
    ("i w w w f f f w f f : …", "PID USER PR NI VIRT RES SHR S %CPU %MEM TIME+ COMMAND"),
    ("w i f f i i f …", "UID PID minflt/s majflt/s VSZ RSS %MEM Command"),
    ("Mem: f f f f f f", "total used free shared buff/cache available"),
    ("Mem: f f f f f f f", "total used free shared buffers cache available"),
    ("w w % l % …", "CONTAINER ID  NAME  CPU %  MEM USAGE / LIMIT  MEM %  REST"),
    ("w % l …", "NAME  CPU %  MEM USAGE / LIMIT  REST"),
    ("w m s", "NAME CPU(cores) MEMORY(bytes)"),
    ("w w m s", "POD NAME CPU(cores) MEMORY(bytes)"),
    ("w i Console i s", "Image PID Session Session# Mem_Usage"),
    ("w i Services i s", "Image PID Session Session# Mem_Usage"),
    // The sum of `pmap -x`.
    ("total kB i i i", "Row Unit VSZ RSS Dirty"),
    // The box that nvidia-smi draws.
    ("w w w w / w l % w", "Fan Temp Perf Power Of Cap GPU_memory Load Mode"),
    // The sum of Android's dumpsys meminfo.
    ("TOTAL i i i …", "Row  TOTAL PSS (KiB)  REST"),
];

/// The columns that say which thing a row is about, besides its pid.
pub const KEYS: &str = "name names pod container namespace node host hostname service instance gpu idx index device \
                        process processname image address worker rank";
pub const PIDS: &str = "pid tgid id";
/// These hold a command line, which may have blanks.
pub const COMMANDS: &str = "command cmd comm args rest";
/// In `ps` and `top`, these are about the process, and are not the time of the sample.
pub const PROCESS_TIMES: &str = "TIME TIME+ START STARTED STIME ELAPSED";
