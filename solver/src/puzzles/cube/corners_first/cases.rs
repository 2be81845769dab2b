//! Every position from which a task can start.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::pattern::{Pattern, View};
use super::stages::{Finish, Task};
use crate::puzzles::cube::{Cube, Face};

/// The cases of a task, numbered so that they can index a table of distances. A case counts once
/// for each way that its top and bottom layers can be turned.
#[derive(Debug)]
pub(super) struct Cases {
    pub(super) task: Task,
    /// One solvable cube for each position. Those with no layer turned come first.
    pub(super) cubes: Vec<Cube>,
    numbers: FxHashMap<View, u16>,
}

impl Cases {
    pub(super) fn of(task: Task) -> Self {
        let mut cases = Self { task, cubes: Vec::new(), numbers: FxHashMap::default() };
        cases.add(Cube::SOLVED);
        let changes = task.kept.stabiliser_generators();
        let mut unturned = 0;
        while let Some(&cube) = cases.cubes.get(unturned) {
            for change in &changes {
                cases.add(cube.then(change));
            }
            unturned += 1;
        }
        for turned in layer_turns(Finish::Loose) {
            (0..unturned).for_each(|case| cases.add(cases.cubes[case].then(&turned)));
        }
        cases
    }

    fn add(&mut self, cube: Cube) {
        if let Entry::Vacant(entry) = self.numbers.entry(self.task.wanted.view(&cube)) {
            entry.insert(self.cubes.len().try_into().expect("no task has more than 5,670 cases"));
            self.cubes.push(cube);
        }
    }

    /// The number of a cube's position, or `None` if something that the task keeps is not right.
    #[inline]
    pub(super) fn number(&self, cube: &Cube) -> Option<u16> {
        self.numbers.get(&self.task.wanted.view(cube)).copied()
    }

    /// The positions in which the task is done, some of them more than once.
    pub(super) fn goals(&self) -> impl Iterator<Item = u16> {
        layer_turns(self.task.finish).filter_map(|cube| self.number(&cube))
    }
}

/// Whether the pieces that `pattern` tracks are solved, apart from turns of the top and bottom
/// layers.
pub(super) fn looks_solved(pattern: &Pattern, cube: &Cube) -> bool {
    layer_turns(Finish::Loose).any(|solved| pattern.view(&solved) == pattern.view(cube))
}

/// The solved cube with its top and bottom layers turned in each way that `finish` allows.
fn layer_turns(finish: Finish) -> impl Iterator<Item = Cube> {
    const TOP: Cube = Cube::quarter_turn(Face::U, 1, 1);
    const BOTTOM: Cube = Cube::quarter_turn(Face::U, -1, -1);
    let allowed = move |&(top, bottom): &(usize, usize)| match finish {
        Finish::Loose => true,
        Finish::Together => top == bottom,
        Finish::Centred => (top, bottom) == (0, 0),
    };
    (0..16).map(|both| (both / 4, both % 4)).filter(allowed).map(|(top, bottom)| {
        let turns = std::iter::repeat_n(&TOP, top).chain(std::iter::repeat_n(&BOTTOM, bottom));
        turns.fold(Cube::SOLVED, |cube, turn| cube.then(turn))
    })
}
