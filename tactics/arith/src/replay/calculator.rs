//! Sums, products and comparisons of signed numerals.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::{binary, product};
use crate::lemmas::{Common, Ring};
use crate::operator::{Build, literal, operation, sort_of};
use crate::rational::Rat;

lemmas! {
    NOT_NEGATIVE = "nat.zero_le";
}

/// Proves facts about numerals, and remembers them.
#[derive(Default)]
pub(crate) struct Calculator {
    values: Map<Term, Rat>,
    results: Map<(Op, Term, Term), Thm>,
    /// For an operator on terms built from numerals, its equation with a numeral.
    pub(super) evaluated: Map<Term, Thm>,
}

/// The operand of `of_nat n` or `-a`.
fn operand(numeral: &Term) -> Result<&Term> {
    match numeral.as_app() {
        Some((_, operand)) => Ok(operand),
        None => fail!("{} is not a numeral", numeral),
    }
}

fn negated(numeral: &Term) -> Option<&Term> {
    operation(numeral).filter(|(_, op, _)| *op == Op::Neg).map(|(_, _, operands)| operands[0])
}

impl Calculator {
    pub fn value(&mut self, numeral: &Term) -> Result<Rat> {
        if let Some(known) = self.values.get(numeral) {
            return Ok(known.clone());
        }
        let Some(value) = literal(numeral) else { fail!("{} is not a numeral", numeral) };
        self.values.insert(numeral.clone(), value.clone());
        Ok(value)
    }

    /// `⊢ a + b = c`.
    pub fn add(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        self.compute(Op::Add, a, b)
    }

    /// `⊢ a * b = c`.
    pub fn mul(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        self.compute(Op::Mul, a, b)
    }

    fn compute(&mut self, op: Op, a: &Term, b: &Term) -> Result<Thm> {
        let key = (op, a.clone(), b.clone());
        if let Some(known) = self.results.get(&key) {
            return Ok(known.clone());
        }
        let sort = sort_of(a)?;
        let is_fraction = |n| sort == Number::Real && operation(n).is_some_and(|o| o.1 == Op::Div);
        interrupt::check()?;
        let theorem = match (op, sort) {
            (Op::Add, Number::Nat) => binary::add(a, b),
            (_, Number::Nat) => product::mul(a, b),
            (Op::Add, _) if is_fraction(a) || is_fraction(b) => self.add_fractions(a, b),
            _ if is_fraction(a) || is_fraction(b) => self.mul_fractions(a, b),
            (Op::Add, _) => self.add_integers(sort, a, b),
            _ => self.mul_integers(Ring::of(sort), a, b),
        }?;
        self.results.insert(key, theorem.clone());
        Ok(theorem)
    }

    fn add_integers(&mut self, sort: Number, a: &Term, b: &Term) -> Result<Thm> {
        let ring = Ring::of(sort);
        match (negated(a), negated(b)) {
            (None, None) => {
                let (m, n) = (operand(a)?, operand(b)?);
                let sum = binary::add(m, n)?;
                ring.add_naturals.apply(&[m, n, sum.rhs()?], &[&sum])
            }
            (Some(a), Some(b)) => {
                let sum = self.add(a, b)?;
                ring.add_negatives.apply(&[a, b, sum.rhs()?], &[&sum])
            }
            (Some(_), None) => {
                let sum = self.add(b, a)?;
                ring.add_swap.apply(&[a, b, sum.rhs()?], &[&sum])
            }
            (None, Some(b)) => {
                let difference = &self.value(a)? - &self.value(b)?;
                let gap = sort.constant(&difference.abs())?;
                let (rule, smaller) = if difference.is_negative() {
                    (&ring.add_larger, a)
                } else {
                    (&ring.add_smaller, b)
                };
                rule.apply(&[a, b, &gap], &[&self.add(smaller, &gap)?])
            }
        }
    }

    fn mul_integers(&mut self, ring: &Ring, a: &Term, b: &Term) -> Result<Thm> {
        let is_zero = |n| operand(n).is_ok_and(|digits| digits.as_app().is_none());
        let (rule, a, b) = match (negated(a), negated(b)) {
            _ if is_zero(a) => return ring.zero_mul.apply(&[b], &[]),
            _ if is_zero(b) => return ring.mul_zero.apply(&[a], &[]),
            (None, None) => (&ring.mul_naturals, operand(a)?, operand(b)?),
            (None, Some(b)) => (&ring.mul_negative, a, b),
            (Some(a), None) => (&ring.negative_mul, a, b),
            (Some(a), Some(b)) => (&ring.mul_negatives, a, b),
        };
        let product = self.mul(a, b)?;
        rule.apply(&[a, b, product.rhs()?], &[&product])
    }

    /// `⊢ 0 ≤ n`, or if `strict` then `⊢ 0 < n`.
    pub fn above_zero(&mut self, n: &Term, strict: bool) -> Result<Thm> {
        match (sort_of(n)?, operation(n)) {
            (Number::Nat, _) if strict => binary::positive(n),
            (Number::Nat, _) => NOT_NEGATIVE.apply(&[n], &[]),
            (_, Some((_, Op::Div, parts))) => self.fraction_above_zero(parts[0], parts[1], strict),
            (sort, _) if strict => {
                Ring::of(sort).positive.apply(&[operand(n)?], &[&binary::positive(operand(n)?)?])
            }
            (sort, _) => Ring::of(sort).of_nat_nonneg.apply(&[operand(n)?], &[]),
        }
    }

    /// `⊢ a ≤ b`, or if `strict` then `⊢ a < b`. It must be true.
    pub fn below(&mut self, a: &Term, b: &Term, strict: bool) -> Result<Thm> {
        let (sort, low) = (sort_of(a)?, self.value(a)?);
        if low.is_zero() {
            return self.above_zero(b, strict);
        }
        let gap = sort.constant(&(&self.value(b)? - &low))?;
        let order = Common::of(sort);
        let rule = if strict { &order.lt_of_add } else { &order.le_of_add };
        rule.apply(&[a, b, &gap], &[&self.add(a, &gap)?, &self.above_zero(&gap, strict)?])
    }

    /// `⊢ a ≠ b`. It must be true.
    pub fn apart(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        let swapped = self.value(b)? < self.value(a)?;
        let (low, high) = if swapped { (b, a) } else { (a, b) };
        let less = self.below(low, high, true)?;
        let both = Common::of(sort_of(a)?).apart.apply(&[low, high], &[&less])?;
        if swapped { both.right() } else { both.left() }
    }
}
