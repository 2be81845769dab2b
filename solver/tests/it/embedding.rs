//! What a program that embeds `Toolkit` needs beyond text: lists, cells, diagrams and its own heuristic.

use std::iter;

use patdb::{
    CheckOptions, CompareOptions, Error, Input, Item, Method, OwnHeuristic, ScrambleOptions,
    SolveOptions, Toolkit, Verdict,
};
use serde_json::json;

use crate::toolkit::open;

fn list<T: Into<Item>>(states: impl IntoIterator<Item = T>) -> Input {
    Input::lists(iter::once(Ok(states.into_iter().map(Into::into).collect())))
}

/// The 8-puzzle, on which `mine` is so many times the misplaced tiles.
fn with_mine(factor: f64, admissible: bool) -> Toolkit {
    let misplaced = |cells: &Vec<i32>| {
        cells.iter().zip(1..).filter(|&(&it, home)| it != 0 && it != home).count()
    };
    let mut mine = OwnHeuristic::new("mine", move |states| {
        Ok(states.iter().map(|cells| factor * misplaced(cells) as f64).collect())
    });
    mine.admissible = admissible;
    open("8-puzzle", |_| {}).with_heuristic(mine)
}

#[test]
fn cells_read_back_as_their_state() {
    let options: ScrambleOptions =
        serde_json::from_value(json!({ "count": 5, "seed": 1 })).unwrap();
    for name in
        ["rotation", "tiles:4x3", "48-puzzle", "cube", "skewb", "burnt-pancake:5", "hanoi:5"]
    {
        let toolkit = open(name, |_| {});
        for record in toolkit.scramble(&options).unwrap() {
            let state = record.unwrap().state;
            let mut cells = toolkit.cells(Input::state(&state)).unwrap();
            assert_eq!(toolkit.apply(Some(list(cells.clone())), "").unwrap().record().state, state);
            let twice = Item::rows(&cells[0].repeat(2), cells[0].len());
            assert_eq!(toolkit.cells(list(twice)).unwrap(), [&cells[0][..]; 2]);
            cells[0].push(1);
            assert!(matches!(toolkit.cells(list(cells)), Err(Error::Invalid(_))), "{name}");
        }
    }
}

#[test]
fn a_diagram_has_each_cell_once_and_only_legal_moves() {
    for (name, state, cells) in [
        ("rotation", "111132323132231222312133", 24),
        ("8-puzzle", "413726058", 8),
        ("cube", "R U", 54),
    ] {
        let position = open(name, |_| {}).apply(Some(Input::state(state)), "").unwrap();
        let squares = position.diagram();
        let mut listed: Vec<_> = squares.iter().filter_map(|square| square.cell).collect();
        listed.sort_unstable();
        listed.dedup();
        assert_eq!(listed.len(), cells);
        let moves: Vec<_> = squares.iter().filter_map(|square| square.moves.as_ref()).collect();
        assert!(moves.len() >= 4 && moves.iter().all(|moves| position.after(moves).is_ok()));
    }
}

#[test]
fn only_a_heuristic_that_is_vouched_for_proves_a_solution_shortest() {
    for (method, admissible) in [Method::Optimal, Method::AStar, Method::Fast]
        .into_iter()
        .flat_map(|it| [(it, true), (it, false)])
    {
        let mut options = SolveOptions::default();
        (options.method, options.heuristic) = (method, Some("mine".to_owned()));
        let start = with_mine(1.0, admissible).apply(Some(Input::state("413726058")), "").unwrap();
        let answer = start.solve(&options).unwrap();
        assert_eq!((answer.length, answer.optimal), (Some(6), Some(admissible)), "{method:?}");
    }
}

#[test]
fn an_overestimate_is_a_finding_unless_the_heuristic_is_vouched_for() {
    let (mut compare, mut check) = (CompareOptions::default(), CheckOptions::default());
    (compare.heuristics, check.judged) = (vec!["mine".to_owned()], Some("mine".to_owned()));
    let board = || Input::state("123456708");
    let found = with_mine(1.5, false).compare(Some(board()), &compare, &mut Err).unwrap();
    let row = found.per_heuristic().next().unwrap();
    assert!(row.overestimates().unwrap().contains("gives 2 for 1 2 3 4 5 6 7 0 8"));
    let refused = with_mine(1.5, true).compare(Some(board()), &compare, &mut Err);
    assert!(matches!(refused, Err(Error::Fault(_))));
    let verdicts = with_mine(1.5, false).check(board(), None, &check).unwrap();
    let verdict = verdicts.into_iter().next().unwrap().unwrap();
    assert_eq!((verdict.verdict, verdict.claimed), (Verdict::Overestimates, Some(1.5)));
}

#[test]
fn estimates_keep_their_places_around_an_unsolvable_state() {
    let boards = ["123456708", "213456780", "413726058"].map(str::to_owned);
    let values = open("8-puzzle", |_| {}).estimate(list(boards), None).unwrap();
    assert_eq!(values, [Some(1), None, Some(6)]);
}
