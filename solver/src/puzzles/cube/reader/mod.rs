//! Reads cubes: as moves from the solved cube, as facelets, or as a picture on several lines.

mod line;
mod picture;
#[cfg(test)]
mod tests;

use line::{Content, Line};
use picture::{Pictures, Row};

use super::facelets::{self, Layout};
use super::held::HeldCube;
use super::notation;
use crate::input::{Column, Found, Instance, Reader, is_space};

pub(super) struct CubeReader {
    layout: Layout,
    pictures: Pictures,
    /// A timer's export has begun with its statistics, and has not yet reached its numbered solves.
    in_timer_summary: bool,
}

impl CubeReader {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, pictures: Pictures::new(layout), in_timer_summary: false }
    }
}

/// The first line of an export names the timer in every language.
fn opens_timer_export(text: &str) -> bool {
    text.contains("csTimer")
}

/// Whether a line may belong to a timer's summary, as `single` and `best: DNF` do.
fn is_statistic(line: &Line<'_>) -> bool {
    match (&line.content, line.label) {
        (Content::Blank, _) => true,
        (Content::Facelets(_) | Content::Moves(Ok(_)) | Content::Row { moves: Ok(_), .. }, _) => {
            false
        }
        (_, Some(label)) => label.parse::<u64>().is_err(),
        (_, None) => !line.resembles_cube(),
    }
}

impl Reader<HeldCube> for CubeReader {
    fn resembles_instance(&self, text: &str) -> bool {
        opens_timer_export(text) || Line::read(text).resembles_cube()
    }

    fn line(&mut self, text: &str, number: u64, found: &mut Found<HeldCube>) {
        let line = Line::read(text);
        self.in_timer_summary =
            (self.in_timer_summary || opens_timer_export(text)) && is_statistic(&line);
        let Line { label, content, .. } = line;
        let name = label.map(str::to_owned);
        let state = match content {
            Content::Blank => return,
            _ if self.in_timer_summary => return self.pictures.close(found),
            Content::Row { symbols, moves } => {
                let is_indented = text.starts_with(is_space) || text.starts_with([',', ';']);
                return self
                    .pictures
                    .add(Row { line: number, label: name, is_indented, symbols, moves }, found);
            }
            Content::Moves(moves) => moves.map(|turns| HeldCube::SOLVED.after(&turns)),
            Content::Facelets(symbols) => facelets::parse(&symbols, self.layout),
        };
        self.pictures.close(found);
        found.instances.push(Instance { line: number, name, state });
    }

    fn pause(&mut self, found: &mut Found<HeldCube>) {
        self.pictures.pause(found);
    }

    fn finish(&mut self, found: &mut Found<HeldCube>) {
        self.pictures.close(found);
        self.in_timer_summary = false;
    }

    fn shortcut(&self, bytes: &[u8]) -> Option<HeldCube> {
        let letters: &[u8; 54] = bytes.try_into().ok()?;
        let is_plain = self.pictures.is_empty()
            && !self.in_timer_summary
            && letters.iter().all(u8::is_ascii_uppercase);
        is_plain.then(|| facelets::parse_exactly(&letters.map(char::from), self.layout).ok())?
    }

    fn text(&mut self, text: &str, column: Column) -> Found<HeldCube> {
        let mut found = Found::default();
        if column == Column::Scramble
            && let Ok(turns) = notation::parse(text)
            && !turns.is_empty()
        {
            found.push(1, Ok(HeldCube::SOLVED.after(&turns)));
            return found;
        }
        text.lines().zip(1..).for_each(|(line, number)| self.line(line, number, &mut found));
        self.finish(&mut found);
        found
    }
}
