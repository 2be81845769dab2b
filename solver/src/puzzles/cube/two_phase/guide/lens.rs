//! What a table of phase 1 sees of a cube, and how that is numbered.
//!
//! The twist is reduced by symmetry. An index is the twist's class, and then the slice and the flip
//! of the cube's image under the symmetry that takes its twist to the class's representative.

use std::array;
use std::ops::Range;
use std::sync::LazyLock;

use crate::puzzles::cube::Cube;
use crate::puzzles::cube::symmetry::{SYMMETRIES, inverse_symmetry};
use crate::puzzles::cube::two_phase::coordinates::{
    Coset, FLIPS, Quad, SLICES, TWISTS, flip_of, oriented, twist_of,
};

/// So many of the first [`SYMMETRIES`] keep the axis of U and D, and with it the subgroup. The
/// first half of them keep every axis; the others swap two, which flips the middle slice's edges.
pub(crate) const SYMMETRIES_OF_AXIS: usize = 16;

/// Every lens sees the flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lens {
    /// And the twists.
    Twists,
    /// The same, with flips counted by turns of R and L instead of F and B.
    TwistsAcross,
    /// And the slots of the middle slice's edges.
    Slices,
    /// And both.
    Whole,
}

impl Lens {
    /// The lens whose table this one reads.
    pub(crate) fn of_table(self) -> Self {
        if self == Self::TwistsAcross { Self::Twists } else { self }
    }

    /// The number of classes of twists, and of sets of slots, that it tells apart.
    pub(super) fn sizes(self) -> (usize, usize) {
        match self {
            Self::Twists | Self::TwistsAcross => (324, 1),
            Self::Slices => (1, SLICES),
            Self::Whole => (168, SLICES),
        }
    }

    /// The symmetries that may take a cube to its entry.
    fn symmetries(self) -> Range<usize> {
        match self {
            Self::Twists => 0..SYMMETRIES_OF_AXIS / 2,
            Self::TwistsAcross => SYMMETRIES_OF_AXIS / 2..SYMMETRIES_OF_AXIS,
            Self::Slices => 0..0,
            Self::Whole => 0..SYMMETRIES_OF_AXIS,
        }
    }
}

/// An entry's index, and the symmetry that takes a cube to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(u32);

impl Place {
    #[inline(always)]
    fn new(index: usize, symmetry: usize) -> Self {
        Self((index * SYMMETRIES_OF_AXIS + symmetry) as u32)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize / SYMMETRIES_OF_AXIS
    }

    #[inline(always)]
    pub(super) fn symmetry(self) -> usize {
        self.0 as usize % SYMMETRIES_OF_AXIS
    }
}

/// What a symmetry does to the edges' coordinates.
pub(super) struct Image {
    /// For a cube whose slice is at home.
    pub(super) flips: [u16; FLIPS],
    /// Each slice's image, and the bits that it toggles in the flip's.
    slices: [(u16, u16); SLICES],
}

pub(super) fn images() -> &'static [Image; SYMMETRIES_OF_AXIS] {
    static IMAGES: LazyLock<Vec<Image>> = LazyLock::new(|| {
        let flipped: Vec<_> = (0..FLIPS).map(|flip| oriented(0, flip, SLICES - 1)).collect();
        let sliced: Vec<_> = (0..SLICES).map(|slice| oriented(0, 0, slice)).collect();
        let image = |symmetry: usize| {
            let image = |cube: &Cube| Cube {
                edges: SYMMETRIES[symmetry].apply_to_edges(cube.edges),
                ..*cube
            };
            let slice = |cube: Cube| (Quad::of(&cube.edges, 8).set() as u16, flip_of(&cube));
            Image {
                flips: array::from_fn(|flip| flip_of(&image(&flipped[flip]))),
                slices: array::from_fn(|set| slice(image(&sliced[set]))),
            }
        };
        (0..SYMMETRIES_OF_AXIS).map(image).collect()
    });
    IMAGES[..].try_into().expect("there is one for each symmetry")
}

pub(super) struct Numbering {
    /// For each twist, the first entry of its class.
    classes: Box<[Place; TWISTS]>,
    /// A twist of each class.
    representatives: Vec<u16>,
    /// The number of slices that it tells apart, and how far apart their entries lie.
    slices: usize,
    slice_stride: usize,
    images: &'static [Image; SYMMETRIES_OF_AXIS],
}

impl Numbering {
    pub(super) fn new(lens: Lens) -> Self {
        let (mut classes, mut representatives) = (Box::new([Place::default(); TWISTS]), Vec::new());
        let (count, slices) = lens.sizes();
        let mut is_classed = [false; TWISTS];
        for twist in 0..TWISTS {
            if is_classed[twist] || representatives.len() == count {
                continue;
            }
            let cube = oriented(twist, 0, 0);
            let source = |symmetry| usize::from(twist_of(&inverse_symmetry(symmetry).apply(&cube)));
            lens.of_table().symmetries().for_each(|symmetry| is_classed[source(symmetry)] = true);
            // The identity comes last, so that the representative is left with it.
            for symmetry in lens.symmetries().rev() {
                classes[source(symmetry)] =
                    Place::new(representatives.len() * slices * FLIPS, symmetry);
            }
            representatives.push(twist as u16);
        }
        let slice_stride = if slices == 1 { 0 } else { FLIPS };
        Self { classes, representatives, slices, slice_stride, images: images() }
    }

    #[inline(always)]
    pub(super) fn place(&self, coset: Coset) -> Place {
        let class = self.classes[usize::from(coset.twist)];
        let image = &self.images[class.symmetry()];
        let (slice, toggled) = image.slices[coset.slice.set()];
        let flip = image.flips[usize::from(coset.flip) % FLIPS] ^ toggled;
        Place::new(
            class.index() + usize::from(slice) * self.slice_stride + usize::from(flip),
            class.symmetry(),
        )
    }

    /// The same, by turning the whole cube instead of looking its image up.
    pub(super) fn place_of_cube(&self, cube: &Cube) -> Place {
        let class = self.classes[usize::from(twist_of(cube))];
        let Coset { flip, slice, .. } = Coset::of(&SYMMETRIES[class.symmetry()].apply(cube));
        Place::new(
            class.index() + slice.set() * self.slice_stride + usize::from(flip),
            class.symmetry(),
        )
    }

    /// A coset that has this index under the identity.
    pub(super) fn coset(&self, index: usize) -> Coset {
        let (block, flip) = (index / FLIPS, (index % FLIPS) as u16);
        let (twist, slice) = (self.representatives[block / self.slices], block % self.slices);
        Coset { twist, flip, slice: Quad::new(slice, 0) }
    }
}
