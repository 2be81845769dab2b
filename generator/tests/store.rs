//! The promises about table files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use patdb_generator::{
    Abstraction, Assurance, Blueprint, Compressed, Error, Event, Exact, Monitor, Space, Store,
    Table, prove,
};
use rayon::prelude::*;

/// So many switches, of which a move flips one. The distance is the number that are on.
struct Switches(u32);

impl Space for Switches {
    fn size(&self) -> u64 {
        1 << self.0
    }
    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(0);
    }
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        (0..self.0).for_each(|switch| visit(index ^ 1 << switch, 1));
    }
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

fn switches(count: u32) -> Exact<Switches> {
    Exact::new("switches", "all", Switches(count))
}

/// Builds a table, and returns its file and bytes.
fn built(folder: &Path, count: u32) -> (PathBuf, Vec<u8>) {
    let path = Store::new(folder).table(&switches(count)).unwrap().path().unwrap().to_owned();
    let bytes = fs::read(&path).unwrap();
    (path, bytes)
}

fn names(folder: &Path) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn the_golden_file_pins_format_version_1() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/switches.patdb");
    let table = Table::open(&golden).unwrap();
    assert_eq!(table.payload(), [0, 1, 1, 2, 1, 2, 2, 3]);
    assert_eq!(table.header().counts(), Some(&[1, 3, 3, 1][..]));
    assert_eq!(built(tempfile::tempdir().unwrap().path(), 3).1, fs::read(golden).unwrap());
}

#[test]
fn every_flipped_bit_and_every_other_length_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = built(folder.path(), 4);
    let flips =
        (0..good.len()).flat_map(|at| (0..if at < 256 { 8 } else { 1 }).map(move |bit| (at, bit)));
    let flipped =
        flips.map(|(at, bit)| [&good[..at], &[good[at] ^ 1 << bit], &good[at + 1..]].concat());
    let cut = (0..good.len()).map(|length| good[..length].to_vec());
    for bad in flipped.chain(cut).chain([[&good[..], &[0]].concat()]) {
        // Some file systems flush a file that is overwritten.
        fs::remove_file(&path).unwrap();
        fs::write(&path, &bad).unwrap();
        for error in [Table::open(&path).unwrap_err(), Table::from_bytes(&bad).unwrap_err()] {
            assert!(matches!(error, Error::Damaged { .. } | Error::LaterVersion { .. }), "{error}");
        }
    }
}

#[test]
fn a_damaged_or_misnamed_table_is_named_and_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let ((path, good), (_, other)) = (built(folder.path(), 4), built(folder.path(), 5));
    for bad in [&good[..good.len() - 1], &other] {
        fs::write(&path, bad).unwrap();
        let notes = Arc::new(Mutex::new(String::new()));
        let sink = Arc::clone(&notes);
        let monitor = Monitor::new(move |event| {
            if let Event::Note(note) = event {
                sink.lock().unwrap().push_str(note);
            }
        });
        Store::new(folder.path()).with_monitor(monitor).table(&switches(4)).unwrap();
        assert!(notes.lock().unwrap().contains(&format!("{} is damaged", path.display())));
        assert_eq!(fs::read(&path).unwrap(), good);
    }
}

#[test]
fn a_later_version_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut later) = built(folder.path(), 4);
    later[8] = 2;
    fs::write(&path, &later).unwrap();
    let store = Store::new(folder.path());
    for result in [store.table(&switches(4)), store.rebuild(&switches(4))] {
        let error = result.unwrap_err();
        assert!(matches!(error, Error::LaterVersion { version: 2, .. }));
        assert!(error.to_string().contains("if not, it is damaged"));
    }
    assert_eq!(fs::read(&path).unwrap(), later);
}

#[test]
fn a_tables_bytes_are_its_file_and_make_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    let (path, file) = built(folder.path(), 4);
    let table = Table::from_bytes(&file).unwrap();
    assert_eq!((table.path(), table.payload().as_ptr().addr() % 4096), (None, 0));
    for table in
        [table, Table::open(&path).unwrap(), Store::in_memory().table(&switches(4)).unwrap()]
    {
        assert_eq!(table.to_bytes().unwrap(), file);
    }
}

#[test]
fn an_inserted_table_is_used_without_a_build() {
    let bytes = Store::in_memory().table(&switches(4)).unwrap().to_bytes().unwrap();
    // Under this monitor, any build would fail.
    let (folder, monitor) = (tempfile::tempdir().unwrap(), Monitor::default());
    monitor.cancel();
    for store in [Store::in_memory(), Store::new(folder.path())] {
        let store = store.with_monitor(monitor.clone());
        assert!(!store.has(&switches(4).blueprint()));
        store.clone().insert(Table::from_bytes(&bytes).unwrap());
        assert!(store.has(&switches(4).blueprint()));
        assert_eq!(store.transient_table(&switches(4)).unwrap().distance(7), Some(3));
        assert_eq!(store.table(&switches(4)).unwrap().distance(7), Some(3));
        assert!(matches!(store.table(&switches(5)), Err(Error::Cancelled)));
        assert!(matches!(store.rebuild(&switches(4)), Err(Error::Cancelled)));
    }
    assert!(names(folder.path()).is_empty());
}

#[test]
fn builders_that_race_build_once() {
    let (folder, builds) = (tempfile::tempdir().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&builds);
    let monitor = Monitor::new(move |event| {
        let is_build = matches!(event, Event::Started { title } if title.starts_with("building"));
        counter.fetch_add(is_build.into(), Relaxed);
    });
    std::thread::scope(|scope| {
        for _ in 0..6 {
            // Stores of their own share nothing but the folder, as processes do.
            let store = Store::new(folder.path()).with_monitor(monitor.clone());
            scope.spawn(move || {
                assert_eq!(store.table(&switches(18)).unwrap().distance(7), Some(3));
            });
        }
    });
    assert_eq!(builds.load(Relaxed), 1);
    assert_eq!(names(folder.path()).len(), 2, "the table and its build time");
}

#[test]
fn rayon_workers_can_all_ask_for_one_table() {
    let store = Store::in_memory();
    let distance = |index: u64| store.table(&switches(16)).unwrap().distance(index);
    assert!((0..64).into_par_iter().all(|index| distance(index) == Some(index.count_ones())));
}

#[test]
fn the_bytes_are_the_same_on_any_thread_count() {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        let table = Store::new(folder.path()).with_threads(threads).table(&switches(18)).unwrap();
        fs::read(table.path().unwrap()).unwrap()
    });
    assert!(one == two && two == five);
}

#[test]
fn what_cannot_fit_is_refused_at_once_with_both_figures() {
    let folder = tempfile::tempdir().unwrap();
    let error = Store::new(folder.path()).table(&switches(60)).unwrap_err();
    assert!(error.to_string().contains("needs 1.1 EiB of memory, and there is "), "{error}");
    assert!(names(folder.path()).is_empty());
}

#[test]
fn a_build_sweeps_leftovers_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "a-0123456789abcdef.partial",
        "b-0123456789abcdef.lock",
        "c-0123456789abcdef.partial2",
        "mine.partial",
        "mine.patdb",
    ] {
        fs::write(folder.path().join(name), "x").unwrap();
    }
    let (path, _) = built(folder.path(), 3);
    let store = Store::new(folder.path());
    assert!(store.remove(&folder.path().join("mine.patdb")).is_err());
    store.remove(&path).unwrap();
    assert_eq!(names(folder.path()), ["mine.partial", "mine.patdb"]);
}

#[test]
fn leftovers_that_cannot_be_deleted_do_not_block_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = built(folder.path(), 3);
    Store::new(folder.path()).remove(&path).unwrap();
    for extension in ["partial", "partial2", "seconds"] {
        fs::create_dir(path.with_extension(extension)).unwrap();
    }
    assert_eq!(built(folder.path(), 3), (path, good));
    assert!(!names(folder.path()).iter().any(|name| name.ends_with("partial3")));
}

/// A table whose header has the given counts, and whose bytes go by the given encoding's name.
struct Claim {
    encoding: &'static str,
    counts: Option<Vec<u64>>,
    working_bytes: u64,
}

impl Abstraction for Claim {
    fn blueprint(&self) -> Blueprint {
        Blueprint { encoding: self.encoding.to_owned(), ..switches(3).blueprint() }
    }
    fn working_bytes(&self) -> u64 {
        self.working_bytes
    }
    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        switches(3).fill(payload, store).map(|_| self.counts.clone())
    }
    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        prove(&Switches(3), |index| Some(table.payload()[index as usize].into()), store.monitor())
    }
}

#[test]
fn a_proof_recounts_the_header_in_any_encoding() {
    let store = Store::in_memory();
    let claim = |encoding, counts| Claim { encoding, counts, working_bytes: 0 };
    let truth = |encoding| claim(encoding, Some(vec![1, 3, 3, 1]));
    let proof = |truth: Claim, claim: Claim| store.prove(&truth, &store.transient_table(&claim)?);
    for encoding in ["byte", "own"] {
        assert_eq!(proof(truth(encoding), truth(encoding)).unwrap(), Assurance::Proved);
        for counts in [Some(vec![3, 1, 3, 1]), Some(vec![1, 3, 3]), None] {
            let verdict = proof(truth(encoding), claim(encoding, counts));
            assert!(matches!(verdict, Err(Error::Disproved(_))));
        }
        assert!(matches!(proof(truth(encoding), truth("other")), Err(Error::Disproved(_))));
    }
    let too_large = Claim { working_bytes: u64::MAX, ..truth("own") };
    assert!(matches!(proof(too_large, truth("own")), Ok(Assurance::Checked(_))));
}

#[test]
fn a_cancelled_build_leaves_nothing() {
    let (folder, monitor) = (tempfile::tempdir().unwrap(), Monitor::default());
    monitor.cancel();
    let result = Store::new(folder.path()).with_monitor(monitor).table(&switches(8));
    assert!(matches!(result, Err(Error::Cancelled)));
    assert!(names(folder.path()).is_empty());
}

#[test]
fn a_compressed_table_keeps_minimums_and_is_held_to_its_source() {
    let store = Store::in_memory();
    let [by_three, by_four] =
        [3, 4].map(|factor| Compressed::new(Arc::new(switches(3)), factor).unwrap());
    let table = store.table(&by_three).unwrap();
    assert_eq!(table.payload(), [0, 1, 2]);
    assert_eq!(by_three.prove(&table, &store).unwrap(), Assurance::Proved);
    assert!(matches!(by_four.prove(&table, &store), Err(Error::Disproved(_))));
}

#[test]
fn a_table_is_replaced_while_it_is_mapped() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = built(folder.path(), 4);
    let mapped = Table::open(&path).unwrap();
    for _ in 0..2 {
        Store::new(folder.path()).rebuild(&switches(4)).unwrap();
    }
    assert_eq!((mapped.distance(15), fs::read(&path).unwrap()), (Some(4), bytes));
    drop(mapped);
    Store::new(folder.path()).sweep();
    assert!(!names(folder.path()).iter().any(|name| name.contains("partial")));
}
