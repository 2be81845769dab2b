//! Every parser behind one entry point, for `cargo fuzz`. It is compiled only for that and for tests.

use std::path::PathBuf;

use patdb_generator::{Blueprint, Size, Table};

use crate::error::Result;
use crate::heuristic::Plan;
use crate::input::Instances;
use crate::model::{Builtin, Random, Settings};
use crate::toolkit::{registry, with_puzzle};

const DEFINITION: &str = "Set A 4 3\nSolved\nEnd\nMove M\nA\n2 3 1 4\n1 2 0 0\nEnd\n";

/// Feeds `data` to the parser that its first line names: `instances PUZZLE`, `moves PUZZLE`,
/// `spec PUZZLE`, `definition`, `sequences`, `table` or `recipe SCHEME`. Errors are fine; a panic,
/// a hang or a state that does not read back is a fault.
pub fn parse(data: &[u8]) {
    let (head, body) = data.split_at(data.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let (head, body) = (String::from_utf8_lossy(head), body.get(1..).unwrap_or_default());
    let (parser, subject) = head.split_once(' ').unwrap_or((&head, ""));
    let open = |name: &str, settings: &Settings| {
        let Ok(puzzle) = registry::open(name, settings) else { return };
        drop(with_puzzle!(puzzle, puzzle => feed(&*puzzle, parser, body)));
    };
    match (parser, subject) {
        ("definition", _) => open(&Scratch::new(body).name(), &Settings::default()),
        ("sequences", _) => {
            let file = Scratch::new(body);
            open("cube", &Settings { sequences: Some(file.0.clone()), ..Settings::default() });
        }
        ("table", _) => drop(Table::open(&Scratch::new(body).0)),
        ("recipe", scheme) => {
            let (scheme, recipe) = (scheme.to_owned(), String::from_utf8_lossy(body).into_owned());
            let [puzzle, pattern, encoding] = [const { String::new() }; 3];
            let claim =
                Blueprint { puzzle, pattern, scheme, encoding, recipe, entries: 0, bytes: 0 };
            drop(registry::rebuild(&claim));
        }
        (_, "tws") => open(&Scratch::new(DEFINITION.as_bytes()).name(), &Settings::default()),
        (
            _,
            "rotation" | "cube" | "8-puzzle" | "15-puzzle" | "burnt-pancake:4" | "topspin:6"
            | "hanoi:4",
        ) => open(subject, &Settings::default()),
        _ => {}
    }
}

fn feed<P: Builtin>(puzzle: &P, parser: &str, body: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(body);
    let reads_back = |state: &P::State| {
        let _ = (puzzle.why_unsolvable(state), puzzle.draw(state, true));
        let line = puzzle.format_state(state);
        let again = puzzle.reader().whole(&line, crate::input::Column::State);
        assert_eq!(again.map(|state| puzzle.format_state(&state)).as_ref(), Ok(&line));
    };
    match parser {
        "instances" => {
            let mut stream = Instances::from_stream(
                std::io::Cursor::new(body.to_vec()),
                "fuzz",
                puzzle.reader(),
            );
            while let Some(found) = stream.next_batch(2)? {
                found.instances.iter().flat_map(|instance| &instance.state).for_each(reads_back);
            }
        }
        "moves" => {
            let start = puzzle.random_state(&mut Random::new(1));
            puzzle.apply_text(&start, &text).iter().for_each(|(end, _)| reads_back(end));
        }
        "spec" => _ = Plan::resolve(&text, puzzle, Size::mib(1))?.bytes(puzzle),
        _ => puzzle.goal().iter().for_each(reads_back),
    }
    Ok(())
}

/// A file for the parsers that take a path.
struct Scratch(PathBuf);

impl Scratch {
    fn new(contents: &[u8]) -> Self {
        let path = std::env::temp_dir().join(format!("patdb-fuzz-{}.tws", std::process::id()));
        std::fs::write(&path, contents).expect("the temporary folder is writable");
        Self(path)
    }

    fn name(&self) -> String {
        self.0.display().to_string()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

#[cfg(test)]
mod tests {
    /// The seeds hold every input that the fuzzer has found a fault with.
    #[test]
    fn the_seeds_parse_without_a_fault() {
        let seeds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/seeds")).unwrap();
        let parsed = seeds.map(|seed| super::parse(&std::fs::read(seed.unwrap().path()).unwrap()));
        assert!(parsed.count() >= 12);
    }
}
