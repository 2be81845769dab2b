//! The one place that maps names to puzzles, and tables back to their abstractions.

use std::sync::Arc;

use patdb_generator::{Abstraction, Blueprint, Compressed};

use crate::error::{Error, Result};
use crate::input::quote;
use crate::model::Settings;
use crate::puzzles::cube::CubeGoals;
use crate::puzzles::{cube, hanoi, reversals, rotation, tiles, twisty, tws};

pub(super) const NAMES: &str = "rotation, cube, 2x2x2, skewb, pyraminx, tiles:WxH (or 8-puzzle, 15-puzzle, 24-puzzle, 35-puzzle, …), pancake:N, burnt-pancake:N, topspin:N, hanoi:N, or the path of a .tws or KPuzzle .json file";

#[derive(Clone)]
pub(crate) enum AnyPuzzle {
    Rotation(Arc<rotation::Rotation>),
    Cube(Arc<cube::RubiksCube>),
    CustomCube(Arc<cube::CustomCube>),
    CubeGoals(Arc<CubeGoals<cube::RubiksCube>>),
    CustomCubeGoals(Arc<CubeGoals<cube::CustomCube>>),
    Tiles(Arc<tiles::Tiles>),
    LargeTiles(Arc<tiles::LargeTiles>),
    Reversals(Arc<reversals::Reversals>),
    Hanoi(Arc<hanoi::Hanoi>),
    Tws(Arc<tws::Tws>),
    TwsGoals(Arc<tws::TwsGoals>),
}

/// Evaluates `$work` with `$puzzle` bound to the puzzle inside an [`AnyPuzzle`]. The work is
/// compiled for each puzzle, so the choice is made once for a command, and not for each state.
macro_rules! with_puzzle {
    ($any:expr, $puzzle:ident => $work:expr) => {{
        use $crate::toolkit::AnyPuzzle;
        match $any {
            AnyPuzzle::Rotation($puzzle) => $work,
            AnyPuzzle::Cube($puzzle) => $work,
            AnyPuzzle::Tiles($puzzle) => $work,
            // The browser page offers only those three, and is smaller without the others.
            _ if cfg!(patdb_page) => unreachable!("the page opens no other puzzle"),
            AnyPuzzle::CustomCube($puzzle) => $work,
            AnyPuzzle::CubeGoals($puzzle) => $work,
            AnyPuzzle::CustomCubeGoals($puzzle) => $work,
            AnyPuzzle::LargeTiles($puzzle) => $work,
            AnyPuzzle::Reversals($puzzle) => $work,
            AnyPuzzle::Hanoi($puzzle) => $work,
            AnyPuzzle::Tws($puzzle) => $work,
            AnyPuzzle::TwsGoals($puzzle) => $work,
        }
    }};
}
pub(crate) use with_puzzle;

pub(crate) fn open(name: &str, settings: &Settings) -> Result<AnyPuzzle> {
    if let Some(rotation) = rotation::open(name, settings)? {
        Ok(AnyPuzzle::Rotation(rotation.into()))
    } else if let Some(cube) = cube::open(name, settings)? {
        if cfg!(patdb_page) {
            return settings.allow("the page's cube", &[]).map(|()| AnyPuzzle::Cube(cube.into()));
        }
        Ok(match (cube::CustomCube::new(&cube, settings)?, cube::has_other_goals(settings)) {
            (None, false) => AnyPuzzle::Cube(cube.into()),
            (Some(custom), false) => AnyPuzzle::CustomCube(custom.into()),
            (None, true) => AnyPuzzle::CubeGoals(CubeGoals::of_usual(&cube, settings)?.into()),
            (Some(custom), true) => {
                AnyPuzzle::CustomCubeGoals(CubeGoals::of_custom(custom, settings)?.into())
            }
        })
    } else if let Some(tiles) = tiles::open(name, settings)? {
        Ok(AnyPuzzle::Tiles(tiles.into()))
    } else if cfg!(patdb_page) {
        Err(Error::invalid(
            "the page has the Rotation Game, the cube, and boards of up to 25 tiles",
        ))
    } else if let Some(tiles) = tiles::open_large(name, settings)? {
        Ok(AnyPuzzle::LargeTiles(tiles.into()))
    } else if let Some(reversals) = reversals::open(name, settings)? {
        Ok(AnyPuzzle::Reversals(reversals.into()))
    } else if let Some(hanoi) = hanoi::open(name, settings)? {
        Ok(AnyPuzzle::Hanoi(hanoi.into()))
    } else if let Some(defined) = tws::open(name, settings)? {
        Ok(match &settings.goal {
            Some(goal) => AnyPuzzle::TwsGoals(tws::TwsGoals::toward(defined, goal)?.into()),
            None => AnyPuzzle::Tws(defined.into()),
        })
    } else if let Some(twisty) = twisty::open(name, settings)? {
        Ok(AnyPuzzle::TwsGoals(twisty.into()))
    } else {
        Err(Error::invalid(format!("there is no puzzle {}: expected {NAMES}", quote(name))))
    }
}

/// The abstraction of which a file claims to be the table. The claim is untrusted: it is accepted
/// only if that abstraction has the very same blueprint.
pub(crate) fn rebuild(claim: &Blueprint) -> Option<Arc<dyn Abstraction>> {
    let (scheme, factor) = Compressed::split_scheme(&claim.scheme).unwrap_or((&claim.scheme, 1));
    let puzzles = [rotation::rebuild, cube::rebuild, tiles::rebuild, hanoi::rebuild, tws::rebuild];
    let mut abstraction = puzzles.iter().find_map(|rebuild| rebuild(scheme, &claim.recipe))?;
    if factor > 1 {
        abstraction = Arc::new(Compressed::new(abstraction, factor).ok()?);
    }
    (abstraction.blueprint() == *claim).then_some(abstraction)
}
