//! Bounds for a number that the cases of a disjunction give different values.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::CASE_LIMIT;
use crate::egraph::NodeId;
use crate::sat::Lit;
use crate::search::{Meaning, Search};

/// The most equations between numbers that are noted of one case.
const EQUATION_LIMIT: usize = 6;
/// The most hopes that are tried on one disjunction.
const HOPE_LIMIT: usize = 12;

/// `number <= limit` for a bound from above, and else `limit <= number`.
fn bounded(number: &Term, is_upper: bool, limit: &Term) -> Result<Term> {
    let sides = if is_upper { [number, limit] } else { [limit, number] };
    let sort = Number::of(number.ty()).ok_or_else(|| error!("{} is no number", number))?;
    sort.op(Op::Le).call(&sides)
}

/// Where `equations` lead from `start`: a value may reach a variable by way of others.
pub fn far_end(equations: &[(NodeId, NodeId)], start: NodeId) -> Option<NodeId> {
    let mut path = vec![start];
    while let Some(&(_, next)) =
        equations.iter().find(|(from, to)| Some(from) == path.last() && !path.contains(to))
    {
        path.push(next);
    }
    path.pop().filter(|&end| end != start)
}

impl Search<'_> {
    /// The sides, both ways round, of the first equations between numbers from `start` on the trail.
    pub(super) fn equal_numbers(&self, start: usize) -> Vec<(NodeId, NodeId)> {
        let sides = |lit: &Lit| match self.formulas.get(lit.var()).meaning {
            Meaning::Equation { node, numeric: true } if lit.is_positive() => {
                Some(self.theories.egraph.args(node))
            }
            _ => None,
        };
        let equations = self.sat.trail().iter().skip(start).filter_map(sides).take(EQUATION_LIMIT);
        equations.flat_map(|sides| [(sides[0], sides[1]), (sides[1], sides[0])]).collect()
    }

    /// The open hopes about the numbers that `equations` speak of.
    pub(super) fn hopes(&self, equations: &[(NodeId, NodeId)]) -> Vec<Lit> {
        let egraph = &self.theories.egraph;
        let mut classes: Vec<_> = equations.iter().map(|&(own, _)| egraph.root(own)).collect();
        classes.sort_unstable();
        classes.dedup();
        let numbers = classes.into_iter().flat_map(|class| egraph.members(class));
        let hopes = numbers.filter_map(|number| self.waypoints.hopes.get(&number)).flatten();
        hopes.copied().filter(|&lit| !self.sat.is_fixed(lit)).take(HOPE_LIMIT).collect()
    }

    /// For each number, a value of one case, or a bound of that, which no other case's value passes.
    pub(super) fn common_bounds(
        &mut self,
        cases: &[Lit],
        values: &[(NodeId, Vec<NodeId>)],
    ) -> Result<Vec<Lit>> {
        let mut candidates = Vec::new();
        for ((number, values), is_upper) in
            values.iter().flat_map(|own| [(own, true), (own, false)])
        {
            let own = values.iter().map(|&value| self.formulas.term(value));
            let known = values
                .iter()
                .filter_map(|&value| self.dilemmas.bounds.get(&(value, is_upper)))
                .flatten();
            if !self.dilemmas.bounds.contains_key(&(*number, is_upper)) {
                candidates.extend(
                    own.chain(known).map(|limit| ((*number, is_upper), values, limit.clone())),
                );
            }
        }
        for place in 0..cases.len() {
            if candidates.is_empty() {
                break;
            }
            self.enter_case(cases, place)?;
            for candidate @ ((_, is_upper), values, _) in std::mem::take(&mut candidates) {
                self.steps += 10;
                let claim = bounded(self.formulas.term(values[place]), is_upper, &candidate.2)?;
                if self.theories.arithmetic.is_evident(&claim)? {
                    candidates.push(candidate);
                }
            }
            self.retract()?;
        }
        let mut lits = Vec::new();
        for (bound @ (number, is_upper), _, limit) in candidates {
            let claim = bounded(self.formulas.term(number), is_upper, &limit)?;
            if !self.theories.arithmetic.is_evident(&claim)? {
                lits.push(self.literal(&claim)?);
            }
            let known = self.dilemmas.bounds.entry(bound).or_default();
            if known.len() < CASE_LIMIT && !known.contains(&limit) {
                known.push(limit);
            }
        }
        Ok(lits)
    }
}
