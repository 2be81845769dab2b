//! Small random definitions, held to a naive breadth-first search.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use patdb_generator::{Abstraction, Monitor, Size, Store};
use proptest::prelude::*;

use super::census;
use crate::model::Settings;
use crate::model::{Puzzle, Random, SimpleTree, Surveyable};
use crate::puzzles::tws::pattern::Look;
use crate::puzzles::tws::pattern::split::{CostModel, Split};
use crate::puzzles::tws::pattern::table::{PatternTable, Storage};
use crate::puzzles::tws::transform::WILD;
use crate::puzzles::tws::{Position, Tws, recipe};
use crate::search::{Aim, Budget, Limits, Move, Request, Status, plain};
use crate::solve::{Options, Solver};

fn row(values: impl Iterator<Item = impl ToString>) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

fn random_definition(random: &mut Random) -> String {
    const SHAPES: [&[(usize, usize)]; 7] = [
        &[(6, 1)],
        &[(4, 3)],
        &[(5, 2)],
        &[(3, 4), (3, 1)],
        &[(4, 1), (3, 2)],
        &[(2, 6), (2, 2), (3, 1)],
        &[(7, 1)],
    ];
    let sets = SHAPES[random.below(SHAPES.len())];
    let mut text = String::new();
    for (name, (size, modulus)) in sets.iter().enumerate() {
        writeln!(text, "Set S{name} {size} {modulus}").unwrap();
    }
    text += "Solved\n";
    for (name, &(size, modulus)) in sets.iter().enumerate() {
        if random.below(2) == 0 {
            let labels: Vec<_> =
                (0..size).map(|slot| random.below(slot + 1).max(slot / 2) + 1).collect();
            let wild = random.below(2 * size);
            let mut twist = |&label| {
                if label == wild { "?".to_owned() } else { random.below(modulus).to_string() }
            };
            writeln!(
                text,
                "S{name}\n{}\n{}",
                row(labels.iter()),
                row(labels.iter().map(&mut twist))
            )
            .unwrap();
        }
    }
    text += "End\n";
    for turn in ["A", "B", "C", "D"].into_iter().take(2 + random.below(3)) {
        writeln!(text, "Move {turn}").unwrap();
        for (name, &(size, modulus)) in sets.iter().enumerate() {
            // Moves on a stretch of slots often commute, and often leave several orbits.
            let first = random.below(size);
            let stretch = first..size.min(first + 1 + random.below(size));
            let mut sources: Vec<_> = (1..=size).collect();
            random.shuffle(&mut sources[stretch.clone()]);
            let is_twisted = random.below(3) > 0;
            let twist = |slot| {
                if is_twisted && stretch.contains(&slot) { random.below(modulus) } else { 0 }
            };
            writeln!(text, "S{name}\n{}\n{}", row(sources.iter()), row((0..size).map(twist)))
                .unwrap();
        }
        text += "End\n";
    }
    for _ in 0..random.below(6).saturating_sub(3) {
        let [slot, label] = [(); 2].map(|()| 1 + random.below(sets[0].0));
        writeln!(text, "Illegal S0 {slot} {label}").unwrap();
    }
    text
}

fn random_puzzle(random: &mut Random) -> Tws {
    loop {
        let groups = ["S0.twist:1,S0.twist:2-3", "S0.twist,S0.twist:1-2"];
        let goals = ["S0:1-2", "S0.twist", "S0:1,S0.twist", "S0.place", groups[0], groups[1]];
        let only = goals.get(random.below(12));
        let variant = Settings {
            only: only.map(|&only| only.to_owned()),
            metric: (random.below(2) == 0).then(|| "quarter".to_owned()),
            ..Settings::default()
        };
        if let Ok(puzzle) = Tws::describe("random.tws", &random_definition(random), &variant) {
            return puzzle;
        }
    }
}

/// Any arrangement of the pieces, which may be unsolvable or illegal.
fn random_arrangement(puzzle: &Tws, random: &mut Random) -> Position {
    let definition = &puzzle.model.definition;
    let mut position = definition.goal.clone();
    for set in &definition.sets {
        random.shuffle(&mut position.labels[set.slots.clone()]);
        for slot in set.slots.clone() {
            let is_wild = definition.is_wild(set, position.labels[slot]);
            position.twists[slot] =
                if is_wild { WILD } else { random.below(set.modulus.into()) as u8 };
        }
    }
    position
}

/// The levels around `start`, telling positions apart by `key`.
fn naive_levels<K: std::hash::Hash + Eq>(
    puzzle: &Tws,
    start: &Position,
    key: impl Fn(&Position) -> K,
) -> Vec<Vec<Position>> {
    let mut seen = HashSet::from([key(start)]);
    let next = |level: &Vec<Position>| {
        let around =
            |from| (0..puzzle.move_count()).filter_map(move |turn| puzzle.apply(from, turn));
        let next: Vec<_> =
            level.iter().flat_map(around).filter(|to| seen.insert(key(to))).collect();
        Some(next).filter(|next| !next.is_empty())
    };
    std::iter::successors(Some(vec![start.clone()]), next).collect()
}

fn naive_counts(puzzle: &Tws) -> Vec<u64> {
    let (definition, target) = (&puzzle.model.definition, &puzzle.model.target);
    let looks = |position: &Position| -> Vec<Look> {
        (0..position.labels.len())
            .map(|slot| target.look_at(definition.set_of(slot), position, slot))
            .collect()
    };
    naive_levels(puzzle, &definition.goal, looks).iter().map(|level| level.len() as u64).collect()
}

fn naive_solutions(puzzle: &Tws, start: &Position, length: usize) -> BTreeSet<Vec<Move>> {
    let Some(rest) = length.checked_sub(1) else {
        return puzzle.is_goal(start).then(Vec::new).into_iter().collect();
    };
    let after = |turn| {
        let tails = puzzle.apply(start, turn).map(|next| naive_solutions(puzzle, &next, rest));
        tails.into_iter().flatten().map(move |tail| [vec![turn], tail].concat())
    };
    (0..puzzle.move_count()).flat_map(after).collect()
}

fn solver(puzzle: &Arc<Tws>, spec: Option<&str>) -> Solver<Tws> {
    let options = Options::default().store(Store::in_memory()).memory(Size::mib(1));
    Solver::shared(puzzle, &spec.map_or(options.clone(), |spec| options.heuristic(spec))).unwrap()
}

proptest! {
    #![proptest_config(crate::seeded_cases(150))]

    #[test]
    fn a_census_and_the_number_of_states_are_the_naive_ones(seed: u64) {
        let puzzle = random_puzzle(&mut Random::new(seed));
        prop_assume!(puzzle.model.target_decides_bans());
        let counts = naive_counts(&puzzle);
        let deepest = counts.len() as u32 - 1;
        for depth in [deepest / 2, deepest, u32::MAX] {
            let found = census(&puzzle, depth);
            prop_assert_eq!(&found.counts[..], &counts[..=depth.min(deepest) as usize]);
            prop_assert_eq!(found.is_complete, depth >= deepest);
        }
        let states = counts.iter().sum::<u64>() as usize;
        let factors = puzzle.model.invariants().state_factors();
        prop_assert_eq!(factors.map_or(states, Iterator::product), states);
        prop_assert!(puzzle.model.states_at_most() >= states as f64);
    }

    #[test]
    fn random_positions_are_evenly_spread(seed: u64) {
        let random = &mut Random::new(seed);
        let puzzle = random_puzzle(random);
        let levels = naive_levels(&puzzle, &puzzle.model.definition.goal, Position::clone);
        let all: Vec<_> = levels.concat();
        if all.len() <= 24 && puzzle.model.definition.bans.is_empty() {
            let drawn: Vec<_> = (0..40 * all.len()).map(|_| puzzle.random_state(random)).collect();
            let counts = all.iter().map(|state| drawn.iter().filter(|&own| own == state).count());
            let counts: Vec<usize> = counts.collect();
            prop_assert_eq!(counts.iter().sum::<usize>(), drawn.len());
            prop_assert!(counts.iter().all(|count| (12..=75).contains(count)), "{:?}", counts);
        }
    }

    #[test]
    fn every_split_gives_the_naive_distances(seed: u64) {
        let random = &mut Random::new(seed);
        let puzzle = random_puzzle(random);
        let model = &puzzle.model;
        prop_assume!(model.definition.bans.is_empty());
        let (counts, store) = (naive_counts(&puzzle), Store::in_memory());
        let mut splits = Split::all(model, &model.target, &CostModel::OF_SEEDS).unwrap();
        random.shuffle(&mut splits);
        for (split, storage) in splits.into_iter().zip([Storage::Residues, Storage::Bytes, Storage::Residues]) {
            let source = PatternTable::new(model, model.target.clone(), split, storage);
            let table = store.transient_table(&*source).unwrap();
            prop_assert_eq!(table.header().counts(), Some(&counts[..]));
            source.prove(&table, &store).unwrap();
            let blueprint = source.blueprint();
            prop_assert_eq!(recipe::read(&blueprint.recipe).unwrap().blueprint(), blueprint);
        }
        let split = Split::best(model, &model.target).unwrap();
        let blueprint = PatternTable::new(model, model.target.clone(), split, Storage::Bytes).blueprint();
        prop_assert_eq!(recipe::read(&blueprint.recipe).unwrap().blueprint(), blueprint);
    }

    #[test]
    fn lengths_and_solvability_are_the_naive_ones(seed: u64) {
        let random = &mut Random::new(seed);
        let puzzle = Arc::new(random_puzzle(random));
        let solvers = [None, Some("pdb"), Some("quick"), Some("pdb(1K)")].map(|spec| solver(&puzzle, spec));
        let mut starts = vec![puzzle.random_state(random)];
        starts.extend((0..3).map(|_| random_arrangement(&puzzle, random)));
        for (index, start) in starts.iter().enumerate() {
            let levels = naive_levels(&puzzle, start, Position::clone);
            let length = levels.iter().position(|level| level.iter().any(|end| puzzle.is_goal(end)));
            prop_assert!(index > 0 || length.is_some());
            let is_refused = puzzle.why_unsolvable(start).is_some();
            prop_assert!(!is_refused || length.is_none());
            prop_assert!(is_refused || length.is_some() || !puzzle.model.invariants().is_complete());
            let limits = Limits { max_nodes: length.is_none().then_some(5_000), ..Limits::default() };
            // Where `Illegal` rules are out of the target's sight, the search is all but blind.
            let is_blind = length > Some(6) && !puzzle.model.target_decides_bans();
            for solver in solvers.iter().filter(|_| !is_blind) {
                let answer = solver.solve_within(start, limits).unwrap();
                prop_assert_eq!(answer.solution().map(<[Move]>::len), length);
            }
            if let Some(length @ ..=3) = length {
                let all = solvers[0].solve_all(start, limits).unwrap().solutions;
                prop_assert_eq!(BTreeSet::from_iter(all), naive_solutions(&puzzle, start, length));
            }
        }
    }

    #[test]
    fn the_plain_tree_is_the_simple_one(seed: u64) {
        let random = &mut Random::new(seed);
        let puzzle = Arc::new(random_puzzle(random));
        let target = puzzle.model.target.name(&puzzle.model.definition);
        let solver = solver(&puzzle, Some(&format!("compress(pdb({target}),3)")));
        let (start, monitor) = (&puzzle.random_state(random), Monitor::default());
        let limits = Limits { max_nodes: Some(500), ..Limits::default() };
        let request = Request { plain: true, aim: Aim::First, ..Request::new(Budget { limits, memory: None, monitor: &monitor }) };
        let estimate = |state: &Position| solver.estimate(state).unwrap();
        let simple = plain(&SimpleTree { puzzle: &*puzzle, start, estimate }, &request).unwrap();
        let fast = solver.run(start, &request).unwrap().answer;
        prop_assert_eq!((&fast.status, fast.nodes), (&simple.status, simple.nodes));
        if let Status::Solved(moves) = fast.status {
            prop_assert_eq!(solver.solve(start).unwrap().solution().unwrap().len(), moves.len());
        }
    }
}
