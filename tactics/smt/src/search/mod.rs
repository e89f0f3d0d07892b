//! The search: CDCL over congruence closure, arithmetic and instances of quantifiers.
//!
//! Formulas and clauses are kept for good. What backtracking undoes is their part in the search:
//! a literal is *active* once its clauses and terms are in play, and *relevant* once the branch
//! needs it to be true. Only relevant literals ask for decisions and feed E-matching.

mod combination;
mod dilemmas;
mod formulas;
mod guide;
mod instances;
mod lemmas;
mod probing;
mod relevancy;
mod report;
mod sweeping;
mod tables;
mod theories;
mod triggers;
mod waypoints;
mod words;

use holm_logic::{Result, Term, interrupt};

pub use formulas::{Formulas, Meaning};
pub use probing::Bounds;
pub use theories::Theories;

use crate::Options;
use crate::quantifier::Matcher;
use crate::sat::{ClauseId, Lit, Sat, Var};
use crate::signature::Signature;
use crate::strategy::Strategy;
use crate::trace::{Step, StepId};
use instances::Instances;
use relevancy::Relevancy;

/// Where a search has got to.
pub enum Progress {
    /// The step proves the empty clause.
    Refuted(StepId),
    /// Every relevant formula holds, and there is nothing more to try.
    Saturated,
    /// The steps allowed are spent. The search can go on from here.
    Paused,
}

/// Conflicts between restarts, in units of the Luby sequence.
const RESTART_UNIT: u32 = 100;
/// With no instances to make again restarts are cheap, so every other phase has them more often.
const RAPID_RESTART_UNIT: u32 = 8;
const RESTART_PHASE: u32 = 2000;
/// The next restart, while the branch must be kept.
const NEVER: u32 = u32::MAX;

pub struct Search<'a> {
    pub sat: Sat,
    pub theories: Theories,
    pub formulas: Formulas,
    pub words: words::Words,
    options: &'a Options<'a>,
    pub strategy: Strategy,
    signature: Signature,
    relevancy: Relevancy,
    matcher: Matcher,
    instances: Instances,
    combination: combination::Combination,
    dilemmas: dilemmas::Dilemmas,
    sweeping: sweeping::Sweeping,
    tables: tables::Tables,
    waypoints: waypoints::Waypoints,
    /// How much of the trail the theories have seen.
    announced: usize,
    restarts: u32,
    next_restart: u32,
    steps: u64,
}

impl<'a> Search<'a> {
    pub fn new(
        assertions: &[Term],
        options: &'a Options<'a>,
        strategy: Strategy,
    ) -> Result<Search<'a>> {
        let mut search = Search {
            sat: Sat::new(),
            theories: Theories::default(),
            formulas: Formulas::default(),
            words: words::Words::new(assertions),
            options,
            strategy,
            signature: match options.higher_order {
                true => Signature::higher_order(assertions),
                false => Signature::default(),
            },
            relevancy: Relevancy::default(),
            matcher: Matcher::new(),
            instances: Instances::default(),
            combination: combination::Combination::default(),
            dilemmas: dilemmas::Dilemmas::default(),
            sweeping: sweeping::Sweeping::default(),
            tables: tables::Tables::default(),
            waypoints: waypoints::Waypoints::default(),
            announced: 0,
            restarts: 0,
            next_restart: RESTART_UNIT,
            steps: 0,
        };
        search.matcher.index.horizon = strategy.horizon;
        search.add_truth_values()?;
        // The goal comes last, and is taken first so that it is decided and matched first.
        let mut clauses = Vec::new();
        for (index, assertion) in assertions.iter().enumerate().rev() {
            let lit = search.literal(assertion)?;
            let clause = search.sat.add(&[lit], Step::Assertion { index, lit });
            search.sat.revisit(clause);
            clauses.push(clause);
        }
        search.relevancy.enabled = search.formulas.has_quantifier || search.formulas.has_maps;
        for (place, clause) in clauses.into_iter().enumerate() {
            search.hold(clause, if place == 0 { 0 } else { strategy.background })?;
            search.settle()?;
        }
        Ok(search)
    }

    /// The work done so far.
    pub fn steps(&self) -> u64 {
        self.steps + self.sat.steps + self.matcher.steps + self.theories.steps()
    }

    /// Search until the work done passes `limit`.
    pub fn run(&mut self, limit: u64) -> Result<Progress> {
        loop {
            interrupt::check()?;
            self.propagate()?;
            if let Some(conflict) = self.sat.conflict.take() {
                if !self.resolve(conflict) {
                    return Ok(Progress::Refuted(self.sat.reduce(conflict, None)));
                }
            } else if self.steps() > limit {
                return Ok(Progress::Paused);
            } else if std::mem::take(&mut self.dilemmas.due) {
                self.add_waypoints()?;
                self.solve_dilemmas()?;
            } else if !self.instantiate_eagerly()?
                && !self.sweep()?
                && !self.decide()
                && !self.final_check()?
            {
                return Ok(Progress::Saturated);
            }
        }
    }

    /// Draw all cheap consequences, up to a conflict.
    fn propagate(&mut self) -> Result<()> {
        self.restore_lemmas()?;
        loop {
            self.sat.propagate();
            if self.sat.conflict.is_some() {
                return Ok(());
            }
            while let Some(&lit) = self.sat.trail().get(self.announced)
                && self.sat.conflict.is_none()
            {
                self.announced += 1;
                self.announce(lit)?;
                self.satisfy(lit);
            }
            self.settle()?;
            self.close_congruence()?;
            if self.is_quiet() {
                self.check_arithmetic();
                if self.is_quiet() {
                    return Ok(());
                }
            }
        }
    }

    fn is_quiet(&self) -> bool {
        self.sat.conflict.is_none()
            && self.announced == self.sat.trail().len()
            && self.relevancy.is_settled()
    }

    /// Learn from a conflict and go back. Returns false if it rests on no decision.
    fn resolve(&mut self, conflict: ClauseId) -> bool {
        let Some(lesson) = self.sat.analyse(conflict, &mut self.theories) else { return false };
        self.backtrack(lesson.level);
        self.sat.learn(&lesson);
        true
    }

    /// Make a decision, or restart. Returns false if nothing is left to decide.
    fn decide(&mut self) -> bool {
        if self.sat.conflicts >= self.next_restart && self.sat.level() > 0 {
            self.restarts += 1;
            let is_rapid = !self.relevancy.enabled && self.sat.conflicts / RESTART_PHASE % 2 == 1;
            let unit = if is_rapid { RAPID_RESTART_UNIT } else { RESTART_UNIT };
            self.next_restart = self.sat.conflicts + unit * luby(self.restarts + 1);
            self.backtrack(0);
            self.dilemmas.due = true;
            return true;
        }
        while let Some(var) = self.sat.order.pop() {
            if self.sat.value(var.is(true)).is_none()
                && let Some(lit) = self.choose(var)
            {
                self.open_level(lit);
                return true;
            }
        }
        false
    }

    fn open_level(&mut self, decision: Lit) {
        self.theories.push();
        self.matcher.push();
        self.relevancy.push();
        self.sat.decide(decision);
        self.steps += 2;
    }

    /// The value to try for a variable, if the branch needs one.
    fn choose(&self, var: Var) -> Option<Lit> {
        let wanted = [true, false].map(|value| self.relevancy.wants(var.is(value)));
        if wanted == [false, false] {
            return None;
        }
        if let Some(value) = self.guidance(var) {
            return Some(var.is(value));
        }
        let free = wanted == [true, true] || self.sat.order.was_bumped(var);
        let saved = self.sat.phase(var).filter(|_| free);
        let numeric = || self.theories.arithmetic.phase(var.0);
        Some(var.is(saved.or_else(numeric).unwrap_or(!wanted[1])))
    }

    fn backtrack(&mut self, level: usize) {
        self.sat.backtrack(level);
        self.announced = self.announced.min(self.sat.trail().len());
        self.matcher.backtrack(level, &self.theories.egraph);
        self.theories.backtrack(level);
        self.relevancy.backtrack(level, &mut self.sat);
        self.combination.backtrack(level);
        self.instances.backtrack(self.matcher.agenda.len());
    }
}

/// The `index`th term, from 1, of 1 1 2 1 1 2 4 1 1 2 ...
fn luby(mut index: u32) -> u32 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
