//! Terms as polynomials, and polynomials as terms. Nothing is proved here.

use std::rc::Rc;

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::ground;
use crate::operator::{Apply, Build, operation, sort_of};
use crate::polynomial::{Leaf, Monomial, Polynomial};
use crate::rational::Rat;
use crate::shape::{Comparison, Shape};

/// The most products of terms that one multiplication of polynomials may take.
const MAX_PRODUCT: usize = 500_000;
/// The highest degree of a monomial.
const MAX_DEGREE: usize = 1 << 12;

/// The terms that arithmetic does not look into, numbered as they are met.
#[derive(Default)]
pub(crate) struct Leaves {
    terms: Vec<Term>,
    sorts: Vec<Number>,
}

impl Leaves {
    pub fn all(&self) -> &[Term] {
        &self.terms
    }

    pub fn is_integer(&self, leaf: Leaf) -> bool {
        self.sorts[leaf as usize] != Number::Real
    }

    /// `int`, unless a leaf or a coefficient needs `real`.
    pub fn sort(&self, polynomial: &Polynomial) -> Number {
        let integer = polynomial.leaves().all(|leaf| self.is_integer(leaf))
            && polynomial.terms().iter().all(|(_, coefficient)| coefficient.is_integer());
        if integer { Number::Int } else { Number::Real }
    }

    pub fn term(&self, polynomial: &Polynomial) -> Result<Term> {
        self.term_in(self.sort(polynomial), polynomial)
    }

    /// The polynomial as one would write it: `3 * x ^ 2 * y - x + 1`.
    pub fn term_in(&self, sort: Number, polynomial: &Polynomial) -> Result<Term> {
        let mut terms: Vec<_> = polynomial.terms().iter().collect();
        terms.sort_by_key(|(m, _)| {
            (usize::MAX - m.degree(), Vec::from_iter(m.factors().iter().rev()))
        });
        let mut sum: Option<Term> = None;
        for (monomial, coefficient) in terms {
            sum = Some(match sum {
                None => self.multiple(sort, coefficient, monomial)?,
                Some(sum) => {
                    let op = if coefficient.is_negative() { Op::Sub } else { Op::Add };
                    op.on(&[&sum, &self.multiple(sort, &coefficient.abs(), monomial)?])?
                }
            });
        }
        sum.map_or_else(|| sort.constant(&Rat::ZERO), Ok)
    }

    fn multiple(&self, sort: Number, coefficient: &Rat, monomial: &Monomial) -> Result<Term> {
        let is_implicit = coefficient.abs().is_one() && monomial.degree() > 0;
        let mut product = if is_implicit { None } else { Some(sort.constant(coefficient)?) };
        for run in monomial.factors().chunk_by(|a, b| a == b).rev() {
            let mut factor = self.leaf_in(sort, run[0])?;
            if run.len() > 1 {
                factor =
                    Op::Pow.on(&[&factor, &Number::Nat.constant(&(run.len() as i64).into())?])?;
            }
            product = Some(match product {
                Some(product) => Op::Mul.on(&[&product, &factor])?,
                None if coefficient.is_negative() => Op::Neg.on(&[&factor])?,
                None => factor,
            });
        }
        product.map_or_else(|| sort.constant(coefficient), Ok)
    }

    fn leaf_in(&self, sort: Number, leaf: Leaf) -> Result<Term> {
        let term = &self.terms[leaf as usize];
        // A power of a natural number became one of an integer when it was read.
        if sort == Number::Nat
            && let Some((Number::Int, Op::Pow, operands)) = operation(term)
            && let Some((_, Op::OfNat, base)) = operation(operands[0])
        {
            return Op::Pow.on(&[base[0], operands[1]]);
        }
        sort.cast(term)
    }
}

#[derive(Default)]
pub(crate) struct Expander {
    pub leaves: Leaves,
    /// The factors of each product that was written with no number as a factor.
    pub products: Vec<[Rc<Polynomial>; 2]>,
    known: Map<Term, Rc<Polynomial>>,
}

impl Expander {
    /// The right side less the left.
    pub fn difference(&mut self, comparison: &Comparison) -> Result<Polynomial> {
        let left = self.expand(comparison.left)?;
        Ok(self.expand(comparison.right)?.minus(&left))
    }

    pub fn expand(&mut self, term: &Term) -> Result<Rc<Polynomial>> {
        if let Some(known) = self.known.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let polynomial = match Shape::of(term) {
            Shape::Number(value) => Rc::new(Polynomial::constant(value)),
            Shape::Add(..) | Shape::Sub(..) | Shape::Neg(_) => Rc::new(self.sum(term)?),
            Shape::Mul(a, b) => {
                let (a, b) = (self.expand(a)?, self.expand(b)?);
                self.multiply(term, a, b)?
            }
            Shape::Pow(base, exponent) => {
                let base = self.expand(base)?;
                let one = Rc::new(Polynomial::constant(Rat::ONE));
                (0..exponent).try_fold(one, |power, _| self.multiply(term, base.clone(), power))?
            }
            Shape::Cast(inner) => self.expand(inner)?,
            Shape::Unfold(unfolding) => self.expand(unfolding.equation()?.rhs()?)?,
            Shape::Leaf => {
                let sort = sort_of(term)?;
                self.leaves.terms.push(term.clone());
                self.leaves.sorts.push(sort);
                Rc::new(Monomial::leaf(self.leaves.terms.len() as Leaf - 1).into())
            }
        };
        self.known.insert(term.clone(), polynomial.clone());
        Ok(polynomial)
    }

    /// A sum is added up in one go, as keeping each partial sum would take quadratic space.
    fn sum(&mut self, term: &Term) -> Result<Polynomial> {
        let mut terms = Vec::new();
        let mut opened = Set::default();
        let mut pending = vec![(term, Rat::ONE)];
        while let Some((part, sign)) = pending.pop() {
            let is_new = !self.known.contains_key(part) && opened.insert(part);
            match if is_new { Shape::of(part) } else { Shape::Leaf } {
                Shape::Add(a, b) => pending.extend([(b, sign.clone()), (a, sign)]),
                Shape::Sub(a, b) => pending.extend([(b, -&sign), (a, sign)]),
                Shape::Neg(a) => pending.push((a, -&sign)),
                _ => terms.extend(self.expand(part)?.scaled_terms(&sign)),
            }
        }
        Ok(terms.into_iter().collect())
    }

    fn multiply(
        &mut self,
        term: &Term,
        a: Rc<Polynomial>,
        b: Rc<Polynomial>,
    ) -> Result<Rc<Polynomial>> {
        interrupt::check()?;
        let longest =
            |p: &Polynomial| p.terms().iter().map(|t| &t.1).max_by_key(|c| c.bits()).cloned();
        if longest(&a)
            .zip(longest(&b))
            .is_some_and(|(x, y)| !ground::may_multiply_fractions(&x, &y))
        {
            return Err(ground::too_large(term));
        }
        // A monomial takes room for each of its factors.
        let length = 1 + (a.degree() + b.degree()) / 16;
        if a.terms().len() * b.terms().len() * length > MAX_PRODUCT
            || a.degree() + b.degree() > MAX_DEGREE
        {
            fail!("{} is too large to multiply out", term)
        }
        if a.terms().len() * b.terms().len() > 1_000 {
            interrupt::check_now()?;
        }
        let product = Rc::new(a.times(&b));
        if a.degree() > 0 && b.degree() > 0 {
            self.products.push([a, b]);
        }
        Ok(product)
    }
}
