//! What is known about leaves: that naturals are not negative, and what their operators mean.
//!
//! All of it is read off library theorems, and only for leaves that an asserted atom mentions.

use std::rc::Rc;

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::atoms::slot;
use super::form::Var;
use super::simplex::Bound;
use super::solver::{Shared, Solver};
use crate::certificate::{Certificate, Lemma, Proof, Refutation, Relation};
use crate::lemmas::{Common, clauses};
use crate::operator::operation;
use crate::polynomial::Leaf;
use crate::replay::Calculator;
use crate::shape::{Comparison, is_proper_divisor};

lemmas! {
    NOT_NEGATIVE = "nat.zero_le";
    NAT_REMAINDER = "arith.nat_mod_bounds";
    INT_REMAINDER = "int.mod_bounds";
}

#[derive(Default)]
pub(super) struct Operators {
    active_variables: Vec<bool>,
    active_leaves: Vec<bool>,
    /// How many of the caller's terms are active.
    active_terms: usize,
    /// Active leaves whose clauses are still to be given.
    undefined: Vec<Term>,
    /// The statements of the clauses given.
    given: Set<Term>,
    calculator: Calculator,
}

impl Operators {
    pub fn is_active(&self, var: Var) -> bool {
        self.active_variables.get(var as usize) == Some(&true)
    }
}

impl Solver {
    /// Bring in the facts about the leaves of `var`, before it gets its first bound.
    pub(super) fn activate(&mut self, var: Var) {
        if std::mem::replace(slot(&mut self.operators.active_variables, var), true) {
            return;
        }
        if let Some(form) = self.constraints.simplex.definition(var).cloned() {
            return form.vars().for_each(|part| self.activate(part));
        }
        for leaf in self.constraints.monomial(var).clone().factors() {
            if !std::mem::replace(slot(&mut self.operators.active_leaves, *leaf), true)
                && let Err(error) = self.activate_leaf(*leaf)
            {
                self.failure = Some(error);
            }
        }
    }

    pub(super) fn activate_shared(&mut self) {
        for index in std::mem::replace(&mut self.operators.active_terms, self.shared.len())
            ..self.shared.len()
        {
            if let Shared::Variable(located) = &self.shared[index] {
                self.activate(located.var);
            }
        }
    }

    fn activate_leaf(&mut self, leaf: Leaf) -> Result<()> {
        let term = self.expander.leaves.all()[leaf as usize].clone();
        if Number::of(term.ty()) == Some(Number::Nat) {
            self.add_axiom(NOT_NEGATIVE.apply(&[&term], &[])?)?;
        }
        match operation(&term) {
            Some((sort, Op::Div, operands)) if is_proper_divisor(operands[1]) => {
                let rule = if sort == Number::Nat { &NAT_REMAINDER } else { &INT_REMAINDER };
                let bounds = self.operators.calculator.discharge(rule, &operands)?;
                bounds.conjuncts()?.into_iter().try_for_each(|bound| self.add_axiom(bound))?;
            }
            Some(_) => self.operators.undefined.push(term.clone()),
            None => {}
        }
        Ok(())
    }

    /// Set a bound for good. It holds a leaf that has just become active, so no level has bounded
    /// its variable, and no undo will touch it.
    fn add_axiom(&mut self, theorem: Thm) -> Result<()> {
        let Some(comparison) = Comparison::of(theorem.concl()) else {
            fail!("{} is not a comparison of numbers", theorem.concl())
        };
        let difference = self.expander.difference(&comparison)?;
        let Some(located) = self.constraints.locate(&difference, &self.expander.leaves) else {
            return Ok(());
        };
        let (var, side, strict) =
            (located.var, located.side(), comparison.relation == Relation::Less);
        let value = self.constraints.limit(var, side, located.root(), strict);
        self.activate(var);
        self.constraints.simplex.install(
            var,
            side,
            Bound { value, reason: Proof::Theorem(theorem) },
        );
        self.imply(var, side);
        Ok(())
    }

    /// Give the clauses about the operators that have become active.
    pub(super) fn define_operators(&mut self) -> Result<()> {
        for term in std::mem::take(&mut self.operators.undefined) {
            let Some((sort, op, operands)) = operation(&term) else { continue };
            let op = if op == Op::Mod { Op::Div } else { op };
            for kind in ["cases", "bounds"] {
                // Not every operator has both, and while the library is built one may be to come.
                if let Ok(theorem) = clauses(sort, op, kind) {
                    self.add_lemmas(theorem.apply(&operands, &[])?)?;
                }
            }
        }
        Ok(())
    }

    /// Give the clause `a = b ∨ a < b ∨ b < a` for a denied equation.
    pub(super) fn split_denial(&mut self, id: u32) -> Result<()> {
        let Some(equation) = self.atoms.get(id).and_then(|atom| Comparison::of(&atom.term)) else {
            return Ok(());
        };
        let rule = &Common::of(equation.sort).le_antisymm;
        self.add_lemmas(rule.apply(&[equation.left, equation.right], &[])?)
    }

    /// Give the clauses of a conjunction of implications between literals, unless given before.
    pub(super) fn add_lemmas(&mut self, theorem: Thm) -> Result<()> {
        for implication in theorem.conjuncts()? {
            if !self.operators.given.insert(implication.concl().clone()) {
                continue;
            }
            let literal = |term: &Term, truth: bool| match term.as_not() {
                Some(atom) => (atom.clone(), !truth),
                None => (term.clone(), truth),
            };
            let mut clause = Vec::new();
            let mut rest = implication.concl();
            while let Some((premise, conclusion)) = rest.as_imp() {
                clause.push(literal(premise, false));
                rest = conclusion;
            }
            clause.push(literal(rest, true));
            let certificate = Certificate(Rc::new(Refutation::Implication(implication)));
            self.lemmas.push(Lemma { clause, certificate });
        }
        Ok(())
    }
}
