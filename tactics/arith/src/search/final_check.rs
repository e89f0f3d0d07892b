//! What remains once the bounds have a rational solution.

use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::atoms::{Meaning, slot};
use super::form::Var;
use super::solver::{Shared, Solver, TermId};
use super::{branch, room};
use crate::certificate::Conflict;
use crate::operator::Apply;
use crate::polynomial::Polynomial;
use crate::rational::Rat;

/// Branching this deep is taken to be following an unbounded direction.
const MAX_BRANCHES: usize = 100;

/// The answer of [`Solver::final_check`].
pub enum Final {
    /// The assignment satisfies every asserted literal.
    Sat,
    /// [`Solver::take_lemmas`] has clauses to add.
    Lemmas,
    /// A new atom to decide, with the truth value to try first.
    Branch(Term, bool),
    /// The asserted literals contradict each other.
    Conflict(Conflict),
    /// No contradiction was found, but the assignment may not be a model.
    GiveUp,
}

impl Solver {
    /// Check integrality, operators, products and denied equations, once all literals are asserted.
    pub fn final_check(&mut self) -> Result<Final> {
        self.activate_shared();
        if let Some(error) = self.failure.take() {
            return Err(error);
        }
        if let Err(conflict) = self.check() {
            return Ok(Final::Conflict(conflict));
        }
        interrupt::check()?;
        self.define_operators()?;
        if !self.lemmas.is_empty() {
            return Ok(Final::Lemmas);
        }
        let mut verdict = Final::Sat;
        if let Some(form) = branch::choose(&mut self.constraints.simplex, self.branch_rounds) {
            // Branching on products could go on for ever, so see first whether they can be at all.
            if self.branches.is_multiple_of(8)
                && let Some(conflict) = self.refute_products()?
            {
                return Ok(Final::Conflict(conflict));
            }
            if self.branches < MAX_BRANCHES {
                (self.branches, self.branch_rounds) = (self.branches + 1, self.branch_rounds + 1);
                let floor = Rat::from(self.constraints.simplex.tableau.evaluate(&form).floor());
                let leaves = &self.expander.leaves;
                let left = leaves.term(&self.constraints.polynomial(&form))?;
                let right = leaves.term(&Polynomial::constant(floor.clone()))?;
                // Towards zero, where the solutions of most problems lie.
                return Ok(Final::Branch(Op::Le.on(&[&left, &right])?, !floor.is_negative()));
            }
            verdict = Final::GiveUp;
        }
        match self.check_products()? {
            Final::Sat => {}
            Final::GiveUp => verdict = Final::GiveUp,
            progress => return Ok(progress),
        }
        self.separate_values();
        for id in self.broken_denials() {
            self.split_denial(id)?;
        }
        Ok(if self.lemmas.is_empty() { verdict } else { Final::Lemmas })
    }

    /// The equations that are denied, and yet hold in the assignment.
    fn broken_denials(&self) -> Vec<u32> {
        self.denials.iter().copied().filter(|&id| self.phase(id) == Some(true)).collect()
    }

    /// Values that are equal by chance cost the caller a case split each, so move them apart.
    fn separate_values(&mut self) {
        let denied = self.broken_denials().into_iter().filter_map(|id| self.atoms.get(id));
        let mut crowded: Vec<Var> =
            denied.map(|atom| &atom.meaning).filter_map(Meaning::var).collect();
        let mut seen = Set::default();
        let variables = self.shared.iter().enumerate().filter_map(|(index, shared)| match shared {
            Shared::Constant(value) => {
                seen.insert(value.clone().into());
                None
            }
            Shared::Variable(located) => Some((TermId(index as u32), located.var)),
        });
        for (term, var) in variables.collect::<Vec<_>>() {
            if !seen.insert(self.value(term)) {
                crowded.push(var);
            }
        }
        self.constraints.simplex.tableau.steps += (self.shared.len() + self.denials.len()) as u64;

        let frozen = self.product_variables();
        let mut tried = Vec::new();
        let mut moved = Set::default();
        for var in crowded {
            let simplex = &mut self.constraints.simplex;
            let parts = simplex.form(var);
            if !std::mem::replace(slot(&mut tried, var), true)
                && !parts.vars().any(|x| moved.contains(&x))
            {
                let before: Vec<_> = parts.vars().map(|x| (x, simplex.value(x))).collect();
                room::scatter(simplex, var, &|x| frozen.contains(&x));
                moved.extend(
                    before.into_iter().filter(|(x, old)| simplex.value(*x) != *old).map(|x| x.0),
                );
            }
        }
    }
}
