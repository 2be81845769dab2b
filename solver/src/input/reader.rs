//! What a puzzle supplies in order to read its instances.

use super::Column;

/// One instance as it was read. A bad one keeps its place, with the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance<S> {
    /// The line on which it starts, or on which the fault is.
    pub line: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// The reason says what was found, what was expected and how to mend it, but not where.
    pub state: Result<S, String>,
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
        self.instances.push(Instance { line, name: None, state });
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

/// Turns lines into instances. Encodings, `#` comments, titles and header rows never reach it.
pub(crate) trait Reader<S>: Send {
    /// Whether a line could be an instance or part of one, even a mistyped one. Only other lines
    /// can be titles or header rows, and only before the first instance.
    fn resembles_instance(&self, text: &str) -> bool;

    /// Reads one line, which may be empty and keeps its indentation. An instance must be added as
    /// soon as it is whole, since the next line may be long in coming.
    fn line(&mut self, text: &str, number: u64, found: &mut Found<S>);

    /// A stream has no more lines for now, and its writer may be waiting for an answer: adds an
    /// instance that was held back only to see the next line.
    fn pause(&mut self, _found: &mut Found<S>) {}

    /// The input has ended: adds or refuses whatever is unfinished, and is ready to start again.
    fn finish(&mut self, found: &mut Found<S>);

    /// Reads a whole instance from a line's bytes, if it is in the plainest form and nothing is
    /// unfinished. It must agree with [`line`](Self::line).
    #[inline]
    fn shortcut(&self, _bytes: &[u8]) -> Option<S> {
        None
    }

    /// Reads a text that stands alone: a table's cell, or `--state`.
    fn text(&mut self, text: &str, _column: Column) -> Found<S> {
        let mut found = Found::default();
        for (line, number) in text.lines().zip(1..) {
            self.line(line, number, &mut found);
        }
        self.finish(&mut found);
        found
    }

    /// The state in a [`text`](Self::text) that holds exactly one.
    fn whole(&mut self, text: &str, column: Column) -> Result<S, String> {
        self.text(text, column).into_only()
    }
}
