//! What a search that found no proof can tell the user.

use std::cmp::Reverse;

use holm_logic::{Result, Term};

use super::formulas::Role;
use super::instances::{Origin, Quantifier};
use super::{Meaning, Search};
use crate::egraph::FALSE;
use crate::{GaveUp, Placed, Reason, Runaway};

/// A quantifier is taken to loop if it has instances in this many generations.
const LOOP_GENERATIONS: u32 = 8;

impl Search<'_> {
    /// Whether other strategies would search in another way.
    pub fn has_quantifiers(&self) -> bool {
        self.options.quantifiers && self.instances.has_quantifiers()
    }

    /// Whether a quantifier has as many matches on this branch as it may.
    pub fn is_cramped(&self) -> bool {
        let mut owners = 0..self.instances.quantifiers.len() as u32;
        owners.any(|owner| self.matcher.agenda.count(owner) == self.strategy.match_limit)
    }

    /// Of the quantifiers whose instances span many generations, the one with the most.
    pub fn runaway(&self) -> Option<Runaway> {
        let loops = |own: &&Quantifier| own.generations.count_ones() >= LOOP_GENERATIONS;
        let own = self
            .instances
            .quantifiers
            .iter()
            .filter(|own| matches!(own.origin, Origin::Problem | Origin::Law));
        let busiest = own.filter(loops).max_by_key(|own| own.instances)?;
        let formula = self.formulas.get(busiest.lit.var()).term.clone();
        Some(Runaway { formula, instances: busiest.instances })
    }

    pub fn report(&mut self, reason: Reason, steps: u64) -> Result<GaveUp> {
        let formula = |var| self.formulas.get(var).term.clone();
        let used = self.instances.quantifiers.iter().filter(|quantifier| quantifier.instances > 0);
        let mut instances: Vec<_> = used.map(|q| (formula(q.lit.var()), q.instances)).collect();
        instances.sort_by_key(|&(_, count)| Reverse(count));
        let (assignment, values) = match reason {
            Reason::Saturated => (self.atoms(self.strategy.background), self.numbers()?),
            Reason::Budget => Default::default(),
        };
        let runaway = self.runaway();
        Ok(GaveUp { reason, steps, instances, runaway, assignment, values, terms: Vec::new() })
    }

    /// The report on a saturated search, with all that a model is made from.
    pub fn full_report(&mut self) -> Result<GaveUp> {
        let report = self.report(Reason::Saturated, self.steps())?;
        let nodes = self.matcher.index.nodes();
        let ids: Vec<_> = nodes.iter().filter_map(|&n| self.formulas.subterm(n).number).collect();
        let mut numbers = self.theories.arithmetic.plain_values(&ids).into_iter();
        let place = |&node: &_| {
            let subterm = self.formulas.subterm(node);
            let number = subterm.number.and_then(|_| numbers.next()).map(|n| n.to_string());
            let truth = subterm.lit.and_then(|lit| self.sat.value(lit)).map(|t| t.to_string());
            let word = self.words.values.get(&subterm.term).and_then(holm_logic::number::as_nat);
            let word = word.map(|word| word.to_string());
            let class = self.theories.egraph.root(node).index();
            Placed { term: subterm.term.clone(), class, value: number.or(truth).or(word) }
        };
        Ok(GaveUp { terms: nodes.iter().map(place).collect(), ..report })
    }

    /// The relevant atoms, with their truth values.
    pub(super) fn assignment(&self) -> Vec<(Term, bool)> {
        self.atoms(u32::MAX)
    }

    /// The relevant atoms up to a generation. The earliest are those that the user wrote.
    fn atoms(&self, generation: u32) -> Vec<(Term, bool)> {
        let is_early = |node| self.matcher.index.generation(node) <= generation;
        let relevant = |&&lit: &&_| !self.relevancy.enabled || self.relevancy.is_relevant(lit);
        let atoms = self.sat.trail().iter().filter(relevant).filter_map(|lit| {
            let formula = self.formulas.get(lit.var());
            let is_atom = match formula.meaning {
                Meaning::Predicate(node) => node > FALSE && is_early(node),
                Meaning::Equation { node, .. } => is_early(node),
                Meaning::Comparison(sides) => sides.into_iter().all(is_early),
                _ => false,
            };
            is_atom.then(|| (formula.term.clone(), lit.is_positive()))
        });
        atoms.collect()
    }

    /// The values of the relevant numbers that arithmetic does not look into.
    fn numbers(&mut self) -> Result<Vec<(Term, String)>> {
        let (mut terms, mut ids) = (Vec::new(), Vec::new());
        for &node in self.matcher.index.nodes() {
            let subterm = self.formulas.subterm(node);
            let is_early = self.matcher.index.generation(node) <= self.strategy.background;
            if subterm.is_numeric && subterm.role == Role::Plain && is_early {
                ids.push(self.theories.arithmetic.add_term(&subterm.term)?);
                terms.push(subterm.term.clone());
            }
        }
        let numbers = self.theories.arithmetic.plain_values(&ids);
        let mut values: Vec<_> =
            terms.into_iter().zip(numbers.iter().map(|n| n.to_string())).collect();
        values.sort();
        Ok(values)
    }
}
