//! Where a command's instances come from: files, standard input or `--state`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;

use super::context::Context;
use super::exit::Exit;
use crate::error::{Error, Result};
use crate::input::{Column, Found, Instance, Instances};
use crate::puzzles::Engine;

/// Enough for the threads to share, and little enough to stay in cache.
const BATCH_BYTES: usize = 1 << 20;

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
    puzzle: &Arc<P>,
    files: &[PathBuf],
    state: Option<&str>,
    context: &Context,
    mut visit: impl FnMut(Batch<'_, P::State>) -> Result<()>,
) -> Result<Exit> {
    if let Some(text) = state {
        let instances =
            vec![Instance { line: 1, name: None, state: noting(&**puzzle, text, context) }];
        return visit(Batch { origin: None, first_index: 1, instances }).map(|()| Exit::Done);
    }
    let (console, files) =
        (&context.console, if files.is_empty() { vec!["-".into()] } else { files.to_vec() });
    if files.iter().any(|path| path == "-") && io::stdin().is_terminal() {
        console.note("reading instances from the keyboard; Ctrl-D ends them");
    }
    let (mut exit, mut first_index) = (Exit::Done, 1);
    let mut take = |reading: Reading<P::State>| {
        let (name, found) = match reading {
            Ok(reading) => reading,
            Err(error) => {
                exit = exit.max(Exit::report(&error, console));
                return Ok(());
            }
        };
        for (line, note) in &found.notes {
            console.note(&format!("{name}, line {line}: {note}"));
        }
        let batch = Batch { origin: Some(&name), first_index, instances: found.instances };
        first_index += batch.instances.len() as u64;
        visit(batch)
    };
    if context.threads == 1 {
        return read_files(&**puzzle, &files, take).map(|()| exit);
    }
    // A thread reads ahead. After an error it is not waited for, since it may be waiting for input.
    let ((sender, readings), puzzle) = (mpsc::sync_channel(1), Arc::clone(puzzle));
    let reader = thread::Builder::new()
        .spawn(move || read_files(&*puzzle, &files, |it| sender.send(it).map_err(drop)));
    let reader = reader.map_err(Error::io("start a thread"))?;
    readings.into_iter().try_for_each(&mut take)?;
    reader.join().map(|_| exit).map_err(|_| Error::Fault("internal fault while reading".into()))
}

/// Some of a file's instances with its name, or why no more of it can be read.
type Reading<S> = Result<(String, Found<S>)>;

fn read_files<P: Engine, E>(
    puzzle: &P,
    files: &[PathBuf],
    mut take: impl FnMut(Reading<P::State>) -> Result<(), E>,
) -> Result<(), E> {
    let most = BATCH_BYTES.div_ceil(puzzle.state_bytes() + size_of::<Instance<()>>());
    for path in files {
        let opened = if path == "-" {
            Ok(Instances::from_standard_input(puzzle.reader()))
        } else {
            Instances::from_file(path, puzzle.reader())
        };
        let mut stream = match opened {
            Ok(stream) => stream,
            Err(error) => {
                take(Err(error))?;
                continue;
            }
        };
        while let Some(found) = stream.next_batch(most).transpose() {
            let is_broken = found.is_err();
            take(found.map(|found| (stream.name().to_owned(), found)))?;
            if is_broken {
                break;
            }
        }
    }
    Ok(())
}

/// The state that `--state` gives.
pub(super) fn parse_state<P: Engine>(
    puzzle: &P,
    text: &str,
    context: &Context,
) -> Result<P::State> {
    noting(puzzle, text, context).map_err(|reason| Error::invalid(format!("--state: {reason}")))
}

/// Reads `--state`, and shows the reader's remarks.
fn noting<P: Engine>(puzzle: &P, text: &str, context: &Context) -> Result<P::State, String> {
    let found = puzzle.reader().text(text, Column::State);
    found.notes.iter().for_each(|(_, note)| context.console.note(&format!("--state: {note}")));
    found.into_only()
}
