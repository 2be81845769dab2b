//! The promised flags, fields and exit statuses.

use serde_json::{Value, json};

use crate::rotation::{BLOCKS, EASY};
use crate::support::{Sandbox, column};

const HARD: &str = "112323233232111211122333";
const UNSOLVABLE: &str = "123412341234123412341234";

#[test]
fn json_and_csv_begin_with_the_promised_fields() {
    let sandbox = Sandbox::new();
    let solve = "index,name,status,length,solution,optimal,heuristic,generated,expanded,seconds,lower_bound,error,digit";
    let table = "path,puzzle,pattern,entries,bytes,counts";
    let promised: [(&[&str], &str); 11] = [
        (&["generate", "rotation"], table),
        (&["solve", "rotation"], solve),
        (&["solve", "rotation", "--all"], &format!("{solve},solutions")),
        (
            &["compare", "rotation", "-", "-H", "compress(pdb,2)"],
            "heuristic,bytes,mean_h,solved,generated,expanded,seconds",
        ),
        (&["eval", "rotation"], "index,name,heuristic,h"),
        (&["apply", "rotation", "A", "--state", EASY], "state,solved,length"),
        (&["scramble", "rotation"], "index,state"),
        (&["census", "cube", "--max-depth", "1"], "counts,complete"),
        (&["tables", "list"], table),
        (&["tables", "verify"], "path,status,error"),
        (&["heuristics", "rotation"], "heuristic,bytes,built"),
    ];
    for (arguments, fields) in promised {
        let lines = sandbox.json(arguments, EASY);
        let keys: Vec<_> = lines[0].as_object().unwrap().keys().cloned().collect();
        assert!((keys.join(",") + ",").starts_with(&format!("{fields},")), "{keys:?}");
        let csv = sandbox.run(&[arguments, &["--format", "csv"]].concat(), EASY);
        assert_eq!(csv.exits(0).stdout.lines().next().unwrap(), keys.join(","));
        assert_eq!(csv.stdout.lines().count(), lines.len() + 1);
    }
}

#[test]
fn the_gravest_status_decides_the_exit() {
    let sandbox = Sandbox::new();
    let (boards, statuses) =
        ([EASY, UNSOLVABLE, HARD, "1 2"], ["solved", "unsolvable", "limit", "invalid"]);
    for (count, code) in (1..).zip([0, 1, 4, 2]) {
        let arguments = ["solve", "rotation", "--max-depth", "5", "--format", "json"];
        let lines = sandbox.run(&arguments, boards[..count].join("\n")).exits(code).json();
        assert_eq!(column(&lines, "status"), json!(statuses[..count]));
    }
}

#[test]
fn each_limit_leaves_a_proved_lower_bound() {
    for limit in [["--max-depth", "6"], ["--max-nodes", "100000"], ["--timeout", "0.05"]] {
        for way in [["-H", "zero"], ["--method", "bfs"]] {
            let arguments = [&["solve", "rotation", "--format", "json"], &limit[..], &way].concat();
            let line = &Sandbox::new().run(&arguments, HARD).exits(4).json()[0];
            assert!((1..=13).contains(&line["lower_bound"].as_u64().unwrap()), "{line}");
            assert_eq!((&line["solution"], &line["optimal"]), (&Value::Null, &Value::Null));
        }
    }
    let arguments = ["solve", "rotation", "--method", "bfs", "--memory", "16K"];
    Sandbox::new().run(&arguments, HARD).exits(4).says("memory limit; a solution needs at least 5");
}

#[test]
fn answers_and_counts_are_the_same_on_any_thread_count() {
    let sandbox = Sandbox::new();
    let boards = sandbox.run(&["scramble", "rotation", "--count", "30", "--seed", "3"], "").stdout;
    let [one, two, five] = ["1", "2", "5"].map(|threads| {
        let arguments = ["solve", "rotation", "-H", "misplaced", "--max-nodes", "700000"];
        let run = sandbox
            .run(&[&arguments[..], &["--threads", threads, "--format", "json"]].concat(), &boards);
        ["index", "solution", "generated", "expanded"]
            .map(|field| column(&run.exits(4).json(), field))
    });
    assert!(one == two && two == five, "{one:?}\n{two:?}\n{five:?}");
}

#[test]
fn shards_keep_their_indexes() {
    let sandbox = Sandbox::new();
    let input = [EASY, BLOCKS, EASY, BLOCKS, EASY].join("\n");
    let indexes =
        |shard| column(&sandbox.json(&["solve", "rotation", "--shard", shard], &input), "index");
    assert_eq!(["1/2", "2/2", "6/6"].map(indexes), [json!([1, 3, 5]), json!([2, 4]), json!([])]);
}

#[test]
fn bad_usage_is_refused_by_name() {
    let refusals: [(&[&str], &str); 15] = [
        (&["solve", "chess"], "no puzzle `chess`"),
        (&["solve", "rotation", "--goal", "blank-first"], "--goal does not apply"),
        (&["solve", "rotation", "--memory", "512"], "512M"),
        (&["solve", "rotation", "-H", "pdb(0-23)", "--memory", "1K"], "359 KiB"),
        (&["solve", "rotation", "--shard", "0/2"], "I from 1"),
        (&["solve", "rotation", "--timeout=-1"], "seconds"),
        (&["solve", "rotation", "--method", "corners-first"], "no method corners-first"),
        (&["solve", "rotation", "--method", "bfs", "-H", "pdb"], "cannot go with"),
        (&["solve", "rotation", "--show", "--format", "json"], "text only"),
        (
            &["eval", "rotation", "-H", "max(pdb,misplacd)"],
            "\n  max(pdb,misplacd)\n          ^^^^^^^^",
        ),
        (&["eval", "rotation", "-H", "sum(pdb,zero)"], "would overestimate"),
        (&["eval", "rotation", "-H", "compress(misplaced,2)"], "only a table"),
        (&["eval", "rotation", "-H", "pdb(0-24)"], "`24` is no cell"),
        (&["eval", "rotation", "-H", "max(pdb"], "expected `)`"),
        (&["apply", "rotation", "A"], "--state"),
    ];
    for (arguments, says) in refusals {
        assert_eq!(Sandbox::new().run(arguments, "").exits(2).says(says).stdout, "");
    }
}

#[test]
fn padding_is_not_shown_as_entries() {
    let (sandbox, arguments) =
        (Sandbox::new(), ["generate", "data/puzzles/2x2x2.tws", "-H", "pdb(CORNER:1)"]);
    let table = &sandbox.json(&arguments, "")[0];
    assert_eq!(table["used_entries"], 21);
    assert!(table["entries"].as_u64().unwrap() > 21);
    sandbox.run(&arguments, "").says(" 21 ");
}

#[test]
fn a_report_is_not_written_under_another_formats_name() {
    let sandbox = Sandbox::new();
    for (name, code) in
        [("x.svg", 2), ("x.PDF", 2), ("x.png", 2), ("x.csv", 2), ("x.json", 2), ("x", 0)]
    {
        let path = sandbox.path(name);
        let arguments = ["compare", "tiles:2x2", "--report", path.to_str().unwrap()];
        sandbox.run(&arguments, "").exits(code);
        assert_eq!(path.exists(), code == 0);
    }
}

#[test]
fn long_work_without_the_tables_names_the_command_that_stores_them() {
    let sandbox = Sandbox::new();
    let solve = |cubes: &str| sandbox.run(&["solve", "cube"], cubes);
    assert!(!solve("R U F").exits(0).stderr.contains("generate"));
    solve(&"R U2 F' L D B2 R' F U' L2 D' B\n".repeat(6)).exits(0).says("`patdb generate`");
}

#[test]
fn every_help_ends_with_an_example() {
    let commands = "generate,solve,compare,eval,apply,scramble,census,play,tables,tables list,\
                    tables info,tables verify,tables remove,heuristics,completions,";
    for command in commands.split(',') {
        let arguments: Vec<_> = command.split_whitespace().chain(["--help"]).collect();
        let help = Sandbox::new().run(&arguments, "");
        assert!(help.exits(0).stdout.lines().last().unwrap().starts_with("  patdb "), "{command}");
    }
    Sandbox::new().run(&["completions", "bash"], "").exits(0).says("--max-nodes");
}

#[test]
fn a_scripted_game() {
    let sandbox = Sandbox::new();
    let (saved, notes) = (sandbox.path("saved.txt"), sandbox.write("notes.txt", "precious"));
    let script = format!(
        "H\nundo\nA Z\nsave {}\nsave {notes}\nhint\nB\nreset\na\nsolve\nquit\nB\n",
        saved.display()
    );
    let run = sandbox.run(&["play", "rotation", "--state", EASY], script);
    run.exits(0).says("`Z` is no move").says("Hint: A starts").says("A shortest solution: C");
    assert!(run.stdout.ends_with("Solved, after 2 moves.\n"));
    assert_eq!(std::fs::read_to_string(saved).unwrap(), format!("{EASY}\n"));
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "precious");
}

#[test]
fn apply_checks_a_solution() {
    let lines = Sandbox::new().json(&["apply", "rotation", "AC", "--state", EASY], "");
    assert_eq!((&lines[0]["solved"], &lines[0]["length"]), (&json!(true), &json!(2)));
}

#[test]
fn apply_keeps_to_the_moves_that_are_allowed() {
    let sandbox = Sandbox::new();
    for puzzle in ["cube", "data/puzzles/2x2x2.tws"] {
        let apply = |moves| sandbox.run(&["apply", puzzle, moves, "--moves", "R,U2"], "");
        apply("R2 U2 R'").exits(0);
        apply("R F").exits(2).says("not among --moves");
        apply("U").exits(2).says("not among --moves");
    }
}
