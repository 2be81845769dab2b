//! Holds the library's imports to the one direction that `docs/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::support::root;

/// Each module, and those that it may name. Every module may use `error` and the generator.
const LAYERS: [(&str, &[&str]); 9] = [
    (
        "toolkit",
        &["puzzles", "compare", "solve", "survey", "model", "search", "heuristic", "input"],
    ),
    ("compare", &["solve", "survey", "model", "search", "heuristic", "input"]),
    ("solve", &["model", "search", "heuristic", "input"]),
    ("survey", &["model", "search", "heuristic", "input"]),
    ("puzzles", &["model", "search", "heuristic", "input"]),
    ("model", &["search", "heuristic", "input"]),
    ("heuristic", &["input"]),
    ("search", &[]),
    ("input", &[]),
];

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The Rust files below `path`, each with its code, less the comments and the tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    let name = path.file_stem().unwrap();
    if name == "tests" || name == "testing" {
        return Vec::new();
    } else if path.is_dir() {
        return entries(path).iter().flat_map(|path| sources(path)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
    vec![(path.to_owned(), code.join("\n"))]
}

/// The paths from the crate's root that a file names, whether by `crate::` or by `super::`.
fn imports(file: &Path, code: &str) -> Vec<Vec<String>> {
    let relative = file.strip_prefix(root().join("solver/src")).unwrap().with_extension("");
    let mut module: Vec<_> = relative.iter().map(|it| it.to_str().unwrap().to_owned()).collect();
    module.retain(|part| part != "mod");
    let path = Regex::new(r"\b(crate::|(?:super::)+)([\w:{]+)").unwrap();
    let resolve = |found: regex_lite::Captures<'_>| {
        let ups = if &found[1] == "crate::" { module.len() } else { found[1].len() / 7 };
        let rest = found[2].split("::").map(str::to_owned);
        module[..module.len() - ups].iter().cloned().chain(rest).collect()
    };
    path.captures_iter(code).map(resolve).collect()
}

#[test]
fn imports_run_one_way() {
    let mut checked = 0;
    for (layer, below) in LAYERS {
        for (file, code) in sources(&root().join("solver/src").join(layer)) {
            for path in imports(&file, &code) {
                let target = path[0].as_str();
                let is_allowed = [layer, "error"].contains(&target) || below.contains(&target);
                assert!(is_allowed, "{} imports {}", file.display(), path.join("::"));
                checked += 1;
            }
        }
    }
    assert!(checked > 500);
}

#[test]
fn a_puzzle_imports_no_other_but_the_general_engine() {
    let folders = entries(&root().join("solver/src/puzzles"));
    for folder in folders.iter().filter(|path| !path.ends_with("mod.rs")) {
        assert!(folder.is_dir(), "{} is no puzzle's folder", folder.display());
        for (file, code) in sources(folder) {
            for path in imports(&file, &code).iter().filter(|path| path[0] == "puzzles") {
                let is_allowed = folder.ends_with(&path[1]) || path[1] == "tws";
                assert!(is_allowed, "{} imports {}", file.display(), path.join("::"));
            }
        }
    }
}

#[test]
fn every_folder_is_a_layer_and_the_front_ends_use_nothing_hidden() {
    for folder in entries(&root().join("solver/src")).iter().filter(|path| path.is_dir()) {
        let is_layer = LAYERS.iter().any(|(layer, _)| folder.ends_with(layer));
        assert!(is_layer || folder.ends_with("bin"), "{}", folder.display());
    }
    let front_ends = ["solver/src/bin", "solver/python/src", "solver/web/wasm"];
    for (file, code) in front_ends.iter().flat_map(|folder| sources(&root().join(folder))) {
        assert!(
            !code.contains("patdb_generator") && !code.contains("#[path"),
            "{}",
            file.display()
        );
    }
}
