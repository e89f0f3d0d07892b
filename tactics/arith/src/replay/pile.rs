//! Long sums of normal forms, in `n log n` steps.
//!
//! Merging each summand into the sum so far would walk that sum every time. A pile `p1 + .. + pk`
//! holds normal forms, each much shorter than the one before, and merges only those of like lengths.

use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::operands;
use super::polynomial::{Polynomials, parts};
use crate::lemmas::Ring;
use crate::operator::{Apply, sort_of};

/// A normal form with no more monomials than this takes in any other at once.
const SHORT: usize = 8;

/// The lengths of the normal forms in a pile. Empty for a single one that is not yet measured.
#[derive(Default)]
pub(super) struct Pile(Vec<usize>);

fn length(polynomial: &Term) -> usize {
    std::iter::successors(parts(polynomial), |first| parts(first.rest)).count()
}

impl Pile {
    /// Whether the pile is one normal form.
    pub fn is_merged(&self) -> bool {
        self.0.len() <= 1
    }

    /// `⊢ sum + next = sum'`, where `sum` is this pile and `next` a normal form.
    pub fn add(&mut self, polynomials: &mut Polynomials, sum: &Term, next: &Term) -> Result<Thm> {
        if self.0.is_empty() {
            self.0.push(length(sum));
        }
        self.0.push(length(next));
        let whole = Op::Add.on(&[sum, next])?;
        let merged = self.merge(polynomials, &whole, |below, top| below <= SHORT.max(2 * top))?;
        conv::equation(&whole, merged)
    }

    /// `⊢ next + sum = sum'`, likewise.
    pub fn add_before(
        &mut self,
        polynomials: &mut Polynomials,
        next: &Term,
        sum: &Term,
    ) -> Result<Thm> {
        if self.is_merged() && length(sum) <= SHORT.max(2 * length(next)) {
            self.0.clear();
            return polynomials.add(next, sum);
        }
        let swapped = self.add(polynomials, sum, next)?;
        Ring::of(sort_of(sum)?).add_swap.apply(&[next, sum, swapped.rhs()?], &[&swapped])
    }

    /// From `⊢ term = sum`, where `sum` is this pile, the equation of `term` with a normal form.
    pub fn finish(mut self, polynomials: &mut Polynomials, equation: Thm) -> Result<Thm> {
        Ok(match self.merge(polynomials, equation.rhs()?, |_, _| true)? {
            Some(merged) => equation.trans(&merged)?,
            None => equation,
        })
    }

    /// Merges the last two normal forms of `sum` for as long as `pays` says so of their lengths.
    fn merge(
        &mut self,
        polynomials: &mut Polynomials,
        sum: &Term,
        pays: fn(usize, usize) -> bool,
    ) -> Result<conv::Change> {
        let mut change = None;
        while let [ref lower @ .., below, top] = self.0[..]
            && pays(below, top)
            && let Some((rest, q)) = operands(conv::result(sum, &change))
        {
            let (others, p) = match operands(rest).filter(|_| !lower.is_empty()) {
                Some((others, p)) => (Some(others), p),
                None => (None, rest),
            };
            let merged = polynomials.add(p, q)?;
            self.0.truncate(self.0.len() - 2);
            self.0.push(length(merged.rhs()?));
            let step = match others {
                Some(t) => {
                    Ring::of(sort_of(p)?).merge_left.apply(&[t, p, q, merged.rhs()?], &[&merged])?
                }
                None => merged,
            };
            change = conv::then(change, Some(step))?;
        }
        Ok(change)
    }
}
