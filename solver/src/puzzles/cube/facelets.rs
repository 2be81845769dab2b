//! The cube as 54 stickers: the orders in which people list them, and what can be wrong with them.

use std::fmt;
use std::str::FromStr;

use super::geometry::{CORNER_FACELETS, CORNER_FACES, EDGE_FACELETS, EDGE_FACES, FACELETS, Face};
use super::held::{Centres, HeldCube};
use super::state::{Cube, Piece, cubie, orientation_of, piece_of};
use crate::input::quote;

/// The faces of the unfolded net, in three bands from top to bottom.
pub(super) const NET: [&[Face]; 3] =
    [&[Face::U], &[Face::L, Face::F, Face::R, Face::B], &[Face::D]];

/// The order in which a cube's facelets are listed. Each face is read as it lies in the net.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Layout {
    /// Face by face in Kociemba's order.
    #[default]
    Urfdlb,
    /// Face by face in the order of the net.
    Ulfrbd,
    /// The whole net row by row.
    Net,
}

impl Layout {
    const ALL: [Self; 3] = [Self::Urfdlb, Self::Ulfrbd, Self::Net];

    /// The facelets in the order of this layout.
    pub(super) fn order(self) -> Vec<usize> {
        let whole_face = |face: &Face| face.index() * 9..face.index() * 9 + 9;
        match self {
            Self::Urfdlb => (0..FACELETS).collect(),
            Self::Ulfrbd => NET.into_iter().flatten().flat_map(whole_face).collect(),
            Self::Net => net_rows().flatten().flatten().collect(),
        }
    }
}

/// The nine rows of the net, each as its faces' three facelets.
pub(super) fn net_rows() -> impl Iterator<Item = Vec<[usize; 3]>> {
    NET.into_iter().flat_map(|band| {
        (0..3).map(move |row| {
            band.iter()
                .map(|face| [0, 1, 2].map(|column| face.index() * 9 + row * 3 + column))
                .collect()
        })
    })
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Urfdlb => "urfdlb",
            Self::Ulfrbd => "ulfrbd",
            Self::Net => "net",
        })
    }
}

impl FromStr for Layout {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|layout| layout.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                format!("there is no layout {}: expected urfdlb, ulfrbd or net", quote(name))
            })
    }
}

/// The colour of each facelet, as the side whose centre has that colour.
pub(super) fn colours(cube: &Cube) -> [Face; FACELETS] {
    let mut colours = std::array::from_fn(|facelet| Face::ALL[facelet / 9]);
    paint(&mut colours, &cube.corners, &CORNER_FACELETS, &CORNER_FACES);
    paint(&mut colours, &cube.edges, &EDGE_FACELETS, &EDGE_FACES);
    colours
}

fn paint<const SIDES: usize>(
    colours: &mut [Face; FACELETS],
    cubies: &[u8],
    slots: &[[usize; SIDES]],
    pieces: &[[Face; SIDES]],
) {
    for (&cubie, slot) in cubies.iter().zip(slots) {
        for (side, &colour) in pieces[piece_of(cubie)].iter().enumerate() {
            colours[slot[(side + usize::from(orientation_of(cubie))) % SIDES]] = colour;
        }
    }
}

/// The symbol on each facelet.
pub(super) fn stickers(held: &HeldCube) -> [char; FACELETS] {
    colours(&held.cube).map(|colour| held.centres[colour.index()])
}

/// The cube's 54 symbols on one line.
pub(super) fn format(held: &HeldCube, layout: Layout) -> String {
    let stickers = stickers(held);
    layout.order().into_iter().map(|facelet| stickers[facelet]).collect()
}

/// The cube that these symbols list in the order of `layout`. It may be unsolvable.
///
/// An error says why no cube looks like this, and names any layout that gives a solvable one.
pub(super) fn parse(symbols: &[char], layout: Layout) -> Result<HeldCube, String> {
    parse_exactly(symbols, layout).map_err(|fault| {
        let fits = |&other: &Layout| {
            parse_exactly(symbols, other).is_ok_and(|held| held.cube.is_solvable())
        };
        match Layout::ALL.into_iter().find(fits) {
            Some(other) => format!(
                "{fault}. These facelets are a valid cube in another order: if that is yours, pass \
                 --layout {other}"
            ),
            None => fault,
        }
    })
}

/// Like [`parse`], for symbols whose order is known from the shape in which they were written.
pub(super) fn parse_exactly(symbols: &[char], layout: Layout) -> Result<HeldCube, String> {
    if symbols.len() != FACELETS {
        return Err(format!(
            "found {} facelets, but a cube has 54: nine on each face",
            symbols.len()
        ));
    }
    let mut stickers = [' '; FACELETS];
    for (facelet, &symbol) in layout.order().into_iter().zip(symbols) {
        stickers[facelet] = symbol;
    }
    // Some people write the centres in capitals and the rest small.
    let capitals = stickers.map(|symbol| symbol.to_ascii_uppercase());
    if distinct(&stickers) > 6 && distinct(&capitals) == 6 {
        stickers = capitals;
    }
    let centres = Face::ALL.map(|face| stickers[face.centre()]);
    let colours = identify_colours(&stickers, centres)?;
    let reader = PieceReader { colours, centres };
    let corners = reader.pieces(Piece::Corner, &CORNER_FACELETS, &CORNER_FACES)?;
    let edges = reader.pieces(Piece::Edge, &EDGE_FACELETS, &EDGE_FACES)?;
    Ok(HeldCube { centres, ..Cube { corners, edges }.into() })
}

/// The number of different symbols.
pub(super) fn distinct(symbols: &[char]) -> usize {
    let mut symbols = symbols.to_vec();
    symbols.sort_unstable();
    symbols.dedup();
    symbols.len()
}

fn identify_colours(
    stickers: &[char; FACELETS],
    centres: Centres,
) -> Result<[Face; FACELETS], String> {
    let side_of = |symbol| Face::ALL.into_iter().find(|face| centres[face.index()] == symbol);
    for (face, symbol) in Face::ALL.into_iter().zip(centres) {
        if let Some(first) = side_of(symbol).filter(|&first| first != face) {
            return Err(format!(
                "the centres of {first} and {face} are both `{symbol}`, but the six centres must differ"
            ));
        }
    }
    let mut colours = [Face::U; FACELETS];
    for (facelet, &symbol) in stickers.iter().enumerate() {
        colours[facelet] = side_of(symbol).ok_or_else(|| {
            format!(
                "facelet {} of face {} is `{symbol}`, but the centres' colours are {}",
                facelet % 9 + 1,
                Face::ALL[facelet / 9],
                String::from_iter(centres)
            )
        })?;
    }
    let miscounted: Vec<String> = centres
        .into_iter()
        .map(|centre| (stickers.iter().filter(|&&symbol| symbol == centre).count(), centre))
        .filter(|&(count, _)| count != 9)
        .map(|(count, centre)| format!("{count} of `{centre}`"))
        .collect();
    if miscounted.is_empty() {
        return Ok(colours);
    }
    Err(format!("found {}, but a cube has nine facelets of each colour", miscounted.join(" and ")))
}

struct PieceReader {
    colours: [Face; FACELETS],
    centres: Centres,
}

impl PieceReader {
    fn pieces<const SIDES: usize, const SLOTS: usize>(
        &self,
        name: fn(usize) -> Piece,
        slots: &[[usize; SIDES]; SLOTS],
        pieces: &[[Face; SIDES]; SLOTS],
    ) -> Result<[u8; SLOTS], String> {
        let kind = name(0).kind();
        let mut cubies = [0; SLOTS];
        for (slot, facelets) in slots.iter().enumerate() {
            let shown = facelets.map(|facelet| self.colours[facelet]);
            let Some(found) = find_piece(pieces, shown) else {
                let mut mirrored = shown;
                mirrored.reverse();
                let fault = match find_piece(pieces, mirrored) {
                    Some(_) => "in mirrored order: two of its stickers are exchanged".to_owned(),
                    None => format!("together, which no {kind} does: check its stickers"),
                };
                return Err(format!(
                    "the {kind} at {} shows {} {fault}",
                    name(slot),
                    self.spell(&shown)
                ));
            };
            if let Some(first) =
                cubies[..slot].iter().position(|&other| piece_of(other) == piece_of(found))
            {
                return Err(format!(
                    "the {kind} {} is both at {} and at {}, but a cube has only one: check their stickers",
                    self.spell(&pieces[piece_of(found)]),
                    name(first),
                    name(slot)
                ));
            }
            cubies[slot] = found;
        }
        Ok(cubies)
    }

    fn spell(&self, colours: &[Face]) -> String {
        format!(
            "`{}`",
            colours.iter().map(|colour| self.centres[colour.index()]).collect::<String>()
        )
    }
}

/// The piece and orientation that show these colours on a slot's facelets.
fn find_piece<const SIDES: usize>(
    pieces: &[[Face; SIDES]],
    mut shown: [Face; SIDES],
) -> Option<u8> {
    (0..).take(SIDES).find_map(|orientation| {
        let found = (0..).zip(pieces).find(|&(_, &faces)| faces == shown);
        shown.rotate_left(1);
        found.map(|(piece, _)| cubie(piece, orientation))
    })
}

#[cfg(test)]
mod tests {
    use super::super::notation;
    use super::*;

    fn scrambled(moves: &str) -> HeldCube {
        HeldCube::SOLVED.after(&notation::parse(moves).unwrap())
    }

    fn fault(edit: impl FnOnce(&mut [char; FACELETS])) -> String {
        let mut symbols = stickers(&HeldCube::SOLVED);
        edit(&mut symbols);
        parse(&symbols, Layout::Urfdlb).unwrap_err()
    }

    #[test]
    fn a_turn_shows_the_stickers_that_a_real_cube_does() {
        let shown = |moves, layout| format(&scrambled(moves), layout);
        assert_eq!(
            shown("R", Layout::Urfdlb),
            "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB"
        );
        assert_eq!(
            shown("M", Layout::Ulfrbd),
            "UBUUBUUBULLLLLLLLLFUFFUFFUFRRRRRRRRRBDBBDBBDBDFDDFDDFD"
        );
        assert_eq!(
            shown("U", Layout::Net),
            "UUUUUUUUUFFFRRRBBBLLLLLLFFFRRRBBBLLLFFFRRRBBBDDDDDDDDD"
        );
    }

    #[test]
    fn every_layout_reads_back_and_is_suggested_to_the_others() {
        let held = scrambled("R U2 M F' y D L2 B");
        for written in Layout::ALL {
            let symbols: Vec<char> = format(&held, written).chars().collect();
            for read in Layout::ALL {
                match parse(&symbols, read) {
                    Ok(cube) => assert_eq!((cube, read), (held, written)),
                    Err(fault) => {
                        assert!(fault.ends_with(&format!("--layout {written}")), "{fault}");
                    }
                }
            }
        }
    }

    #[test]
    fn an_impossible_cube_names_its_fault() {
        assert!(fault(|symbols| symbols[0] = 'R').contains("8 of `U` and 10 of `R`"));
        assert!(fault(|symbols| symbols[10] = '?').contains("facelet 2 of face R is `?`"));
        assert!(fault(|symbols| symbols[13] = 'U').contains("centres of U and R"));
        assert!(fault(|symbols| symbols.swap(10, 28)).contains("edge at UR shows `UD`"));
        assert!(
            !fault(|symbols| symbols.swap(10, 28)).contains("--layout"),
            "unsolvable in ulfrbd"
        );
        assert!(
            fault(|symbols| symbols.swap(9, 20)).contains("corner at URF shows `UFR` in mirrored")
        );
        assert!(
            fault(|symbols| symbols.swap(10, 25)).contains("edge `UF` is both at UR and at UF")
        );
    }
}
