//! The operators of `nat` on digits. Each takes off the lowest digits by a lemma, and goes on.

use dashu_int::ops::PowerOfTwo;
use holm_logic::conv::Change;
use holm_logic::library::{Constant, Lemma};
use holm_logic::prelude::*;

use crate::blast::{Blaster, rewrite};
use crate::circuit::Lit;
use crate::gates;
use crate::vocabulary::{CONS, MAX_WIDTH};

lemmas! {
    ZERO_IS = "bits.zero_is";
    EVEN_IS = "bits.even_is";
    ODD_IS = "bits.odd_is";
    FRESH = "bits.fresh";
    ZERO_AND = "nat.zero_and";
    AND_ZERO = "nat.and_zero";
    AND = "bits.and_cons";
    ZERO_OR = "nat.zero_or";
    OR_ZERO = "nat.or_zero";
    OR = "bits.or_cons";
    ZERO_XOR = "nat.zero_xor";
    XOR_ZERO = "nat.xor_zero";
    XOR = "bits.xor_cons";
    ITE_SELF = "ite_self";
    ITE = "bits.ite_cons";
    EQ = "bits.eq_cons";
    LT = "bits.lt_is";
    LE = "bits.le_is";
    ZERO_LESS = "bits.zero_less";
    LESS_ZERO = "bits.less_zero";
    LESS = "bits.less_cons";
    SUB = "bits.sub_is";
    ZERO_MINUS = "bits.zero_minus";
    MINUS = "bits.minus_cons";
    MUL_ONE = "nat.mul_one";
    MUL_EVEN = "bits.mul_even";
    ZERO_DIV = "nat.zero_div";
    DIV_ONE = "nat.div_one";
    DIV_EVEN = "bits.div_even";
    DIV = "bits.div_cons";
    ZERO_MOD = "nat.zero_mod";
    MOD_ONE = "nat.mod_one";
    MOD_EVEN = "bits.mod_even";
    MOD = "bits.mod_cons";
    RIPPLE_ONE = "bits.ripple_one";
    RIPPLE = "bits.ripple_cons";
    RAISE_ZERO = "bits.raise_zero";
    RAISE = "bits.raise_cons";
    LOWER_ZERO = "bits.lower_zero";
    LOWER = "bits.lower_cons";
}

/// An operator or relation on natural numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Digit,
    Cons,
    And,
    Or,
    Xor,
    Eq,
    Lt,
    Le,
    Less,
    Add,
    Ripple,
    Sub,
    Minus,
    Mul,
    Div,
    Mod,
    Pow,
    Raise,
    Lower,
}

static OPERATORS: [(Constant, Operator); 20] = [
    (Constant::new("bits.cons"), Operator::Cons),
    (Constant::new("bits.ripple"), Operator::Ripple),
    (Constant::new("nat.zero"), Operator::Digit),
    (Constant::new("nat.bit0"), Operator::Digit),
    (Constant::new("nat.bit1"), Operator::Digit),
    (Constant::new("nat.and"), Operator::And),
    (Constant::new("nat.or"), Operator::Or),
    (Constant::new("nat.xor"), Operator::Xor),
    (Constant::new("nat.lt"), Operator::Lt),
    (Constant::new("nat.le"), Operator::Le),
    (Constant::new("bits.less"), Operator::Less),
    (Constant::new("nat.add"), Operator::Add),
    (Constant::new("nat.sub"), Operator::Sub),
    (Constant::new("bits.minus"), Operator::Minus),
    (Constant::new("nat.mul"), Operator::Mul),
    (Constant::new("nat.div"), Operator::Div),
    (Constant::new("nat.mod"), Operator::Mod),
    (Constant::new("nat.pow"), Operator::Pow),
    (Constant::new("bits.raise"), Operator::Raise),
    (Constant::new("bits.lower"), Operator::Lower),
];

impl Operator {
    pub fn of(term: &Term) -> Option<Self> {
        if let Some((left, _)) = term.as_eq() {
            return (number::Number::of(left.ty()) == Some(number::Number::Nat))
                .then_some(Self::Eq);
        }
        let head = term.head().as_const()?;
        OPERATORS.iter().find(|(constant, _)| constant.is(head)).map(|&(_, operator)| operator)
    }
}

/// Whether these digits, or this list of `sum.rs`, are `0`.
pub fn is_zero(digits: &Term) -> bool {
    digits.as_app().is_none()
}

pub fn is_one(digits: &Term) -> bool {
    number::BIT1.matches(digits).is_some_and(|[high]| is_zero(high))
}

fn is_power_of_two(digits: &Term) -> bool {
    number::as_nat(digits).is_some_and(|value| value.is_power_of_two())
}

/// Refuses a product or a quotient at once, if it would take too many gates. Each pair of an
/// unknown bit and a bit that is not zero takes two at least, and half of the pairs may overflow.
pub fn foresee_rows(x: &Term, y: &Term) -> Result<()> {
    fn lowest_first(digits: &Term) -> impl Iterator<Item = &Term> {
        let parts = std::iter::successors(digits.as_app(), |(_, higher)| higher.as_app());
        parts.map(|(digit, _)| digit)
    }
    let unknown = |digits| lowest_first(digits).filter(|digit| digit.as_app().is_some()).count();
    let is_zero = |digit: &&Term| digit.as_const().is_some_and(|own| number::BIT0.is(own));
    let possible = |digits| lowest_first(digits).filter(|digit| !is_zero(digit)).count();
    let rows = possible(y);
    // A divisor is asked about at each digit of the dividend.
    if rows * MAX_WIDTH < gates::MAX_GATES {
        return Ok(());
    }
    gates::require_room((unknown(x) * rows).max(possible(x) * unknown(y)))
}

/// Changes digits to the form `bits.cons bit high`.
pub fn view(digits: &Term) -> Result<Change> {
    Ok(Some(match digits.as_call() {
        Some((digit, [high])) if number::BIT0.is(digit) => EVEN_IS.apply(&[high], &[])?,
        Some((_, [high])) => ODD_IS.apply(&[high], &[])?,
        None if is_zero(digits) => ZERO_IS.apply(&[], &[])?,
        None => return Ok(None),
    }))
}

impl Blaster {
    /// The lowest bit of `digits`, and the higher digits.
    pub(crate) fn low_bit(&self, digits: &Term) -> Result<(Lit, Term)> {
        Ok(match (digits.as_call(), digits.as_call()) {
            (Some((_, [bit, high])), _) => (self.gates.require_literal(bit)?, high.clone()),
            (_, Some((digit, [high]))) => {
                (Lit::TRUE.negated_if(number::BIT0.is(digit)), high.clone())
            }
            _ => (Lit::FALSE, digits.clone()),
        })
    }

    /// Proves `natural % modulus = digits`, where each bit is a new input of the circuit.
    pub(crate) fn fresh_digits(&mut self, natural: &Term, modulus: &Term) -> Result<Thm> {
        let Some([half]) = number::BIT0.matches(modulus) else {
            return MOD_ONE.apply(&[natural], &[]);
        };
        let step = FRESH.apply(&[natural, half], &[])?;
        let shape = step.rhs()?.as_app().and_then(|(cons, high)| Some((cons, high.as_call()?.1)));
        let Some((cons, [high, _])) = shape else { fail!("{} has no digits", natural) };
        self.gates.input(cons.spine().1[0])?;
        Ok(step.trans(&self.fresh_digits(high, half)?.ap_term(cons)?)?)
    }

    /// Evaluates an application of `operator`.
    pub(crate) fn operate(&mut self, operator: Operator, term: &Term) -> Result<Change> {
        self.strict(term, |this, term| this.reduce(operator, term))
    }

    /// Evaluates a conditional whose test is a literal and whose branches are digits.
    pub(crate) fn select(&mut self, term: &Term) -> Result<Change> {
        match term.as_ite() {
            Some((_, yes, no)) if yes == no => self.unfold(term, &ITE_SELF),
            _ => self.peel(term, &[1, 2], &ITE),
        }
    }

    /// Rewrites by `lemma`, for which the arguments at `places` must be of the form `bits.cons`.
    fn peel(&mut self, term: &Term, places: &[usize], lemma: &Lemma) -> Result<Change> {
        let mut is_viewed = (0..).map(|place| places.contains(&place));
        let viewed = conv::arguments(term, &mut |argument| match is_viewed.next() {
            Some(true) => view(argument),
            _ => Ok(None),
        })?;
        let step = rewrite(conv::result(term, &viewed), lemma)?;
        self.finish(term, conv::then(viewed, Some(step))?)
    }

    /// Evaluates an application of `operator` to digits and literals.
    fn reduce(&mut self, operator: Operator, term: &Term) -> Result<Change> {
        use Operator::*;
        let operands = term.spine().1;
        let (x, y) = match operands[..] {
            [x, y, ..] => (x, y),
            [high] if number::BIT0.matches::<1>(term).is_some() && is_zero(high) => {
                return self.finish(term, view(term)?);
            }
            _ => return Ok(None),
        };
        if matches!(operator, Lt | Le | Add | Sub | Mul | Div | Mod | Pow)
            && let Some(result) = holm_arith::evaluate(term)?
        {
            return Ok(Some(result));
        }
        if matches!(operator, Div | Mod) && !is_power_of_two(y) {
            foresee_rows(x, y)?;
        }
        let (lemma, places): (&Lemma, &[usize]) = match operator {
            Cons => return cons(x, y),
            And if is_zero(x) => (&ZERO_AND, &[]),
            And if is_zero(y) => (&AND_ZERO, &[]),
            And => (&AND, &[0, 1]),
            Or if is_zero(x) => (&ZERO_OR, &[]),
            Or if is_zero(y) => (&OR_ZERO, &[]),
            Or => (&OR, &[0, 1]),
            Xor if is_zero(x) => (&ZERO_XOR, &[]),
            Xor if is_zero(y) => (&XOR_ZERO, &[]),
            Xor => (&XOR, &[0, 1]),
            Eq => (&EQ, &[0, 1]),
            Lt => (&LT, &[]),
            Le => (&LE, &[]),
            Less if is_zero(x) => (&ZERO_LESS, &[]),
            Less if is_zero(y) => (&LESS_ZERO, &[]),
            Less => (&LESS, &[0, 1]),
            Ripple if is_one(operands[3]) => (&RIPPLE_ONE, &[]),
            Ripple => (&RIPPLE, &[0, 1]),
            Sub => (&SUB, &[]),
            Minus if is_zero(x) => (&ZERO_MINUS, &[]),
            Minus => (&MINUS, &[0, 1]),
            Mul if is_one(y) => (&MUL_ONE, &[]),
            Mul if is_power_of_two(y) => (&MUL_EVEN, &[]),
            Add | Mul => return self.exact_sum(operator, x, y).map(Some),
            Div if is_zero(x) => (&ZERO_DIV, &[]),
            Div if is_one(y) => (&DIV_ONE, &[]),
            Div if is_power_of_two(y) => (&DIV_EVEN, &[0]),
            Div => (&DIV, &[0]),
            Mod if is_zero(x) => (&ZERO_MOD, &[]),
            Mod if is_one(y) => (&MOD_ONE, &[]),
            Mod if is_power_of_two(y) => (&MOD_EVEN, &[0]),
            Mod => (&MOD, &[0]),
            Raise if is_zero(y) => (&RAISE_ZERO, &[]),
            Raise => (&RAISE, &[1]),
            Lower if is_zero(y) => (&LOWER_ZERO, &[]),
            Lower => (&LOWER, &[1]),
            Digit | Pow => fail!("{} has no digits", term),
        };
        self.peel(term, places, lemma)
    }

    /// Proves `bits.cons bit high = digits`.
    pub(crate) fn join(&mut self, bit: Lit, high: &Term) -> Result<Thm> {
        let bit = self.gates.formula(bit)?;
        conv::equation(&CONS.call(&[&bit, high])?, cons(&bit, high)?)
    }
}

/// A constant bit is written as in a numeral.
fn cons(bit: &Term, high: &Term) -> Result<Change> {
    let view = match bit.formula() {
        Formula::True => ODD_IS.apply(&[high], &[])?,
        Formula::False if is_zero(high) => ZERO_IS.apply(&[], &[])?,
        Formula::False => EVEN_IS.apply(&[high], &[])?,
        _ => return Ok(None),
    };
    Ok(Some(view.sym()?))
}
