//! Checks an H48 table against cubes that the simple move code makes. There are too many cosets to
//! prove it entry by entry.

use patdb_generator::{Error, Monitor};

use super::Reader;
use crate::model::Random;
use crate::puzzles::cube::optimal::vector::{Lanes, Portable};
use crate::puzzles::cube::turns::{ALL_FACES, after_sequences, faces_after, turns_of};
use crate::puzzles::cube::{Cube, FACE_TURNS};

const WHOLE_DEPTH: u8 = 5;
const WALKS: usize = 100_000;
const SEED: u64 = 48;

/// Checks that no cube's bound is above the number of turns that made it. Says what was checked.
pub(super) fn against_simple_moves(table: Reader<'_>, monitor: &Monitor) -> Result<String, Error> {
    let check = |cube: &Cube, turns: u8| match table.read(Portable, &Lanes::new(cube)) {
        bound if bound <= turns => Ok(()),
        bound => Err(Error::Disproved(format!("a cube at most {turns} turns away reads {bound}"))),
    };
    for turns in 0..=WHOLE_DEPTH {
        let mut verdict = monitor.check();
        after_sequences(&Cube::SOLVED, ALL_FACES, turns, &mut |cube| {
            if verdict.is_ok() {
                verdict = check(cube, turns);
            }
        });
        verdict?;
    }
    let (mut random, farthest) = (Random::new(SEED), table.encoding().farthest());
    for _ in 0..WALKS {
        monitor.check()?;
        let (mut cube, mut faces) = (Cube::SOLVED, ALL_FACES);
        for turns in 1..=farthest {
            let choice = random.below(3 * faces.count_ones() as usize);
            let turn = turns_of(faces).nth(choice).expect("each face has three turns");
            (cube, faces) = (cube.then(&FACE_TURNS[turn]), faces_after(turn / 3));
            if turns > WHOLE_DEPTH {
                check(&cube, turns)?;
            }
        }
    }
    Ok(format!("all cubes within {WHOLE_DEPTH} turns and {WALKS} seeded walks of {farthest} turns"))
}
