//! Exact fractions, with a fast path for those that are integers.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::integer::Int;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rat {
    numerator: Int,
    denominator: Int,
}

impl Rat {
    pub const ZERO: Rat = Rat { numerator: Int::ZERO, denominator: Int::ONE };
    pub const ONE: Rat = Rat { numerator: Int::ONE, denominator: Int::ONE };
    pub const MINUS_ONE: Rat = Rat { numerator: Int::Small(-1), denominator: Int::ONE };

    /// The quotient of two integers. `denominator` is not zero.
    pub fn new(numerator: &Int, denominator: &Int) -> Rat {
        if denominator.is_one() {
            return numerator.clone().into();
        }
        let common = numerator.gcd(denominator);
        let common = if denominator.is_negative() { -&common } else { common };
        Rat { numerator: numerator.quotient(&common), denominator: denominator.quotient(&common) }
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn is_one(&self) -> bool {
        self.numerator.is_one() && self.is_integer()
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        self.denominator.is_one()
    }

    pub fn is_negative(&self) -> bool {
        self.numerator.is_negative()
    }

    pub fn is_positive(&self) -> bool {
        self.numerator.is_positive()
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        self.numerator.cmp(&Int::ZERO)
    }

    pub fn abs(&self) -> Rat {
        Rat { numerator: self.numerator.abs(), denominator: self.denominator.clone() }
    }

    pub fn floor(&self) -> Int {
        self.numerator.quotient(&self.denominator)
    }

    /// The binary digits that it takes to write the number.
    pub fn bits(&self) -> usize {
        self.numerator.bits().max(self.denominator.bits())
    }

    /// The positive number that divides all of `values` into coprime integers; 1 if all are zero.
    pub fn content<'a>(values: impl IntoIterator<Item = &'a Rat>) -> Rat {
        let mut content = Rat::ZERO;
        for value in values {
            content.numerator = content.numerator.gcd(&value.numerator);
            if !value.is_integer() {
                content.denominator = content.denominator.lcm(&value.denominator);
            }
        }
        if content.is_zero() { Rat::ONE } else { content }
    }
}

impl fmt::Display for Rat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.numerator.to_big())?;
        if self.is_integer() { Ok(()) } else { write!(out, "/{}", self.denominator.to_big()) }
    }
}

impl From<Int> for Rat {
    #[inline]
    fn from(numerator: Int) -> Rat {
        Rat { numerator, denominator: Int::ONE }
    }
}

impl From<i64> for Rat {
    fn from(value: i64) -> Rat {
        Int::from(value).into()
    }
}

impl Add for &Rat {
    type Output = Rat;

    #[inline]
    fn add(self, other: &Rat) -> Rat {
        if other.is_zero() {
            return self.clone();
        } else if self.denominator == other.denominator {
            return Rat::new(&(&self.numerator + &other.numerator), &self.denominator);
        }
        let numerator =
            &(&self.numerator * &other.denominator) + &(&other.numerator * &self.denominator);
        let denominator = &self.denominator * &other.denominator;
        if self.is_integer() || other.is_integer() {
            return Rat { numerator, denominator };
        }
        Rat::new(&numerator, &denominator)
    }
}

impl Sub for &Rat {
    type Output = Rat;

    #[inline]
    fn sub(self, other: &Rat) -> Rat {
        self + &-other
    }
}

impl Mul for &Rat {
    type Output = Rat;

    #[inline]
    fn mul(self, other: &Rat) -> Rat {
        Rat::new(&(&self.numerator * &other.numerator), &(&self.denominator * &other.denominator))
    }
}

/// The divisor is not zero.
impl Div for &Rat {
    type Output = Rat;

    fn div(self, other: &Rat) -> Rat {
        Rat::new(&(&self.numerator * &other.denominator), &(&self.denominator * &other.numerator))
    }
}

impl Neg for &Rat {
    type Output = Rat;

    #[inline]
    fn neg(self) -> Rat {
        Rat { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}

impl Ord for Rat {
    #[inline]
    fn cmp(&self, other: &Rat) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Rat {
    #[inline]
    fn partial_cmp(&self, other: &Rat) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
