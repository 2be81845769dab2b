//! The bytes of a table, and what the proof makes of wrong ones.

use patdb_generator::{Abstraction, Monitor, Store};

use crate::puzzles::tws::Tws;
use crate::puzzles::tws::pattern::proof::check_entries;
use crate::puzzles::tws::pattern::split::{CostModel, Split};
use crate::puzzles::tws::pattern::table::{PatternTable, Storage};
use crate::puzzles::tws::recipe;
use crate::{Builtin, Options, Solver};

/// Six oriented pieces on two rings.
const RINGS: &str = "Set A 6 2\nSolved\nEnd\nMove L\nA\n2 3 4 1 5 6\n1 0 0 0 0 0\nEnd\n\
                     Move R\nA\n1 2 3 5 6 4\nEnd\n";

/// If this fails, stored tables no longer mean what they did: give the scheme a new name.
#[test]
fn the_layouts_of_all_splits_are_pinned() {
    let (puzzle, store) = (RINGS.parse::<Tws>().unwrap(), Store::in_memory());
    let model = &puzzle.model;
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for split in Split::all(model, &model.target, &CostModel::OF_SEEDS).unwrap() {
        let source = PatternTable::new(model, model.target.clone(), split, Storage::Residues);
        hash.update(store.transient_table(&*source).unwrap().payload());
    }
    assert_eq!(hash.digest(), 10_760_387_823_439_516_935);
}

/// As if an earlier release had ranked the splits otherwise.
#[test]
fn a_table_of_any_split_is_proved_and_used() {
    let model = RINGS.parse::<Tws>().unwrap().model;
    for split in Split::all(&model, &model.target, &CostModel::OF_SEEDS).unwrap() {
        let folder = tempfile::tempdir().unwrap();
        let source = PatternTable::new(&model, model.target.clone(), split, Storage::Residues);
        let (table, store) =
            (Store::new(folder.path()).table(&*source).unwrap(), Store::new(folder.path()));
        let read = recipe::read(&table.blueprint().recipe).unwrap();
        assert_eq!(read.blueprint(), *table.blueprint());
        read.prove(&table, &store).unwrap();

        let options = Options::default().heuristic("pdb(A)").store(store.clone());
        let solver = Solver::new(RINGS.parse::<Tws>().unwrap(), &options).unwrap();
        assert_eq!(solver.estimate(&solver.puzzle().parse_state("L R L").unwrap()).unwrap(), 3);
        assert_eq!(store.files().unwrap(), [table.path().unwrap()]);
    }
}

#[test]
fn the_proof_finds_any_wrong_entry() {
    let model = RINGS.parse::<Tws>().unwrap().model;
    let split = Split::best(&model, &model.target).unwrap();
    let source = PatternTable::new(&model, model.target.clone(), split, Storage::Residues);
    let table = Store::in_memory().table(&*source).unwrap();
    let (layout, entries) = (source.layout().unwrap(), source.blueprint().entries);
    let check = |bytes: &[u8]| {
        check_entries(layout, Storage::Residues, bytes, entries, &Monitor::default())
    };
    check(table.payload()).unwrap();
    for entry in (0..entries as usize).step_by(entries as usize / 19) {
        let mut damaged = table.payload().to_vec();
        damaged[entry / 4] ^= 1 << (entry % 4 * 2);
        assert!(check(&damaged).unwrap_err().to_string().contains(&format!("entry {entry} ")));
    }
}

#[test]
fn a_damaged_recipe_is_another_table_or_none() {
    let model = RINGS.parse::<Tws>().unwrap().model;
    let split = Split::best(&model, &model.target).unwrap();
    let whole =
        PatternTable::new(&model, model.target.clone(), split, Storage::Residues).blueprint();
    for at in 0..whole.recipe.len() {
        for replacement in ["", "0", "9", "?", "\n"] {
            let mut damaged = whole.recipe.clone();
            damaged.replace_range(at..=at, replacement);
            let read = recipe::read(&damaged).map(|table| table.blueprint());
            assert!(read.is_none_or(|read| read.recipe != whole.recipe || read == whole));
        }
    }
}
