//! The tactics `bv_decide` and `ring`.

use holm_goal::{Call, Context, Goal, Location, Progress, Tactic};
use holm_logic::prelude::*;

use crate::vocabulary::{is_word, width};
use crate::{Outcome, Solver, ring_equal};

/// The tactic `bv_decide`.
pub const BV_DECIDE: Tactic = Tactic {
    name: "bv_decide",
    syntax: "bv_decide (steps := number) [definition, definition]",
    help: "Decides a goal about words of fixed widths, or of propositional logic, from its \
           hypotheses. It builds a circuit, has a SAT solver search it, and checks the solver's \
           proof in the kernel. If the goal is false, it shows a counterexample. It first unfolds \
           the definitions that are named.",
    example: "theorem lowest_bit (x : word 32) : x &&& (x - 1) = x - (x &&& -x) by bv_decide",
    run: bv_decide,
};

/// The tactic `ring`, for words too.
pub const RING: Tactic = Tactic {
    run: |context, goal, call| match goal.target.as_eq().filter(|sides| is_word(sides.0.ty())) {
        Some((left, right)) => ring_equal(left, right).map(Progress::done),
        None => (holm_arith::RING.run)(context, goal, call),
    },
    ..holm_arith::RING
};

const DEFAULT_STEPS: u64 = 100_000_000;
/// The most values that a failure lists.
const LISTED: usize = 24;

fn bv_decide(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let steps = call.number_option("steps")?.unwrap_or(DEFAULT_STEPS);
    let decide = |goal: &Goal| prove(&goal.claims(), &goal.target, steps).map(Progress::done);
    if call.list().is_empty() {
        return decide(goal);
    }
    let at = Some(Location { everywhere: true, ..Location::default() });
    let unfold = Call { only: true, arguments: call.arguments.clone(), at, ..Call::default() };
    context.run("simp", goal, &unfold)?.then(decide)
}

fn prove(hypotheses: &[Term], target: &Term, steps: u64) -> Result<Thm> {
    if target.as_forall().is_some_and(|predicate| predicate.as_abs().is_some()) {
        let (variables, body) = target.strip_forall(hypotheses)?;
        return prove(hypotheses, &body, steps)?.generalize_all(&variables);
    }
    if let (premises @ [_, ..], conclusion) = (&target.strip_imp().0[..], target.strip_imp().1) {
        let assumed = hypotheses.iter().chain(premises.iter().copied()).cloned();
        let theorem = prove(&Vec::from_iter(assumed), conclusion, steps)?;
        return premises.iter().try_rfold(theorem, |theorem, premise| theorem.discharge(premise));
    }
    let claims = [hypotheses, &[target.not()?]].concat();
    let facts = claims.iter().map(Thm::assume).collect::<Result<Vec<_>, _>>()?;
    let mut solver = Solver::assuming(&facts)?;
    match solver.refute(&facts, &mut steps.clone())? {
        Outcome::Refuted(theorem) => theorem.by_contradiction(target),
        Outcome::Satisfied => Err(explain(solver, &claims)?),
        Outcome::OutOfSteps => {
            let more = steps.saturating_mul(4);
            Err(error!("`bv_decide` found neither a proof nor a counterexample in {steps} steps")
                .note(error!("`bv_decide (steps := {more})` searches for longer")))
        }
    }
}

fn explain(mut solver: Solver, claims: &[Term]) -> Result<Error> {
    let opaque = solver.unknowns().iter().filter(|term| term.as_var().is_none());
    let opaque: Vec<Term> = opaque.cloned().collect();
    let mut error = match opaque.first() {
        None => error!("the goal is false: `bv_decide` found a counterexample"),
        Some(_) => error!("`bv_decide` found no proof, but values that may be a counterexample"),
    };
    for (term, value) in solver.describe(claims)?.into_iter().take(LISTED) {
        error = error.note(error!("{} = {value}", term));
    }
    let is_unfixed = |term: &&Term| is_word(term.ty()) && width(term.ty()).is_none();
    Ok(match (opaque.iter().flat_map(Term::subterms).find(is_unfixed), opaque.first()) {
        (Some(word), _) => error.note(error!(
            "it needs a width from 1 to {}, and {} has the type {}",
            crate::vocabulary::MAX_WIDTH,
            word,
            word.ty()
        )),
        (_, Some(term)) => error.note(error!(
            "it did not look inside {}: name a definition to unfold it, or try `smt`",
            term
        )),
        _ => error,
    })
}
