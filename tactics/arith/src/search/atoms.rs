//! The caller's atoms as bounds on variables, and which of them are decided.

use std::collections::VecDeque;
use std::rc::Rc;

use holm_logic::prelude::*;

use super::constraints::{Constraints, Located};
use super::form::Var;
use super::simplex::{Bound, Side};
use super::value::Value;
use crate::certificate::{Conflict, Lit, Proof, Relation};
use crate::expand::Leaves;
use crate::polynomial::Polynomial;
use crate::rational::Rat;

pub(crate) enum Meaning {
    /// The atom has this truth value whatever the variables are.
    Settled(bool, Settled),
    /// The literal `at_most` bounds `var` above, its negation below. `limits` is indexed by side.
    Inequality { var: Var, at_most: Lit, limits: [Value; 2] },
    /// `var = value`. As a premise it proves `0 = ±(var - value)`, which bounds `var` on `side`.
    Equation { var: Var, value: Value, side: Side },
}

#[derive(Clone, Copy)]
pub(crate) enum Settled {
    /// The wrong literal is absurd as it stands.
    Plainly,
    /// An equation whose sides are the same polynomial.
    Identity,
    /// An equation over the integers whose content does not divide its constant.
    Indivisible,
}

impl Meaning {
    /// The meaning of `holds`, which says that zero is in `relation` to `difference`.
    pub fn new(
        holds: Lit,
        relation: Relation,
        difference: &Polynomial,
        constraints: &mut Constraints,
        leaves: &Leaves,
    ) -> Meaning {
        let Some(located) = constraints.locate(difference, leaves) else {
            let truth = relation.admits(&difference.constant_term());
            let identity = truth && relation == Relation::Equal;
            return Meaning::Settled(
                truth,
                if identity { Settled::Identity } else { Settled::Plainly },
            );
        };
        let (Located { var, .. }, side, root) = (located.clone(), located.side(), located.root());
        if relation == Relation::Equal {
            if constraints.simplex.is_integer(var) && !root.is_integer() {
                return Meaning::Settled(false, Settled::Indivisible);
            }
            return Meaning::Equation { var, value: root.into(), side };
        }
        let is_strict = |of: Side| (of == side) == (relation == Relation::Less);
        let limits = [Side::Lower, Side::Upper]
            .map(|of| constraints.limit(var, of, root.clone(), is_strict(of)));
        Meaning::Inequality {
            var,
            at_most: if side == Side::Upper { holds } else { !holds },
            limits,
        }
    }

    pub fn var(&self) -> Option<Var> {
        match self {
            Meaning::Settled(..) => None,
            Meaning::Inequality { var, .. } | Meaning::Equation { var, .. } => Some(*var),
        }
    }

    /// The literal that bounds the variable on `side`, and its limit. `holds` affirms the atom.
    fn limit(&self, holds: Lit, side: Side) -> Option<(Lit, &Value)> {
        match self {
            Meaning::Settled(..) => None,
            Meaning::Inequality { at_most, limits, .. } => Some((
                if side == Side::Upper { *at_most } else { !*at_most },
                &limits[side as usize],
            )),
            Meaning::Equation { value, .. } => Some((holds, value)),
        }
    }

    /// The bound that `lit` sets on `side`, if any.
    pub fn bound(&self, lit: Lit, side: Side) -> Option<Bound> {
        let (_, value) = self.limit(Lit::new(lit.var(), true), side).filter(|l| l.0 == lit)?;
        let reason = match self {
            Meaning::Equation { side: own, .. } if *own != side => {
                Proof::Premise(lit).scaled(Rat::MINUS_ONE)
            }
            _ => Proof::Premise(lit),
        };
        Some(Bound { value: value.clone(), reason })
    }
}

/// Why a literal was implied.
pub(crate) enum Cause {
    /// A bound on this side, which its negation contradicts.
    Bound(Side, Proof),
    /// The lower and the upper bound, which meet at the value of an equation.
    Fixed([Proof; 2]),
}

pub(crate) struct Atom {
    pub term: Term,
    pub meaning: Meaning,
    /// Whether it is asserted or implied.
    decided: bool,
    cause: Option<Cause>,
}

#[derive(Default)]
pub(crate) struct Atoms {
    /// By the caller's variable.
    atoms: Vec<Option<Box<Atom>>>,
    /// The atoms on each variable of the simplex.
    watchers: Vec<Vec<u32>>,
    /// The decided atoms, oldest first.
    trail: Vec<u32>,
    implied: VecDeque<Lit>,
}

impl Atoms {
    pub fn get(&self, var: u32) -> Option<&Atom> {
        self.atoms.get(var as usize)?.as_deref()
    }

    pub fn add(&mut self, id: u32, term: Term, meaning: Meaning) {
        meaning.var().into_iter().for_each(|var| slot(&mut self.watchers, var).push(id));
        *slot(&mut self.atoms, id) =
            Some(Box::new(Atom { term, meaning, decided: false, cause: None }));
    }

    /// Implies an atom that is settled. Returns the variable of one that is open.
    pub fn revisit(&mut self, id: u32) -> Option<Var> {
        match self.get(id).filter(|atom| !atom.decided)?.meaning {
            Meaning::Settled(truth, _) => self.implied.push_back(Lit::new(id, truth)),
            ref meaning => return meaning.var(),
        }
        None
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for id in self.trail.drain(mark..) {
            if let Some(atom) = &mut self.atoms[id as usize] {
                (atom.decided, atom.cause) = (false, None);
            }
        }
    }

    pub fn decide(&mut self, id: u32, cause: Option<Cause>) {
        if let Some(atom) = self.atoms[id as usize].as_mut().filter(|atom| !atom.decided) {
            (atom.decided, atom.cause) = (true, cause);
            self.trail.push(id);
        }
    }

    pub fn next_implied(&mut self) -> Option<Lit> {
        // What was implied at a level since popped is dropped here.
        std::iter::from_fn(|| self.implied.pop_front()).find(|&lit| {
            self.atoms[lit.var() as usize].as_ref().is_some_and(|atom| match &atom.cause {
                Some(Cause::Bound(side, _)) => atom.meaning.bound(!lit, !*side).is_some(),
                Some(Cause::Fixed(_)) => lit.is_positive(),
                None => matches!(atom.meaning, Meaning::Settled(..)),
            })
        })
    }

    /// The undecided atoms on a variable.
    pub fn open(&self, var: Var) -> impl Iterator<Item = (u32, &Meaning)> {
        let ids = self.watchers.get(var as usize).into_iter().flatten();
        ids.filter_map(|&id| self.get(id).filter(|atom| !atom.decided).map(|a| (id, &a.meaning)))
    }

    /// Imply what follows when `var` is bounded on `side` by `value`.
    pub fn imply(&mut self, var: Var, side: Side, value: &Value, reason: impl FnOnce() -> Proof) {
        let refuted = self.open(var).filter_map(|(id, meaning)| {
            let (lit, limit) = meaning.limit(Lit::new(id, true), !side)?;
            side.beyond(limit, value).then_some(lit)
        });
        let refuted: Vec<Lit> = refuted.collect();
        if !refuted.is_empty() {
            let reason = reason();
            for lit in refuted {
                self.decide(lit.var(), Some(Cause::Bound(side, reason.clone())));
                self.implied.push_back(!lit);
            }
        }
    }

    /// Imply the equations that hold when the bounds of `var` meet.
    pub fn imply_fixed(&mut self, var: Var, lower: &Bound, upper: &Bound) {
        let holds = |meaning: &Meaning| matches!(meaning, Meaning::Equation { value, .. } if *value == lower.value);
        let ids: Vec<u32> =
            self.open(var).filter(|(_, meaning)| holds(meaning)).map(|a| a.0).collect();
        for id in ids {
            self.decide(id, Some(Cause::Fixed([lower.reason.clone(), upper.reason.clone()])));
            self.implied.push_back(Lit::new(id, true));
        }
    }

    /// The conflict between `wrong` and what implied its negation.
    pub fn refute(&self, wrong: Lit) -> Option<Conflict> {
        let atom = self.get(wrong.var())?;
        let premise = || Proof::Premise(wrong);
        Some(match (&atom.meaning, &atom.cause) {
            (Meaning::Settled(_, Settled::Plainly), _) => Conflict::absurd(premise()),
            (Meaning::Settled(_, Settled::Identity), _) => {
                Conflict::apart(wrong, [premise(), premise()])
            }
            (Meaning::Settled(_, Settled::Indivisible), _) => {
                let rounded = |sign| Proof::Round(Rc::new(premise().scaled(sign)));
                Conflict::absurd(rounded(Rat::ONE).plus(rounded(Rat::MINUS_ONE)))
            }
            (meaning, Some(Cause::Bound(side, reason))) => Conflict::led_by(
                Some(wrong),
                meaning.bound(wrong, !*side)?.reason.plus(reason.clone()),
            ),
            (Meaning::Equation { side, .. }, Some(Cause::Fixed(reasons))) => {
                let case = |side: Side| premise().plus(reasons[side as usize].clone());
                Conflict::apart(wrong, [case(!*side), case(*side)])
            }
            _ => return None,
        })
    }
}

/// The entry at `index`, with the table grown to hold it.
pub(crate) fn slot<T: Default>(table: &mut Vec<T>, index: u32) -> &mut T {
    if table.len() <= index as usize {
        table.resize_with(index as usize + 1, T::default);
    }
    &mut table[index as usize]
}
