//! The cube with other moves, another metric or a partial goal.
//!
//! The general engine makes the tables and searches. Reading, writing and drawing stay the cube's.

mod description;

use std::sync::Arc;

use description::{Description, translate_pieces};
use patdb_generator::{Abstraction, Monitor, Size, Store};

use super::RubiksCube;
use super::held::HeldCube;
use super::move_list::MoveList;
use super::moves::Turn;
use super::{notation, solvable};
use crate::error::{Error, Result};
use crate::heuristic::{Offer, Plan, Vocabulary};
use crate::input::Reader;
use crate::model::{
    Census, Distribution, Ladder, Notation, Puzzle, Random, Sampler, Searchable, Searcher,
    Settings, StandIn, Survey, Surveyable, Teachable,
};
use crate::puzzles::tws::{Position, Tws};
use crate::search::{Answer, Move, Request};

pub(crate) struct CustomCube {
    forms: RubiksCube,
    description: Description,
    engine: Arc<Tws>,
    /// The engine's moves, by their indexes.
    turns: Vec<Turn>,
    counts_quarters: bool,
    is_partial: bool,
}

impl CustomCube {
    /// `None` if the settings ask for nothing but the usual cube, which has a faster solver.
    pub(crate) fn new(forms: &RubiksCube, settings: &Settings) -> Result<Option<Self>> {
        let counts_halves = settings.metric.as_deref().is_none_or(|metric| metric == "half");
        if settings.moves.is_none() && settings.only.is_none() && counts_halves {
            return Ok(None);
        }
        settings
            .allow("a cube with other moves or goals", &["layout", "moves", "metric", "only"])?;
        let list = forms.listed.clone().unwrap_or_else(MoveList::faces);
        let invalid = |option| move |reason| Error::invalid(format!("--{option}: {reason}"));
        let description = Description::new(list).map_err(invalid("moves"))?;
        let only = settings.only.as_deref().map(|pieces| description.target(pieces));
        let translated = Settings {
            moves: Some(description.list()),
            metric: settings.metric.clone(),
            only: only.transpose().map_err(invalid("only"))?,
            ..Settings::default()
        };
        let engine =
            Arc::new(Tws::describe(&forms.name(), &description.definition(), &translated)?);
        let names = engine.format_moves(&(0..engine.move_count()).collect::<Vec<_>>());
        let turns = notation::parse(&names).map_err(|error| Error::Fault(error.to_string()))?;
        let is_partial = settings.only.is_some();
        if !is_partial && turns.iter().copied().eq(Turn::face_turns()) {
            return Ok(None);
        }
        let counts_quarters = !counts_halves;
        Ok(Some(Self {
            forms: forms.clone(),
            description,
            engine,
            turns,
            counts_quarters,
            is_partial,
        }))
    }

    fn position(&self, held: &HeldCube) -> Position {
        self.engine.state_of(&self.description.sets_of(held))
    }

    fn cube(&self, position: &Position) -> HeldCube {
        self.description.cube_of(&self.engine.pieces_of(position))
    }

    fn cost(&self, turn: Turn) -> usize {
        let is_two_moves =
            self.counts_quarters && turn.quarters() == 2 && !self.turns.contains(&turn);
        if turn.is_rotation() { 0 } else { 1 + usize::from(is_two_moves) }
    }
}

impl Puzzle for CustomCube {
    type State = HeldCube;

    fn name(&self) -> String {
        self.engine.name()
    }

    fn move_count(&self) -> Move {
        self.engine.move_count()
    }

    fn apply(&self, held: &HeldCube, next: Move) -> Option<HeldCube> {
        Some(held.turned(*self.turns.get(usize::from(next))?))
    }

    fn is_goal(&self, held: &HeldCube) -> bool {
        held.is_solved() || (self.is_partial && self.engine.is_goal(&self.position(held)))
    }

    fn format_state(&self, held: &HeldCube) -> String {
        self.forms.format_state(held)
    }

    fn write_move(&self, next: Move, text: &mut String) {
        self.engine.write_move(next, text);
    }

    fn may_follow(&self, last: Move, next: Move) -> bool {
        self.engine.may_follow(last, next)
    }

    fn why_unsolvable(&self, held: &HeldCube) -> Option<String> {
        self.engine.why_unsolvable(&self.position(held))?;
        let (cube, _) = self.description.in_place(held);
        let stuck =
            self.description.unmoved().find(|&slot| !self.is_partial && !cube.has_solved(slot));
        let moves = self.description.list();
        Some(solvable::obstacle(&held.cube).unwrap_or_else(|| match stuck {
            Some(slot) => {
                format!("the {} at {slot} is wrong, and none of {moves} moves it", slot.kind())
            }
            None => {
                format!("no sequence of {moves} leads from this cube to the goal; allow more moves")
            }
        }))
    }
}

impl Vocabulary for CustomCube {
    type Term = <Tws as Vocabulary>::Term;

    fn offers(&self, memory: Size) -> Vec<Offer> {
        self.engine.offers(memory)
    }

    fn preset(&self, name: &str, memory: Size) -> Option<Result<Plan<Self::Term>, String>> {
        self.engine.preset(name, memory)
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Self::Term>, String> {
        self.engine.default_family(memory)
    }

    fn pieces(&self, text: &str) -> Result<Self::Term, String> {
        self.engine.pieces(&translate_pieces(text)?)
    }

    fn compress(&self, term: &Self::Term, factor: u64) -> Result<Self::Term, String> {
        self.engine.compress(term, factor)
    }

    fn tables(&self, term: &Self::Term) -> Vec<Arc<dyn Abstraction>> {
        self.engine.tables(term)
    }

    fn is_consistent(&self, term: &Self::Term) -> bool {
        self.engine.is_consistent(term)
    }
}

impl Notation for CustomCube {
    fn reader(&self) -> Box<dyn Reader<HeldCube>> {
        self.forms.reader()
    }

    fn apply_text(&self, held: &HeldCube, text: &str) -> Result<(HeldCube, usize), String> {
        let turns = self.forms.read_moves(text)?;
        Ok((held.after(&turns), turns.iter().map(|&turn| self.cost(turn)).sum()))
    }

    fn move_help(&self) -> String {
        self.forms.move_help()
    }

    fn draw(&self, held: &HeldCube, colour: bool) -> String {
        self.forms.draw(held, colour)
    }
}

impl Searchable for CustomCube {
    fn compile(
        self: &Arc<Self>,
        plan: &Plan<Self::Term>,
        store: &Store,
    ) -> Result<Box<dyn Searcher<Self>>> {
        Ok(Box::new(Translated {
            puzzle: Arc::clone(self),
            searcher: self.engine.compile(plan, store)?,
        }))
    }

    fn ladder(&self) -> Ladder {
        self.engine.ladder()
    }

    fn stand_ins(&self, plan: &Plan<Self::Term>) -> Vec<StandIn<Self::Term>> {
        self.engine.stand_ins(plan)
    }

    fn prefer_stored(&self, plan: &mut Plan<Self::Term>, store: &Store) {
        self.engine.prefer_stored(plan, store);
    }

    fn facts(&self, memory: Size) -> Vec<String> {
        self.engine.facts(memory)
    }
}

impl Surveyable for CustomCube {
    fn goal(&self) -> Option<HeldCube> {
        self.forms.goal()
    }

    fn is_goal_partial(&self) -> bool {
        self.engine.is_goal_partial()
    }

    fn random_state(&self, random: &mut Random) -> HeldCube {
        self.cube(&self.engine.random_state(random))
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        self.engine.census(survey, on_level)
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<HeldCube>>> {
        let Some(mut draw) = self.engine.at_depth(depth, survey)? else { return Ok(None) };
        let puzzle = Arc::clone(self);
        Ok(Some(Box::new(move |random| Ok(puzzle.cube(&draw(random)?)))))
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<HeldCube>>> {
        let positions = self.engine.hardest(survey)?;
        Ok(positions.map(|all| all.iter().map(|position| self.cube(position)).collect()))
    }
}

impl Teachable for CustomCube {}

/// The engine's searcher, taking cubes.
struct Translated {
    puzzle: Arc<CustomCube>,
    searcher: Box<dyn Searcher<Tws>>,
}

impl Searcher<CustomCube> for Translated {
    fn estimate(&self, held: &HeldCube) -> Result<u32> {
        self.searcher.estimate(&self.puzzle.position(held))
    }

    fn search(&self, held: &HeldCube, request: &Request<'_>) -> Result<Answer> {
        self.searcher.search(&self.puzzle.position(held), request)
    }

    fn upgrade_cost(&self) -> Option<u64> {
        self.searcher.upgrade_cost()
    }

    fn upgrade(&self) -> Result<Box<dyn Searcher<CustomCube>>> {
        Ok(Box::new(Self { puzzle: Arc::clone(&self.puzzle), searcher: self.searcher.upgrade()? }))
    }

    fn distribution(&self, monitor: &Monitor) -> Result<Option<Distribution>> {
        self.searcher.distribution(monitor)
    }
}
