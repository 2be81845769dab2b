//! The `patdb` command. It parses arguments and shows results, through the library's public API.

mod arguments;
mod commands;
mod console;
mod context;
mod exit;
mod output;
mod page;
mod progress;

use std::process::ExitCode;

use arguments::Arguments;
use clap::Parser;
use context::Context;
use exit::Exit;

type Result<T, E = patdb::Error> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let Arguments { common, command } = Arguments::parse();
    let context = Context::new(common);
    let exit = context.start().and_then(|()| command.run(&context));
    exit.unwrap_or_else(|error| Exit::report(&error, &context.console)).into()
}

/// Names what was being done when the system refused.
fn io_error(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> patdb::Error {
    move |source| patdb::Error::Io { action: action.into(), source }
}
