//! The options that commands share. Each command's own are in its file.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, value_parser};
use patdb::{Error, Input, Limits, Settings, Size, Toolkit};

use crate::commands::Command;
use crate::output::Format;
use crate::{Context, Result};

/// Pattern databases: generate a table once, solve optimally, compare heuristics
#[derive(Debug, Parser)]
#[command(
    name = "patdb",
    version,
    after_help = "\
Exit status: 0 all done, 1 unsolvable or a false claim, 2 bad usage or input, 3 a table, I/O or
internal fault, 4 a limit was met, 130 interrupted.

Example:
  patdb solve rotation --state 111132323132231222312133"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Common {
    /// The table folder [default: $PATDB_TABLES, else patdb in your cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    #[allow(clippy::doc_markdown, reason = "help is plain text")]
    pub tables: Option<PathBuf>,
    /// How many threads to use [default: all that this process may]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// The most for a heuristic's tables, such as 512M or 2G [default: pdb takes 256M], and for
    /// the states of a beam or of astar with them; for bfs, bidirectional, census and scramble, the
    /// most for states [default: half of the memory]
    #[arg(long, global = true, value_name = "SIZE")]
    pub memory: Option<Size>,
    /// How to print results; compare also has markdown and latex
    #[arg(
        long,
        global = true,
        value_enum,
        default_value = "text",
        hide_possible_values = true,
        value_name = "text|json|csv"
    )]
    pub format: Format,
    /// Show no notes and no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Debug, Args)]
pub(crate) struct PuzzleArguments {
    #[arg(value_name = "PUZZLE", help = Toolkit::PUZZLES)]
    name: String,
    /// Tiles: blank-last (the default), blank-first, or a whole board. Twisty puzzles: the state to
    /// reach, such as a pattern or the moves that make it
    #[arg(long, value_name = "STATE", help_heading = PUZZLE_OPTIONS)]
    goal: Option<String>,
    /// Cube: the order of facelets: urfdlb (the default), ulfrbd or net
    #[arg(long, help_heading = PUZZLE_OPTIONS)]
    layout: Option<String>,
    /// Cube: your own knowledge base for the corners-first method
    #[arg(long, value_name = "FILE", help_heading = PUZZLE_OPTIONS)]
    sequences: Option<PathBuf>,
    /// Twisty puzzles: use only these moves and their powers, such as R,U
    #[arg(long = "moves", value_name = "LIST", help_heading = PUZZLE_OPTIONS)]
    allowed_moves: Option<String>,
    /// Twisty puzzles: whether every power of a move costs 1 (half, the default), or only one step;
    /// on the cube, slice is half with M, E and S as well
    #[arg(long, value_parser = ["half", "quarter", "slice"], help_heading = PUZZLE_OPTIONS)]
    metric: Option<String>,
    /// Twisty puzzles: solve just these pieces
    #[arg(long, value_name = "PIECES", help_heading = PUZZLE_OPTIONS)]
    only: Option<String>,
    /// Cube: solve just this step: cross, xcross, eo, eoline, eocross, 222, roux, dr, htr or corners
    #[arg(long, value_name = "NAME", help_heading = PUZZLE_OPTIONS)]
    step: Option<String>,
    /// Cube: take the best of all the ways to hold it; the rotation costs nothing
    #[arg(long, help_heading = PUZZLE_OPTIONS)]
    neutral: bool,
    /// Cube: a last turn of U costs nothing
    #[arg(long, help_heading = PUZZLE_OPTIONS)]
    auf: bool,
}

const PUZZLE_OPTIONS: &str = "Puzzle options";

impl PuzzleArguments {
    /// The puzzle, for a command that never uses the corners-first method.
    pub(crate) fn open(&self, context: &Context) -> Result<Toolkit> {
        if self.sequences.is_some() {
            let reason = "--sequences applies only to `play` and to `solve --method corners-first`";
            return Err(Error::Invalid(reason.to_owned()));
        }
        self.open_with_sequences(context)
    }

    pub(crate) fn open_with_sequences(&self, context: &Context) -> Result<Toolkit> {
        let mut settings = Settings::default();
        (settings.goal, settings.only) = (self.goal.clone(), self.only.clone());
        (settings.layout, settings.sequences) = (self.layout.clone(), self.sequences.clone());
        (settings.moves, settings.metric) = (self.allowed_moves.clone(), self.metric.clone());
        (settings.step, settings.neutral) = (self.step.clone(), self.neutral);
        settings.auf = self.auf;
        (settings.memory, settings.store) = (context.memory, Some(context.store()?));
        Toolkit::open(&self.name, &settings)
    }
}

#[derive(Debug, Args)]
pub(crate) struct InputArguments {
    /// Files of instances; standard input if there is none, or for -
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// One instance, instead of files
    #[arg(long, value_name = "TEXT", conflicts_with = "files", allow_hyphen_values = true)]
    state: Option<String>,
    /// The column or JSON field that holds the state [default: found by its name]
    #[arg(long, value_name = "NAME", conflicts_with = "state")]
    column: Option<String>,
}

impl InputArguments {
    pub(crate) fn is_standard_input(&self) -> bool {
        self.state.is_none() && (self.files.is_empty() || self.files.iter().any(|path| path == "-"))
    }

    /// For a command that draws instances of its own when it is given none.
    pub(crate) fn open_if_given(&self, context: &Context) -> Option<Input> {
        (self.state.is_some() || !self.files.is_empty()).then(|| self.open(context))
    }

    pub(crate) fn open(&self, context: &Context) -> Input {
        let input = match (&self.state, &self.files[..]) {
            (Some(text), _) => Input::state(text),
            (None, []) => context.files(&["-".into()]),
            (None, files) => context.files(files),
        };
        self.column.iter().fold(input, Input::column)
    }
}

#[derive(Debug, Args)]
pub(crate) struct LimitArguments {
    /// Look for no solution longer than this
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_depth: Option<u32>,
    /// Give up after generating so many nodes
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_nodes: Option<u64>,
    /// Give up after so long; building tables does not count
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = LIMITS)]
    timeout: Option<Duration>,
}

const LIMITS: &str = "Limits, for each instance";

impl LimitArguments {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.max_depth, limits.max_nodes) = (self.max_depth, self.max_nodes);
        limits.timeout = self.timeout;
        limits
    }
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 10 or 0.5")
}
