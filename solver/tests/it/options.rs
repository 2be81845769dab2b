//! Every option against every puzzle, command and method: each is honoured or refused.
//!
//! The options, commands and methods are taken from `--help`, so a new one fails here until it has
//! its place in the tables.

use std::collections::BTreeSet;
use std::{fs, thread};

use regex_lite::Regex;

use crate::support::{Run, Sandbox, root};

const PLACEHOLDERS: [&str; 7] = ["PUZZLE", "STATE", "OTHER", "TURNS", "SPEC", "WEAKER", "PIECES"];

/// A name for the tables below, and what the placeholders stand for. `TURNS` solve just the `PIECES`.
#[rustfmt::skip]
const PUZZLES: [(&str, [&str; 7]); 7] = [
    ("rotation", ["rotation", "111132323132231222312133", "111111112222222233333333", "A", "pdb(4-19)", "pdb(6)", "6"]),
    ("cube", ["cube", "R2 U", "F", "U' R2 F2", "pdb(UR,BR)", "pdb(UR)", "UR,BR"]),
    ("tiles", ["8-puzzle", "123405786", "123456708", "R", "pdb(5-8)", "pdb(5)", "5"]),
    ("tws", ["data/puzzles/2x2x2.tws", "F R2 U", "F", "U' R2", "pdb(CORNER:3-4)", "pdb(CORNER:3)", "CORNER:3-4"]),
    ("twisty", ["2x2x2", "F R2 U", "F", "U' R2", "pdb(CORNER:3-4)", "pdb(CORNER:3)", "CORNER:3-4"]),
    ("reversals", ["pancake:6", "4 1 2 3 5 6", "2 1 3 4 5 6", "4 3", "pdb(2-5)", "pdb(6)", "2"]),
    ("hanoi", ["hanoi:4", "1 3 4 4", "1 1 4 4", "1>2", "pdb(1-3)", "pdb(4)", "2"]),
];

const TABLE: &str = "state,other\nSTATE,OTHER\nSTATE,OTHER";

/// Each command or method, with arguments that make it run, and its standard input.
#[rustfmt::skip]
const COMMANDS: [(&str, &str, &str); 16] = [
    ("optimal", "solve PUZZLE --method=optimal --heuristic=SPEC --format=json", TABLE),
    ("bfs", "solve PUZZLE --method=bfs --format=json", TABLE),
    ("corners-first", "solve PUZZLE --method=corners-first --format=json", TABLE),
    ("compare", "compare PUZZLE --heuristic=SPEC --random=2 --depth=3 --seed=1 --per=instance --format=json", ""),
    ("eval", "eval PUZZLE --heuristic=SPEC --format=json", TABLE),
    ("apply", "apply PUZZLE TURNS --state=STATE --format=json", ""),
    ("scramble", "scramble PUZZLE --depth=3 --seed=1 --format=json", ""),
    ("census", "census PUZZLE --max-depth=4 --format=json", ""),
    ("play", "play PUZZLE --state=STATE", "TURNS"),
    ("generate", "generate PUZZLE --heuristic=SPEC --format=json", ""),
    ("heuristics", "heuristics PUZZLE --format=json", ""),
    ("astar", "solve PUZZLE --method=astar --heuristic=SPEC --format=json", TABLE),
    ("bidirectional", "solve PUZZLE --method=bidirectional --format=json", TABLE),
    ("check", "check PUZZLE --heuristic=SPEC --format=json", "state,other,h\nSTATE,OTHER,0"),
    ("tune", "tune PUZZLE - --memory=1M --timeout=0 --seed=1 --format=json", TABLE),
    ("fast", "solve PUZZLE --method=fast --format=json", TABLE),
];

/// An option with a value, and the flag that it displaces, if any. Then where it is refused, and
/// where it is accepted but cannot show in so small a run, and other tests watch it. Everywhere else it must change the result.
/// A place is a puzzle, a command, `puzzle:command`, or `*`.
#[rustfmt::skip]
const OPTIONS: [(&str, &str, &str); 39] = [
    ("--all", "corners-first fast", ""),
    ("--answers=FOLDER/answers.txt", "", ""),
    ("--as=moves", "rotation", ""),
    ("--auf", "rotation tiles tws twisty reversals hanoi corners-first", "bfs bidirectional eval apply play generate heuristics check"),
    ("--column=other", "compare play", ""),
    ("--count=2", "", ""),
    ("--depth=2", "", ""),
    ("--force", "", "*"),
    ("--format=csv", "play", ""),
    ("--goal=GOAL", "rotation reversals hanoi corners-first", "heuristics cube:census tws:census twisty:census cube:generate tws:generate twisty:generate cube:compare tws:compare twisty:compare cube:eval tws:eval"),
    ("--hardest --depth", "cube", ""),
    ("--heuristic=WEAKER", "bfs bidirectional corners-first cube:fast", "check"),
    ("--layout=net", "rotation tiles tws twisty reversals hanoi", "astar bidirectional check tune optimal bfs corners-first fast compare eval census play generate heuristics"),
    ("--max-depth=1", "corners-first", ""),
    ("--max-nodes=1", "corners-first", "tiles:check"),
    ("--memory=1B", "optimal astar check compare eval scramble generate", "corners-first apply play rotation:census cube:fast reversals:fast"),
    ("--metric=quarter", "rotation tiles reversals hanoi corners-first", "tws:heuristics twisty:heuristics"),
    ("--moves=R,U2", "rotation tiles reversals hanoi corners-first apply tune", ""),
    ("--neutral", "rotation tiles tws twisty reversals hanoi corners-first", "*"),
    ("--only=PIECES", "rotation tiles reversals hanoi corners-first twisty:census twisty:bidirectional", "tws:eval cube:eval"),
    ("--pathmax", "", "*"),
    ("--per=iteration", "", ""),
    ("--plots=FOLDER/plots", "", "*"),
    ("--quiet", "", "*"),
    ("--random=3", "", ""),
    ("--report=FOLDER/report.html", "", "*"),
    ("--seed=2 --state", "", "tune"),
    ("--sequences=FOLDER/sequences.txt", "rotation tiles tws twisty reversals hanoi astar bidirectional check tune optimal bfs fast compare eval apply scramble census generate heuristics", "corners-first play"),
    ("--shard=2/2", "", ""),
    ("--show --format", "", ""),
    ("--slack=1", "*", ""),
    ("--solutions=1", "astar bfs bidirectional corners-first fast", ""),
    ("--step=eo", "rotation tiles tws twisty reversals hanoi corners-first optimal astar compare eval generate check", ""),
    ("--state=OTHER", "check compare tune", ""),
    ("--tables=FOLDER/other", "", "astar bidirectional check tune optimal bfs corners-first fast compare eval apply scramble census play heuristics"),
    ("--threads=1", "", "*"),
    ("--timeout=0", "corners-first", "optimal astar check tune compare fast"),
    ("--weight=3", "bfs bidirectional corners-first fast", ""),
    ("--method=bfs --heuristic", "", "bfs"),
];

fn flag(argument: &str) -> &str {
    argument.split(['=', ' ']).next().unwrap()
}

fn help(sandbox: &Sandbox, command: &str) -> String {
    sandbox.run(&[command, "--help"], "").stdout
}

fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
}

fn flags(sandbox: &Sandbox, line: &str) -> BTreeSet<String> {
    let mut flags = found(r"(?m)^ {2,6}(?:-., )?(--[a-z-]+)", &help(sandbox, flag(line)));
    flags.remove("--help");
    flags
}

#[test]
fn the_tables_have_every_command_method_and_option() {
    let sandbox = Sandbox::new();
    let mut commands = found(r"(?m)^  ([a-z]+)  ", &sandbox.run(&["--help"], "").stdout);
    commands.retain(|name| !["help", "tables", "completions"].contains(&&**name));
    assert_eq!(commands, COMMANDS.iter().map(|(_, line, _)| flag(line).to_owned()).collect());
    assert!(
        patdb::Method::ALL.iter().all(|it| COMMANDS.iter().any(|(name, ..)| *name == it.name()))
    );
    let offered = COMMANDS.iter().flat_map(|(_, line, _)| flags(&sandbox, line));
    let listed = OPTIONS.iter().map(|(option, ..)| flag(option).to_owned());
    assert_eq!(offered.collect::<BTreeSet<_>>(), listed.collect());
    let puzzles = "rotation, cube, 2x2x2, skewb, pyraminx, tiles:WxH (or 8-puzzle, 15-puzzle, 24-puzzle, 35-puzzle, …), pancake:N, burnt-pancake:N, topspin:N, hanoi:N, or the path of a .tws or KPuzzle .json file";
    assert_eq!(patdb::Toolkit::PUZZLES, puzzles, "add the new puzzle to the table");
}

/// The status and the output, without the times.
fn result(run: &Run) -> (Option<i32>, String) {
    let times = Regex::new(r#"seconds":[^,}]*"#).unwrap();
    (run.code, times.replace_all(&run.stdout, "").into_owned())
}

fn check(place: usize) {
    let (sandbox, (puzzle, values), mut faults) = (Sandbox::new(), PUZZLES[place], Vec::new());
    let sequences = root().join("solver/src/puzzles/cube/corners_first/sequences.txt");
    sandbox.write("sequences.txt", fs::read_to_string(sequences).unwrap().replace("lift", "raise"));
    sandbox.write("answers.txt", "unsolvable\n");
    let folder = sandbox.path("").display().to_string();
    let goal = match puzzle {
        "tiles" => "123450786",
        "cube" => "F2",
        _ => "F",
    };
    let fill = |text: &str| {
        let pairs =
            PLACEHOLDERS.into_iter().zip(values).chain([("FOLDER", &*folder), ("GOAL", goal)]);
        pairs.fold(text.to_owned(), |text, (placeholder, value)| text.replace(placeholder, value))
    };
    for (command, line, input) in COMMANDS {
        let run = |left_out: &[&str], added: Option<&str>| {
            let words = line.split(' ').filter(|word| !left_out.contains(&flag(word))).chain(added);
            let words: Vec<_> = words.map(fill).collect();
            sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>(), fill(input))
        };
        if command == "heuristics" {
            // It says which tables are built, and the commands before it have built some.
            for folder in ["tables", "other"] {
                fs::remove_dir_all(sandbox.path(folder)).unwrap();
            }
        }
        if command == "corners-first" && puzzle != "cube" {
            run(&[], None).exits(2).says("no method corners-first");
            continue;
        }
        let is_among = |places: &str| {
            places
                .split(' ')
                .any(|it| ["*", puzzle, command, &format!("{puzzle}:{command}")].contains(&it))
        };
        let (offered, usual) = (flags(&sandbox, line), result(run(&[], None).exits(0)));
        for (entry, refused, unseen) in
            OPTIONS.into_iter().filter(|it| offered.contains(flag(it.0)))
        {
            let (option, displaced) = entry.split_once(' ').unwrap_or((entry, ""));
            let with = run(&[flag(option), displaced], Some(option));
            // Where the format was displaced, so it must be for the comparison.
            let without = if displaced == "--format" {
                result(&run(&[displaced], None))
            } else {
                usual.clone()
            };
            let is_right = match with.code {
                Some(2) => is_among(refused),
                Some(0 | 1 | 4) => {
                    !is_among(refused) && is_among(unseen) == (result(&with) == without)
                }
                _ => false,
            };
            if !is_right {
                faults.push(format!(
                    "{puzzle}:{command} {option} gave {:?} {}",
                    with.code, with.stderr
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_option_is_honoured_or_refused() {
    thread::scope(|scope| {
        for place in 0..PUZZLES.len() {
            scope.spawn(move || check(place));
        }
    });
}
