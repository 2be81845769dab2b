//! `patdb tables`.

use std::path::{Path, PathBuf};

use patdb_generator::{Assurance, Header};
use serde_json::{Value, json};

use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows, aligned};
use crate::compare::grouped;
use crate::error::{Error, Result};
use crate::input::printable;
use crate::puzzles::Engine;
use crate::puzzles::registry::{self, Job, Variant};
use crate::{Size, Store, Table, TableError};

/// List, inspect, verify or remove tables
#[derive(Debug, clap::Subcommand)]
#[command(after_help = "Example:\n  patdb tables verify --prove")]
pub(crate) enum Tables {
    /// List the tables in the folder
    #[command(after_help = "Example:\n  patdb tables list")]
    List,
    /// Check one table, and show its header and its entries at each value
    #[command(after_help = "Example:\n  patdb tables info rotation.patdb")]
    Info { file: PathBuf },
    /// Check every byte of tables against their checksums
    #[command(after_help = "Example:\n  patdb tables verify --prove")]
    Verify {
        /// The tables [default: all in the folder]
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Also check the entries against the puzzle's moves
        #[arg(long)]
        prove: bool,
    },
    /// Delete tables, and nothing that is not one
    #[command(after_help = "Example:\n  patdb tables remove --puzzle cube")]
    Remove(Selection),
}

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Selection {
    /// These files
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder's tables for this puzzle
    #[arg(long)]
    puzzle: Option<String>,
    /// All the tables in the folder
    #[arg(long)]
    all: bool,
}

impl Tables {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let store = context.store()?;
        match self {
            Self::List => list(&store, context),
            Self::Info { file } => info(file, &store, context),
            Self::Verify { files, prove } if files.is_empty() => {
                verify(&all_files(&store, context)?, *prove, &store, context)
            }
            Self::Verify { files, prove } => verify(files, *prove, &store, context),
            Self::Remove(selection) => remove(selection, &store, context),
        }
    }
}

/// Tables as `generate`, `list` and `info` print them.
#[derive(Default)]
pub(super) struct Listing {
    objects: Vec<Value>,
    rows: Vec<Vec<String>>,
}

impl Listing {
    pub(super) fn add(&mut self, path: &Path, header: &Header, store: &Store) {
        let (table, path) = (header.blueprint(), path.display().to_string());
        self.objects.push(json!({
            "path": path,
            "puzzle": table.puzzle,
            "pattern": table.pattern,
            "entries": table.entries,
            "bytes": table.bytes,
            "counts": header.counts(),
            "scheme": table.scheme,
            "encoding": table.encoding,
            "build_seconds": store.build_time(table).map(|time| time.as_secs_f64()),
        }));
        let (entries, size) = (grouped(table.entries), Size(table.bytes).to_string());
        self.rows.push(vec![table.puzzle.clone(), table.pattern.clone(), entries, size, path]);
    }

    pub(super) fn render(mut self, format: Format) -> String {
        const FIELDS: [&str; 9] = [
            "path",
            "puzzle",
            "pattern",
            "entries",
            "bytes",
            "counts",
            "scheme",
            "encoding",
            "build_seconds",
        ];
        match format {
            Format::Text if self.rows.is_empty() => String::new(),
            Format::Text => {
                let header = ["puzzle", "pattern", "entries", "size", "path"];
                self.rows.insert(0, header.map(str::to_owned).to_vec());
                aligned(&self.rows, [2, 3])
            }
            _ => Rows::new(format, &FIELDS).all(self.objects),
        }
    }
}

fn all_files(store: &Store, context: &Context) -> Result<Vec<PathBuf>> {
    let files = store.files()?;
    if let Some(folder) = store.folder().filter(|_| files.is_empty()) {
        context.console.note(&format!("there are no tables in {}", folder.display()));
    }
    Ok(files)
}

fn list(store: &Store, context: &Context) -> Result<Exit> {
    let (mut listing, mut exit) = (Listing::default(), Exit::Done);
    for path in all_files(store, context)? {
        match Header::read(&path) {
            Ok(header) => listing.add(&path, &header, store),
            Err(error) => exit = Exit::report(&error.into(), &context.console),
        }
    }
    context.console.print(&listing.render(context.format))?;
    Ok(exit)
}

fn info(path: &Path, store: &Store, context: &Context) -> Result<Exit> {
    let (table, mut listing) = (Table::open(path)?, Listing::default());
    listing.add(path, table.header(), store);
    let mut text = listing.render(context.format);
    if context.format == Format::Text {
        let (scheme, encoding) = (&table.blueprint().scheme, &table.blueprint().encoding);
        text += &printable(&format!("index scheme {scheme}, encoding {encoding}"));
        text += "\n";
        if let Some(counts) = table.header().counts() {
            let levels = || counts.iter().enumerate();
            let mut rows = vec![vec!["value".to_owned(), "entries".to_owned()]];
            rows.extend(levels().map(|(value, &count)| vec![value.to_string(), grouped(count)]));
            let sum: f64 = levels().map(|(value, &count)| value as f64 * count as f64).sum();
            let mean = sum / counts.iter().sum::<u64>().max(1) as f64;
            rows.push(vec!["mean".to_owned(), format!("{mean:.4}")]);
            text.extend(["\n", &aligned(&rows, [0, 1])]);
        }
    }
    context.console.print(&text)?;
    Ok(Exit::Done)
}

fn verify(files: &[PathBuf], prove: bool, store: &Store, context: &Context) -> Result<Exit> {
    let rows = Rows::new(context.format, &["path", "status", "error", "checked"]);
    context.console.print(&rows.header())?;
    let mut exit = Exit::Done;
    for path in files {
        let (status, checked, error) = match examine(path, prove, store) {
            (_, Err(TableError::Cancelled)) => return Err(TableError::Cancelled.into()),
            (_, Ok(None)) => ("intact", None, None),
            (_, Ok(Some(Assurance::Proved))) => ("proved", None, None),
            (_, Ok(Some(Assurance::Checked(extent)))) => ("checked", Some(extent), None),
            (false, Err(error)) => ("damaged", None, Some(error.to_string())),
            (true, Err(error)) => {
                let status =
                    if matches!(error, TableError::Disproved(_)) { "damaged" } else { "intact" };
                (status, None, Some(format!("{}: {error}", path.display())))
            }
        };
        let (path, mut text) = (path.display().to_string(), String::new());
        if context.format == Format::Text {
            let extent = checked.map_or(String::new(), |extent| format!(" ({extent})"));
            text = format!("{status:<8} {}{extent}\n", printable(&path));
        } else {
            let object =
                json!({ "path": path, "status": status, "error": error, "checked": checked });
            rows.write(&object, &mut text);
        }
        context.console.print(&text)?;
        if let Some(error) = error {
            context.console.error(&error);
            exit = Exit::Fault;
        }
    }
    Ok(exit)
}

/// Whether the file opened, and how far its entries were then shown to be right.
fn examine(
    path: &Path,
    prove: bool,
    store: &Store,
) -> (bool, Result<Option<Assurance>, TableError>) {
    let _task = store.monitor().task(&format!("verifying {}", path.display()));
    let table = match store.monitor().check().and_then(|()| Table::open(path)) {
        Ok(table) => table,
        Err(error) => return (false, Err(error)),
    };
    let unknown =
        || TableError::Unsupported("its recipe is not one that this patdb can prove".into());
    let proof = || registry::rebuild(table.blueprint()).ok_or_else(unknown)?.prove(&table, store);
    (true, prove.then(proof).transpose())
}

fn remove(selection: &Selection, store: &Store, context: &Context) -> Result<Exit> {
    struct Name;

    impl Job for Name {
        type Output = String;

        fn run<P: Engine>(&mut self, puzzle: P) -> Result<String> {
            Ok(puzzle.name())
        }
    }

    let mut files = selection.files.clone();
    let is_by_name = !files.is_empty();
    if !is_by_name {
        store.sweep();
        files = all_files(store, context)?;
    }
    if let Some(puzzle) = &selection.puzzle {
        let name = registry::open(puzzle, &Variant::default(), &mut Name)?;
        files.retain(|path| match Header::read(path) {
            Ok(header) => header.blueprint().puzzle == name,
            Err(error) => {
                context.console.note(&format!("{error}; its puzzle is unknown, so it stays"));
                false
            }
        });
    }
    let mut exit = Exit::Done;
    for path in files {
        match store.remove(&path) {
            Ok(()) => context.console.note(&format!("removed {}", path.display())),
            Err(TableError::Unsupported(reason)) if !is_by_name => context.console.note(&reason),
            Err(error) => exit = exit.max(Exit::report(&Error::from(error), &context.console)),
        }
    }
    Ok(exit)
}
