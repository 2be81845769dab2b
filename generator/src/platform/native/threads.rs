//! The threads of a build.

use std::thread;

use crate::Error;

/// Runs `work` on a new pool of so many threads, while this thread only waits.
///
/// A rayon worker that waits on a pool takes up other jobs meanwhile. If one of those wanted the
/// table whose mutex that worker holds, it would wait for itself. So a worker leaves the waiting to
/// a plain thread.
pub(crate) fn on_own_threads<T: Send>(
    threads: usize,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let no_threads = |why: &dyn std::error::Error| {
        Error::Unsupported(format!("cannot start the build's threads: {why}"))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|why| no_threads(&why))?;
    if rayon::current_thread_index().is_none() {
        return Ok(pool.install(work));
    }
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        let result = waiter.map_err(|why| no_threads(&why))?.join();
        Ok(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
