//! Polynomial facts with their proofs, and rewriting them by equations (Buchberger's algorithm).

use std::rc::Rc;

use holm_logic::prelude::*;

use crate::certificate::{Proof, Relation};
use crate::expand::Leaves;
use crate::polynomial::{Monomial, Polynomial};
use crate::rational::Rat;

/// The work that one basis may take, in terms of polynomials computed.
const BUDGET: u64 = 30_000;
/// How many overlaps of equations are followed up.
const MAX_OVERLAPS: usize = 60;

/// `0 = polynomial`, `0 ≤ polynomial` or `0 < polynomial`.
#[derive(Clone)]
pub(crate) struct Fact {
    pub polynomial: Polynomial,
    pub relation: Relation,
    pub proof: Proof,
}

impl Fact {
    pub fn is_absurd(&self) -> bool {
        self.polynomial.degree() == 0 && !self.relation.admits(&self.polynomial.constant_term())
    }

    pub fn scaled(&self, factor: Rat) -> Fact {
        let polynomial = self.polynomial.scaled(&factor);
        Fact { polynomial, relation: self.relation, proof: self.proof.clone().scaled(factor) }
    }

    /// The product of two inequalities.
    pub fn times(&self, other: &Fact) -> Fact {
        Fact {
            polynomial: self.polynomial.times(&other.polynomial),
            relation: self.relation.min(other.relation),
            proof: Proof::Product(Rc::new([self.proof.clone(), other.proof.clone()])),
        }
    }

    /// The equation that follows from this inequality and its opposite.
    pub fn squeezed(&self, opposite: &Fact) -> Fact {
        let proof = Proof::Squeeze(Rc::new([self.proof.clone(), opposite.proof.clone()]));
        Fact { polynomial: self.polynomial.clone(), relation: Relation::Equal, proof }
    }

    fn leading(&self) -> &Monomial {
        &self.polynomial.terms()[0].0
    }
}

/// Equations, each with the leading coefficient 1, that rewrite their leading monomials away.
pub(crate) struct Basis<'a> {
    pub equations: Vec<Fact>,
    leaves: &'a Leaves,
    overlaps: usize,
    pub steps: u64,
}

impl<'a> Basis<'a> {
    pub fn new(leaves: &'a Leaves) -> Basis<'a> {
        Basis { equations: Vec::new(), leaves, overlaps: 0, steps: 0 }
    }

    /// Add equations and their consequences up to `degree`. Gives an absurd one if there is any.
    pub fn extend(&mut self, mut waiting: Vec<Fact>, degree: usize) -> Result<Option<Proof>> {
        while let Some(next) = (0..waiting.len()).min_by_key(|&i| waiting[i].polynomial.degree()) {
            let equation = self.reduce(waiting.swap_remove(next))?;
            if equation.is_absurd() {
                return Ok(Some(equation.proof));
            }
            let Some((_, coefficient)) = equation.polynomial.terms().first() else { continue };
            let equation = equation.scaled(&Rat::ONE / coefficient);
            let leading = equation.leading();
            let is_outdone = |old: &mut Fact| old.leading().divide(leading).is_some();
            if self.steps < BUDGET {
                waiting.extend(self.equations.extract_if(.., is_outdone));
            }
            for old in &self.equations {
                let rest = old.leading().without(leading);
                let overlap = rest.degree() < old.leading().degree();
                if overlap
                    && rest.degree() + leading.degree() <= degree
                    && self.overlaps < MAX_OVERLAPS
                {
                    self.overlaps += 1;
                    // Reducing this multiple starts with the older equation, which stands first.
                    waiting.push(self.multiple(&equation, &rest.into())?);
                }
            }
            self.equations.push(equation);
        }
        Ok(None)
    }

    /// The fact with multiples of the equations taken off, until none applies or the budget ends.
    pub fn reduce(&mut self, fact: Fact) -> Result<Fact> {
        let equations = std::mem::take(&mut self.equations);
        let reduced = self.rewrite(fact, |monomial| {
            equations.iter().find_map(|e| Some((e, monomial.divide(e.leading())?)))
        });
        self.equations = equations;
        reduced
    }

    /// Substitute, one after another, each equation that defines a leaf by the others. That may
    /// raise degrees, which reducing never does. Gives the equations that are left.
    pub fn substitute(
        &mut self,
        mut equations: Vec<Fact>,
        facts: &mut [Fact],
    ) -> Result<Vec<Fact>> {
        loop {
            let definitions = equations
                .iter()
                .enumerate()
                .filter_map(|(i, e)| Some((i, e.polynomial.defined().next()?)));
            let Some((at, (leaf, coefficient))) = definitions.max_by(|a, b| a.1.0.cmp(&b.1.0))
            else {
                return Ok(equations);
            };
            let (leaf, inverse) = (leaf.clone(), &Rat::ONE / coefficient);
            let definition = equations.swap_remove(at).scaled(inverse);
            for fact in equations.iter_mut().chain(facts.iter_mut()) {
                *fact = self.rewrite(fact.clone(), |m| Some((&definition, m.divide(&leaf)?)))?;
            }
        }
    }

    /// Cancel each term for which `rule` gives an equation, and what to multiply that by.
    fn rewrite<'e>(
        &mut self,
        fact: Fact,
        rule: impl Fn(&Monomial) -> Option<(&'e Fact, Monomial)>,
    ) -> Result<Fact> {
        interrupt::check()?;
        let Fact { mut polynomial, relation, proof } = fact;
        let mut parts = vec![(Rat::ONE, proof)];
        while self.steps < BUDGET
            && let Some(((equation, quotient), factor)) = {
                let mut terms = polynomial.terms().iter();
                terms.find_map(|(monomial, coefficient)| Some((rule(monomial)?, -coefficient)))
            }
        {
            let multiple = self.multiple(equation, &quotient.into())?;
            polynomial = polynomial.plus(&factor, &multiple.polynomial);
            self.steps += (polynomial.terms().len() * (1 + factor.bits() / 32)) as u64 + 1;
            parts.push((factor, multiple.proof));
        }
        let proof = if parts.len() == 1 { parts.remove(0).1 } else { Proof::Sum(parts.into()) };
        Ok(Fact { polynomial, relation, proof })
    }

    fn multiple(&self, equation: &Fact, monomial: &Polynomial) -> Result<Fact> {
        if monomial.degree() == 0 {
            return Ok(equation.clone());
        }
        let proof = Proof::Multiple(Rc::new((self.leaves.term(monomial)?, equation.proof.clone())));
        Ok(Fact {
            polynomial: equation.polynomial.times(monomial),
            relation: Relation::Equal,
            proof,
        })
    }
}
