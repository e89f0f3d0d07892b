//! The tactic `smt`, with the run's solvers to help.

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::{Result, Term, Thm};
use holm_smt::{Options, Outcome};

use crate::{Selection, Solver, refute};

/// Takes the place of [`holm_smt::SMT`].
pub const SMT: Tactic = Tactic { run, ..holm_smt::SMT };

fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let named = context.settings.solvers.iter().filter_map(|name| Solver::named(name));
    let solvers = Selection(named.collect());
    holm_smt::smt_with(context, goal, call, &|facts, options| from_facts(facts, options, &solvers))
}

fn from_facts(facts: &[Thm], options: &Options, solvers: &Selection) -> Result<Outcome> {
    let claims: Vec<Term> = facts.iter().map(|fact| fact.concl().clone()).collect();
    Ok(refute(&claims, options, solvers)?.outcome.discharge(facts))
}
