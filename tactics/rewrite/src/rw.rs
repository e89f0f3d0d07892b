//! `rw` and `unfold`: rewriting one step at a time, where the user says.

use holm_basic::edit::{self, Place};
use holm_goal::{Call, Context, Given, Goal, Progress, Tactic};
use holm_logic::conv::Change;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use crate::rule::Rule;

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "rw",
        syntax: "rw [fact, <- fact] at h | rw (occurrence := 2) [fact]",
        help: "Rewrites with each equation in turn, from right to left after `<-`. It finds the first \
               instance of the left side and replaces every occurrence of that instance; with \
               `occurrence` it replaces only the n-th match. It looks under binders if nothing outside \
               them matches. Conditions that are not hypotheses become goals after the main one. \
               A fact `p` rewrites `p` to `true`, and `~p` rewrites it to `false`. A goal that has \
               become reflexive is closed.",
        example: "theorem example (f : nat -> nat) (a b : nat) : a = b -> f a = f b by { intro h; rw [h] }",
        run: rw,
    },
    Tactic {
        name: "unfold",
        syntax: "unfold f g at h",
        help: "Replaces each use of these definitions by its body, once.",
        example: "def double (n : nat) : nat := n + n\ntheorem example (a : nat) : double a = a + a by { unfold double; rfl }",
        run: unfold,
    },
];

/// A change, and the conditions that it assumes.
type Rewrite = (Thm, Vec<Term>);

fn rw(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let (places, occurrence) = (edit::places(goal, call)?, call.number_option("occurrence")?);
    if call.list().is_empty() {
        fail!("`rw` needs a fact, as in `rw [h]`");
    }
    let (mut progress, mut conditions) = (Progress::unchanged(goal.clone()), Vec::new());
    for written in call.list() {
        let (current, mut changed) = (progress.subgoals[0].clone(), false);
        let facts = written.facts(context, &current)?;
        let rules = facts.iter().map(Rule::of).collect::<Result<Vec<_>>>()?.concat();
        let is_anywhere = call.at.as_ref().is_some_and(|at| at.everywhere);
        for place in &places {
            let claim = edit::claim_at(&current, place)?;
            if is_anywhere
                && facts.iter().any(|given| given.theorem.concludes(claim))
                && place.is_some()
            {
                continue;
            }
            let rewriter = Rewriter { goal: &current, rules: &rules };
            let outcome = match occurrence {
                Some(number) => rewriter.nth(claim, number),
                None => rewriter.first(claim),
            };
            match outcome.map_err(|error| error.at(written.span()))? {
                Some((equation, assumed)) => {
                    progress = progress
                        .then(|goal| edit::change_at(goal, place, Some(equation.clone())))?;
                    conditions.extend(assumed);
                    changed = true;
                }
                None if is_anywhere => {}
                None => return Err(no_instance(&rules, claim, occurrence).at(written.span())),
            }
        }
        if !changed {
            return Err(no_instance(&rules, &current.target, occurrence).at(written.span()));
        }
    }
    if places.contains(&None)
        && let Some(theorem) = holm_basic::reflexive(context.env, &progress.subgoals[0].target)?
    {
        progress = progress.then(|_| Ok(Progress::done(theorem.clone())))?;
    }
    let mut seen = Set::default();
    conditions.retain(|condition| seen.insert(condition.clone()));
    holm_basic::with_side_goals(goal, progress, &conditions)
}

fn no_instance(rules: &[Rule], claim: &Term, occurrence: Option<u64>) -> Error {
    let Some(rule) = rules.first() else { return error!("there is no equation to rewrite with") };
    let error = match occurrence {
        Some(number) => error!("{} has no occurrence number {number} in {}", rule.left, claim),
        None => error!("{} has no instance in {}", rule.left, claim),
    };
    let occurs = |rule: &Rule| {
        !rule.variables.contains(&rule.right)
            && claim.subterms().any(|part| rule.reversed().matches(part).is_some())
    };
    match rules.iter().find(|rule| occurs(rule)) {
        Some(rule) => error
            .note(error!("the other side, {}, has one: `<-` turns an equation round", rule.right)),
        None => error,
    }
}

struct Rewriter<'a> {
    goal: &'a Goal,
    rules: &'a [Rule],
}

/// The search for one occurrence.
#[derive(Default)]
struct Countdown {
    /// The matches up to the one that is wanted, that one included.
    left: u64,
    /// How many matches there are in each term that the search has passed.
    passed: Map<Term, u64>,
    /// What the rewrite assumes.
    conditions: Vec<Term>,
}

fn is_numeral(term: &Term) -> bool {
    number::as_numeral(term).is_some()
}

impl Rewriter<'_> {
    /// Rewrites the first instance. Numerals are atoms, unless nothing else matches.
    fn first(&self, claim: &Term) -> Result<Option<Rewrite>> {
        let mut failure = None;
        let (mut pending, mut seen) = (vec![claim], Set::default());
        while let Some(part) = pending.pop() {
            if !seen.insert(part) {
                continue;
            }
            interrupt::check()?;
            if let Some((equation, conditions)) = self.attempt(part, false, &mut failure)? {
                let avoid = [equation.hyps(), std::slice::from_ref(part)].concat();
                let convert = &mut |other: &Term| Ok((other == part).then(|| equation.clone()));
                let change = edit::top_down(
                    claim,
                    &avoid,
                    &|other| other.depth() > part.depth() && !is_numeral(other),
                    convert,
                )?;
                return Ok(edit::reduced(change)?.map(|equation| (equation, conditions)));
            }
            match part.kind() {
                Kind::App(f, x) if !is_numeral(part) => pending.extend([x, f]),
                Kind::Abs(_, body) => pending.push(body),
                _ => {}
            }
        }
        let outcome = self.everywhere(claim, false, &mut failure)?;
        let outcome =
            if outcome.is_some() { outcome } else { self.everywhere(claim, true, &mut failure)? };
        if outcome.is_none() {
            // A function that is not applied to all its arguments still unfolds.
            let shorter = self
                .rules
                .iter()
                .filter(|rule| is_definition(rule))
                .map(Rule::without_last_argument);
            let rules: Vec<Rule> =
                shorter.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            if !rules.is_empty() && failure.is_none() {
                return Rewriter { goal: self.goal, rules: &rules }.first(claim);
            }
            return failure.map_or(Ok(None), Err);
        }
        Ok(outcome)
    }

    /// Rewrites every outermost instance, under binders too.
    fn everywhere(
        &self,
        claim: &Term,
        in_numerals: bool,
        failure: &mut Option<Error>,
    ) -> Result<Option<Rewrite>> {
        let (avoid, mut conditions) = (self.goal.terms(), Vec::new());
        let change =
            edit::top_down(claim, &avoid, &|part| in_numerals || !is_numeral(part), &mut |part| {
                let Some((equation, assumed)) = self.attempt(part, in_numerals, failure)? else {
                    return Ok(None);
                };
                conditions.extend(assumed);
                Ok(Some(equation))
            })?;
        Ok(edit::reduced(change)?.map(|equation| (equation, conditions)))
    }

    /// Rewrites only the match of this number, counting from 1, from the left and from outside in.
    fn nth(&self, claim: &Term, number: u64) -> Result<Option<Rewrite>> {
        let mut count = Countdown { left: number, ..Countdown::default() };
        let change = self.count_down(claim, &mut count)?;
        Ok(edit::reduced(change)?.map(|equation| (equation, count.conditions)))
    }

    fn count_down(&self, term: &Term, count: &mut Countdown) -> Result<Change> {
        interrupt::check()?;
        let before = count.left;
        if before == 0 {
            return Ok(None);
        } else if let Some(inside) = count.passed.get(term).filter(|&&inside| inside < before) {
            count.left -= inside;
            return Ok(None);
        }
        if let Some((equation, assumed)) = self.attempt(term, false, &mut None)? {
            count.left -= 1;
            if count.left == 0 {
                count.conditions = assumed;
                return Ok(Some(equation));
            }
        }
        let mut visit = |part: &Term| self.count_down(part, count);
        let change = match term.kind() {
            Kind::App(f, x) if !is_numeral(term) => conv::app(term, visit(f)?, visit(x)?)?,
            Kind::Abs(..) => conv::under_binder(term, &self.goal.terms(), |_, body| visit(body))?,
            _ => None,
        };
        count.passed.insert(term.clone(), before - count.left);
        Ok(change)
    }

    /// Rewrites `term` at its top. `failure` learns why a match could not be used.
    fn attempt(
        &self,
        term: &Term,
        in_numerals: bool,
        failure: &mut Option<Error>,
    ) -> Result<Option<Rewrite>> {
        if term.loose() > 0 {
            return Ok(None);
        }
        for rule in self.rules {
            if !in_numerals
                && is_numeral(term)
                && rule.left.as_app().is_some()
                && rule.left != *term
            {
                continue;
            }
            let Some(mut found) = rule.matches(term) else { continue };
            self.consult_hypotheses(rule, &mut found);
            let mut parts = rule.conditions.iter().chain([&rule.right]);
            if let Some(variable) = parts.find_map(|part| Rule::open_variable(&found, part)) {
                let advice = error!("give it as an argument of `{}`", rule.name);
                failure.get_or_insert(
                    error!("{} matches, but does not fix {}", term, variable).note(advice),
                );
                continue;
            }
            let conditions = rule
                .conditions
                .iter()
                .map(|condition| found.term(condition))
                .collect::<Result<Vec<_>>>()?;
            let is_bound = |variable: &Term| {
                !self.goal.variables.contains(variable)
                    && !self.goal.terms().iter().any(|t| t.has_free(variable))
            };
            if let Some(condition) =
                conditions.iter().find(|condition| condition.find_free(!0, is_bound).is_some())
            {
                failure.get_or_insert(error!(
                    "{} matches, but the condition {} speaks of a bound variable",
                    term, condition
                ));
                continue;
            }
            let proofs = conditions.iter().map(Thm::assume).collect::<Result<Vec<_>, _>>()?;
            let open = conditions
                .into_iter()
                .filter(|condition| self.goal.hypotheses.iter().all(|h| h.claim != *condition));
            return Ok(Some((rule.instance(&found, term, &proofs)?, open.collect())));
        }
        Ok(None)
    }

    /// Fixes variables that only the conditions have, by matching those with hypotheses.
    fn consult_hypotheses<'r>(&self, rule: &'r Rule, found: &mut Match<'r>) {
        for condition in &rule.conditions {
            if Rule::open_variable(found, condition).is_some() {
                let extended = |claim: &Term| {
                    let mut trial = found.clone();
                    trial.extend(condition, claim).then_some(trial)
                };
                if let Some(better) =
                    self.goal.hypotheses.iter().rev().find_map(|h| extended(&h.claim))
                {
                    *found = better;
                }
            }
        }
    }
}

/// Whether the rule is the equation of the constant that it is named after.
pub(crate) fn is_definition(rule: &Rule) -> bool {
    rule.left.head().as_const().is_some_and(|constant| *constant.name() == rule.name)
}

fn unfold(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let places = edit::places(goal, call)?;
    let mut progress = Progress::unchanged(goal.clone());
    if call.list().is_empty() {
        fail!("`unfold` needs the name of a definition");
    }
    for written in call.list().iter().flat_map(|argument| argument.words()) {
        let facts = written.facts(context, goal)?;
        let mut changed = false;
        for place in &places {
            progress = progress.then(|goal| {
                let change = unfold_at(goal, place, &facts)?;
                changed |= change.is_some();
                edit::change_at(goal, place, change)
            })?;
        }
        if !changed {
            return Err(error!(
                "there is no `{}` to unfold",
                written.as_name().unwrap_or("such term")
            )
            .at(written.span()));
        }
    }
    Ok(progress)
}

fn unfold_at(goal: &Goal, place: &Place, facts: &[Given]) -> Result<Change> {
    let mut rules = facts.iter().map(Rule::of).collect::<Result<Vec<_>>>()?.concat();
    rules.retain(|rule| rule.conditions.is_empty());
    let mut index = 0;
    while let Some(rule) = rules.get(index) {
        rules.extend(if is_definition(rule) { rule.without_last_argument()? } else { None });
        index += 1;
    }
    let avoid = goal.terms();
    edit::reduced(unfold_once(edit::claim_at(goal, place)?, &rules, &avoid, &mut Map::default())?)
}

/// Unfolds the outermost uses, after the uses in their arguments.
fn unfold_once(
    term: &Term,
    rules: &[Rule],
    avoid: &[Term],
    known: &mut Map<Term, Change>,
) -> Result<Change> {
    if let Some(change) = known.get(term) {
        return Ok(change.clone());
    }
    let change = edit::top_down(term, avoid, &|part| !is_numeral(part), &mut |part| {
        let Some(rule) = rules.iter().find(|rule| rule.matches(part).is_some()) else {
            return Ok(None);
        };
        let inside =
            conv::arguments(part, &mut |argument| unfold_once(argument, rules, avoid, known))?;
        let inner = conv::result(part, &inside).clone();
        let top =
            rule.matches(&inner).map(|found| rule.instance(&found, &inner, &[])).transpose()?;
        conv::then(inside, top)
    })?;
    known.insert(term.clone(), change.clone());
    Ok(change)
}
