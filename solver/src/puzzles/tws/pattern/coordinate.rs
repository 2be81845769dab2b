//! Numbers the arrangements of a few pieces in the order that a search from the goal finds them.
//!
//! Only what the moves can reach gets a number, so every invariant of the pieces shrinks the
//! coordinate without having to be known.

use std::collections::HashMap;

use patdb_generator::internal::Buffer;

use super::split::Member;
use crate::model::Prehashed;
use crate::puzzles::tws::{Model, Position, Transform, splitmix64};

/// A permutation of the slots, which gives each slot's number relative to a frame.
pub(super) type SlotMap = [u16];

/// What a coordinate ranges over: some members, and the *points* (a slot and a twist) that their
/// pieces can be on.
#[derive(Debug)]
pub(super) struct Domain {
    members: Vec<Member>,
    /// For each of the puzzle's slots, its first point and how many it has.
    points: Vec<(u32, u8)>,
    /// The slots that have points.
    slots: Vec<usize>,
    point_count: usize,
    /// A random weight for each member and point, as in Zobrist hashing. An arrangement is
    /// identified by the sum of its pieces' weights; among a million arrangements, two share a sum
    /// with probability 2^-89.
    weights: Vec<u128>,
}

impl Domain {
    /// Relative to a frame, the pieces of `marked` are in their orbit's first slots and the others
    /// in the rest, so each member needs points in only one of those parts.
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
                    u128::from(splitmix64(seed)) << 64 | u128::from(splitmix64(seed + 1))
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
    fn pieces(&self, model: &Model, position: &Position, slot_map: &SlotMap) -> Vec<(usize, u32)> {
        let mut pieces = Vec::new();
        for (index, member) in self.members.iter().enumerate() {
            for &slot in &model.orbits[member.orbit].slots {
                if member.labels.contains(&position.labels[slot]) {
                    let twist = if member.is_twisted { position.twists[slot] } else { 0 };
                    pieces.push((index * self.point_count, self.point(slot_map[slot], twist)));
                }
            }
        }
        pieces
    }

    fn key(&self, pieces: impl Iterator<Item = (usize, u32)>) -> u128 {
        pieces.fold(0, |key, (start, point)| key.wrapping_add(self.weights[start + point as usize]))
    }
}

/// The distinct permutations that moves make of a domain's points. One move may act differently in
/// each frame, and several moves may act alike, so a move table is indexed by action.
#[derive(Debug, Default)]
pub(super) struct Actions {
    /// Each action's number, keyed by the image of each slot's first point.
    numbers: HashMap<Vec<u32>, u32>,
    images: Vec<Vec<u32>>,
    /// The actions that are products are numbered last. For each, its two factors: an earlier
    /// action, and then one that is not a product.
    factors: Vec<[u32; 2]>,
}

impl Actions {
    /// The number of the action of `turn`, when slots are numbered by `before` ahead of the move
    /// and by `after` once it is made.
    pub(super) fn number(
        &mut self,
        domain: &Domain,
        turn: &Transform,
        before: &SlotMap,
        after: &SlotMap,
    ) -> u32 {
        let mut firsts = vec![0; domain.point_count];
        for (slot, &mapped) in after.iter().enumerate() {
            if domain.points[usize::from(mapped)].1 > 0 {
                let source = domain.point(before[turn.source(slot)], 0);
                firsts[source as usize] = domain.point(mapped, turn.twists[slot]);
            }
        }
        *self.numbers.entry(firsts).or_insert_with_key(|firsts| {
            let mut images = Vec::with_capacity(domain.point_count);
            for (first, twists) in domain.slots.iter().map(|&slot| domain.points[slot]) {
                let image = firsts[first as usize];
                let (start, twists) = (domain.points[domain.slot(image)].0, u32::from(twists));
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

/// The numbering of a domain's arrangements, which a breadth-first search extends level by level.
#[derive(Debug)]
pub(super) struct Coordinate {
    pub(super) domain: Domain,
    /// Where each piece's weights start.
    starts: Vec<usize>,
    /// The pieces' points in each arrangement, one arrangement after another.
    points: Vec<u32>,
    numbers: HashMap<u128, u32, Prehashed>,
    /// For each arrangement and each action that is not a product, the arrangement that results.
    found: Vec<u32>,
}

/// By arrangement and action, the arrangement that results. Arrangement 0 is the goal.
#[derive(Debug)]
pub(super) struct MoveTable {
    pub(super) coordinate: Coordinate,
    /// The number of actions.
    pub(super) width: usize,
    entries: Buffer,
}

impl MoveTable {
    pub(super) fn len(&self) -> usize {
        self.coordinate.len()
    }

    /// The entries from one arrangement's on. Indexing them by an action gives the arrangement that
    /// results.
    #[inline(always)]
    pub(super) fn starting_at(&self, arrangement: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.entries)[arrangement * self.width..]
    }
}

impl Coordinate {
    /// A coordinate that has numbered only the goal's arrangement.
    pub(super) fn start(model: &Model, domain: Domain, slot_map: &SlotMap) -> Self {
        let pieces = domain.pieces(model, &model.definition.goal, slot_map);
        let numbers = HashMap::from_iter([(domain.key(pieces.iter().copied()), 0)]);
        let (starts, points) = pieces.into_iter().unzip();
        Self { domain, starts, points, numbers, found: Vec::new() }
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
                let key = self.domain.key(self.starts.iter().copied().zip(moved.clone()));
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
        let mut entries = Buffer::for_random_reads(4 * self.len() * actions.len()).ok()?;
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
        slot_map: &SlotMap,
    ) -> Option<u32> {
        let pieces = self.domain.pieces(model, position, slot_map);
        self.numbers.get(&self.domain.key(pieces.into_iter())).copied()
    }
}

/// The goal's arrangement of `members` with no frame, the actions, and the action of each move.
pub(super) fn unframed(model: &Model, members: &[Member]) -> (Coordinate, Actions, Vec<u32>) {
    let domain = Domain::new(model, members, None);
    let slot_map = Transform::identity(model.definition.moduli.len()).from;
    let mut actions = Actions::default();
    let moves = model.moves.moves.iter();
    let numbers =
        moves.map(|m| actions.number(&domain, &m.transform, &slot_map, &slot_map)).collect();
    (Coordinate::start(model, domain, &slot_map), actions, numbers)
}
