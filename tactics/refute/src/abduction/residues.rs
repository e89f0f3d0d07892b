//! What is left of a claim once known equations and bounds have been used on it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_int::IBig;
use dashu_int::ops::{Abs, Gcd};
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::branch::{Classes, LARGEST_CLAIM};
use super::conjectures::length;
use super::question::Question;

/// The most forms of one claim that are looked at, and the most known facts.
const MOST_FORMS: usize = 300;
const MOST_FACTS: usize = 600;
/// The most summands in a form, and in one that is proposed.
const WIDEST: usize = 6;
const WIDEST_PROPOSED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Relation {
    Equal,
    AtMost,
    Below,
    Unequal,
}

/// That a sum of multiples of terms, and of a constant, has a relation to zero.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Form {
    relation: Relation,
    summands: Vec<(Term, IBig)>,
    constant: IBig,
}

impl Form {
    fn of(literal: &Term) -> Option<Form> {
        let (atom, holds) = literal.as_not().map_or((literal, true), |atom| (atom, false));
        let (relation, left, right) = match (atom.as_eq(), number::as_operation(atom), holds) {
            (Some((a, b)), _, true) => (Relation::Equal, a, b),
            (Some((a, b)), _, false) => (Relation::Unequal, a, b),
            (_, Some((_, Op::Le, [a, b])), true) | (_, Some((_, Op::Lt, [b, a])), false) => {
                (Relation::AtMost, a, b)
            }
            (_, Some((_, Op::Lt, [a, b])), true) | (_, Some((_, Op::Le, [b, a])), false) => {
                (Relation::Below, a, b)
            }
            _ => return None,
        };
        let number = Number::of(left.ty()).filter(|_| length(atom) <= LARGEST_CLAIM)?;
        let mut form = Form { relation, summands: Vec::new(), constant: IBig::ZERO };
        form.add(left, IBig::ONE);
        form.add(right, IBig::NEG_ONE);
        if relation == Relation::Below && number != Number::Real {
            (form.relation, form.constant) = (Relation::AtMost, form.constant + 1);
        }
        Some(form.tidied())
    }

    fn add(&mut self, term: &Term, factor: IBig) {
        if let Some(value) = number::as_numeral(term) {
            return self.constant += factor * value;
        }
        match (number::as_operation(term), number::as_operation(term)) {
            (Some((number, operator @ (Op::Add | Op::Sub), [a, b])), _)
                if operator == Op::Add || number != Number::Nat =>
            {
                self.add(a, factor.clone());
                self.add(b, if operator == Op::Add { factor } else { -factor });
            }
            (Some((_, Op::Mul, [a, b])), _) => match [a, b].map(number::as_numeral) {
                [Some(scale), _] => self.add(b, factor * scale),
                [_, Some(scale)] => self.add(a, factor * scale),
                _ => self.summands.push((term.clone(), factor)),
            },
            (_, Some((_, Op::Neg, [a]))) => self.add(a, -factor),
            _ => self.summands.push((term.clone(), factor)),
        }
    }

    /// With each term once, and no common factor.
    fn tidied(mut self) -> Form {
        self.summands.sort();
        self.summands.dedup_by(|(term, factor), (kept, total)| {
            let is_same = term == kept;
            if is_same {
                *total += &*factor;
            }
            is_same
        });
        self.summands.retain(|(_, factor)| !factor.is_zero());
        let factors = self.summands.iter().map(|(_, factor)| factor);
        let common = factors.fold(self.constant.clone(), |a, b| a.gcd(b).into());
        if common > IBig::ONE {
            self.summands.iter_mut().for_each(|(_, factor)| *factor /= &common);
            self.constant /= common;
        }
        self
    }

    fn factor(&self, term: &Term) -> Option<&IBig> {
        self.summands.iter().find(|(own, _)| own == term).map(|(_, factor)| factor)
    }

    /// The claim without `term` that gives this one, together with `fact`.
    fn without(&self, term: &Term, fact: &Form) -> Option<Form> {
        let (own, other) = (self.factor(term)?, fact.factor(term)?);
        let is_bound = |form: &Form| matches!(form.relation, Relation::AtMost | Relation::Below);
        let is_aligned = own.sign() == other.sign();
        if fact.relation != Relation::Equal && !(is_bound(self) && is_bound(fact) && is_aligned) {
            return None;
        }
        let mut left = Form { relation: self.relation, summands: vec![], constant: IBig::ZERO };
        for (form, scale) in [(self, other.clone().abs()), (fact, -own * other.signum())] {
            let scaled = form.summands.iter().map(|(term, factor)| (term.clone(), factor * &scale));
            left.summands.extend(scaled);
            left.constant += &form.constant * scale;
        }
        Some(left.tidied()).filter(|left| (1..=WIDEST).contains(&left.summands.len()))
    }

    /// As people write it, with no negative number.
    fn literal(&self) -> Result<Option<Term>> {
        let Some(number) = self.summands.first().and_then(|(term, _)| Number::of(term.ty())) else {
            return Ok(None);
        };
        let is_strict =
            self.relation == Relation::AtMost && number != Number::Real && self.constant > 0.into();
        let constant = &self.constant - IBig::from(u8::from(is_strict));
        let side = |sign: IBig| -> Result<Term> {
            let mut parts = Vec::new();
            for (term, factor) in self.summands.iter().filter(|(_, own)| own.signum() == sign) {
                parts.push(match factor * &sign {
                    one if one.is_one() => term.clone(),
                    factor => number.op(Op::Mul).call(&[&number.numeral(&factor)?, term])?,
                });
            }
            if constant.signum() == sign {
                parts.push(number.numeral(&(&constant * sign))?);
            }
            let mut parts = parts.into_iter();
            let first = parts.next().map_or_else(|| number.numeral(&IBig::ZERO), Ok)?;
            parts.try_fold(first, |sum, part| number.op(Op::Add).call(&[sum, part]))
        };
        let mut sides = [side(IBig::ONE)?, side(IBig::NEG_ONE)?];
        Ok(Some(match self.relation {
            Relation::AtMost if !is_strict => number.op(Op::Le).call(&sides)?,
            Relation::AtMost | Relation::Below => number.op(Op::Lt).call(&sides)?,
            relation => {
                sides.sort_by_key(|side| (side.variable_bits() == 0, length(side)));
                let equation = sides[0].equals(&sides[1])?;
                if relation == Relation::Equal { equation } else { equation.not()? }
            }
        }))
    }
}

/// The linear equations and bounds that hold on a branch, by the terms in them.
pub struct Facts<'a> {
    by_term: Map<Term, Vec<Form>>,
    classes: &'a Classes,
}

impl<'a> Facts<'a> {
    pub fn new(literals: &[Term], classes: &'a Classes) -> Facts<'a> {
        let (mut by_term, mut seen) = (Map::<Term, Vec<Form>>::default(), Set::default());
        let forms = literals.iter().filter_map(Form::of).filter(|form| {
            form.relation != Relation::Unequal
                && form.summands.len() <= WIDEST
                && seen.insert(form.clone())
        });
        for form in forms.take(MOST_FACTS) {
            for (term, _) in &form.summands {
                by_term.entry(term.clone()).or_default().push(form.clone());
            }
        }
        Facts { by_term, classes }
    }

    /// Claims of which each gives `wanted`, those that took the fewest bounds first: each bound
    /// that is used makes a claim stronger, and an equation leaves it as it is.
    pub fn residues(&self, wanted: &Term, question: &Question) -> Result<Vec<Term>> {
        let (mut found, mut seen) = (Vec::new(), Set::default());
        let mut pending = BinaryHeap::from_iter(Form::of(wanted).map(|own| Reverse((0, 0, own))));
        while let Some(Reverse((_, bounds, form))) =
            pending.pop().filter(|_| seen.len() < MOST_FORMS)
        {
            if !seen.insert(form.clone()) {
                continue;
            }
            for (term, _) in &form.summands {
                let equations = self.classes.mates(term).map(|mate| term.equals(mate));
                let equations = equations.collect::<Result<Vec<_>, _>>()?;
                let equations: Vec<Form> = equations.iter().filter_map(Form::of).collect();
                for fact in equations.iter().chain(self.by_term.get(term).into_iter().flatten()) {
                    let bounds = bounds + usize::from(fact.relation != Relation::Equal);
                    if let Some(left) = form.without(term, fact).filter(|own| !seen.contains(own)) {
                        let size: usize = left.summands.iter().map(|(own, _)| length(own)).sum();
                        pending.push(Reverse((size + 4 * bounds, bounds, left)));
                    }
                }
            }
            if form.summands.len() <= WIDEST_PROPOSED
                && let Some(literal) = form.literal()?.filter(|own| question.is_sayable(own))
            {
                let (length, age) = question.plainness(&literal);
                found.push(((length + 2 * bounds, age), literal));
            }
        }
        found.sort();
        Ok(found.into_iter().map(|(_, literal)| literal).collect())
    }
}
