use std::io::Cursor;

use proptest::prelude::*;

use super::super::draw;
use super::*;
use crate::input::Instances;

const SCRAMBLE: &str = "R U2 F' L D B2 R' F";

fn after(moves: &str) -> HeldCube {
    HeldCube::SOLVED.after(&notation::parse(moves).unwrap())
}

fn read(text: &str) -> Vec<Instance<HeldCube>> {
    let reader = Box::new(CubeReader::new(Layout::Urfdlb));
    let mut instances = Instances::from_stream(Cursor::new(text.to_owned()), "test", reader);
    let batches = std::iter::from_fn(|| instances.next_batch(99).unwrap());
    batches.flat_map(|found| found.instances).collect()
}

fn states(text: &str) -> Vec<Result<HeldCube, String>> {
    read(text).into_iter().map(|instance| instance.state).collect()
}

/// The scramble's facelets, each written by `spell`, in groups of `width` with `gap` between.
fn written(width: usize, gap: &str, spell: impl Fn(char) -> String) -> String {
    let stickers = facelets::stickers(&after(SCRAMBLE));
    let groups = stickers
        .chunks(width)
        .map(|group| group.iter().map(|&symbol| spell(symbol)).collect::<String>());
    groups.collect::<Vec<_>>().join(gap)
}

fn recoloured(symbols: [&'static str; 6]) -> impl Fn(char) -> String {
    move |face| symbols["URFDLB".find(face).unwrap()].to_owned()
}

fn net() -> String {
    draw::letters(&facelets::stickers(&after(SCRAMBLE)))
}

#[test]
fn facelets_are_read_in_every_form() {
    let spaced = |symbol| format!("{symbol} ");
    let faces: Vec<String> = written(9, "\n", String::from).lines().map(str::to_owned).collect();
    let labelled = |labels: [&str; 6]| {
        [3, 0, 5, 1, 4, 2].map(|face| format!("{}: {}\n", labels[face], faces[face])).concat()
    };
    let boxed: String = net().lines().flat_map(|row| ["+---+---+\n| ", row, " |\n"]).collect();
    for text in [
        labelled(["Top", "Right", "Front", "Bottom", "Left", "Back"]),
        labelled(["U", "R", "F", "D", "L", "B"]).replace(':', ""),
        labelled(["Up", "R", "F", "D", "L", "B"]).replace(':', " ="),
        format!("F2L: {SCRAMBLE}"),
        format!("\"first: {SCRAMBLE}\"\n..."),
        written(54, "", String::from),
        written(9, " ", String::from),
        written(3, "/", String::from),
        written(1, " ", String::from),
        written(9, "\n", String::from),
        written(9, "\n", spaced),
        written(3, "\n", spaced),
        written(9, "\n\n", recoloured(["0", "1", "2", "3", "4", "5"])),
        written(54, "", recoloured(["+", "-", "(", ",", "'", "é"])),
        written(9, "\n", recoloured(["⬜\u{fe0f}", "🟥", "🟩", "🟨", "🟧", "🟦"])),
        written(1, ", ", recoloured(["white", "Red", "green", "yellow", "orange", "blue"])),
        format!("[{}]", written(1, ", ", |symbol| format!("'{symbol}'"))),
        format!("'{}'", written(54, "", String::from).to_lowercase()),
        labelled(["U", "R", "F", "D", "L", "B"]),
        labelled(["Up", "Right", "Front", "Down", "Left", "Back"]),
        net(),
        net().replace(' ', ""),
        net().replace("       ", ",,,").replace(' ', ","),
        net().lines().flat_map(|row| [row.trim_start(), "\n"]).collect(),
        boxed,
    ] {
        let cubes: Vec<_> =
            states(&text).into_iter().map(|state| state.map(|held| held.cube)).collect();
        assert_eq!(cubes, [Ok(after(SCRAMBLE).cube)], "{text}");
    }
}

#[test]
fn bare_scrambles_are_not_taken_for_pictures() {
    let long = "R U ".repeat(27);
    let scrambles =
        [["R U F"; 20].as_slice(), &["R U F D L B R U F", "L D", "R U R U R U R U R U R U", &long]]
            .concat();
    let expected: Vec<_> = scrambles.iter().map(|moves| Ok(after(moves))).collect();
    assert_eq!(states(&scrambles.join("\n")), expected);

    let around = states(&format!("R U F\n{}L D B", net()));
    assert_eq!(around, [Ok(after("R U F")), Ok(after(SCRAMBLE)), Ok(after("L D B"))]);
}

#[test]
fn a_mistyped_picture_is_one_bad_instance() {
    let rows: Vec<String> = net().lines().map(|row| format!("{row}\n")).collect();
    let faces = written(9, "\n", |symbol| format!("{symbol} "));
    for (text, line, says) in [
        (rows[..7].concat(), 1, "ends after 7 rows"),
        (rows[3..6].concat(), 1, "without its top"),
        (
            [&rows[..4], &[rows[4][2..].to_owned()], &rows[5..]].concat().concat(),
            5,
            "found 11 facelets",
        ),
        (net().replacen('L', "R", 1), 1, "10 of `R`"),
        (faces.replacen('L', "R", 1), 1, "10 of `R`"),
        (faces.lines().take(5).collect::<Vec<_>>().join("\n"), 1, "found 5 lines"),
        (written(1, " ", String::from)[2..].to_owned(), 1, "found 53 facelets"),
        (written(54, "", String::from).replacen('L', "2", 1), 1, "is `2`"),
        (written(54, "", String::from).repeat(2), 1, "found 108 facelets"),
        ("UUUUUUUUU".to_owned(), 1, "9 of a cube's 54"),
    ] {
        let found = read(&format!("{text}\nR2"));
        assert_eq!(found.len(), 2, "{text}");
        let fault = found[0].state.as_ref().unwrap_err();
        assert!(fault.contains(says) && found[0].line == line, "{text}\n{fault}");
        assert_eq!(found[1].state, Ok(after("R2")));
    }
}

#[test]
fn a_timer_export_gives_its_scrambles_and_their_numbers() {
    let export = "Generated By csTimer on 2026-03-01\nsolves/total: 3/4\n\nsingle\n    best: 8.00\n\n\
                  Time List:\n1. 1:02.34   R2 F\n2. (DNF(8.21))   L U B \n\
                  3. (8.00[easy cross])   D' @2026-03-01 09:00:00\n4. 9.10+   R Q\n";
    let found = read(export);
    let names: Vec<_> = found.iter().filter_map(|instance| instance.name.as_deref()).collect();
    assert_eq!(names, ["1", "2", "3", "4"]);
    assert_eq!(states(export)[..3], ["R2 F", "L U B", "D'"].map(|moves| Ok(after(moves))));
    assert!(found[3].state.as_ref().unwrap_err().starts_with("column 14: `Q`"));
}

#[test]
fn a_timers_summary_hides_no_mistyped_scramble() {
    let found = states("From csTimer\nbest: DNF\nR Q\nR2");
    assert_eq!(found.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_label_is_never_moves() {
    assert_eq!(read("warm-up: [F: R]")[0].name.as_deref(), Some("warm-up"));
    assert!(states("F: R U")[0].as_ref().unwrap_err().contains("conjugate"));
    assert!(states("2.")[0].as_ref().unwrap_err().contains("expected a state"));
}

#[test]
fn a_mistyped_cube_is_never_a_title() {
    let before_a_cube = |text| states(&format!("{text}\nR2")).len() - 1;
    for text in
        ["R U Q", "Q R", "R2F2R'Q", "L D 2 B", "(R U", "((((", "UUUUUUUURRRR", "1 1 2", "1. R Q"]
    {
        assert_eq!(before_a_cube(text), 1, "{text}");
    }
    for text in [
        "Scrambles",
        "My cubes, week 3",
        "Cube 1",
        "Set A",
        "World record",
        "Round: final",
        "2026 results",
        "Scrambles with R U",
        "White",
    ] {
        assert_eq!(before_a_cube(text), 0, "{text}");
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(256))]

    #[test]
    fn no_text_panics_or_leaves_rows_waiting(text in r"([URF 1.:@'\[\]()é⬜/]{0,14}\n){0,24}") {
        let mut reader = CubeReader::new(Layout::Net);
        drop(<dyn Reader<_>>::whole(&mut reader, &text, Column::State));
        prop_assert!(reader.pictures.is_empty());
    }

    #[test]
    fn the_shortcut_agrees_with_the_forgiving_reader(text in "([URFDLB]['2]? ){0,12}[URx]['2 ]?") {
        if let Some(cube) = CubeReader::new(Layout::Net).shortcut(text.as_bytes()) {
            prop_assert!(matches!(Content::of(&text, 0), Content::Moves(Ok(_))));
            prop_assert_eq!(cube, after(&text));
        }
    }
}
