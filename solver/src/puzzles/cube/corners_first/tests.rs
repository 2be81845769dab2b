use super::*;
use crate::model::Random;
use crate::puzzles::cube::held;
use crate::puzzles::cube::moves::{self, Turn};
use crate::puzzles::cube::random;
use crate::puzzles::cube::state::Cube;

fn built_in() -> &'static CornersFirst {
    CornersFirst::built_in()
}

fn refusal(text: &str) -> Refusal {
    CornersFirst::from_text(text).map(drop).unwrap_err()
}

fn replay(expert: &CornersFirst, start: &HeldCube) -> Vec<Turn> {
    let stages = expert.stages_for(start, Face::U).unwrap();
    let turns: Vec<Turn> = stages.into_iter().flat_map(|stage| stage.turns).collect();
    assert!(start.after(&turns).is_solved(), "{start}");
    turns
}

#[test]
fn each_step_has_the_cases_that_counting_gives() {
    // Each case stands in several ways, by turns of the top and bottom layers.
    let expected: [(&[usize], usize); 8] = [
        (&[5670], 1),
        (&[27], 1),
        (&[144], 4),
        (&[24, 22, 20], 16),
        (&[18, 16, 14, 12], 16),
        (&[10], 16),
        (&[48], 4),
        (&[8], 16),
    ];
    for (proved, (cases, ways)) in built_in().stages.iter().zip(expected) {
        assert_eq!(proved.steps.len(), cases.len());
        for (tasks, cases) in proved.steps.iter().zip(cases) {
            assert!(tasks.iter().all(|routes| routes.cases.cubes.len() == cases * ways));
        }
    }
}

#[test]
fn every_case_of_every_step_is_solved() {
    let expert = built_in();
    for routes in expert.stages.iter().flat_map(|stage| stage.steps.iter().flatten()) {
        for (case, &cube) in (0..).zip(&routes.cases.cubes) {
            assert!(cube.is_solvable());
            assert_eq!(routes.onward(case).is_empty(), routes.distance(case) == 0);
            replay(expert, &cube.into());
        }
    }
}

#[test]
fn one_sequence_orders_the_corners_and_the_matched_pairs_choose_it() {
    let expert = built_in();
    let names = ["no pairs", "one pair", "two pairs", "", "four pairs", "five pairs"];
    for &cube in &expert.stages[2].steps[0][0].cases.cubes {
        let mut signs = String::new();
        Stage::Corners.recognise(&cube.into(), &mut signs);
        let pairs: usize = signs[..1].parse().unwrap();
        let used = expert.solve(&cube.into()).unwrap().swap_remove(2).sequences;
        assert_eq!(used, Vec::from_iter(names.get(pairs).copied()));
    }
}

#[test]
fn solutions_are_short_and_the_knowledge_is_small() {
    let (expert, mut random) = (built_in(), Random::new(5));
    let length = |_| moves::length(&replay(expert, &random::cube(&mut random).into()));
    assert!((0..1000).map(length).sum::<usize>() < 72_000);
    assert!(expert.knowledge.sequences.len() <= 25);
    assert_eq!(replay(expert, &HeldCube::SOLVED), []);
}

#[test]
fn an_unsolvable_cube_is_no_case() {
    let mut cube = Cube::SOLVED;
    cube.edges.swap(0, 1);
    assert!(built_in().stages_for(&cube.into(), Face::U).is_none());
}

#[test]
fn a_stage_without_its_sequences_is_a_gap_in_that_stage() {
    for (prefix, stage) in [("2 ", 2), ("3 ", 3), ("4,5", 4), ("6 ", 6), ("7 ", 7), ("8 ", 8)] {
        let lines: Vec<&str> = BUILT_IN.lines().filter(|line| !line.starts_with(prefix)).collect();
        let Refusal { line, reason } = refusal(&lines.join("\n"));
        assert!(line.is_none() && reason.starts_with(&format!("stage {stage} ")), "{reason}");
    }
}

#[test]
fn a_sequence_that_undoes_earlier_work_names_the_first_stage_that_it_breaks() {
    for (sequence, broken) in [
        ("2 odd: R", 1),
        ("3 odd: R U R' U R U2 R'", 2),
        ("4 odd: R2 F2 R2", 3),
        ("5 odd: M2 U2 M2", 4),
        ("6 odd: R E R'", 5),
        ("7 odd: R E R2 E R", 6),
        ("8 odd: R2 E R2", 7),
    ] {
        let Refusal { line, reason } = refusal(&format!("{sequence}\n{BUILT_IN}"));
        assert!(line == Some(1) && reason.contains(&format!("breaks stage {broken} ")), "{reason}");
    }
}

#[test]
fn sequences_may_be_spelled_with_rotations_and_wide_turns() {
    let respelt = BUILT_IN
        .replace("R2 E2 R2", "z' U2 M2 U2 z")
        .replace("R U R' U R U2 R'", "Lw F R' F R F2 R'");
    let (expert, mut random) = (CornersFirst::from_text(&respelt).unwrap(), Random::new(2));
    (0..300).for_each(|_| drop(replay(&expert, &random::cube(&mut random).into())));
}

#[test]
fn a_malformed_line_is_refused_with_its_number() {
    for (text, says) in [
        ("Sune: R U", "expected STAGES NAME: MOVES"),
        ("2 Sune R U", "expected STAGES NAME: MOVES"),
        ("1 cross: R", "not a stage from 2 to 8"),
        ("4, 9 lift: R E R'", "`9` is not a stage"),
        ("2 Sune: R Q", "in `Sune`, `Q` is not a move"),
        ("2 idle: y", "not all of them rotations"),
        ("2 long: (R U)99", "1 to 60 moves"),
        ("2 \x1b[31m: R", "plain text"),
    ] {
        let Refusal { line, reason } = refusal(&format!("# mine\n{text}"));
        assert!(line == Some(2) && reason.contains(says), "{reason}");
    }
}

/// Follows hints until the cube is solved, with `regrip` between them, and names their stages.
fn follow_hints(mut cube: HeldCube, mut regrip: impl FnMut() -> &'static [Turn]) -> Vec<String> {
    let mut names = Vec::new();
    while let Some(stage) = built_in().next_stage(&cube).unwrap() {
        cube = cube.after(&notation::parse(&stage.moves).unwrap()).after(regrip());
        names.push(stage.name);
        assert!(names.len() <= Stage::ALL.len(), "{names:?}");
    }
    assert!(cube.is_solved());
    names
}

#[test]
fn hints_go_forward_to_solved_however_the_cube_is_held_between_them() {
    let holdings: Vec<_> = held::rotations_with_top(&Face::ALL).collect();
    let mut random = Random::new(7);
    for _ in 0..200 {
        let cube = random::cube(&mut random).into();
        let names = follow_hints(cube, || holdings[random.below(holdings.len())]);
        let place = |name: &String| Stage::ALL.iter().position(|stage| stage.name() == name);
        assert!(names.iter().map(place).is_sorted_by(|a, b| a < b), "{cube}: {names:?}");
    }
}

#[test]
fn a_hint_in_the_middle_of_a_stage_keeps_the_edges_that_are_placed() {
    let mut cube: HeldCube = random::cube(&mut Random::new(1)).into();
    let stages = built_in().stages_for(&cube, Face::U).unwrap();
    let (edges, leg) = (&stages[3], &stages[3].legs[0]);
    cube = stages[..3].iter().fold(cube, |cube, stage| cube.after(&stage.turns));
    cube = cube.after(&edges.set_ups[leg.set_up.clone()]).after(&leg.sequence.unwrap().turns);
    let edges_left = |rotation| {
        let hint = built_in().next_stage(&cube.after(rotation)).unwrap().unwrap();
        assert_eq!(hint.name, Stage::TopEdges.name());
        hint.steps.iter().filter(|step| step.starts_with("edge ")).count()
    };
    let left: Vec<_> = held::rotations_with_top(&Face::ALL).map(edges_left).collect();
    assert!(left[0] < 3 && left.iter().all(|&count| count == left[0]), "{left:?}");
}
