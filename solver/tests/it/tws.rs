//! Puzzles from `.tws` files.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::support::{Sandbox, cases, column, root, tsv_rows};

const POCKET: &str = "data/puzzles/2x2x2.tws";
const PYRAMINX: &str = "data/puzzles/pyraminx.tws";
const TOP_SPIN: &str = "data/puzzles/top-spin.tws";

fn counts(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[&["census"], arguments].concat(), "").remove(0)
}

fn pancakes(count: usize) -> String {
    let mut text = format!("Set P {count} 1\nSolved\nEnd\n");
    for flipped in 2..=count {
        let slots = (1..=flipped).rev().chain(flipped + 1..=count).map(|slot| slot.to_string());
        writeln!(text, "Move {flipped}F\nP\n{}\nEnd", slots.collect::<Vec<_>>().join(" ")).unwrap();
    }
    text
}

#[test]
fn our_definitions_have_the_known_depths() {
    let sandbox = Sandbox::new();
    for (puzzle, expected) in [
        (POCKET, "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644"),
        (PYRAMINX, "1 8 48 288 1728 9896 51808 220111 480467 166276 2457 32"),
        (
            "data/puzzles/pancakes.tws",
            "1 9 72 575 3963 22825 106461 377863 919365 1309756 814678 73232",
        ),
        (
            &sandbox.write("eleven.tws", pancakes(11)),
            "1 10 90 809 6429 43891 252737 1174766 4126515 9981073 14250471 9123648 956354 6",
        ),
    ] {
        assert_eq!(
            counts(&sandbox, &[puzzle]),
            json!({"counts": numbers(expected), "complete": true})
        );
    }
    sandbox.run(&["heuristics", TOP_SPIN], "").exits(0).says("2,432,902,008,176,640,000 states");
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(' ').map(|number| number.parse().unwrap()).collect()
}

#[test]
fn options_change_what_is_counted() {
    let sandbox = Sandbox::new();
    let states = |options: &[&str]| -> u64 {
        let census = counts(&sandbox, &[&[POCKET], options].concat());
        census["counts"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum()
    };
    assert_eq!(states(&["--moves", "R,U"]), 29_160);
    assert_eq!(states(&["--moves", "R2,U2,F2"]), 24);
    assert_eq!(states(&["--only", "CORNER:1-2"]), 21 * 18);
    assert_eq!(states(&["--only", "CORNER.twist"]), 729);
    assert_eq!(states(&["--only", "CORNER.place"]), 5040);
    assert_eq!(states(&["--metric", "quarter", "--max-depth", "3"]), 1 + 6 + 27 + 120);
    sandbox.run(&["census", TOP_SPIN, "--memory", "1M"], "").exits(4);
}

#[test]
fn a_scramble_file_is_solved_without_storing_a_table() {
    let sandbox = Sandbox::new();
    let lines = sandbox.json(&["solve", POCKET, "data/puzzles/2x2x2.scr"], "");
    assert_eq!(column(&lines, "name"), json!(["sune", "two-swapped", "two-twisted", null]));
    assert_eq!(sandbox.json(&["tables", "list"], "").len(), 0);
    let exact = sandbox.json(&["eval", POCKET, "data/puzzles/2x2x2.scr", "-H", "pdb"], "");
    assert_eq!(column(&lines, "length"), column(&exact, "h"));
}

#[test]
fn bad_and_unsolvable_scrambles_keep_their_places() {
    let input = "R U\nR X\nScramble twisted\nCORNER\n1 2 3 4 5 6 7 8\n1 0 0 0 0 0 0 0\nEnd\n\
                 Scramble short\nCORNER\n1 2 3\nEnd\nScramble fixed\nCORNER\n7 2 3 4 5 6 1 8\nEnd\nF2";
    let run = Sandbox::new().run(&["solve", POCKET, "--format", "json"], input);
    let statuses = ["solved", "invalid", "unsolvable", "invalid", "unsolvable", "solved"];
    assert_eq!(column(&run.exits(2).json(), "status"), json!(statuses));
    run.says("`X` is not a move").says("off by 1 in sum").says("found 3 numbers, expected 8");
    run.says("cannot take the piece in slot 1 of CORNER");
}

#[test]
fn schreier_sims_refuses_what_no_simple_invariant_does() {
    let swapped = "Scramble swapped\nCORNER\n2 1 3 4 5 6 7 8\nEnd";
    Sandbox::new()
        .run(&["solve", POCKET, "--moves", "R,U"], swapped)
        .exits(1)
        .says("Schreier-Sims");
    let odd = "Scramble odd\nEDGE\n2 1 3 4 5 6\nEnd";
    Sandbox::new().run(&["solve", PYRAMINX], odd).exits(1).says("EDGE has odd permutation parity");
}

#[test]
fn only_the_named_pieces_are_solved() {
    let sandbox = Sandbox::new();
    let solve = |options: &[&str]| sandbox.run(&[&["solve", POCKET], options].concat(), "R U R' U");
    solve(&["--only", "CORNER:5-8"]).exits(0).says("R U2 R' (3 moves)");
    solve(&["--only", "CORNER:5-8", "-H", "pdb(CORNER:1)"]).exits(2).says("would overestimate");
    solve(&["--only", "EDGE"]).exits(2).says("SET is one of CORNER");
    solve(&["--moves", "R'"]).exits(2).says("write R for R'");
    solve(&["-H", "sum(pdb(CORNER:1),pdb(CORNER:2))"]).exits(2).says("use max");
}

#[test]
fn every_heuristic_and_thread_count_agrees() {
    let sandbox = Sandbox::new();
    let scrambles = sandbox.run(&["scramble", PYRAMINX, "--count", "4", "--seed", "1"], "").stdout;
    let solve =
        |options: &[&str]| sandbox.json(&[&["solve", PYRAMINX], options].concat(), &scrambles);
    let lengths = column(&solve(&["--method", "bfs"]), "length");
    for spec in
        ["pdb", "quick", "pdb(8K)", "compress(pdb(EDGE),2)", "max(pdb(EDGE.place),pdb(AXIAL))"]
    {
        let [one, two] = ["1", "2"].map(|threads| solve(&["-H", spec, "--threads", threads]));
        assert_eq!(column(&one, "length"), lengths, "{spec}");
        for field in ["solution", "generated"] {
            assert_eq!(column(&one, field), column(&two, field), "{spec}");
        }
    }
    let verdicts = sandbox.json(&["tables", "verify", "--prove"], "");
    assert!(verdicts.len() > 4 && verdicts.iter().all(|line| line["status"] == "proved"));
}

#[test]
fn a_changed_definition_gets_a_new_table_and_a_new_comment_does_not() {
    let sandbox = Sandbox::new();
    let path = |text: String| {
        let puzzle = sandbox.write("stack.tws", text);
        sandbox.json(&["generate", &puzzle], "")[0]["path"].clone()
    };
    assert_eq!(
        path(pancakes(5)),
        path(format!("# Five.\r\n{}", pancakes(5).replace('\n', "\r\n")))
    );
    assert_ne!(path(pancakes(5)), path(pancakes(5).replace("2 1 3 4 5", "1 3 2 4 5")));
}

#[test]
fn a_seed_gives_the_same_scrambles_for_good() {
    let sandbox = Sandbox::new();
    let scramble = |options: &[&str]| {
        sandbox.run(&[&["scramble", PYRAMINX, "--seed", "1"], options].concat(), "").stdout
    };
    for (options, state, length) in [
        (&[][..], "CPOS 412A69257B", None),
        (&["--depth", "3"], "CPOS A608351579", Some(3)),
        (&["--depth", "9"], "CPOS 47912B158B", Some(9)),
        (&["--hardest"], "CPOS 13579B0489", Some(11)),
    ] {
        let text = scramble(options);
        assert_eq!(text.lines().next(), Some(state));
        let solved = &sandbox.json(&["solve", PYRAMINX, "--state", state], "")[0];
        assert!(length.is_none_or(|length| solved["length"] == length));
        let moves = solved["solution"].as_str().unwrap();
        assert_eq!(
            sandbox.json(&["apply", PYRAMINX, moves, "--state", state], "")[0]["solved"],
            true
        );
    }
}

#[test]
fn a_definition_may_be_saved_as_utf_16_and_errors_name_the_file() {
    let sandbox = Sandbox::new();
    let text = std::fs::read_to_string(root().join(PYRAMINX)).unwrap().replace('\n', "\r\n");
    let bytes: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let census = counts(&sandbox, &[&sandbox.write("wide.tws", bytes), "--max-depth", "2"]);
    assert_eq!(census, json!({"counts": [1, 8, 48], "complete": false}));
    let broken =
        sandbox.write("broken.tws", "Set A 2 1\r\nSolved\r\nEnd\r\nMove M\r\nA\r\n2 2\r\nEnd");
    sandbox
        .run(&["census", &broken], "")
        .exits(2)
        .says("broken.tws:6: this row is not a permutation");
}

/// Each row's puzzle and options, as arguments.
fn arguments(row: &[String]) -> Vec<String> {
    let puzzle = cases().join("tws/puzzles").join(&row[0]).to_str().unwrap().to_owned();
    [puzzle].into_iter().chain(row[1].split_whitespace().map(str::to_owned)).collect()
}

/// Checks each census in full if it is complete, and else as far as it has `most` states.
fn check_counts(most: u64) {
    let cases = cases();
    let sandbox = Sandbox::new();
    for row in tsv_rows(&cases.join("tws/counts.tsv")) {
        let (is_complete, mut expected) = (row[2] == "yes", numbers(&row[3]));
        let mut arguments = arguments(&row);
        if !is_complete {
            expected.truncate(expected.iter().take_while(|&&count| count <= most).count());
            arguments.extend(["--max-depth".to_owned(), (expected.len() - 1).to_string()]);
        }
        let found = counts(&sandbox, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(found, json!({"counts": expected, "complete": is_complete}), "{arguments:?}");
    }
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_have_their_first_counts() {
    check_counts(150_000);
}

#[test]
#[ignore = "needs PATDB_CASES, and counts tens of millions of positions"]
fn the_cases_have_all_their_counts() {
    check_counts(u64::MAX);
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_have_their_lengths() {
    let cases = cases();
    let sandbox = Sandbox::new();
    for rows in tsv_rows(&cases.join("tws/solves.tsv")).chunk_by(|a, b| a[..2] == b[..2]) {
        let arguments = arguments(&rows[0]);
        let command: Vec<_> =
            ["solve"].into_iter().chain(arguments.iter().map(String::as_str)).collect();
        let scrambles: Vec<_> = rows.iter().map(|row| &*row[3]).collect();
        let lengths: Value = rows.iter().map(|row| numbers(&row[2])[0]).collect();
        assert_eq!(
            column(&sandbox.json(&command, scrambles.join("\n")), "length"),
            lengths,
            "{arguments:?}"
        );
    }
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_of_every_definition_solve_a_short_scramble() {
    let cases = cases();
    let sandbox = Sandbox::new();
    let files =
        ["main", "symm"].map(|folder| cases.join("tws/puzzles").join(folder).read_dir().unwrap());
    let paths = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    let definitions: Vec<_> = paths.filter(|path| path.extension().unwrap() == "tws").collect();
    assert_eq!(definitions.len(), 134);
    for puzzle in definitions.iter().map(|path| path.to_str().unwrap()) {
        let scramble = sandbox.run(&["scramble", puzzle, "--depth", "1", "--seed", "1"], "").stdout;
        assert_eq!(sandbox.json(&["solve", puzzle], scramble)[0]["length"], 1, "{puzzle}");
    }
}

/// Under `Illegal`, powers are not pruned, so there are ever more sequences but few positions.
#[test]
fn a_perimeter_that_hardly_grows_does_not_starve_the_search() {
    let sandbox = Sandbox::new();
    let twist = |slot: usize| {
        let row: Vec<_> = (0..5).map(|other| if other == slot { "1" } else { "0" }).collect();
        format!("Move {}\nP\n1 2 3 4 5\n{}\nEnd\n", ["A", "B", "C", "D"][slot], row.join(" "))
    };
    let moves: String = (0..4).map(twist).collect();
    let text = format!("Set P 5 5\nSolved\nEnd\n{moves}Illegal P 1 2\n");
    let puzzle = sandbox.write("dials.tws", text);
    for spec in ["quick", "pdb"] {
        let arguments = ["solve", &puzzle, "--metric", "quarter", "-H", spec];
        assert_eq!(sandbox.json(&arguments, "A2 B2 C2 D2")[0]["length"], 8);
    }
}

#[test]
fn a_position_with_no_legal_move_is_unsolvable() {
    let sandbox = Sandbox::new();
    let text = "Set P 3 1\nSolved\nEnd\nMove M\nP\n2 1 3\nEnd\nMove N\nP\n1 3 2\nEnd\n\
                Illegal P 3 1\nIllegal P 1 3\nIllegal P 2 1\n";
    let puzzle = sandbox.write("stuck.tws", text);
    for spec in ["zero", "quick", "pdb"] {
        let run = sandbox.run(&["solve", &puzzle, "-H", spec, "--state", "M N"], "");
        run.exits(1).says("--state: `M` leads to a position that an `Illegal` rule forbids");
    }
}

#[test]
fn a_scramble_for_some_pieces_mixes_the_others_too() {
    let sandbox = Sandbox::new();
    let scramble = |options: &[&str]| {
        let command = ["scramble", PYRAMINX, "--only", "AXIAL", "--seed", "1", "--count", "3"];
        sandbox.run(&[&command, options].concat(), "").exits(0).stdout.clone()
    };
    let edges = sandbox.json(&["eval", PYRAMINX, "-H", "pdb(EDGE)"], scramble(&[]));
    assert!(edges.len() == 3 && edges.iter().all(|line| line["h"].as_u64() > Some(0)));
    let near = sandbox.json(&["solve", PYRAMINX, "--only", "AXIAL"], scramble(&["--depth", "2"]));
    assert_eq!(column(&near, "length"), json!([2, 2, 2]));
}

#[test]
fn a_compression_that_saves_nothing_is_noted_on_any_puzzle() {
    let sandbox = Sandbox::new();
    for (puzzle, spec, is_noted) in [
        (POCKET, "compress(pdb(CORNER:1-3),1)", false),
        (POCKET, "compress(pdb(CORNER:1-3),2)", true),
        (POCKET, "compress(pdb(CORNER:1-3),4)", true),
        (POCKET, "compress(pdb(CORNER:1-3),5)", false),
        (POCKET, "max(compress(pdb(CORNER:1-2),2),compress(pdb(CORNER:1-4),99))", true),
        (POCKET, "max(pdb(CORNER:1-3),compress(pdb(CORNER:1-3),9))", false),
        ("8-puzzle", "compress(pdb(1-4),2)", false),
        ("8-puzzle", "compress(zero-aware(pdb(1-4)),2)", true),
        ("8-puzzle", "zero-aware(sum(pdb(5),compress(pdb(1-4),2)))", true),
        ("8-puzzle", "compress(compress(zero-aware(pdb(1-4)),2),8)", false),
    ] {
        let run = sandbox.run(&["generate", puzzle, "-H", spec], "");
        assert_eq!(
            run.exits(0).stderr.matches("saves no memory").count(),
            usize::from(is_noted),
            "{spec}"
        );
    }
}

#[test]
fn two_twist_groups_of_one_set_stay_apart() {
    let (sandbox, groups) = (Sandbox::new(), "EDGE.twist:1-2,EDGE.twist:3-6");
    let states = |counts: &Value| counts.as_array().unwrap().iter().filter_map(Value::as_u64).sum();
    let table = |spec: &str| sandbox.json(&["generate", PYRAMINX, "-H", spec], "").remove(0);
    let census = counts(&sandbox, &[PYRAMINX, "--only", groups]);
    let (apart, merged) = (table(&format!("pdb({groups})")), table("pdb(EDGE.twist:1-2,3-6)"));
    let found: [u64; 3] = [&census, &apart, &merged].map(|line| states(&line["counts"]));
    assert_eq!(found, [15 * 32, 15 * 32, 32]);
    assert_eq!(apart["pattern"], groups);
    let verdicts = sandbox.json(&["tables", "verify", "--prove"], "");
    assert_eq!(column(&verdicts, "status"), json!(["proved", "proved"]));

    let solve = |only, spec| {
        let spec = format!("pdb({spec})");
        sandbox.run(&["solve", PYRAMINX, "--only", only, "-H", &spec, "--state", "R U"], "")
    };
    assert_eq!(solve(groups, "EDGE.twist").exits(0).stdout, solve(groups, groups).exits(0).stdout);
    solve("EDGE.twist", groups).exits(2).says("would overestimate");
}

/// Holds each mean that `heuristics` shows to the table's counts, and returns how many it shows.
fn check_means(sandbox: &Sandbox, puzzle: &str, memory: &str) -> usize {
    let run = sandbox.run(&["heuristics", puzzle, "--memory", memory], "");
    let shown = run.exits(0).stdout.lines().filter_map(|line| {
        let ((spec, _), (_, rest)) = (line.split_once(", ")?, line.split_once(": mean ")?);
        Some((spec.trim(), rest.split_once(';')?.0))
    });
    let shown: Vec<_> = shown.collect();
    for &(spec, mean) in &shown {
        let table = sandbox.json(&["generate", puzzle, "-H", spec], "").remove(0);
        let counts: Vec<f64> = serde_json::from_value(table["counts"].clone()).unwrap();
        let total: f64 = counts.iter().zip(0..).map(|(count, h)| count * f64::from(h)).sum();
        assert_eq!(mean, format!("{:.2}", total / counts.iter().sum::<f64>()), "{puzzle} {spec}");
    }
    shown.len()
}

#[test]
fn a_mean_is_shown_only_where_it_is_known() {
    let sandbox = Sandbox::new();
    assert!(check_means(&sandbox, TOP_SPIN, "16K") > 1);
    assert_eq!(check_means(&sandbox, TOP_SPIN, "1G"), 0);
    let eleven = sandbox.write("eleven.tws", pancakes(11));
    assert_eq!(check_means(&sandbox, &eleven, "256M"), 0);
    sandbox.run(&["generate", &eleven], "").exits(0);
    assert_eq!(check_means(&sandbox, &eleven, "256M"), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_census_stops_at_the_memory_that_the_system_gives() {
    for limit in ["-v 60000", "-d 30000"] {
        let script =
            format!("ulimit {limit}; exec \"$0\" census {TOP_SPIN} --memory 1G --threads 1");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_patdb")]).current_dir(root());
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(4), "{output:?}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("memory"));
    }
}

#[test]
fn under_a_time_limit_an_easy_scramble_does_not_wait_for_the_choice_of_tables() {
    let sandbox = Sandbox::new();
    let puzzle = sandbox.write("stack.tws", pancakes(30));
    let solve = |limit: &[&str]| {
        sandbox.json(&[&["solve", &puzzle, "--state", "9F"], limit].concat(), "").remove(0)
    };
    let answers = [solve(&["--timeout", "1e-9"]), solve(&["--timeout", "1000"]), solve(&[])];
    assert_eq!(column(&answers, "length"), json!([1, 1, 1]));
    assert_eq!(column(&answers, "heuristic"), json!(["zero", "quick", "quick"]));
}
