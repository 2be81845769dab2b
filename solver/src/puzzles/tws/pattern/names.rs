//! `PIECES`, as `pdb(...)` and `--only` take it: `CORNER`, `EDGE:1-4,7`, `EDGE.twist`.

use std::collections::BTreeSet;

use super::super::definition::{Definition, Set};
use super::super::parse::{number, words};
use super::{Pattern, Track};
use crate::input::quote;

const SUFFIXES: [(&str, Track); 3] =
    [("", Track::Both), (".place", Track::Place), (".twist", Track::Twist)];

impl Pattern {
    pub(in super::super) fn parse(text: &str, definition: &Definition) -> Result<Self, String> {
        let mut pattern = Self::empty(definition);
        // The set that a bare number belongs to.
        let only_set = match &definition.sets[..] {
            [only] => Some((only, Track::Both)),
            _ => None,
        };
        let mut current = only_set;
        // Each `.twist` item is a group, which the bare numbers after it continue. Two pieces may
        // change places only if the same groups name them.
        let (mut group, mut named_by) = (0, vec![BTreeSet::new(); definition.moduli.len()]);
        let mut add = |set: &Set, label, track, group: usize| {
            pattern.add(set, label, track);
            named_by[set.piece(label)].extend((track == Track::Twist).then_some(group));
        };
        for item in words(text) {
            if let Some((set, track)) = find_set(item, definition) {
                group += 1;
                set.ranks().for_each(|label| add(set, label, track, group));
                current = only_set;
            } else {
                let range = match item.rsplit_once(':') {
                    Some((name, range)) => {
                        (current, group) = (find_set(name, definition), group + 1);
                        range
                    }
                    None if item.starts_with(|c: char| c.is_ascii_digit()) => item,
                    None => return Err(unknown(item, definition)),
                };
                let (set, track) = current.ok_or_else(|| unknown(item, definition))?;
                labels(range, set)?.for_each(|label| add(set, label, track, group));
            }
        }
        let pattern = pattern.and(&Self::whole(definition)).grouped_by(&named_by, definition);
        if pattern.is_empty() {
            return Err(format!(
                "{} leaves nothing to track; name some pieces, and `.twist` only for those that have an orientation",
                quote(text)
            ));
        }
        Ok(pattern)
    }

    /// The shortest text that [`parse`](Self::parse) reads as this pattern.
    pub(in super::super) fn name(&self, definition: &Definition) -> String {
        let whole = Self::whole(definition);
        let mut items = Vec::new();
        for set in &definition.sets {
            let groups: BTreeSet<u8> = self.groups[set.slots.clone()].iter().copied().collect();
            let kinds = groups.into_iter().flat_map(|group| SUFFIXES.map(|kind| (kind, group)));
            for ((suffix, track), group) in kinds {
                let belongs = |&label: &u8| {
                    let tracked = self.track(set, label);
                    let is_whole = tracked == whole.track(set, label);
                    self.groups[set.piece(label)] == group
                        && track == if is_whole { Track::Both } else { tracked }
                };
                let labels: Vec<u8> = set.ranks().filter(belongs).collect();
                let run = |run: &[u8]| match run {
                    [first, .., last] => format!("{}-{}", first + 1, last + 1),
                    _ => (run[0] + 1).to_string(),
                };
                let runs: Vec<_> = labels.chunk_by(|a, b| a + 1 == *b).map(run).collect();
                if labels.len() == set.labels.len() {
                    items.push(format!("{}{suffix}", set.name));
                } else if !labels.is_empty() {
                    items.push(format!("{}{suffix}:{}", set.name, runs.join(",")));
                }
            }
        }
        items.join(",")
    }
}

fn find_set<'a>(word: &str, definition: &'a Definition) -> Option<(&'a Set, Track)> {
    let find = |name: &str| definition.sets.iter().find(|set| set.name == name);
    SUFFIXES.iter().find_map(|&(suffix, track)| Some((find(word.strip_suffix(suffix)?)?, track)))
}

fn labels(range: &str, set: &Set) -> Result<impl Iterator<Item = u8>, String> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let what = format!("a piece of {}", set.name);
    let first = number(first, &what, 1, set.labels.len())?;
    let last = number(last, &what, first, set.labels.len())?;
    Ok((first - 1) as u8..last as u8)
}

fn unknown(item: &str, definition: &Definition) -> String {
    let sets: Vec<_> = definition.sets.iter().take(12).map(|set| &*set.name).collect();
    let more = if sets.len() < definition.sets.len() { ", ..." } else { "" };
    format!(
        "{} names no pieces of this puzzle; write SET or SET:1-4, where SET is one of {}{more}",
        quote(item),
        sets.join(", ")
    )
}
