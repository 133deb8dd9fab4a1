//! What Linux tells of a process and `sysinfo` does not. Elsewhere, all of it is `None`.

use std::fs;
use std::path::Path;

/// cgroup v1 writes "no limit" as a number near 2^63.
const NO_LIMIT: u64 = 1 << 62;

fn read(pid: u32, file: &str) -> Option<String> {
    // A process can give itself a name that is not UTF-8.
    let bytes = cfg!(target_os = "linux").then(|| fs::read(format!("/proc/{pid}/{file}")))?.ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The number in a line such as `Pss:  1204 kB`.
fn field(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// Far cheaper than to read something of every process.
pub fn pids() -> Option<Vec<u32>> {
    let entries = cfg!(target_os = "linux").then(|| fs::read_dir("/proc"))?.ok()?;
    Some(entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect())
}

/// The kernel walks the page tables for this, which takes milliseconds for each gigabyte.
pub fn pss(pid: u32) -> Option<u64> {
    Some(field(&read(pid, "smaps_rollup")?, "Pss:")? * 1024)
}

pub fn threads(pid: u32) -> Option<u64> {
    field(&read(pid, "status")?, "Threads:")
}

pub fn memory_limit(pid: u32) -> Option<u64> {
    limit_of(&read(pid, "cgroup")?, Path::new("/sys/fs/cgroup"))
}

/// The least limit of a process's cgroup and of those above it. `groups` has lines such as
/// `0::/a/b` (v2) and `4:memory:/a/b` (v1).
fn limit_of(groups: &str, mount: &Path) -> Option<u64> {
    let limit_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let file = match controllers {
            "" => "memory.max",
            _ if controllers.split(',').any(|it| it == "memory") => "memory.limit_in_bytes",
            _ => return None,
        };
        let stated = |group: &Path| {
            let path = mount.join(controllers).join(group).join(file);
            fs::read_to_string(path).ok()?.trim().parse::<u64>().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(stated).min()
    };
    groups.lines().filter_map(limit_in).filter(|limit| *limit < NO_LIMIT).min()
}

#[cfg(test)]
mod tests;
