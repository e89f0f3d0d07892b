//! Integers of any size, with machine arithmetic while they fit in a word.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_int::ops::{DivEuclid, DivRem, Gcd};
use dashu_int::{IBig, Word};

/// An integer. `Big` never holds a value that `Small` can, so equality is structural.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Int {
    Small(i64),
    Big(Rc<IBig>),
}

use Int::{Big, Small};

impl Int {
    pub const ZERO: Int = Small(0);
    pub const ONE: Int = Small(1);

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self, Small(1))
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match self {
            Small(n) => *n < 0,
            Big(n) => n.sign() == dashu_int::Sign::Negative,
        }
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        !self.is_negative() && !self.is_zero()
    }

    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The number of binary digits of the magnitude.
    pub fn bits(&self) -> usize {
        match self {
            Small(n) => (64 - n.unsigned_abs().leading_zeros()) as usize,
            Big(n) => {
                let (_, words) = n.as_sign_words();
                let unused = words.last().map_or(0, |word| word.leading_zeros());
                words.len() * Word::BITS as usize - unused as usize
            }
        }
    }

    /// The number of binary digits from the highest one to the lowest.
    pub fn significant_bits(&self) -> usize {
        self.bits() - self.with_big(IBig::trailing_zeros).unwrap_or(0)
    }

    pub fn to_big(&self) -> IBig {
        self.with_big(IBig::clone)
    }

    pub fn to_usize(&self) -> Option<usize> {
        match self {
            Small(n) => usize::try_from(*n).ok(),
            Big(_) => None,
        }
    }

    /// The Euclidean quotient, which is the floor for a positive divisor. `divisor` is not zero.
    #[inline]
    pub fn quotient(&self, divisor: &Int) -> Int {
        if let (Small(a), Small(b)) = (self, divisor)
            && let Some(quotient) = a.checked_div_euclid(*b)
        {
            return Small(quotient);
        }
        self.slow(divisor, |a, b| a.div_euclid(b))
    }

    /// The quotient, if `divisor` divides this number.
    #[inline]
    pub fn exact_quotient(&self, divisor: &Int) -> Option<Int> {
        if let (Small(a), Small(b @ 1..)) = (self, divisor) {
            return (a % b == 0).then(|| Small(a / b));
        }
        let (quotient, remainder) = self.with_big(|a| divisor.with_big(|b| a.div_rem(b)));
        remainder.is_zero().then(|| quotient.into())
    }

    /// `a·x + b·y`.
    #[inline]
    pub fn dot([a, b]: [&Int; 2], [x, y]: [&Int; 2]) -> Int {
        if let (Small(a), Small(b), Small(x), Small(y)) = (a, b, x, y)
            && let Some(sum) = (*a as i128 * *x as i128).checked_add(*b as i128 * *y as i128)
        {
            return i64::try_from(sum).map_or_else(|_| IBig::from(sum).into(), Small);
        }
        let product = |a: &Int, x: &Int| a.with_big(|a| x.with_big(|x| a * x));
        (product(a, x) + product(b, y)).into()
    }

    /// The remainder that goes with [`Int::quotient`].
    pub fn remainder(&self, divisor: &Int) -> Int {
        self - &(divisor * &self.quotient(divisor))
    }

    /// The greatest common divisor, which is never negative.
    pub fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (Small(0), n) | (n, Small(0)) => n.abs(),
            (Small(1 | -1), _) | (_, Small(1 | -1)) => Int::ONE,
            (Small(a), Small(b)) => {
                let divisor = a.unsigned_abs().gcd(b.unsigned_abs());
                i64::try_from(divisor).map_or_else(|_| IBig::from(divisor).into(), Small)
            }
            _ => self.slow(other, |a, b| a.gcd(b).into()),
        }
    }

    /// The least common multiple of two positive integers.
    pub fn lcm(&self, other: &Int) -> Int {
        self * &other.quotient(&self.gcd(other))
    }

    fn with_big<T>(&self, apply: impl FnOnce(&IBig) -> T) -> T {
        match self {
            Small(n) => apply(&IBig::from(*n)),
            Big(n) => apply(n),
        }
    }

    #[cold]
    fn slow(&self, other: &Int, operator: fn(&IBig, &IBig) -> IBig) -> Int {
        self.with_big(|a| other.with_big(|b| operator(a, b))).into()
    }
}

impl From<i64> for Int {
    fn from(value: i64) -> Int {
        Small(value)
    }
}

impl From<IBig> for Int {
    fn from(value: IBig) -> Int {
        i64::try_from(&value).map_or_else(|_| Big(Rc::new(value)), Small)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $checked:ident) => {
        impl $trait for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: &Int) -> Int {
                if let (Small(a), Small(b)) = (self, other)
                    && let Some(result) = a.$checked(*b)
                {
                    return Small(result);
                }
                self.slow(other, |a, b| a.$method(b))
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl Neg for &Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.with_big(|a| other.with_big(|b| a.cmp(b))),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
