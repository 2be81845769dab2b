//! `patdb compare`, and a user's own heuristic.

use patdb::{Heuristic, Limits, Rotation, RotationBoard, Solver};
use serde_json::{Value, json};

use crate::rotation::{BLOCKS, EASY};
use crate::support::{Sandbox, column, words};

fn number(line: &Value, field: &str) -> f64 {
    line[field].as_f64().unwrap()
}

#[test]
fn the_prediction_is_within_four_standard_errors_of_the_measured_mean() {
    let sandbox = Sandbox::new();
    for (puzzle, specs) in [
        ("rotation", ["misplaced", "pdb", "compress(pdb,4)"]),
        ("8-puzzle", ["misplaced", "manhattan", "pdb(1-3)"]),
    ] {
        let [a, b, c] = specs;
        let lines = sandbox.json(
            &["compare", puzzle, "-H", a, "-H", b, "-H", c, "--random", "9", "--seed", "1"],
            "",
        );
        for line in &lines[..2] {
            let (gap, error) = (
                number(line, "predicted") - number(line, "measured"),
                number(line, "measured_error"),
            );
            assert!(gap.abs() < 4.0 * error && error < 0.1 * number(line, "measured"), "{line}");
        }
        assert_eq!(lines[2]["predicted"], Value::Null, "a projection is not consistent");
    }
}

#[test]
fn the_three_kinds_of_row_add_up_and_scramble_draws_the_same_boards() {
    let sandbox = Sandbox::new();
    let rows = |more: &[&str], input: &str| {
        sandbox.json(
            &[&["compare", "rotation", "-H", "compress(pdb,8)", "--seed", "5"], more].concat(),
            input,
        )
    };
    let total =
        |lines: &[Value]| lines.iter().map(|line| line["generated"].as_u64().unwrap()).sum::<u64>();
    let [whole, instances, iterations] = ["heuristic", "instance", "iteration"]
        .map(|per| rows(&["--random", "6", "--per", per], ""));
    assert_eq!(total(&whole), total(&instances));
    assert_eq!(total(&whole), total(&iterations) + 6, "each start is generated once");
    let boards = sandbox
        .run(&["scramble", "rotation", "--count", "6", "--seed", "5", "--format", "csv"], "");
    assert_eq!(total(&whole), total(&rows(&["-"], &boards.stdout)));
}

#[test]
fn a_limit_gives_bounds_and_the_report_stands_alone() {
    let sandbox = Sandbox::new();
    let report = sandbox.path("report.html");
    let arguments = [
        "compare",
        "rotation",
        "-",
        "-H",
        "pdb(0-15)",
        "-H",
        "compress(pdb(0),1)",
        "--max-nodes",
        "1000",
    ];
    let arguments =
        [&arguments[..], &["--seed", "9", "--report", report.to_str().unwrap()]].concat();
    let lines = sandbox.json(&arguments, format!("{EASY}\n{BLOCKS}\n"));
    assert_eq!(column(&lines, "solved"), json!([2, 1]));
    assert_eq!(column(&lines, "ratio_bound"), json!(["exact", "at least"]));
    let page = std::fs::read_to_string(report).unwrap();
    assert_eq!(page.matches("<svg").count(), 6);
    assert!(page.contains("-H 'pdb(0-15)'") && page.contains("--seed 9") && page.contains("≥ "));
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("<script"));
}

#[test]
fn an_overestimate_is_an_error_that_shows_the_board() {
    struct Constant(u32);

    impl Heuristic<Rotation> for Constant {
        fn name(&self) -> String {
            format!("always {}", self.0)
        }
        fn estimate(&self, board: &RotationBoard) -> u32 {
            board.solved_digit().map_or(self.0, |_| 0)
        }
    }

    let compare = |h| {
        let solvers = [0, h].map(|h| Solver::with_heuristic(Rotation, Constant(h)));
        patdb::compare(&solvers, &[EASY.parse().unwrap()], Limits::default())
    };
    assert_eq!(compare(1).unwrap()[1].solved(), 1);
    let error = compare(3).unwrap_err().to_string();
    assert!(
        error.contains("instance 1") && error.contains(&format!("gives 3 for {EASY}")),
        "{error}"
    );
}

#[test]
fn the_size_is_that_of_the_tables_that_the_instances_used() {
    let board = "111111111111111111112222";
    let rows =
        Sandbox::new().json(&["compare", "rotation", "-", "-H", "pdb", "--seed", "1"], board);
    // Twenty tokens have 10,626 placements, at four bits each.
    assert_eq!(rows[0]["bytes"], 5313);
}

#[test]
fn each_method_runs_with_each_heuristic_that_it_can_use() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("new/plots");
    let line = "compare 8-puzzle --method bfs --method astar --method optimal --method fast \
                -H misplaced -H manhattan --random 7 --depth 14 --seed 1 --plots";
    let arguments: Vec<_> = line.split(' ').chain(folder.to_str()).collect();
    let rows = sandbox.json(&arguments, "");
    let methods = ["bfs", "astar", "astar", "optimal", "optimal", "fast", "fast"];
    assert_eq!(column(&rows, "method"), json!(methods));
    assert_eq!(column(&rows[..3], "heuristic"), json!(["zero", "misplaced", "manhattan"]));
    assert_eq!(column(&rows[..5], "mean_length"), Value::from(vec![14.0; 5]));
    let stored: Vec<_> = rows.iter().map(|row| number(row, "stored") as u64).collect();
    assert!(stored[0] > stored[1] && stored[1] > stored[2] && stored[3] == 15, "{stored:?}");

    let each = sandbox.json(&[&arguments[..], &["--per", "instance"]].concat(), "");
    let mut nodes: Vec<_> =
        each[..7].iter().map(|row| row["generated"].as_u64().unwrap()).collect();
    nodes.sort_unstable();
    assert_eq!(rows[0]["median_generated"], nodes[3] as f64);
    assert_eq!(rows[0]["mean_generated"], nodes.iter().sum::<u64>() as f64 / 7.0);

    let plots: Vec<_> = std::fs::read_dir(folder).unwrap().collect();
    assert_eq!(plots.len(), 6);
    for plot in plots {
        let svg = std::fs::read_to_string(plot.unwrap().path()).unwrap();
        assert!(svg.starts_with("<svg") && svg.contains("manhattan"));
    }
}

#[test]
fn tables_for_papers_escape_what_their_languages_would_read() {
    let sandbox = Sandbox::new();
    let run = |format| {
        let line = "compare 8-puzzle - -H manhattan --per instance --seed 1 --format";
        let arguments: Vec<_> = line.split(' ').chain([format]).collect();
        sandbox.run(&arguments, "name,state\n50%_a|b,123456708\n")
    };
    run("markdown").exits(0).says("|:--|--:|").says(r"| 50%\_a\|b | solved |");
    run("latex")
        .exits(0)
        .says(r"lower\_bound")
        .says(r"& 50\%\_a$|$b & solved &")
        .says(r"\end{tabular}");
    sandbox.run(&["census", "8-puzzle", "--format", "latex"], "").exits(2).says("only compare");
}

#[test]
fn one_instance_can_be_given_as_in_solve() {
    let (sandbox, line) = (Sandbox::new(), "compare 8-puzzle -H manhattan --state 413726058");
    assert_eq!(column(&sandbox.json(&words(line), ""), "mean_length"), json!([6.0]));
    sandbox.run(&words(&format!("{line} --random 3")), "").exits(2).says("cannot be used with");
}
