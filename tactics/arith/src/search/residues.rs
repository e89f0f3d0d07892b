//! Products that are divided by a small number: a case for each remainder of a factor makes them linear.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::solver::Solver;
use crate::ground;
use crate::operator::{Build, operation};
use crate::polynomial::Monomial;
use crate::rational::Rat;

lemmas! { BY_RESIDUE = "arith.int_mul_by_residue"; }

const DIVISORS: std::ops::RangeInclusive<i64> = 2..=8;
/// The most products that are split at one time.
const MAX_SPLITS: usize = 6;

impl Solver {
    /// Give `a % k = r -> a * b = k * (a / k * b) + r * b` for the products in a dividend of `k`.
    pub(super) fn residue_lemmas(&mut self) -> Result<()> {
        // While the library is built, the lemma may be to come.
        let Ok(rule) = BY_RESIDUE.fact() else { return Ok(()) };
        let mut splits = Vec::new();
        for leaf in self.expander.leaves.all().to_vec() {
            let Some((Number::Nat | Number::Int, Op::Div, operands)) = operation(&leaf) else {
                continue;
            };
            let divisor = ground::value(operands[1]);
            let Some(k) = DIVISORS.clone().find(|&k| divisor == Some(k.into())) else { continue };
            for (mut product, _) in self.expander.expand(operands[0])?.terms().to_vec() {
                while product.degree() > 1 && splits.len() < MAX_SPLITS {
                    let factor = Monomial::leaf(product.factors()[0]);
                    let rest = product.without(&factor);
                    if self.nonlinear.split.insert((product, k)) {
                        splits.push((factor, rest.clone(), k));
                    }
                    product = rest;
                }
            }
        }
        for (factor, rest, k) in splits {
            let leaves = &self.expander.leaves;
            let [a, b] = [factor, rest].map(|own| leaves.term_in(Number::Int, &own.into()));
            let (a, b, numeral) = (a?, b?, |n: i64| Number::Int.constant(&Rat::from(n)));
            for remainder in 0..k {
                self.add_lemmas(rule.apply(&[&a, &b, &numeral(k)?, &numeral(remainder)?], &[])?)?;
            }
        }
        Ok(())
    }
}
