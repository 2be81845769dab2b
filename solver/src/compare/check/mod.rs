//! Judges a claim about one instance: a solution, the length of the shortest, or a heuristic's value.
//!
//! A search gives two bounds on the instance's distance, which meet unless a limit stops it. Every
//! verdict follows from those bounds alone, so none is a guess.

mod bounds;
mod claimed;
mod verdict;

use std::collections::HashSet;

use bounds::{Bounds, moves};
use claimed::{Claimed, number};
pub use verdict::Verdict;

use crate::error::Result;
use crate::input::{Claim, narrow, quote};
use crate::model::Builtin;
use crate::search::{Answer, Move, NO_WAY, Status};

/// A verdict, with its reason unless the claim is simply right.
type Finding = (Verdict, Option<String>);

#[derive(Default)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<String>,
    /// The length or the value that the verdict is on.
    pub claimed: Option<f64>,
    pub distance: Option<u32>,
    /// The value of h, whatever the verdict is on.
    pub h: Option<f64>,
    /// Whether a solution, a length and an h were claimed.
    pub parts: [bool; 3],
}

/// Searches a state, for no solution longer than a given one.
pub(crate) type Search<'a, S> = dyn FnMut(&S, Option<u32>) -> Result<Answer> + 'a;

pub(crate) struct Judge<'a, P> {
    pub puzzle: &'a P,
    /// The names of the moves that a search makes.
    pub names: &'a HashSet<String>,
}

impl<P: Builtin> Judge<'_, P> {
    pub(crate) fn judge(
        &self,
        start: &P::State,
        claim: Option<&Claim>,
        search: &mut Search<'_, P::State>,
    ) -> Result<Judgement> {
        let refusal =
            |verdict, reason| Judgement { verdict, reason: Some(reason), ..Default::default() };
        let claimed = match Claimed::read(claim) {
            Ok(Some(claimed)) => claimed,
            Ok(None) => return Ok(refusal(Verdict::Unknown, "no answer is given".to_owned())),
            Err(reason) => return Ok(refusal(Verdict::Invalid, reason)),
        };
        let replayed = claimed.solution.map(|text| self.replay(start, text, &claimed, search));
        let (played, flaw) = replayed.transpose()?.unwrap_or_default();
        // A solution in the search's own moves leaves only the shorter lengths to rule out.
        let is_own = |text| {
            !P::HAS_TIE_RULE && self.puzzle.move_words(text).all(|it| self.names.contains(it))
        };
        let known = played.filter(|_| flaw.is_none() && claimed.solution.is_some_and(is_own));
        let bounds = Bounds::new(search(start, known.map(|it| it.saturating_sub(1)))?, known);
        let length = played.or(claimed.length);
        let on_length = match (flaw, length) {
            (Some(flaw), _) => Some((Verdict::Wrong, Some(flaw))),
            (_, Some(length)) => {
                Some(self.on_length(start, claimed.solution, length, &bounds, search)?)
            }
            _ => None,
        };
        let on_length = on_length.map(|it| (it, length.filter(|&it| it != NO_WAY).map(f64::from)));
        let on_estimate = claimed.h.map(|h| (bounds.on_estimate(h), Some(h)));
        // Of two findings, a false claim counts first, and then an open one.
        let gravity =
            |((verdict, reason), _): &(Finding, _)| (verdict.is_false(), reason.is_some());
        let gravest = on_estimate.into_iter().chain(on_length).max_by_key(gravity);
        let ((verdict, reason), figure) = gravest.expect("something is claimed");
        Ok(Judgement {
            verdict,
            reason,
            claimed: figure,
            distance: bounds.distance(),
            h: claimed.h,
            parts: [claimed.solution.is_some(), claimed.length.is_some(), claimed.h.is_some()],
        })
    }

    /// The length of a solution, if it can be played, and what is wrong with it.
    fn replay(
        &self,
        start: &P::State,
        text: &str,
        claimed: &Claimed<'_>,
        search: &mut Search<'_, P::State>,
    ) -> Result<(Option<u32>, Option<String>)> {
        let played = match text {
            "" => Ok((start.clone(), 0)),
            _ => self.puzzle.apply_text(start, text),
        };
        let (end, length) = match played {
            Ok((end, length)) => (end, length as u32 + self.surcharge(text, search)?),
            Err(reason) => return Ok((None, Some(reason))),
        };
        let flaw = if !self.puzzle.is_goal(&end) {
            let end = self.puzzle.format_state(&end);
            Some(format!("after {} the puzzle is not solved, but stands at {end}", moves(length)))
        } else if let Some(said) = claimed.length.filter(|&said| said != length) {
            Some(format!("the solution has {}, and not {said}", moves(length)))
        } else if let Some((said, digit)) = claimed.digit.zip(self.puzzle.goal_digit(&end))
            && number(said) != Some(digit.into())
        {
            let said = if said == Claim::NO_DIGIT { "no digit".to_owned() } else { quote(said) };
            Some(format!("the solution brings {digit} to the centre, but the answer gives {said}"))
        } else {
            None
        };
        Ok((Some(length), flaw))
    }

    /// A word that a search does not have, such as the cube's `M`, counts as all the moves that it
    /// takes to undo. This is what such words add to a solution's length.
    fn surcharge(&self, text: &str, search: &mut Search<'_, P::State>) -> Result<u32> {
        let (Some(goal), mut total) = (self.puzzle.goal(), 0) else { return Ok(0) };
        for word in self.puzzle.move_words(text).filter(|&word| !self.names.contains(word)) {
            if let Ok((state, cost)) = self.puzzle.apply_text(&goal, word) {
                total += search(&state, None)?.lower_bound.saturating_sub(cost as u32);
            }
        }
        Ok(total)
    }

    /// `solution` works, and has this length.
    fn on_length(
        &self,
        start: &P::State,
        solution: Option<&str>,
        length: u32,
        bounds: &Bounds,
        search: &mut Search<'_, P::State>,
    ) -> Result<Finding> {
        let (best, shortest) = (bounds.answer.best().unwrap_or_default(), bounds.answer.solution());
        let spelled = || self.puzzle.format_solution(start, best);
        let example = || format!("{} will do: `{}`", moves(bounds.upper), spelled());
        let wrong = |reason| (Verdict::Wrong, Some(reason));
        Ok(match (&bounds.answer.status, solution) {
            (Status::Unsolvable(_), _) if length == NO_WAY => (Verdict::Valid, None),
            (Status::Unsolvable(why), _) => wrong(format!("it is unsolvable: {why}")),
            _ if length == NO_WAY && bounds.upper != NO_WAY => {
                wrong(format!("it is solvable, and {}", example()))
            }
            (_, None) if length < bounds.lower => {
                wrong(format!("a solution needs at least {}", moves(bounds.lower)))
            }
            (_, Some(_)) if length < bounds.lower => wrong(format!(
                "it takes a short cut, such as a slice turn in brackets: the moves in use need at \
                 least {}",
                bounds.lower
            )),
            _ if length > bounds.upper => {
                let wasted = solution.zip(bounds.distance());
                let wasted = wasted.map(|(text, left)| self.first_waste(start, text, left, search));
                (
                    Verdict::Longer,
                    Some(wasted.transpose()?.flatten().unwrap_or_default() + &example()),
                )
            }
            (_, None) if bounds.distance().is_none() => bounds.left_open(Verdict::Unknown),
            (_, Some(_)) if length > bounds.lower || P::HAS_TIE_RULE && shortest.is_none() => {
                bounds.left_open(Verdict::Valid)
            }
            (_, Some(text)) if P::HAS_TIE_RULE && length > 0 && !self.is_spelled(text, best) => {
                wrong(format!(
                    "it is shortest, but the judge wants the first in dictionary order: `{}`",
                    spelled()
                ))
            }
            _ => (Verdict::Shortest, None),
        })
    }

    fn is_spelled(&self, text: &str, moves: &[Move]) -> bool {
        let letters = || {
            self.puzzle
                .move_words(text)
                .flat_map(str::chars)
                .map(|c| narrow(c).to_ascii_uppercase())
        };
        let spelling = self.puzzle.format_moves(moves);
        text == spelling || letters().eq(spelling.chars())
    }

    /// A clause on the first move of a solution that brings the goal no nearer. Each search is
    /// shallower than the one before, so together they cost less than the first.
    fn first_waste(
        &self,
        start: &P::State,
        text: &str,
        mut left: u32,
        search: &mut Search<'_, P::State>,
    ) -> Result<Option<String>> {
        let mut state = start.clone();
        for (word, number) in self.puzzle.move_words(text).zip(1..) {
            let Ok((next, cost)) = self.puzzle.apply_text(&state, word) else { break };
            let Some(rest) = left.checked_sub(cost as u32 + self.surcharge(word, search)?) else {
                return Ok(Some(format!("move {number}, {}, is one too many; ", quote(word))));
            };
            let bounds = Bounds::new(search(&next, Some(rest))?, None);
            if bounds.lower > rest {
                return Ok(Some(format!(
                    "move {number}, {}, is the first that is wasted; ",
                    quote(word)
                )));
            } else if bounds.upper > rest {
                break;
            }
            (state, left) = (next, rest);
        }
        Ok(None)
    }
}
