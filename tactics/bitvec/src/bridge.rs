//! Lemmas that tell arithmetic what the numbers behind words are.

use holm_logic::library::{Constant, Lemma};
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::blast::{Blaster, rewrite};
use crate::vocabulary::{TO_NAT, WIDTH, is_word};

lemmas! {
    BOUND = "word.to_nat_lt";
    EQUAL = "word.eq_iff_to_nat";
    WIDTH_IS = "word.width";
}

macro_rules! table {
    ($($name:literal => $lemma:literal,)*) => { [$((Constant::new($name), Lemma::new($lemma)),)*] };
}

/// For each operator, a lemma whose parameters are its operands, and which tells its value.
static VALUES: [(Constant, Lemma); 28] = table! {
    "word.of_nat" => "word.to_nat_of_nat",
    "word.of_int" => "word.to_nat_of_int",
    "word.add" => "word.to_nat_add_cases",
    "word.sub" => "word.to_nat_sub",
    "word.neg" => "word.to_nat_neg",
    "word.mul" => "word.to_nat_mul",
    "word.div" => "word.to_nat_div",
    "word.mod" => "word.to_nat_mod",
    "word.not" => "word.to_nat_not",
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

/// What arithmetic should know of `term`: a word, a relation between words, or a number of a word.
pub fn lemmas_about(term: &Term, blaster: &mut Blaster) -> Result<Vec<Thm>> {
    let (head, operands) = term.spine();
    let mut lemmas = Vec::new();
    if is_word(term.ty()) {
        lemmas.push(BOUND.apply(&[term], &[])?);
    }
    if term.as_eq().is_some() {
        lemmas.push(EQUAL.apply(&operands, &[])?);
    } else if WIDTH.matches::<1>(term).is_some() {
        return Ok(Vec::from_iter(settle(term, blaster)?));
    } else if let Some(constant) = head.as_const()
        && let Some((_, lemma)) = VALUES.iter().find(|(own, _)| own.is(constant))
    {
        // The width of the result may be a type that no operand shows.
        let fact = lemma.fact()?;
        let general = fact.claim().subterms().find(|part| part.as_const() == Some(constant));
        let mut types = Vec::new();
        general.inspect(|general| _ = general.ty().matches(head.ty(), &mut types));
        lemmas.push(fact.apply_at(types, &operands, &[])?);
    }
    let settled = |lemma: Thm| {
        let outside_words = |part: &Term| !is_word(part.ty());
        lemma.convert(|claim| {
            conv::bottom_up(claim, &[], &outside_words, &mut |part| settle(part, blaster))
        })
    };
    lemmas.into_iter().map(settled).collect()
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
