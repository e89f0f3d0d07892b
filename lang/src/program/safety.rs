//! The checks that an expression needs: of indices, divisors and machine integers. It is trusted.

use dashu_int::IBig;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::Duty;

constants! {
    GET = "array.get";
    SET = "array.set";
    SWAP = "array.swap";
    pub LENGTH = "array.length";
    LIST_GET = "list.get";
    LIST_SET = "list.set";
    LIST_LENGTH = "list.length";
    LET = "let_in";
}

static DIVISIONS: [library::Constant; 12] = [
    library::Constant::new("int.div"),
    library::Constant::new("int.mod"),
    library::Constant::new("int.tdiv"),
    library::Constant::new("int.tmod"),
    library::Constant::new("nat.div"),
    library::Constant::new("nat.mod"),
    library::Constant::new("real.div"),
    library::Constant::new("word.div"),
    library::Constant::new("word.mod"),
    library::Constant::new("word.sdiv"),
    library::Constant::new("word.srem"),
    library::Constant::new("word.smod"),
];

/// The values of a machine integer type.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub name: &'static str,
    low: i128,
    high: i128,
}

const RANGES: [Range; 8] = [
    Range { name: "int8", low: i8::MIN as i128, high: i8::MAX as i128 },
    Range { name: "int16", low: i16::MIN as i128, high: i16::MAX as i128 },
    Range { name: "int32", low: i32::MIN as i128, high: i32::MAX as i128 },
    Range { name: "int64", low: i64::MIN as i128, high: i64::MAX as i128 },
    Range { name: "uint8", low: 0, high: u8::MAX as i128 },
    Range { name: "uint16", low: 0, high: u16::MAX as i128 },
    Range { name: "uint32", low: 0, high: u32::MAX as i128 },
    Range { name: "uint64", low: 0, high: u64::MAX as i128 },
];

/// An integer numeral.
pub(super) fn int(value: i128) -> Result<Term> {
    Number::Int.numeral(&value.into())
}

/// An operation on two integers.
pub(super) fn binary(operator: Op, left: &Term, right: &Term) -> Result<Term> {
    Number::Int.op(operator).call(&[left, right])
}

/// Whether `term` is an `int`.
pub(super) fn is_int(term: &Term) -> bool {
    Number::of(term.ty()) == Some(Number::Int)
}

impl Range {
    /// The machine type of this name.
    pub fn named(name: &str) -> Option<Self> {
        RANGES.into_iter().find(|range| range.name == name)
    }

    /// That an integer, or each element of an array, is in this range.
    pub fn holds(self, value: &Term) -> Result<Term> {
        if is_int(value) {
            let low = binary(Op::Le, &int(self.low)?, value)?;
            return low.and(&binary(Op::Le, value, &int(self.high)?)?);
        }
        let index = fresh_var("i", &Number::Int.ty()?, &[value]);
        let inside = connective::conjunction(&bounds(value, &index)?.map(|(_, bound)| bound))?;
        let element = self.holds(&GET.call(&[value, &index])?)?;
        connective::forall(&[index], &inside.implies(&element)?)
    }
}

fn bounds(array: &Term, index: &Term) -> Result<[(Duty, Term); 2]> {
    Ok([
        (Duty::IndexLow, binary(Op::Le, &int(0)?, index)?),
        (Duty::IndexHigh, binary(Op::Lt, index, &LENGTH.call(&[array])?)?),
    ])
}

/// The variables that have machine types. For an array, it is that of the elements.
#[derive(Default)]
pub(super) struct Ranges(pub Map<Term, Range>);

impl Ranges {
    /// The machine type of an expression: that of its operand that reaches highest.
    pub fn of(&self, term: &Term) -> Option<Range> {
        let widest = |parts: &[&Term]| {
            parts.iter().filter_map(|part| self.of(part)).max_by_key(|range| range.high)
        };
        if let Some([value, body]) = LET.matches(term) {
            return self.of(&body.beta_apply(value).ok()?);
        }
        let (head, arguments) = term.spine();
        let Some(constant) = head.as_const() else { return self.0.get(term).copied() };
        if [&GET, &SET, &SWAP].iter().any(|own| own.is(constant)) {
            return self.of(arguments.first()?);
        } else if let Some((_, yes, no)) = term.as_ite() {
            return widest(&[yes, no]);
        } else if constant.name().ends_with(".case") {
            let taken: Vec<Term> = self.0.keys().cloned().collect();
            let body = |arm: &&Term| Some(arm.strip_abs(&taken).ok()?.1);
            let bodies: Vec<Term> = arguments.iter().skip(1).filter_map(body).collect();
            return widest(&Vec::from_iter(&bodies)).filter(|_| is_int(term));
        }
        let is_operation = matches!(number::operator(constant), Some((Number::Int, _)))
            || DIVISIONS.iter().any(|division| division.is(constant));
        if is_operation && is_int(term) { widest(&arguments) } else { None }
    }

    /// What must hold for `value` to be stored in a variable of this `range`, unless it is plain.
    pub fn storing(&self, value: &Term, range: Range) -> Result<Option<Term>> {
        let is_inside = |value: &Term| match number::as_numeral(value) {
            Some(number) => IBig::from(range.low) <= number && number <= IBig::from(range.high),
            None => {
                self.0.get(value).is_some_and(|own| range.low <= own.low && own.high <= range.high)
            }
        };
        match SET.matches(value) {
            Some([array, _, element]) if is_inside(array) => self.storing(element, range),
            _ if is_inside(value) => Ok(None),
            _ => range.holds(value).map(Some),
        }
    }

    /// What must hold for `term` to be evaluated, in the order of evaluation.
    pub fn checks(&self, term: &Term) -> Result<Vec<(Duty, Term)>> {
        crate::stack::check()?;
        let given = |guard: &Term, part: &Term| -> Result<Vec<(Duty, Term)>> {
            let guarded = |(duty, claim): (Duty, Term)| Ok((duty, guard.implies(&claim)?));
            self.checks(part)?.into_iter().map(guarded).collect()
        };
        match term.formula() {
            _ if number::as_numeral(term).is_some() => Ok(Vec::new()),
            Formula::And(p, q) | Formula::Imp(p, q) => Ok([self.checks(p)?, given(p, q)?].concat()),
            Formula::Or(p, q) => Ok([self.checks(p)?, given(&p.not()?, q)?].concat()),
            Formula::Ite(test, yes, no) => {
                Ok([self.checks(test)?, given(test, yes)?, given(&test.not()?, no)?].concat())
            }
            _ if term.as_abs().is_some() => {
                let (variable, body) = term.open(&self.0.keys().cloned().collect::<Vec<_>>())?;
                let closed = |(duty, claim): (Duty, Term)| match claim.has_free(&variable) {
                    true => {
                        Ok((duty, connective::forall(std::slice::from_ref(&variable), &claim)?))
                    }
                    false => Ok((duty, claim)),
                };
                self.checks(&body)?.into_iter().map(closed).collect()
            }
            _ => self.checks_of_application(term),
        }
    }

    fn checks_of_application(&self, term: &Term) -> Result<Vec<(Duty, Term)>> {
        let (head, arguments) = term.spine();
        if let Some([value, body]) = LET.matches(term) {
            return Ok([self.checks(value)?, self.checks(&body.beta_apply(value)?)?].concat());
        } else if let (Some(case), [subject, arms @ ..]) = (head.as_const(), &arguments[..])
            && case.name().ends_with(".case")
            && let Ok(inner) = self.checks_of_arms(case, subject, arms)
        {
            return Ok([self.checks(subject)?, inner].concat());
        }
        let mut checks = if head.as_abs().is_some() { self.checks(head)? } else { Vec::new() };
        for argument in &arguments {
            checks.extend(self.checks(argument)?);
        }
        let Some(constant) = head.as_const() else { return Ok(checks) };
        match arguments[..] {
            [array, index, ..] if GET.is(constant) || SET.is(constant) => {
                checks.extend(bounds(array, index)?);
            }
            [array, i, j] if SWAP.is(constant) => {
                checks.extend(bounds(array, i)?.into_iter().chain(bounds(array, j)?));
            }
            [list, index, ..] if LIST_GET.is(constant) || LIST_SET.is(constant) => {
                let below = Number::Nat.op(Op::Lt).call(&[index, &LIST_LENGTH.call(&[list])?])?;
                checks.push((Duty::IndexHigh, below));
            }
            [_, divisor] if DIVISIONS.iter().any(|division| division.is(constant)) => {
                if number::as_numeral(divisor).is_some_and(|value| value > IBig::ZERO)
                    && is_int(term)
                {
                    return Ok(checks);
                }
                let zero = number::numeral(divisor.ty(), &IBig::ZERO)?;
                checks.push((Duty::Divisor, divisor.equals(&zero)?.not()?));
            }
            _ => {}
        }
        if let Some(range) = self.of(term).filter(|_| !GET.is(constant) && is_int(term))
            && term.as_ite().is_none()
            && !constant.name().ends_with(".case")
        {
            checks.push((Duty::Overflow(range.name), range.holds(term)?));
        }
        Ok(checks)
    }

    /// The checks within a `match`, each as a `match` whose other arms are `true`.
    fn checks_of_arms(
        &self,
        case: &Const,
        subject: &Term,
        arms: &[&Term],
    ) -> Result<Vec<(Duty, Term)>> {
        let (shapes, _) = case.ty().uncurry();
        if shapes.len() != arms.len() + 1 {
            fail!("this `match` is not applied to just its arms");
        }
        let mut opened = Vec::new();
        for (arm, shape) in arms.iter().zip(&shapes[1..]) {
            let (mut avoid, mut body): (Vec<Term>, _) =
                (self.0.keys().cloned().collect(), (*arm).clone());
            let start = avoid.len();
            for _ in shape.uncurry().0 {
                let field = conv::argument_for(&body, &avoid)?;
                body = body.beta_apply(&field)?;
                avoid.push(field);
            }
            opened.push((avoid.split_off(start), body));
        }
        let mut checks = Vec::new();
        for (place, (_, body)) in opened.iter().enumerate() {
            for (duty, claim) in self.checks(body)? {
                let mut arguments = vec![subject.clone()];
                for (other, (fields, _)) in opened.iter().enumerate() {
                    let body = if other == place { claim.clone() } else { connective::truth() };
                    arguments.push(Term::abs_all(fields, &body)?);
                }
                checks.push((duty, case.call(&arguments)?));
            }
        }
        Ok(checks)
    }
}
