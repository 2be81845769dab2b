//! How much memory, how many threads and how much disk this process may use.

use std::path::Path;
use std::sync::LazyLock;

#[cfg(unix)]
use rustix::process::{Resource, getrlimit};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Size;

/// What is assumed where the system does not say. An allocation can still fail cleanly.
const ASSUMED_MEMORY: u64 = 16 << 30;

/// The C library reserves 64 MiB of addresses for each thread that allocates, and a build has
/// threads of its own. That counts against `ulimit -v`, of which half should be left for tables.
const MEMORY_PER_THREAD: Size = Size::mib(256);

/// The memory that this process may use: the least of the machine's, its control groups', its
/// Slurm job's and its `ulimit`'s. The system is asked once, at the first call.
pub fn usable_memory() -> Size {
    static USABLE: LazyLock<u64> = LazyLock::new(|| {
        let limits = [slurm_memory(), memory_ulimit()].into_iter().flatten();
        limits.fold(system_memory().unwrap_or(ASSUMED_MEMORY), u64::min)
    });
    Size(*USABLE)
}

/// The number of threads that this process may use: no more than its CPU affinity, its control
/// groups or its Slurm job allow, and no more than `ulimit` leaves memory for.
pub fn available_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Slurm sets the first only for a job that asked with `--cpus-per-task`.
    let granted =
        slurm_number("SLURM_CPUS_PER_TASK").or_else(|| slurm_number("SLURM_CPUS_ON_NODE"));
    let room = memory_ulimit().map(|bytes| bytes / MEMORY_PER_THREAD.0);
    [granted, room].into_iter().flatten().fold(cores as u64, u64::min).max(1) as usize
}

/// The machine's memory, or the tightest limit on the way from this process's control group up to
/// the root.
fn system_memory() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    let group = system.process(pid).and_then(sysinfo::Process::cgroup_limits);
    Some(group.map_or(system.total_memory(), |group| group.total_memory)).filter(|&bytes| bytes > 0)
}

/// A cluster without control groups states a job's memory, in MiB, only in the environment.
fn slurm_memory() -> Option<u64> {
    let by_cpu =
        || slurm_number("SLURM_MEM_PER_CPU")?.checked_mul(slurm_number("SLURM_CPUS_ON_NODE")?);
    slurm_number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

/// A variable of Slurm's, in which 0 means no limit.
fn slurm_number(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok().filter(|&number| number > 0)
}

/// The lesser of `ulimit -v` and `ulimit -d`, if either is set. Both count anonymous mappings.
fn memory_ulimit() -> Option<u64> {
    cfg_select! {
        unix => [Resource::As, Resource::Data].into_iter().filter_map(|r| getrlimit(r).current).min(),
        _ => None,
    }
}

/// The largest file that `ulimit -f` allows, if it is set.
pub(crate) fn file_size_ulimit() -> Option<Size> {
    cfg_select! {
        unix => getrlimit(Resource::Fsize).current.map(Size),
        _ => None,
    }
}

/// The free space on the disk of `folder`, if that exists and the system says. sysinfo would ask
/// every mounted file system, and leaves out the network ones on which clusters keep their tables.
pub(crate) fn free_disk(folder: &Path) -> Option<Size> {
    fs4::available_space(folder).ok().map(Size)
}
