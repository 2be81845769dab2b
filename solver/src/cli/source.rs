//! Where a command's instances come from: files, standard input or `--state`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::exit::Exit;
use crate::error::{Error, Result};
use crate::input::{Column, Instance, Instances};
use crate::puzzles::Engine;

/// Instances from one place.
pub(super) struct Batch<'a, S> {
    /// The file's name; `None` for `--state`.
    pub origin: Option<&'a str>,
    /// The index of the first instance, counting from 1 through all the files.
    pub first_index: u64,
    pub instances: Vec<Instance<S>>,
}

impl<S> Batch<'_, S> {
    /// Puts an instance's place in front of a message about it.
    pub(super) fn locate(&self, instance: &Instance<S>, message: &str) -> String {
        match self.origin {
            Some(origin) => format!("{origin}, line {}: {message}", instance.line),
            None => format!("--state: {message}"),
        }
    }

    pub(super) fn indexed(&self) -> impl Iterator<Item = (u64, &Instance<S>)> {
        (self.first_index..).zip(&self.instances)
    }
}

/// Hands `visit` all the instances in order, a batch at a time. A file that cannot be read is
/// reported, and does not stop the others.
pub(super) fn read<P: Engine>(
    puzzle: &P,
    files: &[PathBuf],
    state: Option<&str>,
    console: &Console,
    mut visit: impl FnMut(Batch<'_, P::State>) -> Result<()>,
) -> Result<Exit> {
    if let Some(text) = state {
        let state = puzzle.reader().whole(text, Column::State);
        let instances = vec![Instance { line: 1, name: None, state }];
        return visit(Batch { origin: None, first_index: 1, instances }).map(|()| Exit::Done);
    }
    let standard_input = [PathBuf::from("-")];
    let (mut exit, mut first_index) = (Exit::Done, 1);
    for path in if files.is_empty() { &standard_input } else { files } {
        let mut unreadable = |error: Error| exit = exit.max(Exit::report(&error, console));
        let Ok(mut stream) = open(puzzle, path, console).map_err(&mut unreadable) else { continue };
        while let Ok(Some(found)) = stream.next_batch().map_err(&mut unreadable) {
            for (line, note) in &found.notes {
                console.note(&format!("{}, line {line}: {note}", stream.name()));
            }
            let count = found.instances.len() as u64;
            visit(Batch { origin: Some(stream.name()), first_index, instances: found.instances })?;
            first_index += count;
        }
    }
    Ok(exit)
}

fn open<'a, P: Engine>(
    puzzle: &'a P,
    path: &Path,
    console: &Console,
) -> Result<Instances<'a, P::State>> {
    if path != Path::new("-") {
        return Instances::from_file(path, puzzle.reader());
    }
    if io::stdin().is_terminal() {
        console.note("reading instances from the keyboard; Ctrl-D ends them");
    }
    Ok(Instances::from_stream(io::stdin(), "standard input", puzzle.reader()))
}

/// The state that `--state` gives.
pub(super) fn parse_state<P: Engine>(puzzle: &P, text: &str) -> Result<P::State> {
    let state = puzzle.reader().whole(text, Column::State);
    state.map_err(|reason| Error::invalid(format!("--state: {reason}")))
}
