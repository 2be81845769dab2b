//! Input as people type and save it.

use serde_json::{Value, json};

use crate::rotation::{BLOCKS, EASY};
use crate::support::{Run, Sandbox, column};

fn solve(input: impl AsRef<[u8]>) -> Run {
    Sandbox::new().run(&["solve", "rotation", "-H", "misplaced", "--format", "json"], input)
}

fn lengths(run: &Run) -> Value {
    column(&run.json(), "length")
}

fn drawn(board: &str) -> String {
    let mut digits = board.split(' ');
    [2, 2, 7, 2, 7, 2, 2]
        .map(|count| digits.by_ref().take(count).collect::<Vec<_>>().join(" ") + "\n")
        .concat()
}

fn numbered(prefix: &str, separator: &str) -> String {
    (0..24).map(|cell| format!("{prefix}{cell}")).collect::<Vec<_>>().join(separator)
}

#[test]
fn every_ordinary_form_gives_the_clean_result() {
    let both = format!("{EASY}\n{BLOCKS}\n");
    let forms = [
        both.replace('\n', "\r\n"),
        both.replace('\n', "\r"),
        both.replace('\n', " ") + "0",
        both.replace(' ', ""),
        both.replace(' ', "\n"),
        both.replace(' ', "\u{a0}"),
        both.replace(' ', "\u{3000}").replace('1', "１"),
        both.replace(' ', ".0;"),
        both.replace(' ', ".000000000000000000e+00 "),
        format!("```text\n{both}```"),
        format!("\u{feff}# two boards\n\n{EASY} # easy\n,,,\n{BLOCKS}"),
        format!("[[{}],\n [{}]]", EASY.replace(' ', ", "), BLOCKS.replace(' ', ", ")),
        format!("Boards of week 3\nsep=;\n{both}"),
        format!("{}\n{}", drawn(EASY), drawn(BLOCKS)),
        (drawn(EASY) + &drawn(BLOCKS)).replace('\n', "\n\n"),
        format!("{}\n{}\n{BLOCKS}", &EASY[..23], &EASY[24..]),
        format!("{}\n{}", numbered("c", "\t"), both.replace(' ', "\t")),
        format!("{}\n{both}", numbered("cell", " ")),
        both.replace(' ', "").replace('\n', " ") + "0",
        format!("2024-05-11\n{}\n{both}", numbered("", ",")),
        format!("| id | state |\n|:--|---|\n| a | {EASY} |\n| b | {BLOCKS} |\n"),
        format!("[{{\"state\":\"{EASY}\"}}, {{\"state\":\"{BLOCKS}\"}}]"),
        format!("Note,State\n\"two\nlines\",\"{EASY}\"\n,\n,{BLOCKS}\n"),
        format!("{{\"state\":\"{EASY}\"}}\n{{\"state\":[{}]}}\n", BLOCKS.replace(' ', ",")),
    ];
    let utf16: Vec<u8> =
        format!("\u{feff}{both}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for form in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            lengths(solve(&form).exits(0)),
            json!([2, 4]),
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn a_bad_board_keeps_its_place_and_says_what_is_wrong() {
    let faults = [
        (EASY[2..].to_owned(), "found 23 numbers"),
        (format!("{EASY} 1"), "found 25 numbers"),
        (EASY.replacen('1', "l", 1), "`l`"),
        (EASY.replacen('1', "0", 1), "found 0"),
        (EASY.replacen('1', "12", 1), "`12`"),
        (EASY.replacen('1', "-1", 1), "`-1`"),
        (EASY.replacen('1', "1.5", 1), "`1.5`"),
        (EASY.replace(' ', "").replacen('1', "x", 1), "`x`"),
        (EASY.replace(' ', "").replace('1', "l"), "`l`"),
        (EASY.replace('1', "R").replace('2', "G").replace('3', "B"), "`R`"),
        (EASY.replace(' ', "") + " ok", "`ok` beside a board"),
        (format!("{{\"state\":{}}}", EASY.replace(' ', "")), "put it in quotes"),
        ("[".repeat(101) + EASY, "limit of 100"),
        (drawn(EASY).replacen("3 2 3 2", "3 2", 1), "rows of 2, 2, 5"),
        (drawn(EASY).replacen("3 2", "3 3 2", 1), "rows of 2, 2, 8"),
    ];
    for (bad, says) in faults {
        // At the top of a file, it must not pass for a title either.
        let run = solve(format!("{}\n{}", bad.trim_end(), drawn(BLOCKS)));
        assert_eq!(lengths(run.exits(2).says(says).says("line 1")), json!([null, 4]), "{bad}");
    }
}

#[test]
fn bad_lines_in_a_row_each_keep_their_place() {
    let run = solve(format!("{0} ok\n1 {0}\n{BLOCKS}\n", EASY.replace(' ', "")));
    assert_eq!(lengths(run.exits(2)), json!([null, null, 4]));
    let numbered = "a,413726058\n12 413726058\n413726058 4\n";
    let run = Sandbox::new().run(&["solve", "8-puzzle", "--format", "json"], numbered);
    assert_eq!(lengths(run.exits(2)), json!([6, 6, null]));
}

#[test]
fn a_column_or_field_can_be_named() {
    let sandbox = Sandbox::new();
    let table = sandbox.write("a.csv", format!("state,Next one\n{EASY},{BLOCKS}\n"));
    let json =
        sandbox.write("a.json", format!(r#"{{"a": [{{"next one": "{BLOCKS}", "state": 1}}]}}"#));
    let named =
        |arguments: &[&str]| sandbox.run(&[arguments, &["--column", "next one"]].concat(), "");
    let run = named(&["solve", "rotation", &table, &json, "--format", "json"]);
    assert_eq!(lengths(run.exits(0)), json!([4, 4]));
    named(&["eval", "rotation", &table, "-H", "pdb"]).exits(0).says("4");
    let run = named(&[
        "compare", "rotation", &table, "-H", "pdb", "--per", "instance", "--format", "json",
    ]);
    assert_eq!(lengths(run.exits(0)), json!([4]));
    let game = sandbox.run(&["play", "rotation", "--state", BLOCKS], "").stdout;
    assert_eq!(named(&["play", "rotation", &table]).exits(0).stdout, game);

    let other = sandbox.write("b.csv", format!("id,state\na,{EASY}\n"));
    named(&["solve", "rotation", &other]).exits(2).says("names a column `next one`");
    named(&["solve", "rotation", "--state", EASY]).exits(2).says("--column");
}

#[test]
fn a_long_list_of_objects_is_read_past_the_limit_of_one_value() {
    let object =
        format!("  {{\"note\": \"{}\",\n   \"state\": \"{EASY}\"}},\n", " ".repeat(1 << 20));
    let objects = object.repeat(17);
    assert_eq!(lengths(solve(format!("[\n{objects}]")).exits(0)), json!(vec![2; 17]));
    solve(format!("{{\"all\": [\n{objects}]}}")).exits(2).says("limit of 16 MiB");
}

#[test]
fn a_short_board_borrows_nothing() {
    let run = solve(format!("{} {BLOCKS} 0", &EASY[2..]));
    assert_eq!(lengths(run.exits(2).says("found 47 numbers")), json!([null]));
    let table = format!("{},length\n{},2\n", numbered("c", ","), EASY[2..].replace(' ', ","));
    solve(table).exits(2).says("found 24 cells under a header of 25");
}

#[test]
fn what_is_skipped_is_noted() {
    solve(format!("My boards\n{EASY}\n")).exits(0).says("line 1: skipped as a title: `My boards`");
    let run = solve(format!("{EASY}\n0\n{BLOCKS}\n"));
    assert_eq!(lengths(run.exits(0).says("line 3: there are boards after the 0")), json!([2]));
    assert_eq!(solve(format!("{EASY}\n0\n")).exits(0).stderr, "");
}

#[test]
fn prose_alone_is_no_title() {
    assert_eq!(lengths(solve("hello there\n").exits(2).says("`hello`")), json!([null]));
}

#[test]
fn labels_are_found_by_name_and_stay_text() {
    let input = format!("optimal\tstate\tid\n2\t{EASY}\t=cmd|\x1b[31m\"\n");
    assert_eq!(solve(&input).json()[0]["name"], "=cmd|\x1b[31m\"");
    let run = Sandbox::new().run(&["solve", "rotation", "-H", "zero", "--format", "csv"], input);
    run.exits(0).says("\n1,\"'=cmd|\u{fffd}[31m\"\"\",solved,2,AC,true,zero,");
}

#[test]
fn numbered_columns_are_taken_by_their_numbers() {
    let backward = |text: &str| text.split(' ').rev().collect::<Vec<_>>().join(",");
    let table =
        format!("id,{}\n#1,{}\n# a comment\n", backward(&numbered("c", " ")), backward(EASY));
    assert_eq!(column(&solve(&table).exits(0).json(), "solution"), json!(["AC"]));
    solve(table.replace("c7,", "x,")).exits(2).says("no column `c7`");
    solve(table.replace("c7,", "c6,")).exits(2).says("two columns are named `c6`");
    solve(table.replace("#1,3,", "#1,,")).exits(2).says("column `c23` holds ``");
}

#[test]
fn a_row_with_too_many_cells_is_not_guessed_at() {
    let run = solve(format!("id,state\na,{}\n", EASY.replace(' ', ",")));
    run.exits(2).says("found 25 cells under a header of 2");
}

#[test]
fn indexes_run_on_through_files_past_one_that_is_missing() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("a.txt", format!("{EASY}\n0\n"));
    let arguments = ["solve", "rotation", &file, "no-such-file", "-", &file, "--format", "json"];
    let lines = sandbox.run(&arguments, BLOCKS).exits(2).says("no-such-file").json();
    assert_eq!(
        (column(&lines, "index"), column(&lines, "length")),
        (json!([1, 2, 3]), json!([2, 4, 2]))
    );
}
