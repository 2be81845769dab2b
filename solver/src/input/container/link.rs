//! Links to the viewers in which cubers share moves, such as alg.cubing.net and Twizzle.

use crate::input::record::Record;
use crate::input::role::Role;
use crate::input::{Column, Look, Reader, is_space};

/// What stands before a link that shows a state, and the link. Nothing else on the line may look
/// like a state.
pub(super) fn find<'a, S>(text: &'a str, reader: &dyn Reader<S>) -> Option<(&'a str, &'a str)> {
    let query = text.find('?').filter(|_| reader.profile().has_moves)?;
    let start = text[..query].rfind(|c: char| is_space(c) && c.is_ascii() || "(<\"".contains(c));
    let (before, rest) = text.split_at(start.map_or(0, |at| at + 1));
    let (address, after) = rest.split_at(rest.find(is_space).unwrap_or(rest.len()));
    let closer = ["()", "<>", "\"\""].iter().find(|pair| before.ends_with(&pair[..1]));
    let address = closer.and_then(|pair| address.strip_suffix(&pair[1..])).unwrap_or(address);
    let is_alone = [before, after]
        .iter()
        .all(|text| reader.look(text) <= Look::Part || before.ends_with("](") && after.is_empty());
    (is_alone && record(address).is_some()).then_some((before.trim_end_matches('<'), address))
}

/// The state that a link shows, if it shows one. Beside a set-up, an algorithm is its solution.
pub(super) fn record(address: &str) -> Option<Record> {
    let (site, query) = address.split_once('?')?;
    if !site.contains('.') || site.contains(is_space) {
        return None;
    }
    // Some viewers write a space as `_` and a prime as `-`, which need no escape.
    let moves = |value: &str| {
        let uncommented = value.lines().filter_map(|line| line.split("//").next());
        uncommented.collect::<Vec<_>>().join(" ").replace('-', "'").replace('_', " ")
    };
    let fields: Vec<_> = form_urlencoded::parse(query.split('#').next()?.as_bytes()).collect();
    let field = |names: &[&str]| {
        let named =
            fields.iter().find(|(name, value)| names.contains(&&**name) && !value.is_empty());
        named.map(|(_, value)| &**value)
    };
    let (setup, algorithm) = (field(&["setup", "setup-alg", "scramble"]), field(&["alg", "case"]));
    let ends_at_setup = field(&["setup-anchor"]) == Some("end") || field(&["type"]) == Some("alg");
    let (state, column) = match (setup, algorithm) {
        (Some(setup), Some(algorithm)) if ends_at_setup => {
            (format!("{} ({})'", moves(setup), moves(algorithm)), Column::Scramble)
        }
        (Some(setup), _) => (moves(setup), Column::Scramble),
        (None, Some(algorithm)) => (moves(algorithm), Column::Algorithm),
        (None, None) => (field(&["facelets", "state", "fd", "fc"])?.to_owned(), Column::State),
    };
    let puzzle = field(&["puzzle", "pzl"])
        .map(|puzzle| (if puzzle.len() == 1 { Role::Size } else { Role::Event }, puzzle.into()));
    Some(Record {
        name: field(&["title"]).map(|title| title.replace('_', " ")),
        column,
        premises: puzzle.into_iter().collect(),
        ..Record::new(Ok(state))
    })
}
