//! Numbers the arrangements of a few pieces in the order that a search from the goal finds them.
//!
//! Only what the moves can reach gets a number, so every invariant of the pieces shrinks the
//! coordinate without having to be known.

use std::collections::HashMap;

use patdb_generator::internal::{Buffer, HUGE_PAGE};

use super::super::hash::{KeyMap, scatter};
use super::super::model::Model;
use super::super::transform::{Position, Transform};
use super::split::Member;

/// Where each slot stands in a frame: a permutation of the slots.
pub(super) type Seating = [u16];

/// Some members, and the *points* (a slot and a twist) that their pieces can be on.
#[derive(Debug)]
pub(super) struct Board {
    members: Vec<Member>,
    /// For each of the puzzle's slots, its first point and how many it has.
    points: Vec<(u32, u8)>,
    /// The slots that have points.
    slots: Vec<usize>,
    point_count: usize,
    /// By member and point. An arrangement is known by the sum of its pieces' weights; among a
    /// million arrangements, two share a sum with probability 2^-89.
    weights: Vec<u128>,
}

impl Board {
    /// The pieces of `marked` are seated in their orbit's first slots, and the others after them.
    pub(super) fn new(model: &Model, members: &[Member], marked: Option<&Member>) -> Self {
        let mut points = vec![(0, 0); model.definition.moduli.len()];
        for member in members {
            let orbit = &model.orbits[member.orbit];
            let zone = match marked.filter(|marked| marked.orbit == member.orbit) {
                Some(marked) if member.is_within(marked) => &orbit.slots[..marked.count],
                Some(marked) => &orbit.slots[marked.count..],
                None => &orbit.slots,
            };
            let twists = if member.is_twisted { orbit.modulus } else { 1 };
            for &slot in zone {
                points[slot].1 = twists.max(points[slot].1);
            }
        }
        let mut point_count = 0;
        for (first, twists) in &mut points {
            *first = point_count as u32;
            point_count += usize::from(*twists);
        }
        let slots: Vec<usize> = (0..points.len()).filter(|&slot| points[slot].1 > 0).collect();
        let mut weights = Vec::with_capacity(members.len() * point_count);
        for member in members {
            for &slot in &slots {
                let first = weights.len() as u64;
                weights.extend((0..points[slot].1).map(|twist| {
                    let seed = 2 * (first + u64::from(if member.is_twisted { twist } else { 0 }));
                    u128::from(scatter(seed)) << 64 | u128::from(scatter(seed + 1))
                }));
            }
        }
        Self { members: members.to_vec(), points, slots, point_count, weights }
    }

    fn point(&self, slot: u16, twist: u8) -> u32 {
        let (first, twists) = self.points[usize::from(slot)];
        first + u32::from(twist % twists.max(1))
    }

    /// The slot that a point belongs to.
    pub(super) fn slot(&self, point: u32) -> usize {
        self.slots[self.slots.partition_point(|&slot| self.points[slot].0 <= point) - 1]
    }

    /// For each tracked piece of `position`, where its member's weights start, and its point.
    fn pieces(&self, model: &Model, position: &Position, seating: &Seating) -> Vec<(usize, u32)> {
        let mut pieces = Vec::new();
        for (index, member) in self.members.iter().enumerate() {
            for &slot in &model.orbits[member.orbit].slots {
                if member.labels.contains(&position.labels[slot]) {
                    let twist = if member.is_twisted { position.twists[slot] } else { 0 };
                    pieces.push((index * self.point_count, self.point(seating[slot], twist)));
                }
            }
        }
        pieces
    }

    fn key(&self, pieces: impl Iterator<Item = (usize, u32)>) -> u128 {
        pieces.fold(0, |key, (start, point)| key.wrapping_add(self.weights[start + point as usize]))
    }
}

/// The different things that moves do to a board's points.
#[derive(Debug, Default)]
pub(super) struct Actions {
    /// Keyed by the image of each slot's first point.
    numbers: HashMap<Vec<u32>, u32>,
    images: Vec<Vec<u32>>,
    /// For the last actions, which are products: an earlier action, then one that is no product.
    factors: Vec<[u32; 2]>,
}

impl Actions {
    /// The number of the action of `turn`, seen from the seating `before` to the seating `after`.
    pub(super) fn number(
        &mut self,
        board: &Board,
        turn: &Transform,
        before: &Seating,
        after: &Seating,
    ) -> u32 {
        let mut firsts = vec![0; board.point_count];
        for (slot, &seat) in after.iter().enumerate() {
            if board.points[usize::from(seat)].1 > 0 {
                let source = board.point(before[turn.source(slot)], 0);
                firsts[source as usize] = board.point(seat, turn.twists[slot]);
            }
        }
        *self.numbers.entry(firsts).or_insert_with_key(|firsts| {
            let mut images = Vec::with_capacity(board.point_count);
            for (first, twists) in board.slots.iter().map(|&slot| board.points[slot]) {
                let image = firsts[first as usize];
                let (start, twists) = (board.points[board.slot(image)].0, u32::from(twists));
                images.extend((0..twists).map(|twist| start + (image - start + twist) % twists));
            }
            self.images.push(images);
            self.images.len() as u32 - 1
        })
    }

    /// Says that the action just numbered is the product of two others, so that it need not be
    /// searched. Once this is called, it must be for every new action.
    pub(super) fn factorise(&mut self, known_before: usize, factors: [u32; 2]) {
        self.factors.extend((self.len() > known_before).then_some(factors));
    }

    pub(super) fn len(&self) -> usize {
        self.images.len()
    }

    fn searched(&self) -> &[Vec<u32>] {
        &self.images[..self.len() - self.factors.len()]
    }
}

#[derive(Debug)]
pub(super) struct Coordinate {
    pub(super) board: Board,
    /// Where each piece's weights start.
    starts: Vec<usize>,
    /// The pieces' points in each arrangement, one arrangement after another.
    points: Vec<u32>,
    numbers: KeyMap<u128, u32>,
    /// By arrangement and searched action, the arrangement that results.
    found: Vec<u32>,
}

/// By arrangement and action, the arrangement that results. Arrangement 0 is the goal.
#[derive(Debug)]
pub(super) struct MoveTable {
    pub(super) coordinate: Coordinate,
    /// The number of actions.
    pub(super) width: usize,
    /// On huge pages if it is large, as a search reads it at random.
    entries: Buffer,
}

impl MoveTable {
    pub(super) fn len(&self) -> usize {
        self.coordinate.len()
    }

    /// The line of one arrangement, and all that follows it.
    #[inline(always)]
    pub(super) fn starting_at(&self, arrangement: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.entries)[arrangement * self.width..]
    }
}

impl Coordinate {
    /// Holds only the goal so far.
    pub(super) fn start(model: &Model, board: Board, seating: &Seating) -> Self {
        let pieces = board.pieces(model, &model.definition.goal, seating);
        let numbers = KeyMap::from_iter([(board.key(pieces.iter().copied()), 0)]);
        let (starts, points) = pieces.into_iter().unzip();
        Self { board, starts, points, numbers, found: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn points(&self, arrangement: usize) -> &[u32] {
        &self.points[arrangement * self.starts.len()..][..self.starts.len()]
    }

    /// Applies every action to the arrangements of the last level. Gives up, and returns `None`,
    /// rather than let the move table pass `most_entries`. Else returns the new level's size.
    pub(super) fn grow(&mut self, actions: &Actions, most_entries: usize) -> Option<usize> {
        let searched = actions.searched();
        let (first, known) = (self.found.len() / searched.len(), self.len());
        if known * actions.len() > most_entries {
            return None;
        }
        let mut points = Vec::new();
        self.found.reserve((known - first) * searched.len());
        for arrangement in first..known {
            points.clear();
            points.extend_from_slice(self.points(arrangement));
            for images in searched {
                let moved = points.iter().map(|&point| images[point as usize]);
                let key = self.board.key(self.starts.iter().copied().zip(moved.clone()));
                let fresh = self.numbers.len() as u32;
                let number = *self.numbers.entry(key).or_insert(fresh);
                if number == fresh {
                    self.points.extend(moved);
                }
                self.found.push(number);
            }
        }
        Some(self.len() - known)
    }

    /// Numbers every arrangement, unless the move table would pass `most_entries`.
    pub(super) fn complete(mut self, actions: &Actions, most_entries: usize) -> Option<MoveTable> {
        while self.grow(actions, most_entries)? > 0 {}
        let (found, searched) = (std::mem::take(&mut self.found), actions.searched().len());
        let bytes = 4 * self.len() * actions.len();
        let bytes = if bytes > HUGE_PAGE / 4 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes };
        let mut entries = Buffer::zeroed(bytes as u64).ok()?;
        let lines = bytemuck::cast_slice_mut::<u8, u32>(&mut entries).chunks_mut(actions.len());
        for (line, found_here) in lines.zip(found.chunks(searched)) {
            line[..searched].copy_from_slice(found_here);
            for (action, &[first, then]) in (searched..).zip(&actions.factors) {
                line[action] = found[line[first as usize] as usize * searched + then as usize];
            }
        }
        Some(MoveTable { coordinate: self, width: actions.len(), entries })
    }

    /// The arrangement in `position`, unless the moves cannot reach it.
    pub(super) fn locate(
        &self,
        model: &Model,
        position: &Position,
        seating: &Seating,
    ) -> Option<u32> {
        let pieces = self.board.pieces(model, position, seating);
        self.numbers.get(&self.board.key(pieces.into_iter())).copied()
    }
}

/// The goal's arrangement of `members` with no frame, the actions, and the action of each move.
pub(super) fn unframed(model: &Model, members: &[Member]) -> (Coordinate, Actions, Vec<u32>) {
    let board = Board::new(model, members, None);
    let seating = Transform::identity(model.definition.moduli.len()).from;
    let mut actions = Actions::default();
    let moves = model.moves.moves.iter();
    let numbers = moves.map(|m| actions.number(&board, &m.transform, &seating, &seating)).collect();
    (Coordinate::start(model, board, &seating), actions, numbers)
}
