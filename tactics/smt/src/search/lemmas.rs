//! What is known of conditionals, abstractions, choices and maps, added as they become relevant.

use holm_logic::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::formulas::Role;
use super::instances::Origin;
use super::theories::denial;
use super::{Meaning, Search};
use crate::egraph::NodeId;
use crate::quantifier::inhabitant;
use crate::replay::LET_VALUE;
use crate::sat::{ClauseId, Lit};
use crate::shape::{CONSTANT_MAP, MAP, Shape, chosen_by, is_extensional, operands, shape};
use crate::trace::Step;

lemmas! {
    IF_CASES = "smt.ite_cases";
    APPLIED = "smt.applied";
    FUNCTIONS_DIFFER = "funext";
    GET_WRITTEN = "smt.get_written";
    GET_ELSEWHERE = "smt.get_elsewhere";
    GET_CONSTANT = "smt.get_const";
    READ_CONSTANT = "map.get_const";
    MAPS_DIFFER = "map.ext";
}

impl Search<'_> {
    pub(super) fn lemma(&mut self, theorem: Thm) -> Result<(ClauseId, Lit)> {
        let lit = self.literal(theorem.concl())?;
        Ok((self.sat.add(&[lit], Step::Lemma { theorem, lit }), lit))
    }

    /// Hold the lemmas about a node that has become relevant.
    pub(super) fn hold_lemmas(&mut self, node: NodeId, generation: u32) -> Result<()> {
        let subterm = self.formulas.subterm(node);
        let mut clauses = match (&subterm.lemmas, subterm.role) {
            (Some(clauses), _) => clauses.clone(),
            (None, Role::Defined) => self.definition_lemma(node)?,
            (None, Role::Map) => {
                self.map_axioms(node)?.into_iter().chain(self.sample(node)?).collect()
            }
            (None, Role::Plain)
                if self.words.occur && holm_bitvec::Theory::explains(&subterm.term) =>
            {
                self.word_lemmas(node)?
            }
            (None, Role::Plain | Role::Arithmetic) if subterm.twin.is_none() => return Ok(()),
            (None, _) => SmallVec::new(),
        };
        if let Some(twin) = self.formulas.subterm_mut(node).twin
            && self.formulas.subterm(node).lemmas.is_none()
        {
            let lit = self.equation(node, twin)?;
            let (lits, step) = denial(self.theories.arithmetic.explain(holm_arith::Lit(lit.0)));
            clauses.push(self.sat.add(&lits, step));
        }
        self.formulas.subterm_mut(node).lemmas = Some(clauses.clone());
        clauses.into_iter().try_for_each(|clause| self.hold(clause, generation))
    }

    fn definition_lemma(&mut self, node: NodeId) -> Result<SmallVec<[ClauseId; 2]>> {
        let term = &self.formulas.term(node).clone();
        let theorem = match (shape(term), term.kind()) {
            (Shape::If(case, a, b), _) => {
                let theorem = IF_CASES.apply(&[case, a, b], &[])?;
                let (then, otherwise) =
                    (self.theory_equation(term, a)?, self.theory_equation(term, b)?);
                let choice = Meaning::Choice { case: self.literal(case)?, then, otherwise };
                let lit = self.add_variable(theorem.concl(), choice)?;
                let clause = self.sat.add(&[lit], Step::Lemma { theorem, lit });
                if holm_bitvec::is_word(term.ty()) {
                    self.words.guide.ignore(clause);
                }
                return Ok(smallvec![clause]);
            }
            (Shape::Let { .. }, _) => LET_VALUE.apply(&operands(term), &[])?,
            (_, Kind::Abs(..)) if self.signature.is_higher_order() => {
                let (clause, lit) =
                    self.lemma(APPLIED.apply(&[term, term], &[&Thm::refl(term)?])?)?;
                self.instances.origins.insert(lit, Origin::Abstraction);
                return Ok(smallvec![clause]);
            }
            (_, Kind::Abs(..)) => return Ok(SmallVec::new()),
            _ => match chosen_by(term) {
                Some(predicate) => {
                    let x = fresh_var("x", term.ty(), &[predicate]);
                    let claim =
                        connective::exists(std::slice::from_ref(&x), &predicate.beta_apply(&x)?)?;
                    Thm::assume(&claim)?
                        .chosen()?
                        .fit(&predicate.beta_apply(term)?)?
                        .discharge(&claim)?
                }
                None => Thm::beta(term)?,
            },
        };
        Ok(smallvec![self.lemma(theorem)?.0])
    }

    /// The axioms of `map.set` or `map.const` at one type. E-matching finds their instances.
    fn map_axioms(&mut self, node: NodeId) -> Result<SmallVec<[ClauseId; 2]>> {
        let symbol = self.theories.egraph.symbol(node);
        if let Some(clauses) = self.instances.axioms.get(&symbol) {
            return Ok(clauses.clone());
        }
        let term = self.formulas.term(node);
        let arguments = MAP.matches(term.ty()).unwrap_or_default().iter().cloned();
        let types: Vec<_> = ["k", "v"].map(Type::var).into_iter().zip(arguments).collect();
        let axioms = if operands(term).len() == 1 {
            &[&GET_CONSTANT][..]
        } else {
            &[&GET_WRITTEN, &GET_ELSEWHERE]
        };
        let mut clauses = SmallVec::new();
        for axiom in axioms {
            let (clause, lit) = self.lemma(axiom.fact()?.closed()?.subst(&types, &[])?)?;
            self.instances.origins.insert(lit, Origin::Maps);
            clauses.push(clause);
        }
        self.instances.axioms.insert(symbol, clauses.clone());
        Ok(clauses)
    }

    /// A read from a constant map. Two such maps may be said to be equal, and never be read.
    fn sample(&mut self, node: NodeId) -> Result<Option<ClauseId>> {
        let term = self.formulas.term(node);
        let (Some([value]), Some([key, _])) = (CONSTANT_MAP.matches(term), MAP.matches(term.ty()))
        else {
            return Ok(None);
        };
        let theorem = READ_CONSTANT.apply(&[value, &inhabitant(key)?], &[])?;
        Ok(Some(self.lemma(theorem)?.0))
    }

    /// Draw the consequences of a relevant literal which says that two terms differ.
    pub(super) fn separate(
        &mut self,
        lit: Lit,
        node: NodeId,
        numeric: bool,
        generation: u32,
    ) -> Result<()> {
        if numeric {
            self.assert_arithmetic(lit);
            return Ok(());
        }
        let sides = self.theories.egraph.args(node);
        let (a, b) = (self.formulas.term(sides[0]), self.formulas.term(sides[1]));
        let clause = match self.instances.consequences.get(&lit) {
            Some(&clause) => clause,
            None if !is_extensional(a.ty()) => return Ok(()),
            None => {
                let lemma =
                    if a.ty().as_fun().is_some() { &FUNCTIONS_DIFFER } else { &MAPS_DIFFER };
                self.lemma(lemma.apply(&[a, b], &[])?)?.0
            }
        };
        self.instances.consequences.insert(lit, clause);
        self.hold(clause, generation)
    }
}
