//! One file to a command. Each calls the `Toolkit`, and prints its records.

mod apply;
mod census;
mod check;
mod compare;
mod completions;
mod eval;
mod generate;
mod heuristics;
mod play;
mod scramble;
mod solve;
mod tables;
mod tune;

use patdb::Error;

use crate::output::Format;
use crate::{Context, Exit, Result};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Generate(generate::Generate),
    Solve(solve::Solve),
    Compare(compare::Compare),
    Check(check::Check),
    Tune(tune::Tune),
    Eval(eval::Eval),
    Apply(apply::Apply),
    Scramble(scramble::Scramble),
    Census(census::Census),
    Play(play::Play),
    #[command(subcommand)]
    Tables(tables::Tables),
    Heuristics(heuristics::Heuristics),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(&self, context: &Context) -> Result<Exit> {
        if matches!(context.format, Format::Markdown | Format::Latex)
            && !matches!(self, Self::Compare(_))
        {
            let reason = "only compare has --format markdown and latex: use text, json or csv";
            return Err(Error::Invalid(reason.to_owned()));
        }
        match self {
            Self::Generate(command) => command.run(context),
            Self::Solve(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Tune(command) => command.run(context),
            Self::Eval(command) => command.run(context),
            Self::Apply(command) => command.run(context),
            Self::Scramble(command) => command.run(context),
            Self::Census(command) => command.run(context),
            Self::Play(command) => command.run(context),
            Self::Tables(command) => command.run(context),
            Self::Heuristics(command) => command.run(context),
            Self::Completions(command) => command.run(context),
        }
    }
}
