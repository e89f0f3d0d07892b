//! Remainders by a variable: what the equations make a multiple of the divisor is zero, or as large.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::form::Var;
use super::groebner::{Basis, Fact};
use super::nonlinear::Model;
use super::products::take_equations;
use super::solver::Solver;
use crate::operator::operation;
use crate::polynomial::{Leaf, Monomial, Polynomial};

lemmas! { MULTIPLE_CASES = "arith.int_multiple_cases"; }

/// The most remainders, and the most denied equations, that are looked at.
const MAX_SUBJECTS: usize = 8;

impl Solver {
    /// Give that lemma for remainders, their differences, and the sides of denied equations.
    pub(super) fn multiple_lemmas(&mut self, wrong: &[Var]) -> Result<()> {
        // While the library is built, the lemma may be to come.
        let Ok(rule) = MULTIPLE_CASES.fact() else { return Ok(()) };
        let (remainders, divisors) = self.remainders()?;
        if remainders.is_empty() {
            return Ok(());
        }
        let mut subjects = remainders.clone();
        for (place, remainder) in remainders.iter().enumerate() {
            subjects.extend(remainders[..place].iter().map(|other| remainder.minus(other)));
        }
        let denied = self.denials.iter().filter_map(|&id| self.atoms.get(id)?.meaning.var());
        let forms = denied.take(MAX_SUBJECTS).map(|var| self.constraints.simplex.form(var));
        subjects.extend(forms.map(|form| self.constraints.polynomial(&form)));
        let model = Model::new(&self.constraints);
        subjects.retain(|subject| {
            self.expander.leaves.sort(subject) != Number::Real && !model.value(subject).is_zero()
        });

        let reduced = self.substituted(wrong, &[&subjects[..], &divisors].concat())?;
        let (reduced_subjects, reduced_divisors) = reduced.split_at(subjects.len());
        for (subject, reduced) in subjects.iter().zip(reduced_subjects) {
            for (divisor, by) in divisors.iter().zip(reduced_divisors) {
                let leaves = &self.expander.leaves;
                let Some(factor) = quotient(reduced, by) else { continue };
                if factor.degree() > 0 && leaves.sort(&factor) != Number::Real {
                    let terms =
                        [subject, divisor, &factor].map(|own| leaves.term_in(Number::Int, own));
                    let [x, n, k] = terms;
                    self.add_lemmas(rule.apply(&[&x?, &n?, &k?], &[])?)?;
                }
            }
        }
        Ok(())
    }

    /// The remainders in use whose divisors are no numerals, and those divisors.
    fn remainders(&mut self) -> Result<(Vec<Polynomial>, Vec<Polynomial>)> {
        let (mut remainders, mut divisors) = (Vec::new(), Vec::new());
        for (leaf, term) in (0 as Leaf..).zip(self.expander.leaves.all().to_vec()) {
            let var = self.constraints.find(&Monomial::leaf(leaf));
            if let Some((_, Op::Mod, operands)) = operation(&term)
                && var.is_some_and(|var| self.operators.is_active(var))
                && remainders.len() < MAX_SUBJECTS
            {
                remainders.push(Monomial::leaf(leaf).into());
                divisors.push(Polynomial::clone(&*self.expander.expand(operands[1])?));
            }
        }
        divisors.sort();
        divisors.dedup();
        Ok((remainders, divisors))
    }

    /// The polynomials, with each leaf replaced that an equation near `seeds` defines.
    fn substituted(
        &mut self,
        seeds: &[Var],
        polynomials: &[Polynomial],
    ) -> Result<Vec<Polynomial>> {
        let equations = take_equations(&mut self.facts_near(seeds));
        let Some(any) = equations.first().cloned() else { return Ok(polynomials.to_vec()) };
        // No proof of these is used.
        let as_fact = |own: &Polynomial| Fact { polynomial: own.clone(), ..any.clone() };
        let mut facts: Vec<_> = polynomials.iter().map(as_fact).collect();
        let mut basis = Basis::new(&self.expander.leaves);
        basis.substitute(equations, &mut facts)?;
        self.constraints.simplex.tableau.steps += 4 * basis.steps;
        Ok(facts.into_iter().map(|fact| fact.polynomial).collect())
    }
}

/// The exact quotient, if there is one with whole coefficients.
fn quotient(dividend: &Polynomial, divisor: &Polynomial) -> Option<Polynomial> {
    let (leading, unit) = divisor.variable_terms().first()?;
    let (mut rest, mut terms) = (dividend.clone(), Vec::new());
    while let Some((monomial, coefficient)) = rest.terms().first() {
        let factor = Some(coefficient / unit).filter(|factor| factor.is_integer())?;
        let monomial = monomial.divide(leading)?;
        rest = rest.plus(&-&factor, &divisor.times(&monomial.clone().into()));
        terms.push((monomial, factor));
    }
    Some(terms.into_iter().collect())
}
