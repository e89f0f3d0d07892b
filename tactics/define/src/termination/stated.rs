//! Checks the measures that `decreasing` states, by its proof if it has one.

use std::ops::Range;

use holm_goal::Goal;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::candidates::{natural, numeral};
use super::compare::Effort;
use super::{Descent, Order, Problem};
use crate::deduce;
use crate::function::scope::Settled;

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
        let (mut levels, mut claims) = (Vec::new(), Vec::new());
        for (number, call) in self.calls.iter().enumerate() {
            let level = |column: &Vec<Term>| {
                let after = self.at_call(number, &column[call.callee])?;
                let number = Number::of(after.ty()).unwrap_or(Number::Nat);
                Ok(Level { number, after, before: column[call.caller].clone() })
            };
            levels.push(columns.iter().map(level).collect::<Result<Vec<_>>>()?);
            claims.push(self.scopes[number].settle(&condition(&levels[number])?)?);
        }
        // The calls are in the order of their functions.
        let mut proofs = Vec::new();
        for function in 0..self.definitions.len() {
            let count = self.calls.iter().filter(|call| call.caller == function).count();
            let calls = proofs.len()..proofs.len() + count;
            if self.text.has_proof(function) {
                proofs.extend(self.by_proof(function, calls, &claims)?);
                continue;
            }
            for call in calls {
                proofs.push(self.unaided(call, &claims[call])?);
            }
        }
        let mut descents = Vec::new();
        for ((levels, scope), proof) in levels.iter().zip(&self.scopes).zip(proofs) {
            descents.push(descent(levels, scope.restore(&condition(levels)?, proof)?)?);
        }
        let naturals = |column: &Vec<Term>| column.iter().map(natural).collect();
        Ok(Order { columns: columns.iter().map(naturals).collect::<Result<_>>()?, descents })
    }

    fn unaided(&mut self, call: usize, claim: &Term) -> Result<Thm> {
        let proof = self.prover.prove(&self.scopes[call].conditions, claim, Effort::Simplifying)?;
        let Some(proof) = proof else {
            let advice =
                error!("that needs {}; if it is true, prove it with `by` after the measure", claim);
            return Err(self.refusal(call, "the measure is not seen to get smaller")?.note(advice));
        };
        Ok(proof)
    }

    /// Runs the function's proof on the claims of all its calls. Were the easy ones left out, a
    /// stronger `arith` would change the goal, and break the proof.
    fn by_proof(&self, function: usize, calls: Range<usize>, claims: &[Term]) -> Result<Vec<Thm>> {
        let (parameters, scopes) =
            (&self.definitions[function].parameters, &self.scopes[calls.clone()]);
        let (mut bound, mut parts) = (Vec::new(), Vec::new());
        for (scope, claim) in scopes.iter().zip(&claims[calls]) {
            let claim = connective::implication(&scope.conditions, claim)?;
            let is_bound = |v: &&Term| !parameters.contains(v) && claim.has_free(v);
            let variables: Vec<Term> = scope.variables.iter().filter(is_bound).cloned().collect();
            parts.push(connective::forall(&variables, &claim)?);
            bound.push(variables);
        }
        let target = connective::conjunction(&parts)?;
        let mut variables = target.free_vars();
        variables.retain(|variable| !parameters.contains(variable));
        let proof = self
            .text
            .prove(function, &Goal::new(&[&variables[..], parameters].concat(), target))?;
        let open = |((part, variables), scope): ((&Thm, &Vec<Term>), &Settled)| {
            deduce::follow(part, variables, &deduce::assume_all(&scope.conditions)?)
        };
        deduce::parts(&proof, parts.len())?.iter().zip(&bound).zip(scopes).map(open).collect()
    }
}
