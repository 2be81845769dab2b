//! The index of a pattern's table: a frame, a row and a column, each with its move table.

use patdb_generator::internal::prefetch;

use super::coordinate::{Actions, Coordinate, Domain, MoveTable, unframed};
use super::split::{Member, Split};
use crate::puzzles::tws::{Model, Position};

/// The most entries in one move table.
pub(crate) const MAX_MOVE_ENTRIES: usize = 1 << 25;

/// A state of a pattern. The default is its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PatternState {
    pub(crate) frame: u32,
    pub(crate) row: u32,
    pub(crate) column: u32,
}

/// What one move does from one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub(super) frame: u32,
    /// The move's action on the rows, and its action on the columns.
    pub(super) actions: [u32; 2],
}

#[derive(Debug)]
pub(crate) struct Layout {
    marked: Option<Member>,
    pub(super) frames: MoveTable,
    pub(super) rows: MoveTable,
    pub(super) columns: MoveTable,
    /// The step for each frame and each move, frame by frame.
    steps: Vec<Step>,
    pub(super) moves: usize,
    /// The number of rows in a frame.
    pub(super) height: usize,
    /// The number of columns, rounded up so that every row starts on a byte.
    pub(super) stride: usize,
}

/// Numbers the slots relative to a frame: those that hold marked pieces become their orbit's first
/// slots, and the others follow, each kind in its own order.
fn slot_map(model: &Model, marked: Option<&Member>, is_marked: impl Fn(usize) -> bool) -> Vec<u16> {
    let mut slot_map: Vec<u16> = (0..model.definition.moduli.len() as u16).collect();
    if let Some(marked) = marked {
        let slots = &model.orbits[marked.orbit].slots;
        let mut marked_first = slots.clone();
        marked_first.sort_by_key(|&slot| !is_marked(slot));
        for (slot, &mapped) in marked_first.into_iter().zip(slots) {
            slot_map[slot] = mapped as u16;
        }
    }
    slot_map
}

/// What each move does from each frame, and the actions on the two domains that this takes.
fn steps(
    model: &Model,
    domains: &[Domain; 2],
    slot_maps: &[Vec<u16>],
    frame_after: impl Fn(usize, usize) -> u32,
) -> (Vec<Step>, [Actions; 2]) {
    let moves = &model.moves.moves;
    // A move whose exponent is one more than the previous move's is the product of that move and
    // its family's generator, so its entries need no search.
    let is_product = |turn: usize| turn > 0 && moves[turn].exponent == moves[turn - 1].exponent + 1;
    let mut order: Vec<usize> = (0..moves.len()).collect();
    order.sort_by_key(|&turn| is_product(turn));
    let mut actions = [Actions::default(), Actions::default()];
    let mut steps = vec![Step::default(); slot_maps.len() * moves.len()];
    for turn in order {
        for (from, before) in slot_maps.iter().enumerate() {
            let frame = frame_after(from, turn);
            let factors = is_product(turn).then(|| {
                let first = steps[from * moves.len() + turn - 1];
                [first, steps[first.frame as usize * moves.len() + turn + 1 - moves[turn].exponent]]
            });
            let number = |side: usize| {
                let (actions, after) = (&mut actions[side], &slot_maps[frame as usize]);
                let known = actions.len();
                let number = actions.number(&domains[side], &moves[turn].transform, before, after);
                if let Some(factors) = factors {
                    actions.factorise(known, factors.map(|step| step.actions[side]));
                }
                number
            };
            steps[from * moves.len() + turn] = Step { frame, actions: [0, 1].map(number) };
        }
    }
    (steps, actions)
}

impl Layout {
    /// `None` if a move table would be too large.
    pub(crate) fn new(model: &Model, split: &Split) -> Option<Self> {
        if split.move_entries > 4.0 * MAX_MOVE_ENTRIES as f64 {
            return None;
        }
        let marked = split.marked.as_ref();
        let (frames, frame_actions, numbers) = unframed(model, split.marked.as_slice());
        let frames = frames.complete(&frame_actions, MAX_MOVE_ENTRIES)?;
        let slot_map_of = |frame| {
            let Coordinate { domain, .. } = &frames.coordinate;
            let slots: Vec<_> =
                frames.coordinate.points(frame).iter().map(|&p| domain.slot(p)).collect();
            slot_map(model, marked, |slot| slots.contains(&slot))
        };
        let slot_maps: Vec<_> = (0..frames.len()).map(slot_map_of).collect();
        let domains = split.halves.each_ref().map(|half| Domain::new(model, half, marked));
        let (steps, actions) = steps(model, &domains, &slot_maps, |frame, turn| {
            frames.starting_at(frame)[numbers[turn] as usize]
        });
        let mut halves = domains.into_iter().zip(&actions).map(|(domain, actions)| {
            Coordinate::start(model, domain, &slot_maps[0]).complete(actions, MAX_MOVE_ENTRIES)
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

    pub(crate) fn entries(&self) -> u64 {
        (self.frames.len() as u64 * self.height as u64).saturating_mul(self.stride as u64)
    }

    #[inline(always)]
    pub(crate) fn index(&self, state: PatternState) -> usize {
        (state.frame as usize * self.height + state.row as usize) * self.stride
            + state.column as usize
    }

    pub(crate) fn state(&self, index: usize) -> PatternState {
        let line = index / self.stride;
        let [frame, row, column] = [line / self.height, line % self.height, index % self.stride];
        PatternState { frame: frame as u32, row: row as u32, column: column as u32 }
    }

    /// What each move does from `frame`.
    #[inline(always)]
    pub(super) fn steps(&self, frame: usize) -> &[Step] {
        &self.steps[frame * self.moves..][..self.moves]
    }

    /// The states next to `state`.
    #[inline(always)]
    pub(crate) fn around(&self, state: PatternState) -> Neighbours<'_> {
        Neighbours {
            steps: self.steps(state.frame as usize),
            rows: self.rows.starting_at(state.row as usize),
            columns: self.columns.starting_at(state.column as usize),
        }
    }

    /// How `position` looks through the pattern, unless the moves cannot reach that.
    pub(crate) fn locate(&self, model: &Model, position: &Position) -> Option<PatternState> {
        let marked = self.marked.as_ref();
        let frame =
            self.frames.coordinate.locate(model, position, &slot_map(model, None, |_| false))?;
        let is_marked = |slot| marked.is_some_and(|m| m.labels.contains(&position.labels[slot]));
        let slot_map = slot_map(model, marked, is_marked);
        let row = self.rows.coordinate.locate(model, position, &slot_map)?;
        let column = self.columns.coordinate.locate(model, position, &slot_map)?;
        Some(PatternState { frame, row, column })
    }
}

/// The parts of the three move tables that give one state's neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbours<'a> {
    steps: &'a [Step],
    rows: &'a [u32],
    columns: &'a [u32],
}

impl Neighbours<'_> {
    /// Prefetches the state's entries in the move tables of the rows and the columns. It assumes
    /// one action for each move, as is usual in a table without frames.
    #[inline(always)]
    pub(crate) fn prefetch(self) {
        for line in [self.rows, self.columns] {
            prefetch(line, 0);
            prefetch(line, self.steps.len() - 1);
        }
    }

    #[inline(always)]
    pub(crate) fn after(self, turn: usize) -> PatternState {
        let step = self.steps[turn];
        PatternState {
            frame: step.frame,
            row: self.rows[step.actions[0] as usize],
            column: self.columns[step.actions[1] as usize],
        }
    }
}
