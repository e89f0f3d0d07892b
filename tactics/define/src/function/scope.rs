//! What is known at a place in a function's body.

use holm_data::Split;
use holm_logic::prelude::*;

use crate::deduce;
use crate::equate::{substitute, substituted};
use crate::publish::name_of;

/// What entering a branch or a binder adds to the scope.
#[derive(Clone)]
pub(crate) struct Step {
    pub variables: Vec<Term>,
    pub conditions: Vec<Term>,
    /// Whether a condition `x = t` says what the variable `x` is, as in a `match` or a `let`.
    pub binds: bool,
}

impl Step {
    /// The step into a branch of `split`.
    pub fn into_branch(split: &Split, branch: usize) -> Self {
        let branch = split.alternatives.branches[branch].clone();
        let binds = !matches!(split.kind, holm_data::SplitKind::If);
        Self { variables: branch.variables, conditions: vec![branch.condition], binds }
    }

    /// All the variables of `steps`, and all the conditions.
    pub fn flatten(steps: &[Self]) -> (Vec<Term>, Vec<Term>) {
        let variables = steps.iter().flat_map(|step| step.variables.iter().cloned());
        (
            variables.collect(),
            steps.iter().flat_map(|step| step.conditions.iter().cloned()).collect(),
        )
    }
}

/// A scope in which the variables that it defines have been replaced by their values.
pub(crate) struct Settled {
    /// The parameters and the scope's variables that are left.
    pub variables: Vec<Term>,
    /// What else is known, in terms of those.
    pub conditions: Vec<Term>,
    equations: Vec<Thm>,
    /// The `conditions`, from the scope's own.
    proofs: Vec<Thm>,
}

impl Settled {
    pub fn new(parameters: &[Term], steps: &[Step]) -> Result<Self> {
        let (mut variables, mut equations, mut kept) =
            (parameters.to_vec(), Vec::new(), Vec::new());
        for step in steps {
            let start = variables.len();
            variables.extend_from_slice(&step.variables);
            for condition in &step.conditions {
                let known = substitute(&equations, condition)?.eq_mp(&Thm::assume(condition)?)?;
                let sides = known.sides().ok().filter(|(x, t)| step.binds && !t.has_free(x));
                let Some(place) = sides.and_then(|(x, _)| variables.iter().position(|v| v == x))
                else {
                    kept.push(known);
                    continue;
                };
                // The fields of a pattern take the place of the variable that it matched.
                let fields = if place < start {
                    variables.split_off(start.min(variables.len()))
                } else {
                    Vec::new()
                };
                variables.splice(place..=place, fields);
                equations.push(known);
            }
        }
        let settle = |known: &Thm| Ok(substitute(&equations, known.concl())?.eq_mp(known)?);
        let proofs = kept.iter().map(settle).collect::<Result<Vec<Thm>>>()?;
        let conditions = proofs.iter().map(|proof| proof.concl().clone()).collect();
        Ok(Self { variables, conditions, equations, proofs })
    }

    /// The variables that were replaced.
    pub fn replaced(&self) -> impl Iterator<Item = &Term> {
        self.equations.iter().filter_map(|equation| equation.lhs().ok())
    }

    /// `term` with the variables replaced.
    pub fn settle(&self, term: &Term) -> Result<Term> {
        substituted(&self.equations, term)
    }

    /// Derives `claim` in the scope itself, from a proof of it as settled.
    pub fn restore(&self, claim: &Term, proof: Thm) -> Result<Thm> {
        Ok(substitute(&self.equations, claim)?.sym()?.eq_mp(&deduce::cut(proof, &self.proofs))?)
    }
}

/// `variables`, where one that was numbered to keep it from a `replaced` one gets its name back,
/// as does the inner `xs` in `match xs with | x :: xs => ..`.
pub(super) fn written_names<'a>(
    variables: &[Term],
    replaced: impl Iterator<Item = &'a Term>,
) -> Vec<Term> {
    let mut free: Set<&str> = replaced.map(name_of).collect();
    free.retain(|name| variables.iter().all(|variable| name_of(variable) != *name));
    let restore = |variable: &Term| {
        let stem = name_of(variable).trim_end_matches(|c: char| c.is_ascii_digit());
        if free.remove(stem) { Term::var(stem, variable.ty()) } else { variable.clone() }
    };
    variables.iter().map(restore).collect()
}
