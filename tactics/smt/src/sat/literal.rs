//! Boolean variables and literals.

use std::ops::Not;

/// A boolean variable, which stands for one formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

/// A variable or its negation: twice the variable, plus one if negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal which says that this variable has `value`.
    pub fn is(self, value: bool) -> Lit {
        Lit(self.0 * 2 + u32::from(!value))
    }
}

impl Lit {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn var(self) -> Var {
        Var(self.0 / 2)
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// This literal if `value` is true, and otherwise its negation.
    pub fn is(self, value: bool) -> Lit {
        Lit(self.0 ^ u32::from(!value))
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}
