//! The values of terms that are built from numerals alone. No kernel is involved.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::integer::Int;
use crate::operator::{literal, operation};
use crate::rational::Rat;

/// Powers with more binary digits are not computed, since the proof grows with the square.
const MAX_POWER_BITS: usize = 1 << 13;
/// Larger terms are shared so heavily that they must be read as a graph, one operator at a time.
const MAX_SIZE: u32 = 1 << 18;

/// The value of a term of a number type, if it has only numerals and operators in it.
pub(crate) fn value(term: &Term) -> Option<Rat> {
    if term.variable_bits() != 0 {
        return None;
    }
    if let Some(value) = literal(term) {
        return Some(value);
    }
    let (sort, op, operands) = operation(term).filter(|_| term.size() <= MAX_SIZE)?;
    // The right operand first, as it ends a long sum that nests to the left soonest.
    let b = value(operands.last()?)?;
    match operands.as_slice() {
        [a, _] => binary(sort, op, value(a)?, b),
        _ => unary(op, b),
    }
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
        Op::Mul => &a * &b,
        Op::Div if b.is_zero() => b,
        Op::Div if sort == Number::Real => &a / &b,
        Op::Div => whole(Int::quotient),
        Op::Mod if b.is_zero() => a,
        Op::Mod => whole(Int::remainder),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Pow => {
            let exponent = b.numerator().to_usize()?;
            let bits = exponent.checked_mul(a.bits().max(2) - 1)?;
            (bits <= MAX_POWER_BITS).then(|| a.pow(exponent))?
        }
        _ => return None,
    })
}
