//! The verdict on a TPTP problem: the portfolio's proof, or a finite model found in its pauses.

use holm_formats::smtlib::{self, Semantics};
use holm_hammer::portfolio::{self, Plan};
use holm_logic::prelude::*;
use holm_tptp::Problem;

use super::hunt::Hunt;
use super::{Evidence, Prover};
use crate::batch::Outcome;

/// The steps of tests once the provers have given up.
const LAST_STEPS: u64 = 2_000_000;

/// Whether a model of the hypotheses is a model of the problem. The reader leaves some of
/// arithmetic open, and takes the numbers of an untyped formula for constants like any others.
fn is_exact(problem: &Problem) -> bool {
    let is_ordinary =
        |name: &str| name.starts_with(|c: char| c.is_ascii_lowercase() || "'\"".contains(c));
    let mut symbols = problem.hypotheses.iter().flat_map(Term::free_vars);
    !problem.has_arithmetic && symbols.all(|own| own.as_var().is_some_and(|name| is_ordinary(name)))
}

impl Prover {
    pub fn decide_first_order(&self, problem: Problem) -> Outcome {
        let semantics = match is_exact(&problem) {
            true => Semantics::exact(problem.hypotheses.clone()),
            false => Semantics::default(),
        };
        let Problem { hypotheses, goals, has_arithmetic, .. } = problem;
        let modelled = smtlib::Problem { semantics, ..Default::default() };
        let problem = smtlib::Problem { hypotheses, ..Default::default() };
        let search = || {
            let hunt = Hunt::new(&modelled, &self.solvers, false);
            let plan = Plan {
                steps: self.steps(),
                solvers: &self.solvers,
                uses_smt: true,
                has_arithmetic,
                is_called_off: &|steps| hunt.poll(steps),
            };
            match portfolio::refute(&problem.hypotheses, goals, plan) {
                Ok((theorem, by)) => {
                    problem.check(&theorem)?;
                    Ok((Outcome::proved(by), Evidence::Refutation(theorem)))
                }
                Err(error) => hunt.last_resort(LAST_STEPS.min(self.steps())).ok_or(error),
            }
        };
        self.decide_by(&problem, &search).0
    }
}
