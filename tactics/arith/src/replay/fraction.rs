//! Arithmetic on fractions, checked on the integers that clearing their denominators leaves.

use holm_logic::number::Number;
use holm_logic::prelude::*;

use super::calculator::Calculator;
use crate::integer::Int;
use crate::operator::Build;
use crate::rational::Rat;

lemmas! {
    CLEAR = "arith.real_clear";
    ADD = "arith.real_add_fractions";
    MUL = "arith.real_mul_fractions";
    POSITIVE = "arith.real_fraction_positive";
    WEAKEN = "real.le_of_lt";
}

fn whole(value: &Int) -> Result<Term> {
    Number::Real.constant(&value.clone().into())
}

impl Calculator {
    pub(super) fn add_fractions(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        let (x, y) = (self.value(a)?, self.value(b)?);
        let (c, common) =
            (Number::Real.constant(&(&x + &y))?, x.denominator().lcm(y.denominator()));
        let [left, right, total] = [a, b, &c].map(|n| self.clear(&common, n));
        let (left, right, total, d) = (left?, right?, total?, whole(&common)?);
        let (m, n, p) = (left.rhs()?, right.rhs()?, total.rhs()?);
        let premises = [&self.nonzero(&d)?, &left, &right, &total, &self.add(m, n)?];
        ADD.apply(&[&d, a, b, &c, m, n, p], &premises)
    }

    pub(super) fn mul_fractions(&mut self, a: &Term, b: &Term) -> Result<Thm> {
        let (x, y) = (self.value(a)?, self.value(b)?);
        let (c, common) = (Number::Real.constant(&(&x * &y))?, x.denominator() * y.denominator());
        let (left, right) = (self.clear(x.denominator(), a)?, self.clear(y.denominator(), b)?);
        let total = self.clear(&common, &c)?;
        let (d, e, f) = (whole(x.denominator())?, whole(y.denominator())?, whole(&common)?);
        let (m, n, p) = (left.rhs()?, right.rhs()?, total.rhs()?);
        let premises =
            [&self.nonzero(&f)?, &self.mul(&d, &e)?, &left, &right, &total, &self.mul(m, n)?];
        MUL.apply(&[&d, &e, &f, a, b, &c, m, n, p], &premises)
    }

    pub(super) fn fraction_above_zero(&mut self, n: &Term, d: &Term, strict: bool) -> Result<Thm> {
        let premises = [&self.above_zero(n, true)?, &self.above_zero(d, true)?];
        let positive = POSITIVE.apply(&[n, d], &premises)?;
        match super::operands(positive.concl()) {
            Some((zero, fraction)) if !strict => WEAKEN.apply(&[zero, fraction], &[&positive]),
            _ => Ok(positive),
        }
    }

    /// `⊢ multiple * numeral = m`, for a multiple of the numeral's denominator.
    fn clear(&mut self, multiple: &Int, numeral: &Term) -> Result<Thm> {
        let (value, e) = (self.value(numeral)?, whole(multiple)?);
        if value.is_integer() {
            return self.mul(&e, numeral);
        }
        let (n, d) = (whole(value.numerator())?, whole(value.denominator())?);
        let k = whole(&multiple.quotient(value.denominator()))?;
        let product = self.mul(&k, &n)?;
        let premises = [&self.nonzero(&d)?, &self.mul(&k, &d)?, &product];
        CLEAR.apply(&[&n, &d, &k, &e, product.rhs()?], &premises)
    }

    fn nonzero(&mut self, n: &Term) -> Result<Thm> {
        self.apart(n, &Number::Real.constant(&Rat::ZERO)?)
    }
}
