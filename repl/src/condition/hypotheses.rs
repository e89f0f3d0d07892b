//! What is amiss with a condition's hypotheses: one is missing, or they contradict each other.

use holm_formats::one_line;
use holm_formats::smtlib::Problem;
use holm_logic::prelude::*;

use super::model::Writer;
use crate::batch::watch::leave_word;

/// The prover may go on until time is up, so missing hypotheses are sought in its pauses, after
/// this many of its steps. With no quantifier it ends by itself on most goals that are false, so
/// one that takes long is likely true, and is given longer.
const DUE: u64 = 2_000_000;
const DUE_IF_GROUND: u64 = 30_000_000;
/// The steps of the search. Three times as many find hardly more.
const STEPS: u64 = 2_500_000;

/// The search for hypotheses of which each would make the goal provable.
pub struct Suggester<'a> {
    problem: &'a Problem,
    /// The prover's steps at which it runs, unless it has run or is not wanted.
    due: Option<u64>,
    found: Vec<String>,
}

impl<'a> Suggester<'a> {
    /// One that finds nothing unless `is_wanted`.
    pub fn new(problem: &'a Problem, is_wanted: bool) -> Self {
        let applies = is_wanted && goal(problem).is_some() && !problem.semantics.has_programs();
        Suggester { problem, due: applies.then_some(DUE), found: Vec::new() }
    }

    /// Searches, if that is due after so many steps of the prover.
    pub fn poll(&mut self, steps: u64) {
        let Some(due) = self.due.filter(|due| *due <= steps) else { return };
        match due == DUE && !self.problem.hypotheses.iter().any(holm_refute::has_quantifier) {
            true => self.due = Some(DUE_IF_GROUND),
            false => self.search(),
        }
    }

    /// The suggestions, in SMT-LIB, once the proof has failed.
    pub fn conclude(&mut self) -> Vec<String> {
        self.search();
        std::mem::take(&mut self.found)
    }

    fn search(&mut self) {
        if self.due.take().is_some() {
            let found = holm_refute::abduce_query(self.problem, STEPS).unwrap_or_default();
            let writer = Writer::new(&self.problem.semantics);
            // They quote the script's names, which must not start a line of the report.
            let written = found.iter().filter_map(|hypothesis| writer.term(hypothesis));
            self.found = written.map(|text| one_line(&text.replace('\n', " "))).collect();
            // When time is up, freeing a large search can take longer than the verdict may wait.
            leave_word(|late| late.suggestions.clone_from(&self.found));
        }
    }
}

/// The goal that the last assertion denies.
fn goal(problem: &Problem) -> Option<&Term> {
    problem.semantics.assertions.last()?.as_not()
}

/// The warning for a proof that makes no use of the goal, unless that is just `false`.
pub fn vacuity(problem: &Problem, theorem: &Thm) -> Option<String> {
    let denial = goal(problem).filter(|goal| !goal.is_false())?.not().ok()?;
    let warning = "warning: the hypotheses are contradictory, so any goal would follow";
    (!theorem.has_hyp(&denial)).then(|| warning.into())
}
