//! What a table's header says about its puzzle: the options, the pattern and the definition itself.

use std::sync::Arc;

use super::parse::definition::parse;
use super::{Metric, Model, MoveSet, Pattern, PatternTable, Split, Storage, Track};

/// A digit for each track. Where a set has several groups, each label's follows, after a space.
fn digits(pattern: &Pattern) -> String {
    let tracks = pattern.tracks.iter().map(|&track| char::from(b'0' + track as u8));
    let mut words = vec![tracks.collect::<String>()];
    if pattern.groups.iter().any(|&group| group > 0) {
        words.extend(pattern.groups.iter().map(u8::to_string));
    }
    words.join(" ")
}

/// A definition under a few comments. `Illegal` rules are left out, as tables ignore them.
pub(super) fn write(model: &Model, pattern: &Pattern, split: &Split, storage: Storage) -> String {
    format!(
        "# puzzle {}\n# metric {}\n# moves {}\n# target {}\n# pattern {}\n# split {split}\n\
         # storage {}\n{}",
        model.name,
        model.moves.metric.name(),
        model.moves.list(),
        digits(&model.target),
        digits(pattern),
        storage.name(),
        model.definition
    )
}

/// The text after `key` in a recipe's comments.
pub(super) fn field<'a>(recipe: &'a str, key: &str) -> Option<&'a str> {
    let mut comments = recipe.lines().map_while(|line| line.strip_prefix("# "));
    comments.find_map(|comment| comment.strip_prefix(key)?.strip_prefix(' '))
}

/// The inverse of [`write`], for text that may be anything.
pub(super) fn read(recipe: &str) -> Option<Arc<PatternTable>> {
    let field = |key| field(recipe, key);
    let definition = parse(recipe).ok()?;
    let metric = Metric::from_name(field("metric")?).ok()?;
    let moves = MoveSet::new(&definition, Some(field("moves")?), metric).ok()?;
    let pattern_within = |key, finer: &Pattern| {
        let track = |digit: u8| Track::ALL.get(usize::from(digit.wrapping_sub(b'0'))).copied();
        let mut words = field(key)?.split(' ');
        let tracks: Vec<_> = words.next()?.bytes().map(track).collect::<Option<_>>()?;
        let groups: Vec<_> = words.chain(std::iter::repeat("0")).take(tracks.len()).collect();
        let fits = tracks.len() == finer.tracks.len();
        let pattern = fits.then(|| Pattern::new(tracks).grouped_by(&groups, &definition))?;
        pattern.is_coarser_than(finer, &definition).then_some(pattern)
    };
    let target = pattern_within("target", &Pattern::whole(&definition))?;
    let pattern = pattern_within("pattern", &target)?;
    let mut storages = [Storage::Residues, Storage::Bytes].into_iter();
    let storage = storages.find(|storage| Some(storage.name()) == field("storage"))?;
    let model = Arc::new(Model::new(field("puzzle")?.to_owned(), definition, moves, target));
    let split = Split::named(&model, &pattern, field("split")?)?;
    Some(PatternTable::new(&model, pattern, split, storage))
}
