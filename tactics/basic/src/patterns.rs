//! Bringing variables and hypotheses into a goal, and taking hypotheses apart by patterns.

use holm_goal::{Goal, Hypothesis, Pattern, Progress};
use holm_logic::prelude::*;

use crate::edit::{self, hypothesis, replace_hypothesis, splice};
use crate::instance::Part;

constants! { LET = "let_in"; }

/// A name for a hypothesis that is about to get its own. No user can write it.
fn temporary(goal: &Goal, base: &str) -> Name {
    goal.fresh_name(&format!("#{base}"))
}

/// The name under which a new hypothesis waits for `pattern`: its own, if that needs no renaming.
fn first_name(goal: &Goal, pattern: &Pattern, base: &str) -> Name {
    match pattern {
        Pattern::Name(name) if **name != *"rfl" && !goal.has_name(name) => name.clone(),
        _ => temporary(goal, base),
    }
}

/// Adds `theorem` as a hypothesis, named or taken apart by `pattern`.
pub fn assume(goal: &Goal, theorem: &Thm, pattern: &Pattern) -> Result<Progress> {
    let name = first_name(goal, pattern, "new");
    replace_hypothesis(goal, &name, vec![(name.clone(), theorem.clone())])
        .then(|goal| take_apart(goal, &name, pattern))
}

/// Takes one step into `theorem`, as `cases` does: the patterns name the parts of a conjunction or
/// an `exists`, or one disjunct each. A hypothesis that is taken apart is removed.
pub fn destruct(goal: &Goal, theorem: &Thm, patterns: &[Pattern]) -> Result<Progress> {
    let claim = theorem.concl();
    let mut parts = patterns.to_vec();
    let pattern = match (claim.formula(), patterns) {
        (_, [whole @ (Pattern::Tuple(_) | Pattern::Alternatives(_))]) => whole.clone(),
        (Formula::False, _) => return Ok(Progress::done(theorem.ex_falso(&goal.target)?)),
        (Formula::Eq(a, _), []) if !a.ty().is_bool() => Pattern::Name("rfl".into()),
        (Formula::Or(..), _) => {
            parts.resize(parts.len().max(2), parts.first().cloned().unwrap_or(Pattern::Wildcard));
            Pattern::Alternatives(parts)
        }
        _ => {
            parts.resize(parts.len().max(2), Pattern::Wildcard);
            Pattern::Tuple(parts)
        }
    };
    match goal.hypotheses.iter().rfind(|h| h.claim == *claim && theorem.has_hyp(claim)) {
        Some(own) => take_apart(goal, &own.name, &pattern),
        None => assume(goal, theorem, &pattern),
    }
}

/// Renames the hypothesis or variable `name`, or replaces it by its parts.
pub fn take_apart(goal: &Goal, name: &Name, pattern: &Pattern) -> Result<Progress> {
    if matches!(pattern, Pattern::Name(new) if new == name && **new != *"rfl") {
        return Ok(Progress::unchanged(goal.clone()));
    } else if goal.hypothesis(name).is_none()
        && let Some(variable) = goal.variable(name)
    {
        return take_variable_apart(goal, variable, pattern);
    }
    hypothesis(goal, name)?;
    match pattern {
        Pattern::Name(new) if **new == *"rfl" => substitute(goal, name),
        Pattern::Name(new) => edit::rename(goal, &[(name.clone(), new.clone())]),
        Pattern::Wildcard if !name.starts_with('#') => Ok(Progress::unchanged(goal.clone())),
        Pattern::Wildcard => edit::rename(goal, &[(name.clone(), goal.fresh_name("h"))]),
        Pattern::Tuple(parts) => take_parts(goal, name, parts),
        Pattern::Alternatives(cases) => take_cases(goal, name, cases),
    }
}

/// Takes the hypothesis `name` apart by the patterns of a tuple. The last is for all that is left.
fn take_parts(goal: &Goal, name: &Name, parts: &[Pattern]) -> Result<Progress> {
    interrupt::check()?;
    let claim = &hypothesis(goal, name)?.claim;
    let whole = Thm::assume(claim)?;
    let take_rest = |goal: &Goal, name: &Name| match parts {
        [_, last] => take_apart(goal, name, last),
        _ => take_parts(goal, name, &parts[1..]),
    };
    match (parts, claim.formula()) {
        ([], Formula::False) => Ok(Progress::done(whole.ex_falso(&goal.target)?)),
        ([first, _, ..], Formula::And(p, _) | Formula::Eq(p, _)) if p.ty().is_bool() => {
            let (left, right) = (first_name(goal, first, "left"), temporary(goal, "right"));
            let both = vec![
                (left.clone(), Part::First.of(&whole)?),
                (right.clone(), Part::Second.of(&whole)?),
            ];
            replace_hypothesis(goal, name, both)
                .then(|goal| take_apart(goal, &left, first))?
                .then(|goal| take_rest(goal, &right))
        }
        ([first, _, ..], Formula::Exists(predicate)) => {
            let body = temporary(goal, "body");
            let marked = splice(goal, name, vec![(body.clone(), claim.clone())]);
            let open = |goal: &Goal, witness: Term| {
                let whole = Thm::assume(&hypothesis(goal, &body)?.claim)?;
                let predicate = whole.concl().as_exists().unwrap_or(predicate);
                let next =
                    splice(goal, &body, vec![(body.clone(), predicate.beta_apply(&witness)?)]);
                Ok(Progress::one(next.with_variable(witness.clone()), move |theorem| {
                    whole.exists_elim(&witness, theorem)
                }))
            };
            with_new_variable(&marked, predicate, first, open)?.then(|goal| take_rest(goal, &body))
        }
        (_, Formula::Or(..)) => {
            Err(error!("{} is a disjunction", claim)
                .note(error!("its pattern is `(left | right)`")))
        }
        _ => fail!("cannot take {} apart: it is not a conjunction, `<->` or `exists`", claim),
    }
}

/// Makes a goal for each of the patterns `cases`, which the disjuncts of the hypothesis `name` meet.
fn take_cases(goal: &Goal, name: &Name, cases: &[Pattern]) -> Result<Progress> {
    interrupt::check()?;
    let claim = &hypothesis(goal, name)?.claim;
    let (Some((p, q)), [first, rest @ ..], 2..) = (claim.as_or(), cases, cases.len()) else {
        fail!("cannot split {} into cases: it is not a disjunction", claim)
    };
    let (whole, case) = (Thm::assume(claim)?, temporary(goal, "case"));
    let given = |claim: &Term| splice(goal, name, vec![(case.clone(), claim.clone())]);
    let mut sides = [std::slice::from_ref(first), rest].into_iter();
    Progress::new(vec![given(p), given(q)], move |sides| whole.or_cases(&sides[0], &sides[1])).then(
        |goal| match sides.next().unwrap_or_default() {
            [only] => take_apart(goal, &case, only),
            several => take_cases(goal, &case, several),
        },
    )
}

fn take_variable_apart(goal: &Goal, variable: &Term, pattern: &Pattern) -> Result<Progress> {
    let name = variable.as_var().cloned().unwrap_or_default();
    let is_pair = variable.ty().as_app().is_some_and(|(operator, _)| **operator.name() == *"prod");
    match pattern {
        Pattern::Name(new) => edit::rename(goal, &[(name, new.clone())]),
        Pattern::Wildcard => Ok(Progress::unchanged(goal.clone())),
        Pattern::Tuple(parts) if is_pair && parts.len() > 1 => {
            let second = if parts.len() == 2 {
                parts[1].clone()
            } else {
                Pattern::Tuple(parts[1..].to_vec())
            };
            let pattern =
                Pattern::Tuple(vec![parts[0].clone(), second, Pattern::Name("rfl".into())]);
            assume(goal, &library::fact("prod.cases")?.apply(&[variable], &[])?, &pattern)
        }
        _ => fail!(
            "{} is a variable of type {}, so its pattern must be a name",
            variable,
            variable.ty()
        ),
    }
}

/// Calls `bring_in` with a new variable for the argument of `function`, which `pattern` then names.
pub(crate) fn with_new_variable(
    goal: &Goal,
    function: &Term,
    pattern: &Pattern,
    bring_in: impl Fn(&Goal, Term) -> Result<Progress>,
) -> Result<Progress> {
    if let Pattern::Name(name) = pattern {
        let variable = bound_variable(function, |_| name.clone())?;
        return edit::make_room(goal, name)?.then(|goal| bring_in(goal, variable.clone()));
    }
    let variable = bound_variable(function, |base| goal.fresh_name(base))?;
    bring_in(goal, variable.clone())?.then(|goal| take_variable_apart(goal, &variable, pattern))
}

/// A variable for the argument of `function`, which `name` names after its binder.
pub(crate) fn bound_variable(function: &Term, name: impl FnOnce(&str) -> Name) -> Result<Term> {
    let Some((ty, _)) = function.ty().as_fun() else { fail!("{} is not a function", function) };
    let base = function.as_abs().map(|(name, ..)| &**name).filter(|name| *name != "_");
    Ok(Term::var(name(base.unwrap_or("x")), ty))
}

/// Whether [`introduce`] has anything to work on.
pub fn can_introduce(target: &Term) -> bool {
    matches!(target.formula(), Formula::Forall(_) | Formula::Imp(..) | Formula::Not(_))
        || LET.matches::<2>(target).is_some()
}

/// Moves the target's first variable, premise or `let` into the context.
pub fn introduce(goal: &Goal, pattern: &Pattern) -> Result<Progress> {
    match goal.target.formula() {
        Formula::Forall(predicate) => {
            with_new_variable(goal, predicate, pattern, |goal, variable| {
                let target = goal.target.clone();
                let body = target.as_forall().unwrap_or(predicate).beta_apply(&variable)?;
                let next = goal.with_target(body).with_variable(variable.clone());
                Ok(Progress::one(next, move |theorem| theorem.generalize(&variable)?.fit(&target)))
            })
        }
        Formula::Imp(premise, _) | Formula::Not(premise) => {
            let (name, premise) = (first_name(goal, pattern, "new"), premise.clone());
            let conclusion = goal.target.as_imp().map(|(_, conclusion)| conclusion.clone());
            let is_negation = conclusion.is_none();
            let mut next = goal.with_target(conclusion.unwrap_or_else(connective::falsity));
            next.hypotheses.push_back(Hypothesis { name: name.clone(), claim: premise.clone() });
            Progress::one(next, move |theorem| {
                if is_negation { theorem.not_intro(&premise) } else { theorem.discharge(&premise) }
            })
            .then(|goal| take_apart(goal, &name, pattern))
        }
        _ => match LET.matches(&goal.target) {
            Some([_, body]) => with_new_variable(goal, body, pattern, introduce_let),
            None => Err(error!("there is nothing to introduce in {}", goal.target).note(error!(
                "`intro` needs a goal that starts with `forall`, `->`, `~` or `let`"
            ))),
        },
    }
}

fn introduce_let(goal: &Goal, variable: Term) -> Result<Progress> {
    let Some([value, body]) = LET.matches(&goal.target) else {
        fail!("{} is not a `let`", goal.target)
    };
    let name = goal.fresh_name(&format!("{}_def", variable.as_var().map_or("x", |name| name)));
    let (unfolded, next) =
        (conv::unfold(&goal.target)?, goal.with_target(body.beta_apply(&variable)?));
    // The inner step puts the value in the variable's place, which this one then folds.
    Progress::one(next, move |theorem| Ok(unfolded.sym()?.eq_mp(&theorem.fit(unfolded.rhs()?)?)?))
        .then(|goal| abbreviate(goal, &variable, value, Some(&name), &[]))
}

/// Replaces `value` by the fresh `variable` at `places`. If `equation` gives a name, the
/// hypothesis `variable = value` is added under it.
pub fn abbreviate(
    goal: &Goal,
    variable: &Term,
    value: &Term,
    equation: Option<&Name>,
    places: &[edit::Place],
) -> Result<Progress> {
    let is_numeral = |part: &Term| number::as_numeral(part).is_some();
    let replace = |claim: &Term| {
        claim.replace(&mut |part| {
            if part == value {
                Some(variable.clone())
            } else {
                is_numeral(part).then(|| part.clone())
            }
        })
    };
    let mut next = goal.clone().with_variable(variable.clone());
    let named: Set<&Name> = places.iter().flatten().collect();
    for (place, hypothesis) in goal.hypotheses.iter().enumerate() {
        if named.contains(&hypothesis.name) {
            next.hypotheses[place].claim = replace(&hypothesis.claim)?;
        }
    }
    if places.contains(&None) {
        next.target = replace(&goal.target)?;
    }
    if let Some(name) = equation {
        next = next.with_hypothesis(name.clone(), variable.equals(value)?);
    }
    let (pair, is_itself) = ([(variable.clone(), value.clone())], Thm::refl(value)?);
    Ok(Progress::one(next, move |theorem| Ok(edit::cut(&theorem.subst(&[], &pair)?, &is_itself))))
}

/// The hypothesis `claim` as `variable = value`, if it is an equation that fixes a variable.
/// Of two variables, the one on the right goes.
pub fn solved_form(claim: &Term) -> Result<Option<Thm>> {
    let Some((a, b)) = claim.as_eq() else { return Ok(None) };
    let fixes =
        |variable: &Term, value: &Term| variable.as_var().is_some() && !value.has_free(variable);
    Ok(match (fixes(a, b), fixes(b, a)) {
        (_, true) => Some(Thm::assume(claim)?.sym()?),
        (true, _) => Some(Thm::assume(claim)?),
        _ => None,
    })
}

/// Eliminates the variable that the hypothesis `name` fixes, and that hypothesis.
pub fn substitute(goal: &Goal, name: &Name) -> Result<Progress> {
    let claim = &hypothesis(goal, name)?.claim;
    let next = splice(goal, name, Vec::new());
    match solved_form(claim)? {
        Some(equation) => eliminate(&next, &equation),
        None if claim.as_eq().is_some_and(|(a, b)| a == b) => Ok(Progress::unchanged(next)),
        None => Err(error!("cannot substitute {}", claim).note(error!(
            "it must be an equation with a variable on one side that the other side lacks"
        ))),
    }
}

/// Replaces the variable on the left of `equation` everywhere, and removes it.
pub(crate) fn eliminate(goal: &Goal, equation: &Thm) -> Result<Progress> {
    let (mut next, gone) = (goal.clone(), equation.lhs()?);
    next.variables.retain(|variable| variable != gone);
    edit::replace_at(&next, &edit::everywhere(&next), equation)
}

/// Names, or takes apart, each of these variables and hypotheses by the pattern in its place.
pub fn name_all(goal: &Goal, names: &[Name], patterns: &[Pattern]) -> Result<Progress> {
    let (mut renamings, mut later) = (Vec::new(), Vec::new());
    for (place, (old, pattern)) in names.iter().zip(patterns).enumerate() {
        match pattern {
            Pattern::Name(new) if **new != *"rfl" => renamings.push((old.clone(), new.clone())),
            Pattern::Wildcard => {}
            _ => {
                let held = temporary(goal, &format!("part{place}_"));
                renamings.push((old.clone(), held.clone()));
                later.push((held, pattern));
            }
        }
    }
    later.iter().try_fold(edit::rename(goal, &renamings)?, |progress, (name, pattern)| {
        progress.then(|goal| take_apart(goal, name, pattern))
    })
}
