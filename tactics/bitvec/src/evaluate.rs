//! Computing with words, for the simplifier and for `ring`.

use dashu_int::ops::BitTest;
use holm_logic::conv::Change;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::blast::{Blaster, is_operation, rewrite};
use crate::vocabulary::{OF_INT, OF_NAT, TO_INT, TO_NAT, is_available, is_word, width};

lemmas! {
    OF_NAT_TO_NAT = "word.of_nat_to_nat";
    OF_NEGATIVE = "bits.of_negative";
    OF_INT_OF_NAT = "word.of_int_of_nat";
    TO_INT_POSITIVE = "bits.to_int_positive";
    TO_INT_NEGATIVE = "bits.to_int_negative";
}

constants! {
    MSB = "word.msb";
}

/// Proves what one operator gives on numerals, if it takes or gives words of fixed widths.
///
/// A word comes out as the numeral from 0 to `2 ^ width - 1`, so `-1` changes too.
pub fn evaluate(term: &Term) -> Result<Option<Thm>> {
    if is_computable(term) { Blaster::default().compute(term).map(Some) } else { Ok(None) }
}

/// Proves `left = right` for words that are the same polynomial, at a fixed width or at any.
pub fn ring_equal(left: &Term, right: &Term) -> Result<Thm> {
    Blaster::default().ring_equal(left, right)
}

/// Whether `term` applies an operator of words to numerals, and is not itself in its final form.
pub fn is_computable(term: &Term) -> bool {
    let is_own = |constant: &Const| constant.name().starts_with("word.");
    let is_fixed = |term: &Term| !is_word(term.ty()) || width(term.ty()).is_some();
    let is_constant = |operand: &&Term| is_fixed(operand) && number::as_numeral(operand).is_some();
    let is_reduced = |[natural]: [&Term; 1]| {
        number::as_nat(natural).is_some_and(|value| Some(value.bit_len()) <= width(term.ty()))
    };
    let is_cast =
        || [&TO_NAT, &TO_INT, &OF_INT].iter().any(|cast| cast.matches::<1>(term).is_some());
    let is_known = match term.as_eq() {
        Some((left, _)) => is_word(left.ty()),
        None => term.head().as_const().is_some_and(is_own) && (is_operation(term) || is_cast()),
    };
    is_known
        && term.ty().as_fun().is_none()
        && is_fixed(term)
        && term.spine().1.iter().all(is_constant)
        && !OF_NAT.matches(term).is_some_and(is_reduced)
        && is_available()
}

impl Blaster {
    /// Evaluates a term that [`is_computable`].
    pub(crate) fn compute(&mut self, term: &Term) -> Result<Thm> {
        if let Some([word]) = TO_INT.matches(term) {
            let sign = self.equation(&MSB.call(&[word])?)?;
            let lemma = if sign.rhs()?.is_true() { &TO_INT_NEGATIVE } else { &TO_INT_POSITIVE };
            let split = lemma.apply(&[word], &[&sign])?;
            return Ok(split.trans(&conv::equation(split.rhs()?, self.magnitude(split.rhs()?)?)?)?);
        }
        if !is_word(term.ty()) {
            return self.equation(term);
        }
        let unsigned = match OF_INT.matches(term) {
            Some([k]) if Number::Int.op(Op::Neg).matches::<1>(k).is_some() => {
                rewrite(term, &OF_NEGATIVE)?
            }
            Some(_) => rewrite(term, &OF_INT_OF_NAT)?,
            None => Thm::refl(term)?,
        };
        let back = OF_NAT_TO_NAT.apply(&[unsigned.rhs()?], &[])?.sym()?;
        let value = self.value_of(unsigned.rhs()?)?.ap_term(back.rhs()?.head())?;
        Ok(unsigned.trans(&back)?.trans(&value)?)
    }

    /// Evaluates the natural number in an integer's numeral.
    fn magnitude(&mut self, integer: &Term) -> Result<Change> {
        match Number::of(integer.ty()) {
            Some(Number::Nat) => self.blast(integer),
            _ => conv::arguments(integer, &mut |inner| self.magnitude(inner)),
        }
    }
}
