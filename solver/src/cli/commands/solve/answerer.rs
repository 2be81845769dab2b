//! One instance's answer, in each format.

use std::time::Instant;

use serde_json::{Value, json};

use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows};
use crate::cli::source::Batch;
use crate::cli::walkthrough::{self, Staged};
use crate::error::Result;
use crate::input::{Instance, counted, printable};
use crate::puzzles::{Engine, Expert, Solved};
use crate::search::{Aim, Request};
use crate::{Answer, Limit, Solver, Status};

/// An instance is easy if it takes no more nodes than this: a few milliseconds.
const EASY_NODES: u64 = 300_000;

const FIELDS: [&str; 12] = [
    "index",
    "name",
    "status",
    "length",
    "solution",
    "optimal",
    "heuristic",
    "generated",
    "expanded",
    "seconds",
    "lower_bound",
    "error",
];

pub(super) enum Method<P: Engine> {
    Search(Box<Solver<P>>),
    Expert(Box<dyn Expert<P::State>>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// On this thread alone, and only if the instance is easy.
    Quick,
    Full,
}

/// Answers that are ready to print.
#[derive(Default)]
pub(super) struct Page {
    pub text: String,
    pub errors: Vec<String>,
    pub exit: Exit,
}

impl Page {
    pub(super) fn append(&mut self, later: Self) {
        self.text += &later.text;
        self.errors.extend(later.errors);
        self.exit = self.exit.max(later.exit);
    }
}

pub(super) struct Answerer<'a, P: Engine> {
    puzzle: &'a P,
    method: Method<P>,
    full: Request<'a>,
    quick: Request<'a>,
    /// `None` for text.
    rows: Option<Rows>,
    /// With `--show`, whether to draw in colour.
    show: Option<bool>,
}

/// The instance that is being answered, and where its answer goes.
struct Subject<'a, S> {
    batch: &'a Batch<'a, S>,
    index: u64,
    instance: &'a Instance<S>,
    page: &'a mut Page,
}

impl<'a, P: Engine> Answerer<'a, P> {
    pub(super) fn new(
        puzzle: &'a P,
        method: Method<P>,
        full: Request<'a>,
        show: bool,
        context: &Context,
    ) -> Self {
        let mut quick = Request { parallel: false, ..full };
        quick.limits.max_nodes = Some(full.limits.max_nodes.unwrap_or(EASY_NODES).min(EASY_NODES));
        let extras = [
            P::GOAL_FIELD,
            (full.aim == Aim::All).then_some("solutions"),
            matches!(method, Method::Expert(_)).then_some("stages"),
        ];
        let fields: Vec<_> = FIELDS.into_iter().chain(extras.into_iter().flatten()).collect();
        let rows = (context.format != Format::Text).then(|| Rows::new(context.format, &fields));
        Self { puzzle, method, full, quick, rows, show: show.then_some(context.console.colour) }
    }

    pub(super) fn header(&self) -> String {
        self.rows.as_ref().map(Rows::header).unwrap_or_default()
    }

    /// Whether instances may be answered side by side.
    pub(super) fn is_warm(&self) -> bool {
        match &self.method {
            Method::Search(solver) => solver.is_warm(),
            Method::Expert(_) => true,
        }
    }

    /// Returns whether the instance was easy. If it was not, a quick effort writes nothing.
    #[inline]
    pub(super) fn answer(
        &self,
        batch: &Batch<'_, P::State>,
        (index, instance): (u64, &Instance<P::State>),
        effort: Effort,
        page: &mut Page,
    ) -> Result<bool> {
        let subject = Subject { batch, index, instance, page };
        match (&instance.state, &self.method) {
            (Err(reason), _) => self.refuse(subject, Exit::Invalid, reason, json!({})),
            (Ok(start), Method::Search(solver)) => {
                let request = if effort == Effort::Quick { &self.quick } else { &self.full };
                let solved = solver.run(start, request)?;
                let is_cut_short = matches!(solved.answer.status, Status::Limit(Limit::Nodes));
                if is_cut_short && request.limits != self.full.limits {
                    return Ok(false);
                }
                self.write_searched(subject, start, &solved);
                return Ok(effort == Effort::Quick || solved.answer.nodes.generated <= EASY_NODES);
            }
            (Ok(start), Method::Expert(expert)) => match self.puzzle.why_unsolvable(start) {
                Some(reason) => self.refuse(subject, Exit::Unsolvable, &reason, json!({})),
                None => self.write_staged(subject, start, &**expert)?,
            },
        }
        Ok(true)
    }

    #[inline]
    fn write_searched(
        &self,
        subject: Subject<'_, P::State>,
        start: &P::State,
        solved: &Solved<'_, P::State>,
    ) {
        let (puzzle, Solved { answer, end, .. }) = (self.puzzle, solved);
        let (Some(moves), Some(end)) = (answer.solution(), end) else {
            return self.write_unsolved(subject, solved);
        };
        if self.rows.is_some() {
            let mut object = work_done(solved);
            object["length"] = moves.len().into();
            object["solution"] = puzzle.format_moves(moves).into();
            object["optimal"] = true.into();
            object["solutions"] =
                answer.solutions.iter().map(|moves| puzzle.format_moves(moves)).collect();
            if let Some(field) = P::GOAL_FIELD {
                object[field] = puzzle.goal_value(end).into();
            }
            return self.write_row(subject, "solved", object);
        }
        let (name, text) =
            (subject.instance.name.as_deref().map(printable), &mut subject.page.text);
        if answer.solutions.is_empty() {
            puzzle.write_answer(name.as_deref(), moves, end, text);
        } else {
            walkthrough::write_all(puzzle, name.as_deref(), start, &answer.solutions, text);
        }
        if let Some(colour) = self.show {
            walkthrough::draw_moves(puzzle, start, moves, colour, text);
        }
    }

    #[cold]
    fn write_unsolved(&self, subject: Subject<'_, P::State>, solved: &Solved<'_, P::State>) {
        match &solved.answer {
            Answer { status: Status::Limit(limit), lower_bound, .. } => {
                let least = counted(*lower_bound as usize, "move");
                let reason = format!("met {limit}; a solution needs at least {least}");
                self.refuse(subject, Exit::Limit, &reason, work_done(solved));
            }
            Answer { status: Status::Unsolvable(reason), .. } => {
                self.refuse(subject, Exit::Unsolvable, reason, json!({}));
            }
            Answer { status: Status::Solved(_), .. } => unreachable!("a solution has an end"),
        }
    }

    fn write_staged(
        &self,
        subject: Subject<'_, P::State>,
        start: &P::State,
        expert: &dyn Expert<P::State>,
    ) -> Result<()> {
        let started = Instant::now();
        let staged = Staged::solve(self.puzzle, expert, start)?;
        if self.rows.is_none() {
            let name = subject.instance.name.as_deref().map(printable);
            staged.write(self.puzzle, name.as_deref(), self.show, &mut subject.page.text);
            return Ok(());
        }
        let stages = staged.stages().map(|stage| {
            json!({ "name": stage.name, "moves": stage.moves, "sequences": stage.sequences })
        });
        let object = json!({
            "length": staged.length(),
            "solution": staged.moves(),
            "optimal": false,
            "seconds": started.elapsed().as_secs_f64(),
            "stages": stages.collect::<Value>(),
        });
        self.write_row(subject, "solved", object);
        Ok(())
    }

    /// An instance without a solution keeps its place, and as many lines of text as any other.
    #[cold]
    fn refuse(&self, subject: Subject<'_, P::State>, exit: Exit, reason: &str, mut object: Value) {
        let (status, reason) = match exit {
            Exit::Unsolvable => ("unsolvable", &format!("unsolvable: {reason}")[..]),
            Exit::Limit => ("limit", reason),
            _ => ("invalid", reason),
        };
        let error = subject.batch.locate(subject.instance, reason);
        subject.page.exit = subject.page.exit.max(exit);
        subject.page.errors.push(error.clone());
        if self.rows.is_some() {
            object["error"] = error.into();
            return self.write_row(subject, status, object);
        }
        let name = subject.instance.name.as_deref().map(|name| format!("{}: ", printable(name)));
        let bound =
            object["lower_bound"].as_u64().map(|least| format!(" (at least {least} moves)"));
        let goal_line = P::GOAL_FIELD.map_or("", |_| "-\n");
        let (name, bound) = (name.unwrap_or_default(), bound.unwrap_or_default());
        subject.page.text.extend([&name, status, &bound, "\n", goal_line]);
    }

    fn write_row(&self, subject: Subject<'_, P::State>, status: &str, mut object: Value) {
        let Subject { index, instance, page, .. } = subject;
        object["index"] = index.into();
        object["name"] = instance.name.clone().into();
        object["status"] = status.into();
        if let Some(rows) = &self.rows {
            rows.write(&object, &mut page.text);
        }
    }
}

fn work_done<S>(Solved { answer, spec, .. }: &Solved<'_, S>) -> Value {
    json!({
        "heuristic": Some(spec).filter(|spec| !spec.is_empty()),
        "generated": answer.nodes.generated,
        "expanded": answer.nodes.expanded,
        "seconds": answer.time.as_secs_f64(),
        "lower_bound": answer.lower_bound,
    })
}
