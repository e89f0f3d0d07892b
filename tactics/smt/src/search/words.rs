//! Handing a complete branch to the theory of words, and holding the lemmas that it answers with.

use holm_bitvec::{Branch, Offsets, Solver, Theory, Verdict, is_word};
use holm_logic::prelude::*;
use smallvec::SmallVec;

use super::Search;
use super::guide::Guide;
use crate::egraph::NodeId;
use crate::sat::ClauseId;
use crate::shape::operands;
use crate::trace::Step;

/// The generation of the terms in a conflict.
const CONFLICT_GENERATION: u32 = 2;

#[derive(Default)]
pub struct Words {
    /// Whether any term is a word.
    pub occur: bool,
    /// What the words were on the last branch that the theory accepted.
    pub values: Map<Term, Term>,
    pub offsets: Offsets,
    pub(super) guide: Guide,
    theory: Option<Box<Theory>>,
    assertions: Vec<Term>,
}

impl Words {
    pub fn new(assertions: &[Term]) -> Self {
        Self { assertions: assertions.to_vec(), ..Self::default() }
    }

    /// The theory, for which the equations among the assertions define words.
    pub fn theory(&mut self) -> Result<&mut Theory> {
        if self.theory.is_none() {
            let facts = self.assertions.iter().map(Thm::assume).collect::<Result<Vec<_>, _>>()?;
            self.theory.get_or_insert_default().solver = Solver::assuming(&facts)?.scattering();
        }
        Ok(self.theory.get_or_insert_default())
    }
}

fn has_word_operand(term: &Term) -> bool {
    operands(term).iter().any(|operand| is_word(operand.ty()))
}

/// The hypotheses of a conflict, in an order that does not depend on the run.
fn claims(conflict: &Thm) -> Vec<Term> {
    let mut claims = conflict.hyps().to_vec();
    claims.sort();
    claims
}

impl Search<'_> {
    /// The clauses that say what a conversion, or an operator on numerals, gives.
    pub(super) fn word_lemmas(&mut self, node: NodeId) -> Result<SmallVec<[ClauseId; 2]>> {
        let lemmas = self.words.theory()?.explain(self.formulas.term(node))?;
        lemmas.into_iter().map(|lemma| Ok(self.lemma(lemma)?.0)).collect()
    }

    /// Returns whether the theory has anything to add.
    pub(super) fn finish_words(&mut self, is_last_resort: bool) -> Result<bool> {
        if !self.words.occur || !Theory::is_available() {
            return Ok(false);
        }
        let branch = Branch { is_last_resort, ..self.branch()? };
        let limit = self.options.steps.saturating_sub(self.steps()) / 2;
        let theory = self.words.theory()?;
        let verdict = theory.check(&branch, limit)?;
        self.steps += std::mem::take(&mut theory.steps);
        match verdict {
            Verdict::Values(values) => self.words.values = values,
            Verdict::Conflict(theorem) => {
                let theorem = self.consult_guide(&claims(&theorem))?.unwrap_or(theorem);
                let lit = self.literal(theorem.concl())?;
                let denials = claims(&theorem).into_iter().map(|claim| Ok(!self.literal(&claim)?));
                let lits = denials.chain([Ok(lit)]).collect::<Result<Vec<_>>>()?;
                let clause = self.sat.add(&lits, Step::Lemma { theorem, lit });
                self.words.guide.ignore(clause);
                return self.hold(clause, CONFLICT_GENERATION).map(|()| true);
            }
            Verdict::Lemmas(lemmas) => {
                for lemma in lemmas {
                    let (clause, _) = self.lemma(lemma)?;
                    self.keep_lemma(clause)?;
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn branch(&mut self) -> Result<Branch> {
        let mut branch = Branch { atoms: self.assignment(), ..Branch::default() };
        branch.atoms.retain(|(atom, _)| has_word_operand(atom));
        for &node in self.matcher.index.nodes() {
            let subterm = self.formulas.subterm(node);
            let term = subterm.term.clone();
            if is_word(term.ty()) {
                branch.words.push((term, self.theories.egraph.root(node).index()));
            } else if subterm.is_numeric && has_word_operand(&term) && Theory::explains(&term) {
                let number = self.theories.arithmetic.add_term(&term)?;
                let value = self.theories.arithmetic.value(number).to_string().parse().ok();
                branch.numbers.push((term, value));
            }
        }
        self.steps += self.matcher.index.nodes().len() as u64;
        Ok(branch)
    }
}
