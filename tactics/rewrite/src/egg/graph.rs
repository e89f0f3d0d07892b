//! Terms in an e-graph, with the reason for each union.

use egg::{Analysis, DidMerge, EGraph, Id, Language, TreeExplanation};
use holm_logic::prelude::*;

use crate::Rule;
use crate::simp::is_numeral;

/// The top of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    /// A variable, a constant or a numeral.
    Leaf(Term),
    App([Id; 2]),
    /// An abstraction, opened with this variable. No fact speaks of it, so what is found for the
    /// body holds for all its values.
    Abs(Term, [Id; 1]),
}

impl Language for Node {
    type Discriminant = std::mem::Discriminant<Self>;

    fn discriminant(&self) -> Self::Discriminant {
        std::mem::discriminant(self)
    }

    fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Leaf(a), Self::Leaf(b)) | (Self::Abs(a, _), Self::Abs(b, _)) => a == b,
            (a, b) => matches!((a, b), (Self::App(_), Self::App(_))),
        }
    }

    fn children(&self) -> &[Id] {
        match self {
            Self::Leaf(_) => &[],
            Self::App(parts) => parts,
            Self::Abs(_, body) => body,
        }
    }

    fn children_mut(&mut self) -> &mut [Id] {
        match self {
            Self::Leaf(_) => &mut [],
            Self::App(parts) => parts,
            Self::Abs(_, body) => body,
        }
    }
}

impl Node {
    /// The term with this top and these parts.
    pub fn build(&self, parts: &[Term]) -> Result<Term> {
        Ok(match self {
            Self::Leaf(term) => term.clone(),
            Self::App(_) => parts[0].app(&parts[1])?,
            Self::Abs(variable, _) => Term::abs(variable, &parts[0])?,
        })
    }
}

/// Above this size, any term is as simple as another of its size.
const LARGE: u32 = 500;

/// Keeps the simplest term of each class.
pub struct Simplest;

/// Large terms count by their sizes alone. Ordering them further would walk down to their difference
/// at each level, and among those whose size is past counting it could descend for ever.
fn cost(term: &Term) -> (bool, u32, Option<&Term>) {
    let is_value = is_numeral(term) || term.is_true() || term.is_false();
    (!is_value, term.size(), (term.size() <= LARGE).then_some(term))
}

impl Analysis<Node> for Simplest {
    type Data = Term;

    fn make(graph: &mut EGraph<Node, Self>, node: &Node, _: Id) -> Term {
        let parts: Vec<Term> =
            node.children().iter().map(|&part| graph[part].data.clone()).collect();
        node.build(&parts)
            .expect("a class has one type, and no part is deeper than one that was added")
    }

    fn merge(&mut self, ours: &mut Term, theirs: Term) -> DidMerge {
        let order = cost(ours).cmp(&cost(&theirs));
        let replaces_theirs = order.is_le() && *ours != theirs;
        if order.is_gt() {
            *ours = theirs;
        }
        DidMerge(order.is_gt(), replaces_theirs)
    }
}

/// Why two terms are equal.
#[derive(Clone)]
pub enum Reason {
    /// An instance of a rule, with its values, and how each condition was then equal to `true`.
    Rule {
        rule: Rule,
        types: Vec<(Type, Type)>,
        values: Vec<(Term, Term)>,
        conditions: Vec<TreeExplanation<Node>>,
    },
    /// They differ by the order and grouping of the operands of the bag with this number.
    Rearranged(usize),
    /// One step of computation.
    Computed(Thm),
}

/// An e-graph of terms.
pub struct Graph {
    pub classes: EGraph<Node, Simplest>,
    ids: Map<Term, Id>,
    /// By the left and the right term.
    pub reasons: Map<(Term, Term), Reason>,
}

impl Graph {
    pub fn new() -> Self {
        let classes = EGraph::new(Simplest)
            .with_explanations_enabled()
            .without_explanation_length_optimization();
        Self { classes, ids: Map::default(), reasons: Map::default() }
    }

    /// Adds `term`. Its id stands for this very term in explanations.
    pub fn add(&mut self, term: &Term) -> Result<Id> {
        if let Some(&known) = self.ids.get(term) {
            return Ok(known);
        }
        let node = match (term.as_app(), term.as_abs()) {
            (Some((f, x)), _) if number::as_nat(term).is_none() => {
                Node::App([self.add(f)?, self.add(x)?])
            }
            (_, Some((_, ty, _))) => {
                let variable = fresh_var("#", ty, &[term]);
                let body = self.add(&term.beta_apply(&variable)?)?;
                Node::Abs(variable, [body])
            }
            _ => Node::Leaf(term.clone()),
        };
        let id = self.classes.add_uncanonical(node);
        self.ids.insert(term.clone(), id);
        Ok(id)
    }

    /// Whether the two terms, which it adds, are known to be equal.
    pub fn are_equal(&mut self, a: &Term, b: &Term) -> Result<bool> {
        let (a, b) = (self.add(a)?, self.add(b)?);
        Ok(self.classes.find(a) == self.classes.find(b))
    }

    /// Makes the two terms equal. False if they were already.
    pub fn unite(
        &mut self,
        left: &Term,
        right: &Term,
        reason: impl FnOnce() -> Reason,
    ) -> Result<bool> {
        if self.are_equal(left, right)? {
            return Ok(false);
        }
        self.reasons.insert((left.clone(), right.clone()), reason());
        Ok(self.classes.union_trusted(self.ids[left], self.ids[right], "rule"))
    }

    /// The steps from `left` to `right`, which are known to be equal.
    pub fn explain(&mut self, left: &Term, right: &Term) -> Result<TreeExplanation<Node>> {
        let (left, right) = (self.add(left)?, self.add(right)?);
        Ok(self.classes.explain_id_equivalence(left, right).explanation_trees)
    }

    /// The simplest term that is known to equal `term`.
    pub fn simplest(&mut self, term: &Term) -> Result<Term> {
        let id = self.add(term)?;
        Ok(self.classes[id].data.clone())
    }
}
