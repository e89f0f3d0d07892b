//! The tactic `auto`: simplification, case splits, `smt`, and induction that finds its lemmas.
//!
//! The search ([`search`]) is steered by tests on small values, which an evaluator runs without
//! the kernel. A test never proves anything: it only says which conjectures are worth a proof.

mod calls;
mod explain;
mod explore;
mod generalize;
mod induction;
mod lemmas;
mod order;
mod provers;
mod search;
mod simplify;
mod theory;

use holm_goal::{Call, Context, Given, Goal, Progress, Tactic};
use holm_logic::prelude::*;

pub use crate::calls::with_facts;
use crate::search::Search;

/// The usual budget. A million steps take about a second.
pub const STEPS: u64 = 4_000_000;

/// The tactics of this crate.
pub const TACTICS: &[Tactic] = &[
    Tactic {
        name: "auto",
        syntax: "auto [fact, fact] | auto (steps := 4000000)",
        help: "Closes the goal by whatever it takes, or fails and shows where it got stuck. It needs no external solver.\n\n\
               - It simplifies, unfolds your own definitions, and uses the hypotheses and the given facts.\n\
               - It splits on `if` and `match`, applies extensionality and the rules of inductive predicates, and calls `smt`.\n\
               - It does induction: on a variable, by a function's own rule, or on a derivation.\n\
               - It finds lemmas, by generalising the goals that it is stuck on and by comparing small terms. \
               It tests them on small values first, and proves those that it uses.",
        example: "def onto (xs acc : list 'a) : list 'a :=\n  match xs with | [] => acc | x :: rest => onto rest (x :: acc) end\n\
                  theorem example (xs : list 'a) : onto xs [] = reverse xs by auto",
        run: |context, goal, call| run(context, goal, call, false),
    },
    Tactic {
        name: "auto?",
        syntax: "auto? [fact, fact] | auto? (steps := 4000000)",
        help: "Runs `auto`, and prints a more explicit proof, with the lemmas and the inductions that it found.",
        example: "def double (n : nat) : nat := if n = 0 then 0 else double (n - 1) + 2\n\
                  theorem example (n : nat) : double n = 2 * n by auto?",
        run: |context, goal, call| run(context, goal, call, true),
    },
];

/// The theorem of `goal`, from its hypotheses and `facts`, found within `steps`.
pub fn auto(context: &Context, goal: &Goal, facts: &[Given], steps: u64) -> Result<Thm> {
    Search::new(context, goal, facts, steps)?.run(goal)
}

fn run(context: &Context, goal: &Goal, call: &Call, explains: bool) -> Result<Progress> {
    let (facts, steps) =
        (call.facts(context, goal)?, call.number_option("steps")?.unwrap_or(STEPS));
    let mut search = Search::new(context, goal, &facts, steps)?;
    let theorem = search.run(goal)?;
    if search.spent > steps / 4 * 3 {
        let advice =
            format!("`auto (steps := {})` leaves room for changes", steps.saturating_mul(2));
        context.remark(error!("`auto` used {} of its {steps} steps; {advice}", search.spent));
    }
    if explains {
        context.remark(search.explain(goal)?);
    }
    Ok(Progress::done(theorem))
}
