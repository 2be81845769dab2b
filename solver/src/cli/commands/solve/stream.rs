//! Answers instances in their order, on all threads.
//!
//! Easy instances are many, so threads take them a window at a time, one each. An instance that
//! turns out not to be easy is put off until the answers before it are printed, and then has all
//! the threads to itself.

use std::mem;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::answerer::{Answerer, Effort, Page};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::source::Batch;
use crate::error::{Error, Result};
use crate::input::Instance;
use crate::puzzles::Engine;

/// A window grows while it takes less than this, which bounds the wait for a finished answer.
const WINDOW_TIME: Duration = Duration::from_millis(50);
const MAX_WINDOW: usize = 1 << 14;

type Indexed<'a, S> = (u64, &'a Instance<S>);

pub(super) struct Stream<'a, P: Engine> {
    answerer: &'a Answerer<'a, P>,
    context: &'a Context,
    /// How many instances to try side by side. It is 0 while they have been hard.
    window: usize,
    pub exit: Exit,
}

/// Part of a window's results.
enum Piece<'a, S> {
    Answered(Page),
    PutOff(Indexed<'a, S>),
    Failed(Error),
}

impl<'a, P: Engine> Stream<'a, P> {
    pub(super) fn new(answerer: &'a Answerer<'a, P>, context: &'a Context) -> Self {
        Self { answerer, context, window: 0, exit: Exit::Done }
    }

    /// Answers and prints some of a batch's instances.
    pub(super) fn answer(
        &mut self,
        batch: &Batch<'_, P::State>,
        mut rest: &[Indexed<'_, P::State>],
    ) -> Result<()> {
        while let Some((&first, others)) = rest.split_first() {
            if self.window == 0 || !self.answerer.is_warm() {
                let was_easy = self.answer_alone(batch, first)?;
                self.window = if was_easy { 2 * self.context.threads } else { 0 };
                rest = others;
            } else {
                let window;
                (window, rest) = rest.split_at(self.window.min(rest.len()));
                self.answer_window(batch, window)?;
            }
        }
        Ok(())
    }

    /// Returns whether the instance would have counted as easy.
    fn answer_alone(
        &mut self,
        batch: &Batch<'_, P::State>,
        instance: Indexed<'_, P::State>,
    ) -> Result<bool> {
        let mut page = Page::default();
        let was_easy = self.answerer.answer(batch, instance, Effort::Full, &mut page)?;
        self.print(&page)?;
        Ok(was_easy)
    }

    fn answer_window(
        &mut self,
        batch: &Batch<'_, P::State>,
        window: &[Indexed<'_, P::State>],
    ) -> Result<()> {
        let (started, answerer) = (Instant::now(), self.answerer);
        let pieces: Vec<_> = match self.context.threads {
            1 => vec![try_quickly(answerer, batch, window)],
            threads => {
                let chunks = window.par_chunks(window.len().div_ceil(16 * threads));
                chunks.with_max_len(1).map(|chunk| try_quickly(answerer, batch, chunk)).collect()
            }
        };
        let was_brief = started.elapsed() < WINDOW_TIME;
        let (mut ready, mut put_off) = (Page::default(), 0);
        for piece in pieces.into_iter().flatten() {
            match piece {
                Piece::Answered(page) => ready.append(page),
                Piece::PutOff(instance) => {
                    self.print(&mem::take(&mut ready))?;
                    self.answer_alone(batch, instance)?;
                    put_off += 1;
                }
                Piece::Failed(error) => return self.print(&ready).and(Err(error)),
            }
        }
        self.window = match was_brief {
            _ if put_off * 2 > window.len() => 0,
            true => self.window.max(window.len() * 4).min(MAX_WINDOW),
            false => (self.window / 2).max(2 * self.context.threads),
        };
        self.print(&ready)
    }

    fn print(&mut self, page: &Page) -> Result<()> {
        self.exit = self.exit.max(page.exit);
        page.errors.iter().for_each(|error| self.context.console.error(error));
        self.context.console.print(&page.text)?;
        Ok(self.context.monitor.check()?)
    }
}

fn try_quickly<'a, P: Engine>(
    answerer: &Answerer<'_, P>,
    batch: &Batch<'_, P::State>,
    instances: &[Indexed<'a, P::State>],
) -> Vec<Piece<'a, P::State>> {
    let (mut pieces, mut page) = (Vec::new(), Page::default());
    for &instance in instances {
        match answerer.answer(batch, instance, Effort::Quick, &mut page) {
            Ok(true) => {}
            Ok(false) => {
                pieces.extend([Piece::Answered(mem::take(&mut page)), Piece::PutOff(instance)]);
            }
            Err(error) => {
                pieces.extend([Piece::Answered(page), Piece::Failed(error)]);
                return pieces;
            }
        }
    }
    pieces.push(Piece::Answered(page));
    pieces
}
