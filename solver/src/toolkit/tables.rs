//! `generate` and `tables`: building tables, and looking after their files.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use patdb_generator::{Abstraction, Assurance, Error as TableError, Header, Store, Table};
use serde::Serialize;

use super::{Method, Toolkit, registry, with_puzzle};
use crate::error::{Error, Result};
use crate::input::printable;
use crate::model::{Builtin, FinderPlan};

/// What a table's header says.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TableRecord {
    /// Its file. It is empty for a table that lives only in memory.
    pub path: String,
    /// The puzzle's name.
    pub puzzle: String,
    /// What the abstraction keeps.
    pub pattern: String,
    /// The number of entries, with any padding.
    pub entries: u64,
    /// The size of the entries, without the header.
    pub bytes: u64,
    /// The entries at each value, unless the encoding is lossy.
    pub counts: Option<Vec<u64>>,
    /// How states become indexes.
    pub scheme: String,
    /// How entries become bytes.
    pub encoding: String,
    /// How long it took to build, if that is known.
    pub build_seconds: Option<f64>,
    /// The entries that hold a distance, so without padding, unless the encoding is lossy.
    pub used_entries: Option<u64>,
}

impl TableRecord {
    fn new(path: &Path, header: &Header, store: &Store) -> Self {
        let table = header.blueprint().clone();
        Self {
            path: path.display().to_string(),
            build_seconds: store.build_time(&table).map(|time| time.as_secs_f64()),
            counts: header.counts().map(<[u64]>::to_vec),
            used_entries: header.counts().map(|counts| counts.iter().sum()),
            puzzle: table.puzzle,
            pattern: table.pattern,
            entries: table.entries,
            bytes: table.bytes,
            scheme: table.scheme,
            encoding: table.encoding,
        }
    }
}

/// How far a table's file is known to be right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Integrity {
    /// Every byte matches its checksum.
    Intact,
    /// So do they, and some of the entries were held to the puzzle's moves.
    Checked,
    /// Every entry was held to the puzzle's moves.
    Proved,
    /// Its bytes or its entries are wrong.
    #[default]
    Damaged,
    /// There is no such file.
    Missing,
    /// The system would not let it be read.
    Unreadable,
    /// It claims a later format than this release knows.
    Newer,
}

/// What checking a table's file found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct VerifyRecord {
    /// The file.
    pub path: String,
    /// How far it is known to be right.
    pub status: Integrity,
    /// What is wrong, or why it could not be proved.
    pub error: Option<String>,
    /// Which entries were checked, where not all were.
    pub checked: Option<String>,
}

impl Toolkit {
    /// Builds a heuristic's tables, by default those of `pdb`. A good table that is already there
    /// is kept, unless `force` is set.
    pub fn generate(&self, heuristic: Option<&str>, force: bool) -> Result<Vec<TableRecord>> {
        self.generate_for(Method::Optimal, heuristic, force)
    }

    /// As [`generate`](Self::generate), for the tables with which a method is fastest. For `fast`
    /// on the cube, those are its own.
    pub fn generate_for(
        &self,
        method: Method,
        heuristic: Option<&str>,
        force: bool,
    ) -> Result<Vec<TableRecord>> {
        self.require_method(method)?;
        let (name, abstractions) =
            with_puzzle!(&self.puzzle, puzzle => self.tables_for(puzzle, method, heuristic)?);
        if abstractions.is_empty() {
            self.store.monitor().note(&format!("{name} has no table to build"));
        }
        self.store.check_fit(&abstractions)?;
        self.store.sweep();
        self.solvers.clear();
        let mut records = Vec::new();
        for abstraction in abstractions {
            // Each table is unmapped before the next is built.
            let store = self.store.scoped();
            let table =
                if force { store.rebuild(&*abstraction) } else { store.table(&*abstraction) }?;
            let path = table.path().unwrap_or("".as_ref());
            records.push(TableRecord::new(path, table.header(), &store));
        }
        Ok(records)
    }

    /// The tables, and what they are the tables of.
    fn tables_for<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        method: Method,
        heuristic: Option<&str>,
    ) -> Result<(String, Vec<Arc<dyn Abstraction>>)> {
        if method.takes_heuristic(puzzle, heuristic)? {
            let plan = self.options(heuristic.or(Some("pdb"))).plan(&**puzzle, &self.store)?;
            let is_for_beams = method == Method::Fast && heuristic.is_none();
            let plan = is_for_beams.then(|| puzzle.part_for_beams(&plan)).flatten().unwrap_or(plan);
            return Ok((plan.spec.clone(), plan.tables(&**puzzle)));
        }
        let finders = if method == Method::Fast { puzzle.finders() } else { Vec::new() };
        let (finders, mut seen) = (FinderPlan::within(finders, self.memory()), HashSet::new());
        let tables = finders.into_iter().flat_map(|finder| finder.tables);
        let tables = tables.filter(|table| seen.insert(table.blueprint())).collect();
        Ok((format!("--method {}", method.name()), tables))
    }

    /// Describes any puzzle's table from its header, or with `check` after checking every byte.
    /// [`Store::files`] lists a folder's tables, and [`Store::remove`] deletes one.
    pub fn describe_table(store: &Store, path: &Path, check: bool) -> Result<TableRecord> {
        let header = if check { Table::open(path)?.header().clone() } else { Header::read(path)? };
        Ok(TableRecord::new(path, &header, store))
    }

    /// Any puzzle's table with a byte to an entry, in which 255 means unreachable. A file in that
    /// encoding is mapped. Any other is unpacked in memory, which takes a fresh build if it keeps only
    /// a residue of each distance.
    pub fn unpack_table(store: &Store, path: &Path) -> Result<Table> {
        let table = Table::open(path)?;
        if let Some(unpacked) = table.unpacked()? {
            return Ok(unpacked);
        }
        let whole = registry::rebuild(table.blueprint())
            .and_then(|it| it.with_whole_distances())
            .ok_or_else(|| {
            let encoding = printable(&table.blueprint().encoding);
            Error::Invalid(format!(
                "a table in the encoding {encoding} keeps no distance for each entry"
            ))
        })?;
        Ok(store.transient_table(&*whole)?)
    }

    /// Checks every byte of any puzzle's table and, with `prove`, its entries against the puzzle's
    /// moves. What is wrong with the file is in the record: only cancellation is an error.
    pub fn verify_table(store: &Store, path: &Path, prove: bool) -> Result<VerifyRecord> {
        let _task = store.monitor().task(&format!("verifying {}", path.display()));
        store.monitor().check()?;
        let mut record =
            VerifyRecord { path: path.display().to_string(), ..VerifyRecord::default() };
        let table = match Table::open(path) {
            Ok(table) => table,
            Err(error) => {
                let status = match &error {
                    TableError::Damaged { .. } => Integrity::Damaged,
                    TableError::LaterVersion { .. } => Integrity::Newer,
                    TableError::Io { source, .. } if source.kind() == ErrorKind::NotFound => {
                        Integrity::Missing
                    }
                    _ => Integrity::Unreadable,
                };
                return Ok(VerifyRecord { status, error: Some(error.to_string()), ..record });
            }
        };
        let unknown =
            || TableError::Unsupported("its recipe is not one that this patdb can prove".into());
        let proof =
            || store.prove(&*registry::rebuild(table.blueprint()).ok_or_else(unknown)?, &table);
        record.status = match prove.then(proof).transpose() {
            Ok(None) => Integrity::Intact,
            Ok(Some(Assurance::Proved)) => Integrity::Proved,
            Ok(Some(Assurance::Checked(extent))) => {
                record.checked = Some(extent);
                Integrity::Checked
            }
            Err(error @ TableError::Cancelled) => return Err(error.into()),
            Err(error) => {
                record.error = Some(format!("{}: {error}", record.path));
                if matches!(error, TableError::Disproved(_)) {
                    Integrity::Damaged
                } else {
                    Integrity::Intact
                }
            }
        };
        Ok(record)
    }
}
