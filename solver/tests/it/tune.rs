//! `patdb tune`, and the tables that `pdb` chooses. How far a search gets depends on the machine, so
//! these hold it only to what its first tries give.

use serde_json::Value;

use crate::support::{Sandbox, words};

const BY_HAND: &str =
    "max(pdb(PANCAKE:8-12),pdb(PANCAKE:3-7),pdb(PANCAKE:1-2,10-12),pdb(PANCAKE:5-9))";

/// The second heuristic's nodes over the first's, on random instances.
fn ratio(sandbox: &Sandbox, puzzle: &str, memory: &str, [first, second]: [&str; 2]) -> f64 {
    let line = format!(
        "compare {puzzle} --memory {memory} -H {first} -H {second} --random 60 --seed 9 --per instance"
    );
    let rows = sandbox.json(&words(&line), "");
    let total =
        |rows: &[Value]| rows.iter().filter_map(|row| row["generated"].as_f64()).sum::<f64>();
    total(&rows[60..]) / total(&rows[..60])
}

#[test]
fn pdb_fills_its_memory_as_well_as_a_choice_by_hand() {
    assert!(ratio(&Sandbox::new(), "pancake:12", "200K", [BY_HAND, "pdb"]) <= 1.0);
}

#[test]
fn the_tuned_spec_fits_and_is_no_worse_than_pdb_on_other_instances() {
    let sandbox = Sandbox::new();
    for (puzzle, memory, bytes, most) in [
        ("pancake:9", "8K", 8 << 10, 0.5),
        ("topspin:10", "10K", 10 << 10, 1.1),
        ("8-puzzle", "2K", 2 << 10, 1.1),
        ("rotation", "20K", 20 << 10, 1.1),
    ] {
        let best = &sandbox
            .json(&["tune", puzzle, "--memory", memory, "--timeout", "2", "--seed", "1"], "")[0];
        assert!(
            best["bytes"].as_u64().unwrap() <= bytes && best["predicted"].as_f64().unwrap() >= 1.0
        );
        let ratio = ratio(&sandbox, puzzle, memory, ["pdb", best["heuristic"].as_str().unwrap()]);
        assert!(ratio <= most, "{best}: {ratio}");
    }
}

#[test]
fn it_takes_the_users_instances_and_stores_only_the_tables_of_pdb() {
    let sandbox = Sandbox::new();
    let arguments = ["tune", "hanoi:7", "-", "--memory", "600B", "--timeout", "1", "--seed", "1"];
    sandbox.run(&arguments, "1111111\n1234123\n").exits(0).says("sum(pdb(").says("pdb");
    assert_eq!(sandbox.json(&["tables", "list"], "").len(), 2);
    sandbox.run(&arguments, "1111111\n12345\n").exits(2).says("line 2");
    sandbox.run(&["tune", "rotation", "--seed", "1"], "").exits(0).says("This is pdb");
}

#[test]
fn a_formula_is_tried_however_short_the_time() {
    let arguments = ["tune", "pancake:14", "--memory", "20K", "--timeout", "0", "--seed", "1"];
    assert_eq!(Sandbox::new().json(&arguments, "")[0]["heuristic"], "gap");
}
