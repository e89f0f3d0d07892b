//! A goal as the claims that a counterexample makes true, and the prover's view of them.

use holm_goal::Goal;
use holm_logic::prelude::*;
use holm_smt::{GaveUp, Options, Outcome};

use crate::evaluate::definition;

constants! { pub TRIGGER = "trigger"; }

/// The most definitions that the prover is told.
const MOST_DEFINITIONS: usize = 30;

/// The names of variables that are in use, each with how many others have been made from it.
struct Names(Map<Name, usize>);

impl Names {
    fn of(formulas: &[Term]) -> Names {
        let variables = formulas.iter().flat_map(Term::free_vars);
        Names(variables.filter_map(|own| Some((own.as_var()?.clone(), 0))).collect())
    }

    fn fresh(&mut self, base: &Name) -> Name {
        let mut name = base.clone();
        while self.0.contains_key(&name) {
            let count = self.0.entry(base.clone()).or_default();
            *count += 1;
            name = format!("{base}{count}").as_str().into();
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

/// Claims that can all hold just if `formulas` can: conjunctions are taken apart, and outermost
/// existential claims get new variables. The order is kept.
pub fn flatten(formulas: &[Term]) -> Result<Vec<Term>> {
    let (mut claims, mut seen, mut names) = (Vec::new(), Set::default(), None);
    let mut pending: Vec<_> =
        formulas.iter().rev().map(|formula| (formula.clone(), true)).collect();
    while let Some((formula, holds)) = pending.pop() {
        interrupt::check()?;
        if !seen.insert((formula.clone(), holds)) {
            continue;
        }
        match (formula.formula(), holds) {
            (Formula::Not(p), _) => pending.push((p.clone(), !holds)),
            (Formula::And(p, q), true) | (Formula::Or(p, q), false) => {
                pending.extend([(q.clone(), holds), (p.clone(), holds)])
            }
            (Formula::Imp(p, q), false) => pending.extend([(q.clone(), false), (p.clone(), true)]),
            (Formula::Exists(predicate), true) | (Formula::Forall(predicate), false)
                if let Some((name, ty, _)) = predicate.as_abs() =>
            {
                let witness =
                    Term::var(names.get_or_insert_with(|| Names::of(formulas)).fresh(name), ty);
                pending.push((predicate.beta_apply(&witness)?, holds));
            }
            _ => match TRIGGER.matches(&formula) {
                Some([_, body]) => pending.push((body.clone(), holds)),
                None => claims.push(if holds { formula } else { formula.not()? }),
            },
        }
    }
    Ok(claims)
}

/// The hypotheses of `goal`, and then that its target fails.
pub fn denial(goal: &Goal) -> Result<Vec<Term>> {
    flatten(&[goal.claims(), vec![goal.target.not()?]].concat())
}

/// Whether `forall` or `exists` occurs in `formula`.
pub fn has_quantifier(formula: &Term) -> bool {
    formula.subterms().any(|part| part.as_forall().or(part.as_exists()).is_some())
}

/// What the prover should know of the datatypes in `claims`, and of the definitions behind them.
/// It is not told the library's recursive ones, which would keep it from ever finishing.
pub fn background(env: &Env, claims: &[Term]) -> Result<Vec<Term>> {
    let (mut known, mut seen) = (claims.to_vec(), Set::default());
    for next in 0.. {
        let Some(formula) = known.get(next).cloned() else { break };
        for head in formula.subterms().filter(|part| part.as_const().is_some()) {
            let entry = head.as_const().and_then(|constant| env.constant_entry(constant));
            if entry.is_some_and(|entry| !entry.in_library())
                && seen.len() < MOST_DEFINITIONS
                && seen.insert(head.clone())
                && let Some(function) = definition(env, head)
            {
                let (parameters, body) = function.strip_abs(&[])?;
                known.push(connective::forall(
                    &parameters,
                    &head.apply(&parameters)?.equals(&body)?,
                )?);
            }
        }
    }
    let facts = holm_smt::background_of(env, &Goal::new(&[], connective::conjunction(&known)?))?;
    let facts = facts.iter().filter(|fact| holm_logic::axioms::assumptions(fact).is_empty());
    Ok(facts.map(|fact| fact.concl().clone()).chain(known.split_off(claims.len())).collect())
}

/// Runs the prover until it refutes `claims`, runs out of `steps`, or first finds an assignment
/// that it cannot refute, which it hands to `inspect`.
pub fn search(claims: &[Term], steps: u64, inspect: &dyn Fn(&GaveUp)) -> Result<Outcome> {
    let inspect = |gave_up: &GaveUp| {
        inspect(gave_up);
        true
    };
    let options =
        Options { steps, higher_order: true, inspect: Some(&inspect), ..Options::default() };
    holm_smt::refute(claims, &options)
}

/// The kernel's theorem that `claims` cannot all hold, if one is found in `steps`.
pub fn contradiction(claims: &[Term], steps: u64) -> Result<Option<Thm>> {
    let Some(Outcome::Refuted(theorem)) = Error::attempt(search(claims, steps, &|_| ()))? else {
        return Ok(None);
    };
    holm_logic::axioms::require_proved(&theorem, claims, &connective::falsity())?;
    Ok(Some(theorem))
}
