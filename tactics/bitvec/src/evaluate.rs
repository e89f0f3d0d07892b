//! Computing with words, for the simplifier and for `ring`.

use dashu_int::ops::BitTest;
use holm_logic::prelude::*;

use crate::blast::{Blaster, is_operation};
use crate::vocabulary::{OF_NAT, TO_NAT, is_available, is_word, width};

constants! {
    OF_INT = "word.of_int";
    TO_INT = "word.to_int";
}

lemmas! {
    OF_NAT_TO_NAT = "word.of_nat_to_nat";
    TO_INT_IS = "word.to_int";
    OF_INT_OF_NAT = "word.of_int_of_nat";
    OF_INT_NEG = "word.of_int_neg";
}

/// Proves what one operator gives on numerals, if it takes or gives words of fixed widths.
///
/// A word comes out as the numeral from 0 to `2 ^ width - 1`, so `-1` changes too.
pub fn evaluate(term: &Term) -> Result<Option<Thm>> {
    let Some((_, last)) = term.as_app() else { return Ok(None) };
    if !is_word(last.ty()) && !is_word(term.ty()) || term.ty().as_fun().is_some() {
        return Ok(None);
    }
    let is_fixed = |term: &Term| !is_word(term.ty()) || width(term.ty()).is_some();
    let is_constant = |operand: &&Term| is_fixed(operand) && number::as_numeral(operand).is_some();
    if !is_fixed(term) || !term.spine().1.iter().all(is_constant) || !is_available() {
        return Ok(None);
    }
    let is_reduced = |[natural]: [&Term; 1]| {
        number::as_nat(natural).is_some_and(|value| Some(value.bit_len()) <= width(term.ty()))
    };
    let mut blaster = Blaster::default();
    let equation = if OF_NAT.matches(term).is_some_and(is_reduced) {
        return Ok(None);
    } else if OF_INT.matches::<1>(term).is_some() || TO_INT.matches::<1>(term).is_some() {
        return through_integers(term);
    } else if is_word(term.ty()) && is_operation(term) {
        let back = OF_NAT_TO_NAT.apply(&[term], &[])?.sym()?;
        back.trans(&blaster.value_of(term)?.ap_term(back.rhs()?.head())?)?
    } else if term.ty().is_bool() || TO_NAT.matches::<1>(term).is_some() {
        blaster.equation(term)?
    } else {
        return Ok(None);
    };
    Ok(blaster.unknowns.is_empty().then_some(equation))
}

/// Evaluates `to_int` or `of_int` of a numeral.
fn through_integers(term: &Term) -> Result<Option<Thm>> {
    let mut step = |term: &Term| -> Result<conv::Change> {
        let rules = [&TO_INT_IS, &OF_INT_NEG, &OF_INT_OF_NAT];
        if let Some(change) = rules.iter().find_map(|rule| rule.rewrite(term).transpose()) {
            return change.map(Some);
        }
        let mut blaster = Blaster::default();
        match term.as_ite() {
            Some((test, ..)) if test.is_true() => crate::tautology::ITE_TRUE.rewrite(term),
            Some((test, ..)) if test.is_false() => crate::tautology::ITE_FALSE.rewrite(term),
            _ if blaster.is_bounded(term) => blaster.blast(term),
            _ if OF_INT.matches::<1>(term).is_some() => Ok(None),
            _ => {
                evaluate(term)?.map_or_else(|| holm_arith::evaluate(term), |found| Ok(Some(found)))
            }
        }
    };
    let mut change = None;
    while let Some(next) = conv::bottom_up(conv::result(term, &change), &[], &|_| true, &mut step)?
    {
        change = conv::then(change, Some(next))?;
    }
    Ok(change)
}

/// Proves `left = right` for words that are the same polynomial, at a fixed width or at any.
pub fn ring_equal(left: &Term, right: &Term) -> Result<Thm> {
    Blaster::default().ring_equal(left, right)
}
