//! Full disks, signals, closed pipes and oversized input, for every puzzle.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use rustix::pty::{self, OpenptFlags};
use serde_json::{Value, json};

use crate::rotation::EASY;
use crate::support::{Run, Sandbox, column, root};

/// A puzzle, a heuristic with one small table, and an instance that is two moves from solved.
const PUZZLES: [[&str; 3]; 4] = [
    ["rotation", "pdb", EASY],
    ["cube", "pdb(UF,UR,UB,UL,DF)", "R U"],
    ["15-puzzle", "pdb(11-15)", "1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15"],
    ["pancakes.tws", "pdb(P:1-8)", "F2 F9"],
];

/// A sandbox that holds the `.tws` puzzle.
fn sandbox() -> Sandbox {
    let flip = |count| {
        let row: Vec<_> = (1..=count).rev().chain(count + 1..=9).map(|n| n.to_string()).collect();
        format!("Move F{count}\nP\n{}\nEnd\n", row.join(" "))
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "pancakes.tws",
        format!("Set P 9 1\nSolved\nEnd\n{}", (2..=9).map(flip).collect::<String>()),
    );
    sandbox
}

/// Runs `patdb` in the sandbox, from a shell that first does `prelude`.
pub fn after(sandbox: &Sandbox, prelude: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{prelude}\nexec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_patdb")]);
    command.args(arguments).current_dir(sandbox.path("")).env("PATDB_TABLES", "tables");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn solve(sandbox: &Sandbox, prelude: &str, [puzzle, spec, _]: [&str; 3]) -> Command {
    after(sandbox, prelude, &["solve", puzzle, "-H", spec, "--format", "json"])
}

#[track_caller]
fn solves(command: &mut Command, [.., instance]: [&str; 3]) -> Run {
    let run = Run::of(command, instance.as_bytes());
    assert_eq!(column(&run.exits(0).json(), "length"), json!([2]));
    run
}

fn extensions(sandbox: &Sandbox) -> Vec<String> {
    let files = fs::read_dir(sandbox.path("tables")).into_iter().flatten();
    let mut found: Vec<_> =
        files.map(|file| file.unwrap().path().extension().unwrap().display().to_string()).collect();
    found.sort();
    found
}

pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

pub fn first_line(stream: impl Read, wanted: &str) -> String {
    BufReader::new(stream).lines().map(Result::unwrap).find(|line| line.contains(wanted)).unwrap()
}

#[test]
fn no_room_for_the_table_or_the_answers_is_a_fault() {
    for case in PUZZLES {
        let (sandbox, instance) = (sandbox(), case[2].as_bytes());
        Run::of(&mut solve(&sandbox, "ulimit -f 2", case), instance).exits(3).says("of disk space");
        assert_eq!(extensions(&sandbox), [""; 0]);
        if cfg!(target_os = "linux") {
            Run::of(&mut solve(&sandbox, "exec >/dev/full", case), instance)
                .exits(3)
                .says("No space");
        }
    }
}

#[test]
fn a_damaged_table_is_named_and_rebuilt() {
    for case in PUZZLES {
        let sandbox = sandbox();
        solves(&mut solve(&sandbox, "", case), case);
        let path = sandbox.json(&["tables", "list"], "")[0]["path"].as_str().unwrap().to_owned();
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 4;
        fs::write(&path, bytes).unwrap();
        sandbox.run(&["tables", "verify"], "").exits(3).says(&format!("{path} is damaged"));
        solves(&mut solve(&sandbox, "", case), case).says("is damaged");
        assert_eq!(sandbox.json(&["tables", "verify"], "")[0]["status"], "intact");
    }
}

#[test]
fn verify_tells_damaged_from_missing_unreadable_and_newer() {
    let sandbox = Sandbox::new();
    let table = &sandbox.json(&["generate", "tiles:2x2"], "")[0];
    let good = fs::read(table["path"].as_str().unwrap()).unwrap();
    let changed = |name, at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 2;
        sandbox.write(name, bytes)
    };
    let files = [&changed("a", 40), "nope.patdb", "data", &changed("b", 8)];
    let run = sandbox.run(&[&["tables", "verify", "--format", "json"][..], &files].concat(), "");
    let statuses = column(&run.exits(3).json(), "status");
    assert_eq!(statuses, json!(["damaged", "missing", "unreadable", "newer"]));
}

#[test]
fn a_read_only_folder_serves_the_tables_that_are_there() {
    for case @ [puzzle, spec, instance] in PUZZLES {
        let sandbox = sandbox();
        solves(&mut solve(&sandbox, "", case), case);
        fs::copy(env!("CARGO_BIN_EXE_patdb"), sandbox.path("patdb")).unwrap();
        let set_mode = |name, mode| {
            fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
        };
        set_mode("", 0o755);
        set_mode("tables", 0o555);
        let as_reader = |spec: &str| {
            // A thread that forked while the copy was open keeps it busy for a moment.
            let prelude = "for _ in 1 2 3 4 5; do ./patdb -V >/dev/null && break; sleep 1; done; exec ./patdb \"$@\"";
            let mut command =
                after(&sandbox, prelude, &["solve", puzzle, "-H", spec, "--format", "json"]);
            // No permission binds root.
            if sandbox.path("").metadata().unwrap().uid() == 0 {
                command.uid(65534);
            }
            command
        };
        solves(&mut as_reader(spec), case);
        set_mode("tables", 0o755);
        sandbox.run(&["tables", "remove", "--all"], "").exits(0);
        set_mode("tables", 0o555);
        Run::of(&mut as_reader(spec), instance.as_bytes()).exits(3).says("Permission denied");
    }
}

#[test]
fn a_signal_during_a_build_leaves_no_partial_table() {
    for (case, name) in PUZZLES.into_iter().flat_map(|case| [(case, "INT"), (case, "KILL")]) {
        let sandbox = sandbox();
        let mut child = solve(&sandbox, "", case).spawn().unwrap();
        // The input stays open, so the process is there for the signal even if the build is over.
        let mut stdin = child.stdin.take().unwrap();
        writeln!(stdin, "{}", case[2]).unwrap();
        first_line(child.stderr.as_mut().unwrap(), "building");
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), (name == "INT").then_some(130));
        sandbox.run(&["tables", "verify"], "").exits(0);
        assert!(
            name == "KILL" || !extensions(&sandbox).iter().any(|e| e == "partial" || e == "lock")
        );
        Run::of(&mut after(&sandbox, "", &["generate", case[0], "-H", case[1], "--force"]), b"")
            .exits(0);
        assert_eq!(extensions(&sandbox), ["patdb", "seconds"]);
    }
}

#[test]
fn an_answer_is_out_before_a_slow_instance_or_a_wait_for_input() {
    for [puzzle, _, easy] in PUZZLES {
        let sandbox = sandbox();
        let hard =
            Run::of(&mut after(&sandbox, "", &["scramble", puzzle, "--seed", "1"]), b"").stdout;
        let mut child = solve(&sandbox, "", [puzzle, "zero", ""]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        write!(stdin, "{easy}\n{easy}\n{hard}").unwrap();
        let answer = first_line(child.stdout.as_mut().unwrap(), "\"index\":2");
        assert_eq!(serde_json::from_str::<Value>(&answer).unwrap()["length"], 2);
        signal(&child, "INT");
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn on_a_terminal_an_interrupt_stops_the_search_and_keeps_the_game() {
    let terminal = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&terminal).and_then(|()| pty::unlockpt(&terminal)).unwrap();
    let name = pty::ptsname(&terminal, []).unwrap().into_string().unwrap();
    let screen = File::options().read(true).write(true).open(name).unwrap();
    let (sandbox, mut terminal) = (sandbox(), File::from(terminal));
    let mut child = (sandbox.command(&[
        "play",
        "cube",
        "--moves",
        "R,U,F,L,D",
        "--seed",
        "1",
        "--memory",
        "1K",
    ]))
    .env("TERM", "xterm")
    .stdin(screen.try_clone().unwrap())
    .stdout(screen.try_clone().unwrap())
    .stderr(screen)
    .spawn()
    .unwrap();
    let (output, (sender, shown)) = (terminal.try_clone().unwrap(), mpsc::channel());
    let bytes = BufReader::new(output).bytes().map_while(Result::ok);
    thread::spawn(move || bytes.map(|byte| sender.send(byte)).all(|sent| sent.is_ok()));
    let wait_for = |wanted: &str| {
        let (mut seen, deadline) = (Vec::new(), Instant::now() + Duration::from_mins(1));
        while !seen.ends_with(wanted.as_bytes()) {
            let byte = shown.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            seen.push(byte.inspect_err(|_| signal(&child, "KILL")).expect(wanted));
        }
    };
    wait_for("> ");
    // As a terminal sends pasted lines.
    write!(terminal, "\x1b[200~undo\nsolve\x1b[201~\r").unwrap();
    wait_for("nothing to undo");
    wait_for("searching");
    signal(&child, "INT");
    wait_for("interrupted");
    wait_for("> ");
    // An accented letter, as a terminal that is set to Latin-1 sends it.
    terminal.write_all(b"\xe9\r").unwrap();
    wait_for("not UTF-8");
    wait_for("> ");
    write!(terminal, "help\rquit\r").unwrap();
    wait_for("take back the last line");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_closed_pipe_is_no_fault() {
    for [puzzle, _, easy] in PUZZLES {
        let sandbox = sandbox();
        let many = sandbox.write("many.txt", format!("{easy}\n").repeat(50_000));
        let endless = ["scramble", puzzle, "--count", "99999999999", "--quiet"];
        for arguments in [&["solve", puzzle, &many, "-H", "zero", "--quiet"][..], &endless] {
            let mut child = after(&sandbox, "", arguments).spawn().unwrap();
            first_line(child.stdout.take().unwrap(), "");
            let output = child.wait_with_output().unwrap();
            assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
        }
    }
}

#[test]
fn what_is_past_the_limits_is_refused_in_bounded_memory() {
    let sandbox = sandbox();
    let run = |arguments: &[&str], input: &[u8]| {
        Run::of(
            &mut after(&sandbox, "ulimit -v 1048576", &[arguments, &["--threads", "2"]].concat()),
            input,
        )
    };
    let (token, spec) =
        (vec![b'1'; 200_000_000], "max(".repeat(20_000) + "pdb" + &")".repeat(20_000));
    let brackets = "(".repeat(100_000) + "R" + &")".repeat(100_000);
    for [puzzle, ..] in PUZZLES {
        run(&["solve", puzzle], &token).exits(2).says("limit of 16 MiB");
        run(&["solve", puzzle], &token[..16_000_000]).exits(2);
        run(&["solve", puzzle], brackets.as_bytes()).exits(2);
        run(&["solve", puzzle], &brackets.as_bytes()[..100_000]).exits(2);
        run(&["solve", puzzle, "-H", &spec], b"").exits(2).says("32 levels");
    }
    let doubling = "[".repeat(60) + "R" + &",U]".repeat(60);
    run(&["solve", "cube"], doubling.as_bytes()).exits(2).says("limit");
    run(&["solve", "tiles:1000x1000"], b"").exits(2).says("100 in all");
    let too_large = run(&["generate", "24-puzzle", "-H", "pdb(1-14)"], b"");
    assert!(matches!(too_large.code, Some(2 | 3)), "{too_large:?}");
    run(&["generate", "cube", "--memory", "2G"], b"").exits(3).says("there is 1.0 GiB");
    let sample = root().join("data/rotation/sample.txt");
    run(&["solve", "rotation", sample.to_str().unwrap()], b"").exits(0);
}
