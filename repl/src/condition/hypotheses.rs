//! What is amiss with a condition's hypotheses: one is missing, or they contradict each other.

use holm_formats::smtlib::Problem;
use holm_logic::prelude::*;

use super::model::Writer;

/// The prover may go on until time is up, so missing hypotheses are sought in its pauses, until
/// there are some: after how many of its steps, and with how many.
const SEARCHES: [(u64, u64); 2] = [(2_000_000, 2_500_000), (30_000_000, 8_000_000)];

/// The search for hypotheses of which each would make the goal provable.
pub struct Suggester<'a> {
    problem: &'a Problem,
    /// Those of [`SEARCHES`] that are still to come.
    searches: &'static [(u64, u64)],
    found: Vec<String>,
    /// Whether the problem has a quantifier, once that has been asked.
    is_quantified: Option<bool>,
}

impl<'a> Suggester<'a> {
    /// One that finds nothing unless `is_wanted`.
    pub fn new(problem: &'a Problem, is_wanted: bool) -> Self {
        let applies = is_wanted && goal(problem).is_some() && !problem.semantics.has_programs();
        let searches = if applies { &SEARCHES[..] } else { &[] };
        Suggester { problem, searches, found: Vec::new(), is_quantified: None }
    }

    /// Searches if that is due. With no quantifier, the prover ends by itself on most goals that are
    /// false, so one that takes long is likely true, and only the last search may delay it.
    pub fn poll(&mut self, steps: u64) {
        if let [(due, _), later @ ..] = self.searches
            && *due <= steps
        {
            let hypotheses = &self.problem.hypotheses;
            let is_quantified = || hypotheses.iter().any(holm_refute::has_quantifier);
            if later.first().is_none_or(|(next, _)| *next <= steps)
                || *self.is_quantified.get_or_insert_with(is_quantified)
            {
                self.search();
            }
        }
    }

    /// The suggestions, in SMT-LIB, once the proof has failed.
    pub fn conclude(&mut self) -> Vec<String> {
        self.search();
        std::mem::take(&mut self.found)
    }

    fn search(&mut self) {
        if let [(_, budget), later @ ..] = self.searches {
            let found = holm_refute::abduce_query(self.problem, *budget).unwrap_or_default();
            let writer = Writer::new(&self.problem.semantics);
            self.found = found.iter().filter_map(|hypothesis| writer.term(hypothesis)).collect();
            self.searches = if self.found.is_empty() { later } else { &[] };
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
