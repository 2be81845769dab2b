//! What one plain line is: a state with its label, a row of cells, prose, a rule or a comment.
//!
//! The puzzle has the first word. A line that it can read as it stands is never taken apart.

use super::cells::Splitter;
use super::label::{self, Labelled};
use super::row::{self, Cell};
use super::{link, literal};
use crate::input::premises::puzzle_named;
use crate::input::role::{Role, words};
use crate::input::text::{is_border, small_number};
use crate::input::{Look, Progress, Reader, is_separator, is_space, nesting, tokens};

pub(super) struct Line<'a> {
    pub kind: Kind<'a>,
    /// The comment at its end.
    pub comment: Option<&'a str>,
}

pub(super) enum Kind<'a> {
    /// Only a comment, a fence or brackets.
    Nothing,
    /// An empty line or a rule. It may end a picture.
    Blank,
    /// A title, a heading or a remark. One with a role says what the next state is, and one that is
    /// marked has the form of a heading.
    Prose { text: &'a str, role: Option<Role>, is_marked: bool },
    /// A goal, an event, a size or a count, given in words.
    Premise { role: Role, value: &'a str },
    /// A state, a row of one, or a number. `is_guess` says that no punctuation set the label apart.
    State { label: Option<&'a str>, text: &'a str, margin: usize, look: Look, is_guess: bool },
    /// A row of a table that has no header.
    Cells { label: Option<&'a str>, cells: Vec<Cell> },
    /// The address of a viewer that shows a state.
    Link { label: Option<&'a str>, address: &'a str },
    /// The start of a JSON value, or of a list or a map in code.
    Literal { label: Option<&'a str>, value: &'a str },
}

pub(super) fn classify<'a, S>(
    text: &'a str,
    may_open: bool,
    splitter: &mut Splitter,
    reader: &dyn Reader<S>,
) -> Line<'a> {
    if is_fence(text) {
        return Line { kind: Kind::Nothing, comment: None };
    }
    if may_open && literal::opens_object(text) {
        return Line { kind: Kind::Literal { label: None, value: text }, comment: None };
    }
    let mut up_to = |end: usize| match Parts::new(text, end, may_open, reader).kind(splitter) {
        Kind::Blank if end < text.len() => {
            Line { kind: Kind::Nothing, comment: Some(&text[end..]) }
        }
        kind => Line { kind, comment: (end < text.len()).then(|| &text[end..]) },
    };
    let mut marks = comment_marks(text).chain([text.len()]);
    let first = marks.next().unwrap_or_default();
    // `#` also numbers labels and stands for a blank, and `//` may part rows. So a mark starts a
    // comment only if the line is no better with it.
    let longer = marks.next().into_iter().chain(marks.last());
    for end in longer.filter(|&end| may_be_no_comment(&text[..end], first, reader)) {
        let line = up_to(end);
        if has_state(&line.kind, reader) {
            return line;
        }
    }
    up_to(first)
}

/// Text pasted from Markdown keeps its fences.
pub(super) fn is_fence(text: &str) -> bool {
    text.trim_start_matches(is_space).starts_with("```")
}

/// The line up to its comment.
pub(in super::super) fn uncommented(text: &str) -> &str {
    &text[..comment_marks(text).next().unwrap_or(text.len())]
}

/// The places of each `#` that starts a word, and of each `//` that is not in an address.
fn comment_marks(text: &str) -> impl Iterator<Item = usize> {
    let is_mark = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        if rest.starts_with('#') {
            before.chars().next_back().is_none_or(is_space) || before.trim_start() == "\""
        } else {
            rest.starts_with("//") && !before.ends_with([':', '/'])
        }
    };
    memchr::memchr2_iter(b'#', b'/', text.as_bytes()).filter(is_mark)
}

fn may_be_no_comment<S>(text: &str, mark: usize, reader: &dyn Reader<S>) -> bool {
    let (head, tail) = text.split_at(mark);
    let is_number = tail[1..].starts_with(|c: char| c.is_ascii_digit());
    match reader.look(head) {
        Look::Whole | Look::Move => false,
        _ if is_number => true,
        _ if tokens(head).next().is_none() => tail.starts_with('#') && is_cell_in(text, reader),
        _ => !reader.profile().has_moves && !reader.is_row(head) || is_cell_in(text, reader),
    }
}

/// Whether a mark at the start of a line is needed as one of a whole board's cells.
fn is_cell_in<S>(text: &str, reader: &dyn Reader<S>) -> bool {
    !reader.profile().has_moves && reader.look(text) == Look::Whole
}

/// Whether a line holds a state, or follows a number's label with a try at one.
fn has_state<S>(kind: &Kind<'_>, reader: &dyn Reader<S>) -> bool {
    match *kind {
        Kind::State { label, text, look, .. } => {
            let is_numbered = label.is_some_and(|label| {
                label.contains('#') && label.ends_with(|c: char| c.is_ascii_digit())
            });
            matches!(look, Look::Whole | Look::Move)
                || is_numbered && look > Look::Prose
                || reader.is_row(text)
        }
        Kind::Cells { .. } | Kind::Link { .. } => true,
        _ => false,
    }
}

/// A line, and the part of it before its comment.
struct Parts<'a, 'r, S> {
    line: &'a str,
    text: &'a str,
    may_open: bool,
    reader: &'r dyn Reader<S>,
}

impl<'a, 'r, S> Parts<'a, 'r, S> {
    fn new(line: &'a str, end: usize, may_open: bool, reader: &'r dyn Reader<S>) -> Self {
        Self { line, text: &line[..end], may_open, reader }
    }

    fn kind(&self, splitter: &mut Splitter) -> Kind<'a> {
        let (text, reader) = (self.text, self.reader);
        if text.chars().all(|c| is_space(c) || matches!(c, ',' | ';' | '"')) {
            return Kind::Blank;
        }
        let look = reader.look(text);
        let is_bare = matches!(look, Look::Whole | Look::Own | Look::Move) || reader.is_row(text);
        let has_no_words = !text.contains(char::is_alphanumeric);
        let (Labelled { label, body }, look) = if is_bare || has_no_words {
            (Labelled { label: None, body: text }, look)
        } else {
            let labelled = label::split(text, reader);
            let is_same = labelled.body.len() == text.len();
            let look = if is_same { look } else { reader.look(labelled.body) };
            (labelled, look)
        };
        if self.opens_literal(body, look) {
            return Kind::Literal { label, value: &self.line[self.offset(body)..] };
        }
        if has_no_words
            && !is_bare
            && let Some(kind) = decoration(text, look)
        {
            return kind;
        }
        if let Some(premise) = self.premise(label, body, look).filter(|_| !is_bare) {
            return premise;
        }
        let is_part = label.is_some_and(|label| reader.is_part(label, body));
        if is_bare || is_part || matches!(look, Look::Whole | Look::Own | Look::Move) {
            return self.state(label, body, look, false);
        }
        self.unclear(label, body, look, splitter)
    }

    /// A line that the puzzle cannot read as it stands.
    fn unclear(
        &self,
        label: Option<&'a str>,
        body: &'a str,
        look: Look,
        splitter: &mut Splitter,
    ) -> Kind<'a> {
        let reader = self.reader;
        if label.is_none() && reader.is_part(body, "") {
            return self.state(Some(label::trimmed(body)), &body[body.len()..], Look::Part, false);
        }
        if look != Look::Part
            && let Some(cells) = row::split(body, splitter, reader)
        {
            return Kind::Cells { label, cells };
        }
        if let Some((before, address)) = link::find(body, reader) {
            let name = Some(label::trimmed(before)).filter(|name| !name.is_empty());
            return Kind::Link { label: label.or(name), address };
        }
        if let Some((name, rest)) = label::guess(body, look, reader) {
            return self.state(Some(name), rest, Look::Whole, true);
        }
        let mut words = tokens(body);
        let is_number = words.next().and_then(small_number).is_some() && words.next().is_none();
        let role = Role::of_label(label.unwrap_or(body));
        let is_remark = label.is_some()
            && matches!(role, Some(Role::Label | Role::Remark | Role::Solution))
            && look < Look::Flawed
            && !reader.is_row(body)
            || label.is_none() && is_statement(body);
        let is_state = match label {
            None => is_number || look > Look::Prose,
            Some(_) => look > Look::Prose && !is_remark && (!is_number || reader.is_row(body)),
        };
        if is_state {
            return self.state(label, body, look, false);
        }
        let is_heading = label.is_none() || tokens(body).next().is_none();
        let role = match role {
            _ if is_remark && (!is_heading || label.is_none()) => Some(Role::Remark),
            Some(Role::Start | Role::Goal | Role::End) if is_heading => role,
            Some(Role::State | Role::Board) if is_heading && !body.contains(char::is_numeric) => {
                role
            }
            Some(Role::Solution) if is_heading && reader.profile().has_moves => role,
            _ => None,
        };
        // The `#2` of `Case #2` is no comment.
        let is_numbered = self.line[self.text.len()..]
            .strip_prefix('#')
            .is_some_and(|rest| rest.starts_with(char::is_numeric));
        let text = if is_numbered { self.line } else { self.text };
        let is_marked = label.is_some() && (is_heading || is_number) || is_marked_heading(text);
        Kind::Prose { text, role, is_marked }
    }

    /// Whether brackets open here that need more than the puzzle's own reading of the line.
    fn opens_literal(&self, body: &str, look: Look) -> bool {
        let has_moves = self.reader.profile().has_moves;
        let is_read = matches!(look, Look::Whole | Look::Own | Look::Move | Look::Part)
            && (!has_moves || !literal::is_open(body));
        let is_idle = has_moves || self.reader.progress() == Progress::Idle;
        self.may_open
            && (literal::opens_object(body)
                || !is_read && is_idle && literal::opens_list(body, has_moves))
    }

    fn premise(&self, label: Option<&'a str>, body: &'a str, look: Look) -> Option<Kind<'a>> {
        let has_moves = self.reader.profile().has_moves;
        let value = body.trim_matches(is_separator);
        let names_puzzle =
            |text| small_number(text).is_none() && puzzle_named(text, has_moves).is_some();
        let (role, value) = match label {
            _ if look > Look::Move && !names_puzzle(value) => return None,
            None => names_puzzle(value).then_some((Role::Event, value))?,
            Some(label) if value.is_empty() => {
                names_puzzle(label).then_some((Role::Event, label))?
            }
            Some(label) if is_count(label) => small_number(value).map(|_| (Role::Count, value))?,
            Some(label) => match Role::of_label(label)? {
                Role::Count => small_number(value).map(|_| (Role::Count, value))?,
                Role::Kind => puzzle_named(value, has_moves).map(|_| (Role::Event, value))?,
                Role::Goal => {
                    self.reader.goal_named(&words(value).join("-")).map(|_| (Role::Goal, value))?
                }
                role => role.is_about_the_puzzle().then_some((role, value))?,
            },
        };
        Some(Kind::Premise { role, value })
    }

    fn state(&self, label: Option<&'a str>, text: &'a str, look: Look, is_guess: bool) -> Kind<'a> {
        let margin = self.line[..self.offset(text)].chars().count();
        Kind::State { label, text, margin, look, is_guess }
    }

    /// Where a part of the line starts.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.line.as_ptr().addr()
    }
}

/// Whether prose is a call in the program around a state, such as `print(solve(start))`.
fn is_statement(text: &str) -> bool {
    let call = text.trim_matches(is_space).trim_end_matches(';').strip_suffix(')');
    let name = call.and_then(|call| call.split_once('(')).map_or("", |(name, _)| name);
    name.len() > 2
        && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_' || c == '.')
        && !text.contains(char::is_numeric)
}

/// Whether a label is a usual one for a size or a count, if a number follows it.
fn is_count(label: &str) -> bool {
    const NAMES: [&str; 9] =
        ["n", "k", "t", "boards", "cases", "tests", "instances", "puzzles", "scrambles"];
    match &words(label)[..] {
        [name] => NAMES.contains(&name.as_str()),
        [number, of, name] => number == "number" && of == "of" && NAMES.contains(&name.as_str()),
        _ => false,
    }
}

/// A rule, or the brackets that code leaves on a line of their own.
fn decoration(text: &str, look: Look) -> Option<Kind<'static>> {
    if text.chars().all(|c| is_separator(c) && !is_border(c)) {
        return (nesting(text) <= 3).then_some(Kind::Nothing);
    }
    // One mark alone may be a blank.
    let is_cell = look == Look::Part && text.trim_matches(is_separator).chars().count() == 1;
    (is_rule(text) && !is_cell).then_some(Kind::Blank)
}

/// Whether a line is drawn, and says nothing.
pub(super) fn is_rule(text: &str) -> bool {
    text.chars().all(|c| is_space(c) || is_border(c) || "+-=_.:~*|,;/\\\"'`—–‾¯…".contains(c))
}

/// Whether prose has the form of a heading: `Easy:`, `Puzzle 2`, `== Hard ==` or `[hard]`.
pub(super) fn is_marked_heading(text: &str) -> bool {
    let text = text.trim_matches(|c| is_space(c) || ",;\"|".contains(c));
    let words: Vec<&str> = tokens(text).take(9).collect();
    let is_numbered = words.len() < 9
        && text.starts_with(char::is_alphabetic)
        && words
            .iter()
            .take(3)
            .any(|word| word.trim_end_matches([':', '.']).ends_with(|c: char| c.is_ascii_digit()));
    let is_ordinal = text.strip_suffix(['.', ')']).and_then(small_number).is_some();
    let is_framed = text.starts_with(['=', '-', '*', '_', '~', '[', '<', '─', '═'])
        && text.ends_with(['=', '-', '*', '_', '~', ']', '>', '─', '═']);
    text.len() <= label::LONGEST && (is_numbered || is_ordinal || is_framed || text.ends_with(':'))
}
