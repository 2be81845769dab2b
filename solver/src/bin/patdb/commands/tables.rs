//! `patdb tables`.

use std::path::{Path, PathBuf};

use patdb::text::{fields, grouped, printable};
use patdb::{Error, Settings, Size, Store, TableError, TableRecord, Toolkit, VerifyRecord};

use crate::output::{Format, aligned};
use crate::{Context, Exit, Result};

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
pub(super) fn listing(tables: Vec<TableRecord>, format: Format) -> String {
    if format != Format::Text || tables.is_empty() {
        return format.rows(tables);
    }
    let mut rows =
        vec![["puzzle", "pattern", "entries", "size", "path"].map(str::to_owned).to_vec()];
    for TableRecord { puzzle, pattern, entries, used_entries, bytes, path, .. } in tables {
        let entries = used_entries.unwrap_or(entries);
        rows.push(vec![puzzle, pattern, grouped(entries), Size(bytes).to_string(), path]);
    }
    aligned(&rows, [2, 3])
}

fn all_files(store: &Store, context: &Context) -> Result<Vec<PathBuf>> {
    let files = store.files()?;
    if let Some(folder) = store.folder().filter(|_| files.is_empty()) {
        context.console.note(&format!("there are no tables in {}", folder.display()));
    }
    Ok(files)
}

fn list(store: &Store, context: &Context) -> Result<Exit> {
    let (mut tables, mut exit) = (Vec::new(), Exit::Done);
    for path in all_files(store, context)? {
        match Toolkit::describe_table(store, &path, false) {
            Ok(table) => tables.push(table),
            Err(error) => exit = Exit::report(&error, &context.console),
        }
    }
    context.console.print(&listing(tables, context.format)).map(|()| exit)
}

fn info(path: &Path, store: &Store, context: &Context) -> Result<Exit> {
    let table = Toolkit::describe_table(store, path, true)?;
    let mut text = listing(vec![table.clone()], context.format);
    if context.format == Format::Text {
        text += &printable(&format!("index scheme {}, encoding {}", table.scheme, table.encoding));
        text += "\n";
        if let Some(counts) = table.counts {
            let levels = || counts.iter().enumerate();
            let mut rows = vec![vec!["value".to_owned(), "entries".to_owned()]];
            rows.extend(levels().map(|(value, &count)| vec![value.to_string(), grouped(count)]));
            let sum: f64 = levels().map(|(value, &count)| value as f64 * count as f64).sum();
            let mean = sum / counts.iter().sum::<u64>().max(1) as f64;
            rows.push(vec!["mean".to_owned(), format!("{mean:.4}")]);
            text.extend(["\n", &aligned(&rows, [0, 1])]);
        }
    }
    context.console.print(&text).map(|()| Exit::Done)
}

fn verify(files: &[PathBuf], prove: bool, store: &Store, context: &Context) -> Result<Exit> {
    let (console, mut exit) = (&context.console, Exit::Done);
    console.print(&context.format.header(&VerifyRecord::default()))?;
    for path in files {
        let record = Toolkit::verify_table(store, path, prove)?;
        console.print(&if context.format == Format::Text {
            let status = fields(&record)["status"].as_str().unwrap_or_default().to_owned();
            let extent = record.checked.map_or(String::new(), |extent| format!(" ({extent})"));
            format!("{status:<8} {}{extent}\n", printable(&record.path))
        } else {
            context.format.row(&record)
        })?;
        if let Some(error) = record.error {
            console.error(&error);
            exit = Exit::Fault;
        }
    }
    Ok(exit)
}

fn remove(selection: &Selection, store: &Store, context: &Context) -> Result<Exit> {
    let mut files = selection.files.clone();
    let is_by_name = !files.is_empty();
    if !is_by_name {
        store.sweep();
        files = all_files(store, context)?;
    }
    if let Some(puzzle) = &selection.puzzle {
        let mut settings = Settings::default();
        settings.store = Some(Store::in_memory());
        let name = Toolkit::open(puzzle, &settings)?.name();
        files.retain(|path| match Toolkit::describe_table(store, path, false) {
            Ok(table) => table.puzzle == name,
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
