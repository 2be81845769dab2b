//! The Towers of Hanoi on four pegs. The goal has every disc on the last peg.

mod notation;
mod search;
mod tables;

use std::sync::Arc;

use patdb_generator::Abstraction;

use crate::error::Result;
use crate::model::{Census, Puzzle, Random, Settings, Survey, Surveyable, Teachable};
use crate::search::Move;

const PEGS: u32 = 4;
const MOST_DISCS: usize = 31;
/// A census of up to so many discs is read from their table.
const MOST_COUNTED: u32 = 14;
/// The lower of each disc's two bits.
const LOW_BITS: u64 = u64::MAX / 3;

/// Each disc's peg, from 0, in two bits, the smallest disc lowest. That is also its index in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Towers(u64);

impl Towers {
    fn peg_of(self, disc: u32) -> u32 {
        (self.0 >> (2 * disc)) as u32 % PEGS
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hanoi {
    discs: u32,
}

pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<Hanoi>> {
    Ok(settings.size_in(name, "hanoi", 2..=MOST_DISCS)?.map(|discs| Hanoi { discs: discs as u32 }))
}

pub(crate) fn rebuild(scheme: &str, recipe: &str) -> Option<Arc<dyn Abstraction>> {
    (1..=tables::MOST_DISCS).map(|discs| Hanoi { discs }.table(1)).find(|table| {
        let blueprint = table.blueprint();
        (&*blueprint.scheme, &*blueprint.recipe) == (scheme, recipe)
    })
}

/// The peg that a move takes a disc from, and the one that it puts it on.
#[inline]
fn pegs_of(next: Move) -> (u32, u32) {
    let (from, other) = (u32::from(next) / (PEGS - 1), u32::from(next) % (PEGS - 1));
    (from, other + u32::from(other >= from))
}

impl Hanoi {
    /// Every bit of a state, which is also the goal.
    #[inline]
    fn solved(self) -> Towers {
        Towers((1 << (2 * self.discs)) - 1)
    }

    /// The place of the lower bit of a peg's top disc, or 64 if it is empty.
    #[inline]
    fn top(self, towers: Towers, peg: u32) -> u32 {
        let differences = towers.0 ^ (LOW_BITS * u64::from(peg));
        (!(differences | differences >> 1) & LOW_BITS & self.solved().0).trailing_zeros()
    }
}

impl Puzzle for Hanoi {
    type State = Towers;

    fn name(&self) -> String {
        "hanoi".to_owned()
    }

    fn move_count(&self) -> Move {
        (PEGS * (PEGS - 1)) as Move
    }

    #[inline]
    fn apply(&self, &towers: &Towers, next: Move) -> Option<Towers> {
        let (from, to) = pegs_of(next);
        let disc = (from < PEGS).then(|| self.top(towers, from))?;
        (disc < self.top(towers, to)).then(|| Towers(towers.0 ^ u64::from(from ^ to) << disc))
    }

    #[inline]
    fn is_goal(&self, towers: &Towers) -> bool {
        *towers == self.solved()
    }

    fn format_state(&self, towers: &Towers) -> String {
        (0..self.discs)
            .map(|disc| (towers.peg_of(disc) + 1).to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn write_move(&self, next: Move, text: &mut String) {
        let (from, to) = pegs_of(next);
        text.extend([b'1' + from as u8, b'>', b'1' + to as u8].map(char::from));
    }

    /// No disc moves twice running, and two moves that share no peg commute.
    #[inline]
    fn may_follow(&self, last: Move, next: Move) -> bool {
        let ((left, reached), (from, to)) = (pegs_of(last), pegs_of(next));
        from != reached && (last < next || [from, to].contains(&left) || to == reached)
    }
}

impl Surveyable for Hanoi {
    fn goal(&self) -> Option<Towers> {
        Some(self.solved())
    }

    fn random_state(&self, random: &mut Random) -> Towers {
        Towers(random.word() & self.solved().0)
    }

    /// Which moves are legal depends on every disc.
    fn class_of(&self, _: &Towers) -> Option<usize> {
        None
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        let fits = self.discs <= MOST_COUNTED && self.solved().0 < survey.budget.state_memory().0;
        if !fits || survey.budget.limits.max_depth.is_some() {
            return Ok(None);
        }
        let table = survey.store.transient_table(&*self.table(1))?;
        let counts = table.header().counts().unwrap_or_default().to_vec();
        counts.iter().copied().for_each(on_level);
        Ok(Some(Census { counts, is_complete: true }))
    }
}

impl Teachable for Hanoi {}
