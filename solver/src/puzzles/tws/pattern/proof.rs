//! Proves a table by the simple move code, one state and one move at a time.
//!
//! Distances modulo 3 cannot be proved by comparing neighbours, since a cycle of wrong ones can
//! look right at every step. So the proof first checks the move tables against whole positions,
//! then searches from the goal again with them.

use patdb_generator::internal::Buffer;
use patdb_generator::{Error, Monitor};

use super::layout::{Layout, PatternState};
use super::table::Storage;
use crate::model::ones;
use crate::puzzles::tws::Model;

/// Every move of every row and of every column, in every frame, must match a real position's.
pub(super) fn check_move_tables(
    model: &Model,
    layout: &Layout,
    monitor: &Monitor,
) -> Result<(), Error> {
    let definition = &model.definition;
    let halves: [fn(PatternState) -> (u32, u32); 2] =
        [|s| (s.frame, s.row), |s| (s.frame, s.column)];
    for half in halves {
        let mut seen = std::collections::HashSet::from([(0, 0)]);
        let mut pending = vec![(PatternState::default(), definition.goal.clone())];
        while let Some((state, position)) = pending.pop() {
            monitor.check()?;
            for (index, turn) in model.moves.moves.iter().enumerate() {
                let next = layout.around(state).after(index);
                let moved = turn.transform.apply(&position, &definition.moduli);
                if layout.locate(model, &moved) != Some(next) {
                    let (name, entry) = (&turn.name, layout.index(state));
                    let reason = format!("{name} from entry {entry} is misplaced");
                    return Err(Error::Disproved(reason));
                }
                if seen.insert(half(next)) {
                    pending.push((next, moved));
                }
            }
        }
    }
    Ok(())
}

/// Every entry must hold the distance at which a plain breadth-first search meets it.
pub(crate) fn check_entries(
    layout: &Layout,
    storage: Storage,
    payload: &[u8],
    entries: u64,
    monitor: &Monitor,
) -> Result<(), Error> {
    let bitset = || Buffer::zeroed(entries.div_ceil(64) * 8);
    let (mut seen, mut level, mut next) = (bitset()?, bitset()?, bitset()?);
    let check = |index: usize, distance: Option<u32>| {
        if storage.read(payload, index) == storage.encode(distance) {
            return Ok(());
        }
        let truth = distance.map_or("is unreachable".to_owned(), |d| format!("is at distance {d}"));
        Err(Error::Disproved(format!("entry {index} {truth}, and does not say so")))
    };
    let seen = seen.words_mut();
    level.words_mut()[0] = 1;
    let mut done = 0;
    for distance in 0.. {
        let (before, reached) = (done, next.words_mut());
        for (at, (word, seen)) in level.words_mut().iter_mut().zip(&mut *seen).enumerate() {
            if at % (1 << 14) == 0 {
                monitor.check()?;
                monitor.progress(done, entries);
            }
            let fresh = std::mem::take(word) & !*seen;
            *seen |= fresh;
            for index in ones(fresh).map(|bit| 64 * at + bit) {
                check(index, Some(distance))?;
                done += 1;
                let around = layout.around(layout.state(index));
                for next in (0..layout.moves).map(|turn| layout.index(around.after(turn))) {
                    reached[next / 64] |= 1 << (next % 64);
                }
            }
        }
        if done == before {
            break;
        }
        std::mem::swap(&mut level, &mut next);
    }
    let mut unreached = (0..entries as usize).filter(|i| seen[i / 64] >> (i % 64) & 1 == 0);
    unreached.try_for_each(|index| check(index, None))
}
