//! What is to be proved.

use holm_logic::prelude::*;

/// A named assumption of a goal. `Thm::assume(&claim)` is its theorem.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    /// The name that tactics know it by.
    pub name: Name,
    /// What is assumed.
    pub claim: Term,
}

/// The label of a goal that `induction` or `cases` made.
#[derive(Clone, Debug)]
pub struct Case {
    /// What `case` selects it by.
    pub name: Name,
    /// The new variables and hypotheses, in the order in which `case` renames them.
    pub introduced: Vec<Name>,
}

/// A sequent to prove. It is proved by a theorem of `target` from some of the `hypotheses`.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The free variables in scope, each with a name of its own.
    pub variables: im::Vector<Term>,
    /// What may be assumed, oldest first, each with a name of its own.
    pub hypotheses: im::Vector<Hypothesis>,
    /// What is to be shown.
    pub target: Term,
    /// Which case of a split this is.
    pub case: Option<Case>,
}

impl Goal {
    /// The goal of a theorem with these parameters.
    pub fn new(variables: &[Term], target: Term) -> Self {
        Self {
            variables: variables.iter().cloned().collect(),
            hypotheses: im::Vector::new(),
            target,
            case: None,
        }
    }

    /// The same context with another target.
    pub fn with_target(&self, target: Term) -> Self {
        Self { target, ..self.clone() }
    }

    /// This goal with one more hypothesis, which replaces any of the same name.
    pub fn with_hypothesis(mut self, name: impl Into<Name>, claim: Term) -> Self {
        let name = name.into();
        // Changing a vector copies it, so one that lacks the name is left alone.
        if let Some(place) = self.hypotheses.iter().position(|old| old.name == name) {
            self.hypotheses.remove(place);
        }
        self.hypotheses.push_back(Hypothesis { name, claim });
        self
    }

    /// This goal with one more variable, which must have a fresh name.
    pub fn with_variable(mut self, variable: Term) -> Self {
        self.variables.push_back(variable);
        self
    }

    /// The hypothesis of this name.
    pub fn hypothesis(&self, name: &str) -> Option<&Hypothesis> {
        self.hypotheses.iter().rfind(|hypothesis| *hypothesis.name == *name)
    }

    /// The variable of this name.
    pub fn variable(&self, name: &str) -> Option<&Term> {
        self.variables.iter().find(|variable| variable.as_var().is_some_and(|own| **own == *name))
    }

    /// The hypotheses' claims.
    pub fn claims(&self) -> Vec<Term> {
        self.hypotheses.iter().map(|hypothesis| hypothesis.claim.clone()).collect()
    }

    /// The variables, the hypotheses' claims and the target: all that a fresh variable must avoid.
    pub fn terms(&self) -> Vec<Term> {
        self.variables.iter().cloned().chain(self.claims()).chain([self.target.clone()]).collect()
    }

    fn names(&self) -> impl Iterator<Item = &Name> {
        let variables = self.variables.iter().filter_map(Term::as_var);
        variables.chain(self.hypotheses.iter().map(|hypothesis| &hypothesis.name))
    }

    /// Whether a variable or a hypothesis has this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.names().any(|own| **own == *name)
    }

    /// `base`, or `base` and a number, that no variable or hypothesis has as its name.
    pub fn fresh_name(&self, base: &str) -> Name {
        FreshNames::besides(self.names().filter(|name| name.starts_with(base))).take(base)
    }

    /// A supply of many such names.
    pub fn fresh_names(&self) -> FreshNames {
        FreshNames::besides(self.names())
    }

    /// Checks that `theorem` proves this goal.
    pub fn check(&self, theorem: &Thm) -> Result<()> {
        // Every step is checked, and most use few hypotheses, and recent ones.
        let claims = self.hypotheses.iter().rev().map(|hypothesis| &hypothesis.claim);
        let mut seen = Set::default();
        let used = claims.filter(|&claim| theorem.has_hyp(claim) && seen.insert(claim));
        let used: Vec<Term> = used.take(theorem.hyps().len()).cloned().collect();
        holm_logic::axioms::require_sequent(theorem, &used, &self.target)
    }
}

/// Gives out names, each once.
pub struct FreshNames {
    taken: Set<Name>,
    /// For each base, a number below which all are taken.
    next: Map<Name, usize>,
}

impl FreshNames {
    fn besides<'n>(taken: impl Iterator<Item = &'n Name>) -> Self {
        Self { taken: taken.cloned().collect(), next: Map::default() }
    }

    /// `base`, or else `base` and the least number that makes it new.
    pub fn take(&mut self, base: &str) -> Name {
        let number = self.next.entry(base.into()).or_default();
        loop {
            let name: Name =
                if *number == 0 { base.into() } else { format!("{base}{number}").into() };
            *number += 1;
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
