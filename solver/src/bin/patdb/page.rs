//! Prints a stream's records as they come.

use patdb::{Outcome, Stream};

use crate::{Context, Exit, Result};

/// A run of answers that is ready to print.
#[derive(Default)]
pub(crate) struct Page {
    pub text: String,
    errors: Vec<String>,
    pub exit: Exit,
}

impl Page {
    /// Notes an instance that has no answer.
    pub(crate) fn refuse(&mut self, outcome: Outcome, error: String) {
        self.errors.push(error);
        self.exit = self.exit.max(match outcome {
            Outcome::Unsolvable => Exit::Unsolvable,
            Outcome::Limit => Exit::Limit,
            _ => Exit::Invalid,
        });
    }
}

/// Prints the pages that `add` fills, and returns the status that they call for.
pub(crate) fn print_all<R: Default + Send + 'static>(
    stream: Stream<R>,
    context: &Context,
    add: impl Fn(&mut Page, R) + Sync,
) -> Result<Exit> {
    let (console, mut exit) = (&context.console, Exit::Done);
    for page in stream.pages(add) {
        exit = exit.max(match page {
            Ok(page) => {
                page.errors.iter().for_each(|error| console.error(error));
                console.print(&page.text)?;
                page.exit
            }
            Err(error) => Exit::report(&error, console),
        });
    }
    Ok(exit)
}
