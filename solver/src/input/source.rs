//! Where a command's instances come from: files, a stream, the text of one state, or lists.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::{fmt, iter, thread};

use patdb_generator::Monitor;

use super::lines::{open, owned_lines};
use super::{Column, Found, Instance, Instances, Item, Reader};
use crate::error::{Error, Result};

/// Instances, in any form that the command line reads. Nothing is opened until they are needed.
#[must_use]
pub struct Input {
    sources: Vec<Source>,
    /// The index of the first instance to take, and the step to the next.
    shard: (u64, u64),
    column: Option<String>,
}

enum Source {
    File(PathBuf),
    Stream(String, Box<dyn Read + Send>),
    State(String),
    Lists(Box<dyn Iterator<Item = Result<Vec<Item>>> + Send>),
}

/// What messages call the place of an instance.
enum Origin {
    File(String),
    State,
    List,
}

impl Input {
    /// The instances of each file in turn. `-` is standard input.
    pub fn files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::new(paths.into_iter().map(|path| Source::File(path.into())).collect())
    }

    /// The instances in a stream of bytes, which messages call `name`.
    pub fn stream(name: &str, bytes: impl Read + Send + 'static) -> Self {
        Self::new(vec![Source::Stream(name.to_owned(), Box::new(bytes))])
    }

    /// Just one instance, as `--state` gives it.
    pub fn state(text: impl Into<String>) -> Self {
        Self::new(vec![Source::State(text.into())])
    }

    /// States that the program holds. Each list is asked for once the one before is answered, and
    /// an `Err` in place of a list is handed on.
    pub fn lists(lists: impl Iterator<Item = Result<Vec<Item>>> + Send + 'static) -> Self {
        Self::new(vec![Source::Lists(Box::new(lists))])
    }

    fn new(sources: Vec<Source>) -> Self {
        Self { sources, shard: (1, 1), column: None }
    }

    /// Takes each state from the column or JSON field of this name, in any case. A run of columns
    /// such as `t0`, `t1`, … is named by its prefix. Input that has no such column is refused.
    pub fn column(self, name: impl Into<String>) -> Self {
        Self { column: Some(name.into()), ..self }
    }

    /// Takes only every `count`th instance, from the `first` on. Each keeps its index.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `first` is from 1 to `count`.
    pub fn shard(self, first: u64, count: u64) -> Result<Self> {
        if !(1..=count).contains(&first) {
            return Err(Error::invalid("a shard is I/N with I from 1 to N, such as 2/8"));
        }
        Ok(Self { shard: (first, count), ..self })
    }

    /// The bare lines of each source in turn.
    pub(super) fn lines(self) -> Box<dyn Iterator<Item = Result<String>> + Send> {
        let opened = self.sources.into_iter().map(|source| -> Result<(_, Box<dyn Read + Send>)> {
            Ok(match source {
                Source::File(path) if path.as_os_str() == "-" => {
                    ("standard input".to_owned(), Box::new(io::stdin()))
                }
                Source::File(path) => (path.display().to_string(), Box::new(open(&path)?)),
                Source::Stream(name, bytes) => (name, bytes),
                Source::State(text) => (String::new(), Box::new(io::Cursor::new(text))),
                Source::Lists(_) => return Err(Error::invalid("a list holds its own claims")),
            })
        });
        Box::new(opened.flat_map(|opened| -> Box<dyn Iterator<Item = _> + Send> {
            match opened {
                Ok((name, bytes)) => Box::new(owned_lines(bytes, &name)),
                Err(error) => Box::new(iter::once(Err(error))),
            }
        }))
    }

    /// The instances in order, about `most` at a time. The readers' remarks go to `monitor`. A file
    /// that cannot be read gives an error, and does not stop the others.
    pub(crate) fn batches<S: Send + 'static>(
        self,
        new_reader: impl Fn() -> Box<dyn Reader<S>> + Send + 'static,
        most: usize,
        monitor: Monitor,
    ) -> impl Iterator<Item = Result<Batch<S>>> + Send {
        let (Self { sources, shard: (first, step), column }, mut next_index) = (self, 1);
        let reads_ahead = rayon::current_num_threads() > 1
            && !matches!(sources[..], [Source::State(_) | Source::Lists(_)]);
        let readings = sources
            .into_iter()
            .flat_map(move |source| source.read(new_reader(), column.as_deref(), most));
        let readings: Readings<S> = Box::new(readings);
        let readings =
            iter::once_with(move || if reads_ahead { read_ahead(readings) } else { readings });
        readings.flatten().map(move |reading| {
            let (origin, Found { mut instances, notes, .. }) = reading?;
            for (line, note) in notes {
                monitor.note(&origin.locate(line, &note));
            }
            let (mut indexes, mut first_index) = (next_index.., None);
            next_index += instances.len() as u64;
            instances.retain(|_| {
                let index =
                    indexes.next().filter(|index| step == 1 || index % step == first % step);
                first_index = first_index.or(index);
                index.is_some()
            });
            Ok(Batch { instances, origin, first_index: first_index.unwrap_or(0), step })
        })
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}

/// Stretches of input, each with where it is from, or why no more of a file can be read.
type Readings<S> = Box<dyn Iterator<Item = Result<(Origin, Found<S>)>> + Send>;

impl Source {
    fn read<S: Send + 'static>(
        self,
        mut reader: Box<dyn Reader<S>>,
        column: Option<&str>,
        most: usize,
    ) -> Readings<S> {
        let opened = match self {
            Self::File(path) if path.as_os_str() == "-" => {
                Ok(Instances::from_standard_input(reader))
            }
            Self::File(path) => Instances::from_file(&path, reader),
            Self::Stream(name, bytes) => Ok(Instances::from_stream(bytes, &name, reader)),
            Self::State(_) if column.is_some() => {
                Err(Error::invalid("--column names a column of a file, and --state has none"))
            }
            Self::Lists(_) if column.is_some() => {
                Err(Error::invalid("--column names a column of a file, and a list has none"))
            }
            Self::Lists(lists) => {
                let mut numbers = 1..;
                return Box::new(lists.map(move |list| {
                    let mut found = Found::default();
                    for (item, number) in list?.into_iter().zip(&mut numbers) {
                        item.read(number, &mut *reader, &mut found);
                    }
                    Ok((Origin::List, found))
                }));
            }
            Self::State(text) => {
                let mut found = reader.text(&text, Column::State);
                let mut only =
                    Found { notes: std::mem::take(&mut found.notes), ..Found::default() };
                only.push(1, found.into_only());
                return Box::new(iter::once(Ok((Origin::State, only))));
            }
        };
        let mut opened = Some(opened.map(|file| file.with_column(column)));
        // After an error or the end, the file is not put back.
        let mut next = move || {
            let Some(mut file) = opened.take().transpose()? else { return Ok(None) };
            let reading =
                file.next_batch(most)?.map(|found| (Origin::File(file.name().to_owned()), found));
            opened = reading.is_some().then_some(Ok(file));
            Ok(reading)
        };
        Box::new(iter::from_fn(move || next().transpose()))
    }
}

/// Reads on a thread of its own. It is never waited for, since it may be waiting for input.
fn read_ahead<S: Send + 'static>(readings: Readings<S>) -> Readings<S> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let read =
        move || readings.map(Some).chain([None]).try_for_each(|it| sender.send(it).map_err(drop));
    if let Err(error) = thread::Builder::new().spawn(read) {
        return Box::new(iter::once(Err(Error::io("start a thread")(error))));
    }
    // The end is sent too, so that a reader's panic cannot pass for it.
    let mut receiver = Some(receiver);
    Box::new(
        iter::from_fn(move || {
            receiver.as_ref()?.recv().unwrap_or_else(|_| {
                receiver = None;
                Some(Err(Error::Fault("internal fault while reading".to_owned())))
            })
        })
        .fuse(),
    )
}

/// Instances from one place.
pub(crate) struct Batch<S> {
    pub instances: Vec<Instance<S>>,
    origin: Origin,
    first_index: u64,
    step: u64,
}

impl<S> Batch<S> {
    /// An instance's index in the whole input, counting from 1 through all the files.
    pub(crate) fn index(&self, place: usize) -> u64 {
        self.first_index + place as u64 * self.step
    }

    /// Puts where an instance was read in front of a message about it.
    pub(crate) fn locate(&self, place: usize, message: &str) -> String {
        self.origin.locate(self.instances[place].line, message)
    }

    /// The states that could be read.
    pub(crate) fn states(&self) -> impl Iterator<Item = &S> {
        self.instances.iter().flat_map(|instance| &instance.state)
    }

    /// Refuses the batch if a state could not be read.
    pub(crate) fn require_valid(&self) -> Result<()> {
        let mut faults = self.instances.iter().enumerate();
        let fault =
            faults.find_map(|(place, it)| Some(self.locate(place, it.state.as_ref().err()?)));
        fault.map_or(Ok(()), |fault| Err(Error::Invalid(fault)))
    }

    /// The same instances, with something else in place of each state.
    pub(crate) fn map<T>(self, mut change: impl FnMut(S) -> T) -> Batch<T> {
        let Self { instances, origin, first_index, step } = self;
        let changed = |Instance { line, name, state, claim }: Instance<S>| Instance {
            line,
            name,
            state: state.map(&mut change),
            claim,
        };
        Batch { instances: instances.into_iter().map(changed).collect(), origin, first_index, step }
    }
}

impl Origin {
    fn locate(&self, line: u64, message: &str) -> String {
        match self {
            Self::File(name) => format!("{name}, line {line}: {message}"),
            Self::State => format!("--state: {message}"),
            Self::List => format!("state {line}: {message}"),
        }
    }
}
