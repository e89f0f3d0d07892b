//! `cases`

use holm_basic::edit;
use holm_data::{Alternatives, Datatype};
use holm_goal::{Argument, Call, Context, Goal, Progress};
use holm_logic::Space;
use holm_logic::prelude::*;

use super::{add_premise, assumed, name_cases, names_in, open_case, unify};
use crate::deduce;

lemmas! { BOOL_CASES = "bool_cases"; }

pub(super) fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let argument = holm_basic::argument(call, "a value or a fact")?;
    if let Some(value) = as_value(context, goal, argument)? {
        let progress = on_value(context.env, goal, &value, call.label.as_ref())
            .map_err(|e| e.at(argument.span()))?;
        return name_cases(progress, &call.with);
    }
    let facts = argument.facts(context, goal)?;
    let Some(given) = facts.first() else { fail!("this is no fact") };
    let fact = given.closed()?;
    let mut rest = goal.clone();
    rest.hypotheses.retain(|hypothesis| Some(&*hypothesis.name) != argument.as_name());
    if let Some(progress) = by_rules(context, &rest, &fact)? {
        return name_cases(progress, &call.with);
    }
    if call.with.is_empty()
        && fact.sides().is_ok_and(|(left, _)| Datatype::of(context.env, left.ty()).is_some())
    {
        unify::add_equation(&mut rest, fact.concl().clone());
        let case = rest.case.take();
        let mut progress = Progress::one(rest, move |proof| Ok(edit::cut(proof, &fact)))
            .then(|goal| unify::solve(context, goal))?;
        progress.subgoals.iter_mut().for_each(|goal| goal.case.clone_from(&case));
        return Ok(progress);
    }
    holm_basic::destruct(goal, &assumed::inverted(goal, &fact)?.unwrap_or(fact), &call.with)
}

/// The argument as a term, unless it is a fact. `f x` is the value, though `f` also names a fact.
fn as_value(context: &Context, goal: &Goal, argument: &Argument) -> Result<Option<Term>> {
    if argument.words()[0].as_name().is_some_and(|head| goal.hypothesis(head).is_some()) {
        return Ok(None);
    }
    let value = argument.term(context, goal, None);
    let is_fact = || Ok::<_, Error>(Error::attempt(argument.facts(context, goal))?.is_some());
    match value {
        Err(error) if error.stop().is_none() && is_fact()? => Ok(None),
        Err(_) if argument.as_name().is_some() => Ok(None),
        value => value.map(Some),
    }
}

/// A case for each constructor. A variable is replaced everywhere, and any other term in the target.
fn on_value(env: &Env, goal: &Goal, value: &Term, label: Option<&Name>) -> Result<Progress> {
    let (cases, names) = match Datatype::of(env, value.ty()) {
        Some(datatype) => {
            (datatype.cases(value, &names_in(goal))?, datatype.constructors().to_vec())
        }
        None if value.ty().is_bool() => (
            Alternatives::fresh(BOOL_CASES.apply(&[value], &[])?, 2, &[])?,
            vec!["true".into(), "false".into()],
        ),
        None => assumed::cases(goal, value)?
            .ok_or_else(|| error!("{} has type {}, which is not a datatype", value, value.ty()))?,
    };
    let subgoals = cases
        .branches
        .iter()
        .zip(&names)
        .map(|(branch, name)| open_case(goal, name, &branch.variables));
    let (mut conditions, target) =
        (cases.branches.clone().into_iter().map(|branch| branch.condition), goal.target.clone());
    Progress::new(subgoals.collect(), move |proofs| cases.join(&target, proofs)).then(|goal| {
        let equation = Thm::assume(&conditions.next().unwrap_or_else(connective::truth))?;
        let mut goal = goal.clone();
        let places = if value.as_var().is_some() { edit::everywhere(&goal) } else { vec![None] };
        match label {
            Some(label) => goal = goal.with_hypothesis(label.clone(), equation.concl().clone()),
            None if value.as_var().is_some() => goal.variables.retain(|variable| variable != value),
            None => drop(add_premise(&mut goal, "h", equation.concl().clone())),
        }
        edit::replace_at(&goal, &places, &equation)
    })
}

/// A case for each rule that could have proved `fact`, if that is of an inductive predicate.
fn by_rules(context: &Context, goal: &Goal, fact: &Thm) -> Result<Option<Progress>> {
    let env = context.env;
    let Some(predicate) = fact.concl().head().as_const() else { return Ok(None) };
    let Some(entry) = env.constant_entry(predicate) else { return Ok(None) };
    let (Some(rules), Some(inversion)) =
        (env.tag_of(entry, "rules"), env.constant_fact(predicate, "cases"))
    else {
        return Ok(None);
    };
    let Some(unfolded) = inversion.rewrite(fact.concl())? else { return Ok(None) };
    let indices: usize =
        env.tag_of(entry, "indices").and_then(|count| count.parse().ok()).unwrap_or(0);
    let rules: Vec<&str> = rules.split_whitespace().collect();
    let cases = Alternatives::fresh(unfolded.eq_mp(fact)?, rules.len(), &names_in(goal))?;
    let (mut subgoals, mut known) = (Vec::new(), Vec::new());
    for (branch, name) in cases.branches.iter().zip(rules) {
        let rule = env
            .companion(entry, Space::Fact, name)
            .ok_or_else(|| error!("the fact `{name}` is missing"))?;
        let premises = rule.fact()?.claim().strip_imp().0.len();
        let parts = deduce::parts(&Thm::assume(&branch.condition)?, indices + premises)?;
        let mut subgoal =
            open_case(goal, name.rsplit('.').next().unwrap_or(name), &branch.variables);
        for premise in &parts[indices..] {
            add_premise(&mut subgoal, "h", premise.concl().clone());
        }
        parts[..indices]
            .iter()
            .for_each(|equation| unify::add_equation(&mut subgoal, equation.concl().clone()));
        subgoals.push(subgoal);
        known.push(parts);
    }
    let target = goal.target.clone();
    let justify = move |proofs: &[Thm]| {
        let proofs =
            proofs.iter().zip(&known).map(|(proof, parts)| deduce::cut(proof.clone(), parts));
        cases.join(&target, &proofs.collect::<Vec<_>>())
    };
    Progress::new(subgoals, justify).then(|goal| unify::solve(context, goal)).map(Some)
}
