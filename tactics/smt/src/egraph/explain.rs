//! Proofs of equalities. An edge's proof is made once and shared for as long as the edge lasts.

use smallvec::SmallVec;

use super::{Cause, Edge, Egraph, NodeId};
use crate::sat::Lit;

/// The place of an [`Equation`] among those proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EquationId(u32);

/// A proof that two nodes are equal.
pub struct Equation {
    pub left: NodeId,
    pub right: NodeId,
    pub because: Because,
    /// Whether it rests only on literals that hold for good.
    fixed: bool,
    visited: u32,
}

/// The last step of an [`Equation`].
pub enum Because {
    /// As [`Cause::Literal`].
    Literal {
        lit: Lit,
        fixed: bool,
    },
    /// One proof for each argument of the left node.
    Congruence {
        crossed: bool,
        args: SmallVec<[EquationId; 4]>,
    },
    EqualSides(EquationId),
    /// Each proof leads on from where the last ended, forwards or backwards. None is reflexivity.
    Path(SmallVec<[EquationId; 4]>),
}

impl Because {
    pub fn premises(&self) -> &[EquationId] {
        match self {
            Because::Literal { .. } => &[],
            Because::Congruence { args: premises, .. } | Because::Path(premises) => premises,
            Because::EqualSides(sides) => std::slice::from_ref(sides),
        }
    }
}

impl Egraph {
    pub fn equation(&self, id: EquationId) -> &Equation {
        &self.equations[id.0 as usize]
    }

    /// Prove two nodes equal. Also gives the negations of the literals that the proof rests on,
    /// except those that hold for good.
    pub fn explain(&mut self, left: NodeId, right: NodeId) -> (EquationId, Vec<Lit>) {
        let proof = self.prove(left, right);
        self.visit += 1;
        let (mut clause, mut open) = (Vec::new(), vec![proof]);
        while let Some(id) = open.pop() {
            self.steps += 1;
            let equation = &mut self.equations[id.0 as usize];
            if equation.fixed || std::mem::replace(&mut equation.visited, self.visit) == self.visit
            {
                continue;
            }
            match &equation.because {
                Because::Literal { lit, .. } => clause.push(!*lit),
                because => open.extend(because.premises()),
            }
        }
        (proof, clause)
    }

    fn record(&mut self, left: NodeId, right: NodeId, because: Because) -> EquationId {
        let fixed = match because {
            Because::Literal { fixed, .. } => fixed,
            _ => because.premises().iter().all(|&premise| self.equation(premise).fixed),
        };
        self.equations.push(Equation { left, right, because, fixed, visited: 0 });
        EquationId(self.equations.len() as u32 - 1)
    }

    fn prove(&mut self, left: NodeId, right: NodeId) -> EquationId {
        let meeting = self.meeting_point(left, right);
        let mut edges = self.climb(left, meeting);
        edges.extend(self.climb(right, meeting).into_iter().rev());
        let links: SmallVec<_> = edges.into_iter().map(|edge| self.prove_edge(edge)).collect();
        match links[..] {
            [only] if self.equation(only).left == left => only,
            _ => self.record(left, right, Because::Path(links)),
        }
    }

    /// The nearest common ancestor in the proof forest. Climbing from both ends in turn keeps
    /// the cost near the length of the path.
    fn meeting_point(&mut self, left: NodeId, right: NodeId) -> NodeId {
        self.visit += 1;
        let (mut this, mut other) = (Some(left), Some(right));
        loop {
            if let Some(node) = this {
                let entry = &mut self.nodes[node.index()];
                if std::mem::replace(&mut entry.visited, self.visit) == self.visit {
                    return node;
                }
                this = entry.edge.map(|edge| self.across(edge, node));
            } else {
                assert!(other.is_some(), "only equal nodes are explained");
            }
            (this, other) = (other, this);
        }
    }

    fn climb(&self, mut node: NodeId, ancestor: NodeId) -> SmallVec<[u32; 8]> {
        let mut edges = SmallVec::new();
        while node != ancestor
            && let Some(edge) = self.nodes[node.index()].edge
        {
            edges.push(edge);
            node = self.across(edge, node);
        }
        edges
    }

    fn prove_edge(&mut self, edge: u32) -> EquationId {
        let Edge { left, right, cause, proof } = self.edges[edge as usize];
        if let Some(proof) = proof {
            return proof;
        }
        let because = match cause {
            Cause::Literal { lit, fixed } => Because::Literal { lit, fixed },
            Cause::EqualSides => {
                Because::EqualSides(self.prove(self.args(left)[0], self.args(left)[1]))
            }
            Cause::Congruence { crossed } => {
                let args = (0..self.args(left).len()).map(|index| {
                    let partner = self.args(right)[index ^ usize::from(crossed)];
                    self.prove(self.args(left)[index], partner)
                });
                Because::Congruence { crossed, args: args.collect() }
            }
        };
        let proof = self.record(left, right, because);
        self.edges[edge as usize].proof = Some(proof);
        proof
    }
}
