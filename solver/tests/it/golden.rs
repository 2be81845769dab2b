//! A small table of each index scheme and encoding, as the first release wrote and named it. The
//! cube's tables of cosets have no small member, so `release.rs` pins their checksums instead.

use std::fs;
use std::path::{Path, PathBuf};

use patdb::{Exact, Space, Store};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Sandbox, column, root};

/// The arguments of `generate` that wrote each table, but for that of [`Dial`].
const TABLES: [&str; 16] = [
    "rotation -H pdb(4-12)",
    "rotation -H compress(pdb,1000)",
    "cube -H pdb(UF,UFR)",
    "cube -H compress(pdb(UF,UFR),2)",
    "8-puzzle -H pdb(1-3)",
    "8-puzzle -H compress(pdb(1-3),2)",
    "8-puzzle -H zero-aware(pdb(1-3))",
    "8-puzzle -H compress(zero-aware(pdb(1-3)),2)",
    "tiles:4x2 --goal blank-first -H zero-aware(pdb(1-3))",
    "data/puzzles/2x2x2.tws -H pdb(CORNER:1-2)",
    "data/puzzles/2x2x2.tws -H compress(pdb(CORNER:1-2),2)",
    // The other ways to split a pattern: twists from places, with a frame, and not at all.
    "data/puzzles/pyraminx.tws -H pdb(EDGE)",
    "data/puzzles/pancakes.tws --moves 2F,7F,8F -H pdb(PANCAKE:1-8)",
    "solver/tests/release/beads.tws -H pdb(BEAD)",
    "cube --moves M,U -H pdb(UF,UB)",
    "cube --moves R,U --metric quarter --only UF,UFR -H pdb(UF,UFR)",
];

fn golden_folder() -> PathBuf {
    root().join("solver/tests/golden")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A sandbox whose table folder holds the golden tables.
fn with_golden_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("tables")).unwrap();
    for path in files(&golden_folder()) {
        fs::copy(&path, sandbox.path("tables").join(path.file_name().unwrap())).unwrap();
    }
    sandbox
}

/// Runs a command on one of [`TABLES`], and returns its rows.
fn run(sandbox: &Sandbox, command: &str, table: &str, input: &str) -> Vec<serde_json::Value> {
    let arguments: Vec<_> = [command].into_iter().chain(table.split(' ')).collect();
    sandbox.json(&arguments, input)
}

fn generate(sandbox: &Sandbox, table: &str) -> PathBuf {
    run(sandbox, "generate", table, "")[0]["path"].as_str().unwrap().into()
}

#[test]
fn golden_tables_are_proved_and_used_without_a_build() {
    let (sandbox, elsewhere) = (with_golden_tables(), Sandbox::new());
    let before = files(&sandbox.path("tables"));
    assert_eq!(before.len(), TABLES.len() + 1);
    for table in TABLES {
        let path = generate(&sandbox, table);
        let proof = sandbox.json(&["tables", "verify", "--prove", path.to_str().unwrap()], "");
        assert_eq!(proof[0]["status"], "proved", "{table}");

        let (puzzle, _) = table.split_once(" -H ").unwrap();
        let state = run(&elsewhere, "scramble", &format!("{puzzle} --depth 3 --seed 1"), "");
        let answers = run(&sandbox, "solve", table, state[0]["state"].as_str().unwrap());
        assert_eq!(column(&answers, "length"), serde_json::json!([3]), "{table}");
    }
    // A build would have left its time beside the table.
    assert_eq!(files(&sandbox.path("tables")), before);
}

#[test]
fn a_false_count_fails_the_proof_in_every_scheme_and_encoding() {
    let sandbox = with_golden_tables();
    for table in TABLES {
        let mut bytes = fs::read(generate(&sandbox, table)).unwrap();
        let end = 24 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        // The body ends with the last count and a list of one hash.
        bytes[end - 24..end - 16].fill(0);
        let hash = xxh3_64(&bytes[24..end]);
        bytes[16..24].copy_from_slice(&hash.to_le_bytes());
        let forged = sandbox.write("forged.patdb", bytes);
        sandbox.run(&["tables", "verify", &forged], "").exits(0);
        let proof = sandbox.run(&["tables", "verify", "--prove", &forged, "--format", "json"], "");
        assert_eq!(proof.exits(3).says("counts").json()[0]["status"], "damaged", "{table}");
    }
}

#[test]
fn golden_tables_are_what_is_built_today() {
    let sandbox = Sandbox::new();
    for table in TABLES {
        let built = generate(&sandbox, table);
        let golden = golden_folder().join(built.file_name().unwrap());
        assert!(fs::read(built).ok() == fs::read(golden).ok(), "{table}");
    }
}

/// A program's own space, whose table has the scheme `custom`: a dial that turns only one way.
struct Dial;

impl Space for Dial {
    fn size(&self) -> u64 {
        10
    }
    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(0);
    }
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        visit((index + 1) % 10, 1);
    }
    fn predecessors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        visit((index + 9) % 10, 1);
    }
}

#[test]
fn the_golden_table_of_a_programs_own_space_is_used_without_a_build() {
    let sandbox = with_golden_tables();
    let before = files(&sandbox.path("tables"));
    let table = Store::new(sandbox.path("tables")).table(&Exact::new("dial", "whole", Dial));
    assert_eq!(table.unwrap().payload(), [0, 9, 8, 7, 6, 5, 4, 3, 2, 1]);
    assert_eq!(files(&sandbox.path("tables")), before);
}
