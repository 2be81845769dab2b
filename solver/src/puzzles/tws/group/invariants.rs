//! Which positions can be solved, and how many there are.
//!
//! Pieces of one orbit that look alike are *twins*. A position does not say which twin is which, so
//! the stabiliser chain is built only on what it does say: the place and twist of each piece that
//! has no twin. Where that is not everything, an orbit's twist sum or parity is added, as the twist
//! of an extra slot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use patdb_generator::{Error, Monitor};

use super::super::model::Model;
use super::super::pattern::Look;
use super::super::resumable::Resumable;
use super::super::transform::{Position, Transform};
use super::{BasePoint, Chain, Orbit};

/// The most of the puzzle's slots that the chain takes, which bounds the cost of building it. An
/// orbit that does not fit contributes only its twist sum and its parity.
const MAX_SLOTS: usize = 400;
/// Beyond so many states, their exact number changes no choice of tables. The chain shows that there
/// are so many long before it is finished.
const VAST: f64 = 1e100;

/// Where one of the chain's slots gets its values.
#[derive(Clone, Copy, Debug)]
enum Origin {
    Slot(usize),
    /// The sum of an orbit's twists.
    TwistSum(usize),
    /// The parity of an orbit whose pieces all differ.
    Parity(usize),
}

#[derive(Debug)]
pub(in super::super) struct Invariants {
    origins: Vec<Origin>,
    /// For each of the puzzle's slots that the chain has, its number there.
    numbers: Vec<u16>,
    chain: Resumable<Chain>,
    /// Whether the chain so far has [`VAST`] states.
    is_vast: Arc<AtomicBool>,
    is_complete: bool,
}

fn looks(model: &Model, orbit: &Orbit, position: &Position) -> Vec<Look> {
    let set = &model.definition.sets[orbit.set];
    orbit.slots.iter().map(|&slot| model.target.look_at(set, position, slot)).collect()
}

fn has_twin(looks: &[Look], look: Look) -> bool {
    looks.iter().filter(|other| other.class == look.class).count() > 1
}

impl Invariants {
    pub(in super::super) fn new(model: &Model) -> Self {
        let definition = &model.definition;
        let (mut origins, mut base) = (Vec::new(), Vec::new());
        let mut numbers = vec![0; definition.moduli.len()];
        let mut is_complete = definition.bans.is_empty();
        for (index, orbit) in model.orbits.iter().enumerate().filter(|(_, o)| o.is_mobile()) {
            let looks = looks(model, orbit, &definition.goal);
            let twins: Vec<Look> = looks.iter().copied().filter(|&l| has_twin(&looks, l)).collect();
            let fits = origins.len() + looks.len() <= MAX_SLOTS;
            let is_plain = |twin: &Look| twin.twist.is_none() || !orbit.is_twisted;
            let is_known = fits && twins.iter().all(|twin| *twin == twins[0] && is_plain(twin));
            is_complete &= is_known;
            if fits && twins.len() < looks.len() {
                for (&slot, &look) in orbit.slots.iter().zip(&looks) {
                    numbers[slot] = origins.len() as u16;
                    if !has_twin(&looks, look) {
                        base.push(BasePoint::Source(origins.len()));
                        base.extend(look.twist.map(|_| BasePoint::Twist(origins.len())));
                    }
                    origins.push(Origin::Slot(slot));
                }
            }
            let has_sum = !is_known && orbit.is_twisted && looks.iter().all(|l| l.twist.is_some());
            let has_parity = !fits && twins.is_empty();
            let sums = [(has_sum, Origin::TwistSum(index)), (has_parity, Origin::Parity(index))];
            for (_, origin) in sums.into_iter().filter(|&(exists, _)| exists) {
                if origins.len() < 2 * MAX_SLOTS {
                    base.push(BasePoint::Twist(origins.len()));
                    origins.push(origin);
                }
            }
        }
        let modulus = |origin: &Origin| match *origin {
            Origin::Slot(slot) => definition.moduli[slot],
            Origin::TwistSum(orbit) => model.orbits[orbit].modulus,
            Origin::Parity(_) => 2,
        };
        let reduce = |turn| reduce(model, &origins, &numbers, turn);
        let generators: Vec<_> = model.moves.generators().map(reduce).collect();
        let moduli: Vec<_> = origins.iter().map(modulus).collect();
        let is_vast = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_vast);
        let on_growth = move |order: f64| flag.store(order >= VAST, Relaxed);
        let chain = async move { Chain::build(&generators, &moduli, &base, on_growth).await };
        Self { origins, numbers, chain: Resumable::new(chain), is_vast, is_complete }
    }

    /// Goes on with the chain, until it is finished or `monitor` stops it.
    pub(in super::super) fn resume(&self, monitor: &Monitor) -> Result<(), Error> {
        self.chain.resume(monitor, || false)
    }

    /// The number of positions that can be solved, if it is known and not [`VAST`].
    pub(in super::super) fn states(&self, monitor: &Monitor) -> Result<Option<f64>, Error> {
        let is_unknown = || !self.is_complete || self.is_vast.load(Relaxed);
        self.chain.resume(monitor, is_unknown)?;
        Ok((!is_unknown()).then(|| self.chain.get().order()).filter(|&states| states < VAST))
    }

    /// Whether every position that passes [`check`](Self::check) can be solved.
    pub(in super::super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Factors whose product is the number of positions that can be solved, if it is known.
    pub(in super::super) fn state_factors(&self) -> Option<impl Iterator<Item = usize>> {
        self.is_complete.then(|| self.chain.get().factors())
    }

    /// A move that takes the goal to a uniformly random position, if the target is the whole
    /// puzzle and the chain [is complete](Self::is_complete).
    pub(in super::super) fn random_scramble(&self, below: impl FnMut(usize) -> usize) -> Transform {
        let reduced = self.chain.get().random_inverse(below);
        let mut scramble = Transform::identity(self.numbers.len());
        for (number, &origin) in self.origins.iter().enumerate() {
            if let (Origin::Slot(slot), Origin::Slot(source)) =
                (origin, self.origins[reduced.source(number)])
            {
                scramble.from[slot] = source as u16;
                scramble.twists[slot] = reduced.twists[number];
            }
        }
        scramble
    }

    /// The reason why `position` cannot be solved, if one is known.
    pub(in super::super) fn check(&self, model: &Model, position: &Position) -> Result<(), String> {
        let solution = solution(model, position)?;
        if self.chain.get().admits(reduce(model, &self.origins, &self.numbers, &solution)) {
            return Ok(());
        }
        let general =
            "no product of the moves gives this arrangement (by the Schreier-Sims method)";
        Err(explain(model, &solution).unwrap_or_else(|| general.to_owned()))
    }

    /// As much of [`check`](Self::check) as needs no chain.
    pub(in super::super) fn check_plainly(
        model: &Model,
        position: &Position,
    ) -> Result<(), String> {
        explain(model, &solution(model, position)?).map_or(Ok(()), Err)
    }
}

/// A transform of the puzzle as a transform of the chain's slots.
fn reduce(model: &Model, origins: &[Origin], numbers: &[u16], turn: &Transform) -> Transform {
    let value = |(number, origin): (usize, &Origin)| match *origin {
        Origin::Slot(slot) => (numbers[turn.source(slot)], turn.twists[slot]),
        Origin::TwistSum(orbit) => (number as u16, model.orbits[orbit].twist_sum(&turn.twists)),
        Origin::Parity(orbit) => (number as u16, turn.is_odd_on(&model.orbits[orbit].slots).into()),
    };
    let (from, twists) = origins.iter().enumerate().map(value).unzip();
    Transform { from, twists }
}

/// Every piece must be in its own orbit, in an orientation that it can reach.
fn check_pieces(model: &Model, orbit: &Orbit, position: &Position) -> Result<(), String> {
    let definition = &model.definition;
    let kinds = |position| {
        let kind = |(look, offset): (Look, &u8)| Look {
            twist: look.twist.map(|twist| (twist + orbit.modulus - offset) % orbit.twist_step),
            ..look
        };
        looks(model, orbit, position)
            .into_iter()
            .zip(&orbit.twist_offsets)
            .map(kind)
            .collect::<Vec<_>>()
    };
    let (found, mut wanted) = (kinds(position), kinds(&definition.goal));
    for (kind, &slot) in found.into_iter().zip(&orbit.slots) {
        if let Some(at) = wanted.iter().position(|&other| other == kind) {
            wanted.swap_remove(at);
        } else if wanted.iter().any(|other| other.class == kind.class) {
            let slot = definition.slot_name(slot);
            return Err(format!("the moves cannot give the piece in {slot} its right orientation"));
        } else {
            let slot = definition.slot_name(slot);
            return Err(format!("the moves cannot take the piece in {slot} to where it belongs"));
        }
    }
    Ok(())
}

/// A transform that keeps the orbits and solves `position`, or the reason why there is none.
fn solution(model: &Model, position: &Position) -> Result<Transform, String> {
    model.check_shape(position)?;
    model.orbits.iter().try_for_each(|orbit| check_pieces(model, orbit, position))?;
    let mut solution = Transform::identity(position.labels.len());
    for orbit in &model.orbits {
        let mut unused: Vec<_> =
            looks(model, orbit, position).into_iter().zip(&orbit.slots).collect();
        let wanted = looks(model, orbit, &model.definition.goal);
        for (want, &home) in wanted.into_iter().zip(&orbit.slots) {
            let at = unused.iter().position(|(look, _)| look.class == want.class);
            let (look, &slot) = unused.swap_remove(at.expect("the orbit has the goal's pieces"));
            solution.from[home] = slot as u16;
            solution.twists[home] =
                (want.twist.unwrap_or(0) + orbit.modulus - look.twist.unwrap_or(0)) % orbit.modulus;
        }
    }
    Ok(solution)
}

/// A twist sum or a parity that shows why the moves do not generate `solution`, if there is one.
fn explain(model: &Model, solution: &Transform) -> Option<String> {
    let mut distinct = Vec::new();
    for orbit in &model.orbits {
        let looks = looks(model, orbit, &model.definition.goal);
        let name = &model.definition.sets[orbit.set].name;
        let excess = (orbit.modulus - orbit.twist_sum(&solution.twists)) % orbit.modulus;
        if orbit.keeps_twist_sum && excess != 0 && looks.iter().all(|look| look.twist.is_some()) {
            return Some(format!(
                "the orientations of {name} are off by {excess} in sum (modulo {}), and no move \
                 changes that sum",
                orbit.modulus
            ));
        }
        if !looks.iter().any(|&look| has_twin(&looks, look)) {
            if orbit.is_even && solution.is_odd_on(&orbit.slots) {
                return Some(format!("{name} has odd permutation parity, and no move changes it"));
            }
            distinct.push((name, &orbit.slots));
        }
    }
    let parities = |turn: &Transform| -> Vec<bool> {
        distinct.iter().map(|(_, slots)| turn.is_odd_on(slots)).collect()
    };
    let (found, moves) = (parities(solution), model.moves.generators().map(parities));
    let moves: Vec<_> = moves.collect();
    for a in (0..found.len()).filter(|&a| found[a]) {
        let is_tied = |&b: &usize| !found[b] && moves.iter().all(|odd| odd[a] == odd[b]);
        if let Some(b) = (0..found.len()).find(is_tied) {
            let both = match (distinct[a].0, distinct[b].0) {
                (first, second) if first == second => format!("two orbits of {first}"),
                (first, second) => format!("{first} and {second}"),
            };
            return Some(format!(
                "{both} differ in permutation parity, and every move changes both or neither"
            ));
        }
    }
    None
}
