//! `induction`: finds the rule, and matches it with what the induction is on.

use holm_goal::{Argument, Call, Context, Goal, Hypothesis, Pattern, Progress};
use holm_logic::matching::Match;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::motive::Motive;
use super::rule::Rule;
use super::{assumed, name_cases, names_in, subgoals};
use crate::deduce;

/// What the induction is on.
enum Subject {
    /// The whole goal, which has the form of the rule's conclusion.
    Goal,
    /// A hypothesis that is the rule's first condition.
    Fact(Hypothesis),
    /// The values for the rule's conclusion.
    Values(Vec<Term>),
    /// A recursive function, applied to variables.
    Call(Const, Vec<Term>),
}

pub(super) fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    // A variable that the target still quantifies is introduced, with those before it.
    let words = call.arguments.iter().flat_map(|argument| argument.words());
    let names =
        words.filter_map(|word| word.as_name().map(Name::from)).chain(call.generalizing.clone());
    let bound =
        names.filter(|name| goal.variable(name).is_none() && goal.hypothesis(name).is_none());
    let mut progress = Progress::unchanged(goal.clone());
    for _ in 0..bound.filter_map(|name| binder_depth(goal, &name)).max().unwrap_or(0) {
        progress = progress.then(|goal| holm_basic::introduce(goal, &Pattern::Wildcard))?;
    }
    let progress = progress.then(|opened| {
        let mut general: Vec<Term> =
            opened.variables.iter().skip(goal.variables.len()).cloned().collect();
        for name in &call.generalizing {
            let Some(variable) = opened.variable(name) else {
                fail!("there is no variable `{name}` to generalize")
            };
            general.extend((!general.contains(variable)).then(|| variable.clone()));
        }
        induct(context, opened, call, &general)
    })?;
    name_cases(progress, &call.with)
}

/// How many of the target's leading `forall`s it takes to reach the one that binds `name`.
fn binder_depth(goal: &Goal, name: &str) -> Option<usize> {
    let binders = std::iter::successors(goal.target.as_forall(), |predicate| {
        predicate.as_abs()?.2.as_forall()
    });
    Some(binders.map_while(Term::as_abs).position(|(binder, ..)| **binder == *name)? + 1)
}

fn is_recursive(env: &Env, constant: &Const) -> bool {
    env.constant_entry(constant).is_some_and(|entry| env.tag_of(entry, "recursive").is_some())
}

impl Subject {
    fn read(context: &Context, goal: &Goal, call: &Call) -> Result<Self> {
        let is_variable =
            |word: &Argument| word.as_name().is_some_and(|name| goal.variable(name).is_some());
        let arguments = match &call.arguments[..] {
            [] => return Ok(Self::Goal),
            [only] if call.using.is_some() && only.words().iter().all(is_variable) => only.words(),
            all => all.to_vec(),
        };
        if let [only] = &arguments[..]
            && let Some(hypothesis) = only.as_name().and_then(|name| goal.hypothesis(name))
        {
            return Ok(Self::Fact(hypothesis.clone()));
        }
        let values = arguments.iter().map(|argument| argument.term(context, goal, None));
        let values = values.collect::<Result<Vec<_>>>()?;
        if let [value] = &values[..]
            && let (head, arguments) = value.spine()
            && let Some(function) = head.as_const().filter(|head| is_recursive(context.env, head))
            && call.using.is_none()
        {
            return Ok(Self::Call(function.clone(), arguments.into_iter().cloned().collect()));
        }
        Ok(Self::Values(values))
    }

    /// The rule that goes with this subject.
    fn rule(&self, env: &Env, avoid: &[Term]) -> Result<Rule> {
        let (owner, problem) = match self {
            Self::Goal => {
                (None, error!("say what the induction is on: a variable, a hypothesis or a call"))
            }
            Self::Fact(Hypothesis { name, claim }) => {
                let predicate = claim.head().as_const().filter(|head| !is_recursive(env, head));
                let problem =
                    error!("`{name}` states {}, which is not an inductive predicate", claim);
                (predicate.and_then(|predicate| env.constant_entry(predicate)), problem)
            }
            Self::Call(function, _) => {
                (env.constant_entry(function), error!("this function has no induction rule"))
            }
            Self::Values(values) if values.len() > 1 => {
                (None, error!("induction on several values needs a rule"))
            }
            Self::Values(values) => {
                let ty = values[0].ty();
                let owner = match Number::of(ty) {
                    Some(Number::Int) => env.constant_entry(&Number::Int.op(Op::Le).get()?),
                    _ => ty.as_app().and_then(|(operator, _)| env.type_entry(operator)),
                };
                (owner, error!("{} has type {}, which is not a datatype", values[0], ty))
            }
        };
        let rule = owner.map(|owner| Rule::of_entry(env, owner, avoid)).transpose()?.flatten();
        rule.ok_or_else(|| problem.note(error!("`using` names an induction rule of your choice")))
    }

    /// Whether `rule` is the one for this subject, among a goal's own.
    fn is_served_by(&self, goal: &Goal, rule: &Rule) -> bool {
        let is_structural = matches!(self, Self::Values(_)) && rule.conditions.is_empty();
        (is_structural || matches!(self, Self::Fact(_))) && self.fit(goal, rule).is_ok()
    }

    /// The values that this subject gives the variables of `rule`.
    fn fit<'r>(&self, goal: &Goal, rule: &'r Rule) -> Result<Match<'r>> {
        let (name, conclusion) = (&rule.name, rule.theorem.concl());
        let (mut found, (head, mut patterns)) =
            (Match::new(&rule.variables, &rule.rigid), conclusion.spine());
        let values = match self {
            Self::Goal if found.extend(conclusion, &goal.target) => return Ok(found),
            Self::Goal => {
                fail!("the goal does not have the form {} that `{name}` proves", conclusion)
            }
            _ if head.as_var().is_none() => {
                fail!("`{name}` proves several claims at once, so it takes no argument")
            }
            Self::Fact(Hypothesis { claim, .. }) => match rule.conditions.first() {
                Some(first) if found.extend(first, claim) => return Ok(found),
                _ => fail!("`{name}` is no induction on {}", claim),
            },
            Self::Values(values) => values,
            Self::Call(_, values) => {
                // A function from a section starts with parameters that its rule keeps fixed.
                let fixed =
                    rule.variables.iter().take_while(|variable| !rule.motives.contains(variable));
                patterns.splice(..0, fixed);
                values
            }
        };
        if values.len() != patterns.len() {
            fail!("`{name}` is an induction on {} values, not {}", patterns.len(), values.len());
        }
        for (pattern, value) in patterns.into_iter().zip(values) {
            if !found.extend(pattern, value) {
                fail!(
                    "`{name}` needs a value of type {}, but {} has type {}",
                    pattern.ty(),
                    value,
                    value.ty()
                );
            }
        }
        Ok(found)
    }
}

fn induct(context: &Context, goal: &Goal, call: &Call, general: &[Term]) -> Result<Progress> {
    let (env, avoid) = (context.env, names_in(goal));
    let subject = Subject::read(context, goal, call)?;
    let Some(using) = &call.using else {
        let blame =
            |error: Error| call.arguments.iter().fold(error, |error, first| error.at(first.span()));
        let rule = subject.rule(env, &avoid).or_else(|error| {
            let all = assumed::inductions(goal)?;
            let mut rules = all.iter().filter_map(|given| Rule::new(env, given, &avoid).ok());
            rules.find(|rule| subject.is_served_by(goal, rule)).ok_or(error)
        });
        return apply(context, goal, &rule.map_err(blame)?, &subject, general);
    };
    // A name may mean several facts, such as `strong_induct`. The first that fits is taken.
    let mut failure = None;
    for given in using.facts(context, goal)? {
        match Rule::new(env, &given, &avoid)
            .and_then(|rule| apply(context, goal, &rule, &subject, general))
        {
            Err(error) if error.stop().is_none() => failure = failure.or(Some(error)),
            settled => return settled,
        }
    }
    Err(failure.unwrap_or_else(|| error!("this is no fact")).at(using.span()))
}

/// Makes a hypothesis of one of the target's premises.
fn lift(goal: &Goal, lifted: &Term) -> Result<Progress> {
    let (premises, last) = goal.target.strip_imp();
    let premises: Vec<Term> = premises.into_iter().cloned().collect();
    let kept: Vec<Term> = premises.iter().filter(|premise| *premise != lifted).cloned().collect();
    let next = goal.with_target(connective::implication(&kept, last)?);
    Ok(Progress::one(next.with_hypothesis(goal.fresh_name("h"), lifted.clone()), move |proof| {
        deduce::close(&[], &premises, &deduce::follow(proof, &[], &deduce::assume_all(&kept)?)?)
    }))
}

fn apply(
    context: &Context,
    goal: &Goal,
    rule: &Rule,
    subject: &Subject,
    general: &[Term],
) -> Result<Progress> {
    let mut found = subject.fit(goal, rule)?;
    if matches!(subject, Subject::Goal) {
        return subgoals::split(context, goal, rule, &found, None);
    }
    let mut rest = goal.clone();
    for condition in &rule.conditions {
        let fits = |claim: &&Term| found.clone().extend(condition, claim);
        if let Some(claim) =
            goal.hypotheses.iter().rev().map(|hypothesis| &hypothesis.claim).find(fits)
        {
            found.extend(condition, claim);
            rest.hypotheses.retain(|hypothesis| hypothesis.claim != *claim);
        } else if let Some(premise) = goal.target.strip_imp().0.into_iter().find(fits) {
            return lift(goal, premise)?.then(|goal| apply(context, goal, rule, subject, general));
        } else if found.unsolved().any(|variable| condition.has_free(variable)) {
            fail!("`{}` needs a hypothesis of the form {}", rule.name, found.term(condition)?);
        }
    }
    let (head, patterns) = rule.theorem.concl().spine();
    let values = patterns.iter().map(|pattern| found.term(pattern)).collect::<Result<Vec<_>>>()?;
    let solved = rule.variables.iter().zip(found.values());
    let fixed = solved
        .filter(|(variable, _)| !patterns.contains(variable))
        .filter_map(|(_, value)| value.clone());
    let motive = Motive::new(&rest, &values, &fixed.collect::<Vec<_>>(), general)?;
    if !found.extend(head, &motive.predicate()?) {
        fail!("`{}` does not fit this goal", rule.name);
    }
    let progress = subgoals::split(context, goal, rule, &found, Some(&motive))?;
    Ok(Progress::new(progress.subgoals.clone(), move |proofs| {
        motive.conclude(&progress.justify(proofs)?)
    }))
}
