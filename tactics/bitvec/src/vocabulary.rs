//! The library's words, as this crate names them.

use holm_logic::library::{Constant, Lemma};
use holm_logic::prelude::*;
use holm_logic::type_ops;

/// Wider words are left uninterpreted.
pub const MAX_WIDTH: usize = 8192;

type_ops! {
    WORD = "word";
    UNIT = "unit";
    pub EVEN = "bit0";
    pub ODD = "bit1";
}

constants! {
    pub TO_NAT = "word.to_nat";
    pub OF_NAT = "word.of_nat";
    pub TO_INT = "word.to_int";
    pub OF_INT = "word.of_int";
    pub WIDTH = "word.width";
    pub ADD = "word.add";
    pub SUB = "word.sub";
    pub MUL = "word.mul";
    pub DIV = "word.div";
    pub MOD = "word.mod";
    pub NEG = "word.neg";
    pub NOT = "word.not";
    pub MAJORITY = "bits.majority";
    pub CONS = "bits.cons";
}

/// Whether `ty` is `word 'n`, at any width.
pub fn is_word(ty: &Type) -> bool {
    WORD.matches(ty).is_some()
}

/// The width of a type of words, if it is a numeral of at most [`MAX_WIDTH`].
pub fn width(ty: &Type) -> Option<usize> {
    dimension(&WORD.matches(ty)?[0])
}

/// The value of a type numeral of at most [`MAX_WIDTH`].
pub fn dimension(numeral: &Type) -> Option<usize> {
    let value = match (EVEN.matches(numeral), ODD.matches(numeral)) {
        (Some(half), _) => 2 * dimension(&half[0])?,
        (_, Some(half)) => 2 * dimension(&half[0])? + 1,
        _ => UNIT.matches(numeral).map(|_| 1)?,
    };
    (value <= MAX_WIDTH).then_some(value)
}

/// How an operator comes down to simpler ones.
pub enum Meaning {
    /// The lemma rewrites the operator's application.
    Term(Lemma),
    /// The lemma rewrites `to_nat` of it.
    Value(Lemma),
}

macro_rules! meanings {
    ($($name:literal => $kind:ident $lemma:literal,)*) => {
        [$((Constant::new($name), Meaning::$kind(Lemma::new($lemma))),)*]
    };
}

static MEANINGS: [(Constant, Meaning); 30] = meanings! {
    "word.of_nat" => Value "word.to_nat_of_nat",
    "word.not" => Value "word.to_nat_not_xor",
    "word.and" => Value "word.to_nat_and",
    "word.or" => Value "word.to_nat_or",
    "word.xor" => Value "word.to_nat_xor",
    "word.shl" => Value "bits.word_shl",
    "word.lshr" => Value "bits.word_lshr",
    "word.div" => Value "word.to_nat_div",
    "word.mod" => Value "word.to_nat_mod",
    "word.ashr" => Term "word.ashr",
    "word.sdiv" => Term "word.sdiv",
    "word.srem" => Term "word.srem",
    "word.smod" => Term "word.smod",
    "word.abs" => Term "word.abs",
    "word.min" => Term "word.min",
    "word.max" => Term "word.max",
    "word.concat" => Term "word.concat",
    "word.extract" => Term "word.extract",
    "word.zero_extend" => Term "word.zero_extend",
    "word.sign_extend" => Term "word.sign_extend",
    "word.rotate_left" => Term "word.rotate_left",
    "word.rotate_right" => Term "word.rotate_right",
    "word.le" => Term "word.le",
    "word.lt" => Term "word.lt",
    "word.sle" => Term "bits.word_sle",
    "word.slt" => Term "bits.word_slt",
    "word.msb" => Term "word.msb",
    "word.bit" => Term "word.bit",
    "nat.bit" => Term "nat.bit",
    "word.width" => Term "word.width",
};

/// The meaning of the operator that `term` applies. Sums and products have none here.
pub fn meaning(term: &Term) -> Option<&'static Meaning> {
    let head = term.head().as_const()?;
    MEANINGS.iter().find(|(constant, _)| constant.is(head)).map(|(_, meaning)| meaning)
}

/// An operator of the ring of words, with its operands.
#[derive(Clone, Copy)]
pub enum Ring<'t> {
    Add(&'t Term, &'t Term),
    Sub(&'t Term, &'t Term),
    Mul(&'t Term, &'t Term),
    Neg(&'t Term),
}

impl<'t> Ring<'t> {
    pub fn of(term: &'t Term) -> Option<Self> {
        match (term.as_call(), term.as_call()) {
            (Some((head, [x, y])), _) if ADD.is(head) => Some(Self::Add(x, y)),
            (Some((head, [x, y])), _) if SUB.is(head) => Some(Self::Sub(x, y)),
            (Some((head, [x, y])), _) if MUL.is(head) => Some(Self::Mul(x, y)),
            (_, Some((head, [x]))) if NEG.is(head) => Some(Self::Neg(x)),
            _ => None,
        }
    }
}

/// Whether the library has the lemmas of this crate, the last of which is named here.
pub fn is_available() -> bool {
    library::entry(holm_logic::Space::Fact, "bits.lift_congruent").is_ok()
}
