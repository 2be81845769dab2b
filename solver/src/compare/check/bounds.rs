//! What a search has proved of a distance, and what follows for a claim.

use super::{Finding, Verdict};
use crate::input::counted;
use crate::search::{Answer, NO_WAY, Status};
use crate::solve::TOLERANCE;

/// What is known of an instance's distance. Either bound may be [`NO_WAY`].
pub(super) struct Bounds {
    pub(super) lower: u32,
    pub(super) upper: u32,
    pub(super) answer: Answer,
}

impl Bounds {
    /// `known` is the length of a solution from elsewhere.
    pub(super) fn new(answer: Answer, known: Option<u32>) -> Self {
        let found = answer.best().map_or(NO_WAY, |moves| moves.len() as u32);
        let lower = match answer.status {
            Status::Solved(_) => found,
            Status::Unsolvable(_) => NO_WAY,
            _ => answer.lower_bound,
        };
        Self { lower, upper: found.min(known.unwrap_or(NO_WAY)), answer }
    }

    pub(super) fn distance(&self) -> Option<u32> {
        (self.lower >= self.upper && self.lower != NO_WAY).then_some(self.upper)
    }

    pub(super) fn left_open(&self, verdict: Verdict) -> Finding {
        let cause = match &self.answer.status {
            Status::Limit(limit) => format!("met {limit}"),
            _ => "stopped".to_owned(),
        };
        (verdict, Some(format!("{cause}; a solution needs at least {}", moves(self.lower))))
    }

    pub(super) fn on_estimate(&self, h: f64) -> Finding {
        if self.upper != NO_WAY && h > f64::from(self.upper) + TOLERANCE {
            (Verdict::Overestimates, Some(format!("h is {h}, but {} will do", moves(self.upper))))
        } else if self.lower == NO_WAY || h <= f64::from(self.lower) + TOLERANCE {
            (Verdict::Admissible, None)
        } else {
            self.left_open(Verdict::Unknown)
        }
    }
}

pub(super) fn moves(count: u32) -> String {
    counted(count as usize, "move")
}
