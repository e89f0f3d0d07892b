//! The dilemma rule: what follows in every case of a disjunction holds outright.
//!
//! Learned clauses speak only of the atoms at hand, so without new ones a chain of `n` two-way
//! joins, or a counter that `n` conditionals may each step, costs `2^n` conflicts.

mod bounds;
mod conjectures;

use holm_logic::prelude::*;

use super::{Meaning, Search};
use crate::egraph::NodeId;
use crate::sat::Lit;
use conjectures::Conjectures;

/// The most cases of a disjunction that is looked into.
const CASE_LIMIT: usize = 4;
/// The most rounds of instances in one case.
const INSTANCE_ROUNDS: usize = 3;
/// The steps allowed for looking in vain: a base, and a share of all.
const BASE_ALLOWANCE: u64 = 100_000;
const ALLOWANCE_SHARE: u64 = 20;
/// The steps that each find adds to that.
const REWARD: u64 = 20_000;
/// The steps of one look, beyond as many as came before it. Finds may lead to finds without end.
const LONGEST_LOOK: u64 = 3_000_000;

#[derive(Default)]
pub struct Dilemmas {
    /// Whether a restart has asked for another look.
    pub due: bool,
    /// The place on the trail of the next formula to look at.
    next: usize,
    last_find: Option<usize>,
    /// Whether to go up the trail, as the last two finds did. The first way is down, since the
    /// lemma of a conditional comes before those within it.
    is_reversed: bool,
    wasted: u64,
    /// The steps after which this look makes no more instances, which could go on without end.
    end: u64,
    /// The nodes that have changed class in the case at hand.
    moved: Vec<NodeId>,
    /// For a number and whether it is bounded from above, the bounds that were found.
    bounds: Map<(NodeId, bool), Vec<Term>>,
}

impl Search<'_> {
    /// Look through the disjunctions that hold for good. No decision has been made.
    pub(super) fn solve_dilemmas(&mut self) -> Result<()> {
        let (mut fruitless, limit) = (0, 2 * self.steps() + LONGEST_LOOK);
        self.dilemmas.end = self.steps() + (self.steps() + BASE_ALLOWANCE) / 3;
        self.propagate()?;
        while fruitless < self.sat.trail().len()
            && self.sat.conflict.is_none()
            && self.steps() < limit
            && self.dilemmas.wasted < BASE_ALLOWANCE + self.steps() / ALLOWANCE_SHARE
        {
            interrupt::check()?;
            let length = self.sat.trail().len();
            let stride = if self.dilemmas.is_reversed { 1 } else { length - 1 };
            self.dilemmas.next = (self.dilemmas.next + stride) % length;
            let (before, cases) = (self.steps(), self.cases(self.sat.trail()[self.dilemmas.next]));
            let is_fruitful = self.solve_dilemma(&cases)?;
            let (cost, dilemmas) = (1 + self.steps() - before, &mut self.dilemmas);
            if is_fruitful {
                fruitless = 0;
                if let Some(last) = dilemmas.last_find.replace(dilemmas.next) {
                    dilemmas.is_reversed = last < dilemmas.next;
                }
                dilemmas.wasted = dilemmas.wasted.saturating_sub(REWARD);
                dilemmas.end += if cost < REWARD { 2 * cost } else { 0 };
            } else {
                fruitless += 1;
                dilemmas.wasted += cost;
            }
        }
        Ok(())
    }

    /// Returns whether anything was learned.
    fn solve_dilemma(&mut self, cases: &[Lit]) -> Result<bool> {
        let Conjectures { leads, others } = self.conjectures(cases)?;
        let mut is_fruitful = false;
        for (place, &lit) in leads.iter().chain(&others).enumerate() {
            self.activate(lit)?;
            self.assume(&[&[!lit], cases].concat())?;
            self.retract()?;
            if self.sat.is_true(lit) && self.sat.conflict.is_none() {
                is_fruitful = true;
                if place < leads.len() {
                    self.ask(lit, 0)?;
                    self.propagate()?;
                }
            }
        }
        Ok(is_fruitful)
    }

    /// The open cases of a true literal, if it is a short disjunction that is not yet satisfied.
    fn cases(&self, lit: Lit) -> Vec<Lit> {
        let clause = match (self.relevancy.definition(lit), &self.formulas.get(lit.var()).meaning) {
            (Some(&[clause]), _) => clause,
            // Either the condition fails, or the first branch holds. An equivalence is of no use.
            (Some(&[clause, _]), Meaning::Choice { then, otherwise, .. })
                if *then != !*otherwise =>
            {
                clause
            }
            _ => return Vec::new(),
        };
        let open = self.sat.lits(clause).iter().filter(|&&case| !self.sat.is_true(!case));
        let mut cases: Vec<Lit> = open.copied().collect();
        // A condition comes before the equation that it guards, which is then known to meet it.
        cases.sort_by_key(|case| {
            case.is_positive()
                && matches!(self.formulas.get(case.var()).meaning, Meaning::Equation { .. })
        });
        let is_dilemma =
            cases.len() <= CASE_LIMIT && !cases.iter().any(|&case| self.sat.is_true(case));
        if is_dilemma { cases } else { Vec::new() }
    }

    /// Assume the case at `place`, and that those before it fail. Returns whether it holds.
    fn enter_case(&mut self, cases: &[Lit], place: usize) -> Result<bool> {
        let earlier = cases[..place].iter().map(|&case| !case);
        self.assume(&Vec::from_iter(std::iter::once(cases[place]).chain(earlier)))
    }

    /// Decide the literals in turn and make a few rounds of cheap instances, learning from
    /// conflicts. Returns whether the first then holds.
    fn assume(&mut self, lits: &[Lit]) -> Result<bool> {
        let mut rounds = 0;
        self.dilemmas.moved.clear();
        loop {
            self.propagate()?;
            if let Some(conflict) = self.sat.conflict.take() {
                if !self.resolve(conflict) {
                    self.sat.conflict = Some(conflict);
                    return Ok(false);
                }
                rounds = 0;
                continue;
            }
            if self.sat.is_true(!lits[0]) {
                return Ok(false);
            }
            self.dilemmas.moved.extend(&self.theories.egraph.changes.moved);
            match lits.iter().find(|&&lit| self.sat.value(lit).is_none()) {
                Some(&lit) => {
                    self.find_matches()?;
                    self.open_level(lit);
                }
                None if rounds == INSTANCE_ROUNDS || self.steps() > self.dilemmas.end => {
                    return Ok(true);
                }
                None if self.instantiate_eagerly()? => rounds += 1,
                None => return Ok(true),
            }
        }
    }

    fn retract(&mut self) -> Result<()> {
        if self.sat.conflict.is_none() && self.sat.level() > 0 {
            self.backtrack(0);
        }
        self.propagate()
    }
}
