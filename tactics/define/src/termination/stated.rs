//! Checks the measures that `decreasing` states, with its proof for what the tactics leave.

use holm_goal::Goal;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::candidates::{natural, numeral};
use super::compare::Effort;
use super::{Descent, Order, Problem};
use crate::deduce;

lemmas! {
    INT_LESS = "_wf.int_less";
    INT_SAME = "_wf.int_same";
}

/// A measure after and before a call, both on `nat` or both on `int`.
struct Level {
    number: Number,
    after: Term,
    before: Term,
}

impl Level {
    fn less(&self) -> Result<Term> {
        let less = self.number.op(Op::Lt).call(&[&self.after, &self.before])?;
        if self.number == Number::Nat {
            return Ok(less);
        }
        self.number.op(Op::Le).call(&[&self.number.numeral(&0.into())?, &self.before])?.and(&less)
    }

    /// The same comparison between the [`natural`] measures.
    fn naturally(&self, lemma: &library::Lemma, proof: Thm) -> Result<Thm> {
        if self.number == Number::Nat {
            Ok(proof)
        } else {
            lemma.apply(&[&self.after, &self.before], &[&proof])
        }
    }
}

/// `a1 < b1 \/ a1 <= b1 /\ (a2 < b2 \/ ..)`
fn condition(levels: &[Level]) -> Result<Term> {
    let Some((last, rest)) = levels.split_last() else { return Ok(connective::falsity()) };
    rest.iter().try_rfold(last.less()?, |later, level| {
        level.less()?.or(&level
            .number
            .op(Op::Le)
            .call(&[&level.after, &level.before])?
            .and(&later)?)
    })
}

/// The descent that a proof of [`condition`] shows.
fn descent(levels: &[Level], proof: Thm) -> Result<Descent> {
    let Some((less, same)) = proof.concl().as_or().filter(|_| levels.len() > 1) else {
        return Ok(Descent::Less(levels[0].naturally(&INT_LESS, proof)?));
    };
    let same = Thm::assume(same)?;
    let level = Descent::Same(
        levels[0].naturally(&INT_SAME, same.left()?)?,
        descent(&levels[1..], same.right()?)?.into(),
    );
    let less = descent(&levels[..1], Thm::assume(less)?)?;
    Ok(Descent::Either(proof, [less, level].into()))
}

/// The measures by column. A missing one is 0, and a column of mixed types is put on `nat`.
fn columns(measures: &[Vec<Term>]) -> Result<Vec<Vec<Term>>> {
    let zero = numeral(0)?;
    let column = |level: usize| {
        let column: Vec<Term> =
            measures.iter().map(|own| own.get(level).unwrap_or(&zero).clone()).collect();
        let is_uniform = column.iter().all(|measure| measure.ty() == column[0].ty());
        if is_uniform { Ok(column) } else { column.iter().map(natural).collect() }
    };
    (0..measures.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect()
}

impl Problem<'_> {
    pub(super) fn check(&mut self, measures: &[Vec<Term>]) -> Result<Order> {
        let columns = columns(measures)?;
        let (mut levels, mut proofs) = (Vec::new(), Vec::new());
        for (number, call) in self.calls.iter().enumerate() {
            let level = |column: &Vec<Term>| {
                let (after, before) =
                    (self.at_call(number, &column[call.callee])?, column[call.caller].clone());
                Ok(Level { number: Number::of(before.ty()).unwrap_or(Number::Nat), after, before })
            };
            levels.push(columns.iter().map(level).collect::<Result<Vec<_>>>()?);
            let scope = &self.scopes[number];
            let claim = scope.settle(&condition(&levels[number])?)?;
            let proof = self.prover.prove(&scope.conditions, &claim, Effort::Simplifying)?;
            if proof.is_none() && !self.text.has_proof(call.caller) {
                return Err(self.refusal(number, "the measure is not seen to get smaller")?.note(
                    error!(
                        "that needs {}; if it is true, prove it with `by` after the measure",
                        claim
                    ),
                ));
            }
            proofs.push((claim, proof));
        }
        for function in
            (0..self.definitions.len()).filter(|&function| self.text.has_proof(function))
        {
            self.run_proof(function, &mut proofs)?;
        }
        let mut descents = Vec::new();
        for ((levels, scope), (claim, proof)) in levels.iter().zip(&self.scopes).zip(proofs) {
            let Some(proof) = proof else { fail!("{} is left to prove", claim) };
            descents.push(descent(levels, scope.restore(&condition(levels)?, proof)?)?);
        }
        let naturals = |column: &Vec<Term>| column.iter().map(natural).collect();
        Ok(Order { columns: columns.iter().map(naturals).collect::<Result<_>>()?, descents })
    }

    /// Runs the function's proof on the conditions of its calls that are open, or on all if none is.
    fn run_proof(&self, function: usize, proofs: &mut [(Term, Option<Thm>)]) -> Result<()> {
        let mut calls: Vec<usize> =
            (0..self.calls.len()).filter(|&call| self.calls[call].caller == function).collect();
        if calls.iter().any(|&call| proofs[call].1.is_none()) {
            calls.retain(|&call| proofs[call].1.is_none());
        }
        let parameters = &self.definitions[function].parameters;
        let mut parts = Vec::new();
        for &call in &calls {
            let scope = &self.scopes[call];
            let claim = connective::implication(&scope.conditions, &proofs[call].0)?;
            let is_bound = |v: &&Term| !parameters.contains(v) && claim.has_free(v);
            parts.push((
                scope.variables.iter().filter(is_bound).cloned().collect::<Vec<_>>(),
                claim,
            ));
        }
        let claims = parts.iter().map(|(variables, claim)| connective::forall(variables, claim));
        let target = connective::conjunction(&claims.collect::<Result<Vec<_>>>()?)?;
        let outer =
            target.free_vars().into_iter().filter(|variable| !parameters.contains(variable));
        let variables: Vec<Term> = outer.chain(parameters.iter().cloned()).collect();
        let proof = self.text.prove(function, &Goal::new(&variables, target))?;
        for ((&call, (variables, _)), part) in
            calls.iter().zip(&parts).zip(deduce::parts(&proof, calls.len())?)
        {
            proofs[call].1 = Some(deduce::follow(
                &part,
                variables,
                &deduce::assume_all(&self.scopes[call].conditions)?,
            )?);
        }
        Ok(())
    }
}
