//! `dual(H)`, `symmetric(H)` and pathmax.

use std::collections::{HashMap, VecDeque};
use std::fmt::Write;

use patdb::{Builtin, Options, Puzzle, Solver, Store, Tws, TwsPosition};
use serde_json::{Value, json};

use crate::fast::{number, scrambles};
use crate::support::{Sandbox, column};

/// Six pieces in a ring, whose goal is not the identity. A move swaps two neighbours and flips the
/// second. The rotation steps round the ring.
fn ring(goal: &str, more: &str) -> String {
    let mut text = format!("Set P 6 2\nSolved\nP\n{goal}\nEnd\n");
    for (first, name) in (0..6).zip('A'..) {
        let (mut from, mut flips) = ([0, 1, 2, 3, 4, 5], [0; 6]);
        from.swap(first, (first + 1) % 6);
        flips[(first + 1) % 6] = 1;
        let row = |row: [usize; 6]| row.map(|it| it.to_string()).join(" ");
        writeln!(text, "MoveTransformation {name}\nP\n{}\n{}\nEnd", row(from), row(flips)).unwrap();
    }
    text + "MoveTransformation Pv\nP\n1 2 3 4 5 0\n1 1 1 1 1 1\nEnd\n" + more
}

const GOAL: &str = "3 1 2 6 4 5\n0 1 0 0 1 0";
/// A rotation by its name, which does not take the moves to moves.
const MIRROR: &str = "MoveTransformation x\nP\n5 4 3 2 1 0\n1 0 0 0 0 1\nEnd\n";

fn distances(puzzle: &Tws) -> HashMap<TwsPosition, u32> {
    let goal = puzzle.parse_state("A A'").unwrap();
    let (mut found, mut queue) = (HashMap::from([(goal.clone(), 0)]), VecDeque::from([goal]));
    while let Some(state) = queue.pop_front() {
        for next in (0..puzzle.move_count()).filter_map(|next| puzzle.apply(&state, next)) {
            if !found.contains_key(&next) {
                found.insert(next.clone(), found[&state] + 1);
                queue.push_back(next);
            }
        }
    }
    found
}

fn pancakes() -> String {
    let flip = |count: usize| {
        let row: Vec<_> = (1..=count).rev().chain(count + 1..=7).map(|it| it.to_string()).collect();
        format!("Move {}\nP\n{}\nEnd\n", &"..ABCDEF"[count..=count], row.join(" "))
    };
    format!("Set P 7 1\nSolved\nEnd\n{}", (2..=7).map(flip).collect::<String>())
}

#[test]
fn neither_ever_exceeds_the_distance_and_each_adds_something() {
    let (ring, with_mirror) = (ring(GOAL, ""), ring(GOAL, MIRROR));
    for (definition, table, functions) in [
        (&ring, "pdb(P:1-3)", &["dual(H)", "symmetric(H)", "symmetric(dual(H))"][..]),
        (&ring, "compress(pdb(P.place:1-4),3)", &["dual(H)", "symmetric(H)"]),
        (&with_mirror, "pdb(P.twist,P:1)", &["symmetric(H)"]),
        (&pancakes(), "pdb(P:4-7)", &["dual(H)"]),
    ] {
        let options = Options::default().store(Store::in_memory());
        let solver = |spec: &str| {
            Solver::new(definition.parse::<Tws>().unwrap(), &options.clone().heuristic(spec))
                .unwrap()
        };
        let (plain, distances) = (solver(table), distances(&definition.parse().unwrap()));
        for spec in functions.iter().map(|function| function.replace('H', table)) {
            let (other, mut gains) = (solver(&spec), 0);
            for (place, (state, &distance)) in distances.iter().enumerate() {
                let value = other.estimate(state).unwrap();
                assert!(value <= distance, "{spec}: {state:?}");
                gains += u32::from(value > plain.estimate(state).unwrap());
                if place % 500 == 0 {
                    assert_eq!(other.solve(state).unwrap().lower_bound, distance, "{spec}");
                }
            }
            assert!(gains > 100, "{spec}");
        }
    }
}

/// The perimeter has an entry for each class, so a wrong class would lose some solution.
#[test]
fn a_perimeter_of_classes_loses_no_shortest_solution() {
    let unflipped = ring("3 1 2 6 4 5\n? ? ? ? ? ?", "");
    for (definition, specs, step) in [
        (ring(GOAL, ""), &["pdb(2K)", "quick"][..], 7),
        (ring(GOAL, MIRROR), &["pdb(2K)"], 23),
        (unflipped, &["quick"], 1),
    ] {
        let distances = distances(&definition.parse().unwrap());
        for spec in specs {
            let options = Options::default().store(Store::in_memory()).heuristic(*spec);
            let solver = Solver::new(definition.parse::<Tws>().unwrap(), &options).unwrap();
            for (state, &distance) in distances.iter().step_by(step) {
                let answer = solver.solve(state).unwrap();
                assert_eq!(answer.solution().unwrap().len() as u32, distance, "{spec}: {state:?}");
            }
        }
    }
}

#[test]
fn a_stored_perimeter_is_built_checked_and_saves_nodes() {
    let sandbox = Sandbox::new();
    let puzzle = sandbox.write("corners.tws", include_str!("../release/corners.tws"));
    let tables = sandbox.json(&["generate", &puzzle, "--memory=40K"], "");
    let patterns: Vec<_> = tables.iter().map(|row| row["pattern"].as_str().unwrap()).collect();
    let (perimeter, patterns) = patterns.split_last().unwrap();
    assert_eq!(*perimeter, "perimeter of 5 moves");
    sandbox.run(&["tables", "verify", "--prove"], "").exits(0);

    let states = scrambles(&sandbox, &puzzle, "--count 20 --depth 8");
    let solve = |spec: &str| sandbox.json(&["solve", &puzzle, "-H", spec, "--memory=40K"], &states);
    let nodes = |rows: &[Value]| rows.iter().map(|row| number(row, "generated")).sum::<u64>();
    let (with, without) = (solve("pdb"), solve(&format!("max(pdb({}))", patterns.join("),pdb("))));
    assert_eq!(column(&with, "length"), column(&without, "length"));
    assert!(4 * nodes(&with) < nodes(&without), "{} and {}", nodes(&with), nodes(&without));
}

#[test]
fn each_is_refused_where_it_could_overestimate() {
    let sandbox = Sandbox::new();
    let whole = sandbox.write("whole.tws", ring(GOAL, ""));
    let twins = sandbox.write("twins.tws", ring("1 1 2 3 4 5", ""));
    let wild = sandbox.write("wild.tws", ring("1 2 3 4 5 6\n0 0 ? 0 0 0", ""));
    let banned = sandbox.write("banned.tws", ring(GOAL, "Illegal P 1 2\n"));
    let both = &["dual", "symmetric"][..];
    for (puzzle, table, functions, reason) in [
        (vec![&*twins], "pdb(P:1-2)", both, "identical pieces"),
        (vec![&*wild], "pdb(P:1-2)", both, "only some pieces have an orientation"),
        (vec![&*banned], "pdb(P:1-2)", both, "`Illegal`"),
        (vec![&*whole, "--only=P:1-4"], "pdb(P:1-2)", both, "--only"),
        (vec![&*whole, "--moves=A,B,C"], "pdb(P:1-2)", &["symmetric"], "the moves in use"),
        (vec!["cube", "--only=UF,UR"], "pdb(UF)", both, "several states"),
        (vec!["cube", "--moves=R,L,M,U,D"], "pdb(UF)", both, "several states"),
        (vec!["15-puzzle"], "pdb(1-3)", &["dual"], "no group"),
        (vec!["35-puzzle"], "manhattan", &["dual"], "no group"),
        (vec!["rotation"], "pdb", &["dual"], "identical"),
    ] {
        for function in functions {
            let spec = format!("{function}({table})");
            sandbox
                .run(&[&["generate", "-H", &spec], &puzzle[..]].concat(), "")
                .exits(2)
                .says(reason);
        }
    }
}

fn values(sandbox: &Sandbox, puzzle: &str, spec: &str, states: &str) -> Vec<u64> {
    let arguments = [&["eval", "-H", spec][..], &puzzle.split(' ').collect::<Vec<_>>()].concat();
    sandbox.json(&arguments, states).iter().map(|row| number(row, "h")).collect()
}

#[test]
fn symmetric_is_the_maximum_over_the_images_of_a_pattern() {
    let sandbox = Sandbox::new();
    for (puzzle, table, images) in [
        ("15-puzzle", "sum(pdb(1-3),pdb(4-6))", "max(H,reflect(H))"),
        ("tiles:5x3 --goal=1,2,0,3,4,5,6,7,8,9,10,11,12,13,14", "pdb(1,5-6)", "max(H,pdb(4,8-9))"),
        (
            "rotation",
            "pdb(0-3,6-8)",
            "max(H,pdb(15-17,20-23),pdb(4-6,11,13-15),pdb(8-10,12,17-19))",
        ),
        (
            "cube",
            "pdb(UF,UR,UB,UL)",
            "max(H,pdb(DF,DR,DB,DL),pdb(UF,DF,FL,FR),pdb(UB,DB,BL,BR),pdb(UR,DR,FR,BR),pdb(UL,DL,FL,BL))",
        ),
        ("cube", "pdb(UFR,DBL)", "max(H,pdb(UFL,DBR),pdb(UBL,DFR),pdb(UBR,DFL))"),
    ] {
        let states = scrambles(&sandbox, puzzle, "--count 50");
        let symmetric = values(&sandbox, puzzle, &format!("symmetric({table})"), &states);
        assert_eq!(
            symmetric,
            values(&sandbox, puzzle, &images.replace('H', table), &states),
            "{puzzle}"
        );
        assert_ne!(symmetric, values(&sandbox, puzzle, table, &states));
    }
}

#[test]
fn dual_reads_the_inverse_cube() {
    let sandbox = Sandbox::new();
    let (cubes, inverses) =
        ("R U F2 L' D\nF B' U2 R D L\nD R' B U", "D' L F2 U' R'\nL' D' R' U2 B F'\nU' B' R D'");
    for puzzle in ["cube", "cube --metric=quarter"] {
        let dual = values(&sandbox, puzzle, "dual(pdb(UF,UR,UFR,DB))", cubes);
        assert_eq!(dual, values(&sandbox, puzzle, "pdb(UF,UR,UFR,DB)", inverses));
    }
    let lengths =
        sandbox.json(&["solve", "cube", "-H", "symmetric(dual(pdb(UF,UR,UFR,DB)))"], cubes);
    assert_eq!(column(&lengths, "length"), json!([5, 6, 4]));
}

/// The nodes of a table read as usual, for the inverse, that with pathmax, and both with pathmax.
/// `compare` fails if any of them misses a shortest solution.
fn experiment(table: &str, cubes: [&str; 2]) -> Vec<u64> {
    let (sandbox, dual) = (Sandbox::new(), format!("dual({table})"));
    let both = format!("max({table},{dual})");
    let compare = |more: &[&str]| -> Vec<Value> {
        let draw = [
            "compare",
            "cube",
            "--seed=1",
            "--random",
            cubes[0],
            "--depth",
            cubes[1],
            "--per=instance",
        ];
        sandbox.json(&[&draw, more].concat(), "")
    };
    let rows =
        [compare(&["-H", table, "-H", &dual]), compare(&["-H", &dual, "-H", &both, "--pathmax"])];
    assert!(rows.concat().iter().all(|row| number(row, "length").to_string() == cubes[1]));
    let total = |run: usize, spec: &str| {
        rows[run]
            .iter()
            .filter(|row| row["heuristic"] == spec)
            .map(|row| number(row, "generated"))
            .sum()
    };
    vec![total(0, table), total(0, &dual), total(1, &dual), total(1, &both)]
}

#[test]
fn the_inverse_and_pathmax_each_save_nodes() {
    let nodes = experiment("pdb(UF,UR,UB,UL,DF)", ["10", "8"]);
    assert!(nodes.is_sorted_by(|a, b| a > b), "{nodes:?}");
}

/// Felner, Zahavi and others report gains of 4.6, 11 and 30 times, on cubes of 14 moves.
#[test]
#[ignore = "builds a table of 244 MiB, and searches for minutes"]
fn seven_edges_gain_as_published() {
    let nodes = experiment("pdb(UF,UR,UB,UL,DF,DR,DB)", ["30", "12"]);
    let gains: Vec<_> = nodes[1..].iter().map(|&own| nodes[0] / own).collect();
    assert!(gains[0] >= 2 && gains[1] >= 5 && gains[2] >= 12, "{nodes:?}");
}
