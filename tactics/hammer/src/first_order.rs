//! The tactic `fol`.

use holm_goal::{Call, Context, Goal, Progress};
use holm_logic::prelude::*;
use holm_smt::Outcome;
use holm_solvers::{Selection, Solver};

use crate::portfolio::{self, Plan};

/// The usual budget.
pub const STEPS: u64 = 20_000_000;

/// The external solvers that tactics may start.
pub fn solvers(context: &Context) -> Selection {
    Selection(context.settings.solvers.iter().filter_map(|name| Solver::named(name)).collect())
}

pub fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let (steps, solvers) = (call.number_option("steps")?.unwrap_or(STEPS), &solvers(context));
    by_plan(context, goal, call, Plan { steps, solvers, uses_smt: false, has_arithmetic: false })
}

/// Gives the provers of `plan` what `smt` would get: the facts at the goal's types, and those of its datatypes.
pub fn by_plan(context: &Context, goal: &Goal, call: &Call, plan: Plan) -> Result<Progress> {
    holm_smt::smt_with(context, goal, call, &|facts, _| {
        let claims = Vec::from_iter(facts.iter().map(|fact| fact.concl().clone()));
        let (theorem, _) = portfolio::refute(&claims, goal.hypotheses.len() + 1, plan)?;
        Ok(Outcome::Refuted(theorem).discharge(facts))
    })
}
