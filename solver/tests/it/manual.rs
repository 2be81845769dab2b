//! Runs the `console` blocks of the README and the docs, and checks the manual's links.
//!
//! A `$` line is a command, and the lines after it are its standard output. `…` stands for
//! anything: within a line, or alone for any number of lines.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex_lite::{Regex, escape};

use crate::support::{Run, Sandbox, root};

/// The other pages' examples build tables that are too large for a test.
const QUICK_PAGES: [&str; 10] = [
    "README.md",
    "docs/checking.md",
    "docs/classics.md",
    "docs/commands.md",
    "docs/comparing.md",
    "docs/cubers.md",
    "docs/fast.md",
    "docs/heuristics.md",
    "docs/rotation.md",
    "docs/tuning.md",
];

fn pattern(expected: &str) -> Regex {
    let line = |line: &str| {
        let words: Vec<_> =
            line.split_whitespace().map(|word| escape(word).replace('…', ".*")).collect();
        if line == "…" { "(?:.*\n)*".to_owned() } else { format!(" *{} *\n", words.join(" +")) }
    };
    Regex::new(&format!("^{}\n*$", expected.lines().map(line).collect::<String>())).unwrap()
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(root().join("data"), sandbox.path("data")).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_patdb")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    for page in QUICK_PAGES {
        let text = fs::read_to_string(root().join(page)).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", line])
                .current_dir(sandbox.path(""))
                .env("PATH", &path)
                .env("PATDB_TABLES", "tables");
            let run = Run::of(
                shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()),
                b"",
            );
            assert!(
                pattern(expected).is_match(&run.exits(0).stdout),
                "{page}: {line}\n{}",
                run.stdout
            );
        }
    }
}

/// The names by which a link can point at a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
        kept.to_lowercase().replace(' ', "-")
    };
    fs::read_to_string(page)
        .unwrap()
        .lines()
        .filter(|line| line.starts_with('#'))
        .map(anchor)
        .collect()
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        docs.filter(|path| path.extension().is_some_and(|end| end == "md")).collect();
    let (link, readme) =
        (Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap(), root().join("README.md"));
    for page in pages.iter().chain([&readme]) {
        for found in link.captures_iter(&fs::read_to_string(page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_anchor =
                found.get(2).is_none_or(|it| anchors(&target).contains(&it.as_str().to_owned()));
            assert!(target.exists() && has_anchor, "{}: {}", page.display(), &found[0]);
        }
    }
    let readme = fs::read_to_string(readme).unwrap();
    for name in pages.iter().map(|page| page.file_name().unwrap().display()) {
        assert!(readme.contains(&format!("(docs/{name})")), "{name}");
    }
}
