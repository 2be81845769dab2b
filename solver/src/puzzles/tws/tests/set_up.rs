//! Set-up that is stopped at every pause. A time limit of zero does that, whatever the clock says.

use std::fmt::Write;
use std::time::Duration;

use patdb_generator::{Error as TableError, Monitor, Size, Store};

use super::super::{Position, Tws};
use crate::model::{Random, Searchable, SetUp, Surveyable};
use crate::{Builtin, Error, Limit, Limits, Options, Solver, Status, compare};

const NO_TIME: Limits = Limits { timeout: Some(Duration::ZERO), max_depth: None, max_nodes: None };

/// A ring of 250 pieces that turns, and has so many swaps of neighbours. Two more pieces stay put.
fn ring(swaps: usize) -> Tws {
    let row = |source: &dyn Fn(usize) -> usize| {
        (0..250).map(|slot| (source(slot) + 1).to_string()).collect::<Vec<_>>().join(" ")
    };
    let turn = row(&|slot| (slot + 1) % 250);
    let mut text = format!("Set A 250 1\nSet B 2 1\nSolved\nEnd\nMove T\nA\n{turn}\nEnd\n");
    for first in 0..swaps {
        let (a, b) = (first, first + 1);
        let swap = row(&|slot| {
            if slot == a {
                b
            } else if slot == b {
                a
            } else {
                slot
            }
        });
        writeln!(text, "Move S{first}S\nA\n{swap}\nEnd").unwrap();
    }
    text.parse().unwrap()
}

fn solver(puzzle: Tws, spec: &str) -> Solver<Tws> {
    Solver::new(puzzle, &Options::default().heuristic(spec).store(Store::in_memory())).unwrap()
}

fn at_once() -> Monitor {
    Monitor::default().with_timeout(NO_TIME.timeout)
}

#[test]
fn work_that_is_stopped_and_resumed_gives_the_same() {
    let (whole, stopped, memory) = (ring(140), ring(140), Size(16 << 10));
    for work in [SetUp::Pruning, SetUp::Family(memory), SetUp::Invariants] {
        let stops = (0..10_000).take_while(|_| stopped.set_up(work, &at_once()).is_err()).count();
        assert!((1..10_000).contains(&stops), "{work:?}");
    }
    let draw = |puzzle: &Tws| puzzle.random_state(&mut Random::new(1));
    assert_eq!(draw(&stopped), draw(&whole));
    assert_eq!(
        stopped.model.sequences_within(4).to_bits(),
        whole.model.sequences_within(4).to_bits()
    );
    let choice = |puzzle: &Tws| format!("{:?}", puzzle.selecting(memory).get());
    assert_eq!(choice(&stopped), choice(&whole));
}

#[test]
fn instances_are_answered_before_the_chain_is_finished_and_finish_it() {
    let solver = solver(ring(1), "zero");
    let state = |text| solver.puzzle().parse_state(text).unwrap();
    let status = |state: &Position| solver.solve_within(state, NO_TIME).unwrap().status;
    assert!(matches!(status(&state("T")), Status::Solved(moves) if moves.len() == 1));
    assert!(matches!(status(&state("Scramble s\nB\n2 1\nEnd")), Status::Unsolvable(_)));
    let trials = compare(std::slice::from_ref(&solver), &[state("T")], NO_TIME).unwrap();
    assert_eq!(trials[0].solved(), 1);
    assert!(solver.puzzle().set_up(SetUp::Invariants, &at_once()).is_err());
    assert!((0..200).all(|_| status(&state("T T'")) == Status::Solved(Vec::new())));
    assert!(solver.puzzle().set_up(SetUp::Invariants, &at_once()).is_ok());
}

#[test]
fn instances_meet_the_time_limit_until_they_have_finished_the_pruning() {
    let solver = solver(ring(140), "zero");
    let state = solver.puzzle().parse_state("T").unwrap();
    let mut statuses = (0..1000).map(|_| solver.solve_within(&state, NO_TIME).unwrap().status);
    assert_eq!(statuses.next(), Some(Status::Limit(Limit::Time)));
    assert!(statuses.any(|status| matches!(status, Status::Solved(_))));
}

#[test]
fn set_up_can_be_cancelled() {
    let monitor = Monitor::default();
    monitor.cancel();
    let is_cancelled = |error| matches!(error, Some(Error::Table(TableError::Cancelled)));
    let options = Options::default().store(Store::in_memory().with_monitor(monitor.clone()));
    assert!(is_cancelled(Solver::new(ring(1), &options).err()));
    let solver = solver(ring(1), "zero").with_monitor(monitor);
    assert!(is_cancelled(solver.solve(&solver.puzzle().parse_state("T").unwrap()).err()));
    assert!(solver.puzzle().set_up(SetUp::Invariants, &at_once()).is_err());
}
