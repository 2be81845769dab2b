//! `--only`, `--moves` and `--metric` on the cube, held to a brute-force search on stickers.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use serde_json::{Value, json};

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, column, seeded_cases};

/// Some pieces, with their stickers.
const PIECES: [(&str, &[u8]); 9] = [
    ("UF", &[7, 19]),
    ("UR", &[5, 10]),
    ("DF", &[28, 25]),
    ("DB", &[34, 52]),
    ("DL", &[30, 43]),
    ("FR", &[23, 12]),
    ("BL", &[50, 39]),
    ("UFR", &[8, 9, 20]),
    ("DBL", &[33, 53, 42]),
];
const CENTRES: [u8; 6] = [4, 13, 22, 31, 40, 49];
const MOVES: [&str; 12] = ["U", "R", "F2", "D", "L2", "M", "E", "S2", "Rw", "Uw2", "Fw", "Lw"];

/// Where the centres are, and then the stickers that have to be solved.
type Places = Vec<u8>;

/// For each place, where some moves take the sticker that is on it.
fn destinations(moves: &str) -> Vec<u8> {
    let Stickers(sources) = Stickers((0..54).collect()).after(moves);
    (0..54).map(|sticker| sources.iter().position(|&it| it == sticker).unwrap() as u8).collect()
}

fn moved(places: &[u8], destinations: &[u8]) -> Places {
    places.iter().map(|&place| destinations[usize::from(place)]).collect()
}

struct BruteForce {
    /// The places of the centres and the chosen stickers on the solved cube.
    home: Places,
    turns: Vec<(String, Vec<u8>)>,
    distances: HashMap<Places, usize>,
}

impl BruteForce {
    /// Searches up to `max_depth` moves from the solved cube, held in each of the 24 ways.
    fn new(stickers: &[u8], moves: &[&str], metric: &str, max_depth: usize) -> Self {
        let amounts = |name: &str| match (name.ends_with('2'), metric) {
            (true, _) => &[""][..],
            (_, "half") => &["", "2", "'"],
            _ => &["", "'"],
        };
        let names =
            moves.iter().flat_map(|it| amounts(it).iter().map(move |by| format!("{it}{by}")));
        let turns: Vec<_> = names.map(|name| (name.clone(), destinations(&name))).collect();
        let home = [&CENTRES, stickers].concat();
        let mut level: Vec<Places> = (["", "x", "x2", "x'", "z", "z'"].iter())
            .flat_map(|top| ["", "y", "y2", "y'"].map(|front| format!("{top} {front}")))
            .map(|rotation| moved(&home, &destinations(&rotation)))
            .collect();
        let mut distances: HashMap<_, _> = level.iter().map(|goal| (goal.clone(), 0)).collect();
        for distance in 1..=max_depth {
            let children = level.iter().flat_map(|it| turns.iter().map(|turn| moved(it, &turn.1)));
            level = children
                .filter(|child| {
                    !distances.contains_key(child)
                        && distances.insert(child.clone(), distance).is_none()
                })
                .collect();
        }
        Self { home, turns, distances }
    }

    /// Finds the chosen pieces on a cube, by the colours of its centres as it is held.
    fn places(&self, Stickers(cube): &Stickers) -> Places {
        let on_piece = |place: u8| PARTNERS.iter().find(|it| it.contains(&place)).copied();
        let colours = |of: &dyn Fn(u8) -> u8, place: u8| -> (u8, BTreeSet<u8>) {
            (of(place), on_piece(place).unwrap_or(&[]).iter().map(|&it| of(it)).collect())
        };
        let find = |&home: &u8| {
            let wanted = colours(&|place| cube[usize::from(place / 9 * 9 + 4)], home);
            (0..54).find(|&at| colours(&|place| cube[usize::from(place)], at) == wanted).unwrap()
        };
        self.home.iter().map(find).collect()
    }

    fn distance(&self, cube: &Stickers) -> Option<usize> {
        self.distances.get(&self.places(cube)).copied()
    }

    fn shortest_solutions(&self, places: &[u8]) -> BTreeSet<String> {
        let Some(nearer) = self.distances[places].checked_sub(1) else {
            return [String::new()].into();
        };
        let mut all = BTreeSet::new();
        for (name, turn) in &self.turns {
            let child = moved(places, turn);
            if self.distances.get(&child) == Some(&nearer) {
                let rests = self.shortest_solutions(&child);
                all.extend(rests.iter().map(|rest| format!("{name} {rest}").trim().to_owned()));
            }
        }
        all
    }

    /// The number of ways in which the pieces can stand at each distance.
    fn census(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        for (_, &distance) in self.distances.iter().filter(|it| it.0.starts_with(&CENTRES)) {
            counts.resize(counts.len().max(distance + 1), 0);
            counts[distance] += 1;
        }
        counts
    }
}

/// The stickers of every edge and corner.
#[rustfmt::skip]
const PARTNERS: [&[u8]; 20] = [
    &[5, 10], &[7, 19], &[3, 37], &[1, 46], &[32, 16], &[28, 25], &[30, 43], &[34, 52],
    &[23, 12], &[21, 41], &[50, 39], &[48, 14],
    &[8, 9, 20], &[6, 18, 38], &[0, 36, 47], &[2, 45, 11],
    &[29, 26, 15], &[27, 44, 24], &[33, 53, 42], &[35, 17, 51],
];

fn state(line: &Value) -> Stickers {
    Stickers::new(line["state"].as_str().unwrap())
}

/// Runs a command that may answer `unsolvable`.
fn answers(sandbox: &Sandbox, arguments: &[&[&str]], input: &str) -> Vec<Value> {
    let run = sandbox.run(&[&arguments.concat()[..], &["--format", "json"]].concat(), input);
    assert!(matches!(run.code, Some(0 | 1)), "{run:?}");
    run.json()
}

/// Holds `solve`, `eval` and `apply` to the brute force, which must reach every solvable cube given.
fn check_solutions(sandbox: &Sandbox, options: &[&str], truth: &BruteForce, cubes: &[Stickers]) {
    let input = cubes.iter().map(Stickers::to_string).collect::<Vec<_>>().join("\n");
    let distances: Value = cubes.iter().map(|cube| json!(truth.distance(cube))).collect();
    let firsts = answers(sandbox, &[&["solve", "cube"], options], &input);
    assert_eq!(column(&firsts, "length"), distances);
    let all = answers(sandbox, &[&["solve", "cube", "--all", "--memory", "1M"], options], &input);
    let estimates = answers(sandbox, &[&["eval", "cube", "-H", "pdb(64K)"], options], &input);
    for (at, cube) in cubes.iter().enumerate() {
        let Some(distance) = truth.distance(cube) else {
            assert_eq!(firsts[at]["status"], "unsolvable");
            continue;
        };
        let expected = truth.shortest_solutions(&truth.places(cube));
        let solution = firsts[at]["solution"].as_str().unwrap();
        assert!(expected.contains(solution), "{solution} for {cube}");
        assert_eq!(all[at]["solutions"], json!(expected), "{cube}");
        assert!(estimates[at]["h"].as_u64().unwrap() <= distance as u64, "{cube}");
        let all_but_last = solution.rsplit_once(' ').map_or("", |(rest, _)| rest);
        for (moves, solves) in [(solution, true), (all_but_last, distance == 0)] {
            let apply = ["apply", "cube", moves, "--state", &cube.to_string()];
            assert_eq!(answers(sandbox, &[&apply, options], "")[0]["solved"], solves, "{cube}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded_cases(24) })]

    #[test]
    fn every_command_agrees_with_brute_force_on_some_pieces(
        pieces in subsequence(&PIECES, 1..=2),
        moves in subsequence(&MOVES, 1..=4),
        metric in prop_oneof![Just("half"), Just("quarter")],
        scrambles in prop::collection::vec(prop::collection::vec(any::<Index>(), 0..9), 4),
    ) {
        let (names, stickers): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        let truth = BruteForce::new(&stickers.concat(), &moves, metric, 100);
        let (only, list, sandbox) = (names.join(","), moves.join(","), Sandbox::new());
        let options = ["--only", &only, "--moves", &list, "--metric", metric];
        // Half of the scrambles use any move, so that some cannot be solved.
        let cubes: Vec<_> = (scrambles.iter().zip([&moves[..], &MOVES].iter().cycle()))
            .map(|(turns, from)| {
                turns.iter().fold(Stickers::new(SOLVED), |cube, turn| cube.after(turn.get::<&str>(from)))
            })
            .collect();
        check_solutions(&sandbox, &options, &truth, &cubes);

        let counts = truth.census();
        let census = answers(&sandbox, &[&["census", "cube"], &options], "");
        prop_assert_eq!(&census[0]["counts"], &json!(counts));
        let (deepest, middle) = (counts.len() - 1, counts.len() / 2);
        for (wish, distance) in [("--hardest".to_owned(), deepest), (format!("--depth={middle}"), middle)] {
            let scramble = ["scramble", "cube", &wish, "--count", "1", "--seed", "1"];
            let drawn = answers(&sandbox, &[&scramble, &options], "");
            prop_assert_eq!(truth.distance(&state(&drawn[0])), Some(distance));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded_cases(8) })]

    #[test]
    fn the_whole_cube_is_solved_whichever_way_up_is_nearest(
        moves in subsequence(&MOVES, 2..=8),
        metric in prop_oneof![Just("half"), Just("quarter")],
        scrambles in prop::collection::vec(prop::collection::vec(any::<Index>(), 3), 3),
    ) {
        let truth = BruteForce::new(&PARTNERS.map(|piece| piece[0]), &moves, metric, 3);
        let (list, sandbox) = (moves.join(","), Sandbox::new());
        let options = ["--moves", &list, "--metric", metric];
        let turned = |cube: Stickers, turn: &Index| cube.after(&turn.get(&truth.turns).0);
        let cubes: Vec<_> =
            scrambles.iter().map(|it| it.iter().fold(Stickers::new(SOLVED), turned)).collect();
        check_solutions(&sandbox, &options, &truth, &cubes);
        let census = answers(&sandbox, &[&["census", "cube", "--max-depth", "3"], &options], "");
        prop_assert_eq!(&census[0]["counts"], &json!(truth.census()));
    }
}

#[test]
fn a_slice_or_a_wide_turn_asks_for_no_more_pieces() {
    let sandbox = Sandbox::new();
    for (only, moves, scramble, solution) in [
        ("DF,DB", "M,U", "M", ""),
        ("DF,DB", "M,U", "R", ""),
        ("DF,DR,DB,DL", "R,Rw,U,F,D", "L U L'", ""),
        ("DF,DR,DB,DL", "R,Rw,U,F,D", "L U L' F", "F'"),
        // The cross ends at the back.
        ("DF,DR,DB,DL", "R,Rw,U,F,D", "L'", "Rw"),
    ] {
        let answers = sandbox.json(&["solve", "cube", "--only", only, "--moves", moves], scramble);
        assert_eq!(answers[0]["solution"], solution, "{only} by {moves} after {scramble}");
    }
}

#[test]
fn edges_are_oriented_for_the_centres_that_began_at_the_front_and_the_back() {
    let options = ["solve", "cube", "--only", "EDGE.twist", "--moves", "Uw,Bw,R"];
    let answers = Sandbox::new().json(&options, "D\nF\nF D");
    assert_eq!(column(&answers, "length"), json!([0, 1, 2]));
}

#[test]
fn the_plain_search_and_the_limits_hold_for_a_set_of_goals() {
    let (sandbox, options) = (Sandbox::new(), ["--only", "DF,DR,DL", "--moves", "Rw,U,F"]);
    let scramble = ["scramble", "cube", "--depth", "4", "--count", "3", "--seed", "1"];
    let cubes = sandbox.run(&[&scramble[..], &options].concat(), "").exits(0).stdout.clone();
    let file = sandbox.write("cubes", &cubes);
    let compare = ["compare", "cube", &file, "-H", "pdb(DF,DR)", "--per", "instance"];
    assert_eq!(column(&answers(&sandbox, &[&compare, &options], ""), "length"), json!([4, 4, 4]));
    let solve = ["solve", "cube", "--max-depth", "3", "--format", "json"];
    let stopped = sandbox.run(&[&solve[..], &options].concat(), &cubes).exits(4).json();
    assert_eq!(column(&stopped, "lower_bound"), json!([4, 4, 4]));
}
