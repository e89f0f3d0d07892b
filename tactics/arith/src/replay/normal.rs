//! The normal form of an `int` or `real` term, proved. Casts are pushed down to the atoms.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::pile::Pile;
use super::polynomial::Polynomials;
use super::{binary, congruence, operands};
use crate::lemmas::{Common, Ring};
use crate::operator::{Apply, Build, literal, sort_of};
use crate::rational::Rat;
use crate::shape::Shape;

lemmas! {
    pub(super) NAT_EQ = "int.of_nat_inj";
    NAT_ADD = "int.of_nat_add";
    NAT_MUL = "int.of_nat_mul";
    INT_ADD = "real.of_int_add";
    INT_SUB = "real.of_int_sub";
    INT_NEG = "real.of_int_neg";
    INT_MUL = "real.of_int_mul";
    INT_POW = "real.of_int_pow";
}

#[derive(Default)]
pub(crate) struct Normalizer {
    pub polynomials: Polynomials,
    known: Map<Term, Thm>,
}

impl Normalizer {
    /// `⊢ term = p`, for a normal form `p`.
    pub fn normalize(&mut self, term: &Term) -> Result<Thm> {
        let mut pile = Pile::default();
        let equation = self.pile_up(term, &mut pile)?;
        if pile.is_merged() {
            return Ok(equation);
        }
        let theorem = pile.finish(&mut self.polynomials, equation)?;
        self.known.insert(term.clone(), theorem.clone());
        Ok(theorem)
    }

    /// `⊢ term = sum`, where `sum` is `pile`, which is empty at first.
    fn pile_up(&mut self, term: &Term, pile: &mut Pile) -> Result<Thm> {
        if let Some(known) = self.known.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let sort = sort_of(term)?;
        let ring = Ring::of(sort);
        let theorem = match Shape::of(term) {
            Shape::Number(_) => self.polynomials.calculator.evaluate(term)?,
            Shape::Add(a, b) if a.size() >= b.size() => {
                let (left, right) = self.summands(a, b, pile)?;
                let sum = pile.add(&mut self.polynomials, left.rhs()?, right.rhs()?)?;
                congruence(term, &[&left, &right])?.trans(&sum)?
            }
            Shape::Add(a, b) => {
                let (right, left) = self.summands(b, a, pile)?;
                let sum = pile.add_before(&mut self.polynomials, left.rhs()?, right.rhs()?)?;
                congruence(term, &[&left, &right])?.trans(&sum)?
            }
            Shape::Sub(a, b) => {
                let (left, right) = self.summands(a, &Op::Neg.on(&[b])?, pile)?;
                let (p, q) = (left.rhs()?, right.rhs()?);
                let sum = pile.add(&mut self.polynomials, p, q)?;
                ring.subtract.apply(&[a, b, p, q, sum.rhs()?], &[&left, &right, &sum])?
            }
            Shape::Mul(c, x) if literal(c).is_some_and(|c| !c.is_zero()) && is_atom(x) => {
                self.polynomials.add_atom(x);
                ring.multiple_of_atom.apply(&[c, x], &[])?
            }
            Shape::Mul(a, b) => {
                let (left, right) = (self.normalize(a)?, self.normalize(b)?);
                let product = self.polynomials.mul(left.rhs()?, right.rhs()?)?;
                congruence(term, &[&left, &right])?.trans(&product)?
            }
            Shape::Neg(a) => {
                let inner = self.normalize(a)?;
                let p = inner.rhs()?;
                let product = self.polynomials.mul(&sort.constant(&Rat::MINUS_ONE)?, p)?;
                ring.negate.apply(&[a, p, product.rhs()?], &[&inner, &product])?
            }
            Shape::Pow(base, exponent) => {
                let unfolded = self.unfold_power(term, base, exponent)?;
                self.continue_from(unfolded, pile)?
            }
            Shape::Unfold(unfolding) => self.continue_from(unfolding.equation()?, pile)?,
            Shape::Cast(inner) if !is_atom(term) => {
                let pushed = self.push_cast(term, sort, inner)?;
                self.continue_from(pushed, pile)?
            }
            Shape::Cast(_) | Shape::Leaf => {
                self.polynomials.add_atom(term);
                ring.atom.apply(&[term], &[])?
            }
        };
        if pile.is_merged() {
            self.known.insert(term.clone(), theorem.clone());
        }
        Ok(theorem)
    }

    /// The equations of `long` with `pile`, and of `short` with its normal form.
    fn summands(&mut self, long: &Term, short: &Term, pile: &mut Pile) -> Result<(Thm, Thm)> {
        Ok((self.pile_up(long, pile)?, self.normalize(short)?))
    }

    /// `⊢ left = right`, if the two have one normal form.
    pub fn identity(&mut self, left: &Term, right: &Term) -> Result<Option<Thm>> {
        let sort = sort_of(left)?;
        let ring = sort.max(Number::Int);
        let (a, b) = (self.normalize(&ring.cast(left)?)?, self.normalize(&ring.cast(right)?)?);
        if a.rhs()? != b.rhs()? {
            return Ok(None);
        }
        let equation = a.trans(&b.sym()?)?;
        Ok(Some(if sort == ring {
            equation
        } else {
            NAT_EQ.apply(&[left, right], &[])?.eq_mp(&equation)?
        }))
    }

    fn continue_from(&mut self, equation: Thm, pile: &mut Pile) -> Result<Thm> {
        Ok(equation.trans(&self.pile_up(equation.rhs()?, pile)?)?)
    }

    /// One factor at a time: for a sum as the base, squaring would multiply far more terms.
    fn unfold_power(&mut self, term: &Term, base: &Term, exponent: usize) -> Result<Thm> {
        let sort = sort_of(term)?;
        let written = operands(term).map_or(term, |parts| parts.1);
        let numeral = congruence(term, &[&self.polynomials.calculator.evaluate(written)?])?;
        let unfolded = match exponent {
            0 => Common::of(sort).pow_zero.apply(&[base], &[])?,
            1 => Common::of(sort).pow_one.apply(&[base], &[])?,
            _ => {
                let less = Number::Nat.constant(&(exponent as i64 - 1).into())?;
                let step = binary::succ(&less)?;
                Ring::of(sort).pow_step.apply(&[base, &less, step.rhs()?], &[&step])?
            }
        };
        Ok(numeral.trans(&unfolded)?)
    }

    /// Move the cast `term` of `inner` one step down.
    fn push_cast(&mut self, term: &Term, sort: Number, inner: &Term) -> Result<Thm> {
        match (sort, Shape::of(inner)) {
            (Number::Int, Shape::Add(a, b)) => NAT_ADD.apply(&[a, b], &[]),
            (Number::Int, Shape::Mul(a, b)) => NAT_MUL.apply(&[a, b], &[]),
            (_, Shape::Add(a, b)) => INT_ADD.apply(&[a, b], &[]),
            (_, Shape::Mul(a, b)) => INT_MUL.apply(&[a, b], &[]),
            (_, Shape::Sub(a, b)) => INT_SUB.apply(&[a, b], &[]),
            (_, Shape::Neg(a)) => INT_NEG.apply(&[a], &[]),
            (_, Shape::Pow(a, _)) => INT_POW.apply(&[a, operands(inner).map_or(a, |p| p.1)], &[]),
            (_, Shape::Unfold(unfolding)) => {
                let equation = unfolding.equation()?;
                if equation.sides()?.0 == term {
                    Ok(equation)
                } else {
                    congruence(term, &[&equation])
                }
            }
            (_, Shape::Cast(natural)) => {
                congruence(term, &[&self.push_cast(inner, Number::Int, natural)?])
            }
            _ => congruence(term, &[&self.polynomials.calculator.evaluate(inner)?]),
        }
    }
}

/// Whether the term is a leaf, perhaps under casts.
fn is_atom(term: &Term) -> bool {
    match Shape::of(term) {
        Shape::Cast(inner) => is_atom(inner),
        shape => matches!(shape, Shape::Leaf),
    }
}
