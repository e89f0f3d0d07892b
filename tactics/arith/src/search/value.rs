//! Rationals with an infinitesimal part, which turn strict bounds into weak ones.

use std::fmt;
use std::ops::{Add, Sub};

use crate::integer::Int;
use crate::rational::Rat;

/// The value of a term in the solver's assignment: `real + delta·ε` for an infinitesimal `ε > 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value {
    pub(crate) real: Rat,
    pub(crate) delta: Rat,
}

impl Value {
    pub(crate) const ZERO: Value = Value { real: Rat::ZERO, delta: Rat::ZERO };

    pub(crate) fn is_integer(&self) -> bool {
        self.real.is_integer() && self.delta.is_zero()
    }

    pub(crate) fn floor(&self) -> Int {
        let floor = self.real.floor();
        if self.real.is_integer() && self.delta.is_negative() { &floor - &Int::ONE } else { floor }
    }

    pub(crate) fn times(&self, factor: &Rat) -> Value {
        let delta = if self.delta.is_zero() { Rat::ZERO } else { &self.delta * factor };
        Value { real: &self.real * factor, delta }
    }

    /// The rational that this value is when the infinitesimal is `epsilon`.
    pub(crate) fn at(&self, epsilon: &Rat) -> Rat {
        &self.real + &(&self.delta * epsilon)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let nearly = ["just below ", "", "just above "][(self.delta.sign() as i8 + 1) as usize];
        write!(out, "{nearly}{}", self.real)
    }
}

impl From<Rat> for Value {
    fn from(real: Rat) -> Value {
        Value { real, delta: Rat::ZERO }
    }
}

impl Add for &Value {
    type Output = Value;

    #[inline]
    fn add(self, other: &Value) -> Value {
        Value { real: &self.real + &other.real, delta: &self.delta + &other.delta }
    }
}

impl Sub for &Value {
    type Output = Value;

    #[inline]
    fn sub(self, other: &Value) -> Value {
        Value { real: &self.real - &other.real, delta: &self.delta - &other.delta }
    }
}
