//! The puzzles whose moves reverse part of a row of numbers: pancakes, burnt pancakes and Top-Spin.
//!
//! The rules are here. `engine` describes them to the general engine, which makes the tables, and
//! `search` adds the `gap` heuristic for pancakes.

mod engine;
mod gap;
mod notation;
mod search;

use std::sync::Arc;

use crate::error::Result;
use crate::model::{
    Census, Puzzle, Random, Sampler, Settings, Survey, Surveyable, Teachable, is_odd,
    too_large_for_hardest,
};
use crate::puzzles::tws::Tws;
use crate::search::{Move, fingerprint};

const MOST_PIECES: usize = 60;
/// The tokens that Top-Spin's turnstile reverses.
const TURNSTILE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A move reverses the top of a stack.
    Pancakes,
    /// It also turns those pancakes over.
    Burnt,
    /// A move reverses any four tokens on a ring, which is solved however it is rotated.
    TopSpin,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Pancakes => "pancake",
            Self::Burnt => "burnt-pancake",
            Self::TopSpin => "topspin",
        }
    }
}

/// The pieces from the top of the stack, or clockwise, each negative if it lies burnt side up. The
/// places beyond the last piece count on, so the first of them stands for the plate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row([i8; MOST_PIECES + 4]);

impl Row {
    fn new(pieces: impl IntoIterator<Item = i8>) -> Self {
        let mut row = std::array::from_fn(|place| place as i8 + 1);
        row.iter_mut().zip(pieces).for_each(|(place, piece)| *place = piece);
        Self(row)
    }

    fn sorted() -> Self {
        Self::new([])
    }
}

#[derive(Clone, Copy, Debug)]
struct Rules {
    kind: Kind,
    size: usize,
}

impl Rules {
    /// What move 0 is called. The others count on: each is the size of a flip, or the first place
    /// that is reversed.
    fn first_number(self) -> usize {
        if self.kind == Kind::Pancakes { 2 } else { 1 }
    }

    fn move_count(self) -> Move {
        (self.size + 1 - self.first_number()) as Move
    }

    #[inline]
    fn after(self, row: &Row, next: Move) -> Row {
        let (Row(mut pieces), number) = (*row, usize::from(next) + self.first_number());
        match self.kind {
            Kind::Pancakes => pieces[..number].reverse(),
            Kind::Burnt => {
                pieces[..number].reverse();
                pieces[..number].iter_mut().for_each(|piece| *piece = -*piece);
            }
            Kind::TopSpin => {
                let place = |offset: usize| (number - 1 + offset) % self.size;
                (0..TURNSTILE / 2).for_each(|at| pieces.swap(place(at), place(TURNSTILE - 1 - at)));
            }
        }
        Row(pieces)
    }

    /// The same state, with a ring rotated so that token 1 comes first.
    fn anchored(self, row: &Row) -> Row {
        let Row(mut pieces) = *row;
        if self.kind == Kind::TopSpin {
            let anchor = pieces.iter().position(|&piece| piece == 1).unwrap_or(0);
            pieces[..self.size].rotate_left(anchor);
        }
        Row(pieces)
    }

    /// A reversal of four is an even permutation, and so is rotating a ring of an odd size.
    fn has_wrong_parity(self, row: &Row) -> bool {
        self.kind == Kind::TopSpin && self.size % 2 == 1 && is_odd(&row.0[..self.size], |it| it)
    }
}

pub(crate) struct Reversals {
    rules: Rules,
    engine: Arc<Tws>,
}

pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<Reversals>> {
    for (kind, least) in [(Kind::Pancakes, 2), (Kind::Burnt, 2), (Kind::TopSpin, TURNSTILE + 2)] {
        if let Some(size) = settings.size_in(name, kind.name(), least..=MOST_PIECES)? {
            let rules = Rules { kind, size };
            return Ok(Some(Reversals { rules, engine: Arc::new(rules.engine()?) }));
        }
    }
    Ok(None)
}

impl Puzzle for Reversals {
    type State = Row;

    fn name(&self) -> String {
        self.engine.name()
    }

    fn move_count(&self) -> Move {
        self.rules.move_count()
    }

    #[inline]
    fn apply(&self, row: &Row, next: Move) -> Option<Row> {
        (next < self.move_count()).then(|| self.rules.after(row, next))
    }

    fn is_goal(&self, row: &Row) -> bool {
        self.rules.anchored(row) == Row::sorted()
    }

    fn format_state(&self, row: &Row) -> String {
        row.0[..self.rules.size].iter().map(i8::to_string).collect::<Vec<_>>().join(" ")
    }

    fn write_move(&self, next: Move, text: &mut String) {
        *text += &(usize::from(next) + self.rules.first_number()).to_string();
    }

    /// A move undoes itself, and on a ring two that share no token commute.
    #[inline]
    fn may_follow(&self, last: Move, next: Move) -> bool {
        let Rules { kind, size } = self.rules;
        let is_apart = |gap: Move| (TURNSTILE..=size - TURNSTILE).contains(&gap.into());
        next != last && !(kind == Kind::TopSpin && next < last && is_apart(last - next))
    }

    fn why_unsolvable(&self, row: &Row) -> Option<String> {
        let reason = "on a ring of an odd size, no moves can swap just two tokens";
        self.rules.has_wrong_parity(row).then(|| reason.to_owned())
    }
}

impl Surveyable for Reversals {
    fn goal(&self) -> Option<Row> {
        Some(Row::sorted())
    }

    fn is_goal_partial(&self) -> bool {
        self.rules.kind == Kind::TopSpin
    }

    fn fingerprint(&self, row: &Row) -> u128 {
        fingerprint(&self.rules.anchored(row))
    }

    fn random_state(&self, random: &mut Random) -> Row {
        let mut row = Row::sorted();
        random.shuffle(&mut row.0[..self.rules.size]);
        for piece in row.0[..self.rules.size].iter_mut().filter(|_| self.rules.kind == Kind::Burnt)
        {
            *piece *= [1, -1][random.below(2)];
        }
        if self.rules.has_wrong_parity(&row) {
            row.0.swap(0, 1);
        }
        row
    }

    /// The engine searches a ring in moves of its own, which a prediction would not know.
    fn class_of(&self, _: &Row) -> Option<usize> {
        (self.rules.kind != Kind::TopSpin).then_some(0)
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        self.engine.census(survey, on_level)
    }

    fn at_depth(self: &Arc<Self>, depth: u32, survey: Survey<'_>) -> Result<Option<Sampler<Row>>> {
        let Some(mut draw) = self.engine.at_depth(depth, survey)? else { return Ok(None) };
        let puzzle = Arc::clone(self);
        Ok(Some(Box::new(move |random| Ok(puzzle.row(&draw(random)?)))))
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<Row>>> {
        let positions = self.engine.hardest(survey)?.ok_or_else(too_large_for_hardest)?;
        Ok(Some(positions.iter().map(|position| self.row(position)).collect()))
    }
}

impl Teachable for Reversals {}
