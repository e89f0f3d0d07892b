//! The interface of the theory solver.

use holm_logic::prelude::*;

use super::atoms::{Atoms, Meaning};
use super::constraints::{Constraints, Located};
use super::form::Var;
use super::nonlinear::Nonlinear;
use super::operators::Operators;
use super::simplex::Side;
use super::value::Value;
use crate::certificate::{Conflict, Lemma, Lit};
use crate::expand::Expander;
use crate::integer::Int;
use crate::rational::Rat;
use crate::shape::Comparison;

/// A term given to [`Solver::add_term`]. Terms of one type with one polynomial share their id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TermId(pub u32);

/// A term whose value the caller wants.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shared {
    Constant(Rat),
    Variable(Located),
}

/// The lengths of the trails when a level began.
struct Level {
    bounds: usize,
    atoms: usize,
    denials: usize,
    branches: usize,
}

/// Arithmetic over `nat`, `int` and `real`, as a theory of a CDCL(T) solver.
///
/// Atoms and terms may be added at any level, and stay when it is popped.
#[derive(Default)]
pub struct Solver {
    pub(super) expander: Expander,
    pub(super) constraints: Constraints,
    pub(super) atoms: Atoms,
    pub(super) operators: Operators,
    pub(super) nonlinear: Nonlinear,
    pub(super) shared: Vec<Shared>,
    shared_ids: Map<(Shared, Type), TermId>,
    /// The equations asserted to be false.
    pub(super) denials: Vec<u32>,
    /// The variables with new bounds, whose rows may imply more.
    pub(super) touched: Vec<Var>,
    pub(super) lemmas: Vec<Lemma>,
    /// How many branches were asked for on the way to the current assignment, and in all.
    pub(super) branches: usize,
    pub(super) branch_rounds: usize,
    /// An error met where none can be returned. The next final check returns it.
    pub(super) failure: Option<Error>,
    levels: Vec<Level>,
}

impl Solver {
    /// A solver that knows no atom.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Make `var` stand for a comparison of numbers. If it is constant, it is implied at once.
    pub fn add_atom(&mut self, atom: &Term, var: u32) -> Result<()> {
        let Some(comparison) = Comparison::of(atom) else {
            fail!("{} is not a comparison of numbers", atom)
        };
        let difference = self.expander.difference(&comparison)?;
        let (holds, leaves) = (Lit::new(var, true), &self.expander.leaves);
        let meaning =
            Meaning::new(holds, comparison.relation, &difference, &mut self.constraints, leaves);
        self.atoms.add(var, atom.clone(), meaning);
        self.revisit(var);
        Ok(())
    }

    /// Imply an atom or its negation if the bounds at hand do. They may be older than the atom,
    /// and then outlast what was implied when it was added.
    pub fn revisit(&mut self, var: u32) {
        if let Some(bounded) = self.atoms.revisit(var) {
            self.imply(bounded, Side::Lower);
            self.imply(bounded, Side::Upper);
        }
    }

    /// Keep track of the value of a term of a number type.
    pub fn add_term(&mut self, term: &Term) -> Result<TermId> {
        let polynomial = self.expander.expand(term)?;
        let shared = match self.constraints.locate(&polynomial, &self.expander.leaves) {
            Some(located) => Shared::Variable(located),
            None => Shared::Constant(polynomial.constant_term()),
        };
        let entry = self.shared_ids.entry((shared, term.ty().clone()));
        Ok(*entry.or_insert_with_key(|(shared, _)| {
            self.shared.push(shared.clone());
            TermId(self.shared.len() as u32 - 1)
        }))
    }

    /// Whether a comparison `a <= b` follows from the bounds of its own variables, with no search.
    pub fn is_evident(&mut self, atom: &Term) -> Result<bool> {
        let Some(comparison) = Comparison::of(atom) else { return Ok(false) };
        let difference = self.expander.difference(&comparison)?;
        let Some(located) = self.constraints.locate(&difference, &self.expander.leaves) else {
            return Ok(comparison.relation.admits(&difference.constant_term()));
        };
        let (simplex, side) = (&self.constraints.simplex, located.side());
        let add = |sum: Value, (var, factor): &(Var, Int)| {
            let bound = simplex.bound(*var, side.times(factor))?;
            Some(&sum + &bound.value.times(&factor.clone().into()))
        };
        let of_parts = simplex.form(located.var).0.iter().try_fold(Value::ZERO, add);
        let bounds = simplex.bound(located.var, side).map(|own| &own.value).into_iter();
        Ok(bounds.chain(&of_parts).any(|bound| !side.beyond(bound, &located.root().into())))
    }

    /// The clauses that [`Solver::final_check`] found.
    pub fn take_lemmas(&mut self) -> Vec<Lemma> {
        std::mem::take(&mut self.lemmas)
    }

    /// Begin a decision level.
    pub fn push(&mut self) {
        self.levels.push(Level {
            bounds: self.constraints.simplex.mark(),
            atoms: self.atoms.mark(),
            denials: self.denials.len(),
            branches: self.branches,
        });
    }

    /// Forget what was asserted at the last `levels` levels.
    pub fn pop(&mut self, levels: usize) {
        let kept = self.levels.len().saturating_sub(levels);
        if let Some(level) = self.levels.drain(kept..).next() {
            self.constraints.simplex.undo(level.bounds);
            self.atoms.undo(level.atoms);
            self.denials.truncate(level.denials);
            self.branches = level.branches;
            self.touched.clear();
        }
    }

    /// Take a literal to be true. One whose variable is no atom is ignored.
    pub fn assert(&mut self, lit: Lit) -> Result<(), Conflict> {
        let Some(atom) = self.atoms.get(lit.var()) else { return Ok(()) };
        let var = match atom.meaning {
            Meaning::Settled(truth, _) if truth == lit.is_positive() => return Ok(()),
            Meaning::Settled(..) => return self.atoms.refute(lit).map_or(Ok(()), Err),
            Meaning::Equation { var, .. } | Meaning::Inequality { var, .. } => var,
        };
        let bounds = [Side::Lower, Side::Upper].map(|side| (side, atom.meaning.bound(lit, side)));
        if bounds.iter().all(|(_, bound)| bound.is_none()) {
            self.denials.push(lit.var());
        }
        self.atoms.decide(lit.var(), None);
        self.activate(var);
        for (side, bound) in bounds {
            let Some(bound) = bound else { continue };
            if self.constraints.simplex.restrict(var, side, bound).map_err(Conflict::absurd)? {
                self.imply(var, side);
                self.touched.push(var);
            }
        }
        Ok(())
    }

    /// Check that the asserted bounds have a rational solution, and find what they imply.
    pub fn check(&mut self) -> Result<(), Conflict> {
        self.constraints.simplex.check().map_err(Conflict::absurd)?;
        self.propagate();
        Ok(())
    }

    /// A literal that follows from those asserted.
    pub fn next_implied(&mut self) -> Option<Lit> {
        self.atoms.next_implied()
    }

    /// Why a literal was implied. The first literal of the conflict is its negation.
    ///
    /// # Panics
    /// If the literal was not implied, or its level has been popped.
    pub fn explain(&mut self, implied: Lit) -> Conflict {
        self.atoms.refute(!implied).expect("only an implied literal is explained")
    }

    /// Whether an atom holds in the current assignment.
    pub fn phase(&self, var: u32) -> Option<bool> {
        let current = |var: &Var| self.constraints.simplex.value(*var);
        Some(match &self.atoms.get(var)?.meaning {
            Meaning::Settled(truth, _) => *truth,
            Meaning::Equation { var, value, .. } => current(var) == *value,
            Meaning::Inequality { var, at_most, limits } => {
                (current(var) <= limits[Side::Upper as usize]) == at_most.is_positive()
            }
        })
    }

    /// The value of a term in the current assignment.
    pub fn value(&self, term: TermId) -> Value {
        match &self.shared[term.0 as usize] {
            Shared::Constant(value) => value.clone().into(),
            Shared::Variable(Located { var, factor, offset }) => {
                &self.constraints.simplex.value(*var).times(factor) + &offset.clone().into()
            }
        }
    }

    /// The values of terms as plain fractions, with one small number for the infinitesimal.
    pub fn plain_values(&self, terms: &[TermId]) -> Vec<Value> {
        let epsilon = self.constraints.simplex.epsilon();
        terms.iter().map(|&term| self.value(term).at(&epsilon).into()).collect()
    }

    /// The work done so far. A step takes some tens of nanoseconds.
    pub fn steps(&self) -> u64 {
        self.constraints.simplex.tableau.steps
    }

    /// Imply the atoms on `var` that its bound on `side` decides.
    pub(super) fn imply(&mut self, var: Var, side: Side) {
        let simplex = &self.constraints.simplex;
        if let Some(bound) = simplex.bound(var, side) {
            self.atoms.imply(var, side, &bound.value, || bound.reason.clone());
        }
        if let Some((lower, upper)) = simplex.fixed(var) {
            self.atoms.imply_fixed(var, lower, upper);
        }
    }
}
