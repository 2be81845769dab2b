//! What a puzzle supplies in order to read its instances.

use serde_json::{Map, Value};

use super::Claim;
use super::container::Document;

/// One instance as it was read. A bad one keeps its place, with the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance<S> {
    /// The line on which it starts, or on which the fault is.
    pub line: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// The reason says what was found, what was expected and how to mend it, but not where.
    pub state: Result<S, String>,
    pub claim: Option<Box<Claim>>,
}

impl<S> Instance<S> {
    #[inline]
    pub(crate) fn new(line: u64, name: Option<String>, state: Result<S, String>) -> Self {
        Self { line, name, state, claim: None }
    }
}

/// What a stretch of input held.
#[derive(Debug)]
pub(crate) struct Found<S> {
    pub instances: Vec<Instance<S>>,
    /// Remarks for the user, each with its line.
    pub notes: Vec<(u64, String)>,
    /// The input said that it ends here.
    pub has_ended: bool,
}

impl<S> Default for Found<S> {
    fn default() -> Self {
        Self { instances: Vec::new(), notes: Vec::new(), has_ended: false }
    }
}

impl<S> Found<S> {
    /// Adds an instance that has no label.
    #[inline]
    pub(crate) fn push(&mut self, line: u64, state: Result<S, String>) {
        self.instances.push(Instance::new(line, None, state));
    }

    /// Adds a remark for the user.
    pub(crate) fn note(&mut self, line: u64, note: impl Into<String>) {
        self.notes.push((line, note.into()));
    }

    /// The state, if exactly one instance was found.
    pub(crate) fn into_only(mut self) -> Result<S, String> {
        match self.instances.iter().position(|instance| instance.state.is_err()) {
            Some(bad) => self.instances.swap_remove(bad).state,
            None if self.instances.len() == 1 => self.instances.remove(0).state,
            None if self.instances.is_empty() => Err("expected a state, found none".to_owned()),
            None => Err(format!("expected one state, found {}", self.instances.len())),
        }
    }
}

/// How a state is given, going by the name of its column or field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    /// In any form that the puzzle reads.
    State,
    /// As moves that lead from the goal to the state.
    Scramble,
    /// As moves that lead from the state to the goal.
    Algorithm,
}

/// How much a piece of text looks like a state. This is all that a container knows of a puzzle's
/// notation, and by it tells states from labels, headings and other cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Look {
    /// Not at all: a title, a name or a date.
    Prose,
    /// Like a small part of one: a cell, a row of a picture, or a word that is nearly a move.
    Part,
    /// One move. That is a scramble, but it may also be the name of a case.
    Move,
    /// Like a state with a mistake in it, or with something beside it.
    Flawed,
    /// Exactly one state.
    Whole,
    /// A form of the puzzle's own that is not one state, and must not be taken apart: boards in a
    /// row, or the first line of a block.
    Own,
}

/// The facts about a puzzle that a file may state too.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Profile {
    /// Whether a state may be written as moves.
    pub has_moves: bool,
    /// Whether moves are numbers, so that a solution may look like a state.
    pub has_numbered_moves: bool,
    /// The number of values in a state that is written as a list.
    pub cells: Option<usize>,
    /// The width and the height, if the puzzle comes in sizes.
    pub sides: Option<[usize; 2]>,
    /// What an empty cell stands for, if one may be empty.
    pub blank: Option<&'static str>,
}

/// Whether a reader is in the middle of an instance that takes several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Idle,
    /// It holds some rows of a picture.
    InPicture,
    /// It is in a block with an end of its own, and takes every line just as it is written.
    InBlock,
}

/// The part of a line that is a state, or a row of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub line: u64,
    pub label: Option<&'a str>,
    /// It is empty for a blank line or a rule, and keeps its indentation if it starts the line.
    pub text: &'a str,
    /// The number of characters before `text` on its line.
    pub margin: usize,
    pub column: Column,
}

impl<'a> Entry<'a> {
    /// A whole line, with no label.
    pub(crate) fn new(line: u64, text: &'a str) -> Self {
        Self { line, label: None, text, margin: 0, column: Column::State }
    }
}

/// Turns the text of states into instances. Comments, headings, labels and the other cells of a
/// row have been taken away by then.
pub(crate) trait Reader<S>: Send {
    /// The puzzle's name as people know it, such as `3x3x3`, to compare with a file's events.
    fn name(&self) -> String;

    fn profile(&self) -> Profile;

    fn look(&self, text: &str) -> Look;

    /// Whether a text is exactly one row of a picture, with no mistake in it.
    fn is_row(&self, _text: &str) -> bool {
        false
    }

    /// Whether a label names a part of a state, such as a face, and `text` is that part. An empty
    /// text stands for the lines below the label.
    fn is_part(&self, _label: &str, _text: &str) -> bool {
        false
    }

    /// The text of the state, if a JSON object is meant as one in a form of the puzzle's own.
    fn object(&self, _object: &Map<String, Value>) -> Option<Result<String, String>> {
        None
    }

    fn progress(&self) -> Progress;

    /// Reads one line. An instance must be added as soon as it is whole, since the next line may
    /// be long in coming.
    fn line(&mut self, entry: Entry<'_>, found: &mut Found<S>);

    /// No more rows follow: adds or refuses whatever is unfinished, and is ready to start again.
    fn finish(&mut self, found: &mut Found<S>);

    /// Reads a whole instance from a line's bytes, if it is in the plainest form and nothing is
    /// unfinished. It must agree with [`line`](Self::line).
    #[inline]
    fn shortcut(&self, _bytes: &[u8]) -> Option<S> {
        None
    }

    /// The state that has these [cells](crate::Toolkit::cells).
    fn numbers(&mut self, cells: &[i32]) -> Result<S, String>;

    /// The goal that has this name, such as `blank-first`.
    fn goal_named(&self, _name: &str) -> Option<S> {
        None
    }

    /// Accepts a file's goal if it is the puzzle's, and otherwise says how to mend that.
    fn check_goal(&self, goal: &S) -> Result<(), String>;
}

impl<S> dyn Reader<S> + '_ {
    /// Reads a text that stands alone, as `--state` does.
    pub(crate) fn text(&mut self, text: &str, column: Column) -> Found<S> {
        Document::nested(1, column).read(text, self)
    }

    /// The state in a [`text`](Self::text) that holds exactly one.
    pub(crate) fn whole(&mut self, text: &str, column: Column) -> Result<S, String> {
        self.text(text, column).into_only()
    }
}
