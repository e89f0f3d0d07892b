//! Finding the hypothesis that a goal lacks.
//!
//! A hypothesis that suffices is false in every counterexample. So each failed attempt at a proof
//! leaves a model that rules out many conjectures, and few need the prover at all.

use std::cell::RefCell;

use holm_formats::smtlib::{Problem, Semantics};
use holm_goal::Goal;
use holm_logic::number::Op;
use holm_logic::prelude::*;
use holm_smt::{GaveUp, Outcome, Reason};

use crate::claims::{self, contradiction, flatten, has_quantifier};
use crate::{ModelFinder, conjectures};

/// The prover's steps for one question, and for all together.
const ATTEMPT_STEPS: u64 = 60_000;
const ALL_STEPS: u64 = 3_000_000;
/// The prover's steps for comparing two conjectures.
const COMPARISON_STEPS: u64 = 20_000;
/// What setting up the prover counts as, for each formula.
const SETUP_STEPS: u64 = 100;
/// The conjectures up to this length are tried first, in the order of their relevance.
const SHORT: usize = 4;
/// How many sufficient hypotheses are compared, and how many are shown.
const MOST_FOUND: usize = 12;
const MOST_SHOWN: usize = 3;

/// How the variables start by which Boogie traces a path. They are no part of the program.
const BOOGIE_LABEL: &str = "%lbl%";

struct Abduction {
    /// All that may be assumed.
    known: Vec<Term>,
    /// Those of the hypotheses that have no quantifier.
    plain: Vec<Term>,
    quantified: Set<Term>,
    /// That the conclusion fails.
    denial: Term,
    finder: RefCell<ModelFinder>,
    /// What is left to try, the next last.
    conjectures: RefCell<Vec<Term>>,
    spent: u64,
}

/// A few short hypotheses, the weakest first, of which each is proved to make `goal` true.
pub fn abduce(env: &Env, goal: &Goal) -> Result<Vec<Term>> {
    let claims = claims::denial(goal)?;
    let lemmas = conjectures::lemmas(env, &claims)?;
    let background = claims::background(env, &[&lemmas[..], &claims].concat())?;
    let conditions: Vec<&Term> = lemmas.iter().flat_map(|lemma| lemma.strip_imp().0).collect();
    let conditions = conjectures::literals(conditions.into_iter())?;
    search([background, lemmas].concat(), &claims, conditions, ModelFinder::new(env, &claims)?)
}

/// Like [`abduce`], for an SMT-LIB problem whose last assertion denies its goal.
pub fn abduce_query(problem: &Problem) -> Result<Vec<Term>> {
    let semantics = &problem.semantics;
    // The same witnesses must serve the prover and the evaluator.
    let assertions = flatten(&semantics.assertions)?;
    let finder =
        ModelFinder::for_query(&Semantics { assertions: assertions.clone(), ..semantics.clone() })?;
    let constructors = semantics.datatypes.iter().flat_map(|datatype| &datatype.constructors);
    let constructors: Vec<Term> = constructors.map(|own| own.constructor.clone()).collect();
    let patterns = conjectures::patterns(&conjectures::by_relevance(&assertions), &constructors)?;
    search(problem.background(), &assertions, patterns, finder)
}

fn search(
    background: Vec<Term>,
    claims: &[Term],
    mut conjectures: Vec<Term>,
    finder: ModelFinder,
) -> Result<Vec<Term>> {
    let Some((denial, hypotheses)) = claims.split_last() else { return Ok(Vec::new()) };
    let relevant = conjectures::by_relevance(claims);
    conjectures.extend(conjectures::literals(relevant.iter().chain(claims.iter().rev()))?);
    conjectures.extend(conjectures::variants(&relevant)?);
    conjectures.extend(conjectures::comparisons(&relevant)?);
    let mut abduction = Abduction {
        known: [&background, hypotheses].concat(),
        plain: hypotheses.iter().filter(|claim| !has_quantifier(claim)).cloned().collect(),
        quantified: background
            .iter()
            .chain(hypotheses)
            .filter(|claim| has_quantifier(claim))
            .cloned()
            .collect(),
        denial: denial.clone(),
        finder: finder.into(),
        conjectures: conjectures.into(),
        spent: 0,
    };
    let variables = relevant.iter().flat_map(Term::free_vars).collect();
    let mut found = Vec::new();
    // What was found before time ran out still holds.
    match abduction.collect(&variables, &mut found).and_then(|()| abduction.weakest(&found)) {
        Err(error) if error.stop() == Some(interrupt::Stop::Timeout) => {
            Ok(found.into_iter().take(MOST_SHOWN).collect())
        }
        weakest => weakest,
    }
}

/// Whether `conjecture` is the conclusion over again.
fn restates(conjecture: &Term, denial: &Term) -> Result<bool> {
    let (conclusion, conjecture) = (conjectures::opposite(denial)?, conjecture.clone());
    let sides = |formula: &Term| {
        let (left, right) = formula.as_not().unwrap_or(formula).as_eq()?;
        Some((left.min(right).clone(), left.max(right).clone()))
    };
    Ok(conjecture == conclusion
        || sides(&conjecture).is_some_and(|own| sides(&conclusion) == Some(own)))
}

impl Abduction {
    fn collect(&mut self, variables: &Set<Term>, found: &mut Vec<Term>) -> Result<()> {
        // The atoms of the first failed search include the conditions of quantified hypotheses.
        let note = |gave_up: &GaveUp| {
            let is_own = |atom: &&Term| atom.free_vars().iter().all(|own| variables.contains(own));
            let atoms = gave_up.assignment.iter().rev().map(|(atom, _)| atom).filter(is_own);
            self.conjectures.borrow_mut().extend(conjectures::literals(atoms).unwrap_or_default());
            self.rule_out(gave_up);
        };
        let all = [&self.known[..], std::slice::from_ref(&self.denial)].concat();
        if let Outcome::Refuted(_) = claims::search(&all, 4 * ATTEMPT_STEPS, &note)? {
            return Ok(());
        }
        let (mut seen, mut conjectures) = (Set::default(), self.conjectures.take());
        let is_public = |term: &Term| {
            let names = term
                .subterms()
                .filter_map(|part| part.as_var().or(part.as_const().map(Const::name)));
            !names.into_iter().any(|name| {
                name.contains("._")
                    || name.starts_with(BOOGIE_LABEL)
                    || name.starts_with('|') && !name.starts_with("|is-")
            })
        };
        conjectures.retain(|own| {
            seen.insert(own.clone())
                && is_public(own)
                && !restates(own, &self.denial).unwrap_or(true)
        });
        conjectures.sort_by_cached_key(|own| {
            if own.spine().1.iter().all(|part| conjectures::length(part) == 1) {
                SHORT
            } else {
                conjectures::length(own).max(SHORT)
            }
        });
        conjectures.reverse();
        self.conjectures.replace(conjectures);
        self.postpone(all)?;
        while found.len() < MOST_FOUND && self.spent < ALL_STEPS {
            let Some(conjecture) = self.conjectures.get_mut().pop() else { break };
            if self.is_possible(&conjecture)?
                && self.suffices(&conjecture, ATTEMPT_STEPS)?
                && !self.rephrases(&conjecture)?
            {
                // A bound that need not be strict takes one more case, and so more steps.
                if let Some((number, Op::Lt, sides)) = number::as_operation::<2>(&conjecture) {
                    let lax = number.op(Op::Le).call(&sides)?;
                    let is_new = !found.contains(&lax) && !restates(&lax, &self.denial)?;
                    if is_new
                        && found.len() < MOST_SHOWN
                        && self.suffices(&lax, 5 * ATTEMPT_STEPS)?
                        && !self.rephrases(&lax)?
                    {
                        found.push(lax);
                    }
                }
                found.push(conjecture);
            }
        }
        Ok(())
    }

    /// Drops the conjectures that hold in the counterexample that `gave_up` suggests.
    fn rule_out(&self, gave_up: &GaveUp) {
        let mut finder = self.finder.borrow_mut();
        if finder.suppose(gave_up) {
            self.conjectures
                .borrow_mut()
                .retain(|conjecture| finder.truth(conjecture) != Some(true));
        }
    }

    /// Puts off the conjectures that hold in a model of the plain ones of `claims`. That is only a
    /// guide, for when the prover finds no model of them all.
    fn postpone(&self, mut claims: Vec<Term>) -> Result<()> {
        claims.retain(|claim| !self.quantified.contains(claim));
        let reorder = |gave_up: &GaveUp| {
            let mut finder = self.finder.borrow_mut();
            if finder.suppose(gave_up) {
                self.conjectures
                    .borrow_mut()
                    .sort_by_cached_key(|own| finder.truth(own) != Some(true));
            }
        };
        Error::attempt(claims::search(&claims, ATTEMPT_STEPS, &reorder)).map(drop)
    }

    /// Whether the plain hypotheses leave room for `conjecture`.
    fn is_possible(&mut self, conjecture: &Term) -> Result<bool> {
        self.spent += SETUP_STEPS * (1 + self.plain.len() as u64);
        let all = [&self.plain[..], std::slice::from_ref(conjecture)].concat();
        Ok(contradiction(&all, COMPARISON_STEPS)?.is_none())
    }

    fn suffices(&mut self, conjecture: &Term, steps: u64) -> Result<bool> {
        let all = [&self.known[..], &[conjecture.clone(), self.denial.clone()]].concat();
        let setup = SETUP_STEPS * all.len() as u64;
        let outcome =
            Error::attempt(claims::search(&all, steps, &|gave_up| self.rule_out(gave_up)))?;
        self.spent += setup;
        match outcome {
            Some(Outcome::Refuted(theorem)) => {
                holm_logic::axioms::require_proved(&theorem, &all, &connective::falsity())?;
                Ok(theorem.has_hyp(&self.denial) && theorem.has_hyp(conjecture))
            }
            Some(Outcome::GaveUp(gave_up)) => {
                self.spent += gave_up.steps;
                if gave_up.reason == Reason::Budget {
                    self.postpone(all)?;
                }
                Ok(false)
            }
            None => Ok(false),
        }
    }

    fn implies(&self, stronger: &Term, weaker: &Term) -> Result<bool> {
        let all = [&self.plain[..], &[stronger.clone(), weaker.not()?]].concat();
        Ok(contradiction(&all, COMPARISON_STEPS)?.is_some())
    }

    /// Whether a sufficient conjecture is just the conclusion in other words, and no fewer.
    fn rephrases(&self, conjecture: &Term) -> Result<bool> {
        let conclusion = conjectures::opposite(&self.denial)?;
        let is_as_long = conjectures::length(conjecture) >= conjectures::length(&conclusion)
            && conclusion.free_vars().iter().all(|variable| conjecture.has_free(variable));
        Ok(is_as_long && self.implies(&conclusion, conjecture)?)
    }

    /// The weakest of `found`, and then those that are shorter than a weaker one. None is
    /// contradictory.
    fn weakest(&self, found: &[Term]) -> Result<Vec<Term>> {
        let mut found = found.to_vec();
        let is_piece = |own: &Term| self.denial.subterms().any(|part| part == own);
        found.sort_by_key(|own| (is_piece(own), conjectures::length(own), own.as_eq().is_some()));
        let (mut weakest, mut shorter) = (Vec::<Term>::new(), Vec::new());
        'found: for conjecture in found {
            let (mut kept, mut stronger) = (Vec::new(), Vec::new());
            for other in &weakest {
                if self.implies(&conjecture, other)? {
                    continue 'found;
                }
                match self.implies(other, &conjecture)? {
                    false => kept.push(other.clone()),
                    true if conjectures::length(other) < conjectures::length(&conjecture) => {
                        stronger.push(other.clone())
                    }
                    true => {}
                }
            }
            shorter.splice(..0, stronger);
            weakest = [kept, vec![conjecture]].concat();
        }
        // Of those that cannot be compared, an equation says the most.
        weakest.sort_by_key(|own| own.as_eq().is_some());
        let mut shown = Vec::new();
        for conjecture in weakest.into_iter().chain(shorter) {
            let all = [&self.known[..], std::slice::from_ref(&conjecture)].concat();
            if shown.len() < MOST_SHOWN && contradiction(&all, ATTEMPT_STEPS)?.is_none() {
                shown.push(conjecture);
            }
        }
        Ok(shown)
    }
}
