//! Standard output for answers; standard error for notes, errors and progress.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use patdb::Event;
use patdb::text::printable;

use crate::progress::Progress;
use crate::{Exit, Result, io_error};

pub(crate) struct Console {
    pub progress: Progress,
    /// Whether drawings on standard output may use colour.
    pub colour: bool,
    is_quiet: bool,
}

impl Console {
    pub(crate) fn new(is_quiet: bool) -> Self {
        let progress = Progress::new(!is_quiet && io::stderr().is_terminal());
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { progress, colour, is_quiet }
    }

    /// Writes and flushes.
    pub(crate) fn print(&self, text: &str) -> Result<()> {
        let write = |out: &mut dyn Write| out.write_all(text.as_bytes()).and_then(|()| out.flush());
        let written = self.progress.suspend(|| {
            if self.colour {
                write(&mut anstream::stdout().lock())
            } else {
                write(&mut io::stdout().lock())
            }
        });
        written.map_err(io_error("write to standard output"))
    }

    pub(crate) fn note(&self, text: &str) {
        if !self.is_quiet {
            self.remark("note", text);
        }
    }

    pub(crate) fn error(&self, text: &str) {
        self.remark("error", text);
    }

    pub(crate) fn observe(&self, event: Event<'_>) {
        match event {
            Event::Note(text) => self.note(text),
            Event::Lines(text) => {
                // The search would otherwise go on for nobody.
                if let Err(error) = self.print(text) {
                    std::process::exit(Exit::report(&error, self).code().into());
                }
            }
            _ => self.progress.update(event),
        }
    }

    /// If standard error is closed, there is nobody to tell.
    fn remark(&self, kind: &str, text: &str) {
        let lines: Vec<_> = text.lines().map(printable).collect();
        let remark = format!("{kind}: {}\n", lines.join("\n"));
        let _ = self.progress.suspend(|| io::stderr().write_all(remark.as_bytes()));
    }
}
