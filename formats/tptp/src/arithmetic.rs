//! TPTP's numbers as the library's.
//!
//! A rational is a real of which the free predicate `$rat` holds. A quotient by zero is a free
//! function of the dividend, since TPTP leaves it open.

use dashu_int::IBig;
use dashu_ratio::RBig;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::formulas::Signature;

const EXPONENT_LIMIT: u32 = 10_000;
const DIGIT_LIMIT: usize = 20_000;

pub fn is_rational(value: &Term) -> Result<Term> {
    Ok(Term::var("$rat", &Type::fun(value.ty(), &Type::bool())).app(value)?)
}

/// What is true of the rationals, among which are all the values of `terms`.
pub fn rational_facts(terms: &[Term]) -> Result<Vec<Term>> {
    let [x, y] = ["$x", "$y"].map(|name| Number::Real.ty().map(|ty| Term::var(name, &ty)));
    let (x, y, n) = (x?, y?, Term::var("$n", &Number::Int.ty()?));
    let call = |op, arguments: &[&Term]| is_rational(&Number::Real.op(op).call(arguments)?);
    let mut facts = vec![
        connective::forall(std::slice::from_ref(&n), &call(Op::OfInt, &[&n])?)?,
        connective::forall(
            std::slice::from_ref(&x),
            &is_rational(&x)?.implies(&call(Op::Neg, &[&x])?)?,
        )?,
    ];
    for op in [Op::Add, Op::Sub, Op::Mul, Op::Div] {
        let closed =
            connective::implication(&[is_rational(&x)?, is_rational(&y)?], &call(op, &[&x, &y])?)?;
        facts.push(connective::forall(&[x.clone(), y.clone()], &closed)?);
    }
    for term in terms {
        let types = term.ty().uncurry().0.into_iter().enumerate();
        let arguments =
            Vec::from_iter(types.map(|(number, ty)| Term::var(format!("${number}"), ty)));
        facts.push(connective::forall(&arguments, &is_rational(&term.apply(&arguments)?)?)?);
    }
    Ok(facts)
}

impl Signature {
    pub fn numeral(&mut self, text: &str) -> Result<Term> {
        if text.len() > DIGIT_LIMIT {
            fail!("a number may have at most {DIGIT_LIMIT} digits");
        }
        let sort = if text.contains('/') {
            "$rat"
        } else if text.contains(['.', 'e', 'E']) {
            "$real"
        } else {
            "$int"
        };
        self.mentioned.insert(sort.into());
        let integer =
            |digits: &str| digits.parse::<IBig>().map_err(|_| error!("`{text}` is no number"));
        if sort == "$int" {
            return Number::Int.numeral(&integer(text)?);
        }
        let (above, below) = match text.split_once('/') {
            Some((above, below)) => (integer(above)?, integer(below)?),
            None => {
                let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
                let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
                let exponent =
                    exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() <= EXPONENT_LIMIT);
                let Some(exponent) = exponent else {
                    fail!("an exponent may be {EXPONENT_LIMIT} at the most")
                };
                let [up, down] = [exponent, -exponent].map(|e| e.max(0) as usize);
                let ten = IBig::from(10);
                (
                    integer(&format!("{whole}{decimals}"))? * ten.pow(up),
                    ten.pow(down + decimals.len()),
                )
            }
        };
        if below == IBig::ZERO {
            fail!("a denominator cannot be 0");
        }
        let (above, below) = RBig::from_parts_signed(above, below).into_parts();
        let mut value = Number::Real.numeral(&above)?;
        if !below.is_one() {
            value =
                Number::Real.op(Op::Div).call(&[value, Number::Real.numeral(&below.into())?])?;
        }
        self.rationals.push(value.clone());
        Ok(value)
    }
}

/// The arithmetic function or predicate `name` of `values`, which have one type.
pub fn operation(name: &str, values: &[Term]) -> Result<Term> {
    let Some(number) = Number::of(values[0].ty()) else {
        fail!("`{name}` is not known on this type")
    };
    let call = |op, arguments: &[&Term]| number.op(op).call(arguments);
    let (zero, is_int) = (number.numeral(&IBig::ZERO)?, number == Number::Int);
    let negated = |x: &Term| call(Op::Neg, &[x]);
    let to_real = |x: &Term| Number::Real.op(Op::OfInt).call(&[x]);
    let floor = |x: &Term| to_real(&call(Op::Floor, &[x])?);
    let ceiling = |x: &Term| negated(&floor(&negated(x)?)?);
    let unless_zero = |x: &Term, y: &Term, value: Term| match number::as_numeral(y) {
        Some(divisor) if divisor != IBig::ZERO => Ok(value),
        _ => connective::ite(
            &y.equals(&zero)?,
            &Term::var(name, &Type::fun(x.ty(), value.ty())).app(x)?,
            &value,
        ),
    };
    match (name, values) {
        ("$less", [x, y]) | ("$greater", [y, x]) => call(Op::Lt, &[x, y]),
        ("$lesseq", [x, y]) | ("$greatereq", [y, x]) => call(Op::Le, &[x, y]),
        ("$sum", [x, y]) => call(Op::Add, &[x, y]),
        ("$difference", [x, y]) => call(Op::Sub, &[x, y]),
        ("$product", [x, y]) => call(Op::Mul, &[x, y]),
        ("$uminus", [x]) => negated(x),
        ("$abs", [x]) => call(Op::Abs, &[x]),
        ("$quotient", [x, y]) if is_int => {
            unless_zero(x, y, Number::Real.op(Op::Div).call(&[to_real(x)?, to_real(y)?])?)
        }
        ("$quotient", [x, y]) => unless_zero(x, y, call(Op::Div, &[x, y])?),
        ("$quotient_e", [x, y]) if is_int => unless_zero(x, y, call(Op::Div, &[x, y])?),
        ("$remainder_e", [x, y]) if is_int => unless_zero(x, y, call(Op::Mod, &[x, y])?),
        ("$quotient_t" | "$remainder_t" | "$quotient_f" | "$remainder_f", [x, y]) if is_int => {
            let (decides, otherwise) = match name.ends_with("_t") {
                true => (x, negated(&call(Op::Div, &[&negated(x)?, y])?)?),
                false => (y, call(Op::Div, &[&negated(x)?, &negated(y)?])?),
            };
            let quotient = connective::ite(
                &call(Op::Le, &[&zero, decides])?,
                &call(Op::Div, &[x, y])?,
                &otherwise,
            )?;
            let remainder = call(Op::Sub, &[x, &call(Op::Mul, &[y, &quotient])?])?;
            unless_zero(x, y, if name.starts_with("$quotient") { quotient } else { remainder })
        }
        ("$floor" | "$ceiling" | "$truncate" | "$round" | "$to_int", [x]) if is_int => {
            Ok(x.clone())
        }
        ("$is_int" | "$is_rat", [_]) if is_int => Ok(connective::truth()),
        ("$to_real" | "$to_rat", [x]) if is_int => to_real(x),
        ("$to_real", [x]) => Ok(x.clone()),
        ("$to_int", [x]) => call(Op::Floor, &[x]),
        ("$floor", [x]) => floor(x),
        ("$ceiling", [x]) => ceiling(x),
        ("$truncate", [x]) => {
            connective::ite(&call(Op::Le, &[&zero, x])?, &floor(x)?, &ceiling(x)?)
        }
        ("$is_int", [x]) => Ok(floor(x)?.equals(x)?),
        ("$is_rat", [x]) => is_rational(x),
        _ => fail!("`{name}` is not supported on these arguments"),
    }
}
