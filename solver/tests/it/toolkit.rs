//! `Toolkit`, as a program uses it. A change that breaks this file breaks users' programs.

use std::io::Cursor;
use std::sync::{Arc, Mutex};

use patdb::{
    CompareOptions, Error, Event, Input, Integrity, Method, Monitor, Outcome, ScrambleOptions,
    Settings, SolveOptions, SolveRecord, Store, TableError, Toolkit,
};
use serde_json::Value;

use crate::support::Sandbox;

pub fn open(name: &str, choose: impl FnOnce(&mut Settings)) -> Toolkit {
    let mut settings = Settings::default();
    settings.store = Some(Store::in_memory());
    choose(&mut settings);
    Toolkit::open(name, &settings).unwrap()
}

fn text(lines: &str) -> Input {
    Input::stream("boards", Cursor::new(lines.to_owned()))
}

fn solve(toolkit: &Toolkit, input: Input, options: &SolveOptions) -> Vec<SolveRecord> {
    toolkit.solve(input, options).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn records_are_the_command_lines_rows() {
    let boards = "a: 111132323132231222312133\n1 2 3\nb: 123456789123456789123456\n";
    let mut options = SolveOptions::default();
    options.all = true;
    let records = solve(&open("rotation", |_| {}), text(boards), &options);
    let outcomes: Vec<_> = records.iter().map(|record| record.status).collect();
    assert_eq!(outcomes, [Outcome::Solved, Outcome::Invalid, Outcome::Unsolvable]);
    assert_eq!((records[0].digit(), &records[0].solutions()[0][..]), (Some(2), "AC"));

    let run = Sandbox::new().run(&["solve", "rotation", "--all", "--format", "json"], boards);
    let comparable = |mut row: Value| {
        row["seconds"] = row["seconds"].is_null().into();
        row.to_string().replace("standard input", "boards")
    };
    let rows = records.iter().map(|record| comparable(serde_json::to_value(record).unwrap()));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        run.json().into_iter().map(comparable).collect::<Vec<_>>()
    );
}

#[test]
fn moves_metric_and_only_are_honoured() {
    let length = |choose: fn(&mut Settings)| {
        let answers = solve(&open("cube", choose), Input::state("R2 U"), &SolveOptions::default());
        answers[0].length
    };
    assert_eq!(length(|_| {}), Some(2));
    assert_eq!(length(|it| it.metric = Some("quarter".to_owned())), Some(3));
    assert_eq!(length(|it| it.only = Some("DL".to_owned())), Some(0));
    assert_eq!(length(|it| it.moves = Some("F,U".to_owned())), None);
}

#[test]
fn a_position_follows_a_partial_goals_pieces_from_move_to_move() {
    let cube = open("cube", |it| (it.moves, it.only) = (Some("M,U".into()), Some("DF,DB".into())));
    let start = cube.apply(Some(Input::state("F2 U B2")), "").unwrap();
    let solution = start.solve(&SolveOptions::default()).unwrap().solution.unwrap();
    let mut position = start;
    for (next, left) in solution.split(' ').zip((0..solution.split(' ').count()).rev()) {
        position = position.after(next).unwrap();
        assert_eq!(position.solve(&SolveOptions::default()).unwrap().length, Some(left));
    }
    assert!(solution.contains('M') && position.record().solved);
}

#[test]
fn a_stream_goes_on_after_a_missing_file_and_ends_when_cancelled() {
    let (sandbox, monitor) = (Sandbox::new(), Monitor::default());
    let store = Store::in_memory().with_monitor(monitor.clone());
    let tiles = open("tiles:3x2", |it| it.store = Some(store));
    let file = sandbox.write("boards", "1 2 3 4 0 5\n".repeat(100));
    let input = Input::files([file.clone() + "?", file]).shard(2, 3).unwrap();
    let mut answers = tiles.solve(input, &SolveOptions::default()).unwrap().into_iter();
    assert!(matches!(answers.next(), Some(Err(Error::Invalid(_)))));
    assert_eq!(answers.next().unwrap().unwrap().index, 2);
    monitor.cancel();
    assert!(matches!(answers.next(), Some(Err(Error::Table(TableError::Cancelled)))));
    assert!(answers.next().is_none());
}

#[test]
fn every_other_command_has_its_method() {
    let (sandbox, notes) = (Sandbox::new(), Arc::new(Mutex::new(String::new())));
    let heard = Arc::clone(&notes);
    let store = Store::new(sandbox.path("tables")).with_monitor(Monitor::new(move |event| {
        if let Event::Note(note) = event {
            heard.lock().unwrap().push_str(note);
        }
    }));
    let tiles = open("tiles:3x2", |it| it.store = Some(store.clone()));
    assert_eq!(
        (&*tiles.name(), tiles.methods()),
        (
            "tiles:3x2",
            vec![
                Method::Optimal,
                Method::BreadthFirst,
                Method::Fast,
                Method::AStar,
                Method::Bidirectional
            ]
        )
    );

    let census = tiles.census(None, &mut |_| {}).unwrap();
    assert_eq!((census.counts.iter().sum::<u64>(), census.complete), (360, true));

    let mut scramble = ScrambleOptions::default();
    scramble.depth = Some(9);
    let state = tiles.scramble(&scramble).unwrap().next().unwrap().unwrap().state;
    assert!(notes.lock().unwrap().contains("the seed is"));
    let start = tiles.apply(Some(text(&state)), "").unwrap();
    assert!(start.hint().unwrap().unwrap().contains("9 moves"));
    let solution = start.solve(&SolveOptions::default()).unwrap().solution.unwrap();
    assert!(start.why_unsolvable().is_none() && start.after(&solution).unwrap().record().solved);
    let values = tiles.eval(text(&state), &["zero", "pdb"]).unwrap().into_iter().next().unwrap();
    assert_eq!(values.unwrap().iter().map(|it| it.h).collect::<Vec<_>>(), [Some(0), Some(9)]);

    let position = tiles.apply(None, "L").unwrap().after("U").unwrap();
    let moved = position.record();
    assert_eq!((&*moved.state, moved.solved, moved.length), ("1 0 3 4 2 5", false, 2));
    assert_eq!(position.draw(false).lines().count(), 2);

    let table = &tiles.generate(Some("pdb"), false).unwrap()[0];
    assert_eq!(*table, Toolkit::describe_table(&store, table.path.as_ref(), true).unwrap());
    let verified = Toolkit::verify_table(&store, table.path.as_ref(), true).unwrap();
    assert_eq!(verified.status, Integrity::Proved);
    assert!(tiles.heuristics().iter().any(|it| it.built && it.bytes == table.bytes));

    let mut compare = CompareOptions::default();
    compare.heuristics = vec!["manhattan".to_owned(), "pdb".to_owned()];
    let with_a_slip = || Some(text(&format!("{state}\n1 1 2 3 4 5\n")));
    assert!(matches!(tiles.compare(with_a_slip(), &compare, &mut Err), Err(Error::Invalid(_))));
    let comparison = tiles.compare(with_a_slip(), &compare, &mut |_| Ok(())).unwrap();
    let lengths: Vec<_> = comparison.per_instance().map(|it| it.length).collect();
    assert_eq!(lengths, [Some(9), None, Some(9), None]);
    assert_eq!(comparison.per_heuristic().last().unwrap().mean_h, Some(9.0));
    assert_eq!(comparison.per_iteration().last().unwrap().bound, 9);
}
