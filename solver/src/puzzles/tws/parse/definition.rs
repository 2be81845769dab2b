//! Definition files: a name, the sets, the goal, then moves and rules in any order.

use super::block::{Block, Form};
use super::{Fault, number, words};
use crate::input::quote;
use crate::puzzles::tws::notation::Notation;
use crate::puzzles::tws::{Ban, Definition, Position, Role, Set};

const MAX_SLOTS: usize = 16_384;
const MAX_MOVES: usize = 1_024;
/// The limit on the number of slots times the number of moves. It keeps a definition small enough
/// for a table's header.
const MAX_AREA: usize = 1 << 20;
pub(super) const MAX_NAME: usize = 64;
/// The most moves that all sequences may list together, and likewise the most labels in all
/// `Illegal` rules.
const MAX_LISTED: usize = 16_384;

/// A `MoveAlias` or `MoveSequence`, which may refer to moves further down.
#[derive(Debug)]
struct Product {
    line: usize,
    name: String,
    role: Role,
    factors: Vec<String>,
}

/// Takes a definition one line at a time.
#[derive(Debug, Default)]
struct Parser {
    last_line: usize,
    sets: Vec<Set>,
    moduli: Vec<u8>,
    goal: Option<Position>,
    /// The block being read, with its name if it is a move.
    open: Option<(Block, Option<String>)>,
    notation: Notation,
    products: Vec<Product>,
    bans: Vec<Ban>,
}

pub(crate) fn parse(text: &str) -> Result<Definition, Fault> {
    let mut parser = Parser::default();
    text.lines().zip(1..).try_for_each(|(text, line)| parser.push(line, text))?;
    parser.finish()
}

impl Parser {
    fn push(&mut self, line: usize, text: &str) -> Result<(), Fault> {
        self.last_line = line;
        let words = words(text);
        let Some((keyword, rest)) = words.split_first() else { return Ok(()) };
        let Some((mut block, name)) = self.open.take() else {
            return self.item(line, keyword, rest).map_err(|message| Fault::new(line, message));
        };
        if !block.push(&self.sets, line, &words)? {
            self.open = Some((block, name));
        } else if let Some(name) = name {
            let line = block.line;
            let transform = block.into_move(&self.sets, self.moduli.len())?;
            self.notation
                .define(&name, Role::of_name(&name), transform, &self.moduli)
                .map_err(|message| Fault::new(line, message))?;
        } else {
            self.goal = Some(block.into_goal(&mut self.sets)?);
        }
        Ok(())
    }

    fn item(&mut self, line: usize, keyword: &str, rest: &[&str]) -> Result<(), String> {
        let form =
            if matches!(keyword, "Solved" | "Move") { Form::FromOne } else { Form::FromZero };
        let (has_sets, has_goal) = (!self.sets.is_empty(), self.goal.is_some());
        let Some(usage) = usage(keyword) else { return Err(unknown(keyword)) };
        match (keyword, rest) {
            ("Name", _) if !has_sets => {}
            ("Name", _) => return Err("`Name` must come before the sets; move it up".into()),
            ("Set", _) if has_goal => {
                return Err("every `Set` must come before the goal; move it up".into());
            }
            ("Set", [name, size, modulus]) => self.add_set(name, size, modulus)?,
            ("Set", _) => return Err(format!("expected `{usage}`")),
            _ if !has_sets => return Err(format!("`{keyword}` needs a `Set` line before it")),
            ("Solved" | "StartState", _) if has_goal => {
                return Err("this is a second goal; keep one, and put positions to solve in a \
                            scramble file"
                    .into());
            }
            ("Solved" | "StartState", []) => self.open = Some((Block::new(line, form), None)),
            ("Solved" | "StartState", _) => return Err(format!("expected `{usage}` alone")),
            _ if !has_goal => {
                return Err(format!("`{keyword}` must come after the goal; put `Solved` first"));
            }
            ("Move" | "MoveTransformation", [name]) => {
                self.open = Some((Block::new(line, form), Some(self.new_move(name)?)));
            }
            ("MoveAlias" | "MoveSequence", [name, factors @ ..]) if !factors.is_empty() => {
                let listed: usize = self.products.iter().map(|known| known.factors.len()).sum();
                if listed + factors.len() > MAX_LISTED {
                    return Err(format!("sequences may list {MAX_LISTED} moves in all"));
                }
                let role = match Role::of_name(name) {
                    Role::Move if keyword == "MoveAlias" => Role::Alias,
                    role => role,
                };
                let factors = factors.iter().map(|&factor| factor.to_owned()).collect();
                self.products.push(Product { line, name: self.new_move(name)?, role, factors });
            }
            ("Illegal", [set, slot, labels @ ..]) if !labels.is_empty() => {
                self.add_bans(set, slot, labels)?;
            }
            _ => return Err(format!("expected `{usage}`")),
        }
        Ok(())
    }

    fn add_set(&mut self, name: &str, size: &str, modulus: &str) -> Result<(), String> {
        check_name(name)?;
        if self.sets.iter().any(|set| set.name == name) {
            return Err(format!("there is already a set called {name}; rename one of them"));
        }
        if name == "End" || name.starts_with(|c: char| c.is_ascii_digit() || "?+-".contains(c)) {
            return Err(format!("no block could refer to a set called {name}; rename it"));
        }
        let size = number(size, "a number of slots", 1, 255)?;
        let modulus = number(modulus, "a number of orientations", 1, 127)? as u8;
        let slots = self.moduli.len()..self.moduli.len() + size;
        if slots.end > MAX_SLOTS {
            return Err(format!("the sets may have {MAX_SLOTS} slots in all"));
        }
        self.moduli.resize(slots.end, modulus);
        let labels = (0..size as u8).collect();
        self.sets.push(Set { name: name.to_owned(), slots, modulus, labels });
        Ok(())
    }

    fn new_move(&self, name: &str) -> Result<String, String> {
        check_name(name)?;
        check_room(self.notation.bases().len() + self.products.len() + 1, self.moduli.len())?;
        Ok(name.to_owned())
    }

    fn add_bans(&mut self, name: &str, slot: &str, labels: &[&str]) -> Result<(), String> {
        let set = self.sets.iter().find(|set| set.name == name).ok_or_else(|| {
            format!("there is no set called {}; use a name from a `Set` line", quote(name))
        })?;
        let slot = set.slots.start + number(slot, "a slot", 1, set.slots.len())? - 1;
        if self.bans.len() + labels.len() > MAX_LISTED {
            return Err(format!("`Illegal` rules may list {MAX_LISTED} labels in all"));
        }
        for word in labels {
            let largest = set.labels.last().map_or(0, |&label| usize::from(label));
            let rank = number(word, "a label", 1, largest + 1)? - 1;
            if set.labels.get(rank) != Some(&(rank as u8)) {
                return Err(format!(
                    "the goal's labels for {name} have gaps, so {word} could be a label or a \
                     label's rank; number them without gaps"
                ));
            }
            let label = rank as u8;
            if self.goal.as_ref().is_some_and(|goal| goal.labels[slot] == label) {
                return Err(format!(
                    "this rule forbids the goal, which has {word} in that slot; `Illegal` counts \
                     slots and labels from 1"
                ));
            }
            self.bans.push(Ban { slot, label });
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Definition, Fault> {
        if let Some((block, _)) = &self.open {
            return Err(Fault::new(block.line, "this block is never closed; add its `End`"));
        }
        let end = self.last_line.max(1);
        self.resolve_products()?;
        let Self { sets, moduli, goal, notation, mut bans, .. } = self;
        let goal = goal.ok_or_else(|| {
            Fault::new(end, "the file ends with no goal; it needs `Set`, `Solved` and `Move`")
        })?;
        if notation.bases().is_empty() {
            return Err(Fault::new(end, "the file ends with no moves; add a `Move`"));
        }
        bans.sort_unstable();
        bans.dedup();
        Ok(Definition { sets, moduli, goal, notation, bans })
    }

    /// Defines each product as soon as all its factors have names.
    fn resolve_products(&mut self) -> Result<(), Fault> {
        // For each product, how many of its factors are known so far.
        let mut pending: Vec<_> = self.products.drain(..).map(|product| (product, 0)).collect();
        while !pending.is_empty() {
            let notation = &self.notation;
            let ready = pending.iter_mut().position(|(product, known)| {
                let rest = product.factors[*known..].iter();
                *known += rest.take_while(|factor| notation.exact(factor).is_some()).count();
                *known == product.factors.len()
            });
            let Some(ready) = ready else {
                let (product, known) = &pending[0];
                let message = format!(
                    "{} uses {}, which is not defined, or only in terms of itself; check the name",
                    product.name,
                    quote(&product.factors[*known])
                );
                return Err(Fault::new(product.line, message));
            };
            let (product, _) = pending.remove(ready);
            let moduli = &self.moduli;
            let factors = product.factors.iter().filter_map(|factor| notation.exact(factor));
            let transform = notation.product(factors, moduli);
            self.notation
                .define(&product.name, product.role, transform, moduli)
                .map_err(|message| Fault::new(product.line, message))?;
        }
        Ok(())
    }
}

/// Refuses more moves than a puzzle with so many slots may define.
pub(super) fn check_room(moves: usize, slots: usize) -> Result<(), String> {
    let most = MAX_MOVES.min(MAX_AREA / slots);
    if moves > most {
        Err(format!("a puzzle of this size may define {most} moves"))
    } else {
        Ok(())
    }
}

fn usage(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "Name" => "Name NAME",
        "Set" => "Set NAME SLOTS ORIENTATIONS",
        "Solved" => "Solved",
        "StartState" => "StartState",
        "Move" => "Move NAME",
        "MoveTransformation" => "MoveTransformation NAME",
        "MoveAlias" => "MoveAlias NAME MOVE",
        "MoveSequence" => "MoveSequence NAME MOVE...",
        "Illegal" => "Illegal SET SLOT LABEL...",
        _ => return None,
    })
}

fn unknown(keyword: &str) -> String {
    let remedy = match keyword {
        "Ignore" => "give the pieces one shared label and `?` orientations, or use --only",
        "Block" => "describe the bandaging with `Illegal`",
        "ForbiddenPairs" | "ForbiddenGroups" | "ParallelMoves" | "Multiplicators" => {
            "remove it, since powers and commuting moves are worked out from the definition"
        }
        "Scramble" | "ScrambleAlg" | "ScrambleState" | "CPOS" => {
            return format!("`{keyword}` belongs in a scramble file; name that after the puzzle");
        }
        _ => {
            return format!(
                "found {}, expected Name, Set, Solved, StartState, Move, MoveTransformation, \
                 MoveAlias, MoveSequence or Illegal (case matters; a comment starts with #)",
                quote(keyword)
            );
        }
    };
    format!("`{keyword}` belongs to ksolve+ and is not part of this format; {remedy}")
}

/// Refuses a name that is too long or is not ASCII. twsearch cuts a name at its first byte outside
/// ASCII, so it would read such a file differently.
fn check_name(name: &str) -> Result<(), String> {
    if name.is_ascii() && name.len() <= MAX_NAME {
        return Ok(());
    }
    Err(format!("{} is not a name; use up to {MAX_NAME} ASCII characters", quote(name)))
}
