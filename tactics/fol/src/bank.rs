//! Shared first-order terms, and literals over them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A term. Equal terms have equal numbers.
pub type Id = u32;
pub type Ids = SmallVec<[Id; 6]>;

/// The term `true`, and its symbol and its sort. An atom `p` is the equation `p = true`.
pub const TRUE: Id = 0;

const VARIABLE: u32 = 1 << 31;

/// An equation or its negation. The newer term stands on the left, so `true` never does.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub left: Id,
    pub right: Id,
    pub positive: bool,
}

impl Literal {
    pub fn new(a: Id, b: Id, positive: bool) -> Self {
        Self { left: a.max(b), right: a.min(b), positive }
    }

    pub fn sides(self, flipped: bool) -> (Id, Id) {
        if flipped { (self.right, self.left) } else { (self.left, self.right) }
    }

    pub fn is_equation(self) -> bool {
        self.right != TRUE
    }

    pub fn map(self, mut change: impl FnMut(Id) -> Id) -> Self {
        Self::new(change(self.left), change(self.right), self.positive)
    }
}

/// What a symbol adds to a term's measures.
#[derive(Clone, Copy)]
pub struct Measure {
    /// For the term order.
    pub weight: u32,
    /// For the choice of the next clause.
    pub cost: u32,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub head: u32,
    pub sort: u32,
    start: u32,
    pub arity: u32,
    pub size: u32,
    pub measure: Measure,
    /// A bit for each variable, by its number modulo 32.
    pub variables: u32,
    /// A bit for each symbol, likewise.
    pub symbols: u32,
}

impl Node {
    pub fn variable(&self) -> Option<usize> {
        (self.head >= VARIABLE).then(|| (self.head - VARIABLE) as usize)
    }
}

#[derive(Clone)]
pub struct Bank {
    nodes: Vec<Node>,
    arguments: Vec<Id>,
    table: HashTable<Id>,
    measures: Vec<Measure>,
    variable_cost: u32,
    /// The work done so far.
    pub steps: u64,
}

impl std::ops::Index<Id> for Bank {
    type Output = Node;

    fn index(&self, term: Id) -> &Node {
        &self.nodes[term as usize]
    }
}

impl Bank {
    /// A bank that holds `true`. A symbol that `measures` lacks counts as 1.
    pub fn new(measures: Vec<Measure>, variable_cost: u32) -> Self {
        let (nodes, arguments, table) = Default::default();
        let mut bank = Self { nodes, arguments, table, measures, variable_cost, steps: 0 };
        bank.make(TRUE, TRUE, &[]);
        bank
    }

    /// The same terms under the same numbers, measured anew.
    pub fn remeasured(&self, measures: Vec<Measure>, variable_cost: u32) -> Self {
        let mut bank = Self::new(measures, variable_cost);
        for (term, node) in (0..).zip(&self.nodes) {
            bank.make(node.head, node.sort, self.arguments(term));
        }
        bank
    }

    pub fn arguments(&self, term: Id) -> &[Id] {
        let node = &self[term];
        &self.arguments[node.start as usize..][..node.arity as usize]
    }

    pub fn variable(&mut self, number: usize, sort: u32) -> Id {
        self.make(VARIABLE + number as u32, sort, &[])
    }

    pub fn make(&mut self, head: u32, sort: u32, arguments: &[Id]) -> Id {
        self.steps += 1;
        let hash = FxBuildHasher.hash_one((head, sort, arguments));
        let is_same = |&term: &Id| {
            self[term].head == head && self[term].sort == sort && self.arguments(term) == arguments
        };
        if let Some(&term) = self.table.find(hash, is_same) {
            return term;
        }
        let bit = 1 << (head % 32);
        let (variables, symbols, cost) =
            if head >= VARIABLE { (bit, 0, self.variable_cost) } else { (0, bit, 1) };
        let measure =
            self.measures.get(head as usize).copied().unwrap_or(Measure { weight: 1, cost });
        let (start, arity) = (self.arguments.len() as u32, arguments.len() as u32);
        let mut node = Node { head, sort, start, arity, size: 1, measure, variables, symbols };
        for &argument in arguments {
            let part = &self[argument];
            node.size = node.size.saturating_add(part.size);
            node.measure.weight = node.measure.weight.saturating_add(part.measure.weight);
            node.measure.cost = node.measure.cost.saturating_add(part.measure.cost);
            node.variables |= part.variables;
            node.symbols |= part.symbols;
        }
        let term = self.nodes.len() as Id;
        self.nodes.push(node);
        self.arguments.extend_from_slice(arguments);
        let Self { nodes, arguments, table, .. } = self;
        table.insert_unique(hash, term, |&term| {
            let Node { head, sort, start, arity, .. } = nodes[term as usize];
            FxBuildHasher.hash_one((head, sort, &arguments[start as usize..][..arity as usize]))
        });
        term
    }

    /// `term` with `change` applied to each argument.
    pub fn map(&mut self, term: Id, mut change: impl FnMut(&mut Self, Id) -> Id) -> Id {
        let mut arguments = Ids::from_slice(self.arguments(term));
        arguments.iter_mut().for_each(|argument| *argument = change(self, *argument));
        if arguments[..] == *self.arguments(term) {
            return term;
        }
        self.make(self[term].head, self[term].sort, &arguments)
    }

    /// `term` with `new` for each occurrence of `old`.
    pub fn replace(&mut self, term: Id, old: Id, new: Id) -> Id {
        match term == old {
            true => new,
            false if self[term].size <= self[old].size => term,
            false => self.map(term, |bank, argument| bank.replace(argument, old, new)),
        }
    }

    /// Calls `visit` on each occurrence of a subterm, and goes below it if that answers true.
    pub fn walk(&self, term: Id, visit: &mut impl FnMut(Id) -> bool) {
        if visit(term) {
            self.arguments(term).iter().for_each(|&argument| self.walk(argument, visit));
        }
    }

    /// The variables of a clause, each once.
    pub fn variables(&self, literals: &[Literal]) -> Ids {
        let mut found = Ids::new();
        for side in literals.iter().flat_map(|literal| [literal.left, literal.right]) {
            self.walk(side, &mut |term| {
                if self[term].variable().is_some() && !found.contains(&term) {
                    found.push(term);
                }
                self[term].variables != 0
            });
        }
        found
    }

    pub fn size(&self, literal: Literal) -> u32 {
        self[literal.left].size.saturating_add(self[literal.right].size)
    }
}
