//! Finding the hypothesis that a goal lacks.
//!
//! A hypothesis that suffices closes every branch on which the goal fails. So each failed attempt
//! at a proof leaves a branch that rules out most conjectures cheaply, and few need a search.

mod branch;
mod conjectures;
mod premises;
mod question;
mod residues;
mod search;

use holm_formats::smtlib::Problem;
use holm_goal::Goal;
use holm_logic::prelude::*;
use holm_smt::Options;

use crate::claims;
use question::Question;

/// The prover's steps for a goal of the proof language.
const STEPS: u64 = 3_000_000;
/// With fewer steps than this for each subterm, a search would spend them all on setting up.
const STEPS_PER_PART: u64 = 10;

/// A few short hypotheses, the weakest first, of which each is proved to make `goal` true.
pub fn abduce(env: &Env, goal: &Goal) -> Result<Vec<Term>> {
    let Some(mut question) = Question::new(&goal.claims(), &goal.target)? else {
        return Ok(Vec::new());
    };
    let claims = question.claims()?;
    let lemmas = conjectures::lemmas(env, &claims)?;
    question.hints = conjectures::literals(lemmas.iter().flat_map(|lemma| lemma.strip_imp().0))?;
    question.hints.extend(conjectures::of_collections(env, &question.terms)?);
    question.hints.extend(conjectures::exact_divisions(&question.terms)?);
    question.background =
        [claims::background(env, &[&lemmas[..], &claims, &question.hints].concat())?, lemmas]
            .concat();
    question.testbed = Some(env.clone());
    search::suggest(&question, &Options { steps: STEPS, higher_order: true, ..Options::default() })
}

/// Like [`abduce`], for an SMT-LIB problem whose last assertion denies its goal, in about `steps`.
pub fn abduce_query(problem: &Problem, steps: u64) -> Result<Vec<Term>> {
    let mut parts = problem.hypotheses.iter().flat_map(Term::subterms);
    if parts.nth((steps / STEPS_PER_PART) as usize).is_some() {
        return Ok(Vec::new());
    }
    let Some((denial, hypotheses)) = problem.semantics.assertions.split_last() else {
        return Ok(Vec::new());
    };
    let Some(mut question) = Question::new(hypotheses, &conjectures::opposite(denial)?)? else {
        return Ok(Vec::new());
    };
    let constructors = problem.datatypes.iter().flat_map(|datatype| &datatype.constructors);
    let constructors: Vec<Term> = constructors.map(|own| own.constructor.clone()).collect();
    question.hints = conjectures::patterns(&question.terms, &constructors)?;
    question.background = problem.background();
    let keeps_to_triggers = problem.has_binding_patterns;
    search::suggest(&question, &Options { steps, keeps_to_triggers, ..Options::default() })
}
