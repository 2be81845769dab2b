//! The `patdb` command. It parses arguments and shows results, through the library's public API.

pub(crate) mod arguments;
pub(crate) mod commands;
pub(crate) mod console;
pub(crate) mod context;
pub(crate) mod exit;
pub(crate) mod output;
pub(crate) mod page;
pub(crate) mod progress;

use std::ffi::OsString;
use std::iter;
use std::process::ExitCode;

use arguments::Arguments;
use clap::Parser;
pub(crate) use context::Context;
pub(crate) use exit::Exit;

pub(crate) type Result<T, E = patdb::Error> = std::result::Result<T, E>;

#[allow(dead_code, reason = "the Python package builds this crate as a library")]
fn main() -> ExitCode {
    run(std::env::args_os().skip(1).collect()).into()
}

/// Runs the command that these words give, and returns its exit status. It takes over the process:
/// its threads, Ctrl-C, and on bad usage its end.
pub fn run(words: Vec<OsString>) -> u8 {
    let line = iter::once("patdb".into()).chain(words.clone());
    let Arguments { common, command } = Arguments::parse_from(line);
    let context = Context::new(common, words);
    let exit = context.start().and_then(|()| command.run(&context));
    exit.unwrap_or_else(|error| Exit::report(&error, &context.console)).code()
}

/// Names what was being done when the system refused.
pub(crate) fn io_error(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> patdb::Error {
    move |source| patdb::Error::Io { action: action.into(), source }
}
