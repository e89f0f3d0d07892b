//! The steps that never need to be taken back: taking a goal apart, and simplifying it.

use holm_basic::{edit, take_apart};
use holm_data::SplitKind;
use holm_goal::{Call, Goal, Pattern, Progress};
use holm_logic::prelude::*;
use holm_refute::has_quantifier;
use holm_rewrite::{Options, Rule};

use crate::calls::{Ready, split_by};
use crate::search::Search;

/// The most rewrites in one call of the simplifier. Lemmas that loop end here.
const REWRITES: u64 = 3_000;
/// How often one goal is simplified in turn with other steps.
const MOST_ROUNDS: usize = 8;

/// Whether a hypothesis is named as `induction` names its own.
fn is_induction_hypothesis(name: &str) -> bool {
    name.starts_with("ih")
}

/// One step that takes the target or a hypothesis apart, if there is one.
fn take_step(env: &Env, goal: &Goal) -> Result<Option<Progress>> {
    if holm_basic::can_introduce(&goal.target) {
        return holm_basic::introduce(goal, &Pattern::Wildcard).map(Some);
    }
    for hypothesis in &goal.hypotheses {
        if matches!(hypothesis.claim.formula(), Formula::And(..) | Formula::Exists(_)) {
            return take_apart(goal, &hypothesis.name, &Pattern::Tuple(vec![Pattern::Wildcard; 2]))
                .map(Some);
        } else if holm_basic::solved_form(&hypothesis.claim)?.is_some()
            && !is_induction_hypothesis(&hypothesis.name)
        {
            return holm_basic::substitute(goal, &hypothesis.name).map(Some);
        }
    }
    match goal.target.formula() {
        Formula::And(..) => holm_basic::split(goal).map(Some),
        Formula::Eq(a, _) if a.ty().as_fun().is_some() => {
            holm_basic::ext(env, goal, &[Pattern::Wildcard])
        }
        _ => Ok(None),
    }
}

impl Search<'_> {
    /// Takes `goal` apart and simplifies it, with `extra` rules after those that are proved.
    pub(crate) fn simplify(&mut self, goal: &Goal, extra: &[Rule]) -> Result<Progress> {
        let rules = [&self.theory.rules[..], &self.lemmas.rules, extra].concat();
        self.simplify_from(goal, &rules, MOST_ROUNDS, true)
    }

    fn simplify_from(
        &mut self,
        goal: &Goal,
        rules: &[Rule],
        rounds: usize,
        is_new: bool,
    ) -> Result<Progress> {
        self.charge(20)?;
        if let Some(progress) = take_step(self.context.env, goal)? {
            return progress.then(|goal| self.simplify_from(goal, rules, rounds, true));
        } else if rounds == 0 || !is_new {
            return Ok(Progress::unchanged(goal.clone()));
        }
        let size: u64 = goal
            .claims()
            .iter()
            .chain([&goal.target])
            .map(|claim| u64::from(claim.size().min(2_000)))
            .sum();
        self.charge((goal.hypotheses.len() as u64 + 1) * (size * 2 + rules.len() as u64 * 6))?;
        let (context, mut used) = (self.context, Vec::new());
        let prover = |facts: &[Thm], claim: &Term| {
            if facts.is_empty() {
                return Ok(None);
            }
            let options =
                holm_smt::Options { steps: 10_000, quantifiers: false, ..Default::default() };
            Ok(
                match holm_smt::refute_facts(
                    &[facts, &[Thm::assume(&claim.not()?)?]].concat(),
                    &options,
                )? {
                    holm_smt::Outcome::Refuted(absurd) => Some(absurd.by_contradiction(claim)?),
                    holm_smt::Outcome::GaveUp(_) => None,
                },
            )
        };
        let options =
            Options { steps: REWRITES, rules, prover: Some(&prover), ..Options::default() };
        let mut outcome = Error::attempt(holm_rewrite::simplify_all(
            context.env,
            goal,
            &self.facts,
            options,
            &mut used,
        ))?;
        if outcome.is_none() {
            // Some facts loop. The definitions alone do not.
            self.charge(REWRITES * 10)?;
            let options = Options { rules: &self.theory.rules, steps: REWRITES * 10, ..options };
            outcome = Error::attempt(holm_rewrite::simplify_at(
                context.env,
                goal,
                &edit::everywhere(goal),
                &[],
                false,
                options,
                &mut used,
            ))?;
        }
        self.fired
            .extend(used.into_iter().filter(|name| !self.fired.contains(name)).collect::<Vec<_>>());
        match outcome.flatten() {
            Some(progress) => {
                progress.then(|goal| self.simplify_from(goal, rules, rounds - 1, false))
            }
            None => Ok(Progress::unchanged(goal.clone())),
        }
    }

    /// Splits on the first `if`, `match` or disjunctive hypothesis, or applies extensionality.
    pub(crate) fn split_branching(&mut self, goal: &Goal) -> Result<Option<Progress>> {
        let env = self.context.env;
        for claim in [goal.target.clone()].into_iter().chain(goal.claims()) {
            let is_closed =
                |part: &&Term| part.spine().1.first().is_some_and(|subject| subject.loose() == 0);
            let is_branching = |part: &&Term| {
                SplitKind::of(env, part).is_some_and(|kind| !matches!(kind, SplitKind::Let))
            };
            let mut subject = None;
            // The innermost subject is split first, since the outer one depends on it.
            while let Some(inner) =
                subject.unwrap_or(&claim).subterms().filter(is_closed).find(is_branching)
            {
                subject = Some(inner.spine().1[0]);
            }
            if let Some(subject) = subject.filter(|subject| {
                !goal
                    .hypotheses
                    .iter()
                    .any(|h| h.claim == **subject || h.claim.as_not() == Some(subject))
            }) {
                return self.split_on(goal, &Ready::Term(subject.clone()));
            }
        }
        if let Some(either) = goal.hypotheses.iter().find(|h| h.claim.as_or().is_some()) {
            return take_apart(
                goal,
                &either.name,
                &Pattern::Alternatives(vec![Pattern::Wildcard; 2]),
            )
            .map(Some);
        }
        match goal.target.formula() {
            Formula::Eq(p, _) if p.ty().is_bool() && has_quantifier(&goal.target) => {
                holm_basic::split(goal).map(Some)
            }
            Formula::Eq(..) => {
                Ok(Error::attempt(holm_basic::ext(env, goal, &[]))?.flatten().filter(|progress| {
                    // A record's rule gives equations between fields, which simplify back to this one.
                    progress.subgoals.iter().all(|next| next.variables.len() > goal.variables.len())
                }))
            }
            _ => Ok(None),
        }
    }

    /// Splits on a proposition, a value of a datatype, or the derivation of a hypothesis.
    pub(crate) fn split_on(&mut self, goal: &Goal, subject: &Ready) -> Result<Option<Progress>> {
        let label = match subject {
            Ready::Term(claim) if claim.ty().is_bool() => {
                return holm_basic::by_cases(goal, claim, &Pattern::Wildcard).map(Some);
            }
            Ready::Term(value) if value.as_var().is_none() => Some(goal.fresh_name("e")),
            _ => None,
        };
        split_by(
            "cases",
            self.context,
            goal,
            &Call { arguments: vec![subject.clone().into()], label, ..Call::default() },
        )
    }

    /// Rewrites a side of the target from right to left with an equation that induction gave.
    pub(crate) fn fertilize_backwards(&self, goal: &Goal) -> Result<Option<Progress>> {
        let Some((left, right)) = goal.target.as_eq() else { return Ok(None) };
        let (mut change, avoid) = (None, goal.terms());
        for hypothesis in goal.hypotheses.iter().filter(|h| is_induction_hypothesis(&h.name)) {
            let rules = Rule::of_theorem(&hypothesis.name, &Thm::assume(&hypothesis.claim)?)?;
            for rule in rules
                .iter()
                .filter(|rule| {
                    rule.conditions.is_empty() && !rule.right.is_true() && !rule.right.is_false()
                })
                .map(Rule::reversed)
            {
                let convert = &mut |part: &Term| {
                    let found = rule.matches(part).filter(|found| {
                        found.unsolved().next().is_none() && !rule.variables.contains(&rule.left)
                    });
                    found.map(|found| rule.instance(&found, part, &[])).transpose()
                };
                let current = conv::result(right, &change).clone();
                change = conv::then(change, edit::top_down(&current, &avoid, &|_| true, convert)?)?;
            }
        }
        let Some(change) = change.filter(|_| left != right) else { return Ok(None) };
        edit::change_at(goal, &None, conv::app(&goal.target, None, Some(change))?).map(Some)
    }
}
