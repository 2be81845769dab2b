//! Holds the binary to what the first release did, as recorded in `tests/release/*.txt`.
//!
//! In those transcripts a `$` line is a shell command. The lines after it are its standard output,
//! and then `[exit N]` unless it succeeds. A value that is not promised is given by its type alone,
//! such as `<number>`, or `<optional>` for a number or null. A JSON object or a CSV row may have
//! gained fields at its end.
//!
//! Never change a recorded field, status or seed: programs depend on them.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use regex_lite::{Regex, escape};

use crate::support::{Sandbox, root};

/// The lines that `command` may print where the release printed `recorded`.
fn pattern(command: &str, recorded: &str) -> Regex {
    let line = escape(recorded);
    let (line, text) = if command.contains("--format json") {
        (line.replace(r"\}", r#"(,".*)?\}"#), r#""([^"\\]|\\.)*""#)
    } else if command.contains("--format csv") {
        (line + "(,.*)?", r#"("([^"]|"")*"|[^,"]+)"#)
    } else {
        (line, ".+")
    };
    let number = r"\d+(\.\d+)?(e-?\d+)?";
    let number_or_null = format!("({number}|null|)");
    let types = [
        ("<text>", text),
        ("<integer>", r"\d+"),
        ("<number>", number),
        ("<optional>", &number_or_null),
    ];
    let line = types.iter().fold(line, |line, (name, pattern)| line.replace(name, pattern));
    Regex::new(&format!("^{line}$")).unwrap()
}

/// Runs a transcript's commands in order, in one new folder, and reports all that differ.
fn replay(name: &str) {
    let (sandbox, data) = (Sandbox::new(), root().join("solver/tests/release"));
    symlink(&data, sandbox.path("release")).unwrap();
    symlink(root().join("data/puzzles"), sandbox.path("puzzles")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_patdb")).parent().unwrap().display();
    let path = format!("{binaries}:{}:{}", data.display(), std::env::var("PATH").unwrap());

    let transcript = fs::read_to_string(data.join(name)).unwrap();
    let entries: Vec<_> = transcript.split("\n$ ").skip(1).collect();
    assert!(!entries.is_empty());
    let mut differences = Vec::new();
    for entry in entries {
        let mut lines = entry.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let (command, recorded) = (lines.next().unwrap(), lines.collect::<Vec<_>>());
        let script = format!("{command} || echo \"[exit $?]\"");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(sandbox.path("")).stdin(Stdio::null());
        let output = shell.env("PATH", &path).env("PATDB_TABLES", "tables").output().unwrap();
        let [printed, notes] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
        let agrees = |(line, recorded)| pattern(command, recorded).is_match(line);
        if printed.lines().count() != recorded.len()
            || !printed.lines().zip(recorded.iter().copied()).all(agrees)
        {
            let recorded = recorded.join("\n");
            differences.push(format!("$ {command}\n{recorded}\n-- but now:\n{printed}{notes}"));
        }
    }
    assert!(differences.is_empty(), "{name}:\n{}", differences.join("\n"));
}

#[test]
fn json_and_csv_begin_with_the_released_fields() {
    replay("fields.txt");
}

#[test]
fn exit_statuses_are_the_released_ones() {
    replay("statuses.txt");
}

#[test]
fn seeds_give_the_released_instances() {
    replay("seeds.txt");
}

#[test]
fn node_counts_keep_their_signature() {
    replay("nodes.txt");
}

#[test]
fn the_cubes_table_of_slices_is_the_released_one() {
    replay("slices.txt");
}

#[test]
fn the_small_two_phase_tables_keep_their_bytes() {
    replay("two-phase.txt");
}

#[test]
fn a_stored_perimeter_keeps_its_bytes() {
    replay("perimeter.txt");
}

#[test]
#[ignore = "builds and proves the cube's tables, which takes half a minute"]
fn the_cubes_h48_table_is_the_released_one() {
    replay("h48.txt");
}

#[test]
fn only_fields_at_the_end_may_be_added() {
    let json = pattern("--format json", r#"{"a":<integer>,"b":<text>}"#);
    assert!(json.is_match(r#"{"a":1,"b":"x\"y"}"#) && json.is_match(r#"{"a":1,"b":"","c":[]}"#));
    for changed in [r#"{"a":1.5,"b":""}"#, r#"{"a":1,"b":null}"#, r#"{"a":1,"c":2,"b":""}"#] {
        assert!(!json.is_match(changed), "{changed}");
    }
    let csv = pattern("--format csv", "1,,<text>");
    assert!(csv.is_match(r#"1,,"x,y",2"#) && !csv.is_match("1,2,,x") && !csv.is_match("1,,"));
}
