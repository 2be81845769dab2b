//! The forms in which people keep their instances, from the samples in `tests/forms`.
//!
//! A sample starts with `== what it shows | lengths | something that is said`. A length of `-` is an
//! instance that is refused, and `\t` in the text is a tab.

use std::fs;
use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex};

use patdb::{Event, Input, Method, Monitor, Settings, SolveOptions, Store, Toolkit};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{root, seeded_cases};

const POCKET: &str = "data/puzzles/2x2x2.tws";
/// Each file of samples, with a puzzle that reads it.
const FILES: [(&str, &str); 6] = [
    ("tiles", "8-puzzle"),
    ("rotation", "rotation"),
    ("moves", "cube"),
    ("moves", POCKET),
    ("cube", "cube"),
    ("tws", POCKET),
];

#[derive(Clone, Debug)]
struct Sample {
    puzzle: &'static str,
    title: String,
    lengths: String,
    says: String,
    text: String,
}

fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    for (file, puzzle) in FILES {
        let text = fs::read_to_string(root().join(format!("solver/tests/forms/{file}.txt")));
        for sample in format!("\n{}", text.unwrap()).split("\n== ").skip(1) {
            let (head, text) = sample.split_once('\n').unwrap();
            let mut fields = head.split(" | ").map(str::to_owned);
            let [title, lengths, says] = [(); 3].map(|()| fields.next().unwrap_or_default());
            samples.push(Sample { puzzle, title, lengths, says, text: text.replace("\\t", "\t") });
        }
    }
    samples
}

/// All that comes of some input.
#[derive(Debug, PartialEq, Eq)]
struct Reading {
    lengths: String,
    /// Each instance's name, and its solution or its error.
    answers: Vec<[Option<String>; 3]>,
    notes: Vec<String>,
}

fn read(puzzle: &str, bytes: impl Read + Send + 'static) -> Reading {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&notes);
    let monitor = Monitor::new(move |event| {
        if let Event::Note(note) = event {
            heard.lock().unwrap().push(note.to_owned());
        }
    });
    let (mut settings, mut options) = (Settings::default(), SolveOptions::default());
    settings.store = Some(Store::in_memory().with_monitor(monitor));
    (options.method, options.limits.max_depth) = (Method::BreadthFirst, Some(5));
    let path = root().join(POCKET);
    let name = if puzzle == POCKET { path.to_str().unwrap() } else { puzzle };
    let answers =
        Toolkit::open(name, &settings).unwrap().solve(Input::stream("it", bytes), &options);
    let answers: Vec<_> = answers.unwrap().into_iter().map(Result::unwrap).collect();
    let lengths: Vec<_> =
        answers.iter().map(|it| it.length.map_or("-".to_owned(), |it| it.to_string())).collect();
    let answers = answers.into_iter().map(|it| [it.name, it.solution, it.error]).collect();
    Reading { lengths: lengths.join(" "), answers, notes: notes.lock().unwrap().clone() }
}

fn read_text(puzzle: &str, text: &str) -> Reading {
    read(puzzle, Cursor::new(text.to_owned()))
}

/// The text as editors and other systems save it.
fn saved_again(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}\r\n", text.trim_end_matches('\n').replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    [text.into(), text.replace('\n', "\r").into(), little, big, marked.into()]
}

#[test]
fn every_sample_is_answered_or_refused_as_it_says() {
    let samples = samples();
    assert!(samples.len() > 100);
    for Sample { puzzle, title, lengths, says, text } in samples {
        let reading = read_text(puzzle, &text);
        assert_eq!(reading.lengths, lengths, "{puzzle}, {title}: {reading:#?}");
        let mut said = reading.answers.iter().flat_map(|[.., error]| error).chain(&reading.notes);
        assert!(says.is_empty() || said.any(|it| it.contains(&says)), "{title}: {reading:#?}");
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for Sample { puzzle, title, text, .. } in samples() {
        let [plain, others @ ..] = saved_again(&text).map(|bytes| read(puzzle, Cursor::new(bytes)));
        assert!(others.iter().all(|other| *other == plain), "{title}: {plain:?}\n{others:?}");
    }
}

#[test]
fn separators_change_nothing() {
    let facelets = "U,U,F,U,U,F,U,U,F,R,R,R,R,R,R,R,R,R,F,F,D,F,F,D,F,F,D,\
                    D,D,B,D,D,B,D,D,B,L,L,L,L,L,L,L,L,L,U,B,B,U,B,B,U,B,B";
    for (puzzle, text, lengths) in [
        ("8-puzzle", "2\n1,2,3\n4,,6\n7,5,8\n1,2,3,4,5,6,7,0,8", "2 1"),
        ("8-puzzle", "id,board,goal\n#1,123406758,123456780\nb,1 2 3 4 5 6 7 0 8,", "2 1"),
        ("8-puzzle", ",0,1,2,3,4,5,6,7,8\n0,1,2,3,4,0,6,7,5,8", "2"),
        ("cube", facelets, "1"),
        ("cube", "event,scramble\n333,R U\n222,R U", "2 -"),
        ("cube", "Ua,R U\n\"9.21\",\"F R' U2\",\"DNF\"", "2 3"),
        (POCKET, "R,U,F2\nR U,F R' U2", "3 2 3"),
    ] {
        for separator in [",", ", ", ";", "\t", "|", " | "] {
            // An empty first field would be taken for the table's frame.
            let (open, close) = if separator.contains('|') { ("|", "|") } else { ("", "") };
            let row = |row: &str| [open, &row.replace(',', separator), close, "\n"].concat();
            let text: String = text.lines().map(row).collect();
            assert_eq!(read_text(puzzle, &text).lengths, lengths, "{text}");
        }
    }
}

#[test]
fn the_layout_of_json_changes_nothing() {
    let mut count = 0;
    for Sample { puzzle, title, lengths, text, .. } in samples() {
        let Ok(value) = serde_json::from_str::<serde_json::Value>(&text) else { continue };
        for text in
            [format!("{value}"), format!("{value:#}"), format!("{value:#}").replace("  ", "\t")]
        {
            assert_eq!(read_text(puzzle, &text).lengths, lengths, "{title}: {text}");
        }
        count += 1;
    }
    assert!(count > 8);
}

/// Hands out its bytes in reads of the given sizes, over and over.
struct Cut {
    bytes: Cursor<Vec<u8>>,
    sizes: Vec<usize>,
}

impl Read for Cut {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.sizes.rotate_left(1);
        let size = self.sizes[0].min(buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn the_same_bytes_give_the_same_answers_however_they_are_cut(
        sample in select(samples()),
        encoding in any::<Index>(),
        sizes in prop::collection::vec(1..24usize, 1..8),
    ) {
        let bytes = Cursor::new(encoding.get(&saved_again(&sample.text)).clone());
        let whole = read(sample.puzzle, bytes.clone());
        prop_assert_eq!(read(sample.puzzle, Cut { bytes, sizes }), whole);
    }
}
