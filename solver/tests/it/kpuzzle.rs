//! KPuzzle JSON: definitions, and patterns as states.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, cases, column};

fn definition() -> Value {
    json!({
        "name": "t",
        "orbits": [{"orbitName": "A", "numPieces": 3, "numOrientations": 3}],
        "defaultPattern": {"A": {"pieces": [0, 1, 2], "orientation": [0, 0, 0], "orientationMod": [1, 0, 0]}},
        "moves": {
            "M": {"A": {"permutation": [1, 2, 0], "orientationDelta": [1, 2, 1]}},
            "N": {"A": {"permutation": [1, 0, 2], "orientationDelta": [0, 0, 0]}},
        },
        "derivedMoves": {"P": "[N: Q]", "Q": "M N", "W": "M'"},
    })
}

fn state(sandbox: &Sandbox, file: &str, moves: &str, start: Option<&Value>) -> Value {
    let start = start.map(|pattern| format!("--state={pattern}"));
    let arguments: Vec<_> = ["apply", file, moves].into_iter().chain(start.as_deref()).collect();
    sandbox.json(&arguments, "")[0]["state"].clone()
}

#[test]
fn moves_and_patterns_agree_with_cubing_js() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("t.json", definition().to_string());
    for (moves, pieces, orientation, moduli) in [
        ("M", [1, 2, 0], [1, 2, 0], [0, 0, 1]),
        ("M10", [1, 2, 0], [1, 2, 0], [0, 0, 1]),
        ("M'", [2, 0, 1], [2, 0, 1], [0, 1, 0]),
        ("Q", [2, 1, 0], [2, 1, 0], [0, 0, 1]),
        ("N M", [0, 2, 1], [0, 2, 1], [1, 0, 0]),
        ("P", [0, 2, 1], [0, 2, 1], [1, 0, 0]),
    ] {
        let pattern =
            json!({"A": {"pieces": pieces, "orientation": orientation, "orientationMod": moduli}});
        assert_eq!(
            state(&sandbox, &file, "", Some(&pattern)),
            state(&sandbox, &file, moves, None),
            "{moves}"
        );
    }
}

#[test]
fn a_pattern_is_read_bare_wrapped_listed_and_as_a_goal() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("t.json", serde_json::to_string_pretty(&definition()).unwrap());
    let pattern = json!({"A": {"pieces": [1, 0, 2], "orientation": [0, 0, 0]}});
    let forms = [
        serde_json::to_string_pretty(&pattern).unwrap(),
        json!({"experimentalPuzzleName": "t", "patternData": pattern}).to_string(),
        json!([{"name": "a", "state": pattern}, {"name": "b", "pattern": pattern}]).to_string(),
    ];
    assert_eq!(
        column(&sandbox.json(&["solve", &file], forms.join("\n")), "solution"),
        json!(["N", "N", "N", "N"])
    );
    let to_goal =
        sandbox.json(&["solve", &file, "--goal", &pattern.to_string(), "--state", "N N"], "");
    assert_eq!(to_goal[0]["solution"], "N");
    for (pattern, reason) in [
        (json!({"B": {"pieces": [0], "orientation": [0]}}), "no orbit `B`"),
        (json!({"A": {"pieces": [1, 1, 2], "orientation": [0, 0, 0]}}), "repeated or missing"),
        (json!({"A": {"pieces": [0, 1, 2], "orientation": [0, 3, 0]}}), "orientation has 3"),
        (
            json!({"A": {"pieces": [0, 1, 2], "orientation": [0, 0, 0], "orientationMod": [1, 1, 0]}}),
            "piece 1 of orbit A",
        ),
    ] {
        sandbox.run(&["solve", &file], pattern.to_string()).exits(2).says(reason);
    }
}

#[test]
fn duplicates_are_searched_only_if_named_and_tables_are_proved() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("t.json", definition().to_string());
    sandbox.run(&["generate", &file], "").exits(0).says("searching M,N,Q,P;");
    sandbox.run(&["solve", &file, "--moves", "W", "--state", "M"], "").exits(0).says("W (1 move)");
    sandbox.run(&["tables", "verify", "--prove"], "").exits(0).says("proved");
}

#[test]
fn what_cannot_be_represented_is_refused_by_name() {
    let sandbox = Sandbox::new();
    for (place, value, reason) in [
        ("/defaultPattern/A/orientationMod/1", json!(2), "orientationMod 2 is not supported"),
        ("/orbits/0/numPieces", json!(256), "orbit A may have 1 to 255 pieces"),
        ("/orbits/0/orbitName", json!("A B"), "`A B` is not a name"),
        ("/moves/N/A/permutation/0", json!(0), "move N: orbit A: permutation has a number twice"),
        ("/moves/N/A/orientationDelta", json!([0]), "orientationDelta has 1 numbers"),
        ("/moves/N", json!({}), "move N: orbit A is missing"),
        ("/derivedMoves/W", json!("W"), "derived move W"),
        ("", json!({"orbits": {}}), "no KPuzzle definition"),
    ] {
        let mut changed = definition();
        *changed.pointer_mut(place).unwrap() = value;
        sandbox
            .run(&["census", &sandbox.write("t.json", changed.to_string())], "")
            .exits(2)
            .says(reason);
    }
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_kpuzzle_vectors_match() {
    let (sandbox, folder) = (Sandbox::new(), cases().join("kpuzzle"));
    for line in fs::read_to_string(folder.join("vectors.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let file = folder.join(case["puzzle"].as_str().unwrap()).display().to_string();
        let moved = state(&sandbox, &file, case["scramble"].as_str().unwrap(), None);
        assert_eq!(state(&sandbox, &file, "", Some(&case["pattern"])), moved, "{line}");
    }
}
