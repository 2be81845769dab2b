//! `patdb solve`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use patdb::{Method, SolveOptions, SolveRecord};

use crate::arguments::{InputArguments, LimitArguments, PuzzleArguments};
use crate::output::Format;
use crate::page::{Page, print_all};
use crate::{Context, Exit, Result};

/// Find shortest solutions, or short ones at once, building a missing table on the way
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A tile move (U, D, L, R) names the direction in which the blank goes.

Examples:
  patdb solve rotation boards.txt
  patdb solve cube --state \"R U R' F2 D\"
  patdb solve cube scrambles.txt --step cross --neutral --solutions 5
  patdb solve 24-puzzle boards.txt --method fast --timeout 1")]
pub(crate) struct Solve {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    #[command(flatten)]
    input: InputArguments,
    /// The heuristic; `patdb heuristics PUZZLE` lists some [default: pdb, or gap for pancakes]
    #[arg(short = 'H', long, value_name = "SPEC")]
    heuristic: Option<String>,
    /// optimal is IDA* and astar is A*, with a heuristic; bfs and bidirectional search breadth-first
    /// with none; fast gives a short solution at once, and improves it until a limit is met;
    /// corners-first gives eight stages for the cube that a person can learn
    #[arg(long, default_value = "optimal", value_parser = methods())]
    method: Method,
    /// For optimal and astar: search faster, for a solution at most W times as long as the shortest
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
    /// List every shortest solution
    #[arg(long)]
    all: bool,
    /// With --all, also list those that are up to K moves longer
    #[arg(long, value_name = "K", requires = "all")]
    slack: Option<u32>,
    /// List the N shortest solutions, with commuting moves in one order
    #[arg(long, value_name = "N", conflicts_with = "all")]
    solutions: Option<usize>,
    /// Draw the state after each move, or each stage
    #[arg(long)]
    show: bool,
    /// Solve only every Nth instance, from the Ith on
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(u64, u64)>,
    #[command(flatten)]
    limits: LimitArguments,
}

pub(super) fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.iter().map(|it| it.name())).try_map(|name| name.parse())
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parse = |(first, count): (&str, &str)| first.parse().ok().zip(count.parse().ok());
    text.split_once('/').and_then(parse).ok_or("expected I/N with I from 1 to N, such as 2/8")
}

impl Solve {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let toolkit = match self.method {
            Method::CornersFirst => self.puzzle.open_with_sequences(context)?,
            _ => self.puzzle.open(context)?,
        };
        if self.show {
            context.require_text("--show")?;
        }
        let (mut options, format) = (SolveOptions::default(), context.format);
        (options.method, options.heuristic) = (self.method, self.heuristic.clone());
        (options.limits, options.all) = (self.limits.limits(), self.all);
        (options.weight, options.slack, options.solutions) =
            (self.weight, self.slack, self.solutions);
        (options.show, options.colour) = (self.show, context.console.colour);
        options.brief = format == Format::Text;
        options.streams = format == Format::Text;
        let (first, count) = self.shard.unwrap_or((1, 1));
        let answers = toolkit.solve(self.input.open(context).shard(first, count)?, &options)?;
        context.console.print(&format.header(answers.blank()))?;
        print_all(answers, context, |page: &mut Page, answer: SolveRecord| {
            match format {
                Format::Text => _ = answer.write_text(&mut page.text),
                _ => page.text += &format.row(&answer),
            }
            if let Some(error) = answer.error {
                page.refuse(answer.status, error);
            }
        })
    }
}
