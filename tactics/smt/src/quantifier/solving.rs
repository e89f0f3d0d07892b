//! Values for a variable that arithmetic suggests.

use holm_logic::number::{Number, Op, as_operation};
use holm_logic::prelude::*;

use crate::shape::operands;

/// The value of `variable` that makes `sum` equal to `target`, if it is added or subtracted once.
pub fn solve(sum: &Term, variable: &Term, target: Term) -> Result<Option<Term>> {
    if sum == variable {
        return Ok(Some(target));
    }
    if let Some((number, Op::Neg, [a])) = as_operation(sum) {
        return solve(a, variable, number.op(Op::Neg).call(&[target])?);
    }
    let Some((number, operator, [a, b])) = as_operation(sum) else { return Ok(None) };
    let (add, sub) = (number.op(Op::Add), number.op(Op::Sub));
    match (operator, a.has_free(variable), b.has_free(variable)) {
        (Op::Add, true, false) => solve(a, variable, sub.call(&[&target, b])?),
        (Op::Add, false, true) => solve(b, variable, sub.call(&[&target, a])?),
        (Op::Sub, true, false) => solve(a, variable, add.call(&[&target, b])?),
        (Op::Sub, false, true) => solve(b, variable, sub.call(&[a, &target])?),
        _ => Ok(None),
    }
}

/// The values of `variable` at which a comparison turns, if it is on one side only.
pub fn turning_points(comparison: &Term, variable: &Term) -> Result<Vec<Term>> {
    let [mut own, mut other] = operands(comparison)[..] else { return Ok(Vec::new()) };
    if other.has_free(variable) {
        (own, other) = (other, own);
    }
    let Some(number) = Number::of(variable.ty()).filter(|_| !other.has_free(variable)) else {
        return Ok(Vec::new());
    };
    let point = match as_operation(own) {
        Some((_, Op::Mul, [factor, x])) if x == variable && !factor.has_free(variable) => {
            Some(number.op(Op::Div).call(&[other, factor])?)
        }
        _ => solve(own, variable, other.clone())?,
    };
    let Some(point) = point else { return Ok(Vec::new()) };
    if comparison.as_eq().is_some() {
        return Ok(vec![point]);
    }
    let one = number.numeral(&1.into())?;
    let beside = |operator| number.op(operator).call(&[&point, &one]);
    Ok(vec![point.clone(), beside(Op::Add)?, beside(Op::Sub)?])
}

/// Some term of a type.
pub fn inhabitant(ty: &Type) -> Result<Term> {
    match Number::of(ty) {
        Some(number) => number.numeral(&0.into()),
        None => Ok(Term::var("any\\", ty)),
    }
}
