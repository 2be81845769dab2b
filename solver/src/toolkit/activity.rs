//! What a progress bar needs to know of the events so far.

use std::time::Duration;

use patdb_generator::Event;
use patdb_generator::internal::Instant;

use crate::input::printable;

/// The work that is going on, as far as a [`Monitor`](crate::Monitor)'s events have told.
#[derive(Debug, Default)]
pub struct Activity {
    /// Each is a part of the one before.
    tasks: Vec<Task>,
    best: String,
}

#[derive(Debug)]
struct Task {
    title: String,
    status: String,
    fraction: Option<f64>,
    started: Instant,
}

impl Activity {
    /// Takes in one more event.
    pub fn update(&mut self, event: Event<'_>) {
        match (event, self.tasks.last_mut()) {
            (Event::Started { title }, _) => {
                let (title, started) = (printable(title).into_owned(), Instant::now());
                self.tasks.push(Task { title, status: String::new(), fraction: None, started });
            }
            (Event::Progress { done, total }, Some(task)) => {
                task.fraction = Some(done.min(total) as f64 / total.max(1) as f64);
            }
            (Event::Status(status), Some(task)) => status.clone_into(&mut task.status),
            (Event::Best(best), _) => self.best = printable(best).into_owned(),
            (Event::Finished, _) => drop(self.tasks.pop()),
            _ => {}
        }
    }

    /// How long some task has been running, unless none is.
    pub fn elapsed(&self) -> Option<Duration> {
        Some(self.tasks.first()?.started.elapsed())
    }

    /// What the latest task is doing, on one line.
    pub fn doing(&self) -> Option<String> {
        let Task { title, status, .. } = self.tasks.last()?;
        Some(if status.is_empty() { title.clone() } else { format!("{title}: {status}") })
    }

    /// How much of that task is done, from 0 to 1, if it can tell.
    pub fn fraction(&self) -> Option<f64> {
        self.tasks.last()?.fraction
    }

    /// The best that has been found so far, on one line.
    pub fn best(&self) -> Option<&str> {
        Some(&*self.best).filter(|best| !best.is_empty())
    }
}
