//! Sliding tiles.

use std::path::Path;

use patdb::Table;
use serde_json::{Value, json};

use crate::support::{Sandbox, cases, column, tsv_rows};

const PAPERS: [&str; 2] = ["--goal", "blank-first"];
/// Small tables that the batched search reads.
const SMALL: &str = "zero-aware(max(6-6-3,reflect(6-6-3)))";

fn counts(line: &Value) -> Vec<u64> {
    serde_json::from_value(line["counts"].clone()).unwrap()
}

#[test]
fn the_samples_are_solved_and_their_solutions_replay() {
    let sandbox = Sandbox::new();
    for (puzzle, lengths) in [
        ("8-puzzle", json!([23, 25, 19, 18, 22, 23, 21, 22, 20, 27, 31])),
        ("15-puzzle", json!([57, 54, 43, 52, 62, 49, 60, 58, 15, 30])),
    ] {
        let answers = sandbox.json(&["solve", puzzle, &format!("data/tiles/{puzzle}.txt")], "");
        assert_eq!(column(&answers, "length"), lengths);
    }
    let board = "4 1 3/7 2 6/_ 5 8";
    let answer = sandbox.run(&["solve", "tiles:3x3", "--state", board], "");
    assert_eq!(answer.says("the goal is blank-last").stdout, "UURDDR (6 moves)\n");
    let end = sandbox.json(&["apply", "tiles:3x3", answer.stdout.trim(), "--state", board], "");
    assert_eq!(end, [json!({"state": "1 2 3 4 5 6 7 8 0", "solved": true, "length": 6})]);
    sandbox.run(&["apply", "tiles:3x3", "UD D"], "").exits(2).says("move 3, D");
}

#[test]
fn every_way_of_writing_a_board_reads_alike() {
    let boards = [
        "1 2 3 4 5 6 0 8 9 10 7 11",
        "1 2 3 4\n5 6 _ 8\n9 10 7 11",
        "[[1, 2, 3, 4], [5, 6, 12, 8], [9, 10, 7, 11]]",
        "[[1,2,3,4],\n [5,6,0,8],\n [9,10,7,11]]",
        "1 2 3 4/5 6 X 8/9 10 7 11",
        "17  1 2 3 4 5 6 0 8 9 10 7 11",
        "+---+---+---+---+\n| 1 | 2 | 3 | 4 |\n| 5 | 6 | x | 8 |\n| 9 | 10 | 7 | 11 |",
    ];
    for board in boards {
        let answers = Sandbox::new().json(&["solve", "tiles:4x3", "-H", "manhattan"], board);
        assert_eq!(column(&answers, "solution"), json!(["DR"]), "{board}");
    }
}

#[test]
fn a_bad_board_is_refused_with_its_cause() {
    for (board, cause) in [
        ("1 2 3\n4 5 6\n7 8 9\n10 11 0", "use tiles:3x4"),
        ("[[1,2,3],[4,5,6],[7,8,9],[10,11,0]]", "use tiles:3x4"),
        ("1 2 3 4 5 6\n7 8 9 10 11 0", "rows of 4, 4, 4"),
        ("1 2 3 4 5 5 7 8 9 10 11 0", "tile 5 appears more than once, and tile 6 is missing"),
        ("1 2 3 4 5 6 7 8 9 10 12 0", "the blank appears more than once"),
        ("1 2 3 4 5 6 7 8 9 10 13 0", "`13` is no tile"),
    ] {
        Sandbox::new().run(&["solve", "tiles:4x3"], board).exits(2).says(cause);
    }
}

#[test]
fn wrong_parity_names_the_other_goal_and_builds_nothing() {
    let sandbox = Sandbox::new();
    let board = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15";
    sandbox.run(&["solve", "15-puzzle"], board).exits(1).says("--goal blank-first");
    let swapped = sandbox.run(&["solve", "8-puzzle", "--goal", "blank-last"], "213456780");
    assert!(!format!("{:?}", swapped.exits(1).says("parity")).contains("blank-first"));
    assert!(!sandbox.path("tables").exists());
}

#[test]
fn what_cannot_be_done_is_refused() {
    let refusals: [(&[&str], &str); 13] = [
        (&["tiles:1000x1000"], "100 in all"),
        (&["tiles:99999999999999999999x2"], "100 in all"),
        (&["tiles:1x5"], "at least 2"),
        (&["24-puzzle", "-H", "pdb(1-14)"], "14 tiles is too large"),
        (&["15-puzzle", "-H", "sum(pdb(1-7),pdb(7-12))"], "tile 7 twice"),
        (&["15-puzzle", "-H", "sum(pdb(1-3),manhattan)"], "tiles 1-3 twice"),
        (&["15-puzzle", "-H", "sum(pdb(2),reflect(pdb(5)))"], "tile 2 twice"),
        (&["15-puzzle", "-H", "sum(7-8,reflect(7-8))"], "overlap"),
        (&["15-puzzle", "-H", "pdb(0-3)"], "from 1 to 15"),
        (&["15-puzzle", "-H", "6-6-6-6"], "tiles:5x5"),
        (&["tiles:4x3", "-H", "reflect(pdb(1-3))"], "square"),
        (&["8-puzzle", "--goal", "102345678", "-H", "reflect(pdb(1))"], "diagonal"),
        (&["8-puzzle", "--goal", "blank"], "blank-last, blank-first or a whole board"),
    ];
    for (arguments, reason) in refusals {
        Sandbox::new().run(&[&["generate"], arguments].concat(), "").exits(2).says(reason);
    }
}

#[test]
fn the_census_has_the_known_counts() {
    let sandbox = Sandbox::new();
    let census =
        |arguments: &[&str]| sandbox.json(&[&["census"], arguments].concat(), "").remove(0);
    let eight = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert_eq!(census(&["8-puzzle"]), json!({"counts": eight, "complete": true}));
    for depth in [9, 20] {
        let part = census(&["8-puzzle", "--max-depth", &depth.to_string()]);
        assert_eq!(part, json!({"counts": eight[..=depth], "complete": false}));
    }
    let ten = counts(&census(&["tiles:5x2"]));
    assert_eq!((ten.iter().sum::<u64>(), ten.len() - 1), (1_814_400, 55));
    assert_eq!(counts(&census(&["tiles:2x2"])), [1, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn scrambles_are_pinned_and_as_deep_as_asked() {
    let sandbox = Sandbox::new();
    let scramble =
        |arguments: &[&str]| sandbox.run(&[&["scramble"], arguments].concat(), "").stdout;
    assert_eq!(scramble(&["15-puzzle", "--seed", "1"]), "3 8 2 7 6 12 1 11 5 14 13 4 9 0 10 15\n");
    let lengths = |puzzle: &[&str], how: &[&str]| {
        let boards = scramble(&[puzzle, how, &["--seed", "2", "--count", "2"]].concat());
        column(
            &sandbox.json(&[&["solve", "-H", "linear-conflict"], puzzle].concat(), boards),
            "length",
        )
    };
    assert_eq!(lengths(&["8-puzzle"], &["--hardest"]), json!([31, 31]));
    assert_eq!(lengths(&["tiles:4x2", "--goal", "31027465"], &["--depth", "30"]), json!([30, 30]));
    assert_eq!(lengths(&["tiles:5x2"], &["--depth", "54"]), json!([54, 54]));
    assert_eq!(lengths(&["24-puzzle"], &["--depth", "25"]), json!([25, 25]));
    sandbox.run(&["scramble", "8-puzzle", "--depth", "50"], "").exits(2).says("hardest need 31");
    sandbox.run(&["scramble", "15-puzzle", "--depth", "81"], "").exits(2).says("hardest need 80");
    sandbox.run(&["scramble", "15-puzzle", "--hardest"], "").exits(2);
}

#[test]
fn the_classic_table_of_seven_tiles_has_the_known_counts() {
    let tables = Sandbox::new()
        .json(&[&["generate", "15-puzzle", "-H", "pdb(1-7)"][..], &PAPERS].concat(), "");
    let expected = [
        1, 2, 6, 24, 95, 311, 904, 2392, 6056, 15_091, 36_696, 84_265, 181_968, 368_821, 699_428,
        1_236_038, 2_030_914, 3_100_164, 4_385_247, 5_727_394, 6_865_358, 7_483_204, 7_345_188,
        6_424_533, 4_955_682, 3_330_386, 1_922_268, 935_172, 371_883, 116_971, 26_821, 4025, 285,
        7,
    ];
    assert_eq!(counts(&tables[0]), expected);
}

#[test]
fn each_layout_keeps_its_bytes_and_is_proved() {
    let sandbox = Sandbox::new();
    let layouts = [
        ("pdb(1-3,5,8)", 0x5236_189c_2687_d7e5),
        ("zero-aware(pdb(1-3,5,8))", 0x3138_d1ef_9258_a84c),
        ("zero-aware(pdb(2,7))", 0xab69_685e_62ef_7ead),
        ("compress(zero-aware(pdb(1-3,5,8)),3)", 0xe222_dc43_908a_d40d),
    ];
    let hash = |(spec, _): (&str, u64)| {
        let tables = sandbox.json(&["generate", "tiles:4x3", "-H", spec], "");
        let table = Table::open(Path::new(tables[0]["path"].as_str().unwrap())).unwrap();
        xxhash_rust::xxh3::xxh3_64(table.payload())
    };
    assert_eq!(layouts.map(hash), layouts.map(|(_, pinned)| pinned));
    let verdicts = sandbox.json(&["tables", "verify", "--prove"], "");
    assert_eq!(column(&verdicts, "status"), json!(vec!["proved"; 4]));
}

#[test]
fn reflections_and_both_standard_goals_share_their_tables() {
    let sandbox = Sandbox::new();
    for goal in ["blank-first", "blank-last"] {
        sandbox.json(
            &["generate", "15-puzzle", "--goal", goal, "-H", "max(5-5-5,reflect(5-5-5))"],
            "",
        );
    }
    assert_eq!(column(&sandbox.json(&["tables", "list"], ""), "entries"), json!(vec![524_160; 3]));
}

#[test]
fn the_batched_search_counts_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let generated = |threads| {
        let arguments =
            ["solve", "15-puzzle", "data/tiles/15-puzzle.txt", "-H", SMALL, "--threads", threads];
        let answers = sandbox.json(&arguments, "");
        (column(&answers, "generated"), column(&answers, "solution"))
    };
    let alone = generated("1");
    assert_eq!(
        alone.0,
        json!([135_550, 269_677, 31_945, 37_446, 328_187, 15_297, 263_606, 371_167, 44, 359])
    );
    assert_eq!(generated("3"), alone);
}

/// Solves the boards of a file of cases, or those named, and checks their lengths.
fn solve_cases(puzzle: &str, file: &str, names: &[&str], spec: &str) -> Vec<Value> {
    let mut rows = tsv_rows(&cases().join("tiles").join(file));
    rows.retain(|row| names.is_empty() || names.contains(&&*row[0]));
    let cells = if puzzle == "15-puzzle" { 16 } else { 25 };
    let input: Vec<String> = rows.iter().map(|row| row[..=cells].join(" ")).collect();
    let arguments = [&["solve", puzzle, "-H", spec][..], &PAPERS].concat();
    let answers = Sandbox::new().json(&arguments, input.join("\n"));
    let lengths: Value = rows.iter().map(|row| row[cells + 1].parse::<u64>().unwrap()).collect();
    assert_eq!(column(&answers, "length"), lengths);
    answers
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_of_korfs_hundred_have_their_lengths() {
    let answers = solve_cases("15-puzzle", "korf100.tsv", &[], SMALL);
    assert_eq!(answers.iter().map(|line| line["length"].as_u64().unwrap()).sum::<u64>(), 5305);
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_under_manhattan_generate_the_nodes_that_korf_counted() {
    let answers = solve_cases("15-puzzle", "korf100.tsv", &["12", "79"], "manhattan");
    assert_eq!(column(&answers, "generated"), json!([546_344, 540_860]));
}

#[test]
#[ignore = "needs PATDB_CASES, and takes a minute"]
fn the_hard_cases_have_their_lengths_and_counts() {
    // `solve` stops once a beam's solution is proved, short of this whole search of board 7.
    let seventh = solve_cases("15-puzzle", "korf100.tsv", &["7"], "manhattan");
    assert!(seventh[0]["generated"].as_u64().unwrap() < 387_138_094);
    // `compare` makes Korf's whole search.
    let board = tsv_rows(&cases().join("tiles/korf100.tsv"))[0][1..=16].join(" ");
    let arguments =
        [&["compare", "15-puzzle", "-", "-H", "manhattan", "--per=instance"][..], &PAPERS];
    assert_eq!(Sandbox::new().json(&arguments.concat(), board)[0]["generated"], 276_361_933);
    solve_cases("15-puzzle", "fifteen80.tsv", &[], "pdb");
    solve_cases("24-puzzle", "korf50-24.tsv", &["38", "40"], "pdb");
}

#[test]
#[ignore = "takes half a minute and a gigabyte"]
fn the_large_spaces_have_the_known_counts() {
    let sandbox = Sandbox::new();
    let twelve = counts(&sandbox.json(&["census", "tiles:4x3"], "")[0]);
    assert_eq!((twelve.iter().sum::<u64>(), &twelve[53..]), (239_500_800, &[18][..]));

    let arguments = [&["generate", "15-puzzle", "-H", "pdb(8-15)"][..], &PAPERS].concat();
    let eight = counts(&sandbox.json(&arguments, "")[0]);
    assert_eq!((eight.iter().sum::<u64>(), &eight[38..]), (518_918_400, &[17][..]));
    let total: u64 = eight.iter().zip(0..).map(|(count, distance)| count * distance).sum();
    assert_eq!(format!("{:.4}", total as f64 / 518_918_400.0), "23.9728");
}
