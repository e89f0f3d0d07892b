//! Proved comparisons of a normal form with zero, and the rules that combine them.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::normal::{NAT_EQ, Normalizer};
use super::operands;
use super::polynomial::{factors, terms};
use crate::certificate::Relation::{self, AtMost, Equal, Less};
use crate::lemmas::{Common, Ring};
use crate::operator::{Apply, Build, operation, sort_of};
use crate::rational::Rat;
use crate::shape::Comparison;

lemmas! {
    NAT_LE = "int.of_nat_le";
    NAT_LT = "int.of_nat_lt";
    ROUND = "arith.int_round";
    LIFT_EQ = "arith.real_lift_eq";
    LIFT_LE = "arith.real_lift_le";
    LOWER_LE = "arith.real_lower_le";
    LOWER_LT = "arith.real_lower_lt";
    WEAKEN_LT = "real.le_of_lt";
    SUM_LT = "arith.real_sum_lt";
    PRODUCT_LT = "arith.real_product_lt";
}

/// `⊢ 0 = p`, `⊢ 0 ≤ p` or, over the reals, `⊢ 0 < p`.
#[derive(Clone)]
pub(super) struct Fact {
    pub theorem: Thm,
    pub relation: Relation,
    /// `p`, a normal form.
    pub polynomial: Term,
    /// `p` over the polynomial that the search reckons with. It is negative only in an equation.
    pub scale: Rat,
}

impl Fact {
    pub fn new(theorem: Thm, relation: Relation, scale: Rat) -> Result<Fact> {
        let Some((_, polynomial)) = operands(theorem.concl()) else {
            fail!("{} is not a comparison of numbers", theorem.concl())
        };
        Ok(Fact { polynomial: polynomial.clone(), theorem, relation, scale })
    }

    pub fn sort(&self) -> Result<Number> {
        sort_of(&self.polynomial)
    }
}

impl Normalizer {
    /// The fact in a theorem that asserts a comparison or denies an inequality.
    pub(super) fn read(&mut self, theorem: &Thm) -> Result<Fact> {
        let denied = theorem.concl().as_not();
        let Some(Comparison { sort, relation, left, right }) =
            Comparison::of(denied.unwrap_or(theorem.concl()))
        else {
            fail!("{} is not a comparison of numbers", theorem.concl())
        };
        if denied.is_some() {
            let negation = Common::of(sort).negation(relation).apply(&[left, right], &[])?;
            return self.read(&negation.eq_mp(theorem)?);
        }
        if sort == Number::Nat {
            let cast = [&NAT_EQ, &NAT_LE, &NAT_LT][relation as usize].apply(&[left, right], &[])?;
            return self.read(&cast.sym()?.eq_mp(theorem)?);
        }
        let ring = Ring::of(sort);
        let (lower, weakened) = match (sort, relation) {
            (Number::Int, Less) => (Op::Add.on(&[left, &sort.constant(&Rat::ONE)?])?, AtMost),
            _ => (left.clone(), relation),
        };
        let difference = self.normalize(&Op::Sub.on(&[right, &lower])?)?;
        let rule = [&ring.from_eq, &ring.from_le, &ring.from_lt][relation as usize];
        let theorem = rule.apply(&[left, right, difference.rhs()?], &[theorem, &difference])?;
        let fact = Fact::new(theorem, weakened, self.content(difference.rhs()?)?)?;
        if relation == Equal { Ok(fact) } else { self.round(fact) }
    }

    fn content(&mut self, polynomial: &Term) -> Result<Rat> {
        let values = terms(polynomial)
            .0
            .into_iter()
            .map(|t| self.polynomials.calculator.value(t.coefficient));
        Ok(Rat::content(&values.collect::<Result<Vec<_>>>()?))
    }

    /// See [`crate::certificate::Proof::Round`].
    pub(super) fn round(&mut self, fact: Fact) -> Result<Fact> {
        let fact = self.inequality(fact)?;
        let (content, sort) = (self.content(&fact.polynomial)?, fact.sort()?);
        let (variable_terms, constant) = terms(&fact.polynomial);
        let constant = &self.polynomials.calculator.value(constant)? / &content;
        if variable_terms.is_empty() || (constant.is_integer() && fact.relation == AtMost) {
            return Ok(Fact { scale: content, ..fact });
        }
        // The quotient over the integers, with the constant rounded down.
        let floor = Rat::from(constant.floor());
        let mut quotient = Number::Int.constant(&floor)?;
        for term in variable_terms.iter().rev() {
            let monomial = if sort == Number::Int {
                Some(term.monomial.clone())
            } else {
                uncast(term.monomial)?
            };
            let Some(monomial) = monomial else { return Ok(Fact { scale: content, ..fact }) };
            let coefficient = &self.polynomials.calculator.value(term.coefficient)? / &content;
            let first = Op::Mul.on(&[&Number::Int.constant(&coefficient)?, &monomial])?;
            quotient = Op::Add.on(&[&first, &quotient])?;
        }
        if sort == Number::Real {
            return self.round_real(fact, &quotient, &content, &(&constant - &floor));
        }
        let (g, r) =
            (sort.constant(&content)?, sort.constant(&(&(&constant - &floor) * &content))?);
        let product = self.polynomials.mul(&g, &quotient)?;
        let sum = self.polynomials.add(product.rhs()?, &r)?;
        let calculator = &mut self.polynomials.calculator;
        let (small, positive) =
            (calculator.below(&r, &g, true)?, calculator.above_zero(&g, false)?);
        let arguments = [&fact.polynomial, &g, &quotient, product.rhs()?, &r];
        let theorem =
            ROUND.apply(&arguments, &[&fact.theorem, &product, &sum, &small, &positive])?;
        Fact::new(theorem, AtMost, Rat::ONE)
    }

    /// Restate over the integers a real fact about `content * (whole + fraction)`, and round that.
    fn round_real(
        &mut self,
        fact: Fact,
        whole: &Term,
        content: &Rat,
        fraction: &Rat,
    ) -> Result<Fact> {
        let denominator = Rat::from(fraction.denominator().clone());
        let fact = self.times(fact, &(&denominator / content))?;
        let multiple = Op::Mul.on(&[&Number::Int.constant(&denominator)?, whole])?;
        let integer =
            Op::Add.on(&[&multiple, &Number::Int.constant(&(fraction * &denominator))?])?;
        let cast = self.normalize(&Number::Real.cast(&integer)?)?;
        let rule = if fact.relation == Less { &LOWER_LT } else { &LOWER_LE };
        self.read(&rule.apply(&[&integer, &fact.polynomial], &[&fact.theorem, &cast])?)
    }

    /// The same fact over `sort`, if that is the wider type.
    fn lift(&mut self, fact: Fact, sort: Number) -> Result<Fact> {
        if fact.sort()? >= sort {
            return Ok(fact);
        }
        let cast = self.normalize(&sort.cast(&fact.polynomial)?)?;
        let rule = if fact.relation == Equal { &LIFT_EQ } else { &LIFT_LE };
        let theorem = rule.apply(&[&fact.polynomial, cast.rhs()?], &[&fact.theorem, &cast])?;
        Fact::new(theorem, fact.relation, fact.scale)
    }

    /// The fact as an inequality, with a positive scale.
    fn inequality(&mut self, fact: Fact) -> Result<Fact> {
        if fact.relation != Equal {
            return Ok(fact);
        }
        let fact = if fact.scale.is_negative() { self.times(fact, &Rat::MINUS_ONE)? } else { fact };
        let theorem = Ring::of(fact.sort()?).weaken.apply(&[&fact.polynomial], &[&fact.theorem])?;
        Ok(Fact { theorem, relation: AtMost, ..fact })
    }

    fn weak(&mut self, fact: Fact) -> Result<Fact> {
        let fact = self.inequality(fact)?;
        match operands(fact.theorem.concl()) {
            Some((zero, p)) if fact.relation == Less => Ok(Fact {
                theorem: WEAKEN_LT.apply(&[zero, p], &[&fact.theorem])?,
                relation: AtMost,
                ..fact
            }),
            _ => Ok(fact),
        }
    }

    /// The fact with its polynomial and its scale multiplied by `factor`.
    fn times(&mut self, fact: Fact, factor: &Rat) -> Result<Fact> {
        if factor.is_one() {
            return Ok(fact);
        }
        let numeral = fact.sort()?.constant(factor)?;
        if fact.relation == Equal {
            return Ok(Fact { scale: &fact.scale * factor, ..self.multiple(&numeral, fact)? });
        }
        let sign = self.polynomials.calculator.above_zero(&numeral, fact.relation == Less)?;
        self.product(Fact::new(sign, fact.relation, factor.clone())?, fact)
    }

    /// An equation times any term.
    pub(super) fn multiple(&mut self, term: &Term, equation: Fact) -> Result<Fact> {
        let equation = self.lift(equation, sort_of(term)?)?;
        let sort = equation.sort()?;
        let factor = self.normalize(&sort.cast(term)?)?;
        let (p, q) = (factor.rhs()?, &equation.polynomial);
        let product = self.polynomials.mul(p, q)?;
        let premises = [&equation.theorem, &product];
        Fact::new(
            Ring::of(sort).product_eq.apply(&[p, q, product.rhs()?], &premises)?,
            Equal,
            equation.scale,
        )
    }

    pub(super) fn product(&mut self, a: Fact, b: Fact) -> Result<Fact> {
        let sort = a.sort()?.max(b.sort()?);
        let (mut a, mut b) = (self.lift(a, sort)?, self.lift(b, sort)?);
        let strict = a.relation == Less && b.relation == Less;
        if !strict {
            (a, b) = (self.weak(a)?, self.weak(b)?);
        }
        let product = self.polynomials.mul(&a.polynomial, &b.polynomial)?;
        let rule = if strict { &PRODUCT_LT } else { &Ring::of(sort).product_le };
        let arguments = [&a.polynomial, &b.polynomial, product.rhs()?];
        let theorem = rule.apply(&arguments, &[&a.theorem, &b.theorem, &product])?;
        Fact::new(theorem, a.relation, &a.scale * &b.scale)
    }

    pub(super) fn square(&mut self, term: &Term) -> Result<Fact> {
        let square = self.normalize(&Op::Mul.on(&[term, term])?)?;
        let theorem = Ring::of(sort_of(term)?).square.apply(&[term, square.rhs()?], &[&square])?;
        Fact::new(theorem, AtMost, Rat::ONE)
    }

    /// A linear combination.
    pub(super) fn sum(&mut self, mut parts: Vec<(Rat, Fact)>) -> Result<Fact> {
        if parts.len() == 1 {
            let (factor, fact) = parts.remove(0);
            return Ok(Fact { scale: &fact.scale / &factor, ..fact });
        }
        let is_equation = parts.iter().all(|(_, fact)| fact.relation == Equal);
        let mut layer = self.common_scale(parts)?;
        if !is_equation {
            layer = layer.into_iter().map(|fact| self.inequality(fact)).collect::<Result<_>>()?;
        }
        // Adding in pairs keeps long partial sums from being walked again for each short one.
        while layer.len() > 1 {
            let mut facts = std::mem::take(&mut layer).into_iter();
            while let Some(a) = facts.next() {
                layer.push(match facts.next() {
                    Some(b) => self.plus(a, b)?,
                    None => a,
                });
            }
        }
        layer.pop().map_or_else(|| fail!("an empty sum proves nothing"), Ok)
    }

    /// The multiples of the facts, in one type and at one positive scale, with integer multipliers.
    fn common_scale(&mut self, parts: Vec<(Rat, Fact)>) -> Result<Vec<Fact>> {
        let sort = parts
            .iter()
            .try_fold(Number::Int, |sort, (_, fact)| fact.sort().map(|s| s.max(sort)))?;
        let multipliers: Vec<Rat> =
            parts.iter().map(|(factor, fact)| factor / &fact.scale).collect();
        let scale = &Rat::ONE / &Rat::content(&multipliers);
        let scaled = parts.into_iter().zip(&multipliers).map(|((_, fact), multiplier)| {
            let fact = self.lift(fact, sort)?;
            Ok(Fact { scale: scale.clone(), ..self.times(fact, &(multiplier * &scale))? })
        });
        scaled.collect()
    }

    fn plus(&mut self, a: Fact, b: Fact) -> Result<Fact> {
        let (a, b) = if a.relation < b.relation { (b, a) } else { (a, b) };
        let b = if b.relation == Less { self.weak(b)? } else { b };
        let (ring, sum) =
            (Ring::of(a.sort()?), self.polynomials.add(&a.polynomial, &b.polynomial)?);
        let rule = [&ring.sum_eq, &ring.sum_le, &SUM_LT][a.relation as usize];
        let arguments = [&a.polynomial, &b.polynomial, sum.rhs()?];
        Fact::new(rule.apply(&arguments, &[&a.theorem, &b.theorem, &sum])?, a.relation, a.scale)
    }

    /// The equation that follows from an inequality and its opposite.
    pub(super) fn squeeze(&mut self, a: Fact, b: Fact) -> Result<Fact> {
        if a.relation == Equal {
            return Ok(a);
        }
        let parts = vec![(Rat::ONE, self.weak(a)?), (Rat::ONE, self.weak(b)?)];
        let pair = self.common_scale(parts)?;
        let (a, b) = (&pair[0], &pair[1]);
        let sum = self.polynomials.add(&a.polynomial, &b.polynomial)?;
        let rule = &Ring::of(a.sort()?).squeeze;
        let theorem =
            rule.apply(&[&a.polynomial, &b.polynomial], &[&a.theorem, &b.theorem, &sum])?;
        Fact::new(theorem, Equal, a.scale.clone())
    }

    /// `⊢ false`, from a false fact about a constant.
    pub(super) fn absurd(&mut self, fact: &Fact) -> Result<Thm> {
        let claim = fact.theorem.concl();
        if terms(&fact.polynomial).0.is_empty()
            && let (false, denial) = self.polynomials.calculator.decide(claim)?
        {
            return denial.contradict(&fact.theorem);
        }
        fail!("an arithmetic certificate ends in {}, which is no contradiction", claim)
    }
}

/// The integer monomial of which a real one is the cast.
fn uncast(monomial: &Term) -> Result<Option<Term>> {
    let (atom, others) = factors(monomial);
    let Some((_, Op::OfInt, integer)) = operation(atom) else { return Ok(None) };
    match others {
        Some(others) => uncast(others)?.map(|rest| Op::Mul.on(&[integer[0], &rest])).transpose(),
        None => Ok(Some(integer[0].clone())),
    }
}
