//! Cubes that are written on several lines.
//!
//! `R U F` is a scramble, unless the lines after it make it the first row of a net. So rows wait
//! here until a picture is complete, or until the next line shows that there is none.

use super::super::facelets::{self, Layout};
use super::super::geometry::Face;
use super::super::held::HeldCube;
use super::super::moves::Turn;
use super::heading::Heading;
use crate::input::{Found, Instance, counted};

/// The number of facelets in each row of a picture.
type Shape = &'static [usize];

const NET: Shape = &[3, 3, 3, 12, 12, 12, 3, 3, 3];
const FACE_TO_A_LINE: Shape = &[9; 6];
const SQUARE_FACES: Shape = &[3; 18];
/// The middle of a net whose top was not recognised. It must not pass for three scrambles.
const BAND: Shape = &[12; 3];
const SHAPES: [Shape; 4] = [NET, FACE_TO_A_LINE, SQUARE_FACES, BAND];

const NET_FORM: &str =
    "a net has three indented rows of 3 facelets, three rows of 12 and three of 3";

pub(super) struct Row {
    pub(super) line: u64,
    pub(super) label: Option<String>,
    /// What its label, or the line above it, says of the face that it starts.
    pub(super) heading: Option<Heading>,
    /// The bare face letter on the line above, which has been read as a move.
    pub(super) letter_above: Option<char>,
    pub(super) is_indented: bool,
    pub(super) symbols: Vec<char>,
    /// What it means if it stands alone.
    pub(super) moves: Result<Vec<Turn>, String>,
}

impl Row {
    /// Whether it is set out as a picture's first row. Any other line is kept waiting only if it
    /// has just the length of one.
    fn is_set_out(&self) -> bool {
        self.is_indented || self.heading.is_some()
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

    /// Whether a row of about so many symbols would go on with a picture that has begun.
    pub(super) fn expects(&self, symbols: usize) -> bool {
        let fits = |shape: Shape| {
            let next =
                shape.get(self.rows.len()).filter(|_| self.fitting(shape) == self.rows.len());
            next.is_some_and(|&length| symbols.abs_diff(length) <= slack(length))
        };
        !self.is_empty() && SHAPES.into_iter().any(fits)
    }

    /// Makes an instance of the first row or rows, unless that must wait for more.
    fn settle_first(&mut self, may_go_on: bool, found: &mut Found<HeldCube>) -> bool {
        let Some(first) = self.rows.first() else { return false };
        let (count, fault_line, state) =
            match SHAPES.into_iter().find_map(|shape| self.whole(shape)) {
                Some(picture) => picture,
                None if may_go_on
                    && SHAPES.iter().any(|shape| {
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
        let name = first.label.clone().filter(|_| count == 1 || first.heading.is_none());
        found.instances.push(Instance::new(fault_line, name, state));
        self.rows.drain(..count);
        true
    }

    /// How many of the first rows have about the lengths of a shape.
    fn fitting(&self, shape: Shape) -> usize {
        let fits = |&(place, (row, &length)): &(usize, (&Row, &usize))| {
            let slack = if place == 0 && !row.is_set_out() { 0 } else { slack(length) };
            row.symbols.len().abs_diff(length) <= slack
        };
        self.rows.iter().zip(shape).enumerate().take_while(fits).count()
    }

    /// The picture, if it has all its rows: their number, the line to report, and the cube.
    fn whole(&self, shape: Shape) -> Option<(usize, u64, Result<HeldCube, String>)> {
        if self.fitting(shape) < shape.len() {
            return None;
        }
        let rows: Vec<&Row> = self.rows[..shape.len()].iter().collect();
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
                None => (rows[0].line, self.cube(shape, &rows)),
            };
        // Eighteen short scrambles are likelier than a mistyped cube, unless they stand in six groups.
        let is_list = shape == SQUARE_FACES
            && state.is_err()
            && rows.iter().any(|row| row.moves.is_ok())
            && !self.is_spaced_in_threes()
            && self.headings(shape.len()) < 2;
        (!is_list).then_some((shape.len(), line, state))
    }

    /// Whether there is a gap after every third row, and nowhere else.
    fn is_spaced_in_threes(&self) -> bool {
        let has_gap = |pair: &[Row]| pair[1].line > pair[0].line + 1;
        self.rows.windows(2).enumerate().all(|(place, pair)| has_gap(pair) == (place % 3 == 2))
    }

    /// How many of the first rows start a face that is named.
    fn headings(&self, count: usize) -> usize {
        self.rows[..count].iter().filter(|row| row.heading.is_some()).count()
    }

    fn cube(&self, shape: Shape, rows: &[&Row]) -> Result<HeldCube, String> {
        let symbols =
            |rows: &[&Row]| rows.iter().flat_map(|row| row.symbols.clone()).collect::<Vec<_>>();
        if shape == NET {
            return facelets::parse_exactly(&symbols(rows), Layout::Net);
        }
        let face = |rows: &[&Row]| (rows[0].heading.unwrap_or(Heading::Other), symbols(rows));
        from_faces(rows.chunks(rows.len() / 6).map(face).collect(), self.layout)
    }

    /// The rows of a picture that breaks off, if they cannot well be anything else.
    fn unfinished(&self) -> Option<(usize, String)> {
        let (net, faces) = (self.fitting(NET), self.fitting(FACE_TO_A_LINE));
        if net > 3 {
            return Some((net, format!("the net ends after {net} rows; {NET_FORM}")));
        }
        let squares = self.fitting(SQUARE_FACES);
        if let Some(count) =
            [squares, faces].into_iter().find(|&count| count > 2 && self.headings(count) > 1)
        {
            let fault = format!(
                "the faces end after {count} rows, but a cube has six faces of nine facelets"
            );
            return Some((count, fault));
        }
        // A face's letter is its centre's, which few scrambles would match by chance.
        let centre = match (squares, faces) {
            (3, _) => Some((3, self.rows[1].symbols[1])),
            (_, 1) => Some((1, self.rows[0].symbols[4])),
            _ => None,
        };
        if let (Some(letter), Some((count, centre))) = (self.rows[0].letter_above, centre)
            && (centre == letter || self.rows[0].moves.is_err())
        {
            let fault = format!(
                "this looks like a face, but the `{letter}` above it was read as a move: write `{letter}:`"
            );
            return Some((count, fault));
        }
        let has_moves = self.rows[..faces].iter().any(|row| row.moves.is_ok());
        (faces > 3 || (faces > 1 && !has_moves)).then(|| {
            (faces, format!("found {faces} lines of nine facelets, but a cube has six faces"))
        })
    }
}

/// By how many symbols a row may miss its length, and still be a mistyped row of that picture.
fn slack(length: usize) -> usize {
    1 + length / 12
}

/// The cube with these six faces. Those that are named for their sides may come in any order, and
/// any others come in that of `layout`.
pub(super) fn from_faces(
    mut faces: Vec<(Heading, Vec<char>)>,
    layout: Layout,
) -> Result<HeldCube, String> {
    let has = |faces: &[(Heading, Vec<char>)], wanted| {
        faces.iter().any(|(heading, _)| *heading == wanted)
    };
    let symbols = |faces: Vec<(Heading, Vec<char>)>| {
        faces.into_iter().flat_map(|(_, symbols)| symbols).collect::<Vec<_>>()
    };
    let sides = faces.iter().filter(|(heading, _)| matches!(heading, Heading::Side(_))).count();
    // R and B are colours too.
    if sides < 2 || sides == 2 && has(&faces, Heading::Colour) {
        return facelets::parse(&symbols(faces), layout);
    }
    if let Some(missing) = Face::ALL.into_iter().find(|&face| !has(&faces, Heading::Side(face))) {
        return Err(format!("no row is labelled {missing}; name each of the six faces once"));
    }
    faces.sort_by_key(|&(heading, _)| heading);
    facelets::parse_exactly(&symbols(faces), Layout::Urfdlb)
}

fn alone(row: &Row) -> Result<HeldCube, String> {
    let letter = row.label.as_ref().filter(|label| {
        label.len() == 1 && row.heading.is_some_and(|heading| heading != Heading::Colour)
    });
    match &row.moves {
        Ok(_) if let Some(letter) = letter.filter(|_| row.symbols.len() == 3) => Err(format!(
            "`{letter}:` may name a face, a scramble or start a conjugate; write [A: B], or use a longer name"
        )),
        Ok(turns) => Ok(HeldCube::SOLVED.after(turns)),
        Err(fault) if row.symbols.len() >= 9 && facelets::distinct(&row.symbols) <= 6 => {
            Err(format!("{fault}. As facelets, these are {} of a cube's 54", row.symbols.len()))
        }
        Err(fault) => Err(fault.clone()),
    }
}
