//! Using a fact on the target or on a hypothesis.

use holm_goal::{Call, Context, Given, Goal, Pattern, Progress, Tactic};
use holm_logic::number::{self, Number, Op};
use holm_logic::prelude::*;

use crate::edit::{self, cut};
use crate::instance::{Instance, Part, Plan};
use crate::unify::{Unifier, unknowns};
use crate::{argument, patterns};

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "exact",
        syntax: "exact fact",
        help: "Closes the goal by a fact. Its variables are found by matching. A tuple proves a \
               conjunction from its parts, or an `exists` from a witness and a proof.",
        example: "theorem example (p : nat -> bool) (q : bool) : p 3 -> q -> exists n, q /\\ p n\nby { intro hp hq; exact (3, hq, hp) }",
        run: |context, goal, call| {
            Ok(Progress::done(argument(call, "a fact")?.prove(context, goal, &goal.target)?))
        },
    },
    Tactic {
        name: "apply",
        syntax: "apply fact | apply fact at h",
        help: "Matches a fact's conclusion with the goal, and leaves its premises as goals. \
               Premises with a variable that the conclusion does not fix become one goal, under an \
               `exists`; `apply le_trans _ b` gives the value instead. The conclusion may be one side \
               of `<->` or a conjunct. With `at h`, it works forwards: `h` proves a premise and is \
               replaced by the conclusion.",
        example: "theorem example (p q : nat -> bool) : (forall n, p n -> q n) -> p 1 -> q 1\nby { intro step h; apply step; exact h }",
        run: apply_call,
    },
    Tactic {
        name: "assumption",
        syntax: "assumption",
        help: "Closes the goal by a hypothesis.",
        example: "theorem example (p q : bool) : p -> q -> p by { intros; assumption }",
        run: |_, goal, _| {
            assumption(goal)?
                .map(Progress::done)
                .ok_or_else(|| error!("no hypothesis is {}", goal.target))
        },
    },
    Tactic {
        name: "specialize",
        syntax: "specialize h a b",
        help: "Replaces a hypothesis by its instance at these terms and facts.",
        example: "theorem example (p : nat -> bool) : (forall n, p n) -> p 2\nby { intro h; specialize h 2; exact h }",
        run: specialize,
    },
];

/// The target's theorem, if it is a hypothesis.
pub fn assumption(goal: &Goal) -> Result<Option<Thm>> {
    if goal.hypotheses.iter().any(|h| h.claim == goal.target) {
        return Ok(Some(Thm::assume(&goal.target)?));
    }
    for hypothesis in goal.hypotheses.iter().rev() {
        if Unifier::default().unify(&hypothesis.claim, &goal.target)? {
            return Thm::assume(&hypothesis.claim)?.fit(&goal.target).map(Some);
        }
    }
    Ok(None)
}

fn specialize(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let written = argument(call, "a hypothesis and its arguments")?;
    let words = written.words();
    let Some(name) = words[0].as_name() else {
        fail!("`specialize` takes a hypothesis and its arguments")
    };
    let name = &edit::hypothesis(goal, name)?.name;
    let Some(given) = written.facts(context, goal)?.into_iter().next() else {
        fail!("this is no fact")
    };
    Ok(edit::replace_hypothesis(goal, name, vec![(name.clone(), given.closed()?)]))
}

fn apply_call(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let facts = argument(call, "a fact")?.facts(context, goal)?;
    let at_place = |goal: &Goal, place: &edit::Place| {
        for given in &facts {
            let outcome = match place {
                None => apply(goal, given)?,
                Some(name) => apply_forwards(goal, given, name)?,
            };
            if let Some(progress) = outcome {
                return Ok(progress);
            }
        }
        for given in facts.iter().filter(|_| place.is_none()) {
            let change = numerals_as_sums(conclusion(given.theorem.concl()), &goal.target)?;
            let split = edit::change_at(goal, place, change)?;
            if let Some(progress) = apply(&split.subgoals[0], given)? {
                return split.then(|_| Ok(progress.clone()));
            }
        }
        let claim = edit::claim_at(goal, place)?;
        let error = match place {
            None => error!("the conclusion does not match the goal {}", claim),
            Some(_) => error!("no premise matches {}", claim),
        };
        Err(facts.iter().fold(error, |error, given| {
            error.note(error!("`{}` states {}", given.name, given.theorem.concl()))
        }))
    };
    match &edit::places(goal, call)?[..] {
        [place] => at_place(goal, place),
        _ => fail!("`apply` works at one place"),
    }
}

/// What `claim` ends in. Its bound variables are left loose.
fn conclusion(claim: &Term) -> &Term {
    let body = claim.as_forall().and_then(Term::as_abs).map(|(.., body)| body);
    body.or(claim.as_imp().map(|(_, rest)| rest)).map_or(claim, conclusion)
}

/// Writes a numeral of `term` as a sum where `pattern` has one: `4` as `2 + 2` against `n + 2`.
fn numerals_as_sums(pattern: &Term, term: &Term) -> Result<conv::Change> {
    interrupt::check()?;
    if let Some(value) = number::as_numeral(term) {
        if let Some((sort, Op::Add, [_, offset])) = number::as_operation(pattern)
            && let Some(rest) = number::as_numeral(offset).map(|offset| value - offset)
            && Number::of(term.ty()) == Some(sort)
            && (sort != Number::Nat || rest >= 0.into())
        {
            let sum = sort.op(Op::Add).call(&[&sort.numeral(&rest)?, offset])?;
            return holm_arith::evaluate(&sum)?.map(|equation| Ok(equation.sym()?)).transpose();
        }
        return Ok(None);
    }
    match (pattern.as_app(), term.as_app()) {
        (Some((f, x)), Some((g, y))) if pattern.head().as_const() == term.head().as_const() => {
            conv::app(term, numerals_as_sums(f, g)?, numerals_as_sums(x, y)?)
        }
        _ => Ok(None),
    }
}

/// Goes along the fact, and into its conjuncts and directions, until `accept` gives something.
fn search<T>(
    start: (Instance, Unifier),
    accept: &mut dyn FnMut(&Instance, &Unifier) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (mut instance, mut unifier) = start;
    loop {
        if let Some(found) = accept(&instance, &unifier)? {
            return Ok(Some(found));
        }
        if !instance.skip(&mut unifier)? {
            break;
        }
    }
    for part in [Part::First, Part::Second] {
        let mut inner = instance.clone();
        if inner.project(part, &unifier)?
            && let Some(found) = search((inner, unifier.clone()), accept)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn start(given: &Given) -> Result<(Instance, Unifier)> {
    let mut unifier = Unifier::default();
    Ok((Instance::of(given, &mut unifier)?, unifier))
}

/// Reduces the goal to the premises of `given`, if its conclusion matches.
pub fn apply(goal: &Goal, given: &Given) -> Result<Option<Progress>> {
    let found = search(start(given)?, &mut |instance, unifier| {
        let mut unifier = unifier.clone();
        Ok(unifier
            .unify(&instance.claim(&unifier)?, &goal.target)?
            .then(|| (instance.clone(), unifier)))
    })?;
    let Some((instance, mut unifier)) = found else {
        if goal.target.as_not().is_none() {
            return Ok(None);
        }
        // `p -> false` proves `~p`.
        let introduced = patterns::introduce(goal, &Pattern::Wildcard)?;
        let Some(inner) = apply(&introduced.subgoals[0], given)? else { return Ok(None) };
        let done = Error::attempt(introduced.then(|_| {
            inner.clone().then(|goal| {
                assumption(goal)?.map(Progress::done).ok_or_else(|| error!("a premise is left"))
            })
        }));
        return done;
    };
    let (open, _) = instance.close(goal, &mut unifier)?;
    let theorem = instance.theorem(&unifier)?.fit(&goal.target)?;
    leave_premises(goal, theorem, instance.missing(&unifier)?, open).map(Some)
}

/// The goals for `premises`, which `theorem` assumes. Those with `open` variables share one.
fn leave_premises(
    goal: &Goal,
    mut theorem: Thm,
    premises: Vec<Term>,
    mut open: Vec<Term>,
) -> Result<Progress> {
    open.retain(|variable| premises.iter().any(|premise| premise.has_free(variable)));
    let is_open = |premise: &Term| open.iter().any(|variable| premise.has_free(variable));
    let mut targets: Vec<Term> =
        premises.iter().filter(|premise| !is_open(premise)).cloned().collect();
    if let Some(place) = premises.iter().position(is_open) {
        let shared: Vec<&Term> = premises.iter().filter(|premise| is_open(premise)).collect();
        let mut claim = connective::conjunction(&shared)?;
        let mut rest = Thm::assume(&claim)?;
        for _ in 1..shared.len() {
            (theorem, rest) = (cut(&theorem, &rest.left()?), rest.right()?);
        }
        theorem = cut(&theorem, &rest);
        for variable in open.iter().rev() {
            claim = connective::exists(std::slice::from_ref(variable), &claim)?;
            theorem = Thm::assume(&claim)?.exists_elim(variable, &theorem)?;
        }
        targets.insert(place, claim);
    }
    let subgoals = targets.into_iter().map(|target| goal.with_target(target)).collect();
    Ok(Progress::new(subgoals, move |proofs| {
        Ok(proofs.iter().fold(theorem.clone(), |theorem, proof| cut(&theorem, proof)))
    }))
}

/// Replaces the hypothesis `name` by what `given` concludes from it. Earlier premises become goals.
fn apply_forwards(goal: &Goal, given: &Given, name: &Name) -> Result<Option<Progress>> {
    let known = Given::from_hypothesis(edit::hypothesis(goal, name)?)?;
    let found = search(start(given)?, &mut |instance, unifier| {
        let (mut instance, mut unifier) = (instance.clone(), unifier.clone());
        let Some(premise) = instance.next_premise(&unifier)? else { return Ok(None) };
        let Some(plan) = Plan::by(&known, &premise, &mut unifier)? else { return Ok(None) };
        instance.supply(plan, &unifier)?;
        Ok(Some((instance, unifier)))
    })?;
    let Some((instance, mut unifier)) = found else { return Ok(None) };
    let premises = instance.missing(&unifier)?;
    if premises.iter().any(|premise| !unknowns(premise).is_empty()) {
        let theorem = instance.finish(goal, &mut unifier)?.closed()?;
        return Ok(Some(edit::replace_hypothesis(goal, name, vec![(name.clone(), theorem)])));
    }
    let (variables, _) = instance.close(goal, &mut unifier)?;
    let theorem = instance.theorem(&unifier)?.generalize_all(&variables)?;
    let main = edit::replace_hypothesis(goal, name, vec![(name.clone(), theorem)]);
    with_side_goals(goal, main, &instance.missing(&unifier)?).map(Some)
}

/// `main`, whose theorem may assume `conditions`, followed by a goal for each of those.
pub fn with_side_goals(goal: &Goal, main: Progress, conditions: &[Term]) -> Result<Progress> {
    let sides = conditions.iter().map(|condition| goal.with_target(condition.clone()));
    let count = main.subgoals.len();
    let subgoals = main.subgoals.iter().cloned().chain(sides).collect();
    Ok(Progress::new(subgoals, move |proofs| {
        Ok(proofs[count..]
            .iter()
            .fold(main.justify(&proofs[..count])?, |theorem, proof| cut(&theorem, proof)))
    }))
}
