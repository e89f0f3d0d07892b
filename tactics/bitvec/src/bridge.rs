//! Lemmas that tell arithmetic what the numbers behind words are.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, PowerOfTwo};
use holm_logic::library::{Constant, Lemma};
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::blast::{Blaster, rewrite};
use crate::evaluate::is_computable;
use crate::vocabulary::{TO_NAT, WIDTH, is_word, width};

constants! {
    AND = "word.and";
}

lemmas! {
    AND_MASK = "word.to_nat_and_mask";
    BOUND = "word.to_nat_lt";
    EQUAL = "word.eq_iff_to_nat";
    WIDTH_IS = "word.width";
}

macro_rules! table {
    ($($name:literal => $lemma:literal,)*) => { [$((Constant::new($name), Lemma::new($lemma)),)*] };
}

/// For each operator, a lemma whose parameters are its operands, and which tells its value.
static VALUES: [(Constant, Lemma); 31] = table! {
    "word.of_nat" => "word.to_nat_of_nat",
    "word.of_int" => "word.to_nat_of_int",
    "word.add" => "word.to_nat_add_cases",
    "word.sub" => "word.to_nat_sub",
    "word.neg" => "word.to_nat_neg",
    "word.mul" => "word.to_nat_mul",
    "word.div" => "word.to_nat_div",
    "word.mod" => "word.to_nat_mod",
    "word.not" => "word.to_nat_not",
    "word.and" => "bits.and_bounds",
    "word.or" => "bits.or_bounds",
    "word.xor" => "bits.xor_bounds",
    "word.shl" => "word.to_nat_shl",
    "word.lshr" => "word.to_nat_lshr",
    "word.ashr" => "word.ashr",
    "word.abs" => "word.abs",
    "word.sdiv" => "word.sdiv",
    "word.srem" => "word.srem",
    "word.smod" => "word.smod",
    "word.min" => "word.min",
    "word.max" => "word.max",
    "word.concat" => "word.concat",
    "word.extract" => "word.extract",
    "word.zero_extend" => "word.zero_extend",
    "word.sign_extend" => "word.sign_extend",
    "word.to_int" => "word.to_int",
    "word.le" => "word.le",
    "word.lt" => "word.lt",
    "word.sle" => "word.sle",
    "word.slt" => "word.slt",
    "word.msb" => "word.msb_iff",
};

/// What `term` is, as a numeral or in arithmetic.
pub fn lemmas_about(term: &Term, blaster: &mut Blaster) -> Result<Vec<Thm>> {
    if is_computable(term) {
        return Ok(vec![blaster.compute(term)?]);
    }
    if let Some(computed) = settle(term, blaster)? {
        return Ok(vec![computed]);
    }
    let mut lemmas = Vec::new();
    match (TO_NAT.matches(term), term.as_eq()) {
        (Some([word]), _) => {
            lemmas.push(bound(term, word, blaster)?);
            lemmas.extend(value(word)?);
        }
        (_, Some((left, right))) => lemmas.push(EQUAL.apply(&[left, right], &[])?),
        _ => lemmas.extend(value(term)?),
    }
    let outside_words = |part: &Term| !is_word(part.ty());
    let mut settled = |claim: &Term| {
        conv::bottom_up(claim, &[], &outside_words, &mut |part| settle(part, blaster))
    };
    lemmas.into_iter().map(|lemma| lemma.convert(&mut settled)).collect()
}

/// Bounds `number`, which is `word.to_nat`, by the highest bit that is not always zero.
fn bound(number: &Term, word: &Term, blaster: &mut Blaster) -> Result<Thm> {
    if width(word.ty()).is_none() {
        return BOUND.apply(&[word], &[]);
    }
    let limit = number::nat(&(UBig::ONE << blaster.bits(word)?.len()))?;
    blaster.equation(&Number::Nat.op(Op::Lt).call(&[number, &limit])?)?.holds()
}

/// The lemma of the operator that `term` applies.
fn value(term: &Term) -> Result<Option<Thm>> {
    let (head, operands) = term.spine();
    let Some(constant) = head.as_const() else { return Ok(None) };
    let Some((_, lemma)) = VALUES.iter().find(|(own, _)| own.is(constant)) else { return Ok(None) };
    // A power with an unknown exponent would only keep arithmetic busy.
    if matches!(&**constant.name(), "word.shl" | "word.lshr")
        && number::as_numeral(operands[1]).is_none()
    {
        return Ok(None);
    }
    if let Some(masked) = low_mask(term)? {
        return Ok(Some(masked));
    }
    // The width of the result may be a type that no operand shows.
    let (fact, mut types) = (lemma.fact()?, Vec::new());
    let general = fact.claim().subterms().find(|part| part.as_const() == Some(constant));
    general.inspect(|general| _ = general.ty().matches(head.ty(), &mut types));
    fact.apply_at(types, &operands, &[]).map(Some)
}

/// Proves that `x &&& mask` is a remainder, if the mask is one less than a power of two.
fn low_mask(term: &Term) -> Result<Option<Thm>> {
    let Some([x, mask]) = AND.matches(term) else { return Ok(None) };
    let ones = number::as_numeral(mask).and_then(|value| UBig::try_from(value).ok());
    let Some(ones) = ones.filter(|ones| (ones + 1u8).is_power_of_two()) else { return Ok(None) };
    AND_MASK.apply(&[x, mask, &number::nat(&ones.bit_len().into())?], &[]).map(Some)
}

/// Computes widths, powers and the values of numerals, so that more of a lemma is linear.
fn settle(term: &Term, blaster: &mut Blaster) -> Result<conv::Change> {
    let is_power = Number::Nat.op(Op::Pow).matches::<2>(term).is_some();
    let is_numeral = TO_NAT.matches(term).is_some_and(|[word]| number::as_numeral(word).is_some());
    let is_width = WIDTH.matches::<1>(term).is_some();
    if (is_power || is_numeral || is_width) && blaster.is_bounded(term) {
        return blaster.blast(term);
    }
    is_width.then(|| rewrite(term, &WIDTH_IS)).transpose()
}
