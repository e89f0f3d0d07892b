//! Every operator on numerals, reduced to sums, products and comparisons.

use holm_logic::conv::Change;
use holm_logic::library::Lemma;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::calculator::Calculator;
use super::{binary, congruence};
use crate::certificate::Relation;
use crate::ground;
use crate::lemmas::{Common, Ring, clauses};
use crate::operator::{Apply, Build, digit, literal, operation, sort_of};
use crate::rational::Rat;
use crate::shape::Comparison;

lemmas! {
    NAT_SUB = "arith.nat_sub_of_add";
    NAT_DIVIDE = "arith.nat_div_mod_unique";
    INT_DIVIDE = "int.div_mod_unique";
    INT_DIVIDE_NEGATIVE = "arith.int_div_negative";
    NAT_MOD_ZERO = "nat.mod_zero";
    INT_MOD_ZERO = "int.mod_zero";
    TO_NAT = "int.to_nat_of_nat";
    REAL_DIVIDE = "arith.real_div_of_mul";
    REAL_OF_NAT = "real.of_int_of_nat";
    REAL_OF_NEGATIVE = "real.of_int_neg";
    FLOOR = "real.floor_unique";
}

/// Compute one operator, cast or comparison of `nat`, `int` or `real` whose operands are numerals.
///
/// Gives `⊢ term = n` for a numeral `n`, or for a comparison `⊢ term = true` or `⊢ term = false`.
/// Gives `None` for a numeral and for a term of any other shape. Fails if the result is too large.
pub fn evaluate(term: &Term) -> Result<Option<Thm>> {
    if term.variable_bits() != 0 {
        return Ok(None);
    }
    if let Some(Comparison { left, right, .. }) = Comparison::of(term) {
        if literal(left).is_none() || literal(right).is_none() {
            return Ok(None);
        }
        let (holds, theorem) = Calculator::default().decide(term)?;
        return if holds { theorem.eq_true() } else { theorem.eq_false() }.map(Some);
    }
    let is_ready = operation(term).is_some_and(|o| o.2.iter().all(|&n| literal(n).is_some()));
    if !is_ready || literal(term).is_some() {
        return Ok(None);
    }
    Calculator::default().step(term).map(Some)
}

impl Calculator {
    /// `⊢ term = n`, for a term that has a [`ground::value`].
    pub fn evaluate(&mut self, term: &Term) -> Result<Thm> {
        conv::equation(term, self.change(term)?)
    }

    fn change(&mut self, term: &Term) -> Result<Change> {
        if literal(term).is_some() {
            return Ok(None);
        } else if let Some(known) = self.evaluated.get(term) {
            return Ok(Some(known.clone()));
        }
        let inner = conv::arguments(term, &mut |operand| self.change(operand))?;
        let ready = conv::result(term, &inner);
        let top = literal(ready).is_none().then(|| self.step(ready)).transpose()?;
        let change = conv::then(inner, top)?;
        self.evaluated.extend(change.clone().map(|equation| (term.clone(), equation)));
        Ok(change)
    }

    /// Whether a comparison of ground terms, or its negation, holds; and a proof of whichever does.
    pub fn decide(&mut self, atom: &Term) -> Result<(bool, Thm)> {
        let numerals = conv::arguments(atom, &mut |side| self.change(side))?;
        let Some(Comparison { sort, relation, left, right }) =
            Comparison::of(conv::result(atom, &numerals))
        else {
            fail!("{} is not a comparison of numbers", atom)
        };
        let holds = relation.admits(&(&self.value(right)? - &self.value(left)?));
        let strict = relation == Relation::Less;
        let theorem = match (relation, holds) {
            (Relation::Equal, true) => Thm::refl(left)?,
            (Relation::Equal, false) => self.apart(left, right)?,
            (_, true) => self.below(left, right, strict)?,
            (_, false) => {
                let negation = Common::of(sort).negation(relation).apply(&[left, right], &[])?;
                negation.sym()?.eq_mp(&self.below(right, left, !strict)?)?
            }
        };
        let Some(numerals) = numerals else { return Ok((holds, theorem)) };
        let numerals = if holds { numerals } else { congruence(theorem.concl(), &[&numerals])? };
        Ok((holds, numerals.sym()?.eq_mp(&theorem)?))
    }

    /// The conclusion of an instance of `lemma` whose premises are true and ground.
    pub fn discharge(&mut self, lemma: &Lemma, arguments: &[&Term]) -> Result<Thm> {
        let implication = lemma.apply(arguments, &[])?;
        match self.detach(implication.clone())? {
            Some(conclusion) => Ok(conclusion),
            None => fail!("a premise of {} is false", implication.concl()),
        }
    }

    fn detach(&mut self, mut theorem: Thm) -> Result<Option<Thm>> {
        while let Some((premise, _)) = theorem.concl().as_imp() {
            let negated = premise.as_not();
            let (holds, proof) = self.decide(negated.unwrap_or(premise))?;
            if holds == negated.is_some() {
                return Ok(None);
            }
            theorem = theorem.mp(&proof)?;
        }
        Ok(Some(theorem))
    }

    /// `⊢ term = n`, for an operator on numerals.
    fn step(&mut self, term: &Term) -> Result<Thm> {
        let Some((sort, op, operands)) = operation(term) else {
            fail!("{} is not built from numerals", term)
        };
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        match op {
            Op::Add => return self.add(a, b),
            Op::Succ => return binary::succ(a),
            _ => {}
        }
        let Some(value) = ground::value(term) else { return Err(ground::too_large(term)) };
        let answer = || sort_of(term)?.constant(&value);
        let (x, y) = (self.value(a)?, self.value(b)?);
        let inner = |numeral: &Term| numeral.as_app().map_or(numeral, |parts| parts.1).clone();
        let simpler = match (op, sort) {
            (Op::Mul, _) => return self.mul(a, b),
            (Op::Neg, _) => {
                let product = self.mul(&sort.constant(&Rat::MINUS_ONE)?, a)?;
                let premises = [&Thm::refl(a)?, &product];
                return Ring::of(sort).negate.apply(&[a, a, product.rhs()?], &premises);
            }
            (Op::Sub, Number::Nat) if y <= x => {
                let difference = answer()?;
                return NAT_SUB.apply(&[a, b, &difference], &[&self.add(&difference, b)?]);
            }
            (Op::Sub, Number::Int | Number::Real) => {
                Ring::of(sort).sub_eq_add_neg.apply(&[a, b], &[])?
            }
            (Op::Div, _) if y.is_zero() => Common::of(sort).div_zero.apply(&[a], &[])?,
            (Op::Mod, Number::Nat) if y.is_zero() => NAT_MOD_ZERO.apply(&[a], &[])?,
            (Op::Mod, _) if y.is_zero() => INT_MOD_ZERO.apply(&[a], &[])?,
            (Op::Div, Number::Real) => self.discharge(&REAL_DIVIDE, &[a, b, &answer()?])?,
            (Op::Div | Op::Mod, _) => {
                let both = self.divide(sort, [a, b], [&x, &y])?;
                if op == Op::Mod { both.right()? } else { both.left()? }
            }
            (Op::Pow, _) => match digit(b) {
                None => Common::of(sort).pow_zero.apply(&[a], &[])?,
                Some((false, half)) => Common::of(sort).pow_even.apply(&[a, half], &[])?,
                Some((true, _)) if y.is_one() => Common::of(sort).pow_one.apply(&[a], &[])?,
                Some((true, half)) => Common::of(sort).pow_odd.apply(&[a, half], &[])?,
            },
            (Op::ToNat, _) if !x.is_negative() => TO_NAT.apply(&[&answer()?], &[])?,
            (Op::OfInt, _) if x.is_negative() => REAL_OF_NEGATIVE.apply(&[&inner(a)], &[])?,
            (Op::OfInt, _) => REAL_OF_NAT.apply(&[&inner(a)], &[])?,
            (Op::Floor, _) => self.discharge(&FLOOR, &[a, &answer()?])?,
            _ => self.by_cases(term, sort, op, &operands)?,
        };
        let rest = self.change(simpler.rhs()?)?;
        conv::equation(term, conv::then(Some(simpler), rest)?)
    }

    /// `⊢ a / b = .. ∧ a % b = ..`, for a divisor other than zero.
    fn divide(&mut self, sort: Number, [a, b]: [&Term; 2], [x, y]: [&Rat; 2]) -> Result<Thm> {
        if y.is_negative() {
            return self.discharge(&INT_DIVIDE_NEGATIVE, &[a, &sort.constant(&-y)?]);
        }
        let quotient = Rat::from((x / y).floor());
        let (q, r) = (sort.constant(&quotient)?, sort.constant(&(x - &(y * &quotient)))?);
        let whole = self.evaluate(&Op::Add.on(&[&Op::Mul.on(&[b, &q])?, &r])?)?;
        let premises = [&whole, &self.above_zero(&r, false)?, &self.below(&r, b, true)?];
        if sort == Number::Nat { &NAT_DIVIDE } else { &INT_DIVIDE }
            .apply(&[a, b, &q, &r], &premises)
    }

    /// The equation for `term` in the case of its operator's definition that applies.
    fn by_cases(&mut self, term: &Term, sort: Number, op: Op, operands: &[&Term]) -> Result<Thm> {
        let cases = clauses(sort, op, "cases")?;
        for case in cases.apply(operands, &[])?.conjuncts()? {
            if let Some(equation) = self.detach(case)? {
                return Ok(equation);
            }
        }
        fail!("cannot compute {}", term)
    }
}
