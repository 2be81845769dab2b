//! Draws a cube as an unfolded net, in the form that is also read back.

use super::facelets::{Layout, net_rows};
use super::{CORNER_FACELETS, Centres, EDGE_FACELETS, FACELETS, Face, HeldCube, Piece, facelets};
use crate::model::{PAINTS, Square, painted};

/// The face letters and the colours' initials, each in the order of [`PAINTS`]: the usual cube,
/// with white on top and green in front. Other symbols have no colour of their own, and are painted in
/// sorted order.
const KNOWN_SYMBOLS: [&str; 2] = ["URFDLB", "WRGYOB"];

/// The [`PAINTS`] in CSS.
const FILLS: [&str; 6] = ["#ffffff", "#f2655c", "#5cc97b", "#ffe14d", "#ffa542", "#62a5f5"];

/// The room between two faces of a diagram, in squares.
const FACE_GAP: f32 = 0.25;

/// The net as symbols, each line ending in `\n`.
pub(super) fn letters(stickers: &[char; FACELETS]) -> String {
    net(stickers, 2, |symbol, text| text.extend([symbol, ' ']))
}

/// The net in colour.
pub(super) fn coloured(held: &HeldCube) -> String {
    let palette = palette(held.centres);
    net(&facelets::stickers(held), 3, |symbol, text| {
        let place = palette.iter().position(|&known| known == symbol).unwrap_or_default();
        text.push_str(&painted(symbol, PAINTS[place]));
    })
}

/// The net as squares. Touching a centre turns its face.
pub(super) fn diagram(held: &HeldCube, layout: Layout) -> Vec<Square> {
    let (stickers, palette, order) =
        (facelets::stickers(held), palette(held.centres), layout.order());
    let spaced = |place: usize| place as f32 + (place / 3) as f32 * FACE_GAP;
    let square = |facelet: usize, x, y| {
        let has_facelet = |piece: &Piece| match *piece {
            Piece::Corner(slot) => CORNER_FACELETS[slot].contains(&facelet),
            Piece::Edge(slot) => EDGE_FACELETS[slot].contains(&facelet),
        };
        let (symbol, face) = (stickers[facelet], Face::ALL[facelet / 9]);
        Square {
            x: spaced(x),
            y: spaced(y),
            label: symbol.to_string(),
            fill: palette.iter().position(|&known| known == symbol).map(|place| FILLS[place]),
            marked: false,
            cell: order.iter().position(|&listed| listed == facelet),
            piece: Piece::all().find(has_facelet).map(|piece| piece.to_string()),
            moves: (facelet == face.centre()).then(|| face.letter().to_string()),
        }
    };
    let mut squares = Vec::new();
    for (y, faces) in net_rows().enumerate() {
        let margin = if faces.len() == 1 { 3 } else { 0 };
        squares.extend(faces.concat().into_iter().zip(margin..).map(|(it, x)| square(it, x, y)));
    }
    squares
}

fn net(stickers: &[char; FACELETS], cell_width: usize, cell: impl Fn(char, &mut String)) -> String {
    let mut text = String::new();
    for row in net_rows() {
        if row.len() == 1 {
            text.push_str(&" ".repeat(3 * cell_width + 1));
        }
        for face in row {
            for facelet in face {
                cell(stickers[facelet], &mut text);
            }
            text.push(' ');
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    text
}

/// The symbols in the order of [`PAINTS`]. It does not depend on how the cube is held.
fn palette(mut symbols: Centres) -> Centres {
    let place_in = |known: &str, symbol: char| known.find(symbol.to_ascii_uppercase());
    let fits = |known: &&str| symbols.iter().all(|&symbol| place_in(known, symbol).is_some());
    let known = KNOWN_SYMBOLS.into_iter().find(fits).unwrap_or_default();
    symbols.sort_by_key(|&symbol| (place_in(known, symbol), symbol));
    symbols
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::notation;

    #[test]
    fn the_net_has_the_top_above_the_front() {
        let held = HeldCube::SOLVED.after(&notation::parse("F").unwrap());
        let net = letters(&facelets::stickers(&held));
        let rows: Vec<&str> = net.lines().collect();
        assert_eq!(rows[2..4], ["       L L L", "L L D  F F F  U R R  B B B"]);
        assert_eq!(rows[6], "       R R R");
    }

    #[test]
    fn colour_letters_get_their_own_colours_however_the_cube_is_held() {
        let held = HeldCube { centres: ['g', 'r', 'y', 'b', 'o', 'w'], ..HeldCube::SOLVED };
        assert!(coloured(&held).trim_start().starts_with("\x1b[38;5;16;48;5;40m g "));
        assert_eq!(palette(['5', '1', '3', '0', '2', '4']), ['0', '1', '2', '3', '4', '5']);
    }
}
