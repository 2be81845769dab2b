//! How much memory and disk this process may use.

use std::fs;
use std::path::Path;

use crate::Size;

/// What is assumed where the system does not say. An allocation can still fail cleanly.
const ASSUMED_MEMORY: u64 = 16 << 30;

/// The memory that this process may use: the least of the machine's, its control group's, its
/// Slurm job's and its own address-space limit.
pub fn usable_memory() -> Size {
    let limits = [control_group(), slurm_job(), address_space()];
    Size(limits.into_iter().flatten().fold(installed().unwrap_or(ASSUMED_MEMORY), u64::min))
}

fn installed() -> Option<u64> {
    let text = fs::read_to_string("/proc/meminfo").ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    line.trim().parse::<Size>().ok().map(|size| size.0)
}

/// The tightest limit on the way from this process's control group up to the root, in version 1
/// or 2.
fn control_group() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let tightest = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group| fs::read_to_string(Path::new(root).join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| limit(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(tightest).min()
}

/// A cluster without control groups states a job's memory, in MiB, only in the environment.
fn slurm_job() -> Option<u64> {
    let number = |name| std::env::var(name).ok()?.parse::<u64>().ok().filter(|&n| n > 0);
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

/// The bytes that `ulimit -v` allows, if it is set.
pub fn address_space() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    None
}

/// The largest file that can be written in `folder`, if the system says.
#[cfg(unix)]
pub(crate) fn free_disk(folder: &Path) -> Option<Size> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    let file_limit = rustix::process::getrlimit(rustix::process::Resource::Fsize).current;
    Some(Size(disk.f_bavail.saturating_mul(disk.f_frsize).min(file_limit.unwrap_or(u64::MAX))))
}

#[cfg(not(unix))]
pub(crate) fn free_disk(_: &Path) -> Option<Size> {
    None
}
