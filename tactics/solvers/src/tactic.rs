//! The tactics `smt` and `refute`, with the run's solvers to help.

use std::cell::Cell;

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::{Error, Result, Term, Thm};
use holm_refute::{Counterexample, Effort};
use holm_smt::{GaveUp, Options, Outcome};

use crate::{Modelling, Selection, Solver, refute};

/// The steps for a counterexample, once the built-in prover has found no contradiction.
const TEST_STEPS: u64 = 50_000;
/// While it searches, tests get one step for this many of its own, up to a most.
const TEST_SHARE: u64 = 32;
const MOST_TEST_STEPS: u64 = 1_000_000;

/// Takes the place of [`holm_smt::SMT`].
pub const SMT: Tactic = Tactic { run, ..holm_smt::SMT };

/// Takes the place of [`holm_refute::REFUTE`].
pub const REFUTE: Tactic = Tactic { run: with_models, ..holm_refute::REFUTE };

fn with_models(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    holm_refute::refute_with(context, goal, call, &|effort| counterexample(context, goal, effort))
}

/// Like [`holm_refute::refute`], with the run's solvers at work beside the tests.
pub fn counterexample(
    context: &Context,
    goal: &Goal,
    effort: Effort,
) -> Result<Option<Counterexample>> {
    let solvers = Selection::of(context);
    holm_refute::refute_by(context.env, goal, effort, &|finder, steps| {
        let asks = !solvers.0.is_empty();
        let modelling = asks.then(|| Error::attempt(Modelling::start(finder, &solvers)));
        match modelling.transpose()?.flatten() {
            Some(mut modelling) => {
                modelling.test(finder, steps)?;
                modelling.wait(finder).map(|_| finder.is_done())
            }
            None => finder.test(steps),
        }
    })
}

impl Selection {
    /// The solvers that a tactic may use.
    pub fn of(context: &Context) -> Selection {
        Selection(context.settings.solvers.iter().filter_map(|name| Solver::named(name)).collect())
    }
}

fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let solvers = Selection::of(context);
    // No solver is waited for on a goal that is false.
    let (is_false, due) = (Cell::new(false), Cell::new(TEST_STEPS * TEST_SHARE));
    let test = |steps| {
        let found = holm_refute::refute(context.env, goal, Effort::Steps(steps));
        is_false.set(found.is_ok_and(|found| found.is_some_and(|found| found.checked)));
        is_false.get()
    };
    let inspect = |_: &GaveUp| is_false.get() || test(TEST_STEPS);
    let poll = |steps: u64| {
        let is_due = steps >= due.get() && due.get() <= MOST_TEST_STEPS * TEST_SHARE;
        is_false.get() || is_due && test(due.replace(4 * due.get()) / TEST_SHARE)
    };
    holm_smt::smt_with(context, goal, call, &|facts, options| match solvers.0.is_empty() {
        true => from_facts(facts, options, &solvers),
        false => {
            let options = Options { poll: Some(&poll), inspect: Some(&inspect), ..options.clone() };
            from_facts(facts, &options, &solvers)
        }
    })
}

fn from_facts(facts: &[Thm], options: &Options, solvers: &Selection) -> Result<Outcome> {
    let claims: Vec<Term> = facts.iter().map(|fact| fact.concl().clone()).collect();
    Ok(refute(&claims, options, solvers)?.outcome.discharge(facts))
}
