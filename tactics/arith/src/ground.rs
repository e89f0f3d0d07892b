//! The values of terms that are built from numerals alone. No kernel is involved.

use std::cell::RefCell;

use dashu_int::ops::BitTest;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::integer::Int;
use crate::operator::{literal, operation};
use crate::rational::Rat;

/// The most binary digits of a product or a power.
const MAX_BITS: usize = 1 << 17;
/// The most that the significant binary digits of two factors may multiply to.
const MAX_WORK: usize = 1 << 27;
/// The values of larger terms are kept, as each level of a deep or shared term is asked about.
const SMALL_TERM: u32 = 128;
/// So many may be kept at least.
const FEWEST_KEPT: usize = 1024;

thread_local! {
    /// The values, and how many of them there may be before they are forgotten.
    static KEPT: RefCell<(Map<Term, Option<Rat>>, usize)> = RefCell::default();
}

/// Whether the proof of this product is within the limits.
pub(crate) fn may_multiply(a: &Int, b: &Int) -> bool {
    let bits = a.bits() + b.bits();
    bits <= 128 || bits <= MAX_BITS && a.significant_bits() * b.significant_bits() <= MAX_WORK
}

/// Whether that holds of the numerators and of the denominators.
pub(crate) fn may_multiply_fractions(a: &Rat, b: &Rat) -> bool {
    may_multiply(a.numerator(), b.numerator()) && may_multiply(a.denominator(), b.denominator())
}

/// Why an operator on numerals is not computed.
pub(crate) fn too_large(term: &Term) -> Error {
    error!("{} is too large to compute", term).note(error!(
        "the limits are a result of 39,000 digits, and the work of multiplying two numbers of 3,400"
    ))
}

/// The value of a term of a number type, if it has only numerals and operators in it.
pub(crate) fn value(term: &Term) -> Option<Rat> {
    if term.variable_bits() != 0 {
        return None;
    } else if term.size() <= SMALL_TERM {
        return value_with(term, &mut Map::default());
    }
    let (mut known, mut limit) = KEPT.take();
    let is_full = known.len() >= limit && !known.contains_key(term);
    if is_full {
        known = Map::default();
    }
    let value = value_with(term, &mut known);
    if is_full {
        limit = FEWEST_KEPT.max(2 * known.len());
    }
    KEPT.set((known, limit));
    value
}

fn value_with(term: &Term, known: &mut Map<Term, Option<Rat>>) -> Option<Rat> {
    if let Some(value) = literal(term) {
        return Some(value);
    } else if let Some(value) = known.get(term) {
        return value.clone();
    }
    let (sort, op, operands) = operation(term)?;
    let value = value_with(operands[0], known).and_then(|a| match operands.get(1) {
        Some(b) => binary(sort, op, a, value_with(b, known)?),
        None => unary(op, a),
    });
    if term.size() > SMALL_TERM {
        known.insert(term.clone(), value.clone());
    }
    value
}

fn unary(op: Op, a: Rat) -> Option<Rat> {
    Some(match op {
        Op::Neg => -&a,
        Op::Abs => a.abs(),
        Op::Succ => &a + &Rat::ONE,
        Op::OfNat | Op::OfInt => a,
        Op::ToNat => a.max(Rat::ZERO),
        Op::Floor => a.floor().into(),
        _ => return None,
    })
}

fn binary(sort: Number, op: Op, a: Rat, b: Rat) -> Option<Rat> {
    let whole = |operator: fn(&Int, &Int) -> Int| operator(a.numerator(), b.numerator()).into();
    Some(match op {
        Op::Add => &a + &b,
        Op::Sub if sort == Number::Nat => (&a - &b).max(Rat::ZERO),
        Op::Sub => &a - &b,
        Op::Mul => may_multiply_fractions(&a, &b).then(|| &a * &b)?,
        Op::Div if b.is_zero() => b,
        Op::Div if sort == Number::Real => &a / &b,
        Op::Div => whole(Int::quotient),
        Op::Mod if b.is_zero() => a,
        Op::Mod => whole(Int::remainder),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Pow => power(&a, b.numerator())?,
        _ => return None,
    })
}

/// By squaring, as the proof goes. So a base of 0, 1 or -1 takes an exponent of any size.
fn power(base: &Rat, exponent: &Int) -> Option<Rat> {
    let times = |a: &Rat, b: &Rat| may_multiply_fractions(a, b).then(|| a * b);
    let exponent = exponent.to_big();
    (0..exponent.bit_len()).rev().try_fold(Rat::ONE, |power, place| {
        let square = times(&power, &power)?;
        if exponent.bit(place) { times(base, &square) } else { Some(square) }
    })
}
