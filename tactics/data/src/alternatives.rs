//! Reasoning by cases from `(exists xs, p) \/ (exists ys, q) \/ ..`.

use holm_logic::prelude::*;

/// One case: new variables, and what may be assumed of them.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The witnesses.
    pub variables: Vec<Term>,
    /// What holds of them.
    pub condition: Term,
}

/// A proved disjunction, with its cases opened.
#[derive(Clone)]
pub struct Alternatives {
    theorem: Thm,
    /// The cases, in order.
    pub branches: Vec<Branch>,
}

/// The first `count - 1` disjuncts of `claim`, and the rest.
pub(crate) fn disjuncts(mut claim: &Term, count: usize) -> Result<Vec<&Term>> {
    let mut parts = Vec::with_capacity(count);
    for _ in 1..count {
        let Some((first, rest)) = claim.as_or() else { fail!("{} is not a disjunction", claim) };
        parts.push(first);
        claim = rest;
    }
    parts.extend((count > 0).then_some(claim));
    Ok(parts)
}

/// `claim`, and what is left of it after each of its `exists` has been given a variable.
fn openings(claim: &Term, variables: &[Term]) -> Result<Vec<Term>> {
    let mut stages = vec![claim.clone()];
    for (done, variable) in variables.iter().enumerate() {
        let Some(predicate) = stages[done].as_exists() else {
            fail!("{} is not an `exists`", stages[done]);
        };
        stages.push(predicate.beta_apply(variable)?);
    }
    Ok(stages)
}

impl Alternatives {
    /// Opens one disjunct for each list of fresh variables. With no list, `theorem` is `false`.
    pub fn open(theorem: Thm, variables: Vec<Vec<Term>>) -> Result<Self> {
        let open = |(part, variables): (&Term, Vec<Term>)| {
            let condition = openings(part, &variables)?.swap_remove(variables.len());
            Ok(Branch { variables, condition })
        };
        let parts = disjuncts(theorem.concl(), variables.len())?;
        let branches = parts.into_iter().zip(variables).map(open).collect::<Result<_>>()?;
        Ok(Self { theorem, branches })
    }

    /// Opens `count` disjuncts, with variables named after their binders and apart from `avoid`.
    pub fn fresh(theorem: Thm, count: usize, avoid: &[Term]) -> Result<Self> {
        let parts = disjuncts(theorem.concl(), count)?;
        let variables = parts.iter().map(|part| Ok(part.strip_exists(avoid)?.0));
        let variables = variables.collect::<Result<_>>()?;
        Self::open(theorem, variables)
    }

    /// Derives `claim` from a proof of it under each branch's condition.
    pub fn join(&self, claim: &Term, proofs: &[Thm]) -> Result<Thm> {
        let parts = disjuncts(self.theorem.concl(), self.branches.len())?;
        let mut joined: Option<(Term, Thm)> = None;
        for ((part, branch), proof) in parts.into_iter().zip(&self.branches).zip(proofs).rev() {
            interrupt::check()?;
            let mut proof = proof.clone();
            let stages = openings(part, &branch.variables)?;
            for (stage, variable) in stages.iter().zip(&branch.variables).rev() {
                proof = Thm::assume(stage)?.exists_elim(variable, &proof)?;
            }
            joined = Some(match joined {
                None => (part.clone(), proof),
                Some((rest, given_rest)) => {
                    let either = part.or(&rest)?;
                    (either.clone(), Thm::assume(&either)?.or_cases(&proof, &given_rest)?)
                }
            });
        }
        match joined {
            Some((_, proof)) => Ok(proof.prove_hyp(&self.theorem)),
            None => self.theorem.ex_falso(claim),
        }
    }
}
