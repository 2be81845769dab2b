//! Deals a pattern's pieces into the two halves that index its table's rows and columns.
//!
//! Halves in different orbits move independently. So do an orbit's orientations and its
//! permutation, when every piece is oriented. Otherwise the halves of one orbit compete for its
//! slots, and there are two choices: let the index have room for clashes, or first fix a *frame*,
//! the slots that certain marked pieces occupy, and number both halves relative to it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;

use super::{Class, Pattern};
use crate::puzzles::tws::group::{BasePoint, Chain};
use crate::puzzles::tws::{Model, Transform};

/// No table has more states than this.
const MAX_STATES: f64 = 1e13;
/// For a whole puzzle of up to this many orbits, the sizes of halves are found exactly. That decides
/// a table's number of entries, so it is part of the format.
const GROUP_ORBITS: usize = 8;

/// The estimates by which splits are ranked.
pub(crate) struct CostModel {
    /// The work of building a table of so many rows and columns, in entries.
    matrix: fn(f64, f64) -> f64,
    /// Making one entry of a move table costs as much as this many entries of the pattern's table.
    move_entry: f64,
    /// A guess at how many different things one move does to a half over all frames: to the marked
    /// pieces, and to others of their orbit.
    actions_per_move: (f64, f64),
    /// Up to this many orbits, every way to deal them is tried.
    exhaustive_orbits: usize,
}

impl CostModel {
    /// The split of the table that scrambles are drawn from decides what a seed gives, so these
    /// estimates must never change.
    pub(crate) const OF_SEEDS: Self = Self {
        // A block is 64 rows, moved 256 columns at a time, and its columns should stay in cache.
        matrix: |rows, columns| {
            let padded = (rows / 64.0).ceil() * 64.0 * (columns / 256.0).ceil() * 256.0;
            padded * (1.0 + f64::from((columns as u64).max(1).ilog2()) / 64.0)
        },
        move_entry: 12.0,
        actions_per_move: (12.0, 64.0),
        exhaustive_orbits: 5,
    };
    /// These may be tuned freely: a stored table names its split, and stays in use.
    pub(crate) const OF_TABLES: Self = Self::OF_SEEDS;
}

/// The pieces of one orbit that look alike through a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub(super) orbit: usize,
    pub(super) labels: Vec<u8>,
    pub(super) count: usize,
    pub(super) is_twisted: bool,
}

impl Member {
    /// All of `members`, which share an orbit, as one.
    fn merge(members: &[Self], is_twisted: bool) -> Self {
        Self {
            orbit: members[0].orbit,
            labels: members.iter().flat_map(|member| member.labels.clone()).collect(),
            count: members.iter().map(|member| member.count).sum(),
            is_twisted,
        }
    }

    pub(super) fn is_within(&self, marked: &Self) -> bool {
        self.orbit == marked.orbit && marked.labels.contains(&self.labels[0])
    }
}

/// The members of `pattern`, orbit by orbit, without those that the moves cannot change.
pub(crate) fn members(model: &Model, pattern: &Pattern) -> Vec<Member> {
    let goal = &model.definition.goal;
    let mut members = Vec::new();
    for (index, orbit) in model.orbits.iter().enumerate().filter(|(_, orbit)| orbit.is_mobile()) {
        let look = |slot| pattern.look_at(model.set(index), goal, slot);
        let mut rest = orbit.slots.clone();
        rest.retain(|&slot| look(slot).class != Class::Blank);
        while let Some(first) = rest.first().map(|&slot| look(slot)) {
            let slots: Vec<_> = rest.extract_if(.., |s| look(*s).class == first.class).collect();
            // A class of several labels may have some whose pieces start in another orbit.
            let set = model.set(index);
            let labels = match first.class {
                Class::Label(label) => vec![label],
                class => set.ranks().filter(|&l| pattern.look(set, l, 0).class == class).collect(),
            };
            // Twists that never change still tell twins apart, if the goal's differ.
            let varies = orbit.is_twisted || slots.iter().any(|&slot| look(slot) != first);
            let is_twisted = first.twist.is_some() && varies;
            if is_twisted || slots.len() < orbit.slots.len() {
                members.push(Member { orbit: index, labels, count: slots.len(), is_twisted });
            }
        }
    }
    members
}

pub(super) fn by_orbit(members: &[Member]) -> impl Iterator<Item = &[Member]> {
    members.chunk_by(|a, b| a.orbit == b.orbit)
}

fn choose(slots: usize, count: usize) -> f64 {
    (0..count).map(|taken| (slots - taken) as f64 / (taken + 1) as f64).product::<f64>().round()
}

/// The ways to put `members`, which share an orbit, in so many of its slots.
fn ways(model: &Model, members: &[&Member], mut free: usize) -> f64 {
    let mut ways = 1.0;
    for member in members {
        let orbit = &model.orbits[member.orbit];
        let twists = if member.count == 1 { orbit.reachable_twists() } else { orbit.modulus };
        ways *= choose(free, member.count);
        ways *= f64::from(if member.is_twisted { twists } else { 1 }).powi(member.count as i32);
        free -= member.count;
    }
    ways
}

/// At least the number of states of `members`, from each orbit's parity and twist sum alone.
pub(crate) fn size_bound(model: &Model, members: &[Member]) -> f64 {
    let bound = |members: &[Member]| {
        let orbit = &model.orbits[members[0].orbit];
        let size = orbit.slots.len();
        let mut ways = ways(model, &members.iter().collect::<Vec<_>>(), size);
        let twisted: usize = members.iter().filter(|m| m.is_twisted).map(|m| m.count).sum();
        if orbit.keeps_twist_sum && twisted == size {
            ways /= f64::from(orbit.reachable_twists());
        }
        let is_distinct = members.len() + 1 >= size && members.iter().all(|m| m.count == 1);
        if orbit.is_even && is_distinct && size > 1 { ways / 2.0 } else { ways }
    };
    by_orbit(members).map(bound).product()
}

#[derive(Clone, Debug)]
pub(crate) struct Split {
    /// The pieces whose slots are the frame.
    pub(super) marked: Option<Member>,
    /// The rows' members and the columns'.
    pub(super) halves: [Vec<Member>; 2],
    /// At least the number of entries in the table.
    pub(crate) entries: f64,
    /// About the work of making the move tables, in entries.
    pub(crate) move_entries: f64,
    /// About the memory that a build needs beside the table: three bitsets.
    pub(crate) working_bytes: f64,
    /// About the work of the whole build, in entries of a table.
    pub(crate) cost: f64,
}

impl Split {
    /// The split that is cheapest to build and to keep. A pattern that is far too large for any
    /// split gives a bound on its states instead.
    pub(crate) fn best(model: &Model, pattern: &Pattern) -> Result<Self, f64> {
        Self::cheapest(model, pattern, &CostModel::OF_TABLES)
    }

    pub(crate) fn cheapest(
        model: &Model,
        pattern: &Pattern,
        costs: &CostModel,
    ) -> Result<Self, f64> {
        let splits = Self::all(model, pattern, costs)?.into_iter();
        Ok(splits.min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("the uncut orbits can be dealt"))
    }

    /// Every split that is worth pricing.
    pub(crate) fn all(
        model: &Model,
        pattern: &Pattern,
        costs: &CostModel,
    ) -> Result<Vec<Self>, f64> {
        let planner = Planner::new(model, pattern, costs)?;
        Ok(planner.starts().flat_map(|(cut, rest)| planner.deal(cut, rest)).collect())
    }

    /// The split that displays as `name`, whatever it costs.
    pub(crate) fn named(model: &Model, pattern: &Pattern, name: &str) -> Option<Self> {
        let planner = Planner::new(model, pattern, &CostModel::OF_TABLES).ok()?;
        let columns = name.rsplit('|').next()?;
        let deal = |((marked, mut halves), rest): (Cut, &[Vec<Member>]), turned| {
            halves.rotate_left(turned);
            for orbit in rest {
                let is_in_columns = columns.contains(&format!(" {}:", orbit[0].orbit));
                halves[usize::from(is_in_columns)].extend_from_slice(orbit);
            }
            planner.price(marked.as_ref(), halves)
        };
        let mut splits =
            planner.starts().flat_map(|start| [0, 1].map(|turned| deal(start.clone(), turned)));
        splits.find(|split| split.to_string() == name)
    }
}

/// Enough to tell any two splits of a pattern apart.
impl fmt::Display for Split {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for members in [self.marked.as_slice(), &self.halves[0], &self.halves[1]] {
            write!(out, "|")?;
            for Member { orbit, labels, count, is_twisted } in members {
                let twisted = if *is_twisted { "t" } else { "" };
                write!(out, " {orbit}:{}x{count}{twisted}", labels[0])?;
            }
        }
        Ok(())
    }
}

/// One orbit's members in two halves, and the marked pieces if there is a frame.
type Cut = (Option<Member>, [Vec<Member>; 2]);

fn cuts(members: &[Member]) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for at in 1..members.len().min(16) {
        let halves = [members[..at].to_vec(), members[at..].to_vec()];
        cuts.push((Some(Member::merge(&members[..at], false)), halves.clone()));
        cuts.push((None, halves));
    }
    let twisted: Vec<_> = members.iter().filter(|member| member.is_twisted).cloned().collect();
    if !twisted.is_empty() {
        let places = members.iter().map(|member| Member { is_twisted: false, ..member.clone() });
        let halves = [vec![Member::merge(&twisted, true)], places.collect()];
        cuts.push((None, halves.clone()));
        cuts.push((Some(Member::merge(&twisted, false)), halves));
    }
    cuts
}

struct Planner<'a> {
    model: &'a Model,
    costs: &'a CostModel,
    /// The pattern's members, orbit by orbit, the largest orbit first.
    orbits: Vec<Vec<Member>>,
    /// Whether to ask Schreier-Sims how orbits depend on each other.
    asks_group: bool,
    /// The order of the group on some orbits, each with or without its twists.
    orders: RefCell<HashMap<Vec<(usize, bool)>, f64>>,
}

impl<'a> Planner<'a> {
    /// A pattern that is far too large for any split gives a bound on its states instead.
    fn new(model: &'a Model, pattern: &Pattern, costs: &'a CostModel) -> Result<Self, f64> {
        let (members, is_whole) = (members(model, pattern), *pattern == model.target);
        let states = if is_whole { model.states_at_most() } else { size_bound(model, &members) };
        if states > MAX_STATES {
            return Err(states);
        }
        let mut orbits: Vec<_> = by_orbit(&members).map(<[Member]>::to_vec).collect();
        orbits.sort_by(|a, b| size_bound(model, b).total_cmp(&size_bound(model, a)));
        let asks_group = is_whole && orbits.len() <= GROUP_ORBITS;
        Ok(Self { model, costs, orbits, asks_group, orders: RefCell::default() })
    }

    /// The ways to begin, each with the orbits that are left. Only the largest orbit is ever cut.
    fn starts(&self) -> impl Iterator<Item = (Cut, &[Vec<Member>])> {
        let cut = self.orbits.iter().take(1).flat_map(|largest| cuts(largest));
        let uncut = (Cut::default(), &self.orbits[..]);
        [uncut].into_iter().chain(cut.map(|cut| (cut, &self.orbits[1..])))
    }

    /// Ways to add `orbits`, each whole, to one half or the other.
    fn deal(&self, (marked, halves): Cut, orbits: &[Vec<Member>]) -> Vec<Split> {
        let (marked, mut deals) = (marked.as_ref(), vec![halves]);
        for (index, orbit) in orbits.iter().enumerate() {
            let with = |halves: &[Vec<Member>; 2], side: usize| {
                let mut halves = halves.clone();
                halves[side].extend_from_slice(orbit);
                halves
            };
            let smaller = |[a, b]: &[Vec<Member>; 2]| {
                usize::from(self.size(marked, b) < self.size(marked, a))
            };
            deals = if index < self.costs.exhaustive_orbits {
                deals.iter().flat_map(|halves| [with(halves, 0), with(halves, 1)]).collect()
            } else {
                deals.iter().map(|halves| with(halves, smaller(halves))).collect()
            };
        }
        let price = |mut halves: [Vec<Member>; 2]| {
            let [rows, columns] = halves.each_ref().map(|half| self.size(marked, half));
            if (self.costs.matrix)(columns, rows) < (self.costs.matrix)(rows, columns) {
                halves.swap(0, 1);
            }
            self.price(marked, halves)
        };
        deals.into_iter().map(price).collect()
    }

    fn price(&self, marked: Option<&Member>, halves: [Vec<Member>; 2]) -> Split {
        let slots = |marked: &Member| self.model.orbits[marked.orbit].slots.len();
        let frames = marked.map_or(1.0, |marked| choose(slots(marked), marked.count));
        let [rows, columns] = halves.each_ref().map(|half| self.size(marked, half));
        let moves = self.model.moves.moves.len() as f64;
        let actions = |half: &[Member]| {
            let is_beside = |member: &Member| {
                marked.is_some_and(|m| m.orbit == member.orbit && !member.is_within(m))
            };
            let (on_marked, beside) = self.costs.actions_per_move;
            frames.min(if half.iter().any(is_beside) { beside } else { on_marked })
        };
        let step = 8.0 + self.model.definition.moduli.len() as f64 / 8.0;
        let move_entries =
            moves * (step * frames + actions(&halves[0]) * rows + actions(&halves[1]) * columns);
        Split {
            marked: marked.cloned(),
            halves,
            entries: frames * rows * (columns / 4.0).ceil() * 4.0,
            move_entries,
            working_bytes: 3.0 * frames * rows * (columns / 64.0).ceil().max(4.0) * 8.0,
            cost: frames * (self.costs.matrix)(rows, columns)
                + self.costs.move_entry * move_entries,
        }
    }

    /// At least the number of states of a half within one frame.
    fn size(&self, marked: Option<&Member>, half: &[Member]) -> f64 {
        let (mut size, mut solid) = (1.0, Vec::new());
        for members in by_orbit(half) {
            let (orbit, is_twisted) = (members[0].orbit, members[0].is_twisted);
            let slots = self.model.orbits[orbit].slots.len();
            if let Some(marked) = marked.filter(|marked| marked.orbit == orbit) {
                let (inside, outside): (Vec<_>, Vec<_>) =
                    members.iter().partition(|member| member.is_within(marked));
                size *= ways(self.model, &inside, marked.count);
                size *= ways(self.model, &outside, slots - marked.count);
                // Relative to a frame, a piece can show twists that it cannot have in any one slot.
                let spread = f64::from(self.model.orbits[orbit].twist_step);
                size *= members.iter().filter(|m| m.is_twisted).map(|_| spread).product::<f64>();
            } else if self.asks_group
                && members.len() == slots
                && members.iter().all(|member| member.is_twisted == is_twisted)
            {
                solid.push((orbit, is_twisted));
            } else {
                size *= size_bound(self.model, members);
            }
        }
        solid.sort_unstable();
        size * *self.orders.borrow_mut().entry(solid).or_insert_with_key(|solid| self.order(solid))
    }

    fn order(&self, solid: &[(usize, bool)]) -> f64 {
        let mut base = Vec::new();
        for &(orbit, is_twisted) in solid {
            for &slot in &self.model.orbits[orbit].slots {
                base.push(BasePoint::Source(slot));
                base.extend(is_twisted.then_some(BasePoint::Twist(slot)));
            }
        }
        if base.is_empty() {
            return 1.0;
        }
        let generators: Vec<Transform> = self.model.moves.generators().cloned().collect();
        Chain::new(&generators, &self.model.definition.moduli, &base).order()
    }
}
