//! Chooses patterns for a budget.
//!
//! A puzzle that fits gets one exact table. Otherwise each table grows from an orbit that earlier
//! tables left out, through pieces that share their moves, until its share of the budget is full.
//! Of those candidates the one whose first levels promise the greatest distances wins. Room that is
//! left over goes to tables that overlap those.

use super::super::model::Model;
use super::super::resumable::Pace;
use super::coordinate::unframed;
use super::split::{Member, Split, by_orbit, members, size_bound};
use super::{Pattern, Track};

const MAX_TABLES: usize = 8;
/// The most orbits from which candidates for one table are grown.
const STARTS: usize = 3;
/// Where the first tables leave half the budget, more of their size go on through the pieces. Each
/// later pass begins this far into the first table, so that its tables straddle the earlier ones.
const HEAD_STARTS: [f64; 4] = [0.0, 0.65, 0.45, 0.25];
/// Move tables are made again on every run, so a chosen pattern keeps them this small.
const MOST_MOVE_ENTRIES: f64 = 4e6;

#[derive(Clone, Debug)]
pub(in super::super) struct Choice {
    pub(in super::super) pattern: Pattern,
    pub(in super::super) split: Split,
    /// What it is ranked by.
    score: f64,
    /// The number of patterns that it was chosen from.
    pub(in super::super) candidates: usize,
}

/// About how many tables of `entries` entries it takes to see every piece.
pub(in super::super) fn tables_to_cover(model: &Model, entries: f64) -> f64 {
    model.states_at_most().max(2.0).ln() / entries.max(2.0).ln()
}

/// Patterns with at most `entries` entries between them, the strongest first.
pub(in super::super) async fn choose(model: &Model, entries: f64) -> Vec<Choice> {
    let sample = (entries / 4096.0).clamp(1e3, 1e5) as usize;
    if model.states_at_most() <= entries
        && let Ok(split) = Split::best(model, &model.target)
        && split.entries <= entries
        && split.move_entries <= 4.0 * MOST_MOVE_ENTRIES
    {
        let (pattern, score) = (model.target.clone(), f64::INFINITY);
        return vec![Choice { pattern, split, score, candidates: 1 }];
    }
    let count = (tables_to_cover(model, entries).ceil() as usize).clamp(2, MAX_TABLES);
    let (mut chooser, mut left) = (Chooser::new(model, sample), entries);
    for remaining in (1..=count).rev() {
        // A table may take up to about twice an even share of what is left. Patterns' sizes come in
        // large steps, so most fall well short of their allowance.
        let Some(size) = chooser.add_table(left * 2.0 / (remaining + 1) as f64).await else {
            break;
        };
        left -= size;
    }
    let largest = chooser.chosen.iter().map(|choice| choice.split.entries).fold(0.0, f64::max);
    let head_starts = if left >= entries / 2.0 { &HEAD_STARTS[..] } else { &[] };
    for &head_start in head_starts {
        if head_start > 0.0 {
            chooser.start_again(largest.powf(head_start)).await;
        }
        while left >= largest
            && chooser.chosen.len() < MAX_TABLES
            && let Some(size) = chooser.add_table(largest).await
        {
            left -= size;
        }
    }
    chooser.chosen.sort_by(|a, b| b.score.total_cmp(&a.score));
    chooser.chosen
}

struct Chooser<'a> {
    model: &'a Model,
    /// The target's members: the units that a pattern grows by.
    units: Vec<Member>,
    covered: Pattern,
    chosen: Vec<Choice>,
    /// The moves with which a candidate is judged.
    sample: usize,
}

impl<'a> Chooser<'a> {
    fn new(model: &'a Model, sample: usize) -> Self {
        let covered = Pattern::empty(&model.definition);
        Self { model, units: members(model, &model.target), covered, chosen: Vec::new(), sample }
    }

    /// Chooses the best new pattern of at most so many entries, and returns its entries.
    async fn add_table(&mut self, entries: f64) -> Option<f64> {
        let (model, sample, mut pace) = (self.model, self.sample, Pace::default());
        let mut candidates = self.candidates(entries, &mut pace).await;
        candidates.retain(|(new, _)| {
            !self.chosen.iter().any(|old| new.and(&old.pattern).tracks == new.tracks)
        });
        let (count, mut judged) = (candidates.len(), Vec::new());
        for (pattern, split) in candidates {
            pace.spend(64 * sample + model.moves.moves.len() * model.definition.moduli.len()).await;
            let score = score(model, &pattern, sample);
            judged.push(Choice { pattern, split, score, candidates: count });
        }
        let best = judged.into_iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
        self.covered = self.covered.or(&best.pattern);
        Some(self.chosen.push_mut(best).split.entries)
    }

    /// Counts only a first pattern of so many entries as covered.
    async fn start_again(&mut self, entries: f64) {
        self.covered = Pattern::empty(&self.model.definition);
        let candidates = self.candidates(entries, &mut Pace::default()).await;
        if let Some((pattern, _)) = candidates.into_iter().next() {
            self.covered = pattern;
        }
    }

    /// The pattern that tracks only one unit, and of it only what both `track` and the target do.
    fn part(&self, unit: &Member, track: Track) -> Pattern {
        let (set, target) = (self.model.set(unit.orbit), &self.model.target);
        let class = target.class(set, unit.labels[0]);
        let mut part = Pattern::empty(&self.model.definition);
        for label in set.ranks() {
            if target.class(set, label) == class {
                part.add(set, label, track.and(target.track(set, label)));
            }
        }
        part
    }

    fn is_covered(&self, unit: &Member) -> bool {
        let (set, label) = (self.model.set(unit.orbit), unit.labels[0]);
        self.covered.track(set, label) == self.model.target.track(set, label)
    }

    /// The set of families that move a unit from its goal slots, a bit for each. Beyond 128 they
    /// share bits, which only blurs the choice of patterns.
    fn movers(&self, unit: &Member) -> u128 {
        let goal = &self.model.definition.goal;
        let slots = &self.model.orbits[unit.orbit].slots;
        let is_home = |slot: &&usize| unit.labels.contains(&goal.labels[**slot]);
        let homes: Vec<_> = slots.iter().filter(is_home).collect();
        let families = self.model.moves.generators().enumerate();
        let movers = families.filter(|(_, turn)| homes.iter().any(|&&slot| turn.touches(slot)));
        movers.fold(0, |mask, (family, _)| mask | 1 << (family % 128))
    }

    async fn candidates(&self, entries: f64, pace: &mut Pace) -> Vec<(Pattern, Split)> {
        let novelty = |orbit: &[Member]| {
            let fresh: Vec<_> = orbit.iter().filter(|u| !self.is_covered(u)).cloned().collect();
            size_bound(self.model, &fresh)
        };
        let mut orbits: Vec<_> = by_orbit(&self.units).map(|o| (novelty(o), o)).collect();
        orbits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let starts = orbits.iter().take(STARTS).filter(|(novelty, _)| *novelty > 1.0).count();
        let mut candidates: Vec<(Pattern, Split)> = Vec::new();
        for start in 0..starts {
            let mut order: Vec<&[Member]> = orbits.iter().map(|&(_, orbit)| orbit).collect();
            order[..=start].rotate_right(1);
            let is_twisted = order[0].iter().any(|unit| unit.is_twisted);
            let tracks = [Track::Both, Track::Place, Track::Twist];
            for &track in &tracks[..if is_twisted { 3 } else { 1 }] {
                let grown = self.grow(&order, track, entries, pace).await;
                let fitting = self.largest_fitting(grown, entries, pace).await;
                let is_new = |(new, _): &(Pattern, _)| candidates.iter().all(|(old, _)| old != new);
                candidates.extend(fitting.filter(is_new));
            }
        }
        candidates
    }

    /// The last of `grown` whose table and move tables are small enough.
    async fn largest_fitting(
        &self,
        mut grown: Vec<Pattern>,
        entries: f64,
        pace: &mut Pace,
    ) -> Option<(Pattern, Split)> {
        let most_move_entries = (entries / 16.0).clamp(2e4, MOST_MOVE_ENTRIES);
        while let Some(pattern) = grown.pop() {
            pace.spend(self.steps_per_pattern()).await;
            if let Ok(split) = Split::best(self.model, &pattern)
                && split.entries <= entries
                && split.move_entries <= most_move_entries
            {
                return Some((pattern, split));
            }
        }
        None
    }

    /// About the work of finding a pattern's members and pricing them.
    fn steps_per_pattern(&self) -> usize {
        256 * self.model.definition.moduli.len()
    }

    /// Ever larger patterns of at most `entries` states that take `track` of the orbits in turn.
    async fn grow(
        &self,
        orbits: &[&[Member]],
        track: Track,
        entries: f64,
        pace: &mut Pace,
    ) -> Vec<Pattern> {
        let mut grown: Vec<Pattern> = Vec::new();
        let mut add = |part: Pattern| {
            let larger = grown.last().map_or_else(|| part.clone(), |last| last.or(&part));
            let larger = larger.grouped_by(&self.model.target.groups, &self.model.definition);
            let fits = size_bound(self.model, &members(self.model, &larger)) <= entries;
            if fits && !part.is_empty() {
                grown.push(larger);
            }
            fits
        };
        let (mut moved_by, mut misses) = (0, 0);
        for &orbit in orbits {
            if track == Track::Twist {
                let parts = orbit.iter().map(|unit| self.part(unit, track));
                parts.reduce(|a, b| a.or(&b)).map(&mut add);
            }
            let mut rest: Vec<_> = orbit.iter().map(|unit| (unit, self.movers(unit))).collect();
            while let Some(best) = (0..rest.len()).min_by_key(|&at| {
                (self.is_covered(rest[at].0), (rest[at].1 & !moved_by).count_ones())
            }) {
                pace.spend(self.steps_per_pattern()).await;
                let (unit, movers) = rest.remove(best);
                let wanted = if track == Track::Twist { Track::Place } else { track };
                if !add(self.part(unit, wanted)) {
                    // Several identical pieces may be too many where the next single one is not.
                    if unit.count > 1 {
                        continue;
                    }
                    add(self.part(unit, Track::Place));
                    misses += 1;
                    break;
                }
                moved_by |= movers;
            }
            if misses == STARTS {
                break;
            }
        }
        grown
    }
}

/// Judges a pattern without building its table. A breadth-first search of about `sample` moves
/// counts the first levels. Their growth, and the rate at which it slows, are then extrapolated to
/// the depth at which half the states are reached.
///
/// This ranks patterns, but can be far from the table's mean, so it is never shown. A change to it
/// changes what `pdb` stands for, and leaves users' stored tables unused.
fn score(model: &Model, pattern: &Pattern, sample: usize) -> f64 {
    let members = members(model, pattern);
    let half = size_bound(model, &members).min(model.states_at_most()) / 2.0;
    let (mut coordinate, actions, _) = unframed(model, &members);
    let mut levels = vec![1.0; 4];
    while let Some(count) = coordinate.grow(&actions, sample.max(model.moves.moves.len())) {
        if count == 0 {
            let sum: f64 = (0..).zip(&levels[3..]).map(|(at, count)| f64::from(at) * count).sum();
            return sum / coordinate.len() as f64;
        }
        levels.push(count as f64);
    }
    let [oldest, older, old, mut level] = *levels.last_chunk().expect("it starts with four");
    let ratios = [older / oldest, old / older, level / old];
    let (growth, decay) = if ratios.is_sorted_by(|a, b| a >= b) || levels.len() < 7 {
        (ratios[2], (ratios[2] / ratios[1]).clamp(0.8, 1.0))
    } else {
        // The ratios are not falling steadily, as when two unlike families must alternate. So the
        // growth is averaged over the last two levels.
        ((level / older).sqrt(), 0.95)
    };
    let mut growth = growth.max(1.1);
    let least = growth.sqrt();
    let (mut depth, mut reached) = ((levels.len() - 4) as f64, coordinate.len() as f64);
    while reached < half {
        growth = (growth * decay).max(least);
        level *= growth;
        reached += level;
        depth += 1.0;
    }
    (depth + 0.5 - (reached / half).ln() / growth.ln()).max(0.0)
}
