//! The decision procedures that the search calls on a goal that simplification leaves.

use holm_goal::{Given, Goal};
use holm_logic::prelude::*;
use holm_refute::has_quantifier;
use holm_rewrite::Rule;

use crate::calls::with_facts;
use crate::search::{Effort, SMT_STEPS_PER_STEP, Search};

impl Search<'_> {
    /// Tries the decision procedures on a simplified goal.
    pub(crate) fn by_provers(&mut self, goal: &Goal, effort: Effort) -> Result<Option<Thm>> {
        let lemmas = self.lemmas.proved.iter().map(|lemma| lemma.given.clone());
        let is_direct = effort.smt > Effort::NONE.smt;
        let is_rule = |given: &&Given| {
            is_direct
                || given.theorem.concl().strip_imp().1.as_eq().is_none()
                    && given.theorem.concl().as_and().is_none()
        };
        let facts: Vec<Given> = self
            .facts
            .iter()
            .chain(self.theory.axioms.iter().filter(is_rule))
            .cloned()
            .chain(lemmas)
            .collect();
        // What merely rewrites has had its turn in the simplifier, and gets another in the e-graph.
        let claims = goal.claims();
        let is_rewrite = |claim: &Term| {
            claim.subterms().all(|part| {
                matches!(part.formula(), Formula::Forall(_) | Formula::Eq(..) | Formula::Atom)
                    && !holm_arith::is_interpreted(part)
            })
        };
        let mut quantified = claims
            .iter()
            .filter(|claim| has_quantifier(claim))
            .chain(facts.iter().map(|given| given.theorem.concl()));
        let is_simple = !is_direct
            && !has_quantifier(&goal.target)
            && self.facts.is_empty()
            && quantified.all(is_rewrite);
        // Instances may use up a small budget before arithmetic has had its turn.
        let has_arithmetic = !is_direct && goal.target.subterms().any(holm_arith::is_interpreted);
        if (is_simple || has_arithmetic)
            && let Some(theorem) = self.by_arithmetic(goal)?
        {
            return Ok(Some(theorem));
        } else if !is_simple && let Some(theorem) = self.by_smt(goal, &facts, effort.smt)? {
            return Ok(Some(theorem));
        } else if facts.is_empty() && claims.is_empty() {
            return Ok(None);
        }
        // Equations may be needed against the direction in which they simplify or match.
        let mut rules = self
            .facts
            .iter()
            .chain(self.lemmas.proved.iter().map(|lemma| &lemma.given))
            .map(Rule::of)
            .collect::<Result<Vec<_>>>()?
            .concat();
        for hypothesis in &goal.hypotheses {
            rules.extend(Rule::of(&Given::from_hypothesis(hypothesis)?)?);
        }
        if rules.iter().all(|rule| rule.right.is_true() || rule.right.is_false()) {
            return Ok(None);
        }
        rules.extend(
            self.theory.rules.iter().filter(|rule| rule.name.ends_with(".equations")).cloned(),
        );
        self.charge(effort.smt / 10)?;
        Error::attempt(holm_rewrite::egg::prove(
            self.context.env,
            &rules,
            &goal.target,
            effort.smt / 5,
        ))
        .map(Option::flatten)
    }

    /// Tries `smt` without quantifiers, unless the goal plainly gives it nothing to work on.
    pub(crate) fn by_arithmetic(&mut self, goal: &Goal) -> Result<Option<Thm>> {
        let is_atomic =
            matches!(goal.target.formula(), Formula::Eq(..) | Formula::Atom | Formula::False);
        if goal.hypotheses.iter().all(|h| h.claim.as_forall().is_some())
            && is_atomic
            && !goal.target.as_eq().is_some_and(|(p, _)| p.ty().is_bool())
            && !goal.target.subterms().any(holm_arith::is_interpreted)
        {
            return Ok(None);
        }
        self.charge(600)?;
        let outcome = Error::attempt((holm_smt::ARITH.run)(
            self.context,
            goal,
            &with_facts(&[], Some(100_000)),
        ))?;
        outcome.map(|progress| progress.justify(&[])).transpose()
    }

    pub(crate) fn by_smt(
        &mut self,
        goal: &Goal,
        facts: &[Given],
        steps: u64,
    ) -> Result<Option<Thm>> {
        let outcome = Error::attempt((holm_smt::SMT.run)(
            self.context,
            goal,
            &with_facts(facts, Some(steps)),
        ))?;
        self.charge(1_000 + if outcome.is_some() { 0 } else { steps / SMT_STEPS_PER_STEP })?;
        outcome.map(|progress| progress.justify(&[])).transpose()
    }
}
