//! Integers and reals.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use super::terms::{Identifier, Terms};
use super::theories::{chain, fold};
use super::vocabulary::{self as hol, Shape};

/// The largest exponent that is spelled out as a product.
const MAX_EXPONENT: u32 = 64;

/// The most digits that a decimal literal may have. The width limits the others.
const MAX_DIGITS: usize = 20_000;

/// Numerals below this are made once.
const FREQUENT: u16 = 1000;

/// Whether a logic has no integers, so that its numerals are reals.
pub fn has_real_numerals(logic: &str) -> bool {
    ["LRA", "NRA", "RDL"].iter().any(|end| logic.ends_with(end))
}

/// The value of a run of digits.
pub fn digits(text: &str, radix: u32) -> Result<UBig> {
    if radix == 10 && text.len() > MAX_DIGITS {
        fail!("a number may have at most {} digits", MAX_DIGITS);
    }
    match UBig::from_str_radix(text, radix) {
        Ok(value) if text.chars().all(|digit| digit.is_digit(radix)) => Ok(value),
        _ => fail!("malformed number"),
    }
}

pub fn to_real(term: &Term) -> Result<Term> {
    match number::as_numeral(term) {
        Some(value) => number::numeral(&hol::real()?, &value),
        None => hol::call("real.of_int", std::slice::from_ref(term), &hol::real()?),
    }
}

fn floor(term: &Term) -> Result<Term> {
    hol::call("real.floor", std::slice::from_ref(term), &hol::int()?)
}

fn zero(like: &Term) -> Result<Term> {
    number::numeral(like.ty(), &IBig::ZERO)
}

/// `a` and `b` under the library's `operator`, unless `b` is zero. There the result is some
/// function of `a`, which the script may constrain as it likes: the variable named `|{name}0`.
fn divide(name: &str, operator: &str, a: &Term, b: &Term) -> Result<Term> {
    let quotient = hol::binary(operator, a, b)?;
    if number::as_numeral(b).is_some_and(|value| !value.is_zero()) {
        return Ok(quotient);
    }
    let by_zero = hol::uninterpreted(&format!("|{name}0"), std::slice::from_ref(a), a.ty())?;
    connective::ite(&hol::equal(b, &zero(b)?)?, &by_zero, &quotient)
}

/// `value` where `sign` is not negative, and its negation elsewhere.
fn with_sign_of(sign: &Term, value: &Term) -> Result<Term> {
    let negated = hol::operator("neg", std::slice::from_ref(value))?;
    connective::ite(&hol::relation("le", &zero(sign)?, sign)?, value, &negated)
}

impl Terms<'_> {
    /// A numeral or a decimal.
    pub fn number(&mut self, text: &str) -> Result<Term> {
        if !self.signature.real_numerals
            && let Ok(value @ ..FREQUENT) = text.parse()
        {
            return Ok(match self.signature.numerals.entry(value) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(slot) => slot.insert(Number::Int.numeral(&value.into())?).clone(),
            });
        }
        let Some((whole, fraction)) = text.split_once('.') else {
            let sort = if self.signature.real_numerals { hol::real()? } else { hol::int()? };
            return number::numeral(&sort, &digits(text, 10)?.into());
        };
        let scaled = digits(&format!("{whole}{fraction}"), 10)?;
        let scale = UBig::from(10u8).pow(fraction.len());
        let (numerator, denominator) = RBig::from_parts(scaled.into(), scale).into_parts();
        let numerator = number::numeral(&hol::real()?, &numerator)?;
        if denominator.is_one() {
            return Ok(numerator);
        }
        hol::binary("div", &numerator, &number::numeral(numerator.ty(), &denominator.into())?)
    }

    fn all_of(&self, sort: Type, terms: &[Term]) -> Result<Vec<Term>> {
        terms.iter().map(|term| self.coerce(term, &sort)).collect()
    }

    /// `terms` as integers, or as reals if one of them is.
    fn numbers<'t>(&self, terms: &'t [Term]) -> Result<Cow<'t, [Term]>> {
        let sort = terms[0].ty();
        if terms.iter().all(|term| term.ty() == sort)
            && Number::of(sort).is_some_and(|own| own != Number::Nat)
        {
            return Ok(terms.into());
        }
        let real = terms.iter().any(|term| hol::shape(term.ty()) == Shape::Real);
        self.all_of(if real { hol::real()? } else { hol::int()? }, terms).map(Cow::Owned)
    }

    /// TIP also compares the values of a sort parameter, by an order that is left uninterpreted.
    fn compare(
        &self,
        terms: &[Term],
        link: impl Fn(Term, Term) -> (&'static str, Term, Term),
    ) -> Result<Term> {
        let generic = self.parameters.contains(terms[0].ty());
        let terms = if generic { self.unify(terms)?.into() } else { self.numbers(terms)? };
        chain(&terms, |a, b| match link(a.clone(), b.clone()) {
            (name, a, b) if generic => {
                hol::uninterpreted(&format!("|{name}"), &[a, b], &Type::bool())
            }
            (name, a, b) => hol::relation(name, &a, &b),
        })
    }

    pub fn arithmetic(&mut self, head: &Identifier, arguments: &[Term]) -> Result<Option<Term>> {
        let numbers = || self.numbers(arguments);
        let integers = || self.all_of(hol::int()?, arguments);
        let reals = || self.all_of(hol::real()?, arguments);
        Ok(Some(match (head.name, head.indices, arguments) {
            ("+", [], [_, ..]) => fold(&numbers()?, |a, b| hol::binary("add", a, b))?,
            ("*", [], [_, ..]) => fold(&numbers()?, |a, b| hol::binary("mul", a, b))?,
            ("-", [], [_]) => hol::operator("neg", &numbers()?)?,
            ("-", [], [_, ..]) => fold(&numbers()?, |a, b| hol::binary("sub", a, b))?,
            ("<=", [], [_, _, ..]) => self.compare(arguments, |a, b| ("le", a, b))?,
            ("<", [], [_, _, ..]) => self.compare(arguments, |a, b| ("lt", a, b))?,
            (">=", [], [_, _, ..]) => self.compare(arguments, |a, b| ("le", b, a))?,
            (">", [], [_, _, ..]) => self.compare(arguments, |a, b| ("lt", b, a))?,
            ("/", [], [_, _, ..]) => fold(&reals()?, |a, b| divide("real_div", "div", a, b))?,
            ("div", [], [_, _, ..]) => fold(&integers()?, |a, b| divide("div", "div", a, b))?,
            ("mod", [], [_, _]) => fold(&integers()?, |a, b| divide("mod", "mod", a, b))?,
            ("rem", [], [_, _]) => {
                fold(&integers()?, |a, b| with_sign_of(b, &divide("rem", "mod", a, b)?))?
            }
            ("abs", [], [value]) => with_sign_of(&numbers()?[0], value)?,
            ("to_real", [], [_]) => reals()?.remove(0),
            ("to_int", [], [_]) => floor(&reals()?[0])?,
            ("is_int", [], [_]) => {
                let value = reals()?.remove(0);
                hol::equal(&to_real(&floor(&value)?)?, &value)?
            }
            ("divisible", [divisor], [value]) => {
                let Some(divisor) = divisor.small_number().filter(|&divisor| divisor > 0) else {
                    fail!("the index must be a positive numeral");
                };
                let divisor = number::numeral(&hol::int()?, &divisor.into())?;
                hol::equal(&hol::binary("mod", &integers()?[0], &divisor)?, &zero(value)?)?
            }
            ("^", [], [_, _]) => {
                let operands = numbers()?;
                match number::as_numeral(&operands[1]).and_then(|n| u32::try_from(n).ok()) {
                    Some(exponent @ 1..=MAX_EXPONENT) => {
                        let factors = vec![operands[0].clone(); exponent as usize];
                        fold(&factors, |a, b| hol::binary("mul", a, b))?
                    }
                    // Real, because z3 gives a negative power of an integer a fractional value.
                    _ => hol::uninterpreted("|power", &operands, &hol::real()?)?,
                }
            }
            _ => return Ok(None),
        }))
    }
}
