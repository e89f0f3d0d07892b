//! The terms that triggers may match: those that matter to the current branch.

use crate::egraph::{Egraph, LEAF, NodeId, Symbol};

const IRRELEVANT: u32 = u32::MAX;

/// Relevant nodes by symbol and by type.
#[derive(Default)]
pub struct Index {
    /// The last generation that a bare variable matches.
    pub horizon: u32,
    /// For each node, how many rounds of instances it took to make it relevant.
    generations: Vec<u32>,
    /// For each node, the symbol of its type.
    sorts: Vec<Symbol>,
    by_symbol: Vec<Vec<NodeId>>,
    nodes: Vec<NodeId>,
}

impl Index {
    pub fn add_node(&mut self, sort: Symbol) {
        self.generations.push(IRRELEVANT);
        self.sorts.push(sort);
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.generation(node) != IRRELEVANT
    }

    /// Whether the node is relevant, and no other relevant node stands for it.
    pub fn offers(&self, node: NodeId, egraph: &Egraph) -> bool {
        self.outranks(node, egraph.congruent(node))
    }

    /// Whether the node is relevant, and the root of its class would not do as well.
    /// Instances for bare variables breed without end, so they are made only for early terms.
    pub fn offers_class(&self, node: NodeId, egraph: &Egraph) -> bool {
        self.generation(node) <= self.horizon && self.outranks(node, egraph.root(node))
    }

    fn outranks(&self, node: NodeId, other: NodeId) -> bool {
        self.contains(node) && (other == node || self.generation(other) > self.generation(node))
    }

    pub fn generation(&self, node: NodeId) -> u32 {
        self.generations[node.index()]
    }

    pub fn sort(&self, node: NodeId) -> Symbol {
        self.sorts[node.index()]
    }

    /// All relevant nodes, oldest first.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// The relevant applications of a function, or members of a type.
    pub fn with_symbol(&self, symbol: Symbol) -> &[NodeId] {
        self.by_symbol.get(symbol.index()).map_or(&[], Vec::as_slice)
    }

    fn symbols(&self, node: NodeId, egraph: &Egraph) -> impl Iterator<Item = Symbol> + use<> {
        [egraph.symbol(node), self.sort(node)].into_iter().filter(|&symbol| symbol != LEAF)
    }

    pub fn insert(&mut self, node: NodeId, generation: u32, egraph: &Egraph) {
        self.generations[node.index()] = generation;
        self.nodes.push(node);
        for symbol in self.symbols(node, egraph) {
            if self.by_symbol.len() <= symbol.index() {
                self.by_symbol.resize_with(symbol.index() + 1, Vec::new);
            }
            self.by_symbol[symbol.index()].push(node);
        }
    }

    /// Keep only the oldest `count` nodes.
    pub fn truncate(&mut self, count: usize, egraph: &Egraph) {
        while self.nodes.len() > count
            && let Some(node) = self.nodes.pop()
        {
            self.generations[node.index()] = IRRELEVANT;
            for symbol in self.symbols(node, egraph) {
                self.by_symbol[symbol.index()].pop();
            }
        }
    }
}
