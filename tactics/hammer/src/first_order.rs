//! The tactic `fol`.

use holm_goal::{Call, Context, Goal, Progress};
use holm_logic::prelude::*;
use holm_smt::Outcome;
use holm_solvers::Selection;

use crate::portfolio::{self, Plan};

/// The usual budget.
pub const STEPS: u64 = 20_000_000;

pub fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let (steps, solvers) = (call.number_option("steps")?.unwrap_or(STEPS), &Selection::of(context));
    by_plan(context, goal, call, Plan::first_order(steps, solvers))
}

/// Gives the provers of `plan` what `smt` would get: the facts at the goal's types, and those of its datatypes.
pub fn by_plan(context: &Context, goal: &Goal, call: &Call, plan: Plan) -> Result<Progress> {
    holm_smt::smt_with(context, goal, call, &|facts, _| {
        let claims = Vec::from_iter(facts.iter().map(|fact| fact.concl().clone()));
        let (theorem, _) = portfolio::refute(&claims, goal.hypotheses.len() + 1, plan)?;
        Ok(Outcome::Refuted(theorem).discharge(facts))
    })
}
