//! The cases with known answers, when `PATDB_CASES` names their folder. Those of the cube, the
//! tiles and `.tws` files are with those puzzles' tests.

use std::io::Write;
use std::time::Duration;
use std::{fs, thread};

use regex_lite::Regex;
use serde_json::Value;

use crate::support::{Run, Sandbox, cases, column};

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_rotation_answers_match_byte_for_byte() {
    let cases = cases();
    let sandbox = Sandbox::new();
    for name in ["sample", "textbook", "hardest", "uneven"] {
        let read = |extension| {
            fs::read_to_string(cases.join(format!("rotation/{name}.{extension}"))).unwrap()
        };
        for spec in ["pdb", "compress(pdb,3)"] {
            let run = sandbox.run(&["solve", "rotation", "-H", spec], read("in"));
            assert_eq!(
                run.exits(0).stdout.trim_end(),
                read("out").trim_end(),
                "{name} with {spec}"
            );
        }
    }
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_input_is_read_as_people_type_it() {
    check_inputs("inputs.jsonl");
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_input_is_read_in_the_forms_that_people_keep() {
    check_inputs("forms.jsonl");
}

/// Runs each line of a file. The README beside it explains the fields.
fn check_inputs(file: &str) {
    let sandbox = Sandbox::new();
    for line in fs::read_to_string(cases().join(file)).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let run = solve(&sandbox, &case);
        if case["or_refuse"] == true && run.code == Some(2) {
            assert!(run.stderr.contains("error: standard input, line"), "{case}\n{run:?}");
            continue;
        }
        assert_eq!(Value::from(run.code), case["exit"], "{case}\n{run:?}");
        if !case["lengths"].is_null() {
            assert_eq!(column(&run.json(), "length"), case["lengths"], "{case}\n{run:?}");
        }
        if let Some(says) = case["says"].as_str() {
            let says = Regex::new(&format!("(?i){says}")).unwrap();
            assert!(says.is_match(&run.stderr), "{case}\n{run:?}");
        }
    }
}

fn solve(sandbox: &Sandbox, case: &Value) -> Run {
    let mut command = sandbox.command(&["solve", "--format", "json"]);
    command.current_dir(cases());
    for word in case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()) {
        let file = case["files"][word].as_str().map(|text| sandbox.write(word, text));
        command.arg(file.as_deref().unwrap_or(word));
    }
    let input = case["input"].as_str().unwrap();
    let Some(delay) = case["line_delay"].as_f64() else {
        return Run::of(&mut command, input.as_bytes());
    };
    let mut child = command.spawn().unwrap();
    for line in input.split_inclusive('\n') {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        thread::sleep(Duration::from_secs_f64(delay));
    }
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { code: output.status.code(), stdout, stderr }
}
