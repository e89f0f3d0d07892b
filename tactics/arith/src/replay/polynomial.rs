//! Sums and products of polynomials in normal form, proved.
//!
//! A normal form is a numeral, or `c * m + p`: a numeral other than zero, a product of atoms that
//! nests to the right, and a normal form whose monomials are smaller.

use std::cmp::Ordering;

use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::calculator::Calculator;
use super::operands;
use super::pile::Pile;
use crate::lemmas::Ring;
use crate::operator::{Apply, operation, sort_of};
use crate::polynomial::{Leaf, Monomial};

/// A normal form that is not a numeral: `first + rest`, where `first` is `coefficient * monomial`.
pub(super) struct Parts<'a> {
    pub first: &'a Term,
    pub coefficient: &'a Term,
    pub monomial: &'a Term,
    pub rest: &'a Term,
}

pub(super) fn parts(polynomial: &Term) -> Option<Parts<'_>> {
    // A fraction has two operands too, but its numerator has not.
    let (first, rest) = operands(polynomial)?;
    let (coefficient, monomial) = operands(first)?;
    Some(Parts { first, coefficient, monomial, rest })
}

/// The variable terms of a normal form, and its constant.
pub(super) fn terms(polynomial: &Term) -> (Vec<Parts<'_>>, &Term) {
    let terms: Vec<_> = std::iter::successors(parts(polynomial), |p| parts(p.rest)).collect();
    let constant = terms.last().map_or(polynomial, |last| last.rest);
    (terms, constant)
}

/// The first atom of a monomial, and the product of the others.
pub(super) fn factors(monomial: &Term) -> (&Term, Option<&Term>) {
    match operation(monomial) {
        Some((_, Op::Mul, operands)) => (operands[0], Some(operands[1])),
        _ => (monomial, None),
    }
}

fn is_zero(polynomial: &Term) -> bool {
    polynomial.as_app().is_some_and(|(_, digits)| digits.as_const().is_some())
}

#[derive(Default)]
pub(crate) struct Polynomials {
    pub calculator: Calculator,
    /// Each monomial over the numbers of its atoms, by which it is ordered.
    ranks: Map<Term, Monomial>,
    monomial_products: Map<(Term, Term), Thm>,
}

impl Polynomials {
    /// Give an atom its place in the order. Later atoms come first.
    pub(super) fn add_atom(&mut self, atom: &Term) {
        let next = self.ranks.len() as Leaf;
        self.ranks.entry(atom.clone()).or_insert_with(|| Monomial::leaf(next));
    }

    fn compare(&self, m: &Term, n: &Term) -> Ordering {
        if m == n { Ordering::Equal } else { self.ranks[m].cmp(&self.ranks[n]) }
    }

    /// `⊢ p + q = r`.
    pub fn add(&mut self, p: &Term, q: &Term) -> Result<Thm> {
        self.merge(Ring::of(sort_of(p)?), p, q)
    }

    fn merge(&mut self, ring: &Ring, p: &Term, q: &Term) -> Result<Thm> {
        interrupt::check()?;
        match (parts(p), parts(q)) {
            (None, _) if is_zero(p) => ring.zero_add.apply(&[q], &[]),
            (_, None) if is_zero(q) => ring.add_zero.apply(&[p], &[]),
            (None, None) => self.calculator.add(p, q),
            (Some(a), Some(b)) if a.monomial == b.monomial => {
                let rest = self.merge(ring, a.rest, b.rest)?;
                let sum = self.calculator.add(a.coefficient, b.coefficient)?;
                let (m, x, y) = (a.monomial, a.coefficient, b.coefficient);
                let (c, r) = (sum.rhs()?, rest.rhs()?);
                if is_zero(c) {
                    return ring.merge_cancel.apply(&[m, x, y, a.rest, b.rest, r], &[&sum, &rest]);
                }
                ring.merge_both.apply(&[m, x, y, c, a.rest, b.rest, r], &[&sum, &rest])
            }
            (Some(a), b)
                if b.as_ref().is_none_or(|b| self.compare(a.monomial, b.monomial).is_gt()) =>
            {
                let rest = self.merge(ring, a.rest, q)?;
                ring.merge_left.apply(&[a.first, a.rest, q, rest.rhs()?], &[&rest])
            }
            (_, Some(b)) => {
                let rest = self.merge(ring, p, b.rest)?;
                ring.merge_right.apply(&[b.first, p, b.rest, rest.rhs()?], &[&rest])
            }
            (Some(_), None) => unreachable!("a monomial comes before a constant"),
        }
    }

    /// `⊢ p * q = r`.
    pub fn mul(&mut self, p: &Term, q: &Term) -> Result<Thm> {
        let ring = Ring::of(sort_of(p)?);
        // Each term of the left factor costs a pass over the product so far.
        let mut pair = (parts(p), parts(q));
        while let (Some(a), Some(b)) = pair {
            pair = (parts(a.rest), parts(b.rest));
        }
        if pair.0.is_none() {
            return self.distribute(ring, p, q);
        }
        ring.mul_comm.apply(&[p, q], &[])?.trans(&self.distribute(ring, q, p)?).map_err(Into::into)
    }

    fn distribute(&mut self, ring: &Ring, p: &Term, q: &Term) -> Result<Thm> {
        let mut pile = Pile::default();
        let rows = self.rows(ring, p, q, &mut pile)?;
        pile.finish(self, rows)
    }

    /// `⊢ p * q = sum`, where `sum` is the pile of the products of `q` with the terms of `p`.
    fn rows(&mut self, ring: &Ring, p: &Term, q: &Term, pile: &mut Pile) -> Result<Thm> {
        let Some(a) = parts(p) else {
            return match self.calculator.value(p)? {
                k if k.is_zero() => ring.zero_mul.apply(&[q], &[]),
                k if k.is_one() => ring.one_mul.apply(&[q], &[]),
                _ => self.scale(ring, p, q),
            };
        };
        let rest = self.rows(ring, a.rest, q, pile)?;
        let first = self.shift(ring, &a, q)?;
        let (r, s) = (first.rhs()?, rest.rhs()?);
        let sum = pile.add_before(self, r, s)?;
        ring.distribute.apply(&[a.first, a.rest, q, r, s, sum.rhs()?], &[&first, &rest, &sum])
    }

    /// `⊢ k * p = r`, for a numeral `k` other than zero.
    fn scale(&mut self, ring: &Ring, k: &Term, p: &Term) -> Result<Thm> {
        let Some(a) = parts(p) else { return self.calculator.mul(k, p) };
        let (product, rest) =
            (self.calculator.mul(k, a.coefficient)?, self.scale(ring, k, a.rest)?);
        let arguments = [k, a.coefficient, product.rhs()?, a.monomial, a.rest, rest.rhs()?];
        ring.scale.apply(&arguments, &[&product, &rest])
    }

    /// `⊢ by.first * p = r`.
    fn shift(&mut self, ring: &Ring, by: &Parts, p: &Term) -> Result<Thm> {
        let (k, n) = (by.coefficient, by.monomial);
        let Some(a) = parts(p) else {
            if is_zero(p) {
                return ring.mul_zero.apply(&[by.first], &[]);
            }
            let product = self.calculator.mul(k, p)?;
            return ring.shift_constant.apply(&[k, n, p, product.rhs()?], &[&product]);
        };
        let rest = self.shift(ring, by, a.rest)?;
        interrupt::check()?;
        let product = self.calculator.mul(k, a.coefficient)?;
        let monomial = self.mul_monomials(ring, n, a.monomial)?;
        let (b, o, r) = (product.rhs()?, monomial.rhs()?, rest.rhs()?);
        let arguments = [k, n, a.coefficient, a.monomial, b, o, a.rest, r];
        ring.shift.apply(&arguments, &[&product, &monomial, &rest])
    }

    /// `⊢ m * n = o`.
    fn mul_monomials(&mut self, ring: &Ring, m: &Term, n: &Term) -> Result<Thm> {
        let key = (m.clone(), n.clone());
        if let Some(known) = self.monomial_products.get(&key) {
            return Ok(known.clone());
        }
        let ((x, after_x), (y, after_y)) = (factors(m), factors(n));
        let product = match (self.compare(x, y).is_ge(), after_x, after_y) {
            (true, None, _) => Thm::refl(&Op::Mul.on(&[m, n])?)?,
            (true, Some(others), _) => {
                let rest = self.mul_monomials(ring, others, n)?;
                ring.factor_left.apply(&[x, others, n, rest.rhs()?], &[&rest])?
            }
            (false, _, None) => ring.mul_comm.apply(&[m, n], &[])?,
            (false, _, Some(others)) => {
                let rest = self.mul_monomials(ring, m, others)?;
                ring.factor_right.apply(&[y, m, others, rest.rhs()?], &[&rest])?
            }
        };
        let rank = self.ranks[m].times(&self.ranks[n]);
        self.ranks.insert(product.rhs()?.clone(), rank);
        self.monomial_products.insert(key, product.clone());
        Ok(product)
    }
}
