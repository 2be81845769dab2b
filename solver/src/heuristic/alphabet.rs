//! The pieces from which patterns can be put together, and the spec that some patterns make.

use crate::input::format_number_list;

/// Each pattern is a sorted list of places in an [`Alphabet`].
pub(crate) type Patterns = Vec<Vec<usize>>;

#[derive(Default)]
pub(crate) struct Alphabet {
    /// Each as `pdb(…)` names it: `7`, `UF` or `EDGE:3`. Those that work well together are neighbours.
    pub pieces: Vec<String>,
    /// The patterns of `pdb`, if it is made of these pieces.
    pub of_pdb: Patterns,
    /// Functions that every spec should go through, the innermost first.
    pub functions: &'static [&'static str],
}

impl Alphabet {
    pub(crate) fn new(pieces: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { pieces: pieces.into_iter().map(|it| it.to_string()).collect(), ..Self::default() }
    }

    /// The patterns' tables under `operator`, which is `max` or `sum`.
    pub(crate) fn spec(&self, operator: &str, patterns: &[Vec<usize>]) -> String {
        let tables: Vec<String> = patterns.iter().map(|pattern| self.table(pattern)).collect();
        let spec = match &tables[..] {
            [only] => only.clone(),
            _ => format!("{operator}({})", tables.join(",")),
        };
        self.functions.iter().fold(spec, |spec, function| format!("{function}({spec})"))
    }

    /// Pieces whose names differ only in a number at the end share the rest: `EDGE:1-4,7`.
    fn table(&self, pattern: &[usize]) -> String {
        let parts = |&place: &usize| {
            let name = &self.pieces[place];
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            (stem, name[stem.len()..].parse::<usize>().ok())
        };
        let parts: Vec<_> = pattern.iter().map(parts).collect();
        let item = |run: &[(&str, Option<usize>)]| {
            let mut numbers: Vec<usize> = run.iter().filter_map(|part| part.1).collect();
            numbers.sort_unstable();
            format!("{}{}", run[0].0, format_number_list(&numbers))
        };
        let items: Vec<_> = parts.chunk_by(|a, b| a.0 == b.0).map(item).collect();
        format!("pdb({})", items.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_pieces_run_together() {
        let alphabet =
            Alphabet::new(["EDGE:1", "EDGE:2", "EDGE:3", "EDGE:7", "CORNER.twist", "UF"]);
        let spec = alphabet.spec("max", &[vec![0, 1, 2, 3, 4], vec![1, 5]]);
        assert_eq!(spec, "max(pdb(EDGE:1-3,7,CORNER.twist),pdb(EDGE:2,UF))");
    }
}
