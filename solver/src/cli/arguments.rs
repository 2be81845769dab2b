//! The options that commands share. Each command's own are in its file.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, value_parser};

use super::commands::Command;
use super::output::Format;
use crate::puzzles::registry::{self, Variant};
use crate::{Limits, Size};

/// Pattern databases: generate a table once, solve optimally, compare heuristics
#[derive(Debug, Parser)]
#[command(
    name = "patdb",
    version,
    after_help = "\
Exit status: 0 all done, 1 unsolvable, 2 bad usage or input, 3 a table, I/O or internal fault,
4 a limit was met, 130 interrupted.

Example:
  patdb solve rotation --state 111132323132231222312133"
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Common {
    /// The table folder [default: $PATDB_TABLES, else patdb in your cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    #[allow(clippy::doc_markdown, reason = "help is plain text")]
    pub tables: Option<PathBuf>,
    /// How many threads to use [default: all that this process may]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// The most for all tables, such as 512M or 2G [default: pdb takes 256M]; for bfs and census,
    /// the most for states [default: half of the memory]
    #[arg(long, global = true, value_name = "SIZE")]
    pub memory: Option<Size>,
    /// How to print results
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
pub(super) struct PuzzleArguments {
    #[arg(value_name = "PUZZLE", help = registry::NAMES)]
    pub name: String,
    /// Tiles: blank-last (the default), blank-first, or a whole board
    #[arg(long, help_heading = PUZZLE_OPTIONS)]
    goal: Option<String>,
    /// Cube: the order of facelets: urfdlb (the default), ulfrbd or net
    #[arg(long, help_heading = PUZZLE_OPTIONS)]
    layout: Option<String>,
    /// Cube: your own knowledge base for the corners-first method
    #[arg(long, value_name = "FILE", help_heading = PUZZLE_OPTIONS)]
    sequences: Option<PathBuf>,
    /// Cube and .tws: use only these moves and their powers, such as R,U
    #[arg(long = "moves", value_name = "LIST", help_heading = PUZZLE_OPTIONS)]
    allowed_moves: Option<String>,
    /// Cube and .tws: whether every power of a move costs 1 (half, the default), or only one step
    #[arg(long, value_parser = ["half", "quarter"], help_heading = PUZZLE_OPTIONS)]
    metric: Option<String>,
    /// Cube and .tws: solve just these pieces
    #[arg(long, value_name = "PIECES", help_heading = PUZZLE_OPTIONS)]
    only: Option<String>,
}

const PUZZLE_OPTIONS: &str = "Puzzle options";

impl PuzzleArguments {
    pub(super) fn variant(&self) -> Variant {
        Variant {
            goal: self.goal.clone(),
            layout: self.layout.clone(),
            sequences: self.sequences.clone(),
            moves: self.allowed_moves.clone(),
            metric: self.metric.clone(),
            only: self.only.clone(),
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct InputArguments {
    /// Files of instances; standard input if there is none, or for -
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// One instance, instead of files
    #[arg(long, value_name = "TEXT", conflicts_with = "files")]
    pub state: Option<String>,
}

#[derive(Debug, Args)]
pub(super) struct LimitArguments {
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
    pub(super) fn limits(&self) -> Limits {
        Limits { max_depth: self.max_depth, max_nodes: self.max_nodes, timeout: self.timeout }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 10 or 0.5")
}
