//! What the search leaves behind for the replay: why each clause holds.

use holm_arith::Certificate;
use holm_logic::{Term, Thm};

use crate::egraph::{EquationId, NodeId};
use crate::sat::Lit;

/// The place of a step in the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepId(pub u32);

/// The proof of one clause.
pub enum Step {
    /// `lit` is the assertion of this number.
    Assertion { index: usize, lit: Lit },
    /// `lit` is what a lemma says.
    Lemma { theorem: Thm, lit: Lit },
    /// The conjunction `whole` implies `part`.
    Part { whole: Lit, part: Lit },
    /// The conjunction `whole` follows from its parts.
    Whole { whole: Lit },
    /// The choice `whole` implies `then`, given `case`, which is the value of
    /// its condition if `first` is true and otherwise the opposite.
    Case { whole: Lit, first: bool, case: Lit, then: Lit },
    /// `lit` denies an equation that is false as it stands.
    Absent { lit: Lit },
    /// `universal` implies `body`, its instance at `values`.
    Instance { universal: Lit, values: Box<[Term]>, body: Lit },
    /// `existential` implies `body`, its instance at the fresh variables `witnesses`.
    Witness { existential: Lit, witnesses: Box<[Term]>, body: Lit },
    /// A node has a truth value, which makes `lit` true.
    Value { proof: EquationId, node: NodeId, lit: Lit },
    /// `true` equals `false`.
    Clash { proof: EquationId },
    /// These literals contradict arithmetic.
    Arithmetic { lits: Box<[Lit]>, certificate: Certificate },
    /// `start`, resolved with the step that implies each literal of `chain` in turn, and then
    /// with the literals `fixed`, which hold whatever is decided.
    Resolution { start: StepId, chain: Box<[(Lit, StepId)]>, fixed: Box<[Lit]> },
    /// A clause with a literal and its negation, which only serves to ask for a decision.
    Tautology,
}

#[derive(Default)]
pub struct Trace(Vec<Step>);

impl Trace {
    pub fn push(&mut self, step: Step) -> StepId {
        self.0.push(step);
        StepId(self.0.len() as u32 - 1)
    }

    pub fn step(&self, id: StepId) -> &Step {
        &self.0[id.0 as usize]
    }
}
