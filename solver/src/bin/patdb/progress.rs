//! The progress bar, which appears only on a terminal and only for work that lasts.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use patdb::{Activity, Event};

const DELAY: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);
/// The bar counts in so many steps.
const STEPS: u64 = 1000;

/// Events only update the activity. A thread of its own draws it, so that work never waits on the
/// terminal.
pub(crate) struct Progress {
    state: Arc<Mutex<State>>,
    is_shown: bool,
    drawing: Once,
}

#[derive(Default)]
struct State {
    activity: Activity,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(is_shown: bool) -> Self {
        Self { state: Arc::default(), is_shown, drawing: Once::new() }
    }

    pub(crate) fn update(&self, event: Event<'_>) {
        let mut state = lock(&self.state);
        state.activity.update(event);
        match event {
            Event::Started { .. } if self.is_shown => {
                self.drawing.call_once(|| self.start_drawing());
            }
            Event::Finished if state.activity.elapsed().is_none() => state.clear(),
            _ => {}
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        lock(&self.state).activity.elapsed().is_some()
    }

    /// Takes the bar off the screen while `print` runs.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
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
        let Self { activity, bar } = self;
        let Some(elapsed) = activity.elapsed().filter(|&elapsed| elapsed >= DELAY) else { return };
        let bar = bar.get_or_insert_with(|| ProgressBar::new(STEPS).with_elapsed(elapsed));
        let template = match activity.fraction() {
            Some(_) => "{prefix}{elapsed:>4} [{bar:20}] {percent:>3}% {wide_msg}",
            None => "{prefix}{elapsed:>4} {wide_msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.set_position((activity.fraction().unwrap_or(0.0) * STEPS as f64) as u64);
        bar.set_prefix(activity.best().map_or(String::new(), |best| format!("{best}\n")));
        bar.set_message(activity.doing().unwrap_or_default());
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
