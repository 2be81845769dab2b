//! Questions about every board, which the table of all the tiles answers for a small shape.

use std::sync::Arc;

use patdb_generator::{Abstraction, Table, count_blocks};

use super::table::{Blocks, Database, Form, Layout, Pattern, Placements, check_size, orders};
use super::{Board, Goal, MAX_CELLS, Tiles, members};
use crate::error::{Error, Result};
use crate::model::{
    Census, Random, Sampler, Survey, Surveyable, among, no_such_depth, too_large_for_hardest,
};

/// Up to this depth, hashing the boards is quicker than clearing bitsets for them all.
const HASHED_DEPTH: u32 = 16;
/// Beyond this depth, a small shape may have too few boards for a random climb to find one.
const CLIMBED_DEPTH: u32 = 40;
/// The most boards of one depth that are listed.
const MOST_LISTED: u64 = 4_000_000;
/// The 15-puzzle has no board deeper (Brüngger, Marzetta, Fukuda and Nievergelt, 1999), and on
/// larger shapes a climb so high takes hours.
pub(super) const DEEPEST_DRAWN: u32 = 80;

/// The table of all the tiles, if the shape is small enough to have one.
fn whole(goal: &Goal) -> Option<Database> {
    check_size(goal.shape, goal.shape.cells() - 1).ok()?;
    Some(Database::new(goal, goal.tiles(), Form::Whole))
}

fn build(whole: &Database, survey: Survey<'_>) -> Result<Table> {
    survey.budget.reserve("the table of all boards", whole.blueprint().bytes)?;
    Ok(survey.store.transient_table(whole)?)
}

impl Surveyable for Tiles {
    fn goal(&self) -> Option<Board> {
        Some(self.goal.board)
    }

    fn random_state(&self, random: &mut Random) -> Board {
        self.shuffled(random)
    }

    fn class_of(&self, board: &Board) -> Option<usize> {
        Some(board.blank())
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        let (goal, budget) = (&self.goal, survey.budget);
        let pays = |whole: &Database| {
            budget.max_depth() > HASHED_DEPTH && whole.working_bytes() <= budget.state_memory().0
        };
        let Some(Database { pattern, form, shape }) = whole(goal).filter(pays) else {
            return Ok(None);
        };
        let _task = budget.monitor.task("counting boards");
        let blocks = Blocks::new(pattern, form)?;
        let counts = count_blocks(&blocks, budget.max_depth(), budget.monitor, on_level)?;
        let is_complete = counts.iter().sum::<u64>() == orders(shape.cells()) as u64 / 2;
        Ok(Some(Census { counts, is_complete }))
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<Board>>> {
        let goal = &self.goal;
        match whole(goal) {
            Some(whole) if depth > CLIMBED_DEPTH => {
                let table = build(&whole, survey)?;
                match levels(&table).get(depth as usize) {
                    None => Err(no_such_depth(depth, levels(&table).len() as u32 - 1)),
                    Some(..=MOST_LISTED) => {
                        Ok(Some(among(boards_at(goal, &table, depth as usize)?)))
                    }
                    Some(_) => Ok(None),
                }
            }
            None if depth > DEEPEST_DRAWN => Err(match (goal.shape.width(), goal.shape.height()) {
                (4, 4) => no_such_depth(depth, DEEPEST_DRAWN),
                _ => too_deep(depth),
            }),
            _ => Ok(None),
        }
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<Board>>> {
        let table = build(&whole(&self.goal).ok_or_else(too_large_for_hardest)?, survey)?;
        Ok(Some(boards_at(&self.goal, &table, levels(&table).len() - 1)?))
    }
}

pub(super) fn too_deep(depth: u32) -> Error {
    Error::invalid(format!(
        "showing that a board needs {depth} moves would take too long: ask for at most \
         {DEEPEST_DRAWN}, or leave out --depth"
    ))
}

fn levels(table: &Table) -> &[u64] {
    table.header().counts().expect("a table of whole distances has counts")
}

/// The boards at one depth of the goal's [`whole`] table, in the order of their tiles.
fn boards_at(goal: &Goal, table: &Table, depth: usize) -> Result<Vec<Board>> {
    let (pattern, turn) = Pattern::of(goal, goal.homes_of(goal.tiles()));
    let layout = Layout::new(pattern.shape, pattern.tiles())?;
    let space = Placements { pattern, layout: &layout };
    let turned_back = |cell: usize| turn.preimage(1 << cell).trailing_zeros() as usize;
    let cell_of: Vec<usize> = (0..goal.shape.cells()).map(turned_back).collect();
    let board = |index: usize| {
        let mut tiles = [0; MAX_CELLS];
        for (home, &cell) in members(pattern.cells).zip(space.placement(index as u64).cells()) {
            tiles[cell_of[cell]] = goal.board.tile_on(cell_of[home]);
        }
        Board::from_permutation(tiles.into_iter().take(cell_of.len()))
    };
    let mut boards: Vec<Board> =
        memchr::memchr_iter(depth as u8, table.payload()).map(board).collect();
    boards.sort_unstable();
    Ok(boards)
}
