//! Instances and witnesses.
//!
//! That a claim's witnesses are witnesses is a hypothesis until the refutation is complete.

use holm_logic::prelude::*;

use super::Replay;
use super::connectives::{clash, deny, signed, subject, to_literal};
use crate::sat::Lit;
use crate::shape::{Prefix, operands};

/// The assumption that if `formula` has `value`, so has its body at `witnesses`.
pub struct Witnessing {
    formula: Term,
    value: bool,
    witnesses: Vec<Term>,
    assumption: Term,
}

impl Replay<'_> {
    pub(super) fn instance(&mut self, universal: Lit, values: &[Term]) -> Result<Thm> {
        let mut proof = self.assume(universal)?;
        for value in values {
            interrupt::check()?;
            proof = if universal.is_positive() {
                proof.spec(value)?
            } else {
                let claim = subject(&proof, false)?;
                let instance = operands(claim)[0].beta_apply(value)?;
                proof
                    .contradict(&Thm::assume(&instance)?.exists_intro(claim, value)?)?
                    .not_intro(&instance)?
            };
        }
        to_literal(proof, universal.is_positive())
    }

    pub(super) fn witness(&mut self, existential: Lit, witnesses: &[Term]) -> Result<Thm> {
        let (formula, value) = (self.atom(existential).clone(), existential.is_positive());
        let premise = self.assume(existential)?;
        let body = Prefix::of(&formula).body.instantiate(witnesses)?;
        let assumption = premise.concl().implies(&signed(&body, value)?)?;
        let proof = Thm::assume(&assumption)?.mp(&premise)?;
        self.witnessings.push(Witnessing {
            formula,
            value,
            witnesses: witnesses.to_vec(),
            assumption,
        });
        to_literal(proof, value)
    }
}

/// Remove the assumptions about witnesses from a proof of `false`.
pub fn discharge(mut refutation: Thm, open: Vec<Witnessing>) -> Result<Thm> {
    let owners: Map<&Term, usize> =
        (0..open.len()).flat_map(|at| open[at].witnesses.iter().map(move |w| (w, at))).collect();
    // A claim may speak of another's witnesses, and must then go first.
    let mentioned = |own: &Witnessing| -> Vec<usize> {
        own.formula.free_vars().iter().filter_map(|other| owners.get(other).copied()).collect()
    };
    let (mentioned, mut waits): (Vec<_>, _) =
        (open.iter().map(mentioned).collect(), vec![0; open.len()]);
    mentioned.iter().flatten().for_each(|&other| waits[other] += 1);
    let mut ready: Vec<usize> = (0..open.len()).filter(|&at| waits[at] == 0).collect();
    while let Some(at) = ready.pop() {
        interrupt::check_now()?;
        refutation = open[at].discharge(&refutation)?;
        for &other in &mentioned[at] {
            waits[other] -= 1;
            ready.extend((waits[other] == 0).then_some(other));
        }
    }
    match waits.iter().position(|&count| count > 0) {
        Some(at) => fail!("the witnesses for {} depend on themselves", open[at].formula),
        None => Ok(refutation),
    }
}

impl Witnessing {
    fn discharge(&self, refutation: &Thm) -> Result<Thm> {
        let Witnessing { formula, value, witnesses, assumption } = self;
        let [claim, instance] = operands(assumption)[..] else {
            fail!("{} is no implication", assumption)
        };
        let given = |proof: &Thm| Ok::<_, Error>(refutation.prove_hyp(&proof.discharge(claim)?));
        let from_instance = given(&Thm::assume(instance)?)?;
        let from_claim = if *value {
            eliminate(formula, witnesses, &from_instance)?
        } else {
            let body = deny(subject(&Thm::assume(instance)?, false)?, false, &from_instance)?;
            let general = body.generalize_all(witnesses)?;
            clash(&general, true, &Thm::assume(claim)?)?
        };
        given(&from_claim.ex_falso(instance)?)
    }
}

/// Refute an existential formula, given a refutation of its body at `witnesses`.
fn eliminate(formula: &Term, witnesses: &[Term], refutation: &Thm) -> Result<Thm> {
    let Some((witness, others)) = witnesses.split_first() else { return Ok(refutation.clone()) };
    interrupt::check()?;
    let inner = eliminate(&operands(formula)[0].beta_apply(witness)?, others, refutation)?;
    Thm::assume(formula)?.exists_elim(witness, &inner)
}
