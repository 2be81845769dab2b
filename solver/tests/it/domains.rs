//! Pancakes, burnt pancakes, Top-Spin and the Towers of Hanoi, held to the published figures.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, cases, column, tsv_rows, words};

fn run(sandbox: &Sandbox, line: &str, input: &str) -> Run {
    sandbox.run(&words(line), input)
}

fn json(sandbox: &Sandbox, line: &str, input: &str) -> Vec<Value> {
    sandbox.json(&words(line), input)
}

#[test]
fn the_censuses_are_the_published_ones() {
    let sandbox = Sandbox::new();
    for (puzzle, counts) in [
        ("pancake:8", "1 7 42 251 1191 4281 10561 15011 8520 455"),
        ("pancake:10", "1 9 72 575 3963 22825 106461 377863 919365 1309756 814678 73232"),
        (
            "burnt-pancake:7",
            "1 7 42 252 1386 6230 24024 71568 159326 222995 136301 21951 1021 15 1",
        ),
        ("topspin:9", "1 9 63 378 1941 7011 9187 1550 20"),
        ("topspin:10", "1 10 75 520 3380 19540 79165 164671 94320 1198"),
    ] {
        let counts: Value = counts.split(' ').map(|it| it.parse::<u64>().unwrap()).collect();
        assert_eq!(
            json(&sandbox, &format!("census {puzzle}"), "")[0]["counts"],
            counts,
            "{puzzle}"
        );
    }
}

/// A ring of an odd size reaches half of its orders, and one of an even size all.
#[test]
fn parity_is_all_that_makes_a_ring_unsolvable() {
    let sandbox = Sandbox::new();
    for (size, states) in [(6, 120), (7, 360), (8, 5040)] {
        let census = &json(&sandbox, &format!("census topspin:{size}"), "")[0]["counts"];
        assert_eq!(
            census.as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>(),
            states
        );
    }
    run(&sandbox, "solve topspin:7", "2 1 3 4 5 6 7").exits(1).says("odd size");
    let rings = run(&sandbox, "scramble topspin:7 --count 30 --seed 1", "").stdout;
    run(&sandbox, "solve topspin:7", &rings).exits(0);
}

/// The numbers of Frame and Stewart (OEIS A007664). With 20K, no table has all the discs from 8 on.
#[test]
fn a_tower_takes_the_published_number_of_moves() {
    let sandbox = Sandbox::new();
    for (discs, moves) in (5..).zip([13, 17, 25, 33, 41, 49, 65]) {
        for memory in ["256M", "64M -H pdb(20K)"] {
            let line = format!("solve hanoi:{discs} --memory {memory}");
            assert_eq!(json(&sandbox, &line, &"1".repeat(discs))[0]["length"], moves, "{line}");
        }
    }
    let [table, states] =
        ["", " --max-depth 99"].map(|it| json(&sandbox, &format!("census hanoi:6{it}"), ""));
    assert_eq!(table, states);
    run(&sandbox, "eval hanoi:5 -H sum(pdb(1-3),pdb(3-5))", "").exits(2).says("disc 3 twice");
    run(&sandbox, "tables verify --prove", "").exits(0).says("proved");
}

/// An independent IDA* gave a mean h of 18.12 and a mean length of 18.82, on 1,000 stacks of its own.
#[test]
fn the_gap_heuristic_is_as_strong_as_measured_elsewhere() {
    let line = "compare pancake:20 -H gap --random 1000 --seed 1 --timeout 1";
    let row = &json(&Sandbox::new(), line, "")[0];
    let is_near =
        |field: &str, figure: f64, margin| (row[field].as_f64().unwrap() - figure).abs() < margin;
    assert!(is_near("mean_h", 18.12, 0.2) && is_near("mean_length", 18.82, 0.2), "{row}");
    assert!(is_near("mean_generated", 17_032.0, 6_000.0), "{row}");
}

#[test]
fn gaps_are_the_default_and_never_overestimate() {
    let sandbox = Sandbox::new();
    for puzzle in ["pancake:7", "burnt-pancake:5"] {
        let stacks = run(&sandbox, &format!("scramble {puzzle} --count 300 --seed 1"), "").stdout;
        let [gaps, exact] =
            ["", " -H pdb"].map(|it| json(&sandbox, &format!("solve {puzzle}{it}"), &stacks));
        assert_eq!(column(&gaps, "length"), column(&exact, "length"));
        assert_eq!(gaps[0]["heuristic"], "gap");
    }
    assert_eq!(
        column(&json(&sandbox, "eval burnt-pancake:3", "-2 -1 3\n2 1 3"), "h"),
        json!([1, 2])
    );
}

#[test]
fn states_and_moves_are_read_as_people_write_them() {
    let sandbox = Sandbox::new();
    let stacks = "3 1 2 4\n[2, 0, 1, 3]\n3124\nmine: 3,1,2,4\n";
    assert_eq!(
        column(&json(&sandbox, "solve pancake:4", stacks), "solution"),
        json!(vec!["3 2"; 4])
    );
    run(&sandbox, "solve pancake:4", "5 3 1 2 4").exits(2);
    run(&sandbox, "solve pancake:4", "3 1 1 4").exits(2).says("2 is missing");
    run(&sandbox, "solve pancake:4", "state,goal\n3124,4321").exits(2).says("another goal");
    run(&sandbox, "solve pancake:61", "").exits(2).says("from 2 to 60");
    sandbox
        .run(&["solve", "burnt-pancake:3", "--state", "-2 −1 3"], "")
        .exits(0)
        .says("2 (1 move)");
    sandbox.run(&["apply", "topspin:6", "5"], "").exits(0).says("6 5 3 4 2 1");
    sandbox.run(&["apply", "hanoi:2", "1>2 1->4, 24", "--state", "1 1"], "").says("solved after 3");
    sandbox.run(&["apply", "hanoi:2", "1>2 1>2", "--state", "11"], "").exits(2).says("smaller one");
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_of_the_literatures_puzzles_have_their_lengths() {
    let (sandbox, rows) = (Sandbox::new(), tsv_rows(&cases().join("domains.tsv")));
    assert!(rows.len() >= 24);
    for row in rows {
        for method in ["optimal", "astar", "bidirectional"] {
            let answers = json(&sandbox, &format!("solve {} --method {method}", row[0]), &row[1]);
            assert_eq!(answers[0]["length"].to_string(), row[2], "{row:?} by {method}");
        }
    }
}

#[test]
fn a_burnt_side_that_is_marked_another_way_is_refused_and_quotes_are_not() {
    let sandbox = Sandbox::new();
    let solve = |stack| sandbox.run(&["solve", "burnt-pancake:3", "--format", "json"], stack);
    for stack in ["1' 2' 3'", "1' 2 3", "1 2 3’", "1 (2) 3", "a: 1',2,3", "(1) 2 3"] {
        solve(stack).exits(2).says("write a minus");
    }
    for stack in
        ["'-1 2 3'", "['-1', '2', '3']", "(-1, 2, 3)", "Bob's: -1 2 3", "(7) -1 2 3", "- -1 2 3"]
    {
        assert_eq!(solve(stack).exits(0).json()[0]["solution"], "1", "{stack}");
    }
}
