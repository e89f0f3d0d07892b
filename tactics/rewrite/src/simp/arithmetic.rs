//! Linear arithmetic in the simplifier: folding constants and cancelling what both sides share.
//!
//! A sum keeps the order in which it was written unless something folds or cancels, so that facts
//! about it still match. `ring` proves each rearrangement.

use dashu_int::IBig;
use holm_logic::conv::Change;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

/// Sums with more parts than this are left to `ring` and `arith`.
const MOST_PARTS: usize = 64;

/// Whether `term` is a numeral of `nat`, `int` or `real`, which the simplifier does not look into.
pub fn is_numeral(term: &Term) -> bool {
    value(term).is_some()
}

fn value(term: &Term) -> Option<IBig> {
    number::as_numeral(term).filter(|_| Number::of(term.ty()).is_some())
}

/// `t` and `c` in the natural number `t + c`, for a positive numeral `c`.
pub fn as_offset(term: &Term) -> Option<(&Term, IBig)> {
    let (Number::Nat, Op::Add, [rest, constant]) = number::as_operation(term)? else { return None };
    Some((rest, value(constant).filter(|constant| *constant > IBig::ZERO)?))
}

/// `c1 * t1 + .. + cn * tn + constant`, with the terms in the order in which they first occur.
#[derive(Clone)]
struct Sum {
    sort: Number,
    terms: Vec<(Term, IBig)>,
    constant: IBig,
    /// The number of parts, and of numerals among them, in the term that it was read from.
    parts: usize,
    numerals: usize,
    /// Something cancelled, or two numerals were multiplied.
    has_shrunk: bool,
}

impl Sum {
    fn zero(sort: Number) -> Self {
        Self {
            sort,
            terms: Vec::new(),
            constant: IBig::ZERO,
            parts: 0,
            numerals: 0,
            has_shrunk: false,
        }
    }

    /// Reads `term`. With `distributes`, it also multiplies `2 * (a + b)` out.
    fn of(term: &Term, distributes: bool) -> Option<Self> {
        let mut sum = Self::zero(Number::of(term.ty())?);
        sum.read(term, &IBig::ONE, distributes);
        sum.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        (sum.parts <= MOST_PARTS).then_some(sum)
    }

    fn read(&mut self, term: &Term, factor: &IBig, distributes: bool) {
        if self.parts > MOST_PARTS {
            return;
        }
        if let Some(value) = value(term) {
            (self.parts, self.numerals) = (self.parts + 1, self.numerals + 1);
            return self.constant += factor * value;
        }
        match (number::as_operation(term), number::as_operation(term)) {
            (Some((_, Op::Add, [a, b])), _) => {
                [a, b].iter().for_each(|part| self.read(part, factor, distributes))
            }
            (Some((Number::Int | Number::Real, Op::Sub, [a, b])), _) => {
                self.read(a, factor, distributes);
                self.read(b, &-factor, distributes);
            }
            (_, Some((_, Op::Neg, [a]))) => self.read(a, &-factor, distributes),
            _ => match as_multiple(term) {
                Some((coefficient, rest)) if distributes || as_multiple(rest).is_some() => {
                    self.has_shrunk |= as_multiple(rest).is_some();
                    self.read(rest, &(factor * coefficient), distributes);
                }
                Some((coefficient, rest)) => self.add(rest, factor * coefficient),
                None => self.add(term, factor.clone()),
            },
        }
    }

    fn add(&mut self, term: &Term, coefficient: IBig) {
        self.parts += 1;
        match self.terms.iter_mut().find(|(known, _)| known == term) {
            Some((_, known)) => {
                self.has_shrunk |= known.signum() != coefficient.signum();
                *known += coefficient;
            }
            None => self.terms.push((term.clone(), coefficient)),
        }
    }

    fn coefficient(&self, term: &Term) -> Option<&IBig> {
        self.terms.iter().find(|(known, _)| known == term).map(|(_, coefficient)| coefficient)
    }

    fn minus(&self, other: &Self) -> Self {
        let mut rest = Self { constant: &self.constant - &other.constant, ..self.clone() };
        other.terms.iter().for_each(|(term, coefficient)| rest.add(term, -coefficient));
        rest.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        rest
    }

    fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.constant.is_zero()
    }

    /// What can be taken from both sums to leave them simpler.
    fn common(&self, other: &Self) -> Self {
        let shared = |(term, ours): &(Term, IBig)| {
            Some((term.clone(), ours.min(other.coefficient(term)?).clone()))
        };
        let mut common =
            Self { terms: self.terms.iter().filter_map(shared).collect(), ..Self::zero(self.sort) };
        let (ours, theirs) = (self.minus(&common), other.minus(&common));
        common.constant = match (ours.terms.is_empty(), theirs.terms.is_empty()) {
            (false, true) if self.sort != Number::Nat => ours.constant,
            (true, false) if self.sort != Number::Nat => theirs.constant,
            _ if ours.constant.is_zero() || theirs.constant.is_zero() => IBig::ZERO,
            _ => ours.constant.min(theirs.constant),
        };
        common
    }

    /// The sum as a user would write it: what is added, then what is subtracted, then the constant.
    fn term(&self) -> Result<Term> {
        let sort = self.sort;
        let (added, subtracted): (Vec<_>, Vec<_>) =
            self.terms.iter().partition(|(_, c)| *c > IBig::ZERO);
        let multiple = |c: &IBig, term: &Term| {
            if c.is_one() {
                Ok(term.clone())
            } else {
                sort.op(Op::Mul).call(&[&sort.numeral(c)?, term])
            }
        };
        let starts_with_constant =
            added.is_empty() && (self.constant > IBig::ZERO || subtracted.is_empty());
        let mut sum = starts_with_constant.then(|| sort.numeral(&self.constant)).transpose()?;
        for (term, c) in added.into_iter().chain(subtracted) {
            sum = Some(match sum {
                None if *c == IBig::NEG_ONE => sort.op(Op::Neg).call(&[term])?,
                None => multiple(c, term)?,
                Some(sum) if *c > IBig::ZERO => {
                    sort.op(Op::Add).call(&[sum, multiple(c, term)?])?
                }
                Some(sum) => sort.op(Op::Sub).call(&[sum, multiple(&-c, term)?])?,
            });
        }
        match sum {
            Some(sum) if starts_with_constant || self.constant.is_zero() => Ok(sum),
            Some(sum) if self.constant > IBig::ZERO => {
                sort.op(Op::Add).call(&[sum, sort.numeral(&self.constant)?])
            }
            Some(sum) => sort.op(Op::Sub).call(&[sum, sort.numeral(&-&self.constant)?]),
            None => sort.numeral(&self.constant),
        }
    }
}

/// `c` and `t` in `c * t` or `t * c`, for a numeral `c`.
fn as_multiple(term: &Term) -> Option<(IBig, &Term)> {
    let (_, Op::Mul, [a, b]) = number::as_operation(term)? else { return None };
    value(a).map(|c| (c, b)).or_else(|| Some((value(b)?, a)))
}

fn rearrange(term: &Term, wanted: &Term) -> Result<Change> {
    if term == wanted {
        return Ok(None);
    }
    match holm_arith::evaluate(wanted)? {
        Some(computed) if computed.rhs()? == term => Ok(Some(computed.sym()?)),
        _ => holm_arith::ring_equal(term, wanted).map(Some),
    }
}

/// `⊢ term = term'`, where `term'` has `t + c` wherever `pattern` has a part of that form.
pub fn expose_offsets(pattern: &Term, term: &Term) -> Result<Change> {
    if let Some((inner, wanted)) = as_offset(pattern) {
        let Some(sum) =
            Sum::of(term, false).filter(|sum| sum.sort == Number::Nat && sum.constant >= wanted)
        else {
            return Ok(None);
        };
        let rest = match as_offset(term) {
            Some((rest, constant)) if constant == wanted => rest.clone(),
            _ => Sum { constant: &sum.constant - &wanted, ..sum }.term()?,
        };
        let split = Number::Nat.op(Op::Add).call(&[&rest, &Number::Nat.numeral(&wanted)?])?;
        let deeper = expose_offsets(inner, &rest)?
            .map(|equation| holm_data::replace_subject(&split, &equation));
        return conv::then(rearrange(term, &split)?, deeper.transpose()?);
    }
    match (pattern.as_app(), term.as_app()) {
        (Some((f, x)), Some((g, y))) if !is_numeral(term) => {
            conv::app(term, expose_offsets(f, g)?, expose_offsets(x, y)?)
        }
        _ => Ok(None),
    }
}

/// One step of normalisation at the top of a sum, a comparison or a truncated difference.
pub fn normalize(term: &Term, sorts: bool) -> Result<Change> {
    let operation = number::as_operation(term);
    match (operation, term.as_eq()) {
        (_, Some((a, b))) => cancel(term, a, b, "add_right_cancel_iff"),
        (Some((_, Op::Le, [a, b])), _) => cancel(term, a, b, "add_le_add_iff_right"),
        (Some((Number::Nat, Op::Lt, [a, b])), _) if value(a) == Some(IBig::ZERO) => {
            positive(term, b)
        }
        (Some((_, Op::Lt, [a, b])), _) => cancel(term, a, b, "add_lt_add_iff_right"),
        (Some((Number::Nat, Op::Sub, [a, b])), _) => cancel(term, a, b, "add_sub_add_right"),
        (Some((_, Op::Add | Op::Sub | Op::Mul, _)), _) => {
            let Some(mut sum) = Sum::of(term, sorts) else { return Ok(None) };
            if sorts {
                sum.terms.sort();
            } else if sum.numerals < 2 && !sum.has_shrunk {
                return Ok(None);
            }
            rearrange(term, &sum.term()?)
        }
        _ => Ok(None),
    }
}

/// `⊢ (0 < t + c) = true`
fn positive(claim: &Term, sum: &Term) -> Result<Change> {
    let successor = Number::Nat
        .op(Op::Add)
        .call(&[&Term::var("k", sum.ty()), &Number::Nat.numeral(&IBig::ONE)?])?;
    let exposed = conv::app(claim, None, expose_offsets(&successor, sum)?)?;
    let Some((rest, _)) =
        conv::result(claim, &exposed).as_app().and_then(|(_, sum)| as_offset(sum))
    else {
        return Ok(None);
    };
    let holds = library::fact("nat.add_one_pos")?.apply(&[rest], &[])?.eq_true()?;
    conv::then(exposed.clone(), Some(holds))
}

/// Removes what `a` and `b` share, by the lemma that takes `c` from `a' + c` and `b' + c`.
fn cancel(term: &Term, a: &Term, b: &Term, lemma: &str) -> Result<Change> {
    let read = |distributes| Some((Sum::of(a, distributes)?, Sum::of(b, distributes)?));
    let Some((mut left, mut right)) = read(false) else { return Ok(None) };
    if let Some((l, r)) = read(true).filter(|(l, r)| l.minus(r).terms.is_empty()) {
        (left, right) = (l, r);
    }
    let common = left.common(&right);
    let is_sum = |sum: &Sum| sum.terms.len() + usize::from(!sum.constant.is_zero()) > 1;
    // `a = -a` and `a <= 2 * a` would only become other terms of the same kind.
    if common.is_zero()
        || (left.sort != Number::Nat
            && !is_sum(&left)
            && !is_sum(&right)
            && left.terms != right.terms)
    {
        return Ok(None);
    }
    let (rests, shared) =
        ([left.minus(&common).term()?, right.minus(&common).term()?], common.term()?);
    let owner = a.ty().as_app().map_or("", |(operator, _)| operator.name());
    let mut wanted = rests.iter().map(|rest| left.sort.op(Op::Add).call(&[rest, &shared]));
    let padded = conv::arguments(term, &mut |side| {
        rearrange(side, &wanted.next().unwrap_or(Ok(side.clone()))?)
    })?;
    let cancelled =
        library::fact(&format!("{owner}.{lemma}"))?.rewrite(conv::result(term, &padded))?;
    if cancelled.is_none() {
        return Ok(None);
    }
    conv::then(padded, cancelled)
}
