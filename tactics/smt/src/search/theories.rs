//! Passing literals to congruence closure and arithmetic, and their consequences back.

use holm_arith::Conflict;
use holm_logic::Result;

use super::formulas::Role;
use super::{Meaning, Search};
use crate::egraph::{Cause, Egraph, FALSE, NodeId, TRUE};
use crate::sat::{Explain, Implication, Lit, Reason};
use crate::shape::is_linear;
use crate::trace::Step;

#[derive(Default)]
pub struct Theories {
    pub egraph: Egraph,
    pub arithmetic: holm_arith::Solver,
    level: usize,
}

impl Theories {
    pub fn steps(&self) -> u64 {
        self.egraph.steps + self.arithmetic.steps()
    }

    pub fn push(&mut self) {
        self.level += 1;
        self.egraph.push();
        self.arithmetic.push();
    }

    pub fn backtrack(&mut self, level: usize) {
        self.egraph.backtrack(level);
        self.arithmetic.pop(self.level - level);
        self.level = level;
    }
}

/// The clause that denies an arithmetic conflict, and its proof.
pub(super) fn denial(conflict: Conflict) -> (Vec<Lit>, Step) {
    let lits: Box<[Lit]> = conflict.lits.iter().map(|lit| Lit(lit.0)).collect();
    let clause = lits.iter().map(|&lit| !lit).collect();
    (clause, Step::Arithmetic { lits, certificate: conflict.certificate })
}

impl Explain for Theories {
    fn explain(&mut self, lit: Lit, implication: Implication) -> (Vec<Lit>, Step) {
        match implication {
            Implication::Arithmetic => denial(self.arithmetic.explain(holm_arith::Lit(lit.0))),
            Implication::Value(node) => {
                let (proof, mut clause) = self.egraph.explain(node, self.egraph.root(node));
                clause.push(lit);
                (clause, Step::Value { proof, node, lit })
            }
        }
    }
}

impl Search<'_> {
    /// Tell the theories that a literal is true.
    pub(super) fn announce(&mut self, lit: Lit) -> Result<()> {
        let formula = self.formulas.get(lit.var());
        for at in 0..formula.nodes.len() {
            let node = self.formulas.get(lit.var()).nodes[at];
            if self.theories.egraph.is_active(node) {
                self.value_node(node);
            }
        }
        match self.formulas.get(lit.var()).meaning {
            Meaning::Predicate(_) => self.activate(lit)?,
            Meaning::Comparison(_) => self.assert_arithmetic(lit),
            // Arithmetic hears that numbers differ only if it matters, as that may cost a split.
            Meaning::Equation { node, numeric } if lit.is_positive() => {
                self.activate(lit)?;
                let cause = Cause::Literal { lit, fixed: self.sat.is_fixed(lit) };
                let egraph = &mut self.theories.egraph;
                egraph.merge(egraph.args(node)[0], egraph.args(node)[1], cause);
                if numeric {
                    self.assert_arithmetic(lit);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// If a node is a formula with a value, put it in the class of that value.
    pub(super) fn value_node(&mut self, node: NodeId) {
        if let Some(lit) = self.formulas.subterm(node).lit
            && let Some(value) = self.sat.value(lit)
        {
            let cause =
                Cause::Literal { lit: lit.is(value), fixed: self.sat.is_fixed(lit.is(value)) };
            self.theories.egraph.merge(node, if value { TRUE } else { FALSE }, cause);
        }
    }

    fn set_conflict(&mut self, (lits, step): (Vec<Lit>, Step)) {
        if self.sat.conflict.is_none() {
            let step = self.sat.trace.push(step);
            self.sat.conflict = Some(self.sat.store(&lits, step));
        }
    }

    pub(super) fn arithmetic_conflict(&mut self, conflict: Conflict) {
        self.note_waypoints(&conflict);
        self.set_conflict(denial(conflict));
    }

    fn imply(&mut self, lit: Lit, implication: Implication) {
        match self.sat.value(lit) {
            None => self.sat.assign(lit, Reason::Theory(implication)),
            Some(false) if self.sat.conflict.is_none() => {
                let explanation = self.theories.explain(lit, implication);
                self.set_conflict(explanation);
            }
            Some(_) => {}
        }
    }

    pub(super) fn assert_arithmetic(&mut self, lit: Lit) {
        if self.sat.conflict.is_none()
            && let Err(conflict) = self.theories.arithmetic.assert(holm_arith::Lit(lit.0))
        {
            self.arithmetic_conflict(conflict);
        }
    }

    pub(super) fn check_arithmetic(&mut self) {
        if let Err(conflict) = self.theories.arithmetic.check() {
            return self.arithmetic_conflict(conflict);
        }
        while self.sat.conflict.is_none()
            && let Some(lit) = self.theories.arithmetic.next_implied()
        {
            self.imply(Lit(lit.0), Implication::Arithmetic);
        }
    }

    /// Close the e-graph, and pass on the truth values and the equal numbers that it finds.
    pub(super) fn close_congruence(&mut self) -> Result<()> {
        while self.sat.conflict.is_none() {
            let egraph = &mut self.theories.egraph;
            egraph.close();
            if egraph.is_inconsistent() {
                let (proof, clause) = egraph.explain(TRUE, FALSE);
                self.set_conflict((clause, Step::Clash { proof }));
                break;
            }
            while let Some(node) = self.theories.egraph.changes.valued.pop() {
                if let Some(lit) = self.formulas.subterm(node).lit {
                    let value = self.theories.egraph.root(node) == TRUE;
                    self.imply(lit.is(value), Implication::Value(node));
                }
            }
            if self.theories.egraph.changes.congruent.is_empty() {
                break;
            }
            while let Some((left, right)) = self.theories.egraph.changes.congruent.pop() {
                let subterm = self.formulas.subterm(left);
                let known = subterm.role == Role::Arithmetic && is_linear(&subterm.term);
                if subterm.is_numeric && !known {
                    let lit = self.equation(left, right)?;
                    self.activate(lit)?;
                }
            }
        }
        Ok(())
    }
}
