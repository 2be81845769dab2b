//! What the words and numbers of a claim mean.

use crate::input::{Claim, is_space, quote};
use crate::search::NO_WAY;

/// What programs print for a state that has no solution.
const UNSOLVABLE: [&str; 6] = ["unsolvable", "impossible", "no solution", "-1", "inf", "infinity"];
/// What they print for one that they gave up on, or for a value that is missing.
const UNANSWERED: [&str; 9] =
    ["limit", "timeout", "invalid", "none", "null", "nan", "na", "n/a", "#n/a"];

const NO_CLAIM: &str = "nothing is claimed of this instance: give it a `solution`, a `length` or an \
                        `h` in a table with a header, or pass --answers FILE";

#[derive(Default)]
pub(super) struct Claimed<'a> {
    pub solution: Option<&'a str>,
    /// [`NO_WAY`] says that there is no solution.
    pub length: Option<u32>,
    pub h: Option<f64>,
    pub digit: Option<&'a str>,
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

impl<'a> Claimed<'a> {
    /// `None` if the claim is that no answer was found.
    pub(super) fn read(claim: Option<&'a Claim>) -> Result<Option<Self>, String> {
        let Claim { solution, length, h, digit } = claim.ok_or(NO_CLAIM)?;
        // Markdown may set a cell in code or in bold.
        let bare = |text: &'a String| text.trim_matches(|c| is_space(c) || c == '`' || c == '*');
        let written = [solution, length, h, digit].map(|part| part.as_ref().map(bare));
        let [solution, length, h, digit] = written
            .map(|part| part.filter(|text| !text.is_empty() && !is_among(text, &UNANSWERED)));
        let h =
            h.map(|text| number(text).ok_or_else(|| format!("h is {}: {NO_NUMBER}", quote(text))));
        let h = h.transpose()?;
        if solution.or(length).is_some_and(|text| is_among(text, &UNSOLVABLE)) {
            return Ok(Some(Self { length: Some(NO_WAY), h, ..Self::default() }));
        } else if solution.is_none() && length.is_none() && h.is_none() {
            // An empty cell is the solution of no moves, if the row says nothing else.
            return match written {
                _ if written[..3].iter().flatten().any(|text| !text.is_empty()) => Ok(None),
                [Some(_), ..] => Ok(Some(Self { solution: Some(""), digit, ..Self::default() })),
                _ => Err(NO_CLAIM.to_owned()),
            };
        }
        let length = length.map(|text| {
            let whole = number(text).filter(|it| it.fract() == 0.0 && (0.0..1e9).contains(it));
            whole.ok_or_else(|| {
                format!("the length is {}, which is no number of moves", quote(text))
            })
        });
        let length = length.transpose()?.map(|length| length as u32);
        let solution = solution.map(|text| if text == Claim::NO_MOVES { "" } else { text });
        Ok(Some(Self { solution, length, h, digit }))
    }
}

const NO_NUMBER: &str = "expected a number, such as 12 or 7.5";

/// A spreadsheet may write a comma for the point. Before three digits it could also mark thousands.
pub(super) fn number(text: &str) -> Option<f64> {
    match text.split_once(',') {
        None => text.parse().ok().filter(|number: &f64| !number.is_nan()),
        Some((whole, fraction)) if fraction.len() != 3 => {
            format!("{whole}.{fraction}").parse().ok()
        }
        Some(_) => None,
    }
}
