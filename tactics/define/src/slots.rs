//! One type that can hold a value of any of several: their product, with the rest left arbitrary.

use holm_data::arbitrary;
use holm_logic::prelude::*;

use crate::equate::Rewriter;

holm_logic::type_ops! { PROD = "prod"; }
constants! {
    pub(crate) PAIR = "prod.Pair";
    pub(crate) FST = "prod.fst";
    pub(crate) SND = "prod.snd";
}
lemmas! {
    FST_PAIR = "prod.fst_Pair";
    SND_PAIR = "prod.snd_Pair";
}

/// A balanced product of at least one type.
pub(crate) struct Slots {
    pub ty: Type,
    count: usize,
    halves: Option<Box<[Slots; 2]>>,
}

/// The components of a pair type.
pub(crate) fn as_product(ty: &Type) -> Option<&[Type]> {
    PROD.matches(ty)
}

/// A rewriter that takes pairs apart.
pub(crate) fn projections() -> Result<Rewriter> {
    let mut rewriter = Rewriter::default();
    rewriter.add(FST_PAIR.fact()?)?;
    rewriter.add(SND_PAIR.fact()?)?;
    Ok(rewriter)
}

impl Slots {
    pub fn new(types: &[Type]) -> Result<Self> {
        if let [only] = types {
            return Ok(Self { ty: only.clone(), count: 1, halves: None });
        }
        let (left, right) = types.split_at(types.len() / 2);
        let (left, right) = (Self::new(left)?, Self::new(right)?);
        Ok(Self {
            ty: PROD.apply(&[&left.ty, &right.ty])?,
            count: types.len(),
            halves: Some([left, right].into()),
        })
    }

    /// A tuple with `value` in this slot.
    pub fn store(&self, slot: usize, value: &Term) -> Result<Term> {
        match self.halves.as_deref() {
            None => Ok(value.clone()),
            Some([left, right]) if slot < left.count => {
                PAIR.call(&[left.store(slot, value)?, arbitrary(&right.ty)?])
            }
            Some([left, right]) => {
                PAIR.call(&[arbitrary(&left.ty)?, right.store(slot - left.count, value)?])
            }
        }
    }

    /// What `tuple` has in this slot.
    pub fn load(&self, slot: usize, tuple: &Term) -> Result<Term> {
        match self.halves.as_deref() {
            None => Ok(tuple.clone()),
            Some([left, _]) if slot < left.count => left.load(slot, &FST.call(&[tuple])?),
            Some([left, right]) => right.load(slot - left.count, &SND.call(&[tuple])?),
        }
    }
}
