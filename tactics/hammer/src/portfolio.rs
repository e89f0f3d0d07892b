//! Superposition, the SMT prover and the external provers, side by side on one problem.

use std::time::{Duration, Instant};

use holm_fol::{Problem, Prover};
use holm_logic::prelude::*;
use holm_solvers::{Selection, Solver};

use crate::eprover::Run;

/// The time that an external prover gets if the goal has no time limit.
pub(crate) const UNHURRIED: Duration = Duration::from_secs(60);

/// The steps of superposition between looks at E, and before E starts.
const SLICE: u64 = 200_000;
/// The first budget of the SMT prover. Each later one is four times the last.
const FIRST_SMT_STEPS: u64 = 100_000;
const LAST_SMT_STEPS: u64 = 10_000_000;
const NAP: Duration = Duration::from_millis(10);

/// Which provers run, and for how long.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The budget of each built-in prover.
    pub steps: u64,
    /// The external provers that may be started.
    pub solvers: &'a Selection,
    /// Whether the SMT prover has turns too.
    pub uses_smt: bool,
    /// Whether the SMT prover goes first, with z3 and cvc5 to help.
    pub has_arithmetic: bool,
    /// Asked now and then, with the steps spent, whether to give up.
    pub is_called_off: &'a dyn Fn(u64) -> bool,
}

impl<'a> Plan<'a> {
    /// Superposition alone, with E to help.
    pub fn first_order(steps: u64, solvers: &'a Selection) -> Self {
        Plan { steps, solvers, uses_smt: false, has_arithmetic: false, is_called_off: &|_| false }
    }
}

/// Runs `work` for this share of the time that is left. Gives `None` if it fails or takes longer.
pub(crate) fn within_share<T>(share: f32, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let left = interrupt::deadline().map(|end| end.saturating_duration_since(Instant::now()));
    match interrupt::with_timeout(left.map(|left| left.mul_f32(share)), work) {
        Ok(value) => Ok(Some(value)),
        Err(_) => interrupt::check_now().map(|()| None),
    }
}

/// A refutation by the SMT prover alone.
pub(crate) fn by_smt(assertions: &[Term], steps: u64) -> Result<Option<Thm>> {
    let options = holm_smt::Options { steps, higher_order: true, ..Default::default() };
    Ok(match Error::attempt(holm_smt::refute(assertions, &options))? {
        Some(holm_smt::Outcome::Refuted(theorem)) => Some(theorem),
        _ => None,
    })
}

/// Derives `false` from `assertions`, of which the last `goals` state what is to be proved, and
/// names the prover that found how.
pub fn refute(assertions: &[Term], goals: usize, plan: Plan) -> Result<(Thm, &'static str)> {
    let mut smt_steps = FIRST_SMT_STEPS;
    if plan.uses_smt
        && let Some(theorem) = by_smt(assertions, smt_steps.min(plan.steps))?
    {
        return Ok((theorem, "smt"));
    }
    let problem = Problem::new(assertions, goals)?;
    let (mut prover, mut spent) = (Prover::new(&problem), 0);
    let (mut eprover, mut report, mut is_first) = (None::<Run>, None, true);
    loop {
        let steps = SLICE.min(plan.steps - spent);
        if let holm_fol::Outcome::Refuted(theorem) = prover.run(steps)? {
            return Ok((theorem, "fol"));
        }
        if std::mem::take(&mut is_first) {
            if plan.solvers.0.contains(&Solver::Eprover) && !prover.is_saturated() {
                (eprover, report) = Run::start(&problem)
                    .map_or_else(|error| (None, Some(error)), |run| (run, None));
            }
            if plan.has_arithmetic
                && let Some(found) = by_solvers(assertions, plan)?
            {
                return Ok(found);
            }
        }
        spent += steps;
        eprover.take_if(|_| prover.is_saturated());
        let is_searching = prover.is_open() && spent < plan.steps;
        let smt_is_open = plan.uses_smt && smt_steps < LAST_SMT_STEPS.min(plan.steps);
        if smt_is_open && (spent >= 4 * smt_steps || !is_searching) {
            smt_steps *= 4;
            if let Some(theorem) = by_smt(assertions, smt_steps.min(plan.steps))? {
                return Ok((theorem, "smt"));
            }
        }
        let wait = if is_searching || smt_is_open { Duration::ZERO } else { NAP };
        if let Some(output) = eprover.as_ref().and_then(|run| run.output(wait)) {
            eprover = None;
            match crate::eprover::follow(&problem, &output) {
                Ok(theorem) => return Ok((theorem, Solver::Eprover.name())),
                Err(error) => report = Some(error),
            }
        }
        interrupt::check_now()?;
        if (plan.is_called_off)(spent) || !is_searching && !smt_is_open && eprover.is_none() {
            let error = match prover.is_saturated() {
                true => {
                    error!(
                        "the first-order search ended with no contradiction, so the goal is false or needs more facts"
                    )
                }
                false => error!("the first-order search gave up after {spent} steps"),
            };
            return Err(report.into_iter().fold(error, Error::note));
        }
    }
}

fn by_solvers(assertions: &[Term], plan: Plan) -> Result<Option<(Thm, &'static str)>> {
    let options = holm_smt::Options { steps: plan.steps, higher_order: true, ..Default::default() };
    let patience = interrupt::deadline().is_none().then_some(UNHURRIED);
    let race = || holm_solvers::refute(assertions, &options, plan.solvers);
    let verdict = within_share(0.6, || interrupt::with_timeout(patience, race))?;
    Ok(verdict.and_then(|verdict| match verdict.outcome {
        holm_smt::Outcome::Refuted(theorem) => {
            Some((theorem, verdict.helper.map_or("smt", Solver::name)))
        }
        holm_smt::Outcome::GaveUp(_) => None,
    }))
}
