//! A defined puzzle with other states to reach: that of `--goal`, or the solved puzzle however it
//! is held. Each is the definition's own goal under a `renaming`, and so uses the same tables.

mod renaming;
mod survey;

use std::sync::Arc;

use renaming::Renaming;

use super::symmetry::rotations;
use super::{Definition, Model, Position, Power, Role, Scrambles, Tws, parse, read_definition};
use crate::error::{Error, Result};
use crate::input::Reader;
use crate::model::{
    Builtin, Derived, Notation, Puzzle, Searchable, Settings, Teachable, View, Viewed,
};
use crate::search::Move;

/// Draws a puzzle from the label and the twist in each slot of each set, in colour or not.
pub(crate) type Picture = Box<dyn Fn(&[Vec<(u8, u8)>], bool) -> String + Send + Sync>;

pub(crate) struct TwsGoals {
    /// The puzzle as it is defined, which reads states and moves.
    forms: Arc<Tws>,
    /// The same, unless no renaming leads to the goal. The definition's is then replaced.
    base: Arc<Tws>,
    /// The goal as it is given comes first.
    goals: Vec<Goal>,
    /// The slots whose pieces no move carries away. They tell most goals apart at a glance.
    fixed_slots: Vec<usize>,
    picture: Option<Picture>,
}

struct Goal {
    position: Position,
    to_base: Renaming,
}

impl TwsGoals {
    /// The puzzle with the goal in this text.
    pub(crate) fn toward(forms: Tws, goal: &str) -> Result<Self> {
        let (goal, forms) = (read_goal(&forms, goal)?, Arc::new(forms));
        let Model { name, definition, moves, target, .. } = &*forms.model;
        // `Illegal` rules and `--only` name pieces, so those must keep their names.
        if definition.bans.is_empty()
            && forms.model.is_whole()
            && let Some(renamed) = Self::new(&forms, &forms, vec![goal.clone()])
        {
            return Ok(renamed);
        }
        let definition = Definition { goal: goal.clone(), ..(**definition).clone() };
        let model = Model::new(name.clone(), definition, (**moves).clone(), target.clone());
        let base = Arc::new(Tws::of(&Arc::new(model)));
        Ok(Self::new(&forms, &base, vec![goal]).expect("the goal is the base's own"))
    }

    /// The puzzle of a definition whose pieces all differ, solved in each way that its rotations can
    /// hold it. The `spare` moves are searched only if `--moves` names them.
    pub(crate) fn held_any_way(
        (name, text): (&str, &str),
        spare: &[&str],
        picture: Picture,
        settings: &Settings,
    ) -> Result<Self> {
        settings.allow(name, &Tws::OPTIONS)?;
        let mut definition = read_definition(name, text)?;
        for power in
            spare.iter().filter_map(|name| definition.notation.exact(name)).collect::<Vec<_>>()
        {
            definition.notation.set_role(power.base, Role::Spare);
        }
        let forms = Arc::new(Tws::new(name, definition, settings)?);
        let definition = &forms.model.definition;
        let given = settings.goal.as_deref().map(|text| read_goal(&forms, text)).transpose()?;
        let goal = given.as_ref().unwrap_or(&definition.goal);
        let held = rotations(definition).into_iter().map(|it| it.apply(goal, &definition.moduli));
        let goals = Self::new(&forms, &forms, held.collect()).expect("the pieces all differ");
        Ok(Self { picture: Some(picture), ..goals })
    }

    /// `None` if some goal is no renaming of the base's.
    fn new(forms: &Arc<Tws>, base: &Arc<Tws>, goals: Vec<Position>) -> Option<Self> {
        let Model { definition, orbits, .. } = &*base.model;
        let goal = |position| {
            Some(Goal {
                to_base: Renaming::between(definition, &position, &definition.goal)?,
                position,
            })
        };
        let goals = goals.into_iter().map(goal).collect::<Option<_>>()?;
        let fixed_slots =
            orbits.iter().filter(|it| it.slots.len() == 1).map(|it| it.slots[0]).collect();
        Some(Self {
            forms: Arc::clone(forms),
            base: Arc::clone(base),
            goals,
            fixed_slots,
            picture: None,
        })
    }

    fn definition(&self) -> &Definition {
        &self.base.model.definition
    }

    /// The goals that agree with a position on the pieces that stay where they are.
    fn within_reach<'a>(&'a self, position: &Position) -> impl Iterator<Item = &'a Goal> {
        let Model { definition, target, moves, .. } = &*self.base.model;
        let fits = move |goal: &Goal, slot: usize| {
            let (set, (label, twist)) =
                (definition.set_of(slot), goal.to_base.piece_at(definition, position, slot));
            let (seen, wanted) =
                (target.look(set, label, twist), target.look_at(set, &definition.goal, slot));
            seen == wanted
                || seen.class == wanted.class && moves.generators().any(|it| it.touches(slot))
        };
        self.goals.iter().filter(move |goal| self.fixed_slots.iter().all(|&slot| fits(goal, slot)))
    }
}

fn read_goal(forms: &Tws, text: &str) -> Result<Position> {
    let goal = forms.parse_state(text).map_err(|why| Error::invalid(format!("--goal: {why}")))?;
    match forms.model.definition.broken_ban(&goal) {
        Some(_) => Err(Error::invalid("--goal: an `Illegal` rule forbids this position")),
        None => Ok(goal),
    }
}

impl Puzzle for TwsGoals {
    type State = Position;

    fn name(&self) -> String {
        self.base.name()
    }

    fn move_count(&self) -> Move {
        self.base.move_count()
    }

    fn apply(&self, position: &Position, next: Move) -> Option<Position> {
        self.base.apply(position, next)
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.views(position).iter().any(|view| self.base.is_goal(&view.start))
    }

    fn format_state(&self, position: &Position) -> String {
        self.forms.format_state(position)
    }

    fn write_move(&self, next: Move, text: &mut String) {
        self.base.write_move(next, text);
    }

    fn may_follow(&self, last: Move, next: Move) -> bool {
        self.base.may_follow(last, next)
    }

    fn why_unsolvable(&self, position: &Position) -> Option<String> {
        let reasons =
            self.views(position).into_iter().map(|it| self.base.why_unsolvable(&it.start));
        reasons.collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}

impl Viewed for TwsGoals {
    type Base = Tws;

    /// There is always one, so that the base can say what is wrong.
    fn views(&self, position: &Position) -> Vec<View<'_, Tws>> {
        let view = |goal: &Goal| View {
            base: 0,
            start: goal.to_base.apply(self.definition(), position),
            moves: None,
        };
        let mut views: Vec<View<'_, Tws>> = self.within_reach(position).map(view).collect();
        if views.len() > 1 {
            views.retain(|view| self.base.why_plainly_unsolvable(&view.start).is_none());
        }
        views.extend(views.is_empty().then(|| view(&self.goals[0])));
        views
    }

    fn goal_count(&self) -> usize {
        self.views(&self.goals[0].position).len()
    }
}

impl Derived for TwsGoals {
    fn base(&self) -> &Arc<Tws> {
        &self.base
    }
}

impl Notation for TwsGoals {
    fn reader(&self) -> Box<dyn Reader<Position>> {
        Box::new(Scrambles::new(&self.forms.model, &self.goals[0].position))
    }

    fn apply_text(&self, position: &Position, text: &str) -> Result<(Position, usize), String> {
        self.forms.apply_text(position, text)
    }

    /// Two rotations lead to any way of holding a solid.
    fn rotations_to(&self, solved: &Position) -> String {
        let (Definition { notation, moduli, .. }, goal) =
            (self.definition(), &self.goals[0].position);
        let bases = notation.bases().iter().enumerate().filter(|(_, it)| it.role == Role::Rotation);
        let singles = bases
            .flat_map(|(base, it)| (1..it.order).map(move |exponent| Power { base, exponent }));
        let pairs =
            singles.clone().flat_map(|first| singles.clone().map(move |next| vec![first, next]));
        let mut ways =
            [Vec::new()].into_iter().chain(singles.clone().map(|it| vec![it])).chain(pairs);
        let way =
            ways.find(|way| notation.product(way.clone(), moduli).apply(goal, moduli) == *solved);
        let names = way.into_iter().flatten().map(|power| parse::moves::name(notation, power));
        names.collect::<Vec<_>>().join(" ")
    }

    fn move_help(&self) -> String {
        self.forms.move_help()
    }

    fn cells(&self, position: &Position) -> Vec<i32> {
        self.forms.cells(position)
    }

    fn draw(&self, position: &Position, colour: bool) -> String {
        match &self.picture {
            Some(picture) => picture(&self.forms.pieces_of(position), colour),
            None => super::draw::draw(&self.forms.model, position, &self.goals[0].position, colour),
        }
    }

    /// Rotations that give goals are sure to be rotations, though a Skewb's take its moves to no others.
    fn notice(&self) -> Option<String> {
        self.forms.notice().filter(|_| self.goals.len() == 1)
    }
}

impl Teachable for TwsGoals {}
