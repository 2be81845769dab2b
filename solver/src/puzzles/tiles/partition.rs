//! Ways to share the tiles out among patterns.
//!
//! A partition is drawn on goal cells, with the blank's at the top left, and is turned to suit the
//! goal. It is the shapes that make it strong, and not the tiles' numbers.

use super::table::check_size;
use super::{CellSet, Goal, Shape, TileSet, set_of};

/// A partition with a name. Each letter of its picture is a pattern.
pub(super) struct Preset {
    pub(super) name: &'static str,
    picture: &'static str,
}

/// The partitions of Korf and Felner (2002) and of Felner, Korf and Hanan (2004), weakest first.
pub(super) const PRESETS: [Preset; 4] = [
    Preset { name: "5-5-5", picture: ".aab aabb acbb cccc" },
    Preset { name: "6-6-3", picture: ".aab aabb aabb cccb" },
    Preset { name: "7-8", picture: ".aaa aaaa bbbb bbbb" },
    Preset { name: "6-6-6-6", picture: ".abbb aabbb aaacc dddcc dddcc" },
];

/// The default family on the two classic boards, strongest first on each. The 8-8-8 of the 5x5 is
/// the one in Clausecker's solver.
///
/// Sizes that do not repay their memory are left out. On the 4x4, a 6-9 partition takes eight times
/// the memory of 7-8 for about a tenth fewer nodes, and a second 7-8 saves a third of the nodes but
/// makes each take half as long again. On the 5x5, a 7-7-7-3 partition of 1.4 GiB
/// generates more nodes than 6-6-6-6 on three boards of five.
const FAMILY: [&str; 7] = [
    PRESETS[2].picture,
    ".aaa aaaa cbbb bbbb",
    ".aaa aaaa cbbb cbbb",
    PRESETS[1].picture,
    PRESETS[0].picture,
    ".aabb aaabb aaabb ccccb ccccb",
    PRESETS[3].picture,
];

/// The partitions that join 6-6-6-6 as memory allows, in this order, to make a catalogue (Holte and
/// others, 2004; Clausecker and Reinefeld, 2019). They share patterns, and so need only 11 tables.
///
/// Simulated annealing chose them among those of compact patterns, for the least time on a sample of
/// the nodes of real searches. With more tables, the look-ups cost as much as they save.
const CATALOGUE: [&str; 5] = [
    ".aaab aaabb ccbbb ccddd ccddd",
    ".aabb aaabb accbb ccddd ccddd",
    ".aaab aaacb ddccb ddccb ddcbb",
    ".aabb aaabb accbb ccccd ddddd",
    ".abbb aabbb accdd accdd accdd",
];

/// The fewest tiles in the patterns of a default partition. Smaller ones are weaker than
/// `linear-conflict`, which needs no table.
const FEWEST_TILES: usize = 3;

impl Preset {
    pub(super) fn shape(&self) -> Shape {
        shape_of(self.picture)
    }

    /// The patterns' tiles, for a goal on [`Self::shape`].
    pub(super) fn patterns(&self, goal: &Goal) -> Vec<TileSet> {
        turn_to_suit(goal, &groups_of(self.picture))
    }
}

fn shape_of(picture: &str) -> Shape {
    let side = picture.split(' ').count();
    Shape::new(side, side).expect("a picture is a board")
}

fn groups_of(picture: &str) -> Vec<CellSet> {
    let cells = || picture.chars().filter(|&letter| letter != ' ').enumerate();
    let group =
        |wanted| set_of(cells().filter(|&(_, letter)| letter == wanted).map(|(cell, _)| cell));
    ('a'..='z').map(group).take_while(|&group| group != 0).collect()
}

/// Turns groups of the upright shape's cells, which leave out cell 0, into the goal's tiles.
///
/// A blank that belongs in no corner is brought as near to cell 0 as it can be, and the group that
/// loses a cell to it gets cell 0.
fn turn_to_suit(goal: &Goal, groups: &[CellSet]) -> Vec<TileSet> {
    let misfit = |blank: usize| (blank != 0, groups[0] >> blank & 1 == 0, blank);
    let symmetry =
        goal.shape.symmetries().min_by_key(|symmetry| misfit(symmetry.cell(goal.board.blank())));
    let symmetry = symmetry.expect("a shape has symmetries");
    let blank = 1 << symmetry.cell(goal.board.blank());
    let mend = |group: CellSet| if group & blank == 0 { group } else { group ^ blank | 1 };
    groups.iter().map(|&group| goal.tiles_of(symmetry.preimage(mend(group)))).collect()
}

/// All cells but cell 0, in an order in which consecutive cells lie close together, so that any run
/// of them makes a compact pattern. It winds to and fro in bands two rows deep, or three for the
/// last band.
fn winding_order(shape: Shape) -> Vec<usize> {
    let mut cells: Vec<usize> = (1..shape.cells()).collect();
    cells.sort_by_key(|&cell| {
        let band = (shape.row(cell) / 2).min(shape.height() / 2 - 1);
        let column = shape.column(cell);
        (band, if band.is_multiple_of(2) { column } else { shape.width() - column })
    });
    cells
}

/// Cuts the winding order into groups, of which the largest has `largest` cells. The groups are as
/// even as possible if that gives one of this size. Otherwise all but the last have this size.
fn cut(shape: Shape, largest: usize) -> Option<Vec<CellSet>> {
    let cells = winding_order(shape);
    let count = cells.len().div_ceil(largest);
    if cells.len().div_ceil(count) == largest {
        let edge = |group: usize| group * cells.len() / count;
        let group = |group| set_of(cells[edge(group)..edge(group + 1)].iter().copied());
        return Some((0..count).map(group).collect());
    }
    // Two uneven groups are no stronger than two even ones, and far larger.
    (count > 2).then(|| cells.chunks(largest).map(|group| set_of(group.iter().copied())).collect())
}

/// The partitions of the default family, strongest first.
pub(super) fn family(goal: &Goal) -> impl Iterator<Item = Vec<TileSet>> {
    let shape = goal.shape.upright();
    let pictures = FAMILY.into_iter().filter(|picture| shape_of(picture) == shape);
    let drawn: Vec<Vec<CellSet>> = pictures.map(groups_of).collect();
    let largest = |groups: &Vec<CellSet>| groups.iter().map(|group| group.count_ones()).max();
    let below = drawn.last().and_then(largest).map_or(shape.cells(), |tiles| tiles as usize);
    let sizes = (FEWEST_TILES..below).rev().filter(move |&tiles| check_size(shape, tiles).is_ok());
    let groups = drawn.into_iter().chain(sizes.filter_map(move |tiles| cut(shape, tiles)));
    groups.map(|groups| turn_to_suit(goal, &groups))
}

/// The partitions that make a catalogue with this one, if any do.
pub(super) fn companions(goal: &Goal, patterns: &[TileSet]) -> Vec<Vec<TileSet>> {
    let leads = PRESETS[3].shape() == goal.shape && PRESETS[3].patterns(goal) == patterns;
    let pictures = CATALOGUE.into_iter().filter(|_| leads);
    pictures.map(|picture| turn_to_suit(goal, &groups_of(picture))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::tiles::board::Board;
    use crate::puzzles::tiles::shape::{all_shapes, list};

    #[test]
    fn presets_are_the_papers_and_turn_with_the_goal() {
        let written = |preset: &Preset, goal: fn(Shape) -> Goal| {
            preset
                .patterns(&goal(preset.shape()))
                .into_iter()
                .map(list)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(written(&PRESETS[0], Goal::blank_first), "1-2,4-5,8 3,6-7,10-11 9,12-15");
        assert_eq!(written(&PRESETS[1], Goal::blank_first), "1-2,4-5,8-9 3,6-7,10-11,15 12-14");
        assert_eq!(written(&PRESETS[2], Goal::blank_first), "1-7 8-15");
        assert_eq!(written(&PRESETS[2], Goal::blank_last), "9-15 1-8");
        let expected = "1,5-6,10-12 2-4,7-9 13-14,18-19,23-24 15-17,20-22";
        assert_eq!(written(&PRESETS[3], Goal::blank_first), expected);
    }

    #[test]
    fn every_partition_holds_every_tile_once() {
        for shape in all_shapes() {
            for blank in 0..shape.cells() {
                let tiles =
                    (0..shape.cells()).map(|cell| (cell + shape.cells() - blank) % shape.cells());
                let goal = Goal::new(shape, Board::from_permutation(tiles));
                let with_companions =
                    |first: Vec<_>| [companions(&goal, &first), vec![first]].concat();
                for patterns in family(&goal).flat_map(with_companions) {
                    assert_eq!(patterns.iter().sum::<TileSet>(), goal.tiles());
                    assert_eq!(patterns.iter().fold(0, |all, tiles| all | tiles), goal.tiles());
                }
                assert!(family(&goal).next().is_some());
            }
        }
    }
}
