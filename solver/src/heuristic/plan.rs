//! From a spec's tree to a flat plan.

use std::sync::Arc;

use patdb_generator::{Abstraction, Size, Store};

use super::Vocabulary;
use super::spec::{self, Form, Mistake, Spec};
use crate::error::{Error, Result};
use crate::input::quote;

/// A sum of maximums multiplies out, so the size of a plan needs its own limit.
pub(crate) const MAX_TERMS: usize = 256;

/// A heuristic as plain data: the maximum of sums of terms. With no sum at all, it is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan<T> {
    /// The spec, resolved and without spaces.
    pub spec: String,
    pub sums: Vec<Vec<T>>,
}

impl<T: Clone + PartialEq> Plan<T> {
    /// The maximum of single terms.
    pub(crate) fn max(spec: impl Into<String>, terms: impl IntoIterator<Item = T>) -> Self {
        Self { spec: spec.into(), sums: terms.into_iter().map(|term| vec![term]).collect() }
    }

    /// Resolves a spec. `memory` is the size that a bare `pdb` stands for.
    pub(crate) fn resolve<V>(text: &str, vocabulary: &V, memory: Size) -> Result<Self>
    where
        V: Vocabulary<Term = T>,
    {
        let resolver = Resolver { vocabulary, memory, compresses: true };
        let plan = spec::parse(text).and_then(|spec| resolver.resolve(&spec));
        plan.map_err(|mistake| Error::Invalid(mistake.render(text)))
    }

    /// A note on each `compress` in a valid spec that saves no memory. A table that keeps a bit or
    /// two for a state must be stored as whole distances before minimums can be taken.
    pub(crate) fn notes<V>(text: &str, vocabulary: &V, memory: Size) -> Vec<String>
    where
        V: Vocabulary<Term = T>,
    {
        let resolver = Resolver { vocabulary, memory, compresses: true };
        spec::parse(text).map(|spec| resolver.notes(&spec, &[])).unwrap_or_default()
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = &T> {
        self.sums.iter().flatten()
    }

    /// The plan's tables, each once.
    pub(crate) fn tables(
        &self,
        vocabulary: &impl Vocabulary<Term = T>,
    ) -> Vec<Arc<dyn Abstraction>> {
        let mut seen = std::collections::HashSet::new();
        let tables = self.terms().flat_map(|term| vocabulary.tables(term));
        tables.filter(|table| seen.insert(table.blueprint())).collect()
    }

    pub(crate) fn is_stored(&self, vocabulary: &impl Vocabulary<Term = T>, store: &Store) -> bool {
        self.tables(vocabulary).iter().all(|table| store.has(&table.blueprint()))
    }

    /// The total size of the plan's tables.
    pub(crate) fn bytes(&self, vocabulary: &impl Vocabulary<Term = T>) -> Size {
        let tables = self.tables(vocabulary);
        Size(tables.iter().fold(0, |sum, table| sum.saturating_add(table.blueprint().bytes)))
    }
}

/// The sizes at which a spec names the default family, where a bare `pdb` stands for `memory`.
pub(crate) fn family_sizes(text: &str, memory: Size) -> Vec<Size> {
    fn within(spec: &Spec<'_>, memory: Size) -> Vec<Size> {
        match &spec.form {
            Form::Word(name) => (*name == "pdb").then_some(memory).into_iter().collect(),
            Form::Table(inside) => inside.parse::<Size>().into_iter().collect(),
            Form::Call(_, specs) => specs.iter().flat_map(|spec| within(spec, memory)).collect(),
        }
    }
    spec::parse(text).map(|spec| within(&spec, memory)).unwrap_or_default()
}

struct Resolver<'a, V> {
    vocabulary: &'a V,
    memory: Size,
    /// Otherwise `compress` leaves its table as it is, which shows what it saves.
    compresses: bool,
}

impl<V: Vocabulary> Resolver<'_, V> {
    fn resolve(&self, spec: &Spec<'_>) -> Result<Plan<V::Term>, Mistake> {
        let here = Mistake::at(&spec.span);
        let mut plan = match &spec.form {
            Form::Word(name) => self.word(name).map_err(&here)?,
            Form::Table(inside) => self.table(inside).map_err(&here)?,
            Form::Call(name, arguments) => self.call(name, arguments, spec)?,
        };
        let mut distinct = Vec::new();
        for sum in plan.sums {
            if sum.len() > 1 {
                self.vocabulary.check_sum(&sum).map_err(&here)?;
            }
            if !distinct.contains(&sum) {
                distinct.push(sum);
            }
        }
        plan.sums = distinct;
        if plan.terms().count() > MAX_TERMS {
            return Err(here(too_many_terms()));
        }
        Ok(plan)
    }

    fn word(&self, name: &str) -> Result<Plan<V::Term>, String> {
        match name {
            "zero" => Ok(Plan::max(name, [])),
            "pdb" => self.vocabulary.default_family(self.memory),
            _ => self.vocabulary.preset(name, self.memory).unwrap_or_else(|| {
                let offers =
                    self.vocabulary.offers(self.memory).into_iter().map(|offer| offer.spec);
                let names: Vec<_> = offers.filter(|spec| !spec.contains('(')).collect();
                Err(format!(
                    "there is no heuristic {} for this puzzle: there are {}, and more in \
                     `patdb heuristics`",
                    quote(name),
                    names.join(", ")
                ))
            }),
        }
    }

    fn table(&self, inside: &str) -> Result<Plan<V::Term>, String> {
        if let Ok(size) = inside.parse() {
            return self.vocabulary.default_family(size);
        }
        let term = self.vocabulary.pieces(inside)?;
        Ok(Plan::max(format!("pdb({})", inside.split_whitespace().collect::<String>()), [term]))
    }

    fn call(
        &self,
        name: &str,
        arguments: &[Spec<'_>],
        whole: &Spec<'_>,
    ) -> Result<Plan<V::Term>, Mistake> {
        let here = Mistake::at(&whole.span);
        let takes_one = ["dual", "symmetric"].iter().chain(V::TRANSFORMS).any(|it| *it == name);
        match (name, arguments) {
            ("max" | "sum", _) => {
                let plans: Vec<_> =
                    arguments.iter().map(|spec| self.resolve(spec)).collect::<Result<_, _>>()?;
                let specs: Vec<&str> = plans.iter().map(|plan| &*plan.spec).collect();
                let spec = format!("{name}({})", specs.join(","));
                let sums = match name {
                    "max" => plans.into_iter().flat_map(|plan| plan.sums).collect(),
                    _ => self.add(&plans).map_err(here)?,
                };
                Ok(Plan { spec, sums })
            }
            ("compress", [source, factor]) => self.compress(source, factor),
            ("compress", _) => Err(here("expected compress(HEURISTIC,FACTOR)".to_owned())),
            ("symmetric", [source]) => {
                let Plan { spec, sums } = self.resolve(source)?;
                let images = sums.iter().map(|sum| self.images(sum)).collect::<Result<Vec<_>, _>>();
                Ok(Plan { spec: format!("{name}({spec})"), sums: images.map_err(here)?.concat() })
            }
            (_, [source]) if takes_one => {
                let Plan { spec, mut sums } = self.resolve(source)?;
                for term in sums.iter_mut().flatten() {
                    let transformed = match name {
                        "dual" => self.vocabulary.dual(term),
                        _ => self.vocabulary.transform(name, term),
                    };
                    *term = transformed.map_err(&here)?;
                }
                Ok(Plan { spec: format!("{name}({spec})"), sums })
            }
            _ if takes_one => Err(here(format!("{name} takes one heuristic"))),
            _ => {
                let known =
                    [&["pdb", "max", "sum", "compress", "dual", "symmetric"], V::TRANSFORMS]
                        .concat()
                        .join(", ");
                let start = whole.span.start;
                Err(Mistake::at(&(start..start + name.len()))(format!(
                    "there is no function {} for this puzzle: there are {known}",
                    quote(name)
                )))
            }
        }
    }

    /// A sum under each symmetry.
    fn images(&self, sum: &[V::Term]) -> Result<Vec<Vec<V::Term>>, String> {
        let images = sum.iter().map(|term| self.vocabulary.symmetric(term));
        let images = images.collect::<Result<Vec<_>, _>>()?;
        let count = images.first().map_or(0, Vec::len);
        Ok((0..count).map(|at| images.iter().map(|own| own[at].clone()).collect()).collect())
    }

    /// Multiplies out: `max(a,b) + c` is `max(a + c, b + c)`.
    fn add(&self, plans: &[Plan<V::Term>]) -> Result<Vec<Vec<V::Term>>, String> {
        // A puzzle that has no sums refuses even one that happens to be harmless.
        self.vocabulary.check_sum(&[])?;
        let mut sums = vec![Vec::new()];
        for plan in plans.iter().filter(|plan| !plan.sums.is_empty()) {
            let extend = |sum: &Vec<V::Term>| -> Vec<Vec<V::Term>> {
                plan.sums.iter().map(|more| [&sum[..], more].concat()).collect()
            };
            sums = sums.iter().flat_map(extend).collect();
            if sums.iter().flatten().count() > MAX_TERMS {
                return Err(too_many_terms());
            }
        }
        sums.retain(|sum| !sum.is_empty());
        Ok(sums)
    }

    fn compress(&self, source: &Spec<'_>, factor: &Spec<'_>) -> Result<Plan<V::Term>, Mistake> {
        let plan = self.resolve(source)?;
        let bad_factor = "expected a factor: a whole number from 1 to 4294967295";
        let factor = match factor.form {
            Form::Word(word) if let Ok(factor @ 1..) = word.parse::<u32>() => u64::from(factor),
            _ => return Err(Mistake::at(&factor.span)(bad_factor.to_owned())),
        };
        let term = match plan.terms().collect::<Vec<_>>()[..] {
            [term] if self.vocabulary.tables(term).is_empty() => {
                Err("this is a formula, and only a table can be compressed".to_owned())
            }
            [term] if factor == 1 || !self.compresses => Ok(term.clone()),
            [term] => self.vocabulary.compress(term, factor),
            _ => Err("compress takes one table: compress each pdb(…) by itself".to_owned()),
        };
        let term = term.map_err(Mistake::at(&source.span))?;
        Ok(Plan::max(format!("compress({},{factor})", plan.spec), [term]))
    }

    /// `transforms` are those around `spec`, innermost first. They may change a table's encoding.
    fn notes(&self, spec: &Spec<'_>, transforms: &[&str]) -> Vec<String> {
        match &spec.form {
            Form::Call("compress", _) => self.note_on(spec, transforms).into_iter().collect(),
            Form::Call(name, arguments) => {
                let own = V::TRANSFORMS.contains(name).then_some(*name);
                let transforms = [own.as_slice(), transforms].concat();
                arguments.iter().flat_map(|spec| self.notes(spec, &transforms)).collect()
            }
            Form::Word(_) | Form::Table(_) => Vec::new(),
        }
    }

    fn note_on(&self, compress: &Spec<'_>, transforms: &[&str]) -> Option<String> {
        let transformed = |compresses| {
            let plan = Self { compresses, ..*self }.resolve(compress).ok()?;
            let transform = |term, name: &&str| self.vocabulary.transform(name, &term).ok();
            let term = transforms.iter().try_fold(plan.terms().next()?.clone(), transform)?;
            Some(Plan::max(plan.spec, [term]))
        };
        let (with, without) = (transformed(true)?, transformed(false)?);
        let (after, before) = (with.bytes(self.vocabulary), without.bytes(self.vocabulary));
        (after >= before && with != without).then(|| {
            format!(
                "{} saves no memory: it takes {after}, and the stronger table without compress \
                 takes {before}; leave compress out, or raise its factor",
                with.spec
            )
        })
    }
}

fn too_many_terms() -> String {
    format!("this multiplies out to more than the limit of {MAX_TERMS} terms")
}
