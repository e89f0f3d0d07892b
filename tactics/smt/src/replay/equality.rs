//! The proofs of congruence closure.

use holm_logic::prelude::*;

use super::Replay;
use super::connectives::{from_literal, to_literal};
use crate::egraph::{Because, EquationId, NodeId, TRUE};

lemmas! {
    EQ_COMM = "eq_comm";
}

impl Replay<'_> {
    /// The literal of a node, from a proof that the node is equal to a truth value.
    pub(super) fn value(&mut self, proof: EquationId, node: NodeId) -> Result<Thm> {
        let equation = self.equation(proof)?;
        match self.egraph.equation(proof).right {
            TRUE if node == TRUE => Ok(Thm::truth()),
            TRUE => to_literal(equation.holds()?, true),
            _ => to_literal(equation.fails()?, false),
        }
    }

    pub(super) fn equation(&mut self, id: EquationId) -> Result<Thm> {
        if let Some(theorem) = self.equations.get(&id) {
            return Ok(theorem.clone());
        }
        let (equation, formulas) = (self.egraph.equation(id), self.formulas);
        let left = formulas.term(equation.left);
        let theorem = match equation.because {
            Because::Literal { lit, fixed } => {
                let premise = if fixed { self.unit(lit)? } else { self.assume(lit)? };
                match (left.ty().is_bool(), equation.right) {
                    (false, _) => premise,
                    (true, TRUE) => from_literal(left, true, premise)?.eq_true()?,
                    (true, _) => from_literal(left, false, premise)?.eq_false()?,
                }
            }
            Because::EqualSides(sides) => self.equation(sides)?.eq_true()?,
            Because::Congruence { crossed: false, ref args } => {
                self.congruence(equation.left, args)?
            }
            Because::Congruence { crossed: true, ref args } => {
                let sides =
                    [1, 0].map(|side| formulas.term(self.egraph.args(equation.right)[side]));
                self.congruence(equation.left, args)?.trans(&EQ_COMM.apply(&sides, &[])?)?
            }
            Because::Path(ref links) => match self.path(equation.left, links)? {
                Some(theorem) => theorem,
                None => Thm::refl(left)?,
            },
        };
        self.equations.insert(id, theorem.clone());
        Ok(theorem)
    }

    fn congruence(&mut self, node: NodeId, args: &[EquationId]) -> Result<Thm> {
        let mut head = self.formulas.term(node);
        let first = self.formulas.term(self.egraph.args(node)[0]);
        if let ([function, argument], Some((applied, _))) = (args, head.as_app())
            && applied == first
        {
            return Ok(self.equation(*function)?.app(&self.equation(*argument)?)?);
        }
        let is_trivial =
            |&&arg: &&EquationId| self.egraph.equation(arg).left == self.egraph.equation(arg).right;
        let changed = &args[args.iter().take_while(is_trivial).count()..];
        for _ in changed {
            head = head.as_app().map_or(head, |(function, _)| function);
        }
        changed
            .iter()
            .try_fold(Thm::refl(head)?, |function, &arg| Ok(function.app(&self.equation(arg)?)?))
    }

    /// Chain equations from `start` on. Halving keeps the sets of hypotheses small on a long path.
    fn path(&mut self, mut start: NodeId, links: &[EquationId]) -> Result<Option<Thm>> {
        let mut theorems = Vec::with_capacity(links.len());
        for &link in links {
            let (equation, theorem) = (self.egraph.equation(link), self.equation(link)?);
            let forwards = equation.left == start;
            theorems.push(if forwards { theorem } else { theorem.sym()? });
            start = if forwards { equation.right } else { equation.left };
        }
        while theorems.len() > 1 {
            let join =
                |pair: &[Thm]| pair.get(1).map_or(Ok(pair[0].clone()), |next| pair[0].trans(next));
            theorems = theorems.chunks(2).map(join).collect::<Result<_, _>>()?;
        }
        Ok(theorems.pop())
    }
}
