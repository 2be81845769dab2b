//! What the process may use. Limits belong to a whole process, so each test sets its own in a
//! shell, and runs itself again there.

#![cfg(target_os = "linux")]

use std::process::Command;
use std::sync::Arc;

use patdb_generator::internal::usable_memory;
use patdb_generator::{
    Abstraction, Assurance, BlockSpace, Blueprint, Error, Frontier, Monitor, Size, Store, Table,
    available_threads, count_blocks,
};

/// Runs `check` in a new process, after the shell's commands `setup`.
fn after(setup: &str, check: impl FnOnce()) {
    if let Ok(done) = std::env::var("LIMITS_SET_UP") {
        if done == setup {
            check();
            println!("checked");
        }
        return;
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let script = format!("{setup} && exec \"$0\" --exact {test} --nocapture");
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &script]).arg(std::env::current_exe().unwrap());
    shell.env_clear().env("LIMITS_SET_UP", setup).env("RAYON_NUM_THREADS", "1");
    let output = shell.output().unwrap();
    let was_checked = String::from_utf8_lossy(&output.stdout).contains("checked");
    assert!(output.status.success() && was_checked, "{setup}: {output:?}");
}

#[test]
fn either_ulimit_bounds_the_memory_and_the_threads() {
    for setup in ["ulimit -v 307200", "ulimit -d 307200", "ulimit -d 307200; ulimit -v 999999"] {
        after(setup, || assert_eq!((usable_memory(), available_threads()), (Size::mib(300), 1)));
    }
}

#[test]
fn a_slurm_job_keeps_to_what_it_was_granted() {
    for setup in [
        "export SLURM_CPUS_ON_NODE=1 SLURM_MEM_PER_CPU=300",
        "export SLURM_CPUS_ON_NODE=3 SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_CPU=100",
        "export SLURM_CPUS_ON_NODE=1 SLURM_MEM_PER_NODE=300",
    ] {
        after(setup, || assert_eq!((usable_memory(), available_threads()), (Size::mib(300), 1)));
    }
}

/// So many blocks of one state each, with no moves.
struct Islands(usize);

impl BlockSpace for Islands {
    fn blocks(&self) -> usize {
        self.0
    }
    fn states(&self, _: usize) -> u64 {
        1
    }
    fn words(&self, _: usize) -> usize {
        1
    }
    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        visit(0, 0);
    }
    fn gather(
        &self,
        _: usize,
        _: &Frontier<'_>,
        _: &[u64],
        _: &mut [u64],
        _: &mut Vec<u64>,
    ) -> bool {
        false
    }
    fn bytes(&self, _: usize) -> usize {
        0
    }
    fn max_distance(&self) -> u32 {
        0
    }
    fn record(&self, _: usize, _: u32, _: &[u64], _: &mut [u8]) {}
}

#[test]
fn running_out_of_memory_at_any_allocation_of_a_search_is_an_error() {
    after("ulimit -d 102400", || {
        let count = |blocks| count_blocks(&Islands(blocks), 1, &Monitor::default(), &mut |_| {});
        assert_eq!(count(1000).unwrap(), [1]);
        // The search makes seven allocations of 8 bytes a block. Each size fails at another one.
        for mebibytes in [15, 18, 22, 28, 40, 60, 120] {
            assert!(
                matches!(count(mebibytes << 17), Err(Error::OutOfMemory { .. })),
                "{mebibytes}"
            );
        }
    });
}

/// A table of so many zeros.
struct Zeros(u64);

impl Abstraction for Zeros {
    fn blueprint(&self) -> Blueprint {
        let [puzzle, pattern, scheme, encoding, recipe] = ["zeros"; 5].map(String::from);
        Blueprint { puzzle, pattern, scheme, encoding, recipe, entries: self.0, bytes: self.0 }
    }
    fn working_bytes(&self) -> u64 {
        0
    }
    fn fill(&self, _: &mut [u8], _: &Store) -> Result<Option<Vec<u64>>, Error> {
        Ok(None)
    }
    fn prove(&self, _: &Table, _: &Store) -> Result<Assurance, Error> {
        Ok(Assurance::Proved)
    }
}

#[test]
fn the_file_size_limit_is_for_each_table_and_is_checked_before_any_build() {
    // The shell counts in blocks of 512 bytes.
    after("ulimit -f 1000", || {
        let home = tempfile::tempdir().unwrap();
        std::env::set_current_dir(&home).unwrap();
        let tables =
            |sizes: [u64; 3]| sizes.map(|size| Arc::new(Zeros(size)) as Arc<dyn Abstraction>);
        let (small, one_large) = (tables([400_000, 400_001, 400_002]), tables([1, 600_000, 2]));
        for folder in ["new", "./other", "a/b/c"] {
            let store = Store::new(folder);
            let refusal = store.check_fit(&one_large);
            assert!(matches!(refusal, Err(Error::TooLarge { available: Size(512_000), .. })));
            store.check_fit(&small).unwrap();
            assert!(small.iter().all(|table| store.table(&**table).is_ok()));
        }
    });
}
