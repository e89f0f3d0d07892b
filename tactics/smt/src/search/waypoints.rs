//! Atoms for the values in the middle of a chain of equations, such as assignments make.
//!
//! Learned clauses speak only of the atoms at hand, so without these a bound that is carried past
//! `n` branches costs a conflict for each of the `2^n` paths.

use holm_arith::{Conflict, Waypoint};
use holm_logic::prelude::*;

use super::Search;
use crate::egraph::NodeId;
use crate::sat::Lit;

/// The conflicts before any is looked into.
const FIRST_CONFLICT: u32 = 50;
/// The steps allowed for looking: a base, and a share of all.
const BASE_ALLOWANCE: u64 = 50_000;
const ALLOWANCE_SHARE: u64 = 30;
/// How many conflicts must pass through a waypoint, and how many waypoints get atoms.
const LEAST_USES: u32 = 2;
const MOST_ATOMS: usize = 2_000;

#[derive(Default)]
pub struct Waypoints {
    uses: Map<(Term, Option<bool>), u32>,
    /// Those that get their atoms at the next restart, and how many have or will.
    due: Vec<Waypoint>,
    count: usize,
    spent: u64,
    /// For a number, the bounds on it that may hold on every branch.
    pub hopes: Map<NodeId, Vec<Lit>>,
}

impl Search<'_> {
    pub(super) fn note_waypoints(&mut self, conflict: &Conflict) {
        let before = self.steps();
        if self.sat.conflicts < FIRST_CONFLICT
            || self.waypoints.count >= MOST_ATOMS
            || self.waypoints.spent > BASE_ALLOWANCE + before / ALLOWANCE_SHARE
        {
            return;
        }
        let is_fixed = |lit: holm_arith::Lit| self.sat.is_fixed(Lit(lit.0));
        // An interruption is left for the search to notice.
        for point in self.theories.arithmetic.waypoints(conflict, &is_fixed).unwrap_or_default() {
            let uses = self.waypoints.uses.entry((point.atom.clone(), point.hope)).or_default();
            *uses += 1;
            if *uses == LEAST_USES {
                self.waypoints.due.push(point);
                self.waypoints.count += 1;
            }
        }
        self.waypoints.spent += self.steps() - before;
    }

    /// Has the waypoints that are due decided on every branch. No decision has been made.
    pub(super) fn add_waypoints(&mut self) -> Result<()> {
        for Waypoint { atom, hope } in std::mem::take(&mut self.waypoints.due) {
            let lit = self.literal(&atom)?;
            self.sat.order.bump(lit.var());
            self.ask(lit, 0)?;
            if let Some(value) = hope {
                for number in self.subjects(&[lit]) {
                    self.waypoints.hopes.entry(number).or_default().push(lit.is(value));
                }
            }
        }
        Ok(())
    }
}
