//! From the trace of a refutation to a theorem.
//!
//! A clause is a theorem whose hypotheses are the negations of its literals. It concludes `false`,
//! or one literal in place of that hypothesis, so that a resolution is one `prove_hyp`.

mod connectives;
mod equality;
mod quantifiers;
mod tables;
mod used;

use holm_logic::prelude::*;
use rustc_hash::FxHashMap;

pub use connectives::LET_VALUE;

use crate::egraph::{Egraph, EquationId};
use crate::sat::Lit;
use crate::search::{Formulas, Search};
use crate::trace::{Step, StepId, Trace};
use connectives::{Projections, to_literal};
use quantifiers::Witnessing;
use used::Used;

/// A clause as a theorem, and the literal that it concludes if that is not `false`.
type Proved = (Thm, Option<Lit>);

struct Replay<'a> {
    trace: &'a Trace,
    formulas: &'a Formulas,
    egraph: &'a Egraph,
    /// The step that proves each literal which holds for good.
    units: FxHashMap<Lit, StepId>,
    assertions: FxHashMap<usize, Thm>,
    assumed: FxHashMap<Lit, Thm>,
    steps: FxHashMap<StepId, Proved>,
    /// Clauses turned round to conclude another literal, or `false`.
    turned: FxHashMap<(StepId, Option<Lit>), Thm>,
    equations: FxHashMap<EquationId, Thm>,
    projections: FxHashMap<Lit, Projections>,
    absences: FxHashMap<Term, Thm>,
    offsets: &'a mut holm_bitvec::Offsets,
    witnessings: Vec<Witnessing>,
    arithmetic: holm_arith::Replay,
}

/// Prove `false` from the assertions that the step `last` rests on.
pub fn replay(search: &mut Search, assertions: &[Term], last: StepId) -> Result<Thm> {
    let used = Used::by(search, last);
    // As one conjunction the assertions are one hypothesis, which keeps every step cheap.
    let assumed = used.assertions.iter().map(|&index| Ok(Thm::assume(&assertions[index])?));
    let assumed = assumed.collect::<Result<Vec<_>>>()?;
    let (mut parts, mut all) = (assumed.clone(), None);
    if assumed.len() > FEW_ASSERTIONS {
        let conjunction = conjoin(&assumed)?;
        parts.clear();
        separate(Thm::assume(conjunction.concl())?, assumed.len(), &mut parts)?;
        all = Some(conjunction);
    }
    let mut replay = Replay {
        trace: &search.sat.trace,
        formulas: &search.formulas,
        egraph: &search.theories.egraph,
        units: used.units,
        assertions: used.assertions.into_iter().zip(parts).collect(),
        assumed: FxHashMap::default(),
        steps: FxHashMap::default(),
        turned: FxHashMap::default(),
        equations: FxHashMap::default(),
        projections: FxHashMap::default(),
        absences: FxHashMap::default(),
        offsets: &mut search.words.offsets,
        witnessings: Vec::new(),
        arithmetic: holm_arith::Replay::new(),
    };
    // In the order of the trace, few steps have premises still to prove, so recursion is shallow.
    for step in used.steps {
        replay.step(step)?;
    }
    let refutation = replay.concluding(last, None)?;
    let refutation = quantifiers::discharge(refutation, replay.witnessings)?;
    Ok(all.map_or(refutation.clone(), |conjunction| refutation.prove_hyp(&conjunction)))
}

const FEW_ASSERTIONS: usize = 4;

fn conjoin(theorems: &[Thm]) -> Result<Thm> {
    if let [only] = theorems {
        return Ok(only.clone());
    }
    let (left, right) = theorems.split_at(theorems.len() / 2);
    conjoin(left)?.and(&conjoin(right)?)
}

/// The `count` theorems that [`conjoin`] put together.
fn separate(conjunction: Thm, count: usize, parts: &mut Vec<Thm>) -> Result<()> {
    if count == 1 {
        parts.push(conjunction);
        return Ok(());
    }
    separate(conjunction.left()?, count / 2, parts)?;
    separate(conjunction.right()?, count - count / 2, parts)
}

impl Replay<'_> {
    fn atom(&self, lit: Lit) -> &Term {
        &self.formulas.get(lit.var()).term
    }

    fn assume(&mut self, lit: Lit) -> Result<Thm> {
        if let Some(theorem) = self.assumed.get(&lit) {
            return Ok(theorem.clone());
        }
        let theorem = match lit.is_positive() {
            true => Thm::assume(self.atom(lit))?,
            false => Thm::assume(&self.atom(lit).not()?)?,
        };
        self.assumed.insert(lit, theorem.clone());
        Ok(theorem)
    }

    fn unit(&mut self, lit: Lit) -> Result<Thm> {
        self.concluding(self.units[&lit], Some(lit))
    }

    /// The clause of a step, as a theorem that concludes one of its literals, or else `false`.
    fn concluding(&mut self, id: StepId, wanted: Option<Lit>) -> Result<Thm> {
        let (theorem, concluded) = self.step(id)?;
        if concluded == wanted {
            return Ok(theorem);
        }
        if let Some(known) = self.turned.get(&(id, wanted)) {
            return Ok(known.clone());
        }
        let turned = match (wanted, concluded) {
            (Some(lit), _) => {
                let refutation = self.concluding(id, None)?;
                connectives::deny(self.atom(lit), !lit.is_positive(), &refutation)?
            }
            (None, Some(lit)) => {
                connectives::clash(&theorem, lit.is_positive(), &self.assume(!lit)?)?
            }
            (None, None) => theorem,
        };
        self.turned.insert((id, wanted), turned.clone());
        Ok(turned)
    }

    fn step(&mut self, id: StepId) -> Result<Proved> {
        if let Some(proved) = self.steps.get(&id) {
            return Ok(proved.clone());
        }
        interrupt::check()?;
        let proved = match *self.trace.step(id) {
            Step::Assertion { index, lit } => {
                (to_literal(self.assertions[&index].clone(), true)?, Some(lit))
            }
            Step::Lemma { ref theorem, lit } => (to_literal(theorem.clone(), true)?, Some(lit)),
            Step::Part { whole, part } => (self.part(whole, part)?, Some(part)),
            Step::Whole { whole } => (self.whole(whole)?, Some(whole)),
            // In `p <-> ~p` one case both assumes and concludes the same variable.
            Step::Case { whole, first, case, then } if then == !case => (
                connectives::clash(
                    &self.case(whole, first, case)?,
                    then.is_positive(),
                    &self.assume(case)?,
                )?,
                None,
            ),
            Step::Case { whole, first, case, then } => (self.case(whole, first, case)?, Some(then)),
            Step::Instance { universal, ref values, body } => {
                (self.instance(universal, values)?, Some(body))
            }
            Step::Witness { existential, ref witnesses, body } => {
                (self.witness(existential, witnesses)?, Some(body))
            }
            Step::Absent { lit } => (self.absent(&self.atom(lit).clone())?, Some(lit)),
            Step::Value { proof, node, lit } => (self.value(proof, node)?, Some(lit)),
            Step::Clash { proof } => (self.equation(proof)?.eq_mp(&Thm::truth())?, None),
            Step::Arithmetic { ref lits, ref certificate } => {
                let premises =
                    lits.iter().map(|&lit| self.assume(lit)).collect::<Result<Vec<_>>>()?;
                (self.arithmetic.refute(certificate, &premises)?, None)
            }
            Step::Resolution { start, ref chain, ref fixed } => {
                self.resolution(start, chain, fixed)?
            }
            Step::Tautology => unreachable!("a tautology implies nothing and is never false"),
        };
        self.steps.insert(id, proved.clone());
        Ok(proved)
    }

    fn resolution(
        &mut self,
        start: StepId,
        chain: &[(Lit, StepId)],
        fixed: &[Lit],
    ) -> Result<Proved> {
        let concluded =
            self.step(start)?.1.filter(|&lit| chain.is_empty() && !fixed.contains(&!lit));
        let mut theorem = self.concluding(start, concluded)?;
        for &(lit, reason) in chain {
            theorem = theorem.prove_hyp(&self.concluding(reason, Some(lit))?);
        }
        for &lit in fixed {
            theorem = theorem.prove_hyp(&self.unit(lit)?);
        }
        Ok((theorem, concluded))
    }
}
