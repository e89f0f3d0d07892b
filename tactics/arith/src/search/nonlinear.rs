//! Products of variables: when the assignment gets one wrong, a refutation or lemmas against it.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use holm_logic::prelude::*;
use rustc_hash::FxBuildHasher;

use super::constraints::Constraints;
use super::final_check::Final;
use super::form::Var;
use super::groebner::Fact;
use super::products::Saturation;
use super::room;
use super::simplex::Side;
use super::solver::{Shared, Solver};
use crate::certificate::{Conflict, Relation};
use crate::lemmas::Ring;
use crate::polynomial::{Leaf, Monomial, Polynomial};
use crate::rational::Rat;

/// Rounds of lemmas in a row, after which the caller gets its turn.
const MAX_ROUNDS: usize = 24;
/// Rounds after which remainders are split on, which brings in new products.
const RESIDUE_ROUND: usize = 4;
const MAX_LEMMAS_A_ROUND: usize = 6;
/// How many bounded variables, the nearest to the wrong products, go into a refutation.
const MAX_NEIGHBOURS: usize = 120;
/// Tangents at points with longer coordinates are a sign of a search that will not end.
const MAX_POINT_BITS: usize = 70;

#[derive(Default)]
pub(super) struct Nonlinear {
    rounds: usize,
    /// Hashes of the sets of facts that were not refuted.
    failures: Set<u64>,
    /// The products that have a case for each remainder, with the divisor.
    pub split: Set<(Monomial, i64)>,
}

/// The assignment, with a small number for the infinitesimal.
pub(super) struct Model<'a> {
    constraints: &'a Constraints,
    epsilon: Rat,
}

impl Model<'_> {
    pub fn new(constraints: &Constraints) -> Model<'_> {
        Model { constraints, epsilon: constraints.simplex.epsilon() }
    }

    /// What the simplex takes the monomial to be; where it has no opinion, the true product.
    fn assigned(&self, monomial: &Monomial) -> Rat {
        match self.constraints.find(monomial) {
            Some(var) => self.constraints.simplex.value(var).at(&self.epsilon),
            None if monomial.degree() == 1 => Rat::ZERO,
            None => self.product(monomial),
        }
    }

    fn product(&self, monomial: &Monomial) -> Rat {
        let factors = monomial.factors().iter().map(|&leaf| self.assigned(&Monomial::leaf(leaf)));
        factors.fold(Rat::ONE, |product, factor| &product * &factor)
    }

    pub fn value(&self, polynomial: &Polynomial) -> Rat {
        polynomial.terms().iter().fold(Rat::ZERO, |sum, (m, c)| &sum + &(c * &self.assigned(m)))
    }

    /// Whether the product of `a` and `b` is assigned a value of the wrong sign.
    fn has_wrong_sign(&self, a: &Polynomial, b: &Polynomial) -> bool {
        (&self.value(a) * &self.value(b)).sign() != self.value(&a.times(b)).sign()
    }
}

impl Solver {
    /// The variables of products and of their factors.
    pub(super) fn product_variables(&self) -> Set<Var> {
        let products =
            self.constraints.products.iter().copied().filter(|&x| self.operators.is_active(x));
        let factors =
            |var| self.constraints.monomial(var).factors().iter().copied().map(Monomial::leaf);
        products
            .flat_map(|x| factors(x).filter_map(|m| self.constraints.find(&m)).chain([x]))
            .collect()
    }

    /// Look for a contradiction among the bounds near the products that the assignment gets wrong.
    pub(super) fn refute_products(&mut self) -> Result<Option<Conflict>> {
        let wrong = self.wrong_products();
        self.saturate(&wrong)
    }

    pub(super) fn check_products(&mut self) -> Result<Final> {
        let wrong = self.wrong_products();
        if wrong.is_empty() {
            self.nonlinear.rounds = 0;
            return Ok(Final::Sat);
        }
        if let Some(conflict) = self.saturate(&wrong)? {
            return Ok(Final::Conflict(conflict));
        }
        let near: Set<Leaf> = wrong.iter().flat_map(|&x| self.leaves_of(x)).collect();
        for id in self.denials.clone() {
            let var = self.atoms.get(id).and_then(|atom| atom.meaning.var());
            if var.is_some_and(|var| self.leaves_of(var).iter().any(|leaf| near.contains(leaf))) {
                self.split_denial(id)?;
            }
        }
        self.nonlinear.rounds += 1;
        if self.lemmas.is_empty() {
            self.multiple_lemmas(&wrong)?;
        }
        if self.lemmas.is_empty() && self.nonlinear.rounds > RESIDUE_ROUND {
            self.residue_lemmas()?;
        }
        if self.lemmas.is_empty() && self.nonlinear.rounds <= MAX_ROUNDS {
            self.sign_lemmas(&wrong)?;
            if self.lemmas.is_empty() || self.nonlinear.rounds.is_multiple_of(3) {
                self.tangent_lemmas(&wrong)?;
            }
        }
        if self.lemmas.is_empty() {
            self.residue_lemmas()?;
        }
        if self.lemmas.is_empty() {
            self.nonlinear.rounds = 0;
            return Ok(Final::GiveUp);
        }
        Ok(Final::Lemmas)
    }

    fn leaves_of(&self, var: Var) -> Vec<Leaf> {
        let form = self.constraints.simplex.form(var);
        form.vars().flat_map(|x| self.constraints.monomial(x).factors()).copied().collect()
    }

    /// The products that matter and cannot be moved to their right values.
    fn wrong_products(&mut self) -> Vec<Var> {
        let frozen = self.product_variables();
        if frozen.is_empty() {
            return Vec::new();
        }
        let simplex = &self.constraints.simplex;
        let denied = self.denials.iter().filter_map(|&id| self.atoms.get(id)?.meaning.var());
        let shared = self.shared.iter().filter_map(|shared| match shared {
            Shared::Variable(located) => Some(located.var),
            Shared::Constant(_) => None,
        });
        let used =
            simplex.vars().filter(|&var| simplex.is_bounded(var)).chain(denied).chain(shared);
        let used: Set<Var> = used.flat_map(|var| simplex.form(var).0).map(|e| e.0).collect();
        let mut products = self.constraints.products.clone();
        products.retain(|var| used.contains(var));

        let errors = |constraints: &Constraints| {
            let model = Model::new(constraints);
            let targets =
                products.iter().map(|&var| (var, model.product(constraints.monomial(var))));
            let wrong = targets
                .filter(|(var, target)| model.assigned(constraints.monomial(*var)) != *target);
            wrong.collect::<Vec<_>>()
        };
        for (var, target) in errors(&self.constraints) {
            room::steer(&mut self.constraints.simplex, var, target, &|x| {
                x != var && frozen.contains(&x)
            });
        }
        self.constraints.simplex.tableau.steps += 4 * used.len() as u64;
        errors(&self.constraints).into_iter().map(|(var, _)| var).collect()
    }

    fn saturate(&mut self, wrong: &[Var]) -> Result<Option<Conflict>> {
        if wrong.is_empty() {
            return Ok(None);
        }
        let facts = self.facts_near(wrong);
        let key: Vec<_> = facts.iter().map(|fact| (&fact.polynomial, fact.relation)).collect();
        let key = FxBuildHasher.hash_one(key);
        if self.nonlinear.failures.contains(&key) {
            return Ok(None);
        }
        let near: Set<Leaf> = facts.iter().flat_map(|fact| fact.polynomial.leaves()).collect();
        let squares = self.expander.products.iter().filter(|[a, b]| a == b);
        let roots = squares.map(|[root, _]| Polynomial::clone(root));
        let roots: Vec<_> = roots.filter(|root| root.leaves().all(|x| near.contains(&x))).collect();
        let mut saturation = Saturation::new(&self.expander.leaves);
        let proof = saturation.refute(facts, &roots)?;
        self.constraints.simplex.tableau.steps += saturation.steps();
        if proof.is_none() {
            self.nonlinear.failures.insert(key);
        }
        Ok(proof.map(Conflict::absurd))
    }

    pub(super) fn facts_near(&self, seeds: &[Var]) -> Vec<Fact> {
        self.neighbours(seeds).into_iter().flat_map(|x| self.facts(x)).collect()
    }

    /// The bounded variables that are linked to `seeds` through their leaves, nearest first.
    fn neighbours(&self, seeds: &[Var]) -> Vec<Var> {
        let simplex = &self.constraints.simplex;
        let bounded = simplex.vars().filter(|&var| simplex.is_bounded(var));
        let mut waiting: Vec<_> = bounded.map(|var| (var, self.leaves_of(var))).collect();
        let mut reached: Set<Leaf> = seeds.iter().flat_map(|&x| self.leaves_of(x)).collect();
        let mut found = Vec::new();
        while found.len() < MAX_NEIGHBOURS {
            let is_linked =
                |(_, leaves): &mut (Var, Vec<Leaf>)| leaves.iter().any(|x| reached.contains(x));
            let mut linked: Vec<_> = waiting.extract_if(.., is_linked).collect();
            if linked.is_empty() {
                break;
            }
            linked
                .sort_by_key(|(_, leaves)| leaves.iter().filter(|x| !reached.contains(x)).count());
            for (var, leaves) in linked {
                reached.extend(leaves);
                found.push(var);
            }
        }
        found.truncate(MAX_NEIGHBOURS);
        found
    }

    fn facts(&self, var: Var) -> Vec<Fact> {
        let simplex = &self.constraints.simplex;
        let sides = [(Side::Lower, Rat::ONE), (Side::Upper, Rat::MINUS_ONE)].into_iter();
        let facts = sides.filter_map(|(side, sign)| {
            let bound = simplex.bound(var, side)?;
            let limit = Polynomial::constant(bound.value.real.clone());
            Some(Fact {
                polynomial: self
                    .constraints
                    .polynomial(&simplex.form(var))
                    .minus(&limit)
                    .scaled(&sign),
                relation: if bound.value.delta.is_zero() {
                    Relation::AtMost
                } else {
                    Relation::Less
                },
                proof: bound.reason.clone(),
            })
        });
        facts.collect()
    }

    /// The rules of signs, for monomials, for products as they were written, and for differences of
    /// monomials with a common factor, which gives monotonicity.
    fn sign_lemmas(&mut self, wrong: &[Var]) -> Result<()> {
        let model = Model::new(&self.constraints);
        let is_wrong = |m: &Monomial| self.constraints.find(m).is_some_and(|x| wrong.contains(&x));
        let mut pairs: Vec<[Polynomial; 2]> = Vec::new();
        let mut differences = Vec::new();
        for [factor, rest] in wrong.iter().flat_map(|&var| splits(self.constraints.monomial(var))) {
            let active = self.constraints.products.iter().filter(|&&x| self.operators.is_active(x));
            let others = active.filter_map(|&x| self.constraints.monomial(x).divide(&factor));
            for other in others.chain([Monomial::default()]).filter(|other| *other != rest) {
                let difference = Polynomial::from(rest.clone()).minus(&other.into());
                differences.push([difference, factor.clone().into()]);
            }
            pairs.push([factor.into(), rest.into()]);
        }
        let written =
            self.expander.products.iter().map(|pair| pair.each_ref().map(|p| Polynomial::clone(p)));
        pairs.extend(written.filter(|[a, b]| a.times(b).terms().iter().any(|(m, _)| is_wrong(m))));
        pairs.extend(differences);
        let steps = 30 * pairs.len() as u64;

        let broken = pairs.into_iter().filter(|[a, b]| model.has_wrong_sign(a, b));
        let signed = broken.map(|[a, b]| {
            let product = model.value(&a.times(&b)).sign();
            (product, [a, b].map(|p| (model.value(&p).sign(), p)))
        });
        let signed: Vec<_> = signed.take(MAX_LEMMAS_A_ROUND).collect();
        self.constraints.simplex.tableau.steps += steps;
        for (product, mut pair) in signed {
            pair.sort_by_key(|(sign, _)| sign.is_ne());
            let is_zero = pair[0].0.is_eq();
            if product.is_ne() {
                // One lemma for zero and positive factors alike, where the others split cases.
                let second = pair[1].0.then(Ordering::Greater);
                let first = pair[0].0.then(if product == second {
                    Ordering::Less
                } else {
                    Ordering::Greater
                });
                let factors = [oriented(first, &pair[0].1), oriented(second, &pair[1].1)];
                self.product_lemma(&factors, |ring| &ring.mul_nonneg)?;
            }
            let pair = pair.map(|(sign, p)| oriented(sign, &p));
            self.product_lemma(&pair, |ring| {
                if is_zero { &ring.product_zero } else { &ring.product_positive }
            })?;
        }
        Ok(())
    }

    /// The planes that touch `x·y` at the assigned point, from the side that the assignment is on.
    fn tangent_lemmas(&mut self, wrong: &[Var]) -> Result<()> {
        let model = Model::new(&self.constraints);
        let shifted = |m: Monomial| {
            Polynomial::from(m.clone()).minus(&Polynomial::constant(model.assigned(&m)))
        };
        let splits = wrong.iter().filter_map(|&var| {
            let mut pairs = splits(self.constraints.monomial(var)).map(|pair| pair.map(shifted));
            pairs.find_map(|[a, b]| {
                let error = model.value(&a.times(&b)).sign();
                let is_small = [&a, &b].iter().all(|p| p.constant_term().bits() <= MAX_POINT_BITS);
                (error.is_ne() && is_small).then_some((a, b, error))
            })
        });
        for (a, b, error) in splits.take(MAX_LEMMAS_A_ROUND).collect::<Vec<_>>() {
            let negated = |p: &Polynomial| p.scaled(&Rat::MINUS_ONE);
            let b = if error == Ordering::Greater { negated(&b) } else { b };
            self.product_lemma(&[negated(&a), negated(&b)], |ring| &ring.mul_nonneg)?;
            self.product_lemma(&[a, b], |ring| &ring.mul_nonneg)?;
        }
        Ok(())
    }

    fn product_lemma(
        &mut self,
        factors: &[Polynomial; 2],
        rule: impl FnOnce(&'static Ring) -> &'static library::Lemma,
    ) -> Result<()> {
        let leaves = &self.expander.leaves;
        let sort = leaves.sort(&factors[0]).max(leaves.sort(&factors[1]));
        let terms = [leaves.term_in(sort, &factors[0])?, leaves.term_in(sort, &factors[1])?];
        self.add_lemmas(rule(Ring::of(sort)).apply(&[&terms[0], &terms[1]], &[])?)
    }
}

/// A polynomial, negated if `sign` is negative.
fn oriented(sign: Ordering, polynomial: &Polynomial) -> Polynomial {
    if sign.is_lt() { polynomial.scaled(&Rat::MINUS_ONE) } else { polynomial.clone() }
}

/// The ways to write a monomial as a leaf times the rest.
fn splits(monomial: &Monomial) -> impl Iterator<Item = [Monomial; 2]> {
    let leaves = monomial.factors().chunk_by(|a, b| a == b).map(|run| Monomial::leaf(run[0]));
    leaves.map(|leaf| [leaf.clone(), monomial.without(&leaf)])
}
