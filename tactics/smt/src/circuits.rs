//! The direct path: the whole problem as one circuit, for a SAT solver.

use holm_bitvec::{Solver, Theory};
use holm_logic::prelude::*;

use crate::search::Search;
use crate::{GaveUp, Options, Outcome, Reason};

/// The share of the budget for a problem of which the circuit leaves something out. It is small, as
/// nothing else is heard meanwhile, and the search gives hard branches to the SAT solver again.
const MIXED_SHARE: u64 = 8;
/// The most that this share may be, for a budget may be unlimited.
const MIXED_STEPS: u64 = 6_000_000;

/// The answer, if the circuit settles the problem or has taken all that the problem may get.
/// Otherwise `search` goes on from its model.
pub fn attempt(
    assertions: &[Term],
    options: &Options,
    search: &mut Search,
) -> Result<Option<Outcome>> {
    if !Theory::is_available() {
        return Ok(None);
    }
    let facts = assertions.iter().map(Thm::assume).collect::<Result<Vec<_>, _>>()?;
    let mut solver = Solver::assuming(&facts)?;
    if Error::attempt(solver.prepare(&facts))?.is_none() {
        return Ok(None);
    }
    let is_whole = solver.unknowns().iter().all(|unknown| unknown.as_var().is_some());
    let allowed =
        if is_whole { options.steps } else { (options.steps / MIXED_SHARE).min(MIXED_STEPS) };
    let mut left = allowed;
    let (reason, values) = match solver.refute(&facts, &mut left)? {
        holm_bitvec::Outcome::Refuted(theorem) => return Ok(Some(Outcome::Refuted(theorem))),
        holm_bitvec::Outcome::Satisfied if !is_whole => {
            return search.adopt_circuit(solver).map(|()| None);
        }
        _ if !is_whole => return Ok(None),
        holm_bitvec::Outcome::OutOfSteps => (Reason::Budget, Vec::new()),
        holm_bitvec::Outcome::Satisfied => (Reason::Saturated, solver.describe(assertions)?),
    };
    let (truths, values): (Vec<_>, _) =
        values.into_iter().partition(|(term, _)| term.ty().is_bool());
    let assignment = truths.into_iter().map(|(atom, text)| (atom, text == "true")).collect();
    let gave_up = GaveUp { reason, steps: allowed - left, assignment, values, ..GaveUp::default() };
    if let (Some(inspect), Reason::Saturated) = (options.inspect, reason) {
        inspect(&gave_up);
    }
    Ok(Some(Outcome::GaveUp(gave_up)))
}
