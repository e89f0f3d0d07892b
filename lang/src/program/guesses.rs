//! Invariants that a loop may lack. Most are false, and `mend` finds out which.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::safety::{GET, LENGTH, LIST_LENGTH, binary, int, is_int};
use super::{Loop, Program, Statement, modified};

/// How many invariants are tried for one loop, and the most nodes in a claim that is reworded.
const MOST_GUESSES: usize = 60;
const LARGEST_CLAIM: u32 = 400;
/// How many variables guesses are made of, first those of the claims.
const MOST_VARIABLES: usize = 12;

/// How far a loop has come, as its test tells.
enum Front {
    /// It has dealt with the numbers below this.
    Below(Term),
    /// It counts down, and has dealt with the numbers from this on.
    From(Term),
}

struct Guesser<'a> {
    own: &'a Loop,
    /// The variables in scope, which the loop may change, and the others.
    changed: Vec<Term>,
    fixed: Vec<Term>,
}

/// Guesses at what the loop `own` keeps, the likeliest first. The open obligations would follow from
/// what is `wanted`, and have these `claims`.
pub(super) fn guesses(
    program: &Program,
    own: &Loop,
    wanted: &[Term],
    claims: &[Term],
) -> Result<Vec<Term>> {
    let (changes, mut visible) =
        (modified(&own.body), [&program.parameters[..], &own.scope].concat());
    let concerns = || wanted.iter().chain(claims).chain([&own.test]);
    visible.sort_by_cached_key(|variable| !concerns().any(|claim| claim.has_free(variable)));
    visible.truncate(MOST_VARIABLES);
    let (changed, fixed) = visible.into_iter().partition(|variable| changes.contains(variable));
    let guesser = Guesser { own, changed, fixed };
    let parts: Vec<Term> = claims.iter().flat_map(parts).collect();
    let mut found = [wanted, claims, &guesser.bounds_of_test()?].concat();
    for front in guesser.fronts()? {
        for part in &parts {
            found.extend(guesser.so_far(part, &front)?);
        }
        found.extend(guesser.untouched(&front)?);
    }
    let starts = guesser.starts(program);
    for claim in claims.iter().filter(|claim| claim.size() <= LARGEST_CLAIM) {
        found.extend(left_to_do(claim, &starts)?);
    }
    found.extend(guesser.usual_bounds()?.into_iter().chain(parts));
    let (is_about, mut seen) = (is_about(program, own), Set::default());
    found.retain(|term| is_about(term) && seen.insert(term.clone()));
    found.truncate(MOST_GUESSES);
    Ok(found)
}

/// Tells whether a claim can be said at the head of the loop `own`, and speaks of what it changes.
pub(super) fn is_about(program: &Program, own: &Loop) -> impl Fn(&Term) -> bool {
    let changes = modified(&own.body);
    move |claim| {
        let free = claim.free_vars();
        free.iter()
            .all(|variable| program.parameters.contains(variable) || own.scope.contains(variable))
            && free.iter().any(|variable| changes.contains(variable))
    }
}

/// `claim`, and the quantified formulas in it, as a search that has found nothing yet would say them.
fn parts(claim: &Term) -> Vec<Term> {
    if claim.size() > LARGEST_CLAIM {
        return Vec::new();
    }
    let said = |part: &Term| match part.formula() {
        Formula::Forall(_) => Some(part.clone()),
        Formula::Exists(_) => part.not().ok(),
        _ => None,
    };
    let inner = claim.subterms().filter(|part| part.loose() == 0).filter_map(said);
    [claim.clone()].into_iter().chain(inner).collect()
}

/// For a claim `result = value`: that the value is the same, or makes up what the result lacks, when
/// it is taken of the variables that started as its own.
fn left_to_do(claim: &Term, starts: &[(Term, Term)]) -> Result<Vec<Term>> {
    let Some((a, b)) = claim.as_eq() else { return Ok(Vec::new()) };
    let (result, value) = if a.as_var().is_some() { (a, b) } else { (b, a) };
    let rest = value.subst(&[], starts)?;
    if rest == *value {
        return Ok(Vec::new());
    }
    let mut found = vec![rest.equals(value)?];
    for operator in
        Number::of(value.ty()).into_iter().flat_map(|own| [own.op(Op::Add), own.op(Op::Mul)])
    {
        found.push(operator.call(&[result, &rest])?.equals(value)?);
    }
    Ok(found)
}

fn size_of(variable: &Term) -> Option<Term> {
    LENGTH.call(&[variable]).or_else(|_| LIST_LENGTH.call(&[variable])).ok()
}

fn shifted(term: &Term, number: Number, operator: Op) -> Result<Term> {
    number.op(operator).call(&[term, &number.numeral(&1.into())?])
}

impl Guesser<'_> {
    /// The comparisons in the test, with `!=` both ways as `<`.
    fn comparisons(&self) -> Vec<(Number, Op, &Term, &Term)> {
        let mut found = Vec::new();
        for part in self.own.test.conjuncts() {
            if let Some((number, order @ (Op::Lt | Op::Le), [a, b])) = number::as_operation(part) {
                found.push((number, order, a, b));
            } else if let Some((a, b)) = part.as_not().and_then(Term::as_eq)
                && let Some(number) = Number::of(a.ty())
            {
                found.extend([(number, Op::Lt, a, b), (number, Op::Lt, b, a)]);
            }
        }
        found
    }

    /// That a turn takes the test at most one step past its end.
    fn bounds_of_test(&self) -> Result<Vec<Term>> {
        let bound = |(number, order, low, high): (Number, Op, &Term, &Term)| match order {
            Op::Lt => number.op(Op::Le).call(&[low, high]),
            _ => number.op(Op::Le).call(&[low, &shifted(high, number, Op::Add)?]),
        };
        self.comparisons().into_iter().map(bound).collect()
    }

    fn fronts(&self) -> Result<Vec<Front>> {
        let mut found = Vec::new();
        for (number, order, low, high) in self.comparisons() {
            if self.changed.contains(low) {
                found.push(Front::Below(low.clone()));
                if order == Op::Le {
                    found.push(Front::Below(shifted(low, number, Op::Sub)?));
                }
            }
            if self.changed.contains(high) {
                let is_next = order == Op::Le;
                let first = if is_next { shifted(high, number, Op::Add)? } else { high.clone() };
                found.push(Front::From(first));
            }
        }
        Ok(found)
    }

    /// Each fixed variable that is assigned to a changed one, with the first such.
    fn starts(&self, program: &Program) -> Vec<(Term, Term)> {
        let mut found: Vec<(Term, Term)> = Vec::new();
        for statement in program.statements() {
            let Statement::Assign { values, .. } = statement else { continue };
            for (target, value) in values {
                if self.changed.contains(target)
                    && self.fixed.contains(value)
                    && found.iter().all(|(fixed, _)| fixed != value)
                {
                    found.push((value.clone(), target.clone()));
                }
            }
        }
        found
    }

    /// The numbers that the loop does not change, and the lengths, which it seldom does.
    fn limits(&self) -> Vec<Term> {
        let numbers = self.fixed.iter().filter(|own| Number::of(own.ty()).is_some()).cloned();
        self.fixed.iter().chain(&self.changed).filter_map(size_of).chain(numbers).collect()
    }

    /// What `claim` says of the part that is done: with the front for one of its limits.
    fn so_far(&self, claim: &Term, front: &Front) -> Result<Vec<Term>> {
        let (Front::Below(place) | Front::From(place)) = front;
        let Some(number) = Number::of(place.ty()) else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for limit in self.limits().iter().filter(|limit| limit.ty() == place.ty()) {
            let done = match front {
                Front::Below(_) => place.clone(),
                Front::From(_) => number.op(Op::Sub).call(&[limit, place])?,
            };
            found.push(claim.replace(&mut |part| (part == limit).then(|| done.clone()))?);
        }
        if let Front::From(_) = front {
            let (zero, at_most) = (number.numeral(&0.into())?, number.op(Op::Le));
            let (from_zero, from_front) = (at_most.call(&[&zero])?, at_most.call(&[place])?);
            for (old, new) in [(&from_zero, &from_front), (&zero, place)] {
                found.push(claim.replace(&mut |part| (part == old).then(|| new.clone()))?);
            }
        }
        found.retain(|own| own != claim);
        Ok(found)
    }

    /// That a changed array agrees with a fixed one where the loop has not yet been.
    fn untouched(&self, front: &Front) -> Result<Vec<Term>> {
        let mut found = Vec::new();
        let (Front::Below(place) | Front::From(place)) = front;
        for array in self.changed.iter().filter(|_| is_int(place)) {
            let Ok(length) = LENGTH.call(&[array]) else { continue };
            let k = fresh_var("k", place.ty(), &[&self.changed[..], &self.fixed].concat());
            let (low, high) = match front {
                Front::Below(_) => (place.clone(), length),
                Front::From(_) => (int(0)?, place.clone()),
            };
            let is_ahead = binary(Op::Le, &low, &k)?.and(&binary(Op::Lt, &k, &high)?)?;
            for first in self.fixed.iter().filter(|own| own.ty() == array.ty()) {
                let agrees = GET.call(&[array, &k])?.equals(&GET.call(&[first, &k])?)?;
                found.push(connective::forall(
                    std::slice::from_ref(&k),
                    &is_ahead.implies(&agrees)?,
                )?);
            }
        }
        Ok(found)
    }

    /// That an array keeps its length, and that a number equals another, or stays between zero and it.
    fn usual_bounds(&self) -> Result<Vec<Term>> {
        let (limits, mut found, mut later) = (self.limits(), Vec::new(), Vec::new());
        for (place, changed) in self.changed.iter().enumerate() {
            if let Some(length) = size_of(changed) {
                let others = limits.iter().filter(|own| own.ty() == length.ty() && **own != length);
                for other in others {
                    found.push(length.equals(other)?);
                }
            }
            let Some(number) = Number::of(changed.ty()) else { continue };
            let [at_most, below] = [Op::Le, Op::Lt].map(|order| number.op(order));
            let zero = number.numeral(&0.into())?;
            found.push(at_most.call(&[&zero, changed])?);
            later.push(below.call(&[&zero, changed])?);
            for twin in self.changed[..place].iter().filter(|own| own.ty() == changed.ty()) {
                found.insert(0, twin.equals(changed)?);
            }
            let others = limits.iter().chain(&self.changed);
            for other in others.filter(|own| own.ty() == changed.ty() && *own != changed) {
                found.push(at_most.call(&[changed, other])?);
                later.extend([below.call(&[changed, other])?, at_most.call(&[other, changed])?]);
            }
        }
        Ok([found, later].concat())
    }
}
