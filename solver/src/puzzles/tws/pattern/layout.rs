//! The index of a pattern's table: a frame, a row and a column, each with its move table.

use super::super::model::Model;
use super::super::transform::Position;
use super::coordinate::{Actions, Board, Coordinate, unframed};
use super::split::{Member, Split};

/// The most entries in one move table.
pub(in super::super) const MAX_MOVE_ENTRIES: usize = 1 << 25;

/// A state of a pattern. The default is its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in super::super) struct Spot {
    pub(in super::super) frame: u32,
    pub(in super::super) row: u32,
    pub(in super::super) column: u32,
}

/// What one move does from one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) frame: u32,
    pub(super) row_action: u32,
    pub(super) column_action: u32,
}

#[derive(Debug)]
pub(in super::super) struct Layout {
    marked: Option<Member>,
    pub(super) frames: Coordinate,
    pub(super) rows: Coordinate,
    pub(super) columns: Coordinate,
    /// By frame and move.
    steps: Vec<Step>,
    pub(super) moves: usize,
    /// The number of rows in a frame.
    pub(super) height: usize,
    /// The number of columns, rounded up so that every row starts on a byte.
    pub(super) stride: usize,
}

/// Seats the marked pieces in their orbit's first slots, and the others after them, all in order.
fn seating(model: &Model, marked: Option<&Member>, is_marked: impl Fn(usize) -> bool) -> Vec<u16> {
    let mut seating: Vec<u16> = (0..model.definition.moduli.len() as u16).collect();
    if let Some(marked) = marked {
        let slots = &model.orbits[marked.orbit].slots;
        let mut seated = slots.clone();
        seated.sort_by_key(|&slot| !is_marked(slot));
        for (slot, &seat) in seated.into_iter().zip(slots) {
            seating[slot] = seat as u16;
        }
    }
    seating
}

impl Layout {
    /// `None` if a move table would be too large.
    pub(in super::super) fn new(model: &Model, split: &Split) -> Option<Self> {
        if split.move_entries > 4.0 * MAX_MOVE_ENTRIES as f64 {
            return None;
        }
        let marked = split.marked.as_ref();
        let (frames, frame_actions, numbers) = unframed(model, split.marked.as_slice());
        let frames = frames.complete(&frame_actions, MAX_MOVE_ENTRIES)?;
        let seat = |frame| {
            let slots: Vec<_> =
                frames.points(frame).iter().map(|&p| frames.board.slot(p)).collect();
            seating(model, marked, |slot| slots.contains(&slot))
        };
        let seatings: Vec<_> = (0..frames.len()).map(seat).collect();
        let boards = split.halves.each_ref().map(|half| Board::new(model, half, marked));
        let mut actions = [Actions::default(), Actions::default()];
        let mut steps = Vec::new();
        for (before, next) in seatings.iter().zip(frames.next.chunks(frames.width)) {
            for (turn, &number) in model.moves.moves.iter().zip(&numbers) {
                let frame = next[number as usize];
                let after = &seatings[frame as usize];
                let [row_action, column_action] = [0, 1].map(|side| {
                    actions[side].number(&boards[side], &turn.transform, before, after)
                });
                steps.push(Step { frame, row_action, column_action });
            }
        }
        let mut halves = boards.into_iter().zip(&actions).map(|(board, actions)| {
            Coordinate::start(model, board, &seatings[0], actions)
                .complete(actions, MAX_MOVE_ENTRIES)
        });
        let (rows, columns) = (halves.next()??, halves.next()??);
        Some(Self {
            marked: split.marked.clone(),
            moves: numbers.len(),
            height: rows.len(),
            stride: columns.len().next_multiple_of(4),
            frames,
            rows,
            columns,
            steps,
        })
    }

    pub(in super::super) fn entries(&self) -> u64 {
        (self.frames.len() as u64 * self.height as u64).saturating_mul(self.stride as u64)
    }

    #[inline(always)]
    pub(in super::super) fn index(&self, spot: Spot) -> usize {
        (spot.frame as usize * self.height + spot.row as usize) * self.stride + spot.column as usize
    }

    pub(in super::super) fn spot(&self, index: usize) -> Spot {
        let line = index / self.stride;
        let [frame, row, column] = [line / self.height, line % self.height, index % self.stride];
        Spot { frame: frame as u32, row: row as u32, column: column as u32 }
    }

    /// What each move does from `frame`.
    #[inline(always)]
    pub(super) fn steps(&self, frame: usize) -> &[Step] {
        &self.steps[frame * self.moves..][..self.moves]
    }

    /// The states next to `spot`.
    #[inline(always)]
    pub(in super::super) fn around(&self, spot: Spot) -> Neighbours<'_> {
        let (rows, columns) = (&self.rows, &self.columns);
        Neighbours {
            steps: self.steps(spot.frame as usize),
            rows: &rows.next[spot.row as usize * rows.width..],
            columns: &columns.next[spot.column as usize * columns.width..],
        }
    }

    /// How `position` looks through the pattern, unless the moves cannot reach that.
    pub(in super::super) fn locate(&self, model: &Model, position: &Position) -> Option<Spot> {
        let marked = self.marked.as_ref();
        let frame = self.frames.locate(model, position, &seating(model, None, |_| false))?;
        let is_marked = |slot| marked.is_some_and(|m| m.labels.contains(&position.labels[slot]));
        let seating = seating(model, marked, is_marked);
        let row = self.rows.locate(model, position, &seating)?;
        Some(Spot { frame, row, column: self.columns.locate(model, position, &seating)? })
    }
}

/// One state's lines of the three move tables.
#[derive(Clone, Copy, Debug)]
pub(in super::super) struct Neighbours<'a> {
    steps: &'a [Step],
    rows: &'a [u32],
    columns: &'a [u32],
}

impl Neighbours<'_> {
    #[inline(always)]
    pub(in super::super) fn after(self, turn: usize) -> Spot {
        let step = self.steps[turn];
        Spot {
            frame: step.frame,
            row: self.rows[step.row_action as usize],
            column: self.columns[step.column_action as usize],
        }
    }
}
