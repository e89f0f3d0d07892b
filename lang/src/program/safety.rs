//! The checks that an expression needs: of indices, divisors and machine integers. It is trusted.

use dashu_int::IBig;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::Duty;
use crate::names;

/// The most checks of one expression. Each use of a `let`'s variable repeats those of its value.
const MOST_CHECKS: usize = 10_000;

constants! {
    pub GET = "array.get";
    pub SET = "array.set";
    pub SWAP = "array.swap";
    pub LENGTH = "array.length";
    LIST_GET = "list.get";
    LIST_SET = "list.set";
    pub LIST_LENGTH = "list.length";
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
        let inside = connective::conjunction(
            &bounds(&LENGTH.call(&[value])?, &index)?.map(|(_, bound)| bound),
        )?;
        let element = self.holds(&GET.call(&[value, &index])?)?;
        connective::forall(&[index], &inside.implies(&element)?)
    }
}

/// That `index` is one of an array of this length.
pub(super) fn bounds(length: &Term, index: &Term) -> Result<[(Duty, Term); 2]> {
    Ok([
        (Duty::IndexLow, binary(Op::Le, &int(0)?, index)?),
        (Duty::IndexHigh, binary(Op::Lt, index, length)?),
    ])
}

/// The variables that have machine types. For an array, it is that of the elements.
#[derive(Default)]
pub(super) struct Ranges(pub Map<Term, Range>);

impl Ranges {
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
}

type Checks = Vec<(Duty, Term)>;

/// Finds the machine types and the checks of expressions. It looks once at a part that is shared.
pub(super) struct Safety<'a> {
    env: &'a Env,
    ranges: &'a Ranges,
    known_ranges: Map<Term, Option<Range>>,
    known_checks: Map<Term, Checks>,
}

fn is_division(constant: &Const) -> bool {
    DIVISIONS.iter().any(|division| division.is(constant))
}

fn is_integer_operation(constant: &Const) -> bool {
    matches!(number::operator(constant), Some((Number::Int, _))) || is_division(constant)
}

/// Whether `constant` has checks of its own once it has more arguments than are `given`.
fn lacks_operands(constant: &Const, given: usize) -> bool {
    let needed = match constant {
        _ if [&GET, &SET, &LIST_GET, &LIST_SET].iter().any(|own| own.is(constant)) => 2,
        _ if SWAP.is(constant) || is_integer_operation(constant) => constant.ty().uncurry().0.len(),
        _ => 0,
    };
    given < needed
}

impl<'a> Safety<'a> {
    pub fn new(env: &'a Env, ranges: &'a Ranges) -> Self {
        Self { env, ranges, known_ranges: Map::default(), known_checks: Map::default() }
    }

    /// What a new variable must be apart from, so as to have no machine type.
    fn ranged(&self) -> Vec<Term> {
        self.ranges.0.keys().cloned().collect()
    }

    /// The constant, the subject and the arms of a `match`.
    fn as_match<'t>(&self, term: &'t Term) -> Option<(Const, &'t Term, Vec<&'t Term>)> {
        let head = term.head().as_const().filter(|head| head.name().ends_with(".case"))?;
        let mut arms = term.spine().1;
        let (case, constructors) = names::datatype(self.env, arms.first()?.ty().as_app()?.0)?;
        let subject = arms.remove(0);
        (case == *head && arms.len() == constructors.len()).then_some((case, subject, arms))
    }

    /// The machine type of an expression: that of its operand that reaches highest.
    pub fn range(&mut self, term: &Term) -> Result<Option<Range>> {
        if let Some(&known) = self.known_ranges.get(term) {
            return Ok(known);
        }
        interrupt::check()?;
        let range = crate::stack::deeper(|| self.find_range(term))?;
        self.known_ranges.insert(term.clone(), range);
        Ok(range)
    }

    /// Of the machine types of `parts`, the one that reaches highest.
    pub fn widest(&mut self, parts: &[&Term]) -> Result<Option<Range>> {
        let ranges = parts.iter().map(|part| self.range(part)).collect::<Result<Vec<_>>>()?;
        Ok(ranges.into_iter().flatten().max_by_key(|range| range.high))
    }

    fn find_range(&mut self, term: &Term) -> Result<Option<Range>> {
        if let Some([value, body]) = LET.matches(term) {
            return self.range(&body.beta_apply(value)?);
        }
        let (head, arguments) = term.spine();
        let Some(constant) = head.as_const() else { return Ok(self.ranges.0.get(term).copied()) };
        if term.ty().as_fun().is_some() {
            Ok(None)
        } else if [&GET, &SET, &SWAP].iter().any(|own| own.is(constant)) {
            self.widest(&arguments[..1])
        } else if let Some((_, yes, no)) = term.as_ite() {
            self.widest(&[yes, no])
        } else if !is_int(term) {
            Ok(None)
        } else if let Some((.., arms)) = self.as_match(term) {
            let body = |arm: &&Term| Ok(arm.strip_abs(&self.ranged())?.1);
            let bodies = arms.iter().map(body).collect::<Result<Vec<_>>>()?;
            self.widest(&Vec::from_iter(&bodies))
        } else if is_integer_operation(constant) {
            self.widest(&arguments)
        } else {
            Ok(None)
        }
    }

    /// What must hold for `term` to be evaluated, in the order of evaluation.
    pub fn checks(&mut self, term: &Term) -> Result<Checks> {
        if let Some(known) = self.known_checks.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let checks = crate::stack::deeper(|| self.find_checks(term))?;
        if checks.len() > MOST_CHECKS {
            fail!("this expression needs more than {MOST_CHECKS} checks, which is the limit");
        }
        self.known_checks.insert(term.clone(), checks.clone());
        Ok(checks)
    }

    /// The checks of a `part` that is evaluated only if `guard` holds.
    fn given(&mut self, guard: &Term, part: &Term) -> Result<Checks> {
        let guarded = |(duty, claim): (Duty, Term)| Ok((duty, guard.implies(&claim)?));
        self.checks(part)?.into_iter().map(guarded).collect()
    }

    fn find_checks(&mut self, term: &Term) -> Result<Checks> {
        let parts = match term.formula() {
            _ if number::as_numeral(term).is_some() => Vec::new(),
            Formula::And(p, q) | Formula::Imp(p, q) => vec![self.checks(p)?, self.given(p, q)?],
            Formula::Or(p, q) => vec![self.checks(p)?, self.given(&p.not()?, q)?],
            Formula::Ite(test, yes, no) => {
                vec![self.checks(test)?, self.given(test, yes)?, self.given(&test.not()?, no)?]
            }
            _ if term.as_abs().is_some() => vec![self.checks_of_function(term)?],
            _ if let Some([value, body]) = LET.matches(term) => {
                vec![self.checks(value)?, self.checks(&body.beta_apply(value)?)?]
            }
            _ if let Some((case, subject, arms)) = self.as_match(term) => {
                vec![self.checks(subject)?, self.checks_of_arms(&case, subject, &arms)?]
            }
            _ => vec![self.checks_of_application(term)?],
        };
        Ok(parts.concat())
    }

    /// Nothing is known of what a function will be applied to.
    fn checks_of_function(&mut self, function: &Term) -> Result<Checks> {
        let variable = [conv::argument_for(function, &self.ranged())?];
        let closed = |(duty, claim): (Duty, Term)| match claim.has_free(&variable[0]) {
            true => Ok((duty, connective::forall(&variable, &claim)?)),
            false => Ok((duty, claim)),
        };
        self.checks(&function.beta_apply(&variable[0])?)?.into_iter().map(closed).collect()
    }

    fn checks_of_application(&mut self, term: &Term) -> Result<Checks> {
        let (head, arguments) = term.spine();
        if head.as_const().is_some_and(|constant| lacks_operands(constant, arguments.len())) {
            return self.checks_of_function(term);
        }
        let mut checks = if head.as_abs().is_some() { self.checks(head)? } else { Vec::new() };
        for argument in &arguments {
            checks.extend(self.checks(argument)?);
        }
        let Some(constant) = head.as_const() else { return Ok(checks) };
        match arguments[..] {
            [array, index, ..] if GET.is(constant) || SET.is(constant) => {
                checks.extend(bounds(&LENGTH.call(&[array])?, index)?);
            }
            [array, i, j] if SWAP.is(constant) => {
                let length = LENGTH.call(&[array])?;
                checks.extend(bounds(&length, i)?.into_iter().chain(bounds(&length, j)?));
            }
            [list, index, ..] if LIST_GET.is(constant) || LIST_SET.is(constant) => {
                let below = Number::Nat.op(Op::Lt).call(&[index, &LIST_LENGTH.call(&[list])?])?;
                checks.push((Duty::IndexHigh, below));
            }
            [_, divisor] if is_division(constant) => {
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
        if is_integer_operation(constant)
            && let Some(range) = self.range(term)?
        {
            checks.push((Duty::Overflow(range.name), range.holds(term)?));
        }
        Ok(checks)
    }

    /// The checks within a `match`, each as a `match` whose other arms are `true`.
    fn checks_of_arms(&mut self, case: &Const, subject: &Term, arms: &[&Term]) -> Result<Checks> {
        let mut opened = Vec::new();
        for (arm, shape) in arms.iter().zip(&case.ty().uncurry().0[1..]) {
            let (mut avoid, mut body) = (self.ranged(), (*arm).clone());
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
