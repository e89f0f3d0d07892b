//! The guide: one circuit for all that is known, whose model the next decisions follow.
//!
//! The theory of words hears of one branch at a time, so `n` conditionals could cost `2^n` calls.
//! The circuit covers every branch. It knows nothing of maps or functions but the lemmas and the
//! congruences that the search has found, and gets more of those after each model that fails.

use holm_bitvec::{Outcome, Solver};
use holm_logic::prelude::*;

use super::{NEVER, Search};
use crate::sat::{ClauseId, Lit, Var};

/// The conflicts of words before the guide is first asked.
const FIRST_CONFLICT: u32 = 2;
/// The conflicts for which a model is followed.
const FOLLOWED: u32 = 100;
/// The steps allowed for the circuit, beyond as many as the rest of the search has taken.
const BASE_ALLOWANCE: u64 = 1_000_000;

#[derive(Default)]
pub struct Guide {
    facts: Vec<Thm>,
    /// The clauses that have been held, and those of them that are not yet among the facts.
    seen: Set<ClauseId>,
    new_clauses: Vec<ClauseId>,
    new_formulas: Vec<Term>,
    /// The last model's value of each variable, and the number of conflicts at which it lapses.
    values: Vec<Option<bool>>,
    lapse: u32,
    conflicts: u32,
    spent: u64,
    /// The steps that the next call must be able to take.
    least: u64,
}

impl Guide {
    /// Leaves out a clause that the circuit implies.
    pub fn ignore(&mut self, clause: ClauseId) {
        self.seen.insert(clause);
    }

    pub fn note(&mut self, clause: ClauseId) {
        if self.seen.insert(clause) {
            self.new_clauses.push(clause);
        }
    }
}

impl Search<'_> {
    /// The value that the guide gives a variable.
    pub(super) fn guidance(&self, var: Var) -> Option<bool> {
        let guide = &self.words.guide;
        *guide.values.get(var.index()).filter(|_| self.sat.conflicts < guide.lapse)?
    }

    /// After a conflict of words from `claims`, asks for a model of everything, and starts over
    /// with that. Returns a refutation if there is none.
    pub(super) fn consult_guide(&mut self, claims: &[Term]) -> Result<Option<Thm>> {
        self.note_congruences(claims)?;
        let (steps, guide) = (self.steps(), &mut self.words.guide);
        guide.conflicts += 1;
        let allowed = (BASE_ALLOWANCE + steps).saturating_sub(2 * guide.spent);
        if guide.conflicts < FIRST_CONFLICT || allowed <= guide.least {
            return Ok(None);
        }
        for clause in std::mem::take(&mut guide.new_clauses) {
            let lits = self.sat.lits(clause);
            if !lits.iter().any(|&lit| lits.contains(&!lit)) {
                self.words.guide.new_formulas.push(self.disjunction(lits)?);
            }
        }
        let guide = &mut self.words.guide;
        for formula in guide.new_formulas.drain(..) {
            guide.facts.push(Thm::assume(&formula)?);
        }
        let facts = guide.facts.clone();
        let theory = self.words.theory()?;
        let outcome = Error::attempt(theory.refute_whole(&facts, allowed))?;
        let spent = std::mem::take(&mut theory.steps);
        self.words.guide.spent += spent;
        self.steps += spent;
        match outcome {
            Some(Outcome::Refuted(theorem)) => return Ok(Some(theorem)),
            Some(Outcome::Satisfied) => {
                self.follow_model()?;
                if self.next_restart != NEVER {
                    self.next_restart = 0;
                }
            }
            Some(Outcome::OutOfSteps) => self.words.guide.least = 2 * allowed,
            // The circuit has grown too large, and single branches may still fit in another.
            None => {
                self.words.guide.least = u64::MAX;
                self.words.theory()?.solver = Solver::default().scattering();
            }
        }
        Ok(None)
    }

    /// Takes over the circuit of the assertions, which has a model.
    pub fn adopt_circuit(&mut self, solver: Solver) -> Result<()> {
        self.words.theory()?.solver = solver.scattering();
        self.follow_model()
    }

    fn follow_model(&mut self) -> Result<()> {
        let solver = &self.words.theory()?.solver;
        self.words.guide.values = self.formulas.terms().map(|term| solver.truth(term)).collect();
        self.words.guide.lapse = self.sat.conflicts + FOLLOWED;
        Ok(())
    }

    /// Tells the guide why those equations among `claims` hold that it cannot know of.
    fn note_congruences(&mut self, claims: &[Term]) -> Result<()> {
        for claim in claims {
            let sides = claim.as_eq().map(|(a, b)| [a, b].map(|own| self.formulas.known_node(own)));
            let egraph = &mut self.theories.egraph;
            if let Some([Some(a), Some(b)]) = sides
                && egraph.root(a) == egraph.root(b)
            {
                let (_, denials) = egraph.explain(a, b);
                let is_given = |lit: &Lit| self.formulas.get(lit.var()).term == *claim;
                if !denials.iter().any(is_given) {
                    let formula = self.disjunction(&denials)?.or(claim)?;
                    self.words.guide.new_formulas.push(formula);
                }
            }
        }
        Ok(())
    }

    /// The formula of a clause, less the literals that are false for good.
    fn disjunction(&self, lits: &[Lit]) -> Result<Term> {
        let formula = |lit: &Lit| {
            let atom = &self.formulas.get(lit.var()).term;
            if lit.is_positive() { Ok(atom.clone()) } else { atom.not() }
        };
        let open = lits.iter().filter(|&&lit| !self.sat.is_fixed(!lit));
        connective::disjunction(&open.map(formula).collect::<Result<Vec<_>>>()?)
    }
}
