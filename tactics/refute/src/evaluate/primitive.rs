//! The library's operators that are computed directly, and not from their definitions.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, DivEuclid, RemEuclid, UnsignedAbs};
use dashu_ratio::RBig;
use holm_logic::Type;
use holm_logic::number::{Number, Op};

use super::value::{UNKNOWN, Value};

/// The most binary digits in a product or a power.
const MOST_BITS: usize = 1 << 18;

#[derive(Clone)]
pub enum Primitive {
    Arithmetic(Number, Op),
    Identity,
    BitAnd,
    BitOr,
    BitXor,
    /// The shifts of a word of this width.
    ShiftLeft(usize),
    ShiftRight(usize),
    /// `map.const` and `map.set`, with the type of the keys.
    Constant(Type),
    Update(Type),
}

fn bits(number: &IBig) -> usize {
    number.unsigned_abs().bit_len()
}

fn exponent(power: &IBig, base_bits: usize) -> Option<usize> {
    usize::try_from(power).ok().filter(|power| power.saturating_mul(base_bits) <= MOST_BITS)
}

/// The steps that an operation counts as besides its first, which matter only for long numbers.
#[inline]
pub fn cost(operands: &[Value]) -> u64 {
    let words = |operand: &Value| match operand {
        Value::Int(number) => number.as_sign_words().1.len(),
        Value::Real(number) => {
            number.numerator().as_sign_words().1.len() + number.denominator().as_words().len()
        }
        _ => 0,
    };
    let longest = operands.iter().map(words).max().unwrap_or(0) as u64;
    longest * longest / 32
}

impl Primitive {
    pub fn apply(&self, operands: &[Value]) -> Value {
        let known = self.known(operands);
        known.unwrap_or_else(|| Value::Unknown(operands.iter().find_map(Value::hole)))
    }

    fn known(&self, operands: &[Value]) -> Option<Value> {
        use Value::Int;
        let places = |count: &IBig, width| usize::try_from(count).unwrap_or(width).min(width);
        Some(match (self, operands) {
            (Self::Arithmetic(Number::Real, operator), _) => real(*operator, operands)?,
            (Self::Arithmetic(number, operator), _) => whole(*number, *operator, operands)?,
            (Self::Identity, [value]) => value.clone(),
            (Self::BitAnd, [Int(a), Int(b)]) => Int(a & b),
            (Self::BitOr, [Int(a), Int(b)]) => Int(a | b),
            (Self::BitXor, [Int(a), Int(b)]) => Int(a ^ b),
            (Self::ShiftLeft(width), [Int(a), Int(count)]) => {
                Int((a << places(count, *width)) % (IBig::ONE << *width))
            }
            (Self::ShiftRight(width), [Int(a), Int(count)]) => Int(a >> places(count, *width)),
            (Self::Constant(keys), [result]) => Value::constant(keys, result.clone()),
            (Self::Update(keys), [map, key, result]) => {
                map.clone().updated(keys, key.clone(), result.clone())
            }
            _ => return None,
        })
    }
}

fn whole(number: Number, operator: Op, operands: &[Value]) -> Option<Value> {
    use Value::Int;
    Some(Int(match (operator, operands) {
        (Op::Le, [Int(a), Int(b)]) => return Some(Value::Bool(a <= b)),
        (Op::Lt, [Int(a), Int(b)]) => return Some(Value::Bool(a < b)),
        (Op::Add, [Int(a), Int(b)]) => a + b,
        (Op::Sub, [Int(a), Int(b)]) if number == Number::Nat && a < b => IBig::ZERO,
        (Op::Sub, [Int(a), Int(b)]) => a - b,
        (Op::Mul, [Int(a), Int(b)]) if bits(a) + bits(b) <= MOST_BITS => a * b,
        (Op::Div, [Int(_), Int(b)]) if b.is_zero() => IBig::ZERO,
        (Op::Mod, [Int(a), Int(b)]) if b.is_zero() => a.clone(),
        (Op::Div, [Int(a), Int(b)]) => a.div_euclid(b),
        (Op::Mod, [Int(a), Int(b)]) => a.rem_euclid(b).into(),
        (Op::Pow, [Int(a), Int(b)]) => a.pow(exponent(b, bits(a))?),
        (Op::Min, [Int(a), Int(b)]) => a.min(b).clone(),
        (Op::Max, [Int(a), Int(b)]) => a.max(b).clone(),
        (Op::Neg, [Int(a)]) if number == Number::Int => -a,
        (Op::Abs, [Int(a)]) => a.clone().abs(),
        (Op::Succ, [Int(a)]) => a + IBig::ONE,
        (Op::OfNat, [Int(a)]) => a.clone(),
        (Op::ToNat, [Int(a)]) => a.clone().max(IBig::ZERO),
        _ => return None,
    }))
}

fn real(operator: Op, operands: &[Value]) -> Option<Value> {
    use Value::{Int, Real};
    let length = |a: &RBig| bits(a.numerator()) + a.denominator().bit_len();
    if operands.iter().any(|operand| matches!(operand, Real(a) if length(a) > MOST_BITS)) {
        return Some(UNKNOWN);
    }
    Some(Value::real(match (operator, operands) {
        (Op::Le, [Real(a), Real(b)]) => return Some(Value::Bool(a <= b)),
        (Op::Lt, [Real(a), Real(b)]) => return Some(Value::Bool(a < b)),
        (Op::Floor, [Real(a)]) => return Some(Int(a.floor())),
        (Op::Add, [Real(a), Real(b)]) => &**a + &**b,
        (Op::Sub, [Real(a), Real(b)]) => &**a - &**b,
        (Op::Mul, [Real(a), Real(b)]) => &**a * &**b,
        (Op::Div, [Real(_), Real(b)]) if b.is_zero() => RBig::ZERO,
        (Op::Div, [Real(a), Real(b)]) => &**a / &**b,
        (Op::Pow, [Real(a), Int(b)]) => {
            let power = exponent(b, length(a))?;
            RBig::from_parts(a.numerator().pow(power), a.denominator().pow(power))
        }
        (Op::Min, [Real(a), Real(b)]) => (**a.min(b)).clone(),
        (Op::Max, [Real(a), Real(b)]) => (**a.max(b)).clone(),
        (Op::Neg, [Real(a)]) => -(**a).clone(),
        (Op::Abs, [Real(a)]) => (**a).clone().abs(),
        (Op::OfNat | Op::OfInt, [Int(a)]) => RBig::from(a.clone()),
        _ => return None,
    }))
}
