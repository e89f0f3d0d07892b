//! Equations between a table and a constant.

use holm_logic::prelude::*;

use super::Replay;
use super::connectives::{IF_FALSE, IF_TRUE};
use crate::shape::{Shape, shape};

lemmas! {
    NEITHER = "smt.ite_neither";
}

/// The conditional on one side of an equation, and the equation with that side replaced.
fn table(equation: &Term) -> Option<(&Term, impl Fn(&Thm) -> Result<Thm>)> {
    let (left, right) = equation.as_eq().filter(|(left, _)| !left.ty().is_bool())?;
    let (partial, _) = equation.as_app()?;
    let (relation, _) = partial.as_app()?;
    let side = [left, right].into_iter().find(|side| matches!(shape(side), Shape::If(..)))?;
    Some((side, move |branch: &Thm| match side == left {
        true => branch.ap_term(relation)?.ap_thm(right),
        false => branch.ap_term(partial),
    }))
}

/// The condition of the table in `equation`, if it has one.
pub fn condition(equation: &Term) -> Option<&Term> {
    Some(table(equation)?.0.as_ite()?.0)
}

/// That `equation` is its `first` or second branch's, given that value of its condition.
pub fn branch(equation: &Term, first: bool, condition: &Thm) -> Result<Thm> {
    let Some((side, within)) = table(equation) else { fail!("{} has no conditional", equation) };
    within(
        &if first { &IF_TRUE } else { &IF_FALSE }
            .apply(&crate::shape::operands(side), &[condition])?,
    )
}

impl Replay<'_> {
    /// The negation of an equation that is [`crate::search::Meaning::Absent`].
    pub(super) fn absent(&mut self, equation: &Term) -> Result<Thm> {
        let Some((left, right)) = equation.as_eq() else { fail!("{} is no equation", equation) };
        if holm_bitvec::is_word(left.ty()) {
            return self.offsets.deny(equation);
        }
        if right.as_ite().is_none() {
            return self.differs(left, right);
        }
        self.differs(right, left)?.contradict(&Thm::assume(equation)?.sym()?)?.not_intro(equation)
    }

    fn differs(&mut self, table: &Term, constant: &Term) -> Result<Thm> {
        let equation = table.equals(constant)?;
        if let Some(known) = self.absences.get(&equation) {
            return Ok(known.clone());
        }
        let theorem = match table.as_ite() {
            Some((case, a, b)) => {
                let branches = [&self.differs(a, constant)?, &self.differs(b, constant)?];
                NEITHER.apply(&[case, a, b, constant], &branches)?
            }
            None => {
                let mut solver = holm_arith::Solver::new();
                solver.add_atom(&equation, 0)?;
                let Err(conflict) = solver.assert(holm_arith::Lit::new(0, true)) else {
                    fail!("{} is not false as it stands", equation)
                };
                self.arithmetic
                    .refute(&conflict.certificate, &[Thm::assume(&equation)?])?
                    .not_intro(&equation)?
            }
        };
        self.absences.insert(equation, theorem.clone());
        Ok(theorem)
    }
}
