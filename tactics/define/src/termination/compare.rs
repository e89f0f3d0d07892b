//! Proves that a measure does not rise at a call, by the cheapest means that does.

use holm_goal::{Call, Context, Goal};
use holm_logic::prelude::*;

use super::{hints, structural};
use crate::deduce;
use crate::equate::Rewriter;
use crate::slots;

/// How far to go. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub(super) enum Effort {
    /// Compare sums part by part. This needs no tactic.
    Structural,
    /// Ask `arith`.
    Arithmetic,
    /// Ask `simp`, and `arith` for the rest.
    Simplifying,
}

pub(super) struct Prover<'a> {
    context: &'a Context<'a>,
    /// The facts tagged `termination`.
    hints: Vec<Fact>,
    sizes: Rewriter,
    learned: Set<Term>,
}

impl<'a> Prover<'a> {
    pub fn new(context: &'a Context<'a>, env: &Env) -> Result<Self> {
        let hints =
            env.tagged("termination").iter().map(|tag| tag.entry.fact()).collect::<Result<_>>()?;
        Ok(Self { context, hints, sizes: slots::projections()?, learned: Set::default() })
    }

    /// Takes the equation of a size or a selector, and gives that function.
    pub fn learn(&mut self, equation: Fact) -> Result<Option<Const>> {
        let size = equation.claim().as_eq().and_then(|(left, _)| left.head().as_const()).cloned();
        if self.learned.insert(equation.claim().clone()) {
            self.sizes.add(equation)?;
        }
        Ok(size)
    }

    /// `conditions ⊢ claim`, if it is found.
    pub fn prove(
        &mut self,
        conditions: &[Term],
        claim: &Term,
        effort: Effort,
    ) -> Result<Option<Thm>> {
        let unfolded = conv::equation(claim, self.sizes.normalize(claim)?)?;
        let proof = self.prove_unfolded(conditions, unfolded.rhs()?, effort)?;
        proof.map(|proof| Ok(unfolded.sym()?.eq_mp(&proof)?)).transpose()
    }

    fn prove_unfolded(
        &mut self,
        conditions: &[Term],
        claim: &Term,
        effort: Effort,
    ) -> Result<Option<Thm>> {
        if let Some(proof) = structural::prove(&[], claim)? {
            return Ok(Some(proof));
        }
        let mut known = Vec::new();
        for condition in deduce::assume_all(conditions)? {
            known.extend(condition.convert(|term| self.sizes.normalize(term))?.conjuncts()?);
        }
        hints::extend(&self.hints, &mut self.sizes, claim, &mut known)?;
        let proof = structural::prove(&known, claim)?;
        if proof.is_some() || effort == Effort::Structural {
            return Ok(proof);
        }
        let whole =
            connective::implication(&known.iter().map(Thm::concl).collect::<Vec<_>>(), claim)?;
        let goal = Goal::new(&whole.free_vars(), whole);
        let run = |name: &str, goal: &Goal| self.context.run(name, goal, &Call::default());
        let search = || {
            let progress = match run("arith", &goal) {
                Err(error) if error.stop().is_none() && effort == Effort::Simplifying => {
                    run("simp", &goal)?.then(|rest| run("arith", rest))
                }
                progress => progress,
            };
            progress?.justify(&[])
        };
        let proof = Error::attempt(self.context.prove(&goal, search))?;
        proof.map(|proof| deduce::follow(&proof, &[], &known)).transpose()
    }
}
