//! The dilemma rule: an equation that follows in every case of a disjunction holds outright.
//!
//! Learned clauses speak only of the atoms at hand, so without new equations a chain of `n`
//! two-way joins costs `2^n` conflicts.

use holm_logic::{Map, Result, interrupt};

use super::Search;
use crate::egraph::NodeId;
use crate::sat::Lit;

/// The most cases of a disjunction that is looked into.
const CASE_LIMIT: usize = 4;
/// The steps allowed for looking in vain: a base, and a share of all.
const BASE_ALLOWANCE: u64 = 100_000;
const ALLOWANCE_SHARE: u64 = 50;

#[derive(Default)]
pub struct Dilemmas {
    /// Whether a restart has asked for another look.
    pub due: bool,
    /// The place on the trail of the next formula to look at.
    next: usize,
    wasted: u64,
}

impl Search<'_> {
    /// Look through the disjunctions that hold for good. No decision has been made.
    pub(super) fn solve_dilemmas(&mut self) -> Result<()> {
        let mut fruitless = 0;
        while fruitless < self.sat.trail().len()
            && self.sat.conflict.is_none()
            && self.dilemmas.wasted < BASE_ALLOWANCE + self.steps() / ALLOWANCE_SHARE
        {
            interrupt::check()?;
            self.dilemmas.next = (self.dilemmas.next + 1) % self.sat.trail().len();
            let (before, cases) = (self.steps(), self.cases(self.sat.trail()[self.dilemmas.next]));
            fruitless += 1;
            for (a, b) in self.common_equations(&cases)? {
                let lit = self.equation(a, b)?;
                self.activate(lit)?;
                self.assume(&[&[!lit], &cases[..]].concat())?;
                self.retract()?;
                if self.sat.is_true(lit) {
                    fruitless = 0;
                }
            }
            self.dilemmas.wasted += if fruitless > 0 { 1 + self.steps() - before } else { 0 };
        }
        Ok(())
    }

    /// The open cases of a true literal, if it is a short disjunction that is not yet satisfied.
    fn cases(&self, lit: Lit) -> Vec<Lit> {
        let Some(&[clause]) = self.relevancy.definition(lit) else { return Vec::new() };
        let open = self.sat.lits(clause).iter().filter(|&&case| !self.sat.is_true(!case));
        let cases: Vec<Lit> = open.copied().collect();
        let is_dilemma =
            cases.len() <= CASE_LIMIT && !cases.iter().any(|&case| self.sat.is_true(case));
        if is_dilemma { cases } else { Vec::new() }
    }

    /// Pairs of terms that are not yet equal, and become so in each case.
    fn common_equations(&mut self, cases: &[Lit]) -> Result<Vec<(NodeId, NodeId)>> {
        // Each node stands with the first of those that were equal to it in all cases so far.
        let mut nodes: Vec<(NodeId, NodeId)> = Vec::new();
        for (number, &case) in cases.iter().enumerate() {
            let holds = self.assume(&[case])?;
            let egraph = &self.theories.egraph;
            if number == 0 {
                let moved = egraph.changes.moved.iter().flat_map(|&node| [egraph.root(node), node]);
                let terms = moved.filter(|&node| self.formulas.subterm(node).lit.is_none());
                nodes.extend(terms.map(|node| (node, NodeId(0))));
            }
            let mut firsts = Map::default();
            for (node, first) in &mut nodes {
                *first = *firsts.entry((*first, egraph.root(*node))).or_insert(*node);
            }
            self.retract()?;
            if !holds || nodes.iter().all(|(node, first)| node == first) {
                return Ok(Vec::new());
            }
        }
        let egraph = &self.theories.egraph;
        nodes.retain(|&(a, b)| {
            egraph.is_active(a) && egraph.is_active(b) && egraph.root(a) != egraph.root(b)
        });
        nodes.sort_unstable_by_key(|&(node, _)| egraph.root(node));
        nodes.dedup_by_key(|(node, _)| egraph.root(*node));
        Ok(nodes)
    }

    /// Decide the literals in turn, learning from conflicts. Returns whether the first then holds.
    fn assume(&mut self, lits: &[Lit]) -> Result<bool> {
        loop {
            self.propagate()?;
            if let Some(conflict) = self.sat.conflict.take() {
                if !self.resolve(conflict) {
                    self.sat.conflict = Some(conflict);
                    return Ok(false);
                }
                continue;
            }
            match lits.iter().find(|&&lit| self.sat.value(lit).is_none()) {
                Some(&lit) if !self.sat.is_true(!lits[0]) => {
                    self.find_matches()?;
                    self.open_level(lit);
                }
                _ => return Ok(self.sat.is_true(lits[0])),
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
