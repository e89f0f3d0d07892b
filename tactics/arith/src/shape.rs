//! How arithmetic reads a term. The search and the replay both go through here, so they agree.

use holm_logic::library::Lemma;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;
use smallvec::{SmallVec, smallvec};

use crate::certificate::Relation;
use crate::ground;
use crate::lemmas::Ring;
use crate::operator::operation;
use crate::rational::Rat;

lemmas! {
    SUCC = "nat.succ_eq_add_one";
    EVEN = "arith.nat_even";
    ODD = "arith.nat_odd";
    NAT_POW = "int.of_nat_pow";
    NAT_MOD = "arith.nat_mod_unfold";
    INT_MOD = "int.mod";
    REAL_DIV = "arith.real_div_unfold";
    REAL_OF_NAT = "arith.real_of_nat";
}

/// A higher power of a term that is not a number is left whole.
const MAX_EXPONENT: usize = 1 << 10;

pub(crate) enum Shape<'a> {
    /// A numeral, or operators applied to numerals.
    Number(Rat),
    Add(&'a Term, &'a Term),
    /// The difference of integers or reals.
    Sub(&'a Term, &'a Term),
    Neg(&'a Term),
    Mul(&'a Term, &'a Term),
    /// A power of an integer or a real.
    Pow(&'a Term, usize),
    /// `int.of_nat` or `real.of_int`.
    Cast(&'a Term),
    /// Equal to a simpler term.
    Unfold(Unfolding<'a>),
    /// Anything else.
    Leaf,
}

/// An equation whose left side is the term, or for a `nat` perhaps its cast to `int`.
pub(crate) struct Unfolding<'a>(&'static Lemma, SmallVec<[&'a Term; 3]>);

impl Unfolding<'_> {
    pub fn equation(&self) -> Result<Thm> {
        self.0.apply(&self.1, &[])
    }
}

impl<'a> Shape<'a> {
    pub fn of(term: &'a Term) -> Shape<'a> {
        if let Some(value) = ground::value(term) {
            return Shape::Number(value);
        }
        for (digit, lemma) in [(&number::BIT0, &EVEN), (&number::BIT1, &ODD)] {
            if let Some([half]) = digit.matches(term) {
                return Shape::Unfold(Unfolding(lemma, smallvec![half]));
            }
        }
        let Some((sort, op, operands)) = operation(term) else { return Shape::Leaf };
        let unfold = |lemma| Shape::Unfold(Unfolding(lemma, operands.iter().copied().collect()));
        match (sort, op, operands.as_slice()) {
            (_, Op::Add, &[a, b]) => Shape::Add(a, b),
            (_, Op::Mul, &[a, b]) => Shape::Mul(a, b),
            (Number::Int | Number::Real, Op::Sub, &[a, b]) => Shape::Sub(a, b),
            (_, Op::Neg, &[a]) => Shape::Neg(a),
            (Number::Nat, Op::Pow, _) => unfold(&NAT_POW),
            (_, Op::Pow, &[base, exponent]) => Shape::power(sort, base, exponent),
            (Number::Int, Op::OfNat, &[a]) | (_, Op::OfInt, &[a]) => Shape::Cast(a),
            (_, Op::OfNat, _) => unfold(&REAL_OF_NAT),
            (_, Op::Succ, _) => unfold(&SUCC),
            (Number::Nat, Op::Mod, &[_, b]) if is_proper_divisor(b) => unfold(&NAT_MOD),
            (Number::Int, Op::Mod, &[_, b]) if is_proper_divisor(b) => unfold(&INT_MOD),
            (Number::Real, Op::Div, &[_, b]) if ground::value(b).is_some() => unfold(&REAL_DIV),
            _ => Shape::Leaf,
        }
    }

    fn power(sort: Number, base: &'a Term, exponent: &'a Term) -> Shape<'a> {
        if let Some(value) = ground::value(exponent) {
            let small = value.numerator().to_usize().filter(|&n| n <= MAX_EXPONENT);
            return small.map_or(Shape::Leaf, |n| Shape::Pow(base, n));
        }
        let ring = Ring::of(sort);
        let is_number = |term| ground::value(term).is_some();
        let (lemma, arguments) = match (operation(base), operation(exponent)) {
            (_, Some((_, Op::Add, e))) => (&ring.pow_add, smallvec![base, e[0], e[1]]),
            (_, Some((_, Op::Succ, e))) => (&ring.pow_succ, smallvec![base, e[0]]),
            (_, Some((_, Op::Mul, e))) if is_number(e[0]) => {
                (&ring.pow_multiple, smallvec![base, e[0], e[1]])
            }
            (_, Some((_, Op::Mul, e))) if is_number(e[1]) => {
                (&ring.pow_mul, smallvec![base, e[0], e[1]])
            }
            (Some((_, Op::Mul, b)), _) => (&ring.mul_pow, smallvec![b[0], b[1], exponent]),
            (Some((_, Op::Pow, b)), _) if !is_number(base) => {
                (&ring.pow_pow, smallvec![b[0], b[1], exponent])
            }
            _ => return Shape::Leaf,
        };
        Shape::Unfold(Unfolding(lemma, arguments))
    }
}

/// Whether the term is a number other than zero.
pub(crate) fn is_proper_divisor(term: &Term) -> bool {
    ground::value(term).is_some_and(|value| !value.is_zero())
}

/// `left = right`, `left ≤ right` or `left < right`, between numbers.
pub(crate) struct Comparison<'a> {
    pub sort: Number,
    pub relation: Relation,
    pub left: &'a Term,
    pub right: &'a Term,
}

impl<'a> Comparison<'a> {
    pub fn of(atom: &'a Term) -> Option<Comparison<'a>> {
        if let Some((left, right)) = atom.as_eq() {
            return Some(Comparison {
                sort: Number::of(left.ty())?,
                relation: Relation::Equal,
                left,
                right,
            });
        }
        let (sort, op, operands) = operation(atom)?;
        let relation = match op {
            Op::Le => Relation::AtMost,
            Op::Lt => Relation::Less,
            _ => return None,
        };
        Some(Comparison { sort, relation, left: operands[0], right: operands[1] })
    }
}

/// Whether the type is `nat`, `int` or `real`.
pub fn is_number_type(ty: &Type) -> bool {
    Number::of(ty).is_some()
}

/// Whether the term is `a = b`, `a <= b` or `a < b` on a number type.
pub fn is_atom(term: &Term) -> bool {
    Comparison::of(term).is_some()
}

/// Whether arithmetic looks inside the term. Any other term of a number type is a leaf.
pub fn is_interpreted(term: &Term) -> bool {
    !matches!(Shape::of(term), Shape::Leaf)
}
