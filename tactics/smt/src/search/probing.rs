//! Searching under an assumption, to a given depth of instances.

use holm_logic::{Result, Term, interrupt};

use super::{Meaning, NEVER, Progress, Search};
use crate::egraph::FALSE;
use crate::probe::Branch;
use crate::sat::Lit;

/// The generation of an assumption's terms: between the goal's and the background's.
const ASSUMED: u32 = 1;

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The most that an instance may cost.
    pub depth: usize,
    /// The steps after which no instance is made, and those at which it stops.
    pub last_instance: u64,
    pub limit: u64,
}

impl Search<'_> {
    pub fn assumption(&mut self, formula: &Term) -> Result<Lit> {
        self.literal(formula)
    }

    /// Like [`Self::run`], with `assumed` as the first decision, and within `bounds`. Returns
    /// nothing if the assumption is false for good.
    pub fn run_assuming(&mut self, assumed: Lit, bounds: Bounds) -> Result<Option<Progress>> {
        self.abandon(0);
        loop {
            interrupt::check()?;
            self.propagate()?;
            if let Some(conflict) = self.sat.conflict.take() {
                if !self.resolve(conflict) {
                    return Ok(Some(Progress::Refuted(self.sat.reduce(conflict, None))));
                }
            } else if self.sat.is_fixed(!assumed) {
                return Ok(None);
            } else if self.steps() > bounds.limit {
                return Ok(Some(Progress::Paused));
            } else if !self.instantiate_within(bounds)?
                && !self.suppose(assumed)?
                && !self.decide()
                && !self.check_within(bounds)?
            {
                return Ok(Some(Progress::Saturated));
            }
        }
    }

    /// Whether the present branch, which is complete, can take `assumed` too with no conflict. The
    /// branch stays as it is.
    pub fn admits(&mut self, assumed: Lit, bounds: Bounds) -> Result<bool> {
        if let Some(value) = self.sat.value(assumed) {
            return Ok(value);
        }
        let (level, restart) = (self.sat.level(), std::mem::replace(&mut self.next_restart, NEVER));
        self.find_matches()?;
        self.suppose(assumed)?;
        let is_admitted = loop {
            interrupt::check()?;
            self.propagate()?;
            if self.sat.conflict.take().is_some() || self.steps() > bounds.limit {
                break false;
            } else if !self.instantiate_within(bounds)?
                && !self.decide()
                && !self.check_within(bounds)?
            {
                break true;
            }
        };
        self.abandon(level);
        self.next_restart = restart;
        Ok(is_admitted)
    }

    fn abandon(&mut self, level: usize) {
        if self.sat.level() > level {
            self.backtrack(level);
        }
    }

    /// Makes a literal that is not false true and relevant. Returns whether that is news.
    fn suppose(&mut self, assumed: Lit) -> Result<bool> {
        let is_open = self.sat.value(assumed).is_none();
        if is_open {
            self.open_level(assumed);
        }
        let is_new = is_open || self.relevancy.enabled && !self.relevancy.is_relevant(assumed);
        if is_new {
            self.ask(assumed, ASSUMED)?;
        }
        Ok(is_new)
    }

    /// Makes the cheap instances, or once it is too late for that, drops all that wait.
    fn instantiate_within(&mut self, bounds: Bounds) -> Result<bool> {
        if self.steps() <= bounds.last_instance {
            return self.instantiate_eagerly();
        }
        self.find_matches()?;
        while let Some(cost) = self.matcher.agenda.cheapest().filter(|&cost| cost <= bounds.depth) {
            self.matcher.agenda.take(cost);
            self.steps += 1;
        }
        Ok(false)
    }

    fn check_within(&mut self, bounds: Bounds) -> Result<bool> {
        match self.matcher.agenda.cheapest().filter(|&cost| cost <= bounds.depth) {
            Some(_) => self.final_check(),
            None => self.check_theories(),
        }
    }

    pub fn snapshot(&self) -> Branch {
        let index = &self.matcher.index;
        let literal = |lit: &Lit| {
            let formula = self.formulas.get(lit.var());
            let generation = match formula.meaning {
                Meaning::Predicate(node) if node > FALSE => index.generation(node),
                Meaning::Equation { node, .. } => index.generation(node),
                Meaning::Comparison([a, b]) => index.generation(a).max(index.generation(b)),
                _ => return None,
            };
            let is_relevant = !self.relevancy.enabled || self.relevancy.is_relevant(*lit);
            is_relevant.then(|| (formula.term.clone(), lit.is_positive(), generation))
        };
        let mut literals: Vec<_> = self.sat.trail().iter().filter_map(literal).collect();
        literals.sort_by_key(|&(.., generation)| generation);
        let class = |node| self.theories.egraph.root(node).index();
        let placed = |&node: &_| (self.formulas.term(node).clone(), class(node));
        Branch {
            literals: literals.into_iter().map(|(atom, truth, _)| (atom, truth)).collect(),
            terms: index.nodes().iter().map(placed).collect(),
        }
    }
}
