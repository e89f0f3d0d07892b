//! Refuting nonlinear constraints without case splits: substitute the equations, add squares and
//! products of hypotheses, and look for a linear contradiction in a scratch simplex.

use holm_logic::prelude::*;

use super::constraints::Constraints;
use super::groebner::{Basis, Fact};
use crate::certificate::{Proof, Relation};
use crate::expand::Leaves;
use crate::polynomial::{Monomial, Polynomial};
use crate::rational::Rat;

/// How many inequalities, from the front, are multiplied with each other.
const MAX_FACTORS: usize = 48;
/// How many products go into the simplex.
const MAX_PRODUCTS: usize = 250;

pub(crate) struct Saturation<'a> {
    leaves: &'a Leaves,
    basis: Basis<'a>,
    scratch: Constraints,
    steps: u64,
}

impl<'a> Saturation<'a> {
    pub fn new(leaves: &'a Leaves) -> Saturation<'a> {
        Saturation { leaves, basis: Basis::new(leaves), scratch: Constraints::default(), steps: 0 }
    }

    pub fn steps(&self) -> u64 {
        self.steps + 4 * self.basis.steps + self.scratch.simplex.tableau.steps
    }

    /// Derive an absurdity from inequalities, the most relevant first. The squares of `roots` occur
    /// in the problem.
    pub fn refute(&mut self, mut facts: Vec<Fact>, roots: &[Polynomial]) -> Result<Option<Proof>> {
        let equations = take_equations(&mut facts);
        let absurd = self.attempt(equations.clone(), facts.clone(), roots)?;
        let is_definition =
            |e: &Fact| e.polynomial.degree() > 1 && e.polynomial.defined().next().is_some();
        if absurd.is_some() || !equations.iter().any(is_definition) {
            return Ok(absurd);
        }
        *self = Saturation { steps: self.steps(), ..Saturation::new(self.leaves) };
        let equations = self.basis.substitute(equations, &mut facts)?;
        self.attempt(equations, facts, &[])
    }

    fn attempt(
        &mut self,
        mut equations: Vec<Fact>,
        mut facts: Vec<Fact>,
        roots: &[Polynomial],
    ) -> Result<Option<Proof>> {
        let degrees = facts.iter().chain(&equations).map(|fact| fact.polynomial.degree());
        let degree = degrees.max().unwrap_or(0);
        let mut roots = roots.to_vec();
        roots.extend(square_roots(&facts));
        while !equations.is_empty() {
            if let Some(absurd) = self.basis.extend(equations, degree + 2)? {
                return Ok(Some(absurd));
            }
            facts = facts.into_iter().map(|fact| self.basis.reduce(fact)).collect::<Result<_>>()?;
            facts.retain(|fact| fact.polynomial.degree() > 0 || fact.is_absurd());
            equations = take_equations(&mut facts);
        }
        let equations = self.basis.equations.iter();
        let halves: Vec<_> =
            equations.flat_map(|e| [e.clone(), e.scaled(Rat::MINUS_ONE)]).collect();
        // An equation only matters further if dividing by its content shows it to be false.
        let halves = halves.iter().filter(|half| {
            !(&half.polynomial.constant_term() / &half.polynomial.content()).is_integer()
        });
        if let Err(absurd) = self.impose(halves.chain(&facts)) {
            return Ok(Some(absurd));
        }

        roots.extend(square_roots(&facts));
        roots.sort();
        roots.dedup();
        let squares = roots.iter().map(|root| self.square(root)).collect::<Result<Vec<_>>>()?;
        if let Err(absurd) = self.impose(&squares) {
            return Ok(Some(absurd));
        }
        facts.truncate(MAX_FACTORS);
        facts.extend(squares.into_iter().take(MAX_FACTORS / 4));
        let products = self.products(&facts, degree)?;
        let mut batches = products.chunk_by(|a, b| a.0 == b.0);
        Ok(batches.find_map(|batch| self.impose(batch.iter().map(|entry| &entry.1)).err()))
    }

    fn impose<'f>(&mut self, facts: impl IntoIterator<Item = &'f Fact>) -> Result<(), Proof> {
        for Fact { polynomial, relation, proof } in facts {
            self.scratch.impose(polynomial, *relation, proof.clone(), self.leaves)?;
        }
        self.scratch.simplex.check()
    }

    fn square(&mut self, root: &Polynomial) -> Result<Fact> {
        let root = root.scaled(&(&Rat::ONE / &Rat::content(root.terms().iter().map(|t| &t.1))));
        let proof = Proof::Square(self.leaves.term(&root)?);
        self.basis.reduce(Fact { polynomial: root.times(&root), relation: Relation::AtMost, proof })
    }

    /// Products of two facts, each with the number of monomials that it brings in, fewest first.
    fn products(&mut self, facts: &[Fact], degree: usize) -> Result<Vec<(usize, Fact)>> {
        let mut products = Vec::new();
        for (i, a) in facts.iter().enumerate() {
            for b in &facts[..=i] {
                if a.polynomial.degree() + b.polynomial.degree() > degree {
                    continue;
                }
                interrupt::check_now()?;
                let product = a.times(b);
                let size = product.polynomial.terms().len();
                let raw = product.polynomial.terms().iter().filter(|(m, _)| m.degree() > 1).count();
                self.steps += 8 * size as u64;
                let product = self.basis.reduce(product)?;
                let terms = product.polynomial.terms().iter();
                let new =
                    terms.filter(|(m, _)| m.degree() > 1 && self.scratch.find(m).is_none()).count();
                if new < raw || facts.len() <= 8 {
                    products.push((new, product));
                }
            }
        }
        products.sort_by_key(|(new, _)| *new);
        products.truncate(MAX_PRODUCTS);
        Ok(products)
    }
}

/// Take out the pairs of opposite inequalities, as equations.
pub(super) fn take_equations(facts: &mut Vec<Fact>) -> Vec<Fact> {
    let mut equations = Vec::new();
    let mut kept: Vec<Option<Fact>> = Vec::new();
    let mut places: Map<Polynomial, usize> = Map::default();
    for fact in facts.drain(..) {
        let fact = fact.scaled(&Rat::ONE / &fact.polynomial.content());
        if fact.relation == Relation::AtMost {
            let place = places.remove(&fact.polynomial.scaled(&Rat::MINUS_ONE));
            if let Some(opposite) = place.and_then(|place| kept[place].take()) {
                equations.push(fact.squeezed(&opposite));
                continue;
            }
            places.insert(fact.polynomial.clone(), kept.len());
        }
        kept.push(Some(fact));
    }
    facts.extend(kept.into_iter().flatten());
    equations
}

/// Polynomials whose squares may cancel the nonlinear part of some fact.
fn square_roots(facts: &[Fact]) -> Vec<Polynomial> {
    let monomials = facts.iter().flat_map(|fact| fact.polynomial.variable_terms());
    let mut seen = Set::default();
    let halves: Vec<_> =
        monomials.filter_map(|(m, _)| half(m)).filter(|m| seen.insert(m.clone())).collect();
    let mut roots: Vec<Polynomial> = halves.iter().cloned().map(Polynomial::from).collect();
    for (i, a) in roots.clone().iter().enumerate().take(5) {
        for b in &halves[..i] {
            roots.extend([Rat::ONE, Rat::MINUS_ONE].map(|sign| a.plus(&sign, &b.clone().into())));
        }
    }
    for fact in facts {
        complete_squares(fact.polynomial.scaled(&Rat::MINUS_ONE), &mut roots);
    }
    roots
}

/// Write as much of `rest` as possible as a sum of squares, one leading square at a time.
fn complete_squares(mut rest: Polynomial, roots: &mut Vec<Polynomial>) {
    for _ in 0..8 {
        let Some((leading, coefficient)) = rest.variable_terms().first() else { return };
        let Some(pivot) = half(leading).filter(|_| coefficient.is_positive()) else { return };
        let double = coefficient + coefficient;
        let others = rest.terms()[1..].iter();
        let others = others.filter_map(|(m, c)| Some((m.divide(&pivot)?, c / &double)));
        let root: Polynomial = others.chain([(pivot.clone(), Rat::ONE)]).collect();
        rest = rest.plus(&-coefficient, &root.times(&root));
        roots.push(root);
    }
}

/// The monomial whose square this is.
fn half(monomial: &Monomial) -> Option<Monomial> {
    let pairs = monomial.factors().chunks(2);
    pairs.map(|pair| (pair.len() == 2 && pair[0] == pair[1]).then_some(pair[0])).collect()
}
