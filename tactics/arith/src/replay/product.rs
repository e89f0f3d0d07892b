//! Products of `nat` numerals: by shifts and sums, a window of digits at a time, and by Karatsuba's
//! method where both factors are long.

use std::cell::RefCell;
use std::collections::VecDeque;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use holm_logic::prelude::*;

use super::{binary, congruence, operands};
use crate::ground;
use crate::operator::{digit, operation};

lemmas! {
    ZERO_MUL = "nat.zero_mul";
    ONE_MUL = "nat.one_mul";
    ODD_MUL = "numeral.odd_mul";
    SUM_MUL = "numeral.sum_mul";
    MUL_SWAP = "numeral.mul_swap";
    KARATSUBA = "numeral.karatsuba";
}

/// With no more odd digits than this, a factor is taken one digit at a time.
const FEW_ONES: usize = 12;
/// With more odd digits than this in each factor, three products of halves are cheaper than one.
const MANY_ONES: usize = 300;
/// How many long products are kept.
const KEPT_PRODUCTS: usize = 8;

thread_local! {
    /// The last long products, as a proof tends to need one several times. Those whose
    /// steps are recorded take a thousand times the room, and are not kept.
    static KEPT: RefCell<VecDeque<Thm>> = const { RefCell::new(VecDeque::new()) };
}

/// The digits of a numeral, the lowest first, each with the numeral of those above it.
fn digits(numeral: &Term) -> impl Iterator<Item = (bool, &Term)> {
    std::iter::successors(digit(numeral), |(_, higher)| digit(higher))
}

fn ones(numeral: &Term) -> usize {
    digits(numeral).filter(|(is_odd, _)| *is_odd).count()
}

fn value(numeral: &Term) -> Result<UBig> {
    number::as_nat(numeral).ok_or_else(|| error!("{} is not a numeral", numeral))
}

/// `⊢ a * b = c`.
pub(super) fn mul(a: &Term, b: &Term) -> Result<Thm> {
    if a.depth().min(b.depth()) as usize <= MANY_ONES || Thm::refl(a)?.step().is_some() {
        return calculate(a, b);
    }
    let find = |factors| {
        let has_factors = |kept: &&Thm| kept.lhs().ok().and_then(operands) == Some(factors);
        KEPT.with_borrow(|kept| kept.iter().find(has_factors).cloned())
    };
    if let Some(known) = find((a, b)) {
        return Ok(known);
    } else if let Some(swapped) = find((b, a)) {
        return MUL_SWAP.apply(&[a, b, swapped.rhs()?], &[&swapped]);
    }
    let product = calculate(a, b)?;
    KEPT.with_borrow_mut(|kept| {
        kept.truncate(KEPT_PRODUCTS - 1);
        kept.push_front(product.clone());
    });
    Ok(product)
}

fn calculate(a: &Term, b: &Term) -> Result<Thm> {
    // Each odd digit of the left factor costs a part of an addition.
    let (left, right) = (ones(a), ones(b));
    if left.min(right) > MANY_ONES {
        return karatsuba(a, b);
    } else if left <= right {
        return Multiples::of(b, a, left).times(a);
    }
    let swapped = Multiples::of(a, b, right).times(b)?;
    MUL_SWAP.apply(&[a, b, swapped.rhs()?], &[&swapped])
}

/// The multiples of one numeral, which is zero only if the other factor is.
struct Multiples<'a> {
    base: &'a Term,
    /// How many digits of the other factor one addition takes care of.
    window: usize,
    /// The products with the odd numerals that fit in the window.
    known: Map<Term, Thm>,
}

impl<'a> Multiples<'a> {
    /// Makes ready for `factor`, which has this many odd digits.
    fn of(base: &'a Term, factor: &Term, ones: usize) -> Self {
        let additions =
            |window: &usize| (1 << (window - 1)) + digits(factor).count() / (window + 1);
        let best = (1..=6).filter(|_| ones > FEW_ONES).min_by_key(additions);
        Self { base, window: best.unwrap_or(1), known: Map::default() }
    }

    /// `⊢ factor * base = c`.
    fn times(&mut self, factor: &Term) -> Result<Thm> {
        let base = self.base;
        let Some((is_odd, half)) = digit(factor) else { return ZERO_MUL.apply(&[base], &[]) };
        if !is_odd {
            let zeros = digits(factor).take_while(|(is_odd, _)| !is_odd).enumerate();
            let (last, (_, odd)) = zeros.last().unwrap_or((0, (false, half)));
            return binary::shift(self.times(odd)?, last + 1);
        } else if digit(half).is_none() {
            return ONE_MUL.apply(&[base], &[]);
        } else if self.window == 1 {
            return self.odd(half);
        } else if digits(factor).nth(self.window).is_some() {
            return self.by_window(factor);
        } else if let Some(known) = self.known.get(factor) {
            return Ok(known.clone());
        }
        let product = self.odd(half)?;
        self.known.insert(factor.clone(), product.clone());
        Ok(product)
    }

    /// `⊢ bit1 half * base = c`.
    fn odd(&mut self, half: &Term) -> Result<Thm> {
        let upper = self.times(half)?;
        let sum = binary::add(&number::BIT0.call(&[upper.rhs()?])?, self.base)?;
        ODD_MUL.apply(&[half, self.base, upper.rhs()?, sum.rhs()?], &[&upper, &sum])
    }

    /// `⊢ factor * base = c`, as the sum of the products with the lowest window and with the rest.
    fn by_window(&mut self, factor: &Term) -> Result<Thm> {
        let (mut low, mut high, zero) = (0u8, factor, number::BIT0.get()?.term());
        for (place, (is_odd, higher)) in digits(factor).take(self.window).enumerate() {
            (low, high) = (low | u8::from(is_odd) << place, higher);
        }
        let high = (0..self.window).try_fold(high.clone(), |high, _| zero.app(&high))?;
        let low = number::nat(&low.into())?;
        let (upper, lower) = (self.times(&high)?, self.times(&low)?);
        let (parts, sum) = (binary::add(&high, &low)?, binary::add(upper.rhs()?, lower.rhs()?)?);
        let values = [&high, &low, factor, self.base, upper.rhs()?, lower.rhs()?, sum.rhs()?];
        SUM_MUL.apply(&values, &[&parts, &upper, &lower, &sum])
    }
}

fn karatsuba(a: &Term, b: &Term) -> Result<Thm> {
    let (x, y) = (value(a)?, value(b)?);
    if !ground::may_multiply(&IBig::from(x.clone()).into(), &IBig::from(y.clone()).into()) {
        return Err(ground::too_large(&number::Number::Nat.op(number::Op::Mul).call(&[a, b])?));
    }
    let place = x.bit_len().max(y.bit_len()) / 2;
    let ((x0, x1), (y0, y1)) = (x.split_bits(place), y.split_bits(place));
    let middle = &x0 * &y1 + &x1 * &y0;
    let values = [UBig::ONE << place, x0, x1, y0, y1, middle];
    let values = values.iter().map(number::nat).collect::<Result<Vec<_>>>()?;
    let instance = KARATSUBA.apply(&Vec::from_iter(&values), &[])?.undischarge()?;
    let (whole, expanded) = instance.sides()?;
    let (Some((left, right)), Some((a, b))) = (instance.hyps()[0].as_eq(), operands(whole)) else {
        fail!("{} is no step of a calculation", instance.concl())
    };
    let known = &mut Map::default();
    let check = evaluate(left, known)?.trans(&evaluate(right, known)?.sym()?)?;
    let factors = congruence(whole, &[&evaluate(a, known)?, &evaluate(b, known)?])?;
    Ok(factors.sym()?.trans(&instance.prove_hyp(&check))?.trans(&evaluate(expanded, known)?)?)
}

/// `⊢ term = n`, for sums and products of numerals.
fn evaluate(term: &Term, known: &mut Map<Term, Thm>) -> Result<Thm> {
    let Some((_, op, parts)) = operation(term) else { return Ok(Thm::refl(term)?) };
    if let Some(equation) = known.get(term) {
        return Ok(equation.clone());
    }
    let (a, b) = (evaluate(parts[0], known)?, evaluate(parts[1], known)?);
    let operator = if op == number::Op::Add { binary::add } else { calculate };
    let equation = congruence(term, &[&a, &b])?.trans(&operator(a.rhs()?, b.rhs()?)?)?;
    known.insert(term.clone(), equation.clone());
    Ok(equation)
}
