//! The command line: the only code that prints, exits, or uses clap and indicatif.

mod arguments;
mod commands;
mod console;
mod context;
mod exit;
mod output;
mod progress;
mod source;
mod walkthrough;

use std::process::ExitCode;

use arguments::Arguments;
use clap::Parser;
use context::Context;
use exit::Exit;

/// Runs the `patdb` binary. It is no part of the library's API.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let Arguments { common, command } = Arguments::parse();
    let context = Context::new(common);
    let exit = context.start().and_then(|()| command.run(&context));
    exit.unwrap_or_else(|error| Exit::report(&error, &context.console)).into()
}
