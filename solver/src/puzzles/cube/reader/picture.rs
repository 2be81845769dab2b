//! Cubes that are written on several lines.
//!
//! `R U F` is a scramble, unless the lines after it make it the first row of a net. So rows wait
//! here until a picture is complete, or until the next line shows that there is none.

use super::super::facelets::{self, Layout};
use super::super::geometry::Face;
use super::super::held::HeldCube;
use super::super::moves::Turn;
use super::line::face_named;
use crate::input::{Found, Instance, counted};

/// The number of facelets in each row of a picture.
type Shape = &'static [usize];

const NET: Shape = &[3, 3, 3, 12, 12, 12, 3, 3, 3];
const FACE_TO_A_LINE: Shape = &[9; 6];
const SQUARE_FACES: Shape = &[3; 18];
/// The middle of a net whose top was not recognised. It must not pass for three scrambles.
const BAND: Shape = &[12; 3];

const NET_FORM: &str =
    "a net has three indented rows of 3 facelets, three rows of 12 and three of 3";

pub(super) struct Row {
    pub(super) line: u64,
    pub(super) label: Option<String>,
    pub(super) is_indented: bool,
    pub(super) symbols: Vec<char>,
    /// What it means if it stands alone.
    pub(super) moves: Result<Vec<Turn>, String>,
}

impl Row {
    fn looks_like_a_scramble(&self) -> bool {
        self.moves.is_ok() && !self.is_indented
    }

    fn face(&self) -> Option<Face> {
        face_named(self.label.as_deref()?)
    }
}

/// Rows whose meaning is not yet known. There are never more than the longest shape has.
pub(super) struct Pictures {
    layout: Layout,
    rows: Vec<Row>,
}

impl Pictures {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, rows: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn add(&mut self, row: Row, found: &mut Found<HeldCube>) {
        self.rows.push(row);
        while self.settle_first(true, found) {}
    }

    /// No more rows follow.
    pub(super) fn close(&mut self, found: &mut Found<HeldCube>) {
        while self.settle_first(false, found) {}
    }

    /// The next line is slow in coming, so scrambles should not wait for it. Nine bare letters do:
    /// they are as likely to be a face.
    pub(super) fn pause(&mut self, found: &mut Found<HeldCube>) {
        if self.rows.iter().all(|row| row.looks_like_a_scramble() && row.symbols.len() != 9) {
            self.close(found);
        }
    }

    /// Makes an instance of the first row or rows, unless that must wait for more.
    fn settle_first(&mut self, may_go_on: bool, found: &mut Found<HeldCube>) -> bool {
        let Some(first) = self.rows.first() else { return false };
        let shapes = [NET, FACE_TO_A_LINE, SQUARE_FACES, BAND];
        let (count, fault_line, state) =
            match shapes.into_iter().find_map(|shape| self.whole(shape)) {
                Some(picture) => picture,
                None if may_go_on
                    && shapes.iter().any(|shape| {
                        self.fitting(shape) == self.rows.len() && shape.len() > self.rows.len()
                    }) =>
                {
                    return false;
                }
                None => match self.unfinished() {
                    Some((count, fault)) => (count, first.line, Err(fault)),
                    None => (1, first.line, alone(first)),
                },
            };
        let name = first.label.clone().filter(|_| count == 1 || first.face().is_none());
        found.instances.push(Instance { line: fault_line, name, state });
        self.rows.drain(..count);
        true
    }

    /// How many of the first rows have about the lengths of a shape.
    fn fitting(&self, shape: Shape) -> usize {
        let fits = |&(place, (row, &length)): &(usize, (&Row, &usize))| {
            let slack = if place == 0 && row.looks_like_a_scramble() { 0 } else { 1 + length / 12 };
            row.symbols.len().abs_diff(length) <= slack
        };
        self.rows.iter().zip(shape).enumerate().take_while(fits).count()
    }

    /// The picture, if it has all its rows: their number, the line to report, and the cube.
    fn whole(&self, shape: Shape) -> Option<(usize, u64, Result<HeldCube, String>)> {
        if self.fitting(shape) < shape.len() {
            return None;
        }
        let mut rows: Vec<&Row> = self.rows[..shape.len()].iter().collect();
        let (line, state) =
            match rows.iter().zip(shape).find(|(row, length)| row.symbols.len() != **length) {
                _ if shape == BAND => (
                    rows[0].line,
                    Err(format!("found the middle of a net without its top; {NET_FORM}")),
                ),
                Some((row, length)) => {
                    let found = counted(row.symbols.len(), "facelet");
                    (
                        row.line,
                        Err(format!(
                            "found {found} in a row of the cube that should have {length}"
                        )),
                    )
                }
                None => (rows[0].line, self.cube(shape, &mut rows)),
            };
        // Eighteen short scrambles are likelier than a mistyped cube, unless they stand in six groups.
        let is_list = shape == SQUARE_FACES
            && state.is_err()
            && rows.iter().any(|row| row.moves.is_ok())
            && !self.is_spaced_in_threes();
        (!is_list).then_some((shape.len(), line, state))
    }

    /// Whether there is a gap after every third row, and nowhere else.
    fn is_spaced_in_threes(&self) -> bool {
        let has_gap = |pair: &[Row]| pair[1].line > pair[0].line + 1;
        self.rows.windows(2).enumerate().all(|(place, pair)| has_gap(pair) == (place % 3 == 2))
    }

    fn cube(&self, shape: Shape, rows: &mut [&Row]) -> Result<HeldCube, String> {
        let symbols =
            |rows: &[&Row]| rows.iter().flat_map(|row| row.symbols.clone()).collect::<Vec<_>>();
        if shape == NET {
            return facelets::parse_exactly(&symbols(rows), Layout::Net);
        }
        if shape != FACE_TO_A_LINE || rows.iter().filter(|row| row.face().is_some()).count() < 2 {
            return facelets::parse(&symbols(rows), self.layout);
        }
        rows.sort_by_key(|row| row.face());
        match Face::ALL.into_iter().find(|&face| rows.iter().all(|row| row.face() != Some(face))) {
            Some(missing) => {
                Err(format!("no row is labelled {missing}; name each of the six faces once"))
            }
            None => facelets::parse_exactly(&symbols(rows), Layout::Urfdlb),
        }
    }

    /// The rows of a picture that breaks off, if they cannot well be anything else.
    fn unfinished(&self) -> Option<(usize, String)> {
        let (net, faces) = (self.fitting(NET), self.fitting(FACE_TO_A_LINE));
        if net > 3 {
            return Some((net, format!("the net ends after {net} rows; {NET_FORM}")));
        }
        let has_moves = self.rows[..faces].iter().any(|row| row.moves.is_ok());
        (faces > 3 || (faces > 1 && !has_moves)).then(|| {
            (faces, format!("found {faces} lines of nine facelets, but a cube has six faces"))
        })
    }
}

fn alone(row: &Row) -> Result<HeldCube, String> {
    match &row.moves {
        Ok(turns) => Ok(HeldCube::SOLVED.after(turns)),
        Err(fault) if row.symbols.len() >= 9 && facelets::distinct(&row.symbols) <= 6 => {
            Err(format!("{fault}. As facelets, these are {} of a cube's 54", row.symbols.len()))
        }
        Err(fault) => Err(fault.clone()),
    }
}
