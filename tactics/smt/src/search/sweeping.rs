//! Sweeping: maps that come from one map by writes to the same places are often equal.
//!
//! Learned clauses speak only of the atoms at hand, so two long runs of writes that agree at each
//! stage cost a case for every way in which their places can coincide. Here the search is asked to
//! tell each such pair apart, the earliest first. That is only a choice of decisions.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use holm_logic::{Map, Result};
use rustc_hash::FxBuildHasher;

use super::Search;
use super::formulas::Role;
use crate::egraph::NodeId;
use crate::sat::Lit;

/// The conflicts that one pair may take, and how many pairs may fail.
const PAIR_CONFLICTS: u32 = 200;
const MOST_FAILURES: u32 = 2;

#[derive(Default)]
pub struct Sweeping {
    /// The pairs still to try, the next last. They are sought at the first restart.
    pairs: Option<Vec<(NodeId, NodeId)>>,
    /// The equation being tried, and the number of conflicts at which it is given up.
    current: Option<(Lit, u32)>,
    failures: u32,
}

/// How a map was made: its first map, the number of writes, and their places in any order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct History {
    base: NodeId,
    writes: u32,
    places: u64,
}

impl Sweeping {
    pub fn is_under_way(&self) -> bool {
        self.current.is_some()
    }
}

impl Search<'_> {
    /// Decide that a pair differs, if it is time to. Returns whether it did.
    pub(super) fn sweep(&mut self) -> Result<bool> {
        if self.sat.level() > 0 || self.restarts == 0 || !self.formulas.has_maps {
            return Ok(false);
        }
        if self.sweeping.pairs.is_none() {
            self.sweeping.pairs = Some(self.like_maps());
        }
        loop {
            match self.sweeping.current {
                Some((lit, end)) if self.sat.value(lit).is_none() && self.sat.conflicts < end => {
                    self.open_level(!lit);
                    return self.ask(lit, 0).map(|()| true);
                }
                Some((lit, _)) => self.sweeping.failures += u32::from(!self.sat.is_true(lit)),
                None => {}
            }
            self.sweeping.current = None;
            let pairs =
                self.sweeping.pairs.as_mut().filter(|_| self.sweeping.failures < MOST_FAILURES);
            let Some((a, b)) = pairs.and_then(Vec::pop) else { return Ok(false) };
            if self.theories.egraph.root(a) != self.theories.egraph.root(b) {
                // The atoms that this pair brings are to be decided before all others.
                self.sat.order.age();
                let lit = self.equation(a, b)?;
                self.sweeping.current = Some((lit, self.sat.conflicts + PAIR_CONFLICTS));
            }
        }
    }

    fn is_write(&self, node: NodeId) -> bool {
        self.formulas.subterm(node).role == Role::Map && self.theories.egraph.args(node).len() == 3
    }

    /// The pairs of maps with one history. A single pair has no earlier one to build on.
    fn like_maps(&mut self) -> Vec<(NodeId, NodeId)> {
        let (egraph, nodes) = (&self.theories.egraph, self.matcher.index.nodes());
        self.steps += nodes.len() as u64;
        let writes = || nodes.iter().copied().filter(|&node| self.is_write(node));
        let makers: Map<NodeId, NodeId> = writes().map(|node| (egraph.root(node), node)).collect();
        let (mut histories, mut firsts, mut pairs) = (Map::default(), Map::default(), Vec::new());
        for node in writes().filter(|&node| makers[&egraph.root(node)] == node) {
            let history = self.history(egraph.root(node), &makers, &mut histories);
            let first = *firsts.entry(history).or_insert(node);
            pairs.extend((first != node).then_some((history.writes, first, node)));
        }
        pairs.sort_by_key(|&(writes, ..)| Reverse(writes));
        pairs.truncate(if pairs.len() > 1 { usize::MAX } else { 0 });
        pairs.into_iter().map(|(_, a, b)| (a, b)).collect()
    }

    fn history(
        &self,
        class: NodeId,
        makers: &Map<NodeId, NodeId>,
        known: &mut Map<NodeId, History>,
    ) -> History {
        if let Some(&history) = known.get(&class) {
            return history;
        }
        // This stands in meanwhile, since a map may equal a write to itself.
        known.insert(class, History { base: class, writes: 0, places: 0 });
        if let Some(&write) = makers.get(&class) {
            let egraph = &self.theories.egraph;
            let [map, place] = [0, 1].map(|at| egraph.root(egraph.args(write)[at]));
            let History { base, writes, places } = self.history(map, makers, known);
            let places = places.wrapping_add(FxBuildHasher.hash_one((place, place)));
            known.insert(class, History { base, writes: writes + 1, places });
        }
        known[&class]
    }
}
