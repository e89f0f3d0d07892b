//! A query, as the hypotheses to refute.

use holm_logic::prelude::*;

use super::datatypes::Datatype;
use super::instances::{Axiom, Background};
use super::semantics::Semantics;
use super::{At, Script, distinct, vocabulary as hol};
use crate::sexp::{Sexp, Text};
use crate::{Place, Result};

/// A `check-sat`, a `check-sat-assuming` or a `prove`.
pub struct Query {
    pub place: Place,
    /// Whether it is a `prove`.
    pub is_conjecture: bool,
    pub(super) assumptions: Vec<Assumption>,
}

/// A formula that holds for one query only.
#[derive(Clone, Debug)]
pub struct Assumption {
    pub source: Sexp,
    pub formula: Term,
}

/// Formulas whose conjunction is to be refuted.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// What holds by definition, and then the assertions in their order.
    pub hypotheses: Vec<Term>,
    /// The hypotheses that have a `:named` name.
    pub named: Vec<(Text, Term)>,
    /// Where a hypothesis, or the polymorphic formula that it is an instance of, was asserted.
    pub places: Vec<(Term, Place)>,
    /// The functions of a conjecture that may not terminate. Their equations are no hypotheses,
    /// since those of a program that loops can be contradictory.
    pub unfounded: Vec<String>,
    /// The hypotheses that `check-sat-assuming` gave, in their order.
    pub assumptions: Vec<Assumption>,
    /// The datatypes that the hypotheses characterise.
    pub datatypes: Vec<Datatype>,
    /// What a model must be. One of the hypotheses is not enough.
    pub semantics: Semantics,
    /// Whether the script turned off `smt.mbqi`, and so expects instances by its patterns alone.
    pub has_binding_patterns: bool,
}

impl Problem {
    /// The hypotheses that are no assertions.
    pub fn background(&self) -> Vec<Term> {
        let asserted: Set<&Term> = self.semantics.assertions.iter().collect();
        self.hypotheses.iter().filter(|claim| !asserted.contains(claim)).cloned().collect()
    }

    /// Checks that `theorem` refutes the hypotheses, from the axioms of HOL alone.
    pub fn check(&self, theorem: &Thm) -> holm_logic::Result<()> {
        holm_logic::axioms::require_proved(theorem, &self.hypotheses, &connective::falsity())
    }
}

impl Script {
    /// The problem of the query that [`Script::run`] has just returned.
    pub fn problem(&mut self, query: &Query) -> Result<Problem> {
        if let Some(fault) = self.fault() {
            return Err(fault.clone());
        }
        let (stated, assumptions) = (|| self.assertions.iter(), query.assumptions.clone());
        let named = stated().filter_map(|own| Some((own.name.clone()?, own.formula.clone())));
        let assertions: Vec<Term> = (self.signature.constraints.iter())
            .chain(stated().map(|assertion| &assertion.formula))
            .chain(assumptions.iter().map(|assumption| &assumption.formula))
            .cloned()
            .collect();
        let (unfounded, axioms): (Vec<Axiom>, Vec<Axiom>) = (self.signature.axioms.iter())
            .chain(&self.polymorphic)
            .cloned()
            .partition(|axiom| query.is_conjecture && axiom.may_loop);
        let unfounded = unfounded.iter().flat_map(|axiom| &axiom.defines);
        let Background { mut hypotheses, datatypes, mut places } =
            self.signature.background(&assertions, &axioms).at(query.place)?;
        hypotheses.extend(assertions.iter().cloned());
        places.extend(stated().map(|assertion| (assertion.formula.clone(), assertion.place)));
        let semantics = (self.signature)
            .semantics(assertions, Some(&datatypes), &self.polymorphic, query.is_conjecture)
            .at(query.place)?;
        Ok(Problem {
            hypotheses,
            named: named.collect(),
            places,
            unfounded: unfounded.map(|symbol| hol::declared_name(symbol).into()).collect(),
            assumptions,
            datatypes,
            semantics,
            has_binding_patterns: self.has_binding_patterns,
        })
    }

    /// A term whose value in a model is asked for, and what its symbols mean. It leaves no trace.
    pub fn question(&mut self, source: &Sexp) -> Result<(Term, Semantics)> {
        let mark = self.signature.mark();
        let question = self.apply(source, &[]).and_then(|term| {
            if term.free_vars().iter().any(distinct::is_invented) {
                return Err(source.place.error("this `distinct` is too large to evaluate"));
            }
            let semantics = self.signature.semantics(vec![term.clone()], None, &[], true);
            Ok((term, semantics.at(source.place)?))
        });
        self.signature.undo(mark);
        question
    }
}
