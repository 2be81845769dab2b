//! A small table of each index scheme and encoding, as a release wrote it. The cube's symmetry
//! tables have no small member, so their unit tests pin a hash instead.

use std::fs;

use crate::support::{Sandbox, root};

/// Each file in `tests/golden`, and the puzzle and heuristic that it is the table of.
const TABLES: [[&str; 3]; 7] = [
    ["rotation", "rotation", "pdb(4-12)"],
    ["rotation-compressed", "rotation", "compress(pdb,1000)"],
    ["cube-pieces", "cube", "pdb(UF,UFR)"],
    ["tiles-classic", "8-puzzle", "pdb(1-3)"],
    ["tiles-zero-aware", "8-puzzle", "zero-aware(pdb(1-3))"],
    ["tws", "data/puzzles/2x2x2.tws", "pdb(CORNER:1-2)"],
    ["tws-compressed", "data/puzzles/2x2x2.tws", "compress(pdb(CORNER:1-2),2)"],
];

#[test]
fn golden_tables_are_proved_and_are_what_is_built_today() {
    let sandbox = Sandbox::new();
    for [name, puzzle, spec] in TABLES {
        let golden = format!("solver/tests/golden/{name}.patdb");
        assert_eq!(
            sandbox.json(&["tables", "verify", "--prove", &golden], "")[0]["status"],
            "proved"
        );
        let built = sandbox.json(&["generate", puzzle, "-H", spec], "");
        let built = fs::read(built[0]["path"].as_str().unwrap()).unwrap();
        assert!(built == fs::read(root().join(golden)).unwrap(), "{name}");
    }
}
