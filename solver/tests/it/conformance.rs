//! The cases with known answers, when `PATDB_CASES` names their folder. Those of the cube, the
//! tiles and `.tws` files are with those puzzles' tests.

use std::fs;

use regex_lite::Regex;
use serde_json::Value;

use crate::support::{Sandbox, cases, column};

#[test]
fn rotation_answers_match_byte_for_byte() {
    let Some(cases) = cases() else { return };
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
fn input_is_read_as_people_type_it() {
    let Some(cases) = cases() else { return };
    let sandbox = Sandbox::new();
    for line in fs::read_to_string(cases.join("inputs.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let own = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let arguments: Vec<_> = ["solve", "--format", "json"].into_iter().chain(own).collect();
        let run = sandbox.run(&arguments, case["input"].as_str().unwrap());
        assert_eq!(Value::from(run.code), case["exit"], "{case}\n{run:?}");
        if !case["lengths"].is_null() {
            assert_eq!(column(&run.json(), "length"), case["lengths"], "{case}\n{run:?}");
        }
        if let Some(says) = case["says"].as_str() {
            assert!(
                Regex::new(&format!("(?i){says}")).unwrap().is_match(&run.stderr),
                "{case}\n{run:?}"
            );
        }
    }
}
