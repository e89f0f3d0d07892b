//! From a certificate to a theorem.

use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::combine::Fact;
use super::normal::Normalizer;
use crate::certificate::{Certificate, Lit, Proof, Refutation};
use crate::lemmas::Common;
use crate::operator::Apply;
use crate::shape::Comparison;

/// Turns certificates into theorems. It remembers normal forms, so use one for a whole proof.
#[derive(Default)]
pub struct Replay {
    normalizer: Normalizer,
    /// What each literal says, under the hypothesis of that literal.
    literals: Map<Term, Fact>,
}

/// What the replay of one derivation works from.
struct Context<'a> {
    claims: Map<Lit, &'a Term>,
    shared: Map<*const (), Fact>,
}

impl Replay {
    /// A replay that has proved nothing yet.
    pub fn new() -> Replay {
        Replay::default()
    }

    /// Derive `false` from one theorem for each literal that the certificate refutes, in order.
    pub fn refute(&mut self, certificate: &Certificate, premises: &[Thm]) -> Result<Thm> {
        let claims: Vec<&Term> = premises.iter().map(Thm::concl).collect();
        let absurd = match &*certificate.0 {
            Refutation::Implication(implication) => return contradict(implication, premises),
            Refutation::Absurd(lits, proof) => self.absurd(lits, &claims, proof)?,
            Refutation::Apart(lits, cases) => self.apart(lits, claims, cases)?,
        };
        let is_assumed = |premise: &&Thm| premise.has_hyp(premise.concl());
        Ok(premises.iter().filter(|p| !is_assumed(p)).fold(absurd, |absurd, p| absurd.prove_hyp(p)))
    }

    fn absurd(&mut self, lits: &[Lit], claims: &[&Term], proof: &Proof) -> Result<Thm> {
        let claims = lits.iter().copied().zip(claims.iter().copied()).collect();
        let fact = self.derive(proof, &mut Context { claims, shared: Map::default() })?;
        self.normalizer.absurd(&fact)
    }

    fn apart(&mut self, lits: &[Lit], claims: Vec<&Term>, cases: &[Proof; 2]) -> Result<Thm> {
        let denied = claims.first().and_then(|claim| claim.as_not());
        let Some(Comparison { sort, left, right, .. }) = denied.and_then(Comparison::of) else {
            fail!("the first premise must deny an equation between numbers")
        };
        let identity =
            if claims.len() == 1 { self.normalizer.identity(left, right)? } else { None };
        let equation = match identity {
            Some(equation) => equation,
            None => {
                let mut at_most = |a, b, case| {
                    let claim = Op::Le.on(&[a, b])?;
                    let denial = claim.not()?;
                    let claims = [&[&denial], &claims[1..]].concat();
                    self.absurd(lits, &claims, case)?.by_contradiction(&claim)
                };
                let (up, down) =
                    (at_most(left, right, &cases[1])?, at_most(right, left, &cases[0])?);
                Common::of(sort).le_antisymm.apply(&[left, right], &[&up, &down])?
            }
        };
        Thm::assume(claims[0])?.contradict(&equation)
    }

    fn derive(&mut self, proof: &Proof, context: &mut Context) -> Result<Fact> {
        if let Some(known) = proof.address().and_then(|address| context.shared.get(&address)) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let fact = match proof {
            Proof::Premise(lit) => match context.claims.get(lit) {
                Some(claim) => self.literal(claim)?,
                None => fail!("a premise of an arithmetic certificate is missing"),
            },
            Proof::Theorem(theorem) => {
                let fact = self.literal(theorem.concl())?;
                Fact { theorem: fact.theorem.prove_hyp(theorem), ..fact }
            }
            Proof::Square(term) => self.normalizer.square(term)?,
            Proof::Sum(parts) => {
                let parts =
                    parts.iter().map(|(k, part)| Ok((k.clone(), self.derive(part, context)?)));
                let parts = parts.collect::<Result<_>>()?;
                self.normalizer.sum(parts)?
            }
            Proof::Product(pair) | Proof::Squeeze(pair) => {
                let (a, b) = (self.derive(&pair[0], context)?, self.derive(&pair[1], context)?);
                let is_product = matches!(proof, Proof::Product(_));
                if is_product {
                    self.normalizer.product(a, b)
                } else {
                    self.normalizer.squeeze(a, b)
                }?
            }
            Proof::Multiple(parts) => {
                let equation = self.derive(&parts.1, context)?;
                self.normalizer.multiple(&parts.0, equation)?
            }
            Proof::Round(part) => {
                let fact = self.derive(part, context)?;
                self.normalizer.round(fact)?
            }
        };
        context.shared.extend(proof.address().map(|address| (address, fact.clone())));
        Ok(fact)
    }

    fn literal(&mut self, claim: &Term) -> Result<Fact> {
        if let Some(known) = self.literals.get(claim) {
            return Ok(known.clone());
        }
        let fact = self.normalizer.read(&Thm::assume(claim)?)?;
        self.literals.insert(claim.clone(), fact.clone());
        Ok(fact)
    }
}

/// `false`, from `p → q → r` and theorems of `p`, `q` and the opposite of `r`.
fn contradict(implication: &Thm, premises: &[Thm]) -> Result<Thm> {
    let Some((last, others)) = premises.split_last() else { fail!("a clause has a literal") };
    let conclusion = others.iter().try_fold(implication.clone(), |rest, p| rest.mp(p))?;
    if last.concl().as_not() == Some(conclusion.concl()) {
        last.contradict(&conclusion)
    } else {
        conclusion.contradict(last)
    }
}
