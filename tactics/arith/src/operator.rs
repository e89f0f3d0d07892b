//! Building and taking apart terms of the number types.

use holm_logic::number::{self, Number, Op};
use holm_logic::prelude::*;
use smallvec::{SmallVec, smallvec};

use crate::integer::Int;
use crate::rational::Rat;

/// The operator that a term applies to all its operands, and the type that owns it.
pub(crate) fn operation(term: &Term) -> Option<(Number, Op, SmallVec<[&Term; 2]>)> {
    let (function, last) = term.as_app().filter(|_| term.ty().as_fun().is_none())?;
    let (head, operands) = match function.as_app() {
        Some((head, first)) => (head, smallvec![first, last]),
        None => (function, smallvec![last]),
    };
    number::operator(head.as_const()?).map(|(sort, op)| (sort, op, operands))
}

/// Whether a `nat` numeral is odd, and its other digits; `None` for zero.
pub(crate) fn digit(numeral: &Term) -> Option<(bool, &Term)> {
    let (function, rest) = numeral.as_app()?;
    Some((function.as_const()?.name().ends_with('1'), rest))
}

/// The value of a numeral of a number type, or of a fraction of two in lowest terms.
pub(crate) fn literal(term: &Term) -> Option<Rat> {
    let integer = |term| number::as_numeral(term).map(Int::from);
    if Number::of(term.ty())? == Number::Real
        && let Some((_, Op::Div, [above, below])) = number::as_operation(term)
    {
        let below = integer(below).filter(|below| *below > Int::ONE)?;
        return Some(Rat::new(&integer(above)?, &below))
            .filter(|value| *value.denominator() == below);
    }
    integer(term).map(Rat::from)
}

/// The number type of a term.
pub(crate) fn sort_of(term: &Term) -> Result<Number> {
    Number::of(term.ty())
        .ok_or_else(|| error!("{} has type {}, which is not a number type", term, term.ty()))
}

/// Terms made in a given number type.
pub(crate) trait Build {
    /// The term whose [`literal`] value is `value`.
    fn constant(self, value: &Rat) -> Result<Term>;
    /// The term itself, or its cast up to this type.
    fn cast(self, term: &Term) -> Result<Term>;
}

impl Build for Number {
    fn constant(self, value: &Rat) -> Result<Term> {
        let numerator = self.numeral(&value.numerator().to_big())?;
        match self {
            _ if value.is_integer() => Ok(numerator),
            Number::Real => {
                Op::Div.on(&[&numerator, &self.numeral(&value.denominator().to_big())?])
            }
            _ => fail!("{value} is not an integer"),
        }
    }

    fn cast(self, term: &Term) -> Result<Term> {
        match (sort_of(term)?, self) {
            (from, to) if from == to => Ok(term.clone()),
            (Number::Nat, _) => self.op(Op::OfNat).call(&[term]),
            (Number::Int, Number::Real) => self.op(Op::OfInt).call(&[term]),
            _ => fail!("{} cannot be cast to {}", term, self.ty()?),
        }
    }
}

/// Terms made by an operator.
pub(crate) trait Apply {
    /// The operator of the first operand's type, applied.
    fn on(self, operands: &[&Term]) -> Result<Term>;
}

impl Apply for Op {
    fn on(self, operands: &[&Term]) -> Result<Term> {
        sort_of(operands[0])?.op(self).get()?.term().apply(operands)
    }
}
