//! Asking which of many formulas contradict the same assertions, with one search for them all.

use holm_logic::{Result, Term, Thm, fail};

use crate::Options;
use crate::replay::replay;
use crate::search::{Bounds, Progress, Search};
use crate::strategy::{STRATEGIES, Strategy};
use crate::trace::{Step, StepId};

/// A search that keeps its instances and what it has learned from one question to the next.
pub struct Prober<'a> {
    search: Search<'a>,
    assertions: Vec<Term>,
    /// The most that an instance may cost.
    depth: usize,
    /// The step that refutes the assertions by themselves.
    refutation: Option<StepId>,
    is_open: bool,
}

/// What became of an assumption.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Probe {
    /// It contradicts the assertions.
    Refuted,
    /// A branch has it, and none of the instances made closes that branch.
    Open,
    /// The steps ran out.
    Undecided,
}

/// What holds on a branch.
pub struct Branch {
    /// Atoms with their truth values, first those that took the fewest rounds of instances.
    pub literals: Vec<(Term, bool)>,
    /// The terms in them, each with a number that it shares with those known to be equal to it.
    pub terms: Vec<(Term, usize)>,
}

impl<'a> Prober<'a> {
    /// A prober that makes no instance which costs more than `depth`. The terms of the last
    /// assertion cost 0, those of the others 2, and each round of instances adds 1 or more.
    pub fn new(assertions: &[Term], options: &'a Options<'a>, depth: usize) -> Result<Self> {
        let strategy = Strategy { eager_limit: STRATEGIES[0].eager, ..STRATEGIES[0] };
        let search = Search::new(assertions, options, strategy)?;
        let assertions = assertions.to_vec();
        Ok(Prober { search, assertions, depth, refutation: None, is_open: false })
    }

    /// The work done so far.
    pub fn steps(&self) -> u64 {
        self.search.steps()
    }

    fn bounds(&self, steps: u64) -> Bounds {
        let last_instance = self.steps().saturating_add(steps);
        Bounds { depth: self.depth, last_instance, limit: last_instance.saturating_add(steps) }
    }

    /// Tries to refute `assumption`. It makes instances for `steps`, and may take as many again to
    /// complete a branch. The instances that it had no time for may be lost to later probes.
    pub fn probe(&mut self, assumption: &Term, steps: u64) -> Result<Probe> {
        if self.refutation.is_some() {
            return Ok(Probe::Refuted);
        }
        let lit = self.search.assumption(assumption)?;
        let progress = self.search.run_assuming(lit, self.bounds(steps))?;
        self.is_open = matches!(progress, Some(Progress::Saturated));
        Ok(match progress {
            Some(Progress::Saturated) => Probe::Open,
            Some(Progress::Paused) => Probe::Undecided,
            Some(Progress::Refuted(step)) => {
                self.refutation = Some(step);
                Probe::Refuted
            }
            None => Probe::Refuted,
        })
    }

    /// Whether the last probe left a branch open, and that stays open with `assumption` too. It
    /// is far cheaper than a probe, and `false` tells nothing.
    pub fn admits(&mut self, assumption: &Term, steps: u64) -> Result<bool> {
        if !self.is_open {
            return Ok(false);
        }
        let lit = self.search.assumption(assumption)?;
        self.search.admits(lit, self.bounds(steps))
    }

    /// Where the last probe ended.
    pub fn branch(&self) -> Branch {
        self.search.snapshot()
    }

    /// The theorem `false`, from some assertions and an assumption that a probe has refuted.
    pub fn theorem(&mut self, assumption: &Term) -> Result<Thm> {
        let lit = self.search.assumption(assumption)?;
        let last = match self.refutation {
            Some(step) => step,
            None if self.search.sat.is_fixed(!lit) => {
                let (sat, index) = (&mut self.search.sat, self.assertions.len());
                let clause = sat.add(&[lit], Step::Assertion { index, lit });
                sat.reduce(clause, None)
            }
            None => fail!("{} has not been refuted", assumption),
        };
        let assertions = [&self.assertions[..], std::slice::from_ref(assumption)].concat();
        replay(&mut self.search, &assertions, last)
    }
}
