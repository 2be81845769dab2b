//! Holds what a file says of the puzzle, its event, size and count, to the puzzle that was asked for.

use super::role::{Role, is_filler, words};
use super::text::small_number;
use super::{Profile, Reader, counted, quote};

/// Puzzles that are not named by their sides, with the names that the WCA and timers give them.
const EVENTS: [(&str, &[&str]); 12] = [
    ("pyraminx", &["pyram", "pyra", "pyrso"]),
    ("megaminx", &["minx", "mega", "mgmp"]),
    ("kilominx", &["klmso"]),
    ("skewb", &["skbso"]),
    ("square-1", &["sq1", "square1", "squareone", "sqrs"]),
    ("clock", &["clkwca", "clkwcab"]),
    ("fto", &["ftoso"]),
    ("gigaminx", &[]),
    ("master tetraminx", &["mastertetraminx", "masterpyraminx", "mpyram", "mpyrso"]),
    ("ivy cube", &["ivycube", "ivyso"]),
    ("gear cube", &["gearcube", "gearso"]),
    ("redi cube", &["redi", "redicube"]),
];

/// The puzzle that a text names, in one spelling: `2x2` for `222`, `2x2x2` and `2x2 round 1`.
///
/// An event such as `222` counts only among puzzles that are written in moves, since it could be
/// a board's row.
pub(super) fn puzzle_named(text: &str, has_moves: bool) -> Option<String> {
    let mut words = words(&text.replace(['×', 'X'], "x"));
    if let Some(group) = words.iter().position(|word| word == "group") {
        words.drain(group..words.len().min(group + 2));
    }
    let is_detail = |word: &&str| {
        is_filler(word)
            || ["scramble", "scrambles", "round", "final", "event", "size", "tws"].contains(word)
    };
    let is_one_word = text.trim().chars().all(char::is_alphanumeric);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let start = words.iter().position(|word| !is_detail(word))?;
    let (name, rest) = match &words[start..] {
        [a, "x", b, "x", c, rest @ ..] => (by_sides(&[a, b, c])?, rest),
        [a, "x", b, rest @ ..] => (by_sides(&[a, b])?, rest),
        [tiles, "puzzle", rest @ ..] if !has_moves => {
            let side = (small_number(tiles)? + 1).isqrt();
            (side * side == small_number(tiles)? + 1).then(|| (format!("{side}x{side}"), rest))?
        }
        // What follows the sides is a way to solve it: `333oh`, `444bf`.
        [sides @ ("222" | "333" | "444" | "555" | "666" | "777"), ..] if has_moves => {
            return (start == 0 && is_one_word).then(|| format!("{0}x{0}", &sides[..1]));
        }
        words => (1..=words.len().min(2)).rev().find_map(|length| {
            let spelled = words[..length].concat();
            let fits =
                |(name, others): &&(&str, &[&str])| *name == spelled || others.contains(&&*spelled);
            EVENTS.iter().find(fits).map(|(name, _)| ((*name).to_owned(), &words[length..]))
        })?,
    };
    // Nothing more than the number of a round may follow, lest a state be taken for a heading.
    let mut others = rest.iter().filter(|word| !is_detail(word));
    (others.next().is_none_or(|word| word.len() == 1 && small_number(word).is_some())
        && others.next().is_none())
    .then_some(name)
}

/// Files disagree on the order of the sides, so it is dropped.
fn by_sides(sides: &[&str]) -> Option<String> {
    let mut sides: Vec<usize> = sides.iter().copied().map(small_number).collect::<Option<_>>()?;
    sides.sort_unstable();
    if sides.first() == sides.last() {
        sides.truncate(2);
    }
    Some(sides.iter().map(usize::to_string).collect::<Vec<_>>().join("x"))
}

/// Whether a number is one by which people state this puzzle's size, as 3, 8 and 9 are for the 3x3.
pub(super) fn is_size(number: usize, profile: Profile) -> bool {
    let counts_cells = |cells| number == cells || profile.blank.is_some() && number + 1 == cells;
    profile.sides.is_some_and(|sides| sides.contains(&number))
        || !profile.has_moves && profile.cells.is_some_and(counts_cells)
}

/// The puzzle that the instances must be for.
#[derive(Default)]
pub(super) struct Subject {
    /// A puzzle whose name tells nothing is taken to be the first that the file names.
    name: Option<String>,
}

impl Subject {
    /// Refuses an event or a size that is another puzzle's. Returns whether it is sure to be this
    /// puzzle's.
    pub(super) fn check<S>(
        &mut self,
        role: Role,
        text: &str,
        reader: &dyn Reader<S>,
    ) -> Result<bool, String> {
        let profile = reader.profile();
        let whole = text.replace(".0", "");
        let numbers: Vec<usize> =
            whole.split(|c: char| !c.is_ascii_digit()).filter_map(small_number).take(4).collect();
        let refuse = |what: &str| {
            Err(format!(
                "the {what} is given as {}, but the puzzle is {}: name that puzzle, or take its \
                 instances out",
                quote(text),
                reader.name()
            ))
        };
        let named = match (role, &numbers[..], profile.sides) {
            (Role::Width, &[given], Some([width, _])) if given != width => return refuse("width"),
            (Role::Height, &[given], Some([_, height])) if given != height => {
                return refuse("height");
            }
            // A larger number beside a scramble is its length.
            (Role::Size, &[side @ 2..=7], _) if profile.has_moves => Some(format!("{side}x{side}")),
            (Role::Size, &[size], Some(_)) if !profile.has_moves && !is_size(size, profile) => {
                return refuse("size");
            }
            (Role::Size, &[a, b], Some(_)) => puzzle_named(&format!("{a}x{b}"), false),
            (Role::Width | Role::Height, ..) => None,
            _ => puzzle_named(text, profile.has_moves),
        };
        let Some(named) = named else { return Ok(false) };
        if self.name.is_none() {
            self.name = puzzle_named(&reader.name(), profile.has_moves);
        }
        match &self.name {
            Some(own) if *own == named => Ok(true),
            Some(_) => refuse(if role == Role::Size { "size" } else { "event" }),
            None => {
                self.name = Some(named);
                Ok(false)
            }
        }
    }
}

/// A number on a line of its own. It may be the board's size, the number of the next instance, or
/// the count of those that follow, and only the lines after it can tell.
pub(super) struct Count {
    pub line: u64,
    pub number: usize,
    /// The number of instances before it.
    pub seen: usize,
}

impl Count {
    /// Compares it with the instances that have followed. Returns a note, if one is due.
    pub(super) fn settle(&self, seen: usize, profile: Profile) -> Result<Option<String>, String> {
        let (number, following) = (self.number, seen - self.seen);
        let may_be_size = following > 0 && is_size(number, profile);
        if following == number || may_be_size && following == 1 {
            Ok(None)
        } else if may_be_size && !profile.has_moves {
            Ok(Some(format!("{number} is taken as the size of the board, and not as a count")))
        } else if self.seen == 0
            && (number == 0 || (2000..2100).contains(&number) && following < 1000)
        {
            // pandas heads a lone column 0, and a year may head anything.
            Ok(Some(format!("{number} is taken as a title, and not as a count")))
        } else {
            let size = if may_be_size { "" } else { "is not this puzzle's size, and " };
            Err(format!(
                "{number} {size}is not the count of the {} after it: correct it, or remove it",
                counted(following, "instance")
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_puzzle_has_one_name() {
        for (name, texts) in [
            (Some("3x3"), &["333", "333mbf", "3x3x3 Cube", "3×3", "3x3x3.tws"][..]),
            (Some("2x2"), &["222so", "2X2 Round 1", "Event 2x2x2"]),
            (Some("square-1"), &["sq1", "Square-1 scrambles"]),
            (None, &["2x2x2 block", "Puzzle 222", "clockwise", "practice", ""]),
        ] {
            for text in texts {
                assert_eq!(puzzle_named(text, true).as_deref(), name, "{text}");
            }
        }
        assert_eq!(puzzle_named("15-puzzle", false).as_deref(), Some("4x4"));
        assert_eq!(puzzle_named("222", false), None);
    }
}
