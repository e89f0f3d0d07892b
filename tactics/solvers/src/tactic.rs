//! The tactic `smt`, with the run's solvers to help.

use std::cell::Cell;

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::{Result, Term, Thm};
use holm_refute::Effort;
use holm_smt::{GaveUp, Options, Outcome};

use crate::{Selection, Solver, refute};

/// The steps for a counterexample, once the built-in prover has found no contradiction.
const TEST_STEPS: u64 = 50_000;

/// Takes the place of [`holm_smt::SMT`].
pub const SMT: Tactic = Tactic { run, ..holm_smt::SMT };

fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let named = context.settings.solvers.iter().filter_map(|name| Solver::named(name));
    let solvers = Selection(named.collect());
    // No solver is waited for on a goal that is false.
    let is_false = Cell::new(false);
    let inspect = |_: &GaveUp| {
        let found = holm_refute::refute(context.env, goal, Effort::Steps(TEST_STEPS));
        is_false.set(found.is_ok_and(|found| found.is_some_and(|found| found.checked)));
        is_false.get()
    };
    holm_smt::smt_with(context, goal, call, &|facts, options| match solvers.0.is_empty() {
        true => from_facts(facts, options, &solvers),
        false => {
            let poll = |_| is_false.get();
            let options = Options { poll: Some(&poll), inspect: Some(&inspect), ..options.clone() };
            from_facts(facts, &options, &solvers)
        }
    })
}

fn from_facts(facts: &[Thm], options: &Options, solvers: &Selection) -> Result<Outcome> {
    let claims: Vec<Term> = facts.iter().map(|fact| fact.concl().clone()).collect();
    Ok(refute(&claims, options, solvers)?.outcome.discharge(facts))
}
