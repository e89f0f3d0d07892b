//! What may follow in every case of a disjunction, from a look at each.

use holm_logic::prelude::*;

use super::bounds::far_end;
use crate::egraph::NodeId;
use crate::sat::Lit;
use crate::search::formulas::Role;
use crate::search::{Meaning, Search};

/// The most frames that are noted of one case, and the most formulas of all cases.
const LEAD_LIMIT: usize = 12;

#[derive(Default)]
pub struct Conjectures {
    /// Those whose clauses or terms the next disjunction needs.
    pub leads: Vec<Lit>,
    pub others: Vec<Lit>,
}

/// What the cases so far have in common.
#[derive(Default)]
struct Common {
    /// The formulas that they make true, such as the rest of a program after a join.
    formulas: Vec<Lit>,
    /// The terms that change class, each with the first of those that it equals in all of them.
    nodes: Vec<(NodeId, NodeId)>,
    /// The numbers that they give a value, with those values.
    values: Vec<(NodeId, Vec<NodeId>)>,
}

impl Common {
    fn is_empty(&self) -> bool {
        self.formulas.is_empty()
            && self.values.is_empty()
            && self.nodes.iter().all(|(node, first)| node == first)
    }
}

impl Search<'_> {
    pub(super) fn conjectures(&mut self, cases: &[Lit]) -> Result<Conjectures> {
        let (mut common, mut frames, mut hopes) = (Common::default(), Vec::new(), Vec::new());
        for place in 0..cases.len() {
            let (fixed, known) = (self.sat.trail().len(), self.matcher.index.nodes().len());
            if !self.enter_case(cases, place)? {
                return self.retract().map(|()| Conjectures::default());
            }
            let equations = self.equal_numbers(fixed);
            if place == 0 {
                (common, hopes) = (self.first_case(fixed, &equations), self.hopes(&equations));
            }
            self.narrow(&mut common, &equations);
            frames.extend(self.frames(known));
            self.retract()?;
            if common.is_empty() {
                break;
            }
        }
        let Common { formulas: mut leads, mut nodes, mut values } = common;
        leads.truncate(LEAD_LIMIT);
        leads.extend(self.equations(frames)?);
        let egraph = &self.theories.egraph;
        nodes.retain(|&(a, b)| {
            egraph.is_active(a) && egraph.is_active(b) && egraph.root(a) != egraph.root(b)
        });
        nodes.sort_unstable_by_key(|&(node, _)| egraph.root(node));
        nodes.dedup_by_key(|(node, _)| egraph.root(*node));
        values.retain(|(_, own)| own.iter().any(|value| *value != own[0]));
        let others = [hopes, self.equations(nodes)?, self.common_bounds(cases, &values)?].concat();
        Ok(Conjectures { leads, others })
    }

    fn equations(&mut self, pairs: Vec<(NodeId, NodeId)>) -> Result<Vec<Lit>> {
        pairs.into_iter().map(|(a, b)| self.equation(a, b)).collect()
    }

    /// All that the present case adds after the first `fixed` literals of the trail.
    fn first_case(&self, fixed: usize, equations: &[(NodeId, NodeId)]) -> Common {
        let matters = |&lit: &Lit| match self.relevancy.enabled {
            true => self.relevancy.is_relevant(lit),
            false => matches!(self.formulas.get(lit.var()).meaning, Meaning::Junction { .. }),
        };
        let egraph = &self.theories.egraph;
        let moved = self.dilemmas.moved.iter().flat_map(|&node| [egraph.root(node), node]);
        let terms = moved.filter(|&node| self.formulas.subterm(node).lit.is_none());
        Common {
            formulas: self.sat.trail().iter().skip(fixed).copied().filter(matters).collect(),
            nodes: terms.map(|node| (node, NodeId(0))).collect(),
            values: equations.iter().map(|&(own, _)| (own, Vec::new())).collect(),
        }
    }

    /// Keeps what holds in the present case too.
    fn narrow(&self, common: &mut Common, equations: &[(NodeId, NodeId)]) {
        common.formulas.retain(|&lit| self.sat.is_true(lit));
        common.values.retain_mut(|(own, values)| {
            far_end(equations, *own).map(|value| values.push(value)).is_some()
        });
        let mut firsts = Map::default();
        for (node, first) in &mut common.nodes {
            *first = *firsts.entry((*first, self.theories.egraph.root(*node))).or_insert(*node);
        }
    }

    /// A frame is a pair such as two reads of a place that the case does not write: one of the first
    /// `known` terms, and the last later one with its function, its value and another variable.
    fn frames(&mut self, known: usize) -> Vec<(NodeId, NodeId)> {
        let (egraph, nodes) = (&self.theories.egraph, self.matcher.index.nodes());
        let is_application = |&&node: &&NodeId| {
            let subterm = self.formulas.subterm(node);
            subterm.role == Role::Plain && subterm.lit.is_none() && !egraph.args(node).is_empty()
        };
        let key = |node| (egraph.root(node), egraph.symbol(node));
        let (old, new) = nodes.split_at(known.min(nodes.len()));
        let mut lasts: Map<_, _> =
            new.iter().filter(is_application).map(|&node| (key(node), node)).collect();
        if lasts.is_empty() {
            return Vec::new();
        }
        self.steps += nodes.len() as u64 / 4;
        let pairs = old.iter().rev().filter_map(|&node| Some((node, lasts.remove(&key(node))?)));
        let is_apart = |&(old, new): &(NodeId, NodeId)| {
            let differs = |(&a, &b)| egraph.root(a) != egraph.root(b) && egraph.args(b).is_empty();
            egraph.args(old).iter().zip(egraph.args(new)).any(differs)
        };
        pairs.filter(is_apart).take(LEAD_LIMIT).collect()
    }
}
