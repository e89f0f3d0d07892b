//! Triggers, compiled for matching against the e-graph.

use holm_logic::Term;

use crate::egraph::{NodeId, Symbol};

pub enum Pattern {
    /// A quantified variable, or a helper slot after them.
    Slot(usize),
    /// A variable of an inner quantifier.
    Any,
    Ground(NodeId),
    App(Symbol, Box<[Pattern]>),
}

impl Pattern {
    /// Visit the pattern and all patterns in it.
    pub fn walk(&self, visit: &mut impl FnMut(&Pattern)) {
        visit(self);
        if let Pattern::App(_, args) = self {
            args.iter().for_each(|arg| arg.walk(visit));
        }
    }
}

/// One term of a trigger. A bare variable has the symbol of its type.
pub struct Part {
    pub symbol: Symbol,
    pub pattern: Pattern,
}

/// Terms that must all be present for an instance to be made.
pub struct Trigger {
    /// The number of the quantifier.
    pub owner: u32,
    pub parts: Box<[Part]>,
    /// The variable of each slot: first the quantifier's, then those that stand for a sum.
    pub slots: Box<[Term]>,
    /// The type of each slot, which a match below an equation does not fix.
    pub sorts: Box<[Symbol]>,
    /// Variables that no part binds, with their values in terms of the other slots.
    pub solved: Box<[(usize, Term)]>,
    /// Added to the cost of each match.
    pub weight: u32,
    /// The most matches that the quantifier may have on a branch.
    pub limit: u32,
}
