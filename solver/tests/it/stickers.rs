//! A cube of 54 stickers that shares nothing with the product: each move is a list of cycles.

use std::fmt;

/// The stickers beside each face, and those of each slice, in the order in which a turn moves them.
const RINGS: [(char, [usize; 12]); 9] = [
    ('U', [18, 19, 20, 36, 37, 38, 45, 46, 47, 9, 10, 11]),
    ('R', [20, 23, 26, 2, 5, 8, 51, 48, 45, 29, 32, 35]),
    ('F', [6, 7, 8, 9, 12, 15, 29, 28, 27, 44, 41, 38]),
    ('D', [24, 25, 26, 15, 16, 17, 51, 52, 53, 42, 43, 44]),
    ('L', [0, 3, 6, 18, 21, 24, 27, 30, 33, 53, 50, 47]),
    ('B', [2, 1, 0, 36, 39, 42, 33, 34, 35, 17, 14, 11]),
    ('M', [1, 4, 7, 19, 22, 25, 28, 31, 34, 52, 49, 46]),
    ('E', [21, 22, 23, 12, 13, 14, 48, 49, 50, 39, 40, 41]),
    ('S', [3, 4, 5, 10, 13, 16, 32, 31, 30, 43, 40, 37]),
];
/// The moves that are made of others.
const COMPOUNDS: [(&str, &str); 9] = [
    ("x", "R M' L'"),
    ("y", "U E' D'"),
    ("z", "F S B'"),
    ("Uw", "U E'"),
    ("Rw", "R M'"),
    ("Fw", "F S"),
    ("Dw", "D E"),
    ("Lw", "L M"),
    ("Bw", "B S'"),
];

pub const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

/// In the order U, R, F, D, L, B.
#[derive(Clone, Debug, PartialEq)]
pub struct Stickers(pub Vec<u8>);

impl Stickers {
    pub fn new(facelets: &str) -> Self {
        Self(facelets.into())
    }

    #[must_use]
    pub fn after(mut self, moves: &str) -> Self {
        for word in moves.split_whitespace() {
            let (name, quarters) = match word.split_at(word.len() - 1) {
                (name, "2") => (name, 2),
                (name, "'") => (name, 3),
                _ => (word, 1),
            };
            for _ in 0..quarters {
                self = self.after_quarter(name);
            }
        }
        self
    }

    fn after_quarter(mut self, name: &str) -> Self {
        if let Some((_, parts)) = COMPOUNDS.iter().find(|compound| compound.0 == name) {
            return self.after(parts);
        }
        let face = RINGS.iter().position(|ring| name == ring.0.to_string()).expect(name);
        self.shift(&RINGS[face].1, 3);
        if face < 6 {
            self.shift(&[0, 1, 2, 5, 8, 7, 6, 3].map(|place| face * 9 + place), 2);
        }
        self
    }

    fn shift(&mut self, ring: &[usize], by: usize) {
        let before = self.0.clone();
        for (place, &sticker) in ring.iter().enumerate() {
            self.0[ring[(place + by) % ring.len()]] = before[sticker];
        }
    }

    pub fn is_solved(&self) -> bool {
        self.0.chunks(9).all(|face| face == [face[4]; 9])
    }
}

impl fmt::Display for Stickers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.0))
    }
}
