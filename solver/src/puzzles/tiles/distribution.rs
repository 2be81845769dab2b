//! How many solvable boards have each estimate, for each cell of the blank.

use patdb_generator::Monitor;

use super::estimator::Estimator;
use super::formula::PreparedFormula;
use super::table::{orders, unrank};
use super::{Board, CellSet, Goal, members, members_before};
use crate::error::Result;
use crate::model::Distribution;

/// On boards of up to this many cells, the distribution comes from evaluating every board.
const MOST_TO_LIST: usize = 9;
/// On boards of up to this many cells, a formula that is a sum over single tiles is counted by
/// dynamic programming over the sets of cells.
const MOST_TO_COUNT: usize = 16;

/// The distribution, where it can be had within seconds.
pub(super) fn exact(estimator: &Estimator, monitor: &Monitor) -> Result<Option<Distribution>> {
    let (goal, cells) = (estimator.goal(), estimator.goal().shape.cells());
    let can_count = estimator.sums.is_empty() && cells <= MOST_TO_COUNT;
    match &estimator.formula {
        Some(formula) if can_count && formula.is_by_tile() => {
            by_counting(goal, formula, monitor).map(Some)
        }
        _ if cells <= MOST_TO_LIST => {
            by_listing(goal, |board| estimator.value(board) as usize, monitor).map(Some)
        }
        _ => Ok(None),
    }
}

fn add(counts: &mut Vec<f64>, value: usize, count: f64) {
    counts.resize(counts.len().max(value + 1), 0.0);
    counts[value] += count;
}

fn by_listing(
    goal: &Goal,
    estimate: impl Fn(&Board) -> usize,
    monitor: &Monitor,
) -> Result<Distribution> {
    let mut tiles = vec![0; goal.shape.cells()];
    let mut counts = vec![Vec::new(); tiles.len()];
    for rank in 0..orders(tiles.len()) {
        monitor.check()?;
        unrank(rank, &mut tiles);
        let board = Board::from_permutation(tiles.iter().copied());
        if goal.is_reachable_from(&board) {
            add(&mut counts[board.blank()], estimate(&board), 1.0);
        }
    }
    Ok(counts)
}

/// Places the tiles one by one, keeping for each set of filled cells how many ways give each
/// parity of inversions and each total.
fn by_counting(goal: &Goal, formula: &PreparedFormula, monitor: &Monitor) -> Result<Distribution> {
    let all = goal.shape.all();
    let mut ways = vec![[Vec::new(), Vec::new()]; all as usize + 1];
    ways[0][0].push(1.0);
    let mut counts = vec![Vec::new(); goal.shape.cells()];
    for filled in 0..all {
        monitor.check()?;
        let here = std::mem::take(&mut ways[filled as usize]);
        let placed = filled.count_ones() as usize;
        for cell in members(all & !filled) {
            if placed + 1 == goal.shape.cells() {
                let is_odd = !goal.is_reachable_from(&in_order(filled, cell));
                counts[cell].clone_from(&here[usize::from(is_odd)]);
                continue;
            }
            let inversions = placed - members_before(filled, cell);
            let cost = formula.cost(placed + 1, cell);
            for (parity, totals) in here.iter().enumerate() {
                let next = &mut ways[filled as usize | 1 << cell][(parity + inversions) % 2];
                for (total, &count) in
                    totals.iter().enumerate().rev().filter(|(_, count)| **count > 0.0)
                {
                    add(next, total + usize::from(cost), count);
                }
            }
        }
    }
    Ok(counts)
}

/// The board whose tiles rise through the `filled` cells.
fn in_order(filled: CellSet, blank: usize) -> Board {
    let tile = |cell| if cell == blank { 0 } else { members_before(filled, cell) + 1 };
    Board::from_permutation(members(filled | 1 << blank).map(tile))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::tiles::formula::Formula;
    use crate::puzzles::tiles::shape::Shape;

    #[test]
    fn counting_by_sets_agrees_with_listing_every_board() {
        let (shape, monitor) = (Shape::new(4, 2).unwrap(), &Monitor::default());
        let odd_goal = Goal::new(shape, Board::from_permutation([3, 1, 0, 2, 7, 4, 6, 5]));
        for goal in [Goal::blank_first(shape), Goal::blank_last(shape), odd_goal] {
            for formula in [Formula::Misplaced, Formula::Manhattan] {
                let formula = PreparedFormula::new(&goal, formula);
                let listed = by_listing(&goal, |board| formula.value(board).into(), monitor);
                assert_eq!(by_counting(&goal, &formula, monitor).unwrap(), listed.unwrap());
            }
        }
    }
}
