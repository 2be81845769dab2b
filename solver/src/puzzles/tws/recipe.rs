//! What a table's header says about its puzzle: the options, the pattern and the definition itself.

use std::sync::Arc;

use patdb_generator::Size;

use super::parse::definition::parse;
use super::{
    Definition, Metric, Model, MoveSet, Pattern, PatternTable, Split, Storage, StoredPerimeter,
    Track,
};

/// A digit for each track. Where a set has several groups, each label's follows, after a space.
fn digits(pattern: &Pattern) -> String {
    let tracks = pattern.tracks.iter().map(|&track| char::from(b'0' + track as u8));
    let mut words = vec![tracks.collect::<String>()];
    if pattern.groups.iter().any(|&group| group > 0) {
        words.extend(pattern.groups.iter().map(u8::to_string));
    }
    words.join(" ")
}

/// A definition under a few comments, of which `more` are the last. `Illegal` rules are left out, as
/// tables ignore them.
fn write_with(model: &Model, more: &str) -> String {
    format!(
        "# puzzle {}\n# metric {}\n# moves {}\n# target {}\n{more}{}",
        model.name,
        model.moves.metric.name(),
        model.moves.list(),
        digits(&model.target),
        model.definition
    )
}

pub(super) fn write(model: &Model, pattern: &Pattern, split: &Split, storage: Storage) -> String {
    let (pattern, storage) = (digits(pattern), storage.name());
    write_with(model, &format!("# pattern {pattern}\n# split {split}\n# storage {storage}\n"))
}

pub(super) fn write_perimeter(model: &Model, bytes: Size) -> String {
    write_with(model, &format!("# bytes {}\n", bytes.0))
}

/// The text after `key` in a recipe's comments.
pub(super) fn field<'a>(recipe: &'a str, key: &str) -> Option<&'a str> {
    let mut comments = recipe.lines().map_while(|line| line.strip_prefix("# "));
    comments.find_map(|comment| comment.strip_prefix(key)?.strip_prefix(' '))
}

/// The inverse of [`digits`], for a pattern that must be no finer than another.
fn pattern_within(digits: &str, finer: &Pattern, definition: &Definition) -> Option<Pattern> {
    let track = |digit: u8| Track::ALL.get(usize::from(digit.wrapping_sub(b'0'))).copied();
    let mut words = digits.split(' ');
    let tracks: Vec<_> = words.next()?.bytes().map(track).collect::<Option<_>>()?;
    let groups: Vec<_> = words.chain(std::iter::repeat("0")).take(tracks.len()).collect();
    let fits = tracks.len() == finer.tracks.len();
    let pattern = fits.then(|| Pattern::new(tracks).grouped_by(&groups, definition))?;
    pattern.is_coarser_than(finer, definition).then_some(pattern)
}

fn read_model(recipe: &str) -> Option<Arc<Model>> {
    let field = |key| field(recipe, key);
    let definition = parse(recipe).ok()?;
    let metric = Metric::from_name(field("metric")?).ok()?;
    let moves = MoveSet::new(&definition, Some(field("moves")?), metric).ok()?;
    let target = pattern_within(field("target")?, &Pattern::whole(&definition), &definition)?;
    Some(Arc::new(Model::new(field("puzzle")?.to_owned(), definition, moves, target)))
}

/// The inverse of [`write`], for text that may be anything.
pub(super) fn read(recipe: &str) -> Option<Arc<PatternTable>> {
    let (model, field) = (read_model(recipe)?, |key| field(recipe, key));
    let pattern = pattern_within(field("pattern")?, &model.target, &model.definition)?;
    let mut storages = [Storage::Residues, Storage::Bytes].into_iter();
    let storage = storages.find(|storage| Some(storage.name()) == field("storage"))?;
    let split = Split::named(&model, &pattern, field("split")?)?;
    Some(PatternTable::new(&model, pattern, split, storage))
}

/// The same for [`write_perimeter`].
pub(super) fn read_perimeter(recipe: &str) -> Option<Arc<StoredPerimeter>> {
    StoredPerimeter::new(&read_model(recipe)?, Size(field(recipe, "bytes")?.parse().ok()?))
}
