//! Values for a variable that arithmetic suggests.

use holm_logic::number::{Number, Op, as_operation};
use holm_logic::prelude::*;

use crate::shape::operands;

/// The most turning points of one variable that others are made from.
const MOST_POINTS: usize = 4;

/// The value of `variable` that makes `sum` equal to `target`, if it is added or subtracted once.
pub fn solve(sum: &Term, variable: &Term, target: Term) -> Result<Option<Term>> {
    let (part, value) = isolate(sum, variable, target)?;
    Ok((part == variable).then_some(value))
}

/// The least summand that holds all of `variable`, and its value if `sum` is `target`.
fn isolate<'t>(sum: &'t Term, variable: &Term, target: Term) -> Result<(&'t Term, Term)> {
    if let Some((number, Op::Neg, [a])) = as_operation(sum) {
        return isolate(a, variable, number.op(Op::Neg).call(&[target])?);
    }
    let Some((number, operator, [a, b])) = as_operation(sum) else { return Ok((sum, target)) };
    let (add, sub) = (number.op(Op::Add), number.op(Op::Sub));
    match (operator, a.has_free(variable), b.has_free(variable)) {
        (Op::Add, true, false) => isolate(a, variable, sub.call(&[&target, b])?),
        (Op::Add, false, true) => isolate(b, variable, sub.call(&[&target, a])?),
        (Op::Sub, true, false) => isolate(a, variable, add.call(&[&target, b])?),
        (Op::Sub, false, true) => isolate(b, variable, sub.call(&[a, &target])?),
        _ => Ok((sum, target)),
    }
}

/// The value of `variable` at which a comparison turns, if it is on one side only.
fn turning_point(comparison: &Term, variable: &Term) -> Result<Option<Term>> {
    let [mut own, mut other] = operands(comparison)[..] else { return Ok(None) };
    if other.has_free(variable) {
        (own, other) = (other, own);
    }
    if other.has_free(variable) {
        return Ok(None);
    }
    let (part, value) = isolate(own, variable, other.clone())?;
    match as_operation(part) {
        Some((number, Op::Mul, [a, b])) if (a == variable) != (b == variable) => {
            let factor =
                Some(if a == variable { b } else { a }).filter(|own| !own.has_free(variable));
            factor.map(|factor| number.op(Op::Div).call(&[&value, factor])).transpose()
        }
        _ => Ok((part == variable).then_some(value)),
    }
}

/// The values of `variable` at which these comparisons of it turn, and their neighbours.
pub fn turning_points(comparisons: &[&Term], variable: &Term) -> Result<Vec<Term>> {
    let Some(number) = Number::of(variable.ty()) else { return Ok(Vec::new()) };
    let (one, mut points, mut found) = (number.numeral(&1.into())?, Vec::new(), Vec::new());
    for comparison in comparisons {
        let Some(point) = turning_point(comparison, variable)? else { continue };
        let beside = |operator| number.op(operator).call(&[&point, &one]);
        found.push(point.clone());
        // Among other comparisons, an equation is seldom the one that a value has to fail.
        if comparison.as_eq().is_none() || comparisons.len() == 1 {
            found.extend([beside(Op::Add)?, beside(Op::Sub)?]);
        }
        points.push(point);
    }
    found.extend(inner_points(number, comparisons, variable, &points)?);
    Ok(found)
}

/// Values between `points` or near them, for what turning points miss: a real between two others,
/// or a number with the remainder that one of `comparisons` asks for.
fn inner_points(
    number: Number,
    comparisons: &[&Term],
    variable: &Term,
    points: &[Term],
) -> Result<Vec<Term>> {
    let mut found = Vec::new();
    let call = |operator, a: &Term, b: &Term| number.op(operator).call(&[a, b]);
    let [one, two] = [number.numeral(&1.into())?, number.numeral(&2.into())?];
    for (place, point) in points.iter().enumerate().take(MOST_POINTS) {
        for other in points[..place].iter().filter(|_| number == Number::Real) {
            found.push(call(Op::Div, &call(Op::Add, other, point)?, &two)?);
        }
        for (left, remainder) in comparisons.iter().filter_map(|own| own.as_eq()) {
            if let Some((_, Op::Mod, [own, divisor])) = as_operation(left)
                && own == variable
                && !divisor.has_free(variable)
                && !remainder.has_free(variable)
            {
                for step in [Op::Add, Op::Sub] {
                    let quotient = call(step, &call(Op::Div, point, divisor)?, &one)?;
                    found.push(call(Op::Add, &call(Op::Mul, divisor, &quotient)?, remainder)?);
                }
            }
        }
    }
    Ok(found)
}

/// Some term of a type.
pub fn inhabitant(ty: &Type) -> Result<Term> {
    match Number::of(ty) {
        Some(number) => number.numeral(&0.into()),
        None => Ok(Term::var("any\\", ty)),
    }
}
