//! Words that differ by a constant, as the addresses `p + 4` and `p + 8` do, need no circuit.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use holm_logic::prelude::*;

use crate::blast::Blaster;
use crate::ring::Offset;
use crate::vocabulary::{ADD, is_available, width};

lemmas! {
    DIFFER = "bits.offsets_differ";
}

/// Tells such words apart, and keeps what it has proved of each.
#[derive(Default)]
pub struct Offsets(Blaster);

impl Offsets {
    /// Whether the terms are words that differ by a constant other than zero.
    pub fn differ(&mut self, left: &Term, right: &Term) -> Result<bool> {
        Ok(width(left.ty()).is_some() && is_available() && self.0.offsets(left, right)?.is_some())
    }

    /// The negation of an equation between words that [`Offsets::differ`].
    pub fn deny(&mut self, equation: &Term) -> Result<Thm> {
        self.0.equation(equation)?.fails()
    }
}

impl Blaster {
    /// The offsets of two words of fixed width, if they differ and have one base.
    fn offsets(&mut self, left: &Term, right: &Term) -> Result<Option<[Offset; 2]>> {
        let (a, b) = (self.polynomials.offset(left)?, self.polynomials.offset(right)?);
        Ok((a.base == b.base && a.distance != b.distance).then_some([a, b]))
    }

    /// Proves `left = right <-> false`, if the words are not constant and their difference is.
    pub(crate) fn set_apart(&mut self, left: &Term, right: &Term) -> Result<Option<Thm>> {
        let Some([a, b]) = self.offsets(left, right)?.filter(|[a, _]| !a.is_constant) else {
            return Ok(None);
        };
        let ((i, left_is), (j, right_is)) = (self.displace(left, &a)?, self.displace(right, &b)?);
        let differ = self.equation(&i.equals(&j)?)?;
        DIFFER.apply(&[left, right, &a.base, &i, &j], &[&left_is, &right_is, &differ]).map(Some)
    }

    /// The distance as a numeral, and that `word` is its base plus that.
    fn displace(&mut self, word: &Term, offset: &Offset) -> Result<(Term, Thm)> {
        if let Some(known) = self.displaced.get(word) {
            return Ok(known.clone());
        }
        let modulus = IBig::ONE << width(word.ty()).unwrap_or_default();
        let distance = number::numeral(word.ty(), &(&offset.distance).rem_euclid(modulus).into())?;
        let sum = self.ring_equal(word, &ADD.call(&[&offset.base, &distance])?)?;
        self.displaced.insert(word.clone(), (distance.clone(), sum.clone()));
        Ok((distance, sum))
    }
}
