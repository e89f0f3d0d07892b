//! `induction`

use holm_basic::edit;
use holm_goal::{Argument, Call, Context, Goal, Hypothesis, Pattern, Progress};
use holm_logic::Space;
use holm_logic::matching::Match;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::rule::{Rule, take_apart};
use super::{add_premise, name_cases, names_in, open_case, unify};
use crate::deduce;
use crate::equate::{beta, paired};

/// What the induction is on.
enum Subject {
    /// A hypothesis that is a condition of the rule.
    Fact(Hypothesis),
    /// The values for the rule's conclusion, and the function whose arguments they are, if any.
    Values(Vec<Term>, Option<Const>),
}

/// The goal as a predicate: `fun subjects => forall general, equations -> moved -> target`.
struct Motive {
    subjects: Vec<Term>,
    general: Vec<Term>,
    /// `subject = value`, for each value that is not just a variable.
    equations: Vec<Term>,
    moved: Vec<Hypothesis>,
    /// What stays in every case, with the target.
    rest: Goal,
}

pub(super) fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let mut words = call.arguments.clone();
    if let [only] = &call.arguments[..] {
        let is_variable = |word: &Argument| {
            word.as_name().is_some_and(|name| {
                goal.variable(name).is_some() || binder_depth(goal, name).is_some()
            })
        };
        if only.words().iter().all(is_variable) && only.words().len() > 1 && call.using.is_some() {
            words = only.words();
        }
    }
    // A variable that the target still quantifies is introduced, with those before it.
    let names = words
        .iter()
        .flat_map(|word| word.words())
        .filter_map(|word| word.as_name().map(Name::from));
    let bound = names
        .chain(call.generalizing.clone())
        .filter(|name| goal.variable(name).is_none() && goal.hypothesis(name).is_none());
    let depth = bound.filter_map(|name| binder_depth(goal, &name)).max().unwrap_or(0);
    let introduce = |progress: Progress, _| {
        progress.then(|goal| holm_basic::introduce(goal, &Pattern::Wildcard))
    };
    let progress =
        (0..depth).try_fold(Progress::unchanged(goal.clone()), introduce)?.then(|opened| {
            let earlier = opened.variables.iter().skip(goal.variables.len()).cloned().collect();
            induct(context, opened, call, &words, earlier)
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

fn subject(context: &Context, goal: &Goal, words: &[Argument]) -> Result<Subject> {
    if let [word] = words
        && let Some(hypothesis) = word.as_name().and_then(|name| goal.hypothesis(name))
    {
        return Ok(Subject::Fact(hypothesis.clone()));
    }
    let values =
        words.iter().map(|word| word.term(context, goal, None)).collect::<Result<Vec<_>>>()?;
    if let [value] = &values[..]
        && let (head, arguments) = value.spine()
        && let Some(function) = head.as_const().filter(|head| {
            context
                .env
                .constant_entry(head)
                .is_some_and(|entry| context.env.tag_of(entry, "recursive").is_some())
        })
        && arguments.iter().all(|argument| argument.as_var().is_some())
    {
        return Ok(Subject::Values(
            arguments.into_iter().cloned().collect(),
            Some(function.clone()),
        ));
    }
    Ok(Subject::Values(values, None))
}

/// The rule that goes with the subject.
fn default_rule(env: &Env, subject: &Subject, avoid: &[Term]) -> Result<Rule> {
    let of_constant = |constant: &Const| env.constant_entry(constant);
    let (owner, problem) = match subject {
        Subject::Fact(Hypothesis { name, claim }) => (
            claim
                .head()
                .as_const()
                .and_then(of_constant)
                .filter(|entry| env.tag_of(entry, "recursive").is_none()),
            error!("`{name}` states {}, which is not an inductive predicate", claim),
        ),
        Subject::Values(_, Some(function)) => {
            (of_constant(function), error!("the function has no induction rule"))
        }
        Subject::Values(values, None) => match &values[..] {
            [value] => (
                match Number::of(value.ty()) {
                    Some(Number::Int) => of_constant(&Number::Int.op(Op::Le).get()?),
                    _ => value.ty().as_app().and_then(|(operator, _)| env.type_entry(operator)),
                },
                error!("{} has type {}, which is not a datatype", value, value.ty()),
            ),
            [] => {
                (None, error!("say what the induction is on: a variable, a hypothesis or a call"))
            }
            _ => (None, error!("induction on several values needs a rule")),
        },
    };
    let rule = owner.map(|owner| Rule::of_entry(env, owner, avoid)).transpose()?.flatten();
    rule.ok_or_else(|| problem.note(error!("`using` names an induction rule of your choice")))
}

fn induct(
    context: &Context,
    goal: &Goal,
    call: &Call,
    words: &[Argument],
    mut general: Vec<Term>,
) -> Result<Progress> {
    let (env, avoid) = (context.env, names_in(goal));
    let subject = subject(context, goal, words)?;
    for name in &call.generalizing {
        let variable = goal
            .variable(name)
            .ok_or_else(|| error!("there is no variable `{name}` to generalize"))?;
        general.extend((!general.contains(variable)).then(|| variable.clone()));
    }
    let Some(using) = &call.using else {
        let rule = default_rule(env, &subject, &avoid).map_err(|error| match words.first() {
            Some(word) => error.at(word.span()),
            None => error,
        })?;
        return apply(context, goal, &rule, &subject, &general);
    };
    // A name may mean several facts, such as `strong_induct`. The first that fits is taken.
    let mut failure = None;
    for given in using.facts(context, goal)? {
        let entry = env.resolve(Space::Fact, &given.name).into_iter().next();
        let attempt = Rule::new(env, &given, entry, &avoid)
            .and_then(|rule| apply(context, goal, &rule, &subject, &general));
        match attempt {
            Err(error) if error.stop().is_none() => failure = failure.or(Some(error)),
            settled => return settled,
        }
    }
    Err(failure.unwrap_or_else(|| error!("this is no fact")).at(using.span()))
}

/// Matches one of the rule's conditions to a hypothesis, or else to a premise of the target, which
/// is then introduced. `None` if there is neither.
fn find_condition<'r>(
    goal: &Goal,
    condition: &Term,
    found: &Match<'r>,
) -> Option<(Term, Match<'r>)> {
    let hypotheses = goal.hypotheses.iter().rev().map(|hypothesis| &hypothesis.claim);
    hypotheses.chain(goal.target.strip_imp().0).find_map(|claim| {
        let mut found = found.clone();
        found.extend(condition, claim).then(|| (claim.clone(), found))
    })
}

fn apply(
    context: &Context,
    goal: &Goal,
    rule: &Rule,
    subject: &Subject,
    general: &[Term],
) -> Result<Progress> {
    let (name, conclusion) = (&rule.name, rule.theorem.concl());
    let mut found = Match::new(&rule.variables, &rule.rigid);
    let (head, patterns) = conclusion.spine();
    let (mut conditions, mut used) = (&rule.conditions[..], Vec::new());
    match subject {
        Subject::Values(values, None) if values.is_empty() => {
            if !found.extend(conclusion, &goal.target) {
                fail!("the goal does not have the form {} that `{name}` proves", conclusion);
            }
            return cases(context, goal, rule, &found, None);
        }
        _ if head.as_var().is_none() => {
            fail!("`{name}` proves several claims at once, so it takes no argument")
        }
        Subject::Values(values, function) => {
            let values = &values[if function.is_some() {
                values.len().saturating_sub(patterns.len())
            } else {
                0
            }..];
            if values.len() != patterns.len() {
                fail!(
                    "`{name}` is an induction on {} values, not {}",
                    patterns.len(),
                    values.len()
                );
            }
            if let Some((pattern, value)) =
                patterns.iter().zip(values).find(|(pattern, value)| !found.extend(pattern, value))
            {
                fail!(
                    "`{name}` needs a value of type {}, but {} has type {}",
                    pattern.ty(),
                    value,
                    value.ty()
                );
            }
        }
        Subject::Fact(hypothesis) => {
            let Some((_, others)) = conditions
                .split_first()
                .filter(|(first, _)| found.extend(first, &hypothesis.claim))
            else {
                fail!("`{name}` is no induction on {}", hypothesis.claim);
            };
            conditions = others;
            used.push(hypothesis.claim.clone());
        }
    }
    for condition in conditions {
        if let Some((claim, extended)) = find_condition(goal, condition, &found) {
            used.push(claim);
            found = extended;
        } else if found.unsolved().any(|variable| condition.has_free(variable)) {
            return Err(error!(
                "`{name}` needs a hypothesis of the form {}",
                found.term(condition)?
            )
            .note(error!("an induction on an integer starts from a lower bound")));
        }
    }
    // Conditions among the target's premises are taken out of it.
    let (premises, last) = goal.target.strip_imp();
    let (lifted, kept): (Vec<&Term>, Vec<&Term>) =
        premises.iter().partition(|premise| used.contains(premise));
    let mut inner = goal.with_target(connective::implication(&kept, last)?);
    inner.hypotheses.retain(|hypothesis| !used.contains(&hypothesis.claim));
    let values = patterns.iter().map(|pattern| found.term(pattern)).collect::<Result<Vec<_>>>()?;
    let is_fixed = |(variable, _): &(&Term, _)| !patterns.contains(variable);
    let fixed: Vec<Term> = rule
        .variables
        .iter()
        .zip(found.values())
        .filter(is_fixed)
        .filter_map(|(_, value)| value.clone())
        .collect();
    let motive = Motive::new(&inner, &values, &fixed, general)?;
    if !found.extend(head, &motive.predicate()?) {
        fail!("`{name}` does not fit this goal");
    }
    let progress = cases(context, goal, rule, &found, Some(&motive))?;
    let (general, trivial) = (motive.general.clone(), motive.equations.len());
    let (premises, count): (Vec<Term>, _) = (
        premises.into_iter().cloned().collect(),
        motive.moved.len() + if lifted.is_empty() { 0 } else { kept.len() },
    );
    let premises = if lifted.is_empty() { Vec::new() } else { premises };
    let subgoals = progress.subgoals.clone();
    Ok(Progress::new(subgoals, move |proofs| {
        let mut proof = progress.justify(proofs)?.convert(conv::beta_head)?.spec_all(&general)?;
        for _ in 0..trivial {
            let value = proof
                .concl()
                .as_imp()
                .and_then(|(equation, _)| equation.as_eq())
                .map(|(value, _)| value.clone());
            proof = proof.mp(&Thm::refl(&value.unwrap_or_else(connective::truth))?)?;
        }
        deduce::close(&[], &premises, &(0..count).try_fold(proof, |proof, _| proof.undischarge())?)
    }))
}

impl Motive {
    /// `fixed` are the terms that the rule keeps as they are.
    fn new(goal: &Goal, values: &[Term], fixed: &[Term], general: &[Term]) -> Result<Self> {
        let is_fixed = |variable: &Term| fixed.iter().any(|term| term.has_free(variable));
        let (mut subjects, mut equations, mut avoid) =
            (Vec::new(), Vec::new(), [names_in(goal), values.to_vec()].concat());
        for value in values {
            if value.as_var().is_some() && !is_fixed(value) && !subjects.contains(value) {
                subjects.push(value.clone());
            } else {
                let subject = fresh_var("index", value.ty(), &avoid);
                equations.push(subject.equals(value)?);
                avoid.push(subject.clone());
                subjects.push(subject);
            }
        }
        let general: Vec<Term> =
            general.iter().filter(|variable| !subjects.contains(variable)).cloned().collect();
        if let Some(variable) = general.iter().find(|variable| is_fixed(variable)) {
            fail!("{} cannot be generalized: the induction keeps it fixed", variable);
        }
        let mut rest = goal.clone();
        let is_moved = |h: &Hypothesis| {
            subjects.iter().chain(&general).any(|variable| h.claim.has_free(variable))
        };
        let moved = goal.hypotheses.iter().filter(|h| is_moved(h)).cloned().collect();
        rest.hypotheses.retain(|hypothesis| !is_moved(hypothesis));
        rest.variables.retain(|variable| !subjects.contains(variable));
        Ok(Self { subjects, general, equations, moved, rest })
    }

    fn premises(&self) -> Vec<Term> {
        self.equations
            .iter()
            .chain(self.moved.iter().map(|hypothesis| &hypothesis.claim))
            .cloned()
            .collect()
    }

    fn predicate(&self) -> Result<Term> {
        Term::abs_all(
            &self.subjects,
            &deduce::rule(&self.general, &self.premises(), &self.rest.target)?,
        )
    }

    /// The goal for these values of the subjects, before a case adds to it, and the premises.
    fn at(&self, values: &[Term]) -> Result<(Goal, Vec<Term>)> {
        let pairs = paired(&self.subjects, values);
        let premises = self
            .premises()
            .iter()
            .map(|premise| premise.subst(&[], &pairs))
            .collect::<Result<Vec<_>, _>>()?;
        let mut goal = self.rest.with_target(self.rest.target.subst(&[], &pairs)?);
        let (equations, moved) = premises.split_at(self.equations.len());
        equations.iter().for_each(|equation| unify::add_equation(&mut goal, equation.clone()));
        for (Hypothesis { name, .. }, claim) in self.moved.iter().zip(moved) {
            goal.hypotheses.push_back(Hypothesis { name: name.clone(), claim: claim.clone() });
        }
        Ok((goal, premises))
    }
}

/// How one case of the rule follows from its goal.
struct Case {
    variables: Vec<Term>,
    /// Each premise as the rule has it, proving it as the goal has it.
    premises: Vec<(Term, Thm)>,
    /// `conclusion = reduced`
    conclusion: Thm,
    /// What the goal took from the reduced conclusion. `None` if that is `true`, and there is no goal.
    opened: Option<(Vec<Term>, Vec<Term>)>,
}

impl Case {
    fn justify(&self, proofs: &mut std::slice::Iter<Thm>) -> Result<Thm> {
        let proof = match &self.opened {
            Some((general, premises)) => deduce::close(
                general,
                premises,
                proofs.next().ok_or_else(|| error!("a case is left to prove"))?,
            )?,
            None => Thm::truth(),
        };
        let (premises, reduced): (Vec<_>, Vec<_>) = self.premises.iter().cloned().unzip();
        deduce::close(
            &self.variables,
            &premises,
            &deduce::cut(self.conclusion.sym()?.eq_mp(&proof)?, &reduced),
        )
    }
}

/// A goal for each case and each condition that is not at hand. They prove the rule's conclusion.
fn cases(
    context: &Context,
    goal: &Goal,
    rule: &Rule,
    found: &Match,
    motive: Option<&Motive>,
) -> Result<Progress> {
    let (types, mut terms) = found.substitution()?;
    let mut idle = Vec::new();
    for variable in found.unsolved() {
        if rule.motives.contains(variable) {
            let variable = variable.subst(&types, &[])?;
            let always = variable
                .ty()
                .uncurry()
                .0
                .into_iter()
                .try_rfold(connective::truth(), |body, ty| Term::lambda("x", ty, &body))?;
            terms.push((variable, always.clone()));
            idle.push(always);
        } else if rule.cases.iter().any(|case| case.has_free(variable)) {
            fail!("nothing fixes {} in `{}`: give it after the rule's name", variable, rule.name);
        }
    }
    let context_of_cases = motive.map_or(goal, |motive| &motive.rest);
    let mut avoid = names_in(&context_of_cases.with_target(connective::truth()));
    avoid.extend(
        motive
            .iter()
            .flat_map(|motive| &motive.moved)
            .map(|h| Term::var(h.name.clone(), &Type::bool())),
    );
    let (mut subgoals, mut cases) = (Vec::new(), Vec::new());
    for (number, generic) in rule.cases.iter().enumerate() {
        interrupt::check()?;
        let (_, generic_premises, generic_end) = take_apart(generic, &[])?;
        let (variables, premises, conclusion) =
            take_apart(&generic.subst(&types, &terms)?, &avoid)?;
        let mut reduced = Vec::new();
        for premise in premises {
            reduced.push((premise.clone(), Thm::assume(&premise)?.convert(conv::beta_normalize)?));
        }
        let (head, values) = conclusion.spine();
        let is_idle = generic_end.head().as_var().is_some()
            && idle.contains(head)
            && Some(generic_end.head()) != rule.motives.first();
        let mut case =
            Case { variables, premises: reduced, conclusion: beta(&conclusion)?, opened: None };
        if !is_idle {
            let (start, general, opened) =
                match motive.filter(|_| rule.motives.first() == Some(generic_end.head())) {
                    Some(motive) => {
                        let (start, opened) =
                            motive.at(&values.into_iter().cloned().collect::<Vec<_>>())?;
                        (start, motive.general.clone(), opened)
                    }
                    None => {
                        case.conclusion =
                            conv::equation(&conclusion, conv::beta_normalize(&conclusion)?)?;
                        (
                            context_of_cases.with_target(case.conclusion.rhs()?.clone()),
                            Vec::new(),
                            Vec::new(),
                        )
                    }
                };
            let mut subgoal = open_case(&start, rule.label(number), &case.variables);
            let is_hypothesis =
                |premise: &Term| rule.motives.iter().any(|motive| premise.has_free(motive));
            let known = case
                .premises
                .iter()
                .zip(&generic_premises)
                .map(|((_, known), generic)| (known.concl(), is_hypothesis(generic)));
            let known: Vec<_> = known
                .filter(|(claim, is_hypothesis)| !(*is_hypothesis && is_vacuous(claim)))
                .collect();
            let (hypotheses, mut seen) = (known.iter().filter(|premise| premise.1).count(), 0);
            for (claim, is_hypothesis) in known {
                seen += usize::from(is_hypothesis);
                let base = if !is_hypothesis {
                    "h".into()
                } else if hypotheses == 1 {
                    "ih".into()
                } else {
                    format!("ih{seen}")
                };
                add_premise(&mut subgoal, &base, claim.clone());
            }
            subgoals.push(subgoal);
            case.opened = Some((general, opened));
        }
        cases.push(case);
    }
    let instance = rule.theorem.subst(&types, &terms)?;
    let target = goal.target.clone();
    let is_whole = motive.is_none();
    let main = Progress::new(subgoals, move |proofs| {
        let mut proofs = proofs.iter();
        let proof = cases.iter().try_fold(instance.clone(), |proof, case| {
            Ok::<_, Error>(edit::cut(&proof, &case.justify(&mut proofs)?))
        })?;
        if is_whole { proof.fit(&target) } else { Ok(proof) }
    });
    let conditions = rule
        .conditions
        .iter()
        .map(|condition| condition.subst(&types, &terms))
        .collect::<Result<Vec<_>, _>>()?;
    let at_hand =
        [goal.claims(), goal.target.strip_imp().0.into_iter().cloned().collect()].concat();
    let open: Vec<Term> =
        conditions.into_iter().filter(|condition| !at_hand.contains(condition)).collect();
    holm_basic::with_side_goals(goal, main.then(|goal| unify::solve(context, goal))?, &open)
}

/// Whether `claim` ends in `true`, as the hypothesis of a motive that the goal does not use.
fn is_vacuous(claim: &Term) -> bool {
    take_apart(claim, &[]).is_ok_and(|(.., end)| end.is_true())
}
