//! The cube's tables and its optimal search.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, cases, column, tsv_rows};

const TWELVE_TURNS: &str = "R U2 F' L D B2 R' F U' L2 D' B";
const FOURTEEN_TURNS: &str = "R U2 F' L D B2 R' F U' L2 D' B R2 U";
const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

/// Runs `patdb COMMAND cube` with the smallest default table, which the tests share.
fn with_small_table(command: &str, arguments: &[&str], input: &str) -> Run {
    const TABLES: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cube-tables");
    /// An earlier run's tables came from other code.
    static FRESH: LazyLock<()> = LazyLock::new(|| drop(std::fs::remove_dir_all(TABLES)));
    LazyLock::force(&FRESH);
    let common = [command, "cube", "-H", "pdb(32M)", "--format", "json", "--tables", TABLES];
    Sandbox::new().run(&[&common, arguments].concat(), input)
}

fn solve(arguments: &[&str], input: &str) -> Vec<Value> {
    with_small_table("solve", arguments, input).exits(0).json()
}

/// The cubes of a file of cases that need at most so many moves, and their lengths.
fn known_cubes(name: &str, longest: u64) -> (String, Value) {
    let mut rows = tsv_rows(&cases().join("cube").join(name));
    let length = |row: &Vec<String>| row[1].parse::<u64>().unwrap();
    rows.retain(|row| length(row) <= longest);
    let facelets: Vec<&str> = rows.iter().map(|row| &*row[0]).collect();
    (facelets.join("\n"), rows.iter().map(length).collect())
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_of_up_to_15_moves_have_their_known_lengths() {
    let (cubes, lengths) = known_cubes("optimal.tsv", 15);
    assert_eq!(column(&solve(&[], &cubes), "length"), lengths);
}

#[test]
#[ignore = "needs PATDB_CASES, builds a table of 2 GiB, and takes minutes"]
fn all_known_cubes_have_their_known_lengths() {
    let sandbox = Sandbox::new();
    for name in ["optimal.tsv", "korf10.tsv"] {
        let (cubes, lengths) = known_cubes(name, 20);
        let answers = sandbox.json(&["solve", "cube", "--memory", "2G"], cubes);
        assert_eq!(column(&answers, "length"), lengths, "{name}");
    }
}

#[test]
fn korfs_tables_have_the_published_counts() {
    let sandbox = Sandbox::new();
    let spec = "max(pdb(corners),pdb(UB,UF,UR,DR,FR,BR))";
    let tables = sandbox.json(&["generate", "cube", "-H", spec], "");
    let corners = [
        1, 18, 243, 2874, 28_000, 205_416, 1_168_516, 5_402_628, 20_776_176, 45_391_616,
        15_139_616, 64_736,
    ];
    let edges =
        [1, 15, 182, 2208, 25_329, 258_827, 2_165_560, 12_222_708, 24_596_752, 3_305_973, 365];
    assert_eq!(column(&tables, "counts"), json!([corners, edges]));
    assert_eq!(column(&tables, "entries"), json!([88_179_840, 42_577_920]));
    let answers = sandbox.json(&["solve", "cube", "-H", spec], "R U2 F' L D B2 R' F U' L2");
    assert_eq!(answers[0]["length"], 10);
}

#[test]
fn the_answer_and_the_counts_do_not_depend_on_the_threads() {
    let [one, three] = ["1", "3"].map(|threads| solve(&["--threads", threads], FOURTEEN_TURNS));
    assert_eq!((&one[0]["length"], &one[0]["optimal"]), (&json!(14), &json!(true)));
    for field in ["solution", "generated", "expanded"] {
        assert_eq!(one[0][field], three[0][field], "{field}");
    }
}

#[test]
fn the_table_does_not_depend_on_the_threads() {
    let [one, three] = ["1", "3"].map(|threads| {
        let sandbox = Sandbox::new();
        let tables =
            sandbox.json(&["generate", "cube", "--memory", "32M", "--threads", threads], "");
        std::fs::read(tables[0]["path"].as_str().unwrap()).unwrap()
    });
    assert!(one == three);
}

#[test]
fn a_short_scramble_does_not_wait_for_the_default_table() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["solve", "cube"], "R U F'")[0]["solution"], "F U' R'");
    assert!(sandbox.json(&["tables", "list"], "").is_empty());
    assert_eq!(sandbox.json(&["solve", "cube"], TWELVE_TURNS)[0]["length"], 12);
    assert_eq!(column(&sandbox.json(&["tables", "list"], ""), "bytes"), json!([800_768]));
}

#[test]
fn a_limit_reports_the_proved_lower_bound() {
    let deep = &with_small_table("solve", &["--max-depth", "14"], SUPERFLIP).exits(4).json()[0];
    assert_eq!((&deep["status"], &deep["lower_bound"]), (&json!("limit"), &json!(15)));
    let slow = &with_small_table("solve", &["--timeout", "0.2"], SUPERFLIP).exits(4).json()[0];
    assert!((1..=20).contains(&slow["lower_bound"].as_u64().unwrap()), "{slow}");
}

#[test]
fn all_solutions_come_in_every_spelling() {
    let answers = solve(&["--all"], "U D R\nR2 U2 R2 U2 R2 U2");
    assert_eq!(answers[0]["solutions"], json!(["R' D' U'", "R' U' D'"]));
    let swaps = answers[1]["solutions"].as_array().unwrap();
    assert_eq!(swaps.len(), 8);
    assert!(swaps.contains(&json!("U2 R2 U2 R2 U2 R2")));
}

#[test]
fn an_estimate_sees_flips_that_the_small_table_leaves_out() {
    let two_flips = "R F U' R2 U2 R F' R' F U2 R2 U F' R'";
    let estimates = with_small_table("eval", &[], &format!("U\n{two_flips}")).exits(0).json();
    assert_eq!(estimates[0]["h"], 1);
    assert!(estimates[1]["h"].as_u64().unwrap() >= 7, "{estimates:?}");
}

#[test]
fn tables_of_pieces_are_proved_from_their_recipes() {
    let sandbox = Sandbox::new();
    sandbox.json(&["generate", "cube", "-H", "max(pdb(UF,UFR),compress(pdb(UF,DR,BL),5))"], "");
    let verdicts = sandbox.json(&["tables", "verify", "--prove"], "");
    assert_eq!(column(&verdicts, "status"), json!(["proved", "proved"]));
}

#[test]
fn bad_heuristics_are_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (spec, code, reason) in [
        ("sum(pdb(corners),pdb(UF))", 2, "overestimate"),
        ("pdb(UF,UD)", 2, "no piece"),
        ("pdb(8M)", 2, "allow 32M"),
        ("compress(pdb,2)", 2, "packed already"),
        ("pdb(corners,edges)", 3, "memory"),
    ] {
        sandbox.run(&["generate", "cube", "-H", spec], "").exits(code).says(reason);
    }
}

#[test]
fn a_list_of_all_six_faces_allows_nothing_else() {
    let sandbox = Sandbox::new();
    let run = |arguments: &[&str], input| {
        sandbox.run(&[arguments, &["--moves", "U,D,R,L,F,B"]].concat(), input)
    };
    for turn in ["M", "Rw", "x"] {
        run(&["apply", "cube", turn], "").exits(2).says("not among --moves U,D,R,L,F,B");
    }
    run(&["apply", "cube", "U D' R2"], "").exits(0);
    run(&["play", "cube", "--state", "R"], "M\nR'").says("not among").says("Solved, after 1 move");
    run(&["solve", "cube", "--method", "corners-first"], "R").exits(2);
    let sequences = "solver/src/puzzles/cube/corners_first/sequences.txt";
    run(&["play", "cube", "--sequences", sequences], "").exits(2).says("--sequences does not");
}

#[test]
fn a_list_of_all_six_faces_keeps_the_cubes_own_search_and_seeds() {
    let listed = ["--moves", "U,D,R,L,F,B"];
    let [usual, with_list] = [&[][..], &listed].map(|moves| solve(moves, TWELVE_TURNS));
    for field in ["solution", "generated", "heuristic"] {
        assert_eq!(usual[0][field], with_list[0][field], "{field}");
    }
    let (sandbox, scramble) = (Sandbox::new(), ["scramble", "cube", "--seed", "1"]);
    assert_eq!(sandbox.json(&[&scramble[..], &listed].concat(), ""), sandbox.json(&scramble, ""));
}

/// H48 reads 0 on both. Without the perimeter they generate 9,497,868 and 402,456 nodes.
#[test]
fn cubes_in_the_h48_group_are_searched_with_a_perimeter_on_any_threads() {
    let cubes = "U2 R2 B2 R2 L F2 U2 D2 B2 R' F2 L2\nU2 B2 L2 F2 L2 D2 F2 D2 L2";
    let [one, three] = ["1", "3"].map(|threads| solve(&["--threads", threads], cubes));
    assert_eq!(column(&one, "length"), json!([12, 9]));
    assert_eq!(column(&one, "generated"), json!([168_400, 10_022]));
    for field in ["solution", "generated", "expanded"] {
        assert_eq!(column(&one, field), column(&three, field), "{field}");
    }
}
