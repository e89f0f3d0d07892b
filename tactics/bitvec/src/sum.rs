//! Sums of products, added column by column.
//!
//! The bits of a column are sorted before adders take them. So sums that have the same bits in each
//! column get the same gates, however they were written: as products, as shifts and masks, or in
//! another order.
//!
//! Two kinds of list are natural numbers that end in `0`: products, where `bits.product x y rest`
//! is `x * y + rest`, and columns, where `bits.tally b rest` adds one if `b` holds.

use holm_logic::prelude::*;

use crate::blast::{Blaster, rewrite};
use crate::circuit::Lit;
use crate::digits::{Operator, foresee_rows, is_one, is_zero, view};
use crate::vocabulary::{MAJORITY, Ring};

constants! {
    PRODUCT = "bits.product";
    TALLY = "bits.tally";
}

lemmas! {
    WORD_SUM = "bits.word_sum";
    WORD_ADD = "bits.word_add";
    WORD_MUL = "bits.word_mul";
    WORD_ROW = "bits.word_row";
    WORD_SAME = "bits.word_same";
    WORD_SUB = "word.sub";
    WORD_NEG = "word.neg_eq_not_add_one";
    ADD_IS = "bits.add_is";
    MUL_IS = "bits.mul_is";
    ZERO_PRODUCT = "bits.zero_product";
    PRODUCT_ZERO = "bits.product_zero";
    TALLY_FALSE = "bits.tally_false";
    TALLY_SWAP = "bits.tally_swap";
    SPLIT_ZERO = "bits.split_zero";
    SPLIT_ROW = "bits.split_row";
    SPLIT_PRODUCT = "bits.split_product";
    ZERO_ADD = "nat.zero_add";
    ADD_ZERO = "nat.add_zero";
    INTERLEAVE = "bits.interleave";
    ZERO_IS = "bits.zero_is";
    COMPRESS_ONE = "bits.compress_one";
    COMPRESS = "bits.compress";
    COLUMNS_ZERO = "bits.columns_zero";
    MOD_ONE = "nat.mod_one";
    ONE_ROW = "bits.one_row";
    RIPPLE_IS = "bits.ripple_is";
    COLUMNS = "bits.columns";
}

/// The last `N` arguments of `term`, which a lemma is known to give it.
fn parts<const N: usize>(term: &Term) -> Result<[&Term; N]> {
    term.as_call().map(|(_, parts)| parts).ok_or_else(|| error!("{} is not a sum of bits", term))
}

fn zero() -> Result<Term> {
    Ok(number::ZERO.get()?.term())
}

/// Proves `digits = bits.cons bit high`, and gives the bit and the higher digits.
fn split(digits: &Term) -> Result<(Thm, Term, Term)> {
    let theorem = conv::equation(digits, view(digits)?)?;
    let [bit, high] = parts(theorem.rhs()?)?.map(Term::clone);
    Ok((theorem, bit, high))
}

/// Proves `bits.product x y rest = products`, leaving out a product that is zero.
fn push_product(x: &Term, y: &Term, rest: &Term) -> Result<Thm> {
    match (is_zero(x), is_zero(y)) {
        (true, _) => ZERO_PRODUCT.apply(&[y, rest], &[]),
        (_, true) => PRODUCT_ZERO.apply(&[x, rest], &[]),
        _ => Ok(Thm::refl(&PRODUCT.call(&[x, y, rest])?)?),
    }
}

/// Proves `bits.tally bit rest = column`, leaving out a bit that is false.
fn push_bit(bit: &Term, rest: &Term) -> Result<Thm> {
    match bit.is_false() {
        true => TALLY_FALSE.apply(&[rest], &[]),
        false => Ok(Thm::refl(&TALLY.call(&[bit, rest])?)?),
    }
}

/// Proves `column = bits.tally bit rest`, where the bit is false if the column is empty.
fn first_bit(column: &Term) -> Result<Thm> {
    Ok(if is_zero(column) { TALLY_FALSE.apply(&[column], &[])?.sym()? } else { Thm::refl(column)? })
}

/// Proves `(products + carries) % modulus = bits.ripple ..`, if one adder a column is enough.
fn as_ripple(products: &Term, carries: &Term, modulus: &Term) -> Result<Option<Thm>> {
    let row = |products| PRODUCT.matches(products).filter(|[factor, _, _]| is_one(factor));
    let has_one_carry = TALLY.matches(carries).is_none_or(|[_, rest]| is_zero(rest));
    let Some([_, x, rest]) = row(products).filter(|_| has_one_carry && !is_zero(modulus)) else {
        return Ok(None);
    };
    let (rows, y) = match row(rest) {
        Some([_, y, end]) if is_zero(end) => (Thm::refl(products)?, y),
        None if is_zero(rest) => (ONE_ROW.apply(&[x], &[])?, rest),
        _ => return Ok(None),
    };
    let carry = first_bit(carries)?;
    let values = [products, carries, x, y, parts::<2>(carry.rhs()?)?[0], modulus];
    RIPPLE_IS.apply(&values, &[&rows, &carry]).map(Some)
}

/// Proves `first + second = column`, which takes their bits in turn.
fn interleave(first: &Term, second: &Term) -> Result<Thm> {
    match TALLY.matches(first) {
        None => ZERO_ADD.apply(&[second], &[]),
        Some(_) if is_zero(second) => ADD_ZERO.apply(&[first], &[]),
        Some([bit, rest]) => {
            let inner = interleave(second, rest)?;
            INTERLEAVE.apply(&[bit, rest, second, inner.rhs()?], &[&inner])
        }
    }
}

impl Blaster {
    /// Proves `word.to_nat = digits` for a sum, difference, product or negation.
    pub(crate) fn word_sum(&mut self, word: &Term) -> Result<Thm> {
        let (gathered, modulus) = (self.gather(word, &zero()?, true)?, self.modulus(word)?);
        let [products] = parts(gathered.rhs()?)?;
        let sum = self.columns(products, &zero()?, modulus.rhs()?)?;
        WORD_SUM.apply(&[word, products, modulus.rhs()?, sum.rhs()?], &[&gathered, &modulus, &sum])
    }

    /// Proves `x + y = digits` or `x * y = digits`, for digits `x` and `y`.
    pub(crate) fn exact_sum(&mut self, operator: Operator, x: &Term, y: &Term) -> Result<Thm> {
        let lemma = if operator == Operator::Add { &ADD_IS } else { &MUL_IS };
        if operator == Operator::Mul {
            foresee_rows(x, y)?;
        }
        let listed = lemma.apply(&[x, y], &[])?;
        let [total, modulus] = parts(listed.rhs()?)?;
        let [products, carries] = parts(total)?;
        Ok(listed.trans(&self.columns(products, carries, modulus)?)?)
    }

    /// Proves `word + of_nat rest = of_nat products`. A part that is used elsewhere stays whole.
    fn gather(&mut self, word: &Term, rest: &Term, is_top: bool) -> Result<Thm> {
        let opens = is_top || !(self.is_shared(word)? || number::as_numeral(word).is_some());
        let mut operation = Ring::of(word).filter(|_| opens);
        if operation.map_or(Ok(false), |operation| self.is_constant_product(operation))? {
            operation = None;
        }
        match operation {
            Some(Ring::Add(x, y)) => {
                let right = self.gather(y, rest, false)?;
                let [middle] = parts(right.rhs()?)?;
                let left = self.gather(x, middle, false)?;
                WORD_ADD.apply(&[x, y, rest, middle, parts::<1>(left.rhs()?)?[0]], &[&right, &left])
            }
            Some(Ring::Mul(x, y)) => {
                let (left, right) = (self.value_of(x)?, self.value_of(y)?);
                foresee_rows(left.rhs()?, right.rhs()?)?;
                WORD_MUL.apply(&[x, y, left.rhs()?, right.rhs()?, rest], &[&left, &right])
            }
            Some(operation) => {
                let lemma = if matches!(operation, Ring::Sub(..)) { &WORD_SUB } else { &WORD_NEG };
                let same = rewrite(word, lemma)?;
                let inner = self.gather(same.rhs()?, rest, true)?;
                let [products] = parts(inner.rhs()?)?;
                WORD_SAME.apply(&[word, same.rhs()?, rest, products], &[&same, &inner])
            }
            None => {
                let value = self.value_of(word)?;
                WORD_ROW.apply(&[word, value.rhs()?, rest], &[&value])
            }
        }
    }

    /// Proves `(products + carries) % modulus = digits`, for a power of two or zero.
    fn columns(&mut self, products: &Term, carries: &Term, modulus: &Term) -> Result<Thm> {
        interrupt::check_now()?;
        if is_zero(products) && is_zero(carries) {
            return COLUMNS_ZERO.apply(&[modulus], &[]);
        }
        if is_one(modulus) {
            let add = number::Number::Nat.op(number::Op::Add);
            return MOD_ONE.apply(&[&add.call(&[products, carries])?], &[]);
        }
        if let Some(listed) = as_ripple(products, carries, modulus)? {
            return Ok(listed.trans(&self.equation(listed.rhs()?)?)?);
        }
        let (halved, _, half) = split(modulus)?;
        let lowest = self.low_column(products)?;
        let [_, column, higher] = parts(lowest.concl())?;
        let merged = interleave(column, carries)?;
        let compressed = self.compress(merged.rhs()?)?;
        let [bit, next] = parts(compressed.rhs()?)?;
        let rest = self.columns(higher, next, &half)?;
        let joined = self.join(self.gates.require_literal(bit)?, rest.rhs()?)?;
        let lists = [products, carries, column, higher, merged.rhs()?, next];
        let values = [&lists[..], &[modulus, &half, bit, rest.rhs()?, joined.rhs()?]].concat();
        COLUMNS.apply(&values, &[&halved, &lowest, &merged, &compressed, &rest, &joined])
    }

    /// Proves `bits.splits products column higher`, with the column sorted.
    fn low_column(&mut self, products: &Term) -> Result<Thm> {
        interrupt::check()?;
        let Some([x, y, rest]) = PRODUCT.matches(products) else {
            return SPLIT_ZERO.apply(&[], &[]);
        };
        let (y_is, b, y_high) = split(y)?;
        if is_one(x) {
            let inner = self.low_column(rest)?;
            let [_, column, higher] = parts(inner.concl())?;
            let (sorted, row) = (self.insert(&b, column)?, push_product(x, &y_high, higher)?);
            let values = [y, &b, &y_high, rest, column, higher, sorted.rhs()?, row.rhs()?];
            return SPLIT_ROW.apply(&values, &[&y_is, &inner, &sorted, &row]);
        }
        let (x_is, a, x_high) = split(x)?;
        let both = self.equation(&a.and(&b)?)?;
        let factor = self.join(self.gates.require_literal(&a)?, &zero()?)?;
        let inner = self.low_column(rest)?;
        let [_, column, higher] = parts(inner.concl())?;
        let sorted = self.insert(both.rhs()?, column)?;
        let others = push_product(&x_high, y, higher)?;
        let row = push_product(factor.rhs()?, &y_high, others.rhs()?)?;
        let operands = [x, &a, &x_high, y, &b, &y_high, both.rhs()?, factor.rhs()?];
        let lists = [rest, column, higher, sorted.rhs()?, others.rhs()?, row.rhs()?];
        let premises = [&x_is, &y_is, &both, &factor, &inner, &sorted, &others, &row];
        SPLIT_PRODUCT.apply(&[&operands[..], &lists].concat(), &premises)
    }

    /// Proves `bits.tally bit column = sorted`.
    fn insert(&mut self, bit: &Term, column: &Term) -> Result<Thm> {
        let lit = self.gates.require_literal(bit)?;
        match TALLY.matches(column) {
            Some([first, rest])
                if lit != Lit::FALSE && self.gates.require_literal(first)? < lit =>
            {
                let inner = self.insert(bit, rest)?;
                TALLY_SWAP.apply(&[bit, first, rest, inner.rhs()?], &[&inner])
            }
            _ => push_bit(bit, column),
        }
    }

    /// Proves `column = bits.cons bit carries`, by a chain of adders.
    fn compress(&mut self, column: &Term) -> Result<Thm> {
        let Some([sum, others]) = TALLY.matches(column) else { return ZERO_IS.apply(&[], &[]) };
        let Some([carry, tail]) = TALLY.matches(others) else {
            return COMPRESS_ONE.apply(&[sum], &[]);
        };
        let tail_is = first_bit(tail)?;
        let [bit, rest] = parts(tail_is.rhs()?)?;
        let low = self.equation(&sum.equals(bit)?.equals(carry)?)?;
        let high = self.equation(&MAJORITY.call(&[sum, bit, carry])?)?;
        let inner = self.compress(&TALLY.call(&[low.rhs()?, rest])?)?;
        let [result, later] = parts(inner.rhs()?)?;
        let carries = push_bit(high.rhs()?, later)?;
        let values =
            [sum, carry, bit, low.rhs()?, high.rhs()?, result, tail, rest, later, carries.rhs()?];
        COMPRESS.apply(&values, &[&tail_is, &low, &high, &inner, &carries])
    }
}
