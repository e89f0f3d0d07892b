//! What the e-graph already knows about an instance, found without building it.

use smallvec::SmallVec;

use super::index::Index;
use crate::egraph::{EQUALS, Egraph, FALSE, NodeId, Symbol, TRUE};

/// What an application applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    /// A sum or a comparison, which triggers do not look for.
    Arithmetic,
    Predicate,
    Function,
}

/// A subterm of a quantifier's body. Its operands are earlier operations.
pub enum Operation {
    Slot(usize),
    Ground(NodeId),
    App(Symbol, SmallVec<[usize; 4]>, Head),
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
    Equal(usize, usize),
    If(usize, usize, usize),
    /// An inner quantifier or abstraction, which counts as one new term.
    Binder,
}

/// A quantifier's body. The last operation is what each instance claims.
#[derive(Default)]
pub struct Body(pub Vec<Operation>);

pub struct Forecast {
    /// The truth value of the instance, if the e-graph fixes it.
    pub value: Option<bool>,
    /// The number of its terms that the e-graph lacks.
    pub new_terms: u32,
    /// Whether any of those is not a formula. Only such instances can go on for ever.
    pub breeds: bool,
}

fn truth(class: Option<NodeId>) -> Option<bool> {
    class.filter(|&class| class <= FALSE).map(|class| class == TRUE)
}

fn class_of(value: bool) -> NodeId {
    if value { TRUE } else { FALSE }
}

/// The value of a connective that has the value `decisive` if either operand has.
fn junction(p: Option<NodeId>, q: Option<NodeId>, decisive: NodeId) -> Option<NodeId> {
    if p == Some(decisive) || q == Some(decisive) { Some(decisive) } else { p.filter(|_| p == q) }
}

impl Body {
    pub fn add(&mut self, operation: Operation) -> usize {
        self.0.push(operation);
        self.0.len() - 1
    }

    pub fn forecast(&self, values: &[NodeId], egraph: &Egraph, index: &Index) -> Forecast {
        let find = |symbol, args: &[NodeId]| {
            egraph.find(symbol, args).filter(|&node| index.contains(node))
        };
        let mut classes = SmallVec::<[Option<NodeId>; 64]>::new();
        let (mut new_terms, mut breeds) = (0, false);
        for operation in &self.0 {
            let node = match *operation {
                Operation::Slot(slot) => Some(values[slot]),
                Operation::Ground(node) => {
                    let is_known = node <= FALSE || index.contains(node);
                    new_terms += u32::from(!is_known && !egraph.args(node).is_empty());
                    Some(node).filter(|_| is_known || egraph.args(node).is_empty())
                }
                Operation::App(symbol, ref args, head) => {
                    let args: Option<SmallVec<[NodeId; 8]>> =
                        args.iter().map(|&arg| classes[arg]).collect();
                    let node = args.as_ref().and_then(|args| find(symbol, args));
                    if node.is_none() && head != Head::Arithmetic {
                        new_terms += 1;
                        breeds |= head == Head::Function || args.is_none();
                    }
                    node
                }
                Operation::Not(p) => truth(classes[p]).map(|value| class_of(!value)),
                Operation::And(p, q) => junction(classes[p], classes[q], FALSE),
                Operation::Or(p, q) => junction(classes[p], classes[q], TRUE),
                Operation::Equal(a, b) => match (classes[a], classes[b]) {
                    (Some(a), Some(b)) if a == b || a.max(b) <= FALSE => Some(class_of(a == b)),
                    (Some(a), Some(b)) => find(EQUALS, &[a, b]),
                    _ => None,
                },
                Operation::If(condition, a, b) => {
                    truth(classes[condition]).and_then(|value| classes[if value { a } else { b }])
                }
                Operation::Binder => {
                    new_terms += 1;
                    None
                }
            };
            classes.push(node.map(|node| egraph.root(node)));
        }
        Forecast { value: classes.pop().and_then(truth), new_terms, breeds }
    }
}
