//! `patdb compare`.

mod rows;

use std::sync::Arc;

use super::PuzzleCommand;
use super::scramble::sampler;
use crate::cli::arguments::LimitArguments;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::source;
use crate::compare::report::Report;
use crate::compare::{measure, predict};
use crate::error::Result;
use crate::puzzles::Engine;
use crate::puzzles::Random;
use crate::{Error, Solver, Status, Store, Trial};
use rows::{Entry, Per, Results};
use std::path::{Path, PathBuf};

/// All the answers are kept for the statistics.
const MAX_INSTANCES: u64 = 1_000_000;

/// Run heuristics on the same instances, and compare their work
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With no -H and no instances, it runs the puzzle's own ladder within about a minute.

Example:
  patdb compare rotation -H misplaced -H pdb --random 100 --seed 1 --report ladder.html")]
pub(crate) struct Compare {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// Files of instances; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A heuristic; repeat it for more. Ratios are to the first [default: the puzzle's ladder]
    #[arg(short = 'H', long = "heuristic", value_name = "SPEC")]
    heuristics: Vec<String>,
    /// Draw so many instances, as `scramble` does
    #[arg(long, value_name = "N", conflicts_with = "files", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES))]
    random: Option<u64>,
    /// Draw them at just this distance from the goal
    #[arg(long, value_name = "D", requires = "random")]
    depth: Option<u32>,
    /// The seed of the instances and of the prediction's starts [default: drawn, and shown]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print one row for each
    #[arg(long, value_enum, default_value = "heuristic")]
    per: Per,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArguments,
}

/// The instances of a comparison. An invalid one has an entry, but no state.
struct Field<S> {
    entries: Vec<Entry>,
    states: Vec<S>,
    exit: Exit,
}

impl Compare {
    fn draw<P: Engine>(
        &self,
        puzzle: &Arc<P>,
        seed: u64,
        store: &Store,
    ) -> Result<Field<P::State>> {
        let own = || (puzzle.ladder().count as u64, puzzle.ladder().depth);
        let (count, depth) = self.random.map_or_else(own, |count| (count, self.depth));
        let (mut draw, mut random) = (sampler(puzzle, depth, store)?, Random::new(seed));
        let states = (0..count).map(|_| draw(&mut random)).collect::<Result<_>>()?;
        let entry = |place| Entry { index: place + 1, name: None, place: Ok(place as usize) };
        Ok(Field { entries: (0..count).map(entry).collect(), states, exit: Exit::Done })
    }

    fn read<P: Engine>(&self, puzzle: &Arc<P>, context: &Context) -> Result<Field<P::State>> {
        let (mut entries, mut states, mut exit) = (Vec::new(), Vec::new(), Exit::Done);
        let read = source::read(puzzle, &self.files, None, context, |batch| {
            for (index, instance) in batch.indexed() {
                if index > MAX_INSTANCES {
                    return Err(Error::invalid("compare takes at most a million instances"));
                }
                let place = instance.state.as_ref().map(|_| states.len());
                let place = place.map_err(|reason| batch.locate(instance, reason));
                if let Err(error) = &place {
                    context.console.error(error);
                    exit = Exit::Invalid;
                }
                states.extend(instance.state.iter().cloned());
                entries.push(Entry { index, name: instance.name.clone(), place });
            }
            Ok(())
        })?;
        Ok(Field { entries, states, exit: exit.max(read) })
    }

    /// This run's command, with the seed that it drew.
    fn command_line(&self, seed: u64) -> String {
        let words = std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
        let seed = self.seed.is_none().then(|| format!("--seed {seed}"));
        ["patdb".to_owned()].into_iter().chain(words).chain(seed).collect::<Vec<_>>().join(" ")
    }
}

impl PuzzleCommand for Compare {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        let store = context.store()?;
        let solver = |spec: &String| Solver::shared(&puzzle, &context.options(&store, Some(spec)));
        let solvers: Vec<_> = match &self.heuristics[..] {
            // Of the ladder, the rungs that fit in the memory.
            [] => puzzle.ladder().specs.iter().filter_map(|spec| solver(spec).ok()).collect(),
            specs => specs.iter().map(solver).collect::<Result<_>>()?,
        };
        if let Some(path) = &self.report {
            check_report_path(path, &self.files)?;
        }
        let seed = context.seed(self.seed);
        let Field { entries, states, mut exit } = match self.files[..] {
            [] => self.draw(&puzzle, seed, &store)?,
            _ => self.read(&puzzle, context)?,
        };
        if states.is_empty() || solvers.is_empty() {
            return Err(Error::invalid("nothing to compare: it takes a heuristic and an instance"));
        }
        let valid: Vec<&Entry> = entries.iter().filter(|entry| entry.place.is_ok()).collect();
        let trials =
            measure(&solvers, &states, self.limits.limits(), &|place| valid[place].label())?;
        for (entry, answer) in valid.iter().zip(&trials[0].answers) {
            if let Status::Unsolvable(reason) = &answer.status {
                context.console.error(&format!("{} is unsolvable: {reason}", entry.label()));
                exit = exit.max(Exit::Unsolvable);
            }
        }
        let mut predictions = vec![None; trials.len()];
        if self.per == Per::Heuristic || self.report.is_some() {
            let predicted =
                solvers.iter().map(|solver| predict(solver, median_length(&trials), seed));
            predictions = predicted.collect::<Result<_>>()?;
        }
        let (trials, predictions) = (&trials[..], &predictions[..]);
        let results = Results { entries: &entries, trials, predictions };
        let printed = context.console.print(&results.render(self.per, context.format));
        if let Some(path) = &self.report {
            let (puzzle, command) = (&puzzle.name(), &self.command_line(seed));
            let page = Report { puzzle, command, seed, trials, predictions }.html()?;
            std::fs::write(path, page).map_err(Error::io(format!("write {}", path.display())))?;
            context.console.note(&format!("wrote {}", path.display()));
        }
        printed.map(|()| exit)
    }
}

/// Finds out before the work, not after it, that the report has nowhere to go.
fn check_report_path(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let is_input = |input: &PathBuf| {
        input.canonicalize().is_ok_and(|input| path.canonicalize().is_ok_and(|path| path == input))
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let fault = if inputs.iter().any(is_input) {
        "it is one of the inputs"
    } else if path.is_dir() {
        "it is a folder"
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        "its folder does not exist"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("cannot write the report to {}: {fault}", path.display())))
}

/// Of the instances' lengths, or where those are unknown the best lower bounds.
fn median_length(trials: &[Trial]) -> u32 {
    let length =
        |place: usize| trials.iter().map(|trial: &Trial| trial.answers[place].lower_bound).max();
    let mut lengths: Vec<u32> = (0..trials[0].answers.len()).filter_map(length).collect();
    lengths.sort_unstable();
    lengths[lengths.len() / 2]
}

fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,=".contains(c);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
