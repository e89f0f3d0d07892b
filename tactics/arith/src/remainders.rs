//! What a comparison of polynomials comes to under some equations. Nothing is proved here.

use holm_logic::number::Op;
use holm_logic::prelude::*;

use crate::certificate::Relation;
use crate::expand::{Expander, Leaves};
use crate::operator::{Apply, operation};
use crate::polynomial::{Monomial, Polynomial};
use crate::rational::Rat;
use crate::shape::Comparison;

/// The most terms of a polynomial that is worked on, and the most steps that one equation makes.
const MOST_TERMS: usize = 48;
/// The highest power that is read. A higher one could take long to multiply out.
const HIGHEST_POWER: usize = 4;

/// Short comparisons, of which each gives `claim` together with `equations`, the shortest first.
/// There are none if all is linear.
pub fn remainders(claim: &Term, equations: &[Term]) -> Result<Vec<Term>> {
    let mut expander = Expander::default();
    let Some((comparison, mut remainder)) = read(&mut expander, claim)? else {
        return Ok(Vec::new());
    };
    let mut rules = Vec::new();
    for equation in equations.iter().rev().filter(|own| own.as_eq().is_some()) {
        if let Some((Comparison { left, right, .. }, zero)) = read(&mut expander, equation)? {
            rules.push((zero, [expander.expand(left)?, expander.expand(right)?]));
        }
    }
    let mut forms = vec![remainder.clone()];
    while let Some((zero, sides)) = rules.pop() {
        let Some(pivot) = pivot(&zero, sides.each_ref().map(|side| &**side)) else { continue };
        rules.iter_mut().for_each(|(other, _)| *other = eliminated(other, pivot, &zero));
        remainder = eliminated(&remainder, pivot, &zero);
        forms.push(remainder.clone());
    }
    if forms.iter().all(|form| form.degree() < 2) {
        return Ok(Vec::new());
    }
    if comparison.relation == Relation::Equal {
        forms.extend(forms.iter().map(without_common_factor).collect::<Vec<_>>());
    }
    let restated = forms[0].clone();
    forms.retain(|form| form.degree() > 0 && *form != restated);
    forms.sort_by_cached_key(|form| (form.terms().len() + form.leaves().count(), form.clone()));
    forms.dedup();
    let write = |form| Error::attempt(written(&expander.leaves, &comparison, form)).transpose();
    forms.iter().filter_map(write).collect()
}

/// The comparison that `atom` is, and its right side less its left, if that is small.
fn read<'a>(
    expander: &mut Expander,
    atom: &'a Term,
) -> Result<Option<(Comparison<'a>, Polynomial)>> {
    let is_high = |part: &Term| power(part).is_some_and(|(_, exponent)| exponent > HIGHEST_POWER);
    let Some(comparison) = Comparison::of(atom).filter(|_| !atom.subterms().any(is_high)) else {
        return Ok(None);
    };
    let difference = Error::attempt(expander.difference(&comparison))?;
    Ok(difference.filter(|own| own.terms().len() <= MOST_TERMS).map(|own| (comparison, own)))
}

fn power(term: &Term) -> Option<(&Term, usize)> {
    let (_, Op::Pow, operands) = operation(term)? else { return None };
    Some((operands[0], number::as_numeral(operands[1])?.try_into().unwrap_or(usize::MAX)))
}

/// The term that the equation `zero = 0` is solved for: a leaf that it defines, by preference one
/// that was written as a side, or else its leading term.
fn pivot<'a>(zero: &'a Polynomial, sides: [&Polynomial; 2]) -> Option<&'a (Monomial, Rat)> {
    let is_side = |own: &&(Monomial, Rat), side: &Polynomial| matches!(side.terms(), [(only, _)] if *only == own.0);
    let written = sides.iter().find_map(|side| zero.defined().find(|own| is_side(own, side)));
    written.or_else(|| zero.defined().next()).or(zero.variable_terms().first())
}

/// `polynomial`, with the multiples of `pivot` taken out by `zero = 0`, unless that is too long.
fn eliminated(
    polynomial: &Polynomial,
    (pivot, scale): &(Monomial, Rat),
    zero: &Polynomial,
) -> Polynomial {
    let mut rest = polynomial.clone();
    for _ in 0..MOST_TERMS {
        let quotient = |(own, factor): &(Monomial, Rat)| Some((own.divide(pivot)?, factor / scale));
        let quotient: Polynomial = rest.terms().iter().filter_map(quotient).collect();
        if quotient.terms().is_empty() {
            return rest;
        }
        rest = rest.minus(&quotient.times(zero));
        if rest.terms().len() > MOST_TERMS || rest.degree() > 2 * HIGHEST_POWER {
            break;
        }
    }
    polynomial.clone()
}

/// `polynomial` without the leaves that all its terms have. If that is zero, so is `polynomial`.
fn without_common_factor(polynomial: &Polynomial) -> Polynomial {
    let monomials = polynomial.terms().iter().map(|(monomial, _)| monomial.clone());
    let common = monomials.reduce(|a, b| a.without(&a.without(&b))).unwrap_or_default();
    polynomial.terms().iter().map(|(own, factor)| (own.without(&common), factor.clone())).collect()
}

/// The comparison of zero with `difference`, as people write it: with no minus sign and no power.
fn written(leaves: &Leaves, like: &Comparison, difference: &Polynomial) -> Result<Term> {
    let content = Rat::content(difference.terms().iter().map(|(_, factor)| factor));
    let side = |sign: Rat| {
        let scale = &sign / &content;
        let terms = difference.scaled_terms(&scale).filter(|(_, factor)| factor.is_positive());
        leaves.term_in(like.sort, &terms.collect())?.replace(&mut |part| {
            let (base, exponent) = power(part).filter(|(_, exponent)| *exponent > 0)?;
            (1..exponent).try_fold(base.clone(), |product, _| Op::Mul.on(&[&product, base])).ok()
        })
    };
    let (left, right) = (side(Rat::MINUS_ONE)?, side(Rat::ONE)?);
    match like.relation {
        Relation::AtMost => Op::Le.on(&[&left, &right]),
        Relation::Less => Op::Lt.on(&[&left, &right]),
        Relation::Equal => {
            let mut sides = [left, right];
            sides.sort_by_key(|side| (side.variable_bits() == 0, side.size()));
            Ok(sides[0].equals(&sides[1])?)
        }
    }
}
