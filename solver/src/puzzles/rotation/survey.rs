//! Boards with eight of each digit, counted and drawn uniformly: from all, or from those at one
//! distance.

use std::hash::Hasher;
use std::iter;
use std::sync::Arc;

use super::{
    ALL_CELLS, CELLS, CENTRE, EXACT, Estimator, FEWEST_TOKENS, Mask, Rotation, RotationBoard,
    census,
};
use crate::error::Result;
use crate::heuristic::Plan;
use crate::model::{Census, Random, Sampler, Survey, Surveyable, among, no_such_depth};
use crate::search::Fingerprinter;

/// If fewer masks than this are at or beyond a depth, the boards that they make are quick to list.
/// That finds the greatest depth, where drawing at random would take long, and beyond which it
/// would never end.
const RARE_MASKS: usize = 20_000;

/// The masks of eight tokens, by their distance.
struct Masks {
    exact: Estimator,
    by_distance: Vec<Vec<Mask>>,
}

impl Masks {
    fn new(survey: Survey<'_>) -> Result<Self> {
        let table = Plan::max("pdb", [EXACT]).bytes(&Rotation);
        survey.budget.reserve("the table of a digit's distances", table.0)?;
        let exact = Estimator::new(&[EXACT], FEWEST_TOKENS, survey.store)?;
        let mut by_distance: Vec<Vec<Mask>> = Vec::new();
        for mask in exact.ranker.masks() {
            let distance = exact.estimate(mask) as usize;
            by_distance.resize_with(by_distance.len().max(distance + 1), Vec::new);
            by_distance[distance].push(mask);
        }
        Ok(Self { exact, by_distance })
    }

    fn at_least(&self, depth: u32) -> Vec<Mask> {
        self.by_distance.get(depth as usize..).unwrap_or_default().concat()
    }

    /// The boards that need `depth` moves or more, sorted.
    fn boards_at_least(&self, depth: u32) -> Vec<RotationBoard> {
        let (masks, mut boards) = (self.at_least(depth), Vec::new());
        for &ones in &masks {
            let is_deep = |&&twos: &&Mask| self.exact.estimate(ALL_CELLS ^ ones ^ twos) >= depth;
            let others = masks.iter().filter(|&twos| ones & twos == 0).filter(is_deep);
            boards.extend(others.map(|&twos| RotationBoard::from_masks(ones, twos)));
        }
        boards.sort_unstable();
        boards
    }

    /// The greatest distance of any board, and the boards there.
    fn hardest(&self) -> (u32, Vec<RotationBoard>) {
        let depths = (0..self.by_distance.len() as u32).rev();
        let mut levels = depths.map(|depth| (depth, self.boards_at_least(depth)));
        levels.find(|(_, boards)| !boards.is_empty()).unwrap_or_default()
    }

    /// Draws a board at `depth` by rejection sampling: one digit gets a mask at that distance, and
    /// the other cells are dealt at random. A board with `n` digits at `depth` comes up `n` times
    /// as often, so it is kept with probability `1/n`.
    fn draw(&self, depth: u32, random: &mut Random) -> RotationBoard {
        let nearest = &self.by_distance[depth as usize];
        loop {
            let first = nearest[random.below(nearest.len())];
            let mut free: Vec<usize> = (0..CELLS).filter(|cell| first >> cell & 1 == 0).collect();
            random.shuffle(&mut free);
            let second: Mask = free[..8].iter().map(|cell| 1 << cell).sum();
            let mut masks = [first, second, ALL_CELLS ^ first ^ second];
            let distances = masks.map(|mask| self.exact.estimate(mask));
            let ties = distances.iter().filter(|&&distance| distance == depth).count();
            if distances.iter().all(|&distance| distance >= depth) && random.below(ties) == 0 {
                masks.rotate_right(random.below(3));
                return RotationBoard::from_masks(masks[0], masks[1]);
            }
        }
    }
}

/// The subsets of `cells` that have `size` members.
fn subsets(cells: Mask, size: u32) -> impl Iterator<Item = Mask> {
    let all = iter::successors(Some(cells), move |subset| Some(subset.checked_sub(1)? & cells));
    all.filter(move |subset| subset.count_ones() == size)
}

/// The boards of the same tokens with `digit` on the centre. Digits that are too few to fill the
/// centre count as one.
fn solved_with(board: RotationBoard, digit: u8) -> impl Iterator<Item = RotationBoard> {
    let tokens = |digit| board.mask(digit).count_ones();
    let rival =
        (1..=9).find(|&other| other != digit && tokens(other) >= FEWEST_TOKENS).unwrap_or(0);
    let (spare, rivals) = (tokens(digit) - FEWEST_TOKENS, tokens(rival));
    subsets(ALL_CELLS ^ CENTRE, spare).flat_map(move |spare| {
        subsets(ALL_CELLS ^ CENTRE ^ spare, rivals).map(move |rivals| {
            let mut others = board.0.into_iter().filter(|&it| it != digit && it != rival);
            RotationBoard(std::array::from_fn(|cell| match 1 << cell {
                bit if (CENTRE | spare) & bit != 0 => digit,
                bit if rivals & bit != 0 => rival,
                _ => others.next().expect("a token for each cell"),
            }))
        })
    })
}

impl Surveyable for Rotation {
    fn goal(&self) -> Option<RotationBoard> {
        None
    }

    fn fingerprint(&self, board: &RotationBoard) -> u128 {
        let mut hasher = Fingerprinter::default();
        board.candidates().for_each(|(mask, _)| hasher.write_u32(mask));
        hasher.fingerprint()
    }

    fn goals(&self, &start: &RotationBoard) -> Result<impl Iterator<Item = RotationBoard>> {
        let digit = move |(mask, _): (Mask, u32)| start.0[mask.trailing_zeros() as usize];
        let digits: Vec<u8> = start.candidates().map(digit).collect();
        Ok(digits.into_iter().flat_map(move |digit| solved_with(start, digit)))
    }

    fn random_state(&self, random: &mut Random) -> RotationBoard {
        let mut cells = std::array::from_fn(|cell| (cell / 8 + 1) as u8);
        random.shuffle(&mut cells);
        RotationBoard(cells)
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        let Survey { store, budget } = survey;
        let exact = Estimator::new(&[EXACT], FEWEST_TOKENS, store)?;
        let mut counts = census::count_boards(&exact, budget.monitor)?;
        let is_complete = counts.len() - 1 <= budget.max_depth() as usize;
        counts.truncate((budget.max_depth() as usize).saturating_add(1));
        counts.iter().copied().for_each(on_level);
        Ok(Some(Census { counts, is_complete }))
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<RotationBoard>>> {
        let masks = Masks::new(survey)?;
        if masks.at_least(depth).len() < RARE_MASKS {
            match masks.hardest() {
                (deepest, _) if depth > deepest => return Err(no_such_depth(depth, deepest)),
                (deepest, boards) if depth == deepest => return Ok(Some(among(boards))),
                _ => {}
            }
        }
        Ok(Some(Box::new(move |random| Ok(masks.draw(depth, random)))))
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<RotationBoard>>> {
        Ok(Some(Masks::new(survey)?.hardest().1))
    }
}
