//! Sums and products of `nat` numerals, one lemma instance a digit.

use holm_logic::prelude::*;

use crate::operator::digit;

lemmas! {
    SUCC_ZERO = "numeral.succ_zero";
    SUCC_EVEN = "numeral.succ_even";
    SUCC_ODD = "numeral.succ_odd";
    ZERO_ADD = "nat.zero_add";
    ADD_ZERO = "nat.add_zero";
    EVEN_ADD_EVEN = "numeral.even_add_even";
    EVEN_ADD_ODD = "numeral.even_add_odd";
    ODD_ADD_EVEN = "numeral.odd_add_even";
    ODD_ADD_ODD = "numeral.odd_add_odd";
    ZERO_MUL = "nat.zero_mul";
    ONE_MUL = "nat.one_mul";
    EVEN_MUL = "numeral.even_mul";
    ODD_MUL = "numeral.odd_mul";
    MUL_SWAP = "numeral.mul_swap";
    EVEN_POSITIVE = "numeral.even_positive";
    ODD_POSITIVE = "numeral.odd_positive";
}

/// Sums of numerals up to this size as terms recur as the leading digits of longer ones.
const CACHED_SIZE: u32 = 21;

#[derive(Default)]
pub(crate) struct Binary {
    sums: Map<(Term, Term), Thm>,
}

impl Binary {
    /// `⊢ succ n = m`.
    pub fn succ(n: &Term) -> Result<Thm> {
        match digit(n) {
            None => SUCC_ZERO.apply(&[], &[]),
            Some((false, half)) => SUCC_EVEN.apply(&[half], &[]),
            Some((true, half)) => {
                let carry = Binary::succ(half)?;
                SUCC_ODD.apply(&[half, carry.rhs()?], &[&carry])
            }
        }
    }

    /// `⊢ a + b = c`.
    pub fn add(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        let Some((a_odd, m)) = digit(a) else { return ZERO_ADD.apply(&[b], &[]) };
        let Some((b_odd, n)) = digit(b) else { return ADD_ZERO.apply(&[a], &[]) };
        let key = (a.size().max(b.size()) <= CACHED_SIZE).then(|| (a.clone(), b.clone()));
        if let Some(known) = key.as_ref().and_then(|key| self.sums.get(key)) {
            return Ok(known.clone());
        }
        let upper = self.add(m, n)?;
        let p = upper.rhs()?;
        let sum = match (a_odd, b_odd) {
            (false, false) => EVEN_ADD_EVEN.apply(&[m, n, p], &[&upper]),
            (false, true) => EVEN_ADD_ODD.apply(&[m, n, p], &[&upper]),
            (true, false) => ODD_ADD_EVEN.apply(&[m, n, p], &[&upper]),
            (true, true) => {
                let carry = Binary::succ(p)?;
                ODD_ADD_ODD.apply(&[m, n, p, carry.rhs()?], &[&upper, &carry])
            }
        }?;
        self.sums.extend(key.map(|key| (key, sum.clone())));
        Ok(sum)
    }

    /// `⊢ a * b = c`.
    pub fn mul(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        // Each odd digit of the left factor costs an addition.
        let ones = |n| std::iter::successors(digit(n), |d| digit(d.1)).filter(|d| d.0).count();
        if ones(a) <= ones(b) {
            return self.shift_and_add(a, b);
        }
        let swapped = self.shift_and_add(b, a)?;
        MUL_SWAP.apply(&[a, b, swapped.rhs()?], &[&swapped])
    }

    /// `b` is zero only if `a` is.
    fn shift_and_add(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        let Some((odd, half)) = digit(a) else { return ZERO_MUL.apply(&[b], &[]) };
        if digit(half).is_none() {
            return ONE_MUL.apply(&[b], &[]);
        }
        let upper = self.shift_and_add(half, b)?;
        interrupt::check()?;
        let p = upper.rhs()?;
        if !odd {
            return EVEN_MUL.apply(&[half, b, p], &[&upper]);
        }
        let sum = self.add(&number::BIT0.call(&[p])?, b)?;
        ODD_MUL.apply(&[half, b, p, sum.rhs()?], &[&upper, &sum])
    }

    /// `⊢ 0 < n`.
    pub fn positive(n: &Term) -> Result<Thm> {
        match digit(n) {
            None => fail!("{} is not positive", n),
            Some((true, half)) => ODD_POSITIVE.apply(&[half], &[]),
            Some((false, half)) => EVEN_POSITIVE.apply(&[half], &[&Binary::positive(half)?]),
        }
    }
}
