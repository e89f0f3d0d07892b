//! Bit-vectors, as the library's words.

use dashu_int::UBig;
use holm_logic::prelude::*;

use super::numbers::digits;
use super::terms::{Identifier, Terms};
use super::theories::fold;
use super::vocabulary::{self as hol, Shape};
use crate::sexp::Sexp;

/// `#x..` or `#b..`.
pub fn literal(text: &str) -> Result<Term> {
    let (bits, rest) = match text.split_at_checked(2) {
        Some(("#x", rest)) => (4, rest),
        Some(("#b", rest)) => (1, rest),
        _ => fail!("malformed number"),
    };
    let width = bits * rest.len() as u64;
    hol::word(width.max(1))?;
    constant(digits(rest, 1 << bits)?, width)
}

/// The low `width` bits of `value`.
fn constant(mut value: UBig, width: u64) -> Result<Term> {
    let sort = hol::word(width)?;
    value.clear_high_bits(width as usize);
    number::numeral(&sort, &value.into())
}

fn width(term: &Term) -> Result<u64> {
    match hol::shape(term.ty()) {
        Shape::Word(width) => Ok(width),
        _ => fail!("expected a bit-vector"),
    }
}

fn concat(high: &Term, low: &Term) -> Result<Term> {
    let sort = hol::word(width(high)? + width(low)?)?;
    hol::call("word.concat", &[high.clone(), low.clone()], &sort)
}

fn extract(high: u64, low: u64, term: &Term) -> Result<Term> {
    if low > high || high >= width(term)? {
        fail!("the bits from {} down to {} are not all there", high as usize, low as usize);
    }
    let from = number::numeral(&number::Number::Nat.ty()?, &low.into())?;
    hol::call("word.extract", &[from, term.clone()], &hol::word(high - low + 1)?)
}

fn extend(operator: &str, extra: u64, term: &Term) -> Result<Term> {
    let sort = hol::word(width(term)? + extra)?;
    if extra == 0 {
        Ok(term.clone())
    } else {
        hol::call(operator, std::slice::from_ref(term), &sort)
    }
}

fn rotate_left(amount: u64, term: &Term) -> Result<Term> {
    let width = width(term)?;
    match amount % width {
        0 => Ok(term.clone()),
        by => concat(&extract(width - by - 1, 0, term)?, &extract(width - 1, width - by, term)?),
    }
}

fn complement(term: Term) -> Result<Term> {
    hol::operator("not", &[term])
}

fn unsigned(term: &Term) -> Result<Term> {
    width(term)?;
    let natural = hol::call("word.to_nat", std::slice::from_ref(term), &number::Number::Nat.ty()?)?;
    hol::call("int.of_nat", &[natural], &hol::int()?)
}

fn is_negative(term: &Term) -> Result<Term> {
    hol::relation("slt", term, &constant(UBig::ZERO, width(term)?)?)
}

fn signed(term: &Term) -> Result<Term> {
    let modulus = number::numeral(&hol::int()?, &(UBig::ONE << width(term)? as usize).into())?;
    let value = unsigned(term)?;
    connective::ite(&is_negative(term)?, &hol::binary("sub", &value, &modulus)?, &value)
}

/// Whether `operator` gives another result when its operands are first extended.
fn overflows(operator: &str, extension: &str, a: &Term, b: &Term) -> Result<Term> {
    let extra = if operator == "mul" { width(a)? } else { 1 };
    let wide = |term: &Term| extend(extension, extra, term);
    let exact = hol::binary(operator, &wide(a)?, &wide(b)?)?;
    hol::equal(&exact, &wide(&hol::binary(operator, a, b)?)?)?.not()
}

/// The library's name for an operator that takes two words of one width to a third.
fn operator(name: &str) -> Option<&str> {
    match name.strip_prefix("bv")? {
        "udiv" => Some("div"),
        "urem" => Some("mod"),
        same @ ("add" | "sub" | "mul" | "and" | "or" | "xor") => Some(same),
        same @ ("sdiv" | "srem" | "smod" | "shl" | "lshr" | "ashr") => Some(same),
        _ => None,
    }
}

impl Terms<'_> {
    pub fn bitvector(&mut self, head: &Identifier, arguments: &[Term]) -> Result<Option<Term>> {
        let indices = head.indices.iter().map(|index| Sexp::small_number(index).map(u64::from));
        let Some(indices) = indices.collect::<Option<Vec<u64>>>() else { return Ok(None) };
        Ok(Some(match (head.name, &indices[..], arguments) {
            ("concat", [], [first, ..]) => width(first).and_then(|_| fold(arguments, concat))?,
            ("extract", &[high, low], [term]) => extract(high, low, term)?,
            ("zero_extend", &[extra], [term]) => extend("word.zero_extend", extra, term)?,
            ("sign_extend", &[extra], [term]) => extend("word.sign_extend", extra, term)?,
            ("repeat", &[count], [term]) => {
                hol::word(count * width(term)?)?;
                fold(&vec![term.clone(); count as usize], concat)?
            }
            ("rotate_left", &[amount], [term]) => rotate_left(amount, term)?,
            ("rotate_right", &[amount], [term]) => {
                rotate_left(width(term)? - amount % width(term)?, term)?
            }
            ("bv2nat" | "bv2int" | "ubv_to_int", [], [term]) => unsigned(term)?,
            ("sbv_to_int", [], [term]) => signed(term)?,
            ("int2bv" | "int_to_bv" | "nat2bv", &[width], [term]) => {
                hol::call("word.of_int", &[self.coerce(term, &hol::int()?)?], &hol::word(width)?)?
            }
            (name, &[width], []) if name.starts_with("bv") => {
                constant(digits(&name[2..], 10)?, width)?
            }
            (name, [], [first, ..]) if name.starts_with("bv") => {
                return self.on_one_width(name, arguments, first.ty());
            }
            _ => return Ok(None),
        }))
    }

    fn on_one_width(&self, name: &str, arguments: &[Term], sort: &Type) -> Result<Option<Term>> {
        let width = width(&arguments[0])?;
        arguments.iter().try_for_each(|term| self.coerce(term, sort).map(drop))?;
        let bit = |test: Term| {
            connective::ite(&test, &constant(UBig::ONE, 1)?, &constant(UBig::ZERO, 1)?)
        };
        let zeros = || constant(UBig::ZERO, width);
        let is_ones = |a: &Term| hol::equal(a, &complement(zeros()?)?);
        let is_least =
            |a: &Term| hol::equal(a, &constant(UBig::ONE << (width - 1) as usize, width)?);
        Ok(Some(match (name, arguments) {
            ("bvnot", [a]) => complement(a.clone())?,
            ("bvneg", [_]) => hol::operator("neg", arguments)?,
            ("bvnand", [a, b]) => complement(hol::binary("and", a, b)?)?,
            ("bvnor", [a, b]) => complement(hol::binary("or", a, b)?)?,
            ("bvxnor", [a, b]) => complement(hol::binary("xor", a, b)?)?,
            ("bvcomp", [a, b]) => bit(hol::equal(a, b)?)?,
            ("bvredor", [a]) => bit(hol::equal(a, &zeros()?)?.not()?)?,
            ("bvredand", [a]) => bit(is_ones(a)?)?,
            ("bvule", [a, b]) | ("bvuge", [b, a]) => hol::relation("le", a, b)?,
            ("bvult" | "bvusubo", [a, b]) | ("bvugt", [b, a]) => hol::relation("lt", a, b)?,
            ("bvsle", [a, b]) | ("bvsge", [b, a]) => hol::relation("sle", a, b)?,
            ("bvslt", [a, b]) | ("bvsgt", [b, a]) => hol::relation("slt", a, b)?,
            ("bvnego", [a]) => is_least(a)?,
            ("bvsdivo", [a, b]) => connective::conjunction(&[is_least(a)?, is_ones(b)?])?,
            ("bvuaddo", [a, b]) => overflows("add", "word.zero_extend", a, b)?,
            ("bvsaddo", [a, b]) => overflows("add", "word.sign_extend", a, b)?,
            ("bvssubo", [a, b]) => overflows("sub", "word.sign_extend", a, b)?,
            ("bvumulo", [a, b]) => overflows("mul", "word.zero_extend", a, b)?,
            ("bvsmulo", [a, b]) => overflows("mul", "word.sign_extend", a, b)?,
            ("bvumul_noovfl", [a, b]) => overflows("mul", "word.zero_extend", a, b)?.not()?,
            // z3's: a product overflows only upwards if the signs agree, and else only downwards.
            ("bvsmul_noovfl" | "bvsmul_noudfl", [a, b]) => {
                let agree = is_negative(a)?.equals(&is_negative(b)?)?;
                let is_this_way = if name == "bvsmul_noovfl" { agree } else { agree.not()? };
                is_this_way.and(&overflows("mul", "word.sign_extend", a, b)?)?.not()?
            }
            ("bvadd" | "bvsub" | "bvmul" | "bvand" | "bvor" | "bvxor", _) | (_, [_, _]) => {
                let Some(operator) = operator(name) else { return Ok(None) };
                if operator == "sub" && arguments.len() == 1 {
                    fail!("wrong number of arguments");
                }
                fold(arguments, |a, b| hol::binary(operator, a, b))?
            }
            _ => return Ok(None),
        }))
    }
}
