//! Retrograde breadth-first search: one level loop, over either form of a space.

mod blocks;
mod simple;

pub use blocks::{BlockSpace, Frontier, block_search_bytes, count_blocks, fill_blocks};
pub use simple::fill_distances;
pub(crate) use simple::simple_search_bytes;

use crate::{Error, Event, Monitor};

/// A search that settles one distance at a time.
trait Levels {
    /// Settles every state at `distance` and counts them. `None` means that none is this far or
    /// farther. (With costs above 1, a level in the middle can be empty.)
    fn settle(&mut self, distance: u32, monitor: &Monitor) -> Result<Option<u64>, Error>;
}

/// Settles the levels up to `max_distance`, and returns their counts. `size` only scales the
/// progress.
fn run(
    levels: &mut impl Levels,
    size: u64,
    max_distance: u32,
    monitor: &Monitor,
    on_level: &mut dyn FnMut(u64),
) -> Result<Vec<u64>, Error> {
    let mut counts = Vec::new();
    for distance in 0..=max_distance {
        monitor.status(&format!("distance {distance}"));
        let Some(count) = levels.settle(distance, monitor)? else { break };
        counts.push(count);
        on_level(count);
        monitor.send(Event::Level { distance, count });
        monitor.progress(counts.iter().sum(), size);
    }
    while counts.last() == Some(&0) {
        counts.pop();
    }
    Ok(counts)
}
