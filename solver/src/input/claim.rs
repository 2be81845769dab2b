//! What a file says about an instance beside its state.

use serde_json::Value;

/// Each part is as it was written, if there was a column for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Claim {
    pub solution: Option<String>,
    /// That of a shortest solution, or a word such as `unsolvable`.
    pub length: Option<String>,
    /// A heuristic's value.
    pub h: Option<String>,
    /// The digit that a solution of the Rotation Game brings to the centre.
    pub digit: Option<String>,
}

impl Claim {
    /// A solution that is said to have no moves, where an empty cell might only be unfilled.
    pub(crate) const NO_MOVES: &str = "Already solved";
    /// The digit of an answer that should have one, and has none.
    pub(crate) const NO_DIGIT: &str = "-";

    /// The column of each part, given a way to find the first of some names.
    pub(super) fn columns(named: impl Fn(&[&str]) -> Option<usize>) -> [Option<usize>; 4] {
        let solution = named(&["solution", "answer"]);
        // Beside a solution, these may be a flag or a fact about the instance.
        let others =
            || named(&["optimal", "distance", "depth", "cost"]).filter(|_| solution.is_none());
        [solution, named(&["length"]).or_else(others), named(&["h", "estimate"]), named(&["digit"])]
    }

    /// The claim with these parts, unless there is none.
    pub(super) fn of([solution, length, h, digit]: [Option<String>; 4]) -> Option<Self> {
        let claim = Self { solution: solution.map(unlisted), length, h, digit };
        Some(claim).filter(|claim| *claim != Self::default())
    }
}

/// Moves in a JSON list are set side by side, since brackets would make them a commutator.
fn unlisted(moves: String) -> String {
    let list = moves.starts_with('[').then(|| serde_json::from_str::<Vec<Value>>(&moves).ok());
    let word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    match list.flatten().as_deref() {
        None => moves,
        Some([]) => Claim::NO_MOVES.to_owned(),
        Some(items) => items.iter().map(word).collect::<Vec<_>>().join(" "),
    }
}
