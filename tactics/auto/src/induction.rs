//! Choosing what to do induction on, or to split on.

use holm_data::Datatype;
use holm_goal::{Call, Context, Goal, Progress};
use holm_logic::number::Number;
use holm_logic::prelude::*;
use holm_refute::equation;
use holm_rewrite::is_recursive_type;

use crate::calls::{Ready, split_by};
use crate::theory::{blocker, blocker_after, is_inductive, recursive_calls};

/// What an induction is on.
#[derive(Clone, PartialEq)]
pub enum Subject {
    /// A variable, or a call of a recursive function on variables.
    Term(Term),
    /// A hypothesis that an inductive predicate holds.
    Derivation(Name),
}

/// One way to use `induction`.
#[derive(Clone)]
pub struct Induction {
    pub subject: Subject,
    pub generalizing: Vec<Name>,
}

impl Induction {
    pub fn apply(&self, context: &Context, goal: &Goal) -> Result<Option<Progress>> {
        let argument = match &self.subject {
            Subject::Term(term) => Ready::Term(term.clone()),
            Subject::Derivation(name) => Ready::Hypothesis(name.clone()),
        };
        let call = Call {
            arguments: vec![argument.into()],
            generalizing: self.generalizing.clone(),
            ..Call::default()
        };
        split_by("induction", context, goal, &call)
    }
}

fn claims(goal: &Goal) -> Vec<Term> {
    std::iter::once(goal.target.clone())
        .chain(goal.claims())
        .filter(|claim| claim.as_forall().is_none())
        .collect()
}

/// What keeps `call` from unfolding, followed through the calls that it is stuck on in turn.
fn root_blocker(env: &Env, call: &Term) -> Option<Term> {
    let mut subject = blocker(env, call)?;
    while let Some(deeper) = blocker(env, &subject)
        .filter(|deeper| !subject.ty().is_bool() && deeper.size() < subject.size())
    {
        subject = deeper;
    }
    Some(subject)
}

/// Whether every recursive call of `head` is on an immediate part of one and the same parameter.
/// If so, induction on a variable does as well as the function's own rule, and is simpler.
fn is_structural(env: &Env, head: &Term) -> bool {
    let Some((parameters, body)) = equation(env, head) else { return true };
    let matches = body.subterms().filter(|part| {
        holm_data::SplitKind::of(env, part)
            .is_some_and(|kind| matches!(kind, holm_data::SplitKind::Match(_)))
    });
    let subjects: Vec<&Term> = matches.map(|part| part.spine().1[0]).collect();
    let calls = body.subterms().map(Term::spine);
    let calls =
        calls.filter(|(own, arguments)| *own == head && arguments.len() == parameters.len());
    let calls = Vec::from_iter(calls.map(|(_, arguments)| arguments));
    let shrinks = |(place, parameter): (usize, &Term)| {
        subjects.contains(&parameter)
            && calls.iter().all(|call| matches!(call[place].kind(), Kind::Bound(_)))
    };
    (calls.is_empty() || parameters.iter().enumerate().any(shrinks))
        && subjects.iter().all(|subject| parameters.contains(subject))
}

/// Whether `goal` has a recursive call or a derivation that induction could follow.
pub fn is_called_for(env: &Env, goal: &Goal) -> bool {
    !subjects(env, goal).is_empty()
}

/// The inductions that suit `goal`, the most promising first. Recursion may also hide behind a
/// definition, so with no better idea they are those on the target's lists and trees.
pub fn candidates(env: &Env, goal: &Goal) -> Vec<Induction> {
    let mut subjects = subjects(env, goal);
    if subjects.is_empty() {
        let is_recursive = |variable: &Term| {
            Datatype::of(env, variable.ty()).is_some_and(|datatype| is_recursive_type(&datatype))
        };
        subjects
            .extend(goal.target.free_vars().into_iter().filter(is_recursive).map(Subject::Term));
    }
    subjects
        .into_iter()
        .map(|subject| Induction { generalizing: others(goal, &subject), subject })
        .collect()
}

fn subjects(env: &Env, goal: &Goal) -> Vec<Subject> {
    let mut scores: Vec<(Subject, i32)> = Vec::new();
    let mut vote = |subject: Subject, points: i32| match scores
        .iter_mut()
        .find(|(known, _)| *known == subject)
    {
        Some((_, score)) => *score += points,
        None => scores.push((subject, points)),
    };
    for hypothesis in goal.hypotheses.iter().filter(|h| is_inductive(env, &h.claim)) {
        vote(Subject::Derivation(hypothesis.name.clone()), 100);
    }
    let claims = claims(goal);
    for call in claims.iter().flat_map(|claim| recursive_calls(env, claim)) {
        let (head, arguments) = call.spine();
        let distinct: Set<&&Term> =
            arguments.iter().filter(|argument| argument.as_var().is_some()).collect();
        if distinct.len() == arguments.len() && !is_structural(env, head) {
            vote(
                Subject::Term(call.clone()),
                if arguments.iter().any(|a| Number::of(a.ty()) == Some(Number::Int)) {
                    12
                } else {
                    7
                },
            );
        }
        match root_blocker(env, call) {
            Some(variable) if variable.as_var().is_some() => vote(Subject::Term(variable), 8),
            Some(guard) => {
                let counters = guard
                    .free_vars()
                    .into_iter()
                    .filter(|variable| Number::of(variable.ty()).is_some());
                counters.for_each(|variable| vote(Subject::Term(variable), 8));
            }
            None => {}
        }
    }
    // A variable that some call is not stuck on may make that call's arguments grow.
    for call in claims.iter().flat_map(|claim| recursive_calls(env, claim)) {
        let stuck_on = blocker(env, call);
        for argument in
            call.spine().1.into_iter().filter(|a| stuck_on.as_ref().is_some_and(|s| !s.has_free(a)))
        {
            scores
                .iter_mut()
                .filter(|(subject, _)| *subject == Subject::Term(argument.clone()))
                .for_each(|(_, score)| *score -= 3);
        }
    }
    for claim in &claims {
        let is_counted = |part: &&Term| {
            number::as_operation::<2>(part)
                .is_some_and(|(_, op, [_, n])| op == number::Op::Pow && n.as_var().is_some())
        };
        for exponent in claim
            .subterms()
            .filter(is_counted)
            .filter_map(|power| Some(Subject::Term(power.as_app()?.1.clone())))
        {
            if scores.iter().all(|(known, _)| *known != exponent) {
                scores.push((exponent, 1));
            }
        }
    }
    scores.sort_by_key(|(_, score)| -score);
    scores.into_iter().map(|(subject, _)| subject).collect()
}

/// The variables for whose every value the induction hypothesis should hold.
fn others(goal: &Goal, subject: &Subject) -> Vec<Name> {
    let own = match subject {
        Subject::Term(term) => Some(term),
        Subject::Derivation(name) => goal.hypothesis(name).map(|hypothesis| &hypothesis.claim),
    };
    let claims = claims(goal);
    let is_general = |variable: &&Term| {
        variable.ty().as_fun().is_none()
            && !own.is_some_and(|own| own.has_free(variable))
            && claims.iter().any(|claim| claim.has_free(variable))
    };
    goal.variables.iter().filter(is_general).filter_map(Term::as_var).cloned().collect()
}

/// What to split on so that a call unfolds, the most promising first. Splitting where a recursion
/// starts only unrolls it, so unless `widely`, the call must have passed a `match` already.
pub fn splits(env: &Env, goal: &Goal, widely: bool) -> Vec<Ready> {
    let mut found: Vec<(bool, Term)> = Vec::new();
    for claim in claims(goal) {
        for call in recursive_calls(env, &claim) {
            let (Some((subject, passed)), Some(root)) =
                (blocker_after(env, call), root_blocker(env, call))
            else {
                continue;
            };
            let has_value =
                call.spine().1.iter().any(|argument| holm_rewrite::is_value(env, argument));
            let is_promising = passed > 0 || (widely && has_value) || subject.ty().is_bool();
            found.extend(
                widely.then_some((is_promising, subject)).into_iter().chain([(is_promising, root)]),
            );
        }
    }
    found.retain(|(is_promising, subject)| {
        *is_promising && (subject.ty().is_bool() || Datatype::of(env, subject.ty()).is_some())
    });
    found.sort_by_key(|(_, subject)| subject.as_var().is_none());
    let mut seen = Set::default();
    let terms = found
        .into_iter()
        .filter(|(_, subject)| seen.insert(subject.clone()))
        .map(|(_, subject)| Ready::Term(subject));
    let is_invertible = |claim: &Term| {
        is_inductive(env, claim)
            && claim.spine().1.iter().any(|a| a.as_var().is_none() && a.ty().as_fun().is_none())
    };
    let inversions = goal
        .hypotheses
        .iter()
        .filter(|h| is_invertible(&h.claim))
        .map(|h| Ready::Hypothesis(h.name.clone()));
    let is_finite = |variable: &&Term| {
        Number::of(variable.ty()).is_none()
            && Datatype::of(env, variable.ty()).is_some_and(|d| !is_recursive_type(&d))
    };
    let finite =
        goal.variables.iter().filter(|variable| goal.target.has_free(variable)).filter(is_finite);
    inversions.chain(terms).chain(finite.map(|variable| Ready::Term(variable.clone()))).collect()
}
