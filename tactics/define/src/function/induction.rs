//! A function's own induction rule: a case for each branch, with a hypothesis for each call.

use holm_data::Split;
use holm_logic::prelude::*;

use super::Recursion;
use super::calls::Call;
use super::equations::split_depth;
use super::scope::{Settled, Step, written_names};
use crate::deduce::{self, Induction};
use crate::equate::paired;

lemmas! { INDUCT = "_wf.induct"; }

/// A call, with `conditions ⊢ motive arguments`.
type Hypothesis<'a> = (&'a Call, Thm);

/// Splits one function's body into its cases.
struct Splitter<'a> {
    env: &'a Env,
    reserved: &'a [Term],
    parameters: &'a [Term],
    goal: Term,
    scope: Vec<Step>,
    cases: &'a mut Vec<Term>,
}

impl Recursion<'_> {
    /// `meanings` gives the constants for the functions, which nested calls leave in the rule.
    pub(super) fn induction(&self, meanings: &[(Term, Term)]) -> Result<Induction> {
        let (packing, motives) = (&self.relation.packing, &self.calls.motives);
        let goals =
            motives.iter().zip(self.definitions).map(|(motive, d)| motive.apply(&d.parameters));
        let goals = goals.collect::<Result<Vec<_>>>()?;
        let motive = packing.dispatch(&goals)?;
        let [x, y] = ["the argument", "a lower argument"].map(|name| Term::var(name, &packing.ty));
        let holds_below = |x: &Term| {
            deduce::rule(
                std::slice::from_ref(&y),
                &[self.relation.term.apply(&[&y, x])?],
                &motive.app(&y)?,
            )
        };
        let (mut cases, mut proofs) = (Vec::new(), Vec::new());
        for (function, (definition, goal)) in self.definitions.iter().zip(goals).enumerate() {
            let packed = packing.generic(function)?;
            let below = Thm::assume(&holds_below(&packed)?)?;
            let mut hypotheses = Vec::new();
            let calls = self.calls.calls.iter().zip(&self.relation.descents);
            for (call, descent) in calls.filter(|(call, _)| call.caller == function) {
                let lower = packing.pack(call.callee, &call.arguments)?;
                let holds = below.spec(&lower)?.mp(descent)?;
                hypotheses
                    .push((call, packing.reduce(&motive, call.callee, &lower)?.eq_mp(&holds)?));
            }
            let (env, reserved, parameters) =
                (self.env, &self.calls.reserved, &definition.parameters);
            let mut splitter =
                Splitter { env, reserved, parameters, goal, scope: Vec::new(), cases: &mut cases };
            let proof = splitter.split(
                &definition.body,
                split_depth(env, &definition.body),
                &hypotheses,
            )?;
            proofs.push(
                packing
                    .reduce(&motive, function, &packed)?
                    .sym()?
                    .eq_mp(&proof)?
                    .discharge(below.concl())?,
            );
        }
        let step = packing.cover(&x, &holds_below(&x)?.implies(&motive.app(&x)?)?, &proofs)?;
        let mut conclusions = Vec::new();
        for (function, definition) in self.definitions.iter().enumerate() {
            let packed = packing.generic(function)?;
            let holds = INDUCT.apply(
                &[&self.relation.term, &motive, &packed],
                &[&self.relation.founded, &step],
            )?;
            let holds = packing.reduce(&motive, function, &packed)?.eq_mp(&holds)?;
            conclusions.push((definition.parameters.clone(), holds.subst(&[], meanings)?));
        }
        let cases = cases.iter().map(|case| case.subst(&[], meanings)).collect::<Result<_, _>>()?;
        Ok(Induction { motives: motives.clone(), cases, conclusions })
    }
}

impl Splitter<'_> {
    /// Proves the goal in the present scope, assuming the cases that it adds.
    fn split(&mut self, term: &Term, depth: usize, hypotheses: &[Hypothesis]) -> Result<Thm> {
        interrupt::check()?;
        let taken = [self.reserved, self.parameters, &Step::flatten(&self.scope).0].concat();
        let split = if depth > 0 { Split::of(self.env, term, &taken)? } else { None };
        let Some(split) = split else { return self.case(hypotheses) };
        let (level, mut proofs) = (self.scope.len(), Vec::new());
        for branch in 0..split.alternatives.branches.len() {
            let step = Step::into_branch(&split, branch);
            let is_met = |(call, _): &&Hypothesis| {
                call.spine <= level || call.scope[level].conditions == step.conditions
            };
            let met: Vec<Hypothesis> = hypotheses.iter().filter(is_met).cloned().collect();
            self.scope.push(step);
            proofs.push(self.split(split.reduce(term, branch)?.rhs()?, depth - 1, &met)?);
            self.scope.pop();
        }
        split.alternatives.join(&self.goal, &proofs)
    }

    fn case(&mut self, hypotheses: &[Hypothesis]) -> Result<Thm> {
        let mut known: Vec<Thm> = Vec::new();
        for (call, holds) in hypotheses {
            let (variables, conditions) = Step::flatten(&call.scope[call.spine..]);
            let holds = deduce::close(&variables, &conditions, holds)?;
            if known.iter().all(|earlier| earlier.concl() != holds.concl()) {
                known.push(holds);
            }
        }
        let claim =
            connective::implication(&known.iter().map(Thm::concl).collect::<Vec<_>>(), &self.goal)?;
        let settled = Settled::new(self.parameters, &self.scope)?;
        let case = connective::implication(&settled.conditions, &settled.settle(&claim)?)?;
        let named = written_names(&settled.variables, settled.replaced());
        let case =
            connective::forall(&named, &case.subst(&[], &paired(&settled.variables, &named))?)?;
        let here = deduce::follow(
            &Thm::assume(&case)?,
            &settled.variables,
            &deduce::assume_all(&settled.conditions)?,
        )?;
        self.cases.push(case);
        deduce::follow(&settled.restore(&claim, here)?, &[], &known)
    }
}
