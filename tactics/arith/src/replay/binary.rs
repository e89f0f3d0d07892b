//! Sums and shifts of `nat` numerals, one lemma instance for a block of binary digits.
//!
//! The library has the lemmas for one digit. That of a block is put together from them when it is
//! first needed, and kept: there are about 11,000.

use std::cell::RefCell;

use holm_logic::library::Lemma;
use holm_logic::prelude::*;

use super::operands;
use crate::operator::digit;

lemmas! {
    SUCC_ZERO = "numeral.succ_zero";
    SUCC_EVEN = "numeral.succ_even";
    SUCC_ODD = "numeral.succ_odd";
    ZERO_ADD = "nat.zero_add";
    ADD_ZERO = "nat.add_zero";
    CARRY_ZERO_ADD = "numeral.carry_zero_add";
    CARRY_ADD_ZERO = "numeral.carry_add_zero";
    EVEN_MUL = "numeral.even_mul";
    EVEN_POSITIVE = "numeral.even_positive";
    ODD_POSITIVE = "numeral.odd_positive";
}

/// By the carry, the left digit and the right digit.
static DIGIT_SUMS: [Lemma; 8] = [
    Lemma::new("numeral.even_add_even"),
    Lemma::new("numeral.even_add_odd"),
    Lemma::new("numeral.odd_add_even"),
    Lemma::new("numeral.odd_add_odd_carry"),
    Lemma::new("numeral.carry_even_even"),
    Lemma::new("numeral.carry_even_odd"),
    Lemma::new("numeral.carry_odd_even"),
    Lemma::new("numeral.carry_odd_odd"),
];

/// The most digits in a block of a sum, and of a shift.
const SUM_WIDTH: u8 = 6;
const SHIFT_WIDTH: u8 = 32;

/// A rule that appends `width` digits to the numerals of its one hypothesis, which are variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Block {
    /// `m + n = p ⊢ m' + n' = p'`, where a carry puts `succ` around a sum.
    Sum { width: u8, left: u8, right: u8, carry: bool },
    /// `m * n = p ⊢ m' * n = p'`, where the digits are zeros.
    Shift { width: u8 },
}

thread_local! {
    /// Apart by whether their steps were recorded, as a certificate needs those.
    static BLOCKS: RefCell<Map<(Block, bool), Thm>> = RefCell::default();
}

impl Block {
    /// The lemma for the lowest digit, and the block of the others if there are any.
    fn split(self) -> (&'static Lemma, Option<Block>) {
        match self {
            Block::Shift { width } => {
                (&EVEN_MUL, (width > 1).then(|| Block::Shift { width: width - 1 }))
            }
            Block::Sum { width, left, right, carry } => {
                let (x, y, c) = (left & 1, right & 1, u8::from(carry));
                let (left, right, carry) = (left >> 1, right >> 1, x + y + c > 1);
                let higher =
                    (width > 1).then(|| Block::Sum { width: width - 1, left, right, carry });
                (&DIGIT_SUMS[usize::from(4 * c + 2 * x + y)], higher)
            }
        }
    }

    fn rule(self, is_recorded: bool) -> Result<Thm> {
        if let Some(known) = BLOCKS.with_borrow(|blocks| blocks.get(&(self, is_recorded)).cloned())
        {
            return Ok(known);
        }
        let (lowest, higher) = self.split();
        let Some(higher) = higher else { return lowest.fact()?.rule(1) };
        let upper = higher.rule(is_recorded)?;
        let rule = lowest.apply(&numerals(&upper)?, &[&upper])?;
        // Recording may have ended meanwhile.
        let key = (self, is_recorded && rule.step().is_some());
        BLOCKS.with_borrow_mut(|blocks| blocks.insert(key, rule.clone()));
        Ok(rule)
    }

    /// The equation `upper` with this block's digits appended.
    fn append_to(self, upper: &Thm) -> Result<Thm> {
        let rule = self.rule(upper.step().is_some())?;
        let Some(variables) = rule.hyps()[0].as_eq().and_then(numerals_of) else {
            fail!("{} is no step of a calculation", rule.concl())
        };
        let values = numerals(upper)?;
        let pairs = [0, 1, 2].map(|place| (variables[place].clone(), values[place].clone()));
        Ok(rule.subst(&[], &pairs)?.prove_hyp(upper))
    }
}

/// `m`, `n` and `p` in `⊢ m + n = p`, `⊢ succ (m + n) = p` or `⊢ m * n = p`.
fn numerals(equation: &Thm) -> Result<[&Term; 3]> {
    numerals_of(equation.sides()?)
        .ok_or_else(|| error!("{} is no step of a calculation", equation.concl()))
}

fn numerals_of<'t>((left, result): (&'t Term, &'t Term)) -> Option<[&'t Term; 3]> {
    let (m, n) = operands(left).or_else(|| operands(left.as_app()?.1))?;
    Some([m, n, result])
}

/// `⊢ succ n = m`.
pub(super) fn succ(n: &Term) -> Result<Thm> {
    match digit(n) {
        None => SUCC_ZERO.apply(&[], &[]),
        Some((false, half)) => SUCC_EVEN.apply(&[half], &[]),
        Some((true, half)) => {
            let carry = succ(half)?;
            SUCC_ODD.apply(&[half, carry.rhs()?], &[&carry])
        }
    }
}

/// `⊢ a + b = c`.
pub(super) fn add(a: &Term, b: &Term) -> Result<Thm> {
    add_with(a, b, false)
}

/// `⊢ a + b = c`, or with a carry `⊢ succ (a + b) = c`.
fn add_with(mut a: &Term, mut b: &Term, carry: bool) -> Result<Thm> {
    let (mut width, mut left, mut right) = (0, 0, 0);
    while width < SUM_WIDTH
        && let (Some((x, m)), Some((y, n))) = (digit(a), digit(b))
    {
        (left, right) = (left | u8::from(x) << width, right | u8::from(y) << width);
        (a, b, width) = (m, n, width + 1);
    }
    if width > 0 {
        let upper = add_with(a, b, (left + right + u8::from(carry)) >> width > 0)?;
        interrupt::check()?;
        return Block::Sum { width, left, right, carry }.append_to(&upper);
    }
    let (other, plain, carrying) = match digit(a) {
        None => (b, &ZERO_ADD, &CARRY_ZERO_ADD),
        Some(_) => (a, &ADD_ZERO, &CARRY_ADD_ZERO),
    };
    if !carry {
        return plain.apply(&[other], &[]);
    }
    let next = succ(other)?;
    carrying.apply(&[other, next.rhs()?], &[&next])
}

/// From `⊢ m * n = p`, the same with `zeros` appended to `m` and to `p`, which is not zero.
pub(super) fn shift(mut product: Thm, mut zeros: usize) -> Result<Thm> {
    while zeros > 0 {
        let width = zeros.min(SHIFT_WIDTH.into());
        (product, zeros) =
            (Block::Shift { width: width as u8 }.append_to(&product)?, zeros - width);
    }
    Ok(product)
}

/// `⊢ 0 < n`.
pub(super) fn positive(n: &Term) -> Result<Thm> {
    match digit(n) {
        None => fail!("{} is not positive", n),
        Some((true, half)) => ODD_POSITIVE.apply(&[half], &[]),
        Some((false, half)) => EVEN_POSITIVE.apply(&[half], &[&positive(half)?]),
    }
}
