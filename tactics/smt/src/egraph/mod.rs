//! Congruence closure, with backtracking and explanations.
//!
//! A node is kept for good, but takes part only while it is active, which backtracking undoes.
//! Formulas are nodes too, equal to [`TRUE`] or [`FALSE`] once they have a value.

mod explain;

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

pub use explain::{Because, Equation, EquationId};

use crate::sat::Lit;

/// A term of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

/// A function symbol, with a fixed number of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

pub const TRUE: NodeId = NodeId(0);
pub const FALSE: NodeId = NodeId(1);
/// The symbol of every node without arguments.
pub const LEAF: Symbol = Symbol(0);
/// The symbol of equations, at all types.
pub const EQUALS: Symbol = Symbol(1);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why two nodes are merged.
#[derive(Clone, Copy)]
pub enum Cause {
    /// The literal is the equation between them, or gives the first its truth value.
    /// `fixed` says that it holds for good, and so is left out of explanations.
    Literal { lit: Lit, fixed: bool },
    /// They have one symbol and equal arguments; those of equations may be `crossed`.
    Congruence { crossed: bool },
    /// The first is an equation whose sides are equal, and the second is `true`.
    EqualSides,
}

#[derive(Clone, Copy)]
struct Edge {
    left: NodeId,
    right: NodeId,
    cause: Cause,
    proof: Option<EquationId>,
}

struct Node {
    symbol: Symbol,
    args: SmallVec<[NodeId; 4]>,
    /// The next member of the class, in a ring.
    next: NodeId,
    /// The node that stands for this one in the table of signatures.
    congruent: NodeId,
    /// The edge towards the root of the proof forest.
    edge: Option<u32>,
    /// At a root, the number of members.
    size: u32,
    active: bool,
    in_table: bool,
    visited: u32,
}

enum Undo {
    Activate(NodeId),
    Enter(NodeId),
    Leave(NodeId),
    Congruent(NodeId),
    Edge,
    Union { small: NodeId, big: NodeId },
}

/// What has changed since these lists were last emptied.
#[derive(Default)]
pub struct Changes {
    /// Nodes that joined the class of `true` or of `false`.
    pub valued: Vec<NodeId>,
    /// Nodes that were merged by congruence.
    pub congruent: Vec<(NodeId, NodeId)>,
    /// Nodes that joined another class.
    pub moved: Vec<NodeId>,
    /// Nodes with an argument that joined another class.
    pub reparented: Vec<NodeId>,
}

#[derive(Default)]
pub struct Egraph {
    pub changes: Changes,
    /// Work done, in the units of the step budget.
    pub steps: u64,
    nodes: Vec<Node>,
    roots: Vec<NodeId>,
    /// At a root, the active nodes with an argument in the class.
    parents: Vec<Vec<NodeId>>,
    table: HashTable<(u32, NodeId)>,
    edges: Vec<Edge>,
    pending: Vec<Edge>,
    trail: Vec<Undo>,
    level_starts: Vec<usize>,
    inconsistent: bool,
    equations: Vec<Equation>,
    visit: u32,
}

/// Spread a stored hash over the bits that the table looks at.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Egraph {
    /// Add an inactive node. The first two are [`TRUE`] and [`FALSE`].
    pub fn add(&mut self, symbol: Symbol, args: &[NodeId]) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node {
            symbol,
            args: args.into(),
            next: id,
            congruent: id,
            edge: None,
            size: 1,
            active: false,
            in_table: false,
            visited: 0,
        });
        self.roots.push(id);
        self.parents.push(Vec::new());
        id
    }

    pub fn symbol(&self, node: NodeId) -> Symbol {
        self.nodes[node.index()].symbol
    }

    pub fn args(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.index()].args
    }

    pub fn root(&self, node: NodeId) -> NodeId {
        self.roots[node.index()]
    }

    pub fn is_active(&self, node: NodeId) -> bool {
        self.nodes[node.index()].active
    }

    /// The node that stands for all that are congruent to this one.
    pub fn congruent(&self, node: NodeId) -> NodeId {
        self.nodes[node.index()].congruent
    }

    /// The active nodes with an argument equal to `node`.
    pub fn parents(&self, node: NodeId) -> &[NodeId] {
        &self.parents[self.root(node).index()]
    }

    /// The class of `node`, beginning with it.
    pub fn members(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), move |member| {
            Some(self.nodes[member.index()].next).filter(|&next| next != node)
        })
    }

    /// Whether `true` has become equal to `false`.
    pub fn is_inconsistent(&self) -> bool {
        self.inconsistent
    }

    /// An active node that is congruent to `symbol` applied to `args`.
    pub fn find(&self, symbol: Symbol, args: &[NodeId]) -> Option<NodeId> {
        self.find_hashed(self.hash(symbol, args), symbol, args)
    }

    fn find_hashed(&self, hash: u32, symbol: Symbol, args: &[NodeId]) -> Option<NodeId> {
        let found = self.table.find(widen(hash), |&(stored, other)| {
            stored == hash && self.symbol(other) == symbol && {
                let others = self.args(other);
                self.all_equal(args, others)
                    || (symbol == EQUALS && self.all_equal(args, &[others[1], others[0]]))
            }
        });
        found.map(|&(_, node)| node)
    }

    fn all_equal(&self, these: &[NodeId], those: &[NodeId]) -> bool {
        these.iter().zip(those).all(|(&a, &b)| self.root(a) == self.root(b))
    }

    fn hash(&self, symbol: Symbol, args: &[NodeId]) -> u32 {
        let mut hasher = FxHasher::default();
        hasher.write_u32(symbol.0);
        if symbol == EQUALS {
            let (a, b) = (self.root(args[0]), self.root(args[1]));
            hasher.write_u32(a.min(b).0);
            hasher.write_u32(a.max(b).0);
        } else {
            args.iter().for_each(|&arg| hasher.write_u32(self.root(arg).0));
        }
        hasher.finish() as u32
    }

    /// Let a node take part. Its arguments already do.
    pub fn activate(&mut self, node: NodeId) {
        self.nodes[node.index()].active = true;
        self.trail.push(Undo::Activate(node));
        for &arg in &self.nodes[node.index()].args {
            self.parents[self.roots[arg.index()].index()].push(node);
        }
        if !self.args(node).is_empty() {
            self.file(node);
        }
    }

    /// Enter a node under its signature, or merge it with the node that is there.
    fn file(&mut self, node: NodeId) {
        self.steps += 1;
        let (symbol, args) = (self.symbol(node), self.args(node));
        let hash = self.hash(symbol, args);
        if symbol == EQUALS && self.root(args[0]) == self.root(args[1]) {
            self.merge(node, TRUE, Cause::EqualSides);
        } else if let Some(other) = self.find_hashed(hash, symbol, args) {
            let crossed = !self.all_equal(args, self.args(other));
            self.nodes[node.index()].congruent = other;
            self.trail.push(Undo::Congruent(node));
            self.merge(node, other, Cause::Congruence { crossed });
        } else {
            self.enter(node, hash);
            self.trail.push(Undo::Enter(node));
        }
    }

    fn enter(&mut self, node: NodeId, hash: u32) {
        self.table.insert_unique(widen(hash), (hash, node), |&(hash, _)| widen(hash));
        self.nodes[node.index()].in_table = true;
    }

    fn leave(&mut self, node: NodeId) {
        let hash = self.hash(self.symbol(node), self.args(node));
        if let Ok(entry) = self.table.find_entry(widen(hash), |&(_, other)| other == node) {
            entry.remove();
        }
        self.nodes[node.index()].in_table = false;
    }

    /// Note that two active nodes are equal. [`Egraph::close`] draws the consequences.
    pub fn merge(&mut self, left: NodeId, right: NodeId, cause: Cause) {
        self.pending.push(Edge { left, right, cause, proof: None });
    }

    /// Carry out the merges noted so far, and those that follow.
    pub fn close(&mut self) {
        let mut done = 0;
        while done < self.pending.len() && !self.inconsistent {
            self.join(self.pending[done]);
            done += 1;
        }
        self.pending.clear();
    }

    fn join(&mut self, edge: Edge) {
        let (mut from, mut to) = (edge.left, edge.right);
        if self.root(from) == self.root(to) {
            return;
        }
        // The truth values stay roots, so that a formula's value is its root.
        let weight = |node: NodeId| match self.root(node) {
            TRUE | FALSE => usize::MAX,
            root => self.nodes[root.index()].size as usize + self.parents[root.index()].len(),
        };
        if weight(from) > weight(to) {
            (from, to) = (to, from);
        }
        self.add_edge(from, edge);
        let (small, big) = (self.root(from), self.root(to));
        if small <= FALSE {
            self.inconsistent = true;
            return;
        }
        if matches!(edge.cause, Cause::Congruence { .. }) {
            self.changes.congruent.push((edge.left, edge.right));
        }
        let parents = std::mem::take(&mut self.parents[small.index()]);
        let mut refile = SmallVec::<[NodeId; 16]>::new();
        for &parent in &parents {
            if self.nodes[parent.index()].in_table {
                self.leave(parent);
                self.trail.push(Undo::Leave(parent));
                refile.push(parent);
            }
        }
        let first_moved = self.changes.moved.len();
        let mut moved = std::mem::take(&mut self.changes.moved);
        moved.extend(self.members(small));
        moved[first_moved..].iter().for_each(|member| self.roots[member.index()] = big);
        if big <= FALSE {
            self.changes.valued.extend(&moved[first_moved..]);
        }
        self.steps += 1 + (moved.len() - first_moved + parents.len()) as u64 / 4;
        self.changes.moved = moved;
        self.swap_rings(small, big);
        self.nodes[big.index()].size += self.nodes[small.index()].size;
        self.parents[big.index()].extend(&parents);
        self.changes.reparented.extend(&parents);
        self.parents[small.index()] = parents;
        self.trail.push(Undo::Union { small, big });
        refile.into_iter().for_each(|parent| self.file(parent));
    }

    /// Join two rings of members, or part them again.
    fn swap_rings(&mut self, a: NodeId, b: NodeId) {
        let next = self.nodes[a.index()].next;
        self.nodes[a.index()].next = std::mem::replace(&mut self.nodes[b.index()].next, next);
    }

    /// Make `from` the root of its proof tree, and hang it on the edge's other end.
    fn add_edge(&mut self, from: NodeId, edge: Edge) {
        let (mut node, mut incoming) = (from, self.edges.len() as u32);
        self.edges.push(edge);
        self.trail.push(Undo::Edge);
        while let Some(outgoing) = self.nodes[node.index()].edge.replace(incoming) {
            (node, incoming) = (self.across(outgoing, node), outgoing);
        }
    }

    /// The other end of an edge.
    fn across(&self, edge: u32, end: NodeId) -> NodeId {
        let Edge { left, right, .. } = self.edges[edge as usize];
        if left == end { right } else { left }
    }

    pub fn push(&mut self) {
        self.level_starts.push(self.trail.len());
    }

    pub fn backtrack(&mut self, level: usize) {
        let start = self.level_starts[level];
        self.level_starts.truncate(level);
        while self.trail.len() > start
            && let Some(undo) = self.trail.pop()
        {
            self.undo(undo);
        }
        self.pending.clear();
        self.inconsistent = false;
        let Changes { valued, congruent, moved, reparented } = &mut self.changes;
        valued.clear();
        congruent.clear();
        moved.clear();
        reparented.clear();
    }

    fn undo(&mut self, undo: Undo) {
        match undo {
            Undo::Activate(node) => {
                self.nodes[node.index()].active = false;
                for &arg in &self.nodes[node.index()].args {
                    self.parents[self.roots[arg.index()].index()].pop();
                }
            }
            Undo::Enter(node) => self.leave(node),
            Undo::Leave(node) => self.enter(node, self.hash(self.symbol(node), self.args(node))),
            Undo::Congruent(node) => self.nodes[node.index()].congruent = node,
            Undo::Edge => {
                let Some(Edge { left, right, .. }) = self.edges.pop() else { return };
                let holds_it = self.nodes[left.index()].edge == Some(self.edges.len() as u32);
                self.nodes[if holds_it { left } else { right }.index()].edge = None;
            }
            Undo::Union { small, big } => {
                let kept = self.parents[big.index()].len() - self.parents[small.index()].len();
                self.parents[big.index()].truncate(kept);
                self.nodes[big.index()].size -= self.nodes[small.index()].size;
                self.swap_rings(small, big);
                let mut member = small;
                while self.root(member) != small {
                    self.roots[member.index()] = small;
                    member = self.nodes[member.index()].next;
                }
            }
        }
    }
}
