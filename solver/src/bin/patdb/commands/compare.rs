//! `patdb compare`.

use std::fs;
use std::path::{Path, PathBuf};

use patdb::text::fields;
use patdb::{CompareOptions, Comparison, Error, Method};
use serde::Serialize;
use serde_json::Value;

use super::solve::methods;
use crate::arguments::{InputArguments, LimitArguments, PuzzleArguments};
use crate::output::Format;
use crate::{Context, Exit, Result, io_error};

/// Run heuristics and methods on the same instances, and compare their work
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With no -H and no instances, it runs the puzzle's own ladder within about a minute.

Examples:
  patdb compare rotation -H misplaced -H pdb --random 100 --seed 1 --report ladder.html
  patdb compare 8-puzzle --method bfs --method astar --method optimal -H manhattan --plots plots")]
#[command(mut_arg("files", |it| it.help("Files of instances; - is standard input [default: random instances]")))]
#[command(mut_arg("column", |it| it.requires("files").conflicts_with("random")))]
pub(crate) struct Compare {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    #[command(flatten)]
    input: InputArguments,
    /// A heuristic; repeat it for more. Ratios are to the first [default: the puzzle's ladder]
    #[arg(short = 'H', long = "heuristic", value_name = "SPEC")]
    heuristics: Vec<String>,
    /// A method; repeat it for more. Each runs with each heuristic that it can use [default: optimal]
    #[arg(long = "method", value_name = "METHOD", value_parser = methods())]
    methods: Vec<Method>,
    /// For optimal and astar: search faster, for a solution at most W times as long as the shortest
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
    /// Draw so many instances, as `scramble` does
    #[arg(long, value_name = "N", conflicts_with_all = ["files", "state"], value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    random: Option<u64>,
    /// Draw them at just this distance from the goal
    #[arg(long, value_name = "D", requires = "random")]
    depth: Option<u32>,
    /// The seed of the instances and of the prediction's starts [default: drawn, and shown]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Pass bounds between parents and children, which helps inconsistent heuristics such as dual(…)
    #[arg(long)]
    pathmax: bool,
    /// Print one row for each
    #[arg(long, value_enum, default_value = "heuristic")]
    per: Per,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write each plot to this folder, as an SVG that fits one column of a paper
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Per {
    Heuristic,
    Instance,
    Iteration,
}

impl Compare {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let (toolkit, console) = (self.puzzle.open(context)?, &context.console);
        if let Some(path) = &self.report {
            check_report_path(path, &self.input.files)?;
        }
        if let Some(folder) = &self.plots {
            let refusal = |why| format!("cannot write the plots to {}: {why}", folder.display());
            fs::create_dir_all(folder).map_err(|why| Error::Invalid(refusal(why)))?;
        }
        let mut options = CompareOptions::default();
        options.heuristics.clone_from(&self.heuristics);
        (options.methods, options.weight) = (self.methods.clone(), self.weight);
        (options.random, options.depth, options.seed) = (self.random, self.depth, self.seed);
        (options.limits, options.pathmax) = (self.limits.limits(), self.pathmax);
        options.predict = self.per == Per::Heuristic || self.report.is_some();
        let input = self.input.open_if_given(context);
        let mut exit = Exit::Done;
        let comparison = toolkit.compare(input, &options, &mut |error| {
            exit = exit.max(Exit::report(&error, console));
            Ok(())
        })?;
        for error in comparison.unsolvable() {
            console.error(&error);
            exit = exit.max(Exit::Unsolvable);
        }
        let printed = console.print(&match self.per {
            Per::Heuristic if context.format.is_for_people() => {
                summary(&comparison, context.format)
            }
            Per::Heuristic => rows(comparison.per_heuristic(), context.format),
            Per::Instance => rows(comparison.per_instance(), context.format),
            Per::Iteration => rows(comparison.per_iteration(), context.format),
        });
        let write = |path: &Path, text: String| {
            fs::write(path, text).map_err(io_error(format!("write {}", path.display())))?;
            console.note(&format!("wrote {}", path.display()));
            Ok::<_, Error>(())
        };
        if let Some(path) = &self.report {
            write(path, comparison.html(&self.command_line(comparison.seed, context))?)?;
        }
        if let Some(folder) = &self.plots {
            comparison
                .plots()?
                .into_iter()
                .try_for_each(|(name, svg)| write(&folder.join(name), svg))?;
        }
        printed.map(|()| exit)
    }

    /// This run's command, with the seed that it drew.
    fn command_line(&self, seed: u64, context: &Context) -> String {
        let words: Vec<_> =
            context.words.iter().map(|it| it.to_string_lossy().into_owned()).collect();
        let words =
            shlex::try_join(words.iter().map(String::as_str)).expect("no argument holds a NUL");
        format!("patdb {words}{}", self.seed.map_or(format!(" --seed {seed}"), |_| String::new()))
    }
}

fn summary(comparison: &Comparison, format: Format) -> String {
    let mut text = format.table(&comparison.summary());
    let predictions = comparison.prediction_summary();
    if format != Format::Text {
        text.extend(predictions.map(|rows| format!("\n{}", format.table(&rows))));
        return text;
    }
    if comparison.per_heuristic().any(|trial| trial.limited > 0) {
        text += "\n≥ and ≤ mark bounds: a search met a limit.\n";
    }
    if let Some(rows) = predictions {
        text += "\nNodes expanded in one complete iteration from a random start (Korf, Reid and \
                 Edelkamp):\n";
        text += &format.table(&rows);
    }
    text
}

fn rows<R: Serialize + Default>(records: impl Iterator<Item = R>, format: Format) -> String {
    if !format.is_for_people() {
        return format.rows(records);
    }
    // The errors have been shown already.
    let shown = |record: R| fields(&record).into_iter().filter(|(name, _)| name != "error");
    let cell = |(_, value)| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text,
        number if number.is_f64() => format!("{:.6}", number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    };
    let mut rows = vec![shown(R::default()).map(|(name, _)| name).collect()];
    rows.extend(records.map(|record| shown(record).map(cell).collect()));
    format.table(&rows)
}

/// Finds out before the work, not after it, that the report has nowhere to go.
fn check_report_path(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let is_input = |input: &PathBuf| {
        input.canonicalize().is_ok_and(|input| path.canonicalize().is_ok_and(|path| path == input))
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let is_other_format = path.extension().is_some_and(|end| {
        ["svg", "pdf", "png", "csv", "json"].iter().any(|other| end.eq_ignore_ascii_case(other))
    });
    let fault = if is_other_format {
        "the report is HTML, so name it FILE.html; for SVG use --plots, and for CSV or JSON --format"
    } else if inputs.iter().any(is_input) {
        "it is one of the inputs"
    } else if path.is_dir() {
        "it is a folder"
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        "its folder does not exist"
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("cannot write the report to {}: {fault}", path.display())))
}
