//! Finds the state, the label and the premises among the names of columns or fields.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::row;
use crate::input::record::{Premise, Record};
use crate::input::role::Role;
use crate::input::{Claim, Column, Look, Profile, Reader, quote, tokens};

/// The columns that hold one value between them, in order.
type Columns = Vec<usize>;

pub(super) struct Schema {
    pub names: Vec<String>,
    pub roles: Vec<Option<Role>>,
    pub label: Option<usize>,
    /// Where the state may be. If there are several places, the first that looks like one has it.
    pub states: Vec<(Columns, Column)>,
    /// Whether the state's name is beyond doubt. `start` may be a time, and `board` a number.
    pub is_certain: bool,
    pub premises: Vec<(Role, Columns)>,
    /// The column of each part of a [`Claim`].
    claims: [Option<usize>; 4],
}

impl Schema {
    /// `wanted` is the name that the user gave as the state's. There may be no state.
    pub(super) fn new(
        names: &[String],
        wanted: Option<&str>,
        profile: Profile,
    ) -> Result<Self, String> {
        let roles: Vec<Option<Role>> = names.iter().map(|name| Role::of_column(name)).collect();
        let names: Vec<String> = names.iter().map(|name| bare(name)).collect();
        let named = |wanted: &[&str]| {
            wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted))
        };
        let with_role =
            |role| (0..names.len()).filter(|&at| roles[at] == Some(role)).collect::<Vec<_>>();
        let single = |at: usize| match roles[at] {
            Some(Role::Scramble) => (vec![at], Column::Scramble),
            Some(Role::Algorithm) if profile.has_moves => (vec![at], Column::Algorithm),
            _ => (vec![at], Column::State),
        };
        let (goals, families): (Vec<Family>, Vec<Family>) =
            Family::all(&names).into_iter().partition(Family::is_goal);
        let mut doubtful = [Role::Scramble, Role::Start, Role::Board].map(with_role).concat();
        doubtful.extend(with_role(Role::Algorithm).into_iter().filter(|_| profile.has_moves));
        let whole = |family: &Family| Ok::<_, String>((family.columns(&names)?, Column::State));
        let certain = if let Some(wanted) = wanted.map(bare) {
            let is_wanted = |family: &&Family| bare(&family.prefix) == wanted;
            match named(&[&wanted]) {
                Some(at) => Some(single(at)),
                None => families.iter().chain(&goals).find(is_wanted).map(whole).transpose()?,
            }
        } else if let Some(at) = named(&["state", "facelets"]) {
            Some(single(at))
        } else if let Some(columns) =
            Family::state(&families, &names, profile, doubtful.is_empty())?
        {
            Some((columns, Column::State))
        } else {
            named(&["scramble"]).filter(|_| profile.has_moves || doubtful.len() == 1).map(single)
        };
        let is_certain = certain.is_some();
        let states: Vec<_> = match certain {
            None if wanted.is_none() => doubtful.into_iter().map(single).collect(),
            certain => certain.into_iter().collect(),
        };
        if let Some(first) = states.first().map(|(columns, _)| &names[columns[0]])
            && names.iter().filter(|name| *name == first).count() > 1
        {
            return Err(named_twice(first));
        }
        let singles = roles.iter().enumerate().filter_map(|(at, role)| {
            // A board that is given as the solution is the goal.
            let is_end =
                *role == Some(Role::Solution) && !profile.has_moves && !profile.has_numbered_moves;
            let role = if is_end { Some(Role::End) } else { *role };
            role.filter(|role| role.is_premise()).map(|role| Ok((role, vec![at])))
        });
        let lists = goals.iter().map(|goal| Ok((Role::Goal, goal.columns(&names)?)));
        let mut premises = singles.chain(lists).collect::<Result<Vec<_>, String>>()?;
        premises.retain(|(_, columns)| states.iter().all(|(state, _)| state != columns));
        let label = named(&["id", "name"]);
        let is_free = |at: &usize| states.iter().all(|(state, _)| !state.contains(at));
        let claims = Claim::columns(|wanted| named(wanted).filter(is_free));
        Ok(Self { names, roles, label, states, is_certain, premises, claims })
    }

    /// The record in one row. `cell` gives the text under each name.
    pub(super) fn record<'a, S>(
        &self,
        cell: impl Fn(usize) -> Cow<'a, str>,
        reader: &dyn Reader<S>,
    ) -> Record {
        let join = |columns: &[usize]| self.join(columns, &cell, reader.profile());
        let looks_right = |(columns, _): &&(Columns, Column)| {
            self.states.len() == 1 || row::look(&cell(columns[0]), reader) >= Look::Move
        };
        let state = self.states.iter().find(looks_right).or(self.states.first());
        let name = self.label.map(&cell).filter(|name| !name.is_empty());
        Record {
            name: name.map(Cow::into_owned),
            column: state.map_or(Column::State, |&(_, column)| column),
            premises: self.premises(&cell, reader.profile()),
            claim: Claim::of(self.claims.map(|at| Some(cell(at?).into_owned()))).map(Box::new),
            ..Record::new(state.map_or_else(|| Err(self.ambiguous()), |(columns, _)| join(columns)))
        }
    }

    pub(super) fn premises<'a>(
        &self,
        cell: &impl Fn(usize) -> Cow<'a, str>,
        profile: Profile,
    ) -> Vec<Premise> {
        let premise = |(role, columns): &(Role, Columns)| {
            // A goal that cannot be put together is kept as the complaint, which is no state either.
            (*role, Arc::from(self.join(columns, cell, profile).unwrap_or_else(|why| why)))
        };
        self.premises.iter().map(premise).collect()
    }

    fn join<'a>(
        &self,
        columns: &[usize],
        cell: &impl Fn(usize) -> Cow<'a, str>,
        profile: Profile,
    ) -> Result<String, String> {
        if let [only] = columns {
            return Ok(cell(*only).into_owned());
        }
        let value = |&at: &usize| match (cell(at), profile.blank) {
            (text, _) if tokens(&text).count() == 1 => Ok(text),
            (text, Some(blank)) if text.is_empty() => Ok(blank.into()),
            (text, _) => {
                let (name, text) = (quote(&self.names[at]), quote(&text));
                Err(format!("column {name} holds {text}, but should hold one value"))
            }
        };
        Ok(columns.iter().map(value).collect::<Result<Vec<_>, _>>()?.join(" "))
    }

    pub(super) fn ambiguous(&self) -> String {
        let names = quote(&self.names.join(", "));
        format!("more than one of {names} holds a state: choose one with --column NAME")
    }
}

/// A name in small letters, without Markdown's emphasis or the mark that joins it to a number.
fn bare(name: &str) -> String {
    name.trim_matches(['*', '`', '_', ' ']).to_lowercase()
}

fn named_twice(name: &str) -> String {
    format!("two columns are named {}: rename one", quote(name))
}

/// At least four names such as `t0 t1 t2 t3`, whose numbers count from 0 or 1.
struct Family {
    prefix: String,
    /// Each member's number and column, in the order of the numbers.
    members: Vec<(usize, usize)>,
}

impl Family {
    fn all(names: &[String]) -> Vec<Self> {
        let mut families: BTreeMap<&str, Vec<(usize, usize)>> = BTreeMap::new();
        for (at, name) in names.iter().enumerate() {
            let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
            if let Ok(number) = name[prefix.len()..].parse()
                && prefix.chars().next().is_none_or(char::is_alphabetic)
            {
                families.entry(prefix).or_default().push((number, at));
            }
        }
        let family = |(prefix, mut members): (&str, Vec<(usize, usize)>)| {
            members.sort_unstable();
            let is_one = members.chunk_by(|a, b| a.0 == b.0).count() >= 4 && members[0].0 <= 1;
            is_one.then(|| Self { prefix: prefix.to_owned(), members })
        };
        families.into_iter().filter_map(family).collect()
    }

    fn is_goal(&self) -> bool {
        matches!(Role::of_label(&self.prefix), Some(Role::Goal | Role::End))
            || bare(&self.prefix) == "g" && self.members.len() >= 6
    }

    /// The columns that hold the state: a family with one for each cell, families that have so many
    /// between them as `U1` to `B9` do, or else the largest if `is_alone` says that nothing else
    /// could. Bare numbers count only if they count through all the cells.
    fn state(
        families: &[Self],
        names: &[String],
        profile: Profile,
        is_alone: bool,
    ) -> Result<Option<Columns>, String> {
        let size = |family: &Self| family.members.len();
        let fits = |family: &&Self| {
            let counts = |pair: &[(usize, usize)]| pair[1] == (pair[0].0 + 1, pair[0].1 + 1);
            Some(size(family)) == profile.cells
                && (!family.prefix.is_empty() || family.members.windows(2).all(counts))
        };
        let mut best: Vec<&Self> = families.iter().filter(fits).collect();
        if best.is_empty() {
            best.extend(families.iter().filter(|family| !family.prefix.is_empty()));
            let largest = best.iter().copied().map(size).max();
            best.retain(|family| Some(size(family)) == largest);
            if Some(best.iter().copied().map(size).sum()) == profile.cells {
                best.sort_by_key(|family| family.members[0].1);
                let parts: Result<Vec<_>, _> =
                    best.iter().map(|part| part.columns(names)).collect();
                return Ok(Some(parts?.concat()));
            }
            best.retain(|_| is_alone);
        }
        if let [first, second, ..] = best[..] {
            let [first, second] = [first, second].map(|family| quote(&family.prefix));
            return Err(format!(
                "the columns {first} and the columns {second} could each be the state: choose with --column"
            ));
        }
        best.first().map(|family| family.columns(names)).transpose()
    }

    fn columns(&self, names: &[String]) -> Result<Columns, String> {
        let column = |(&(number, at), wanted): (&(usize, usize), usize)| match number.cmp(&wanted) {
            Ordering::Equal => Ok(at),
            Ordering::Less => Err(named_twice(&names[at])),
            Ordering::Greater => {
                Err(format!("there is no column {}", quote(&format!("{}{wanted}", self.prefix))))
            }
        };
        self.members.iter().zip(self.members[0].0..).map(column).collect()
    }
}
