//! A goal as the predicate that an induction proves.

use holm_basic::edit::replace_hypothesis;
use holm_goal::{Goal, Hypothesis, Progress};
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::{names_in, unify};
use crate::deduce;
use crate::equate::paired;

/// `fun subjects => forall general, equations -> moved -> target`
pub(super) struct Motive {
    subjects: Vec<Term>,
    pub general: Vec<Term>,
    /// `subject = value`, for each value that is not just a variable.
    equations: Vec<Term>,
    /// The hypotheses that speak of the subjects or the general variables.
    moved: Vec<Hypothesis>,
    /// What stays in every case, with the target.
    rest: Goal,
}

impl Motive {
    /// The predicate that gives `goal` at `values`. The rule keeps the `fixed` terms as they are.
    pub fn new(goal: &Goal, values: &[Term], fixed: &[Term], general: &[Term]) -> Result<Self> {
        let is_fixed = |variable: &Term| fixed.iter().any(|term| term.has_free(variable));
        let (mut subjects, mut equations) = (Vec::new(), Vec::new());
        for value in values {
            if value.as_var().is_some() && !is_fixed(value) && !subjects.contains(value) {
                subjects.push(value.clone());
            } else {
                let subject = Term::var(format!("subject {}", subjects.len()), value.ty());
                equations.push(subject.equals(value)?);
                subjects.push(subject);
            }
        }
        let general: Vec<Term> =
            general.iter().filter(|v| !subjects.contains(v)).cloned().collect();
        if let Some(variable) = general.iter().find(|variable| is_fixed(variable)) {
            fail!("{} cannot be generalized: the induction keeps it fixed", variable);
        }
        let is_moved =
            |h: &Hypothesis| subjects.iter().chain(&general).any(|v| h.claim.has_free(v));
        let moved = goal.hypotheses.iter().filter(|h| is_moved(h)).cloned().collect();
        let mut rest = goal.clone();
        rest.hypotheses.retain(|hypothesis| !is_moved(hypothesis));
        rest.variables.retain(|variable| !subjects.contains(variable));
        Ok(Self { subjects, general, equations, moved, rest })
    }

    fn premises(&self) -> Vec<Term> {
        let moved = self.moved.iter().map(|hypothesis| &hypothesis.claim);
        self.equations.iter().chain(moved).cloned().collect()
    }

    pub fn predicate(&self) -> Result<Term> {
        let body = deduce::rule(&self.general, &self.premises(), &self.rest.target)?;
        Term::abs_all(&self.subjects, &body)
    }

    /// Terms that hold the names that no variable of a case may take.
    pub fn taken(&self) -> Vec<Term> {
        let mut scope = self.rest.with_target(connective::truth());
        for Hypothesis { name, .. } in &self.moved {
            scope = scope.with_hypothesis(name.clone(), connective::truth());
        }
        names_in(&scope)
    }

    /// The goal for these values of the subjects, and the premises that it has as hypotheses.
    pub fn at(&self, values: &[Term]) -> Result<(Goal, Vec<Term>)> {
        let pairs = paired(&self.subjects, values);
        let premises = self.premises().into_iter().map(|premise| premise.subst(&[], &pairs));
        let premises = premises.collect::<Result<Vec<_>, _>>()?;
        let mut goal = self.rest.with_target(self.rest.target.subst(&[], &pairs)?);
        let (equations, moved) = premises.split_at(self.equations.len());
        equations.iter().for_each(|equation| unify::add_equation(&mut goal, equation.clone()));
        for (Hypothesis { name, .. }, claim) in self.moved.iter().zip(moved) {
            goal.hypotheses.push_back(Hypothesis { name: name.clone(), claim: claim.clone() });
        }
        Ok((goal, premises))
    }

    /// Derives the goal from the predicate at its values.
    pub fn conclude(&self, holds: &Thm) -> Result<Thm> {
        let values =
            self.equations.iter().filter_map(Term::as_eq).map(|(_, value)| Thm::refl(value));
        let proof = holds.convert(conv::beta_head)?;
        let proof = deduce::follow(&proof, &self.general, &values.collect::<Result<Vec<_>, _>>()?)?;
        self.moved.iter().try_fold(proof, |proof, _| proof.undischarge())
    }

    /// Takes the equations out of the induction hypothesis `name`, if some values of its general
    /// variables make them hold: `forall s', (c, s) = (c, s') -> p s'` becomes `p s`.
    pub fn specialize(&self, goal: &Goal, name: &Name) -> Result<Progress> {
        let unchanged = Progress::unchanged(goal.clone());
        let Some(Hypothesis { claim, .. }) =
            goal.hypothesis(name).filter(|_| !self.equations.is_empty())
        else {
            return Ok(unchanged);
        };
        let (variables, body) = claim.strip_forall(&goal.terms())?;
        let mut found = Match::new(&variables, &claim.type_variables());
        let premises = body.strip_imp().0.into_iter().take(self.equations.len());
        let sides = premises.map_while(Term::as_eq).take_while(|(value, pattern)| {
            !variables.iter().any(|variable| value.has_free(variable))
                && found.extend(pattern, value)
        });
        let proofs = sides.map(|(value, _)| Thm::refl(value)).collect::<Result<Vec<_>, _>>()?;
        if proofs.len() < self.equations.len() {
            return Ok(unchanged);
        }
        let values = variables
            .iter()
            .zip(found.values())
            .map(|(own, value)| value.as_ref().unwrap_or(own).clone());
        let Some(proof) = Error::attempt(deduce::follow(
            &Thm::assume(claim)?,
            &values.collect::<Vec<_>>(),
            &proofs,
        ))?
        else {
            return Ok(unchanged);
        };
        let open: Vec<Term> = found.unsolved().cloned().collect();
        Ok(replace_hypothesis(goal, name, vec![(name.clone(), proof.generalize_all(&open)?)]))
    }
}
