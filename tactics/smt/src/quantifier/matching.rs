//! Matching one trigger modulo equality, from a node that one of its parts must match.

use smallvec::SmallVec;

use super::index::Index;
use super::pattern::{Part, Pattern, Trigger};
use crate::egraph::{EQUALS, Egraph, NodeId, Symbol};

/// The content of a slot that nothing has bound.
pub const UNBOUND: NodeId = NodeId(u32::MAX);

/// A depth-first search for matches.
pub struct Matching<'a, F> {
    egraph: &'a Egraph,
    index: &'a Index,
    sorts: &'a [Symbol],
    slots: SmallVec<[NodeId; 12]>,
    /// What is left to match of the current part.
    goals: SmallVec<[(&'a Pattern, NodeId); 8]>,
    /// The parts not yet begun.
    parts: SmallVec<[&'a Part; 4]>,
    /// Takes the slots and the highest generation matched; answers whether to go on.
    found: F,
    stopped: bool,
    effort: u64,
}

/// The most nodes that one search looks at. Only products of large sets get near it.
const EFFORT_LIMIT: u64 = 20_000;

/// Find the matches in which part number `first` is `node`. Returns the nodes looked at.
pub fn search(
    (egraph, index): (&Egraph, &Index),
    trigger: &Trigger,
    (first, node): (usize, NodeId),
    found: impl FnMut(&[NodeId], u32) -> bool,
) -> u64 {
    let others = trigger.parts.iter().enumerate().filter(|&(number, _)| number != first);
    let mut matching = Matching {
        egraph,
        index,
        sorts: &trigger.sorts,
        slots: SmallVec::from_elem(UNBOUND, trigger.slots.len()),
        goals: SmallVec::new(),
        parts: others.map(|(_, part)| part).collect(),
        found,
        stopped: false,
        effort: 0,
    };
    matching.enter(&trigger.parts[first].pattern, node, 0);
    matching.effort
}

impl<'a, F: FnMut(&[NodeId], u32) -> bool> Matching<'a, F> {
    /// Match a pattern against this very node, which has the right symbol, and go on.
    fn enter(&mut self, pattern: &'a Pattern, node: NodeId, generation: u32) {
        self.effort += 1;
        self.stopped |= self.effort > EFFORT_LIMIT;
        let generation = generation.max(self.index.generation(node));
        let args = self.egraph.args(node);
        match pattern {
            Pattern::App(symbol, patterns) => {
                self.pair(patterns, args, generation);
                if *symbol == EQUALS {
                    self.pair(patterns, &[args[1], args[0]], generation);
                }
            }
            _ => self.pair(std::slice::from_ref(pattern), &[node], generation),
        }
    }

    /// Match patterns against the classes of nodes, and go on.
    fn pair(&mut self, patterns: &'a [Pattern], nodes: &[NodeId], generation: u32) {
        let goals = self.goals.len();
        let mut bound = SmallVec::<[usize; 8]>::new();
        let fits = patterns.iter().zip(nodes).all(|(pattern, &node)| match *pattern {
            Pattern::Any => true,
            Pattern::Ground(other) => self.egraph.root(other) == self.egraph.root(node),
            Pattern::Slot(slot) if self.slots[slot] != UNBOUND => {
                self.egraph.root(self.slots[slot]) == self.egraph.root(node)
            }
            Pattern::Slot(slot) => {
                self.slots[slot] = node;
                bound.push(slot);
                self.index.sort(node) == self.sorts[slot]
            }
            Pattern::App(..) => {
                self.goals.push((pattern, node));
                true
            }
        });
        if fits && !self.stopped {
            self.proceed(generation);
        }
        self.goals.truncate(goals);
        bound.into_iter().for_each(|slot| self.slots[slot] = UNBOUND);
    }

    fn proceed(&mut self, generation: u32) {
        let (egraph, index) = (self.egraph, self.index);
        if let Some((pattern, class)) = self.goals.pop() {
            if let Pattern::App(symbol, _) = pattern {
                for member in egraph.members(class) {
                    self.effort += 1;
                    if egraph.symbol(member) == *symbol && index.offers(member, egraph) {
                        self.enter(pattern, member, generation);
                    }
                }
            }
            self.goals.push((pattern, class));
        } else if let Some(next) =
            (0..self.parts.len()).min_by_key(|&part| self.candidates(self.parts[part]).len())
        {
            let part = self.parts.remove(next);
            let fits = |node| match part.pattern {
                Pattern::App(symbol, _) => {
                    egraph.symbol(node) == symbol && index.offers(node, egraph)
                }
                _ => index.offers_class(node, egraph),
            };
            for &node in self.candidates(part) {
                if self.stopped {
                    break;
                }
                self.effort += 1;
                if fits(node) {
                    self.enter(&part.pattern, node, generation);
                }
            }
            self.parts.insert(next, part);
        } else {
            self.stopped |= !(self.found)(&self.slots, generation);
        }
    }

    /// The shortest list at hand that holds every node which the part can match.
    fn candidates(&self, part: &Part) -> &'a [NodeId] {
        let all = self.index.with_symbol(part.symbol);
        let Pattern::App(_, args) = &part.pattern else { return all };
        let known = args.iter().filter_map(|arg| match *arg {
            Pattern::Ground(node) => Some(node),
            Pattern::Slot(slot) => Some(self.slots[slot]).filter(|&node| node != UNBOUND),
            _ => None,
        });
        let lists = known.map(|node| self.egraph.parents(node));
        lists.fold(all, |best, list| if list.len() < best.len() { list } else { best })
    }
}
