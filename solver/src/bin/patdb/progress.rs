//! The progress bar, which appears only on a terminal and only for work that lasts.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use patdb::Event;
use patdb::text::printable;

const DELAY: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);

/// Events only update the tasks. A thread of its own draws them, so that work never waits on the
/// terminal.
pub(super) struct Progress {
    state: Arc<Mutex<State>>,
    is_shown: bool,
    drawing: Once,
}

#[derive(Default)]
struct State {
    tasks: Vec<Task>,
    /// What stands above the bar, with its line end.
    best: String,
    bar: Option<ProgressBar>,
}

struct Task {
    title: String,
    status: String,
    done: Option<(u64, u64)>,
    started: Instant,
}

impl Progress {
    pub(super) fn new(is_shown: bool) -> Self {
        Self { state: Arc::default(), is_shown, drawing: Once::new() }
    }

    pub(super) fn update(&self, event: Event<'_>) {
        let mut state = lock(&self.state);
        match (event, state.tasks.last_mut()) {
            (Event::Started { title }, _) => {
                let (title, started) = (printable(title).into_owned(), Instant::now());
                state.tasks.push(Task { title, status: String::new(), done: None, started });
                if self.is_shown {
                    self.drawing.call_once(|| self.start_drawing());
                }
            }
            (Event::Progress { done, total }, Some(task)) => task.done = Some((done, total)),
            (Event::Status(status), Some(task)) => status.clone_into(&mut task.status),
            (Event::Best(""), _) => state.best.clear(),
            (Event::Best(best), _) => state.best = format!("{}\n", printable(best)),
            (Event::Finished, _) => {
                state.tasks.pop();
                if state.tasks.is_empty() {
                    state.clear();
                }
            }
            _ => {}
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        !lock(&self.state).tasks.is_empty()
    }

    /// Takes the bar off the screen while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        if !self.is_shown {
            return print();
        }
        let mut state = lock(&self.state);
        state.clear();
        print()
    }

    /// Without a thread there is no bar, and the work goes on all the same.
    fn start_drawing(&self) {
        let state = Arc::clone(&self.state);
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                std::thread::sleep(REDRAW);
                lock(&state).draw();
            }
        });
    }
}

impl State {
    fn draw(&mut self) {
        let (Some(outer), Some(task)) = (self.tasks.first(), self.tasks.last()) else { return };
        if outer.started.elapsed() < DELAY {
            return;
        }
        let bar = self
            .bar
            .get_or_insert_with(|| ProgressBar::new(1).with_elapsed(outer.started.elapsed()));
        let template = match task.done {
            Some(_) => "{prefix}{elapsed:>4} [{bar:20}] {percent:>3}% {wide_msg}",
            None => "{prefix}{elapsed:>4} {wide_msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        let (done, total) = task.done.unwrap_or((0, 1));
        bar.update(|bar| {
            bar.set_len(total);
            bar.set_pos(done.min(total));
        });
        bar.set_prefix(self.best.clone());
        let separator = if task.status.is_empty() { "" } else { ": " };
        bar.set_message(format!("{}{separator}{}", task.title, task.status));
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
