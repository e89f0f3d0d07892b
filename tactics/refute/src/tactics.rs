//! The tactics `refute` and `abduce`. Neither changes the goal.

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::prelude::*;

use crate::{Counterexample, Effort};

/// The tactic `refute`, with no external solver.
pub const REFUTE: Tactic = Tactic {
    name: "refute",
    syntax: "refute (steps := number)",
    help: "Looks for a counterexample, and fails with it if there is one. It tests small values \
               exhaustively, then random ones, and asks the built-in prover and the solvers for a model. \
               Values that it cannot check by evaluation are shown as a candidate. If it finds \
               none, the goal stays.",
    example: "theorem example (a b : nat) : a <= a + b by { refute (steps := 10000); arith }",
    run: |context, goal, call| {
        refute_with(context, goal, call, &|effort| crate::refute(context.env, goal, effort))
    },
};

/// The tactic `abduce`.
pub const ABDUCE: Tactic = Tactic {
    name: "abduce",
    syntax: "abduce",
    help: "Lists a few short hypotheses that would make the goal provable, the weakest first. Each \
               is proved to suffice, and is not known to contradict the others. The goal stays.",
    example: "theorem example (a b : nat) : a <= a + b by { abduce; arith }",
    run: abduce,
};

/// Runs `refute`, with `search` to look for the counterexample.
pub fn refute_with(
    context: &Context,
    goal: &Goal,
    call: &Call,
    search: &dyn Fn(Effort) -> Result<Option<Counterexample>>,
) -> Result<Progress> {
    let effort = call.number_option("steps")?.map_or(Effort::Thorough, Effort::Steps);
    match search(effort)? {
        Some(found) if found.checked => return Err(found.verdict("the goal")),
        Some(candidate) => context.remark(candidate.verdict("the goal")),
        None => context.remark(error!("`refute` found no counterexample")),
    }
    Ok(Progress::unchanged(goal.clone()))
}

fn abduce(context: &Context, goal: &Goal, _: &Call) -> Result<Progress> {
    let hypotheses = crate::abduce(context.env, goal)?;
    if hypotheses.is_empty() {
        context.remark(error!("`abduce` found no missing hypothesis"));
    }
    for hypothesis in hypotheses {
        context.remark(error!("the goal would follow from {}", hypothesis));
    }
    Ok(Progress::unchanged(goal.clone()))
}
