//! Where every container's states go: to the puzzle's reader, and then past the file's premises.
//!
//! A goal, an event or a size that is not the puzzle's becomes an objection. It refuses each
//! instance that it applies to, and is an invalid instance itself if it applies to none.

use std::mem;

use super::container::Document;
use super::premises::{Count, Subject, is_size};
use super::record::{Assumption, Premise, Record, shared_name};
use super::role::{Role, words};
use super::text::small_number;
use super::{Column, Entry, Found, Instance, Look, Progress, Reader, is_space};

/// What must be remembered from one instance of a file to the next.
pub(super) struct Ledger<S> {
    /// How many cells or JSON strings the text lies within. A file has 0.
    pub depth: usize,
    pub column: Column,
    /// The number of instances so far.
    pub seen: usize,
    /// The role that a heading gives the next instance.
    expected: Option<Role>,
    /// The value of `seen` just after the last start.
    after_start: Option<usize>,
    /// A start that waits to see whether a goal follows it.
    start: Option<Instance<S>>,
    /// Whether goals come after their starts, going by the first.
    goals_follow: Option<bool>,
    objections: Vec<Objection>,
    count: Option<Count>,
    subject: Subject,
    /// The last record's premises, which the next is likely to repeat, and their verdicts.
    checked: Vec<(Premise, Result<(), String>)>,
    noted: Vec<Assumption>,
}

struct Objection {
    role: Role,
    line: u64,
    reason: String,
    has_refused: bool,
}

impl<S> Ledger<S> {
    pub(super) fn new(depth: usize, column: Column) -> Self {
        Self {
            depth,
            column,
            seen: 0,
            expected: None,
            after_start: None,
            start: None,
            goals_follow: None,
            objections: Vec::new(),
            count: None,
            subject: Subject::default(),
            checked: Vec::new(),
            noted: Vec::new(),
        }
    }

    /// Whether the next instance may be answered just as it is.
    pub(super) fn is_clear(&self) -> bool {
        self.expected.is_none() && self.start.is_none() && self.objections.is_empty()
    }
}

pub(super) struct Intake<'a, S> {
    pub reader: &'a mut dyn Reader<S>,
    pub ledger: &'a mut Ledger<S>,
    pub found: &'a mut Found<S>,
}

impl<S> Intake<'_, S> {
    /// Hands the reader a line.
    pub(super) fn entry(&mut self, entry: Entry<'_>) {
        let known = self.found.instances.len();
        let is_in_block = self.reader.progress() == Progress::InBlock;
        self.reader.line(Entry { column: self.ledger.column, ..entry }, self.found);
        self.admit_from(known, is_in_block);
    }

    /// Ends any picture that the reader is in.
    pub(super) fn flush(&mut self) {
        let known = self.found.instances.len();
        self.reader.finish(self.found);
        self.admit_from(known, false);
    }

    pub(super) fn refuse(&mut self, line: u64, reason: String) {
        self.flush();
        self.admit(Instance::new(line, None, Err(reason)));
    }

    pub(super) fn assume(&mut self, line: u64, assumption: Assumption) {
        if !self.ledger.noted.contains(&assumption) {
            self.ledger.noted.push(assumption);
            self.found.note(line, assumption.note());
        }
    }

    /// A heading says what the next instance is.
    pub(super) fn expect(&mut self, role: Role) {
        self.flush();
        self.ledger.expected = Some(role);
    }

    /// A comment says what the next instance is. That is too little to keep an answer waiting, so
    /// it counts only where a goal follows a start.
    pub(super) fn hint(&mut self, role: Role) {
        match role {
            Role::Start => self.ledger.after_start = Some(self.ledger.seen + 1),
            Role::Goal if self.follows_a_start() => self.ledger.expected = Some(Role::Goal),
            _ => {}
        }
    }

    fn follows_a_start(&self) -> bool {
        self.ledger.after_start == Some(self.ledger.seen)
    }

    /// Reads a row of a table, or an object.
    pub(super) fn record(&mut self, line: u64, record: Record) {
        let Record { mut name, state, column, premises, assumption, mut claim } = record;
        self.flush();
        let is_algorithm = (column == Column::Algorithm).then_some(Assumption::Algorithm);
        assumption.into_iter().chain(is_algorithm).for_each(|it| self.assume(line, it));
        let text = self.check_all(line, premises).and(state);
        let states = text.and_then(|text| self.states(line, &text, column));
        let states =
            states.map_or_else(|why| vec![Err(why)], |all| all.into_iter().map(Ok).collect());
        if states.len() > 1 {
            self.assume(line, Assumption::Several);
            (name, claim) = (name.as_deref().map(shared_name), None);
        }
        let is_goal = name.as_deref().and_then(Role::of_label) == Some(Role::Goal);
        for state in states {
            // A row named `goal` is a row like any other, unless it has another goal in mind.
            let check = |state| self.reader.check_goal(&state).map(|()| state);
            let state = if is_goal { state.and_then(check) } else { state };
            let role = self.ledger.expected.take();
            self.admit_as(role, Instance { line, name: name.clone(), state, claim: claim.take() });
        }
    }

    /// The states in a cell, of which there is at least one.
    fn states(&mut self, line: u64, text: &str, column: Column) -> Result<Vec<S>, String> {
        let column = if column == Column::State { self.ledger.column } else { column };
        if column != Column::Algorithm
            && let Some(state) = self.reader.shortcut(text.as_bytes())
        {
            return Ok(vec![state]);
        }
        let mut cell = Document::nested(self.ledger.depth + 1, column);
        cell.ledger.noted = mem::take(&mut self.ledger.noted);
        let found = cell.read(text, self.reader);
        self.ledger.noted = cell.ledger.noted;
        self.found.notes.extend(found.notes.into_iter().map(|(_, note)| (line, note)));
        if found.instances.is_empty() {
            return Err("expected a state, found none".to_owned());
        }
        found.instances.into_iter().map(|instance| instance.state).collect()
    }

    fn check_all(&mut self, line: u64, premises: Vec<Premise>) -> Result<(), String> {
        let before = mem::take(&mut self.ledger.checked);
        for premise in premises {
            // The 222 that follows 221 numbers a row, and names no event.
            let counts_on = |((_, last), _): &(Premise, _)| {
                small_number(last).is_some_and(|last| small_number(&premise.1) == Some(last + 1))
            };
            let verdict = match before.iter().find(|(known, _)| *known == premise) {
                Some((_, verdict)) => verdict.clone(),
                None if premise.0 == Role::Kind && before.iter().any(counts_on) => Ok(()),
                None => self.check(line, premise.0, &premise.1),
            };
            self.ledger.checked.push((premise, verdict));
        }
        self.ledger.checked.iter().try_for_each(|(_, verdict)| verdict.clone())
    }

    /// Whether a premise is true of the puzzle that was asked for.
    pub(super) fn check(&mut self, line: u64, role: Role, text: &str) -> Result<(), String> {
        let text = text.trim_matches(is_space);
        match role {
            _ if text.is_empty() => Ok(()),
            Role::End if self.reader.look(text) != Look::Whole => Ok(()),
            Role::Goal | Role::End => self.check_goal(line, text),
            _ => {
                if !self.ledger.subject.check(role, text, self.reader)? && role == Role::Event {
                    self.assume(line, Assumption::UnknownEvent);
                }
                Ok(())
            }
        }
    }

    fn check_goal(&mut self, line: u64, text: &str) -> Result<(), String> {
        let name = words(text).join("-");
        // Data sets call the number to be learnt the target, and timers the time to be beaten. But
        // where any digit may end in the middle, a number does choose a goal.
        let profile = self.reader.profile();
        let is_figure = text.len() <= 7
            && text.parse::<f64>().is_ok()
            && self.reader.look(text) < Look::Move
            && (profile.has_moves || profile.sides.is_some());
        if is_figure || ["solved", "standard", "default", "true", "false"].contains(&&*name) {
            return Ok(());
        }
        let goals = match self.reader.goal_named(&name) {
            Some(goal) => vec![goal],
            None => self.states(line, text, Column::State).map_err(|why| unreadable(&why))?,
        };
        goals.iter().try_for_each(|goal| self.reader.check_goal(goal))
    }

    /// Takes a premise that stands by itself. It holds for the instances after it, until another
    /// of its kind.
    pub(super) fn declare(&mut self, line: u64, role: Role, text: &str) {
        self.flush();
        let verdict = self.check(line, role, text);
        self.rule(line, if role == Role::Kind { Role::Event } else { role }, verdict);
    }

    fn rule(&mut self, line: u64, role: Role, verdict: Result<(), String>) {
        let has_start = self.ledger.start.is_some();
        if role == Role::Goal && !*self.ledger.goals_follow.get_or_insert(has_start) {
            self.release_start();
        }
        self.withdraw(|objection| objection.role == role);
        if let Err(reason) = verdict {
            self.ledger.objections.push(Objection { role, line, reason, has_refused: false });
        }
        if role == Role::Goal {
            self.release_start();
        }
    }

    fn withdraw(&mut self, is_ended: impl Fn(&Objection) -> bool) {
        for objection in self.ledger.objections.extract_if(.., |objection| is_ended(objection)) {
            if !objection.has_refused {
                self.found.push(objection.line, Err(objection.reason));
            }
        }
    }

    /// Takes a number that stands by itself.
    pub(super) fn count(&mut self, line: u64, number: usize) {
        self.flush();
        let (seen, profile) = (self.ledger.seen, self.reader.profile());
        match &self.ledger.count {
            // The instances are numbered, from 0 or from 1.
            Some(first) if first.number <= 1 && seen > 0 && number == first.number + seen => {
                self.ledger.count = None;
            }
            None if seen > 0 && (number == seen || number == seen + 1) => {}
            // A file that began without counts has none. This is a slip, and keeps its place.
            None if seen > 0 && !is_size(number, profile) => {
                self.release_start();
                let reason = format!("found only the number {number}: complete it, or remove it");
                self.found.push(line, Err(reason));
            }
            // Each of the boards that were counted states its size.
            Some(count) if is_size(number, profile) && seen - count.seen != count.number => {}
            last => {
                if last
                    .as_ref()
                    .is_none_or(|last| last.seen < seen || !is_size(last.number, profile))
                {
                    self.settle_count();
                }
                self.ledger.count = Some(Count { line, number, seen });
            }
        }
    }

    fn settle_count(&mut self) {
        let Some(count) = self.ledger.count.take() else { return };
        match count.settle(self.ledger.seen, self.reader.profile()) {
            Ok(note) => self.found.notes.extend(note.map(|note| (count.line, note))),
            Err(reason) => {
                self.release_start();
                self.found.push(count.line, Err(reason));
            }
        }
    }

    /// Takes back the instances that the reader has just added, and admits each by its label. A
    /// block's name is its format's own, and has no role.
    fn admit_from(&mut self, known: usize, is_block: bool) {
        let added: Vec<_> = self.found.instances.drain(known..).collect();
        for instance in added {
            if is_block {
                let role = self.ledger.expected.take();
                self.admit_as(role, instance);
            } else {
                self.admit(instance);
            }
        }
    }

    fn admit(&mut self, mut instance: Instance<S>) {
        let label = instance.name.as_deref().filter(|label| small_number(label).is_none());
        let role = self.ledger.expected.take().or(label.and_then(Role::of_label));
        if let Some(label) = label
            && let Err(reason) = self.check(instance.line, Role::Kind, label)
        {
            instance.state = Err(reason);
        }
        self.admit_as(role, instance);
    }

    fn admit_as(&mut self, role: Option<Role>, instance: Instance<S>) {
        let Instance { line, .. } = instance;
        let role = match role {
            Some(Role::End) if self.follows_a_start() => Some(Role::Goal),
            role => role,
        };
        match role {
            Some(Role::Goal) => {
                let goal = instance.state.map_err(|why| unreadable(&why));
                let verdict = goal.and_then(|goal| self.reader.check_goal(&goal));
                if verdict.is_ok() {
                    self.assume(line, Assumption::OwnGoal);
                }
                self.rule(line, Role::Goal, verdict);
            }
            Some(Role::Solution) if self.ledger.seen > 0 && self.reader.profile().has_moves => {
                self.found.note(line, "skipped as the solution of the instance before it");
            }
            _ => {
                self.release_start();
                self.ledger.seen += 1;
                if role == Some(Role::Start) {
                    self.ledger.after_start = Some(self.ledger.seen);
                    self.ledger.start = Some(instance);
                } else {
                    self.answer(instance);
                }
            }
        }
    }

    fn release_start(&mut self) {
        if let Some(start) = self.ledger.start.take() {
            self.answer(start);
        }
    }

    fn answer(&mut self, mut instance: Instance<S>) {
        for objection in &mut self.ledger.objections {
            objection.has_refused = true;
            instance.state = Err(format!("on line {}, {}", objection.line, objection.reason));
        }
        self.found.instances.push(instance);
    }

    /// The input has ended.
    pub(super) fn finish(&mut self) {
        self.flush();
        self.release_start();
        self.withdraw(|_| true);
        self.settle_count();
    }
}

fn unreadable(why: &str) -> String {
    format!("the goal cannot be read: {why}")
}
