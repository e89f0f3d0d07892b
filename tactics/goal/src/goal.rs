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
        self.hypotheses.iter().find(|hypothesis| *hypothesis.name == *name)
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

    /// `base`, or `base` and a number, that no variable or hypothesis has as its name.
    pub fn fresh_name(&self, base: &str) -> Name {
        let variables = self.variables.iter().filter_map(Term::as_var);
        let names = variables.chain(self.hypotheses.iter().map(|hypothesis| &hypothesis.name));
        // Of one more number than there are names, some number is free.
        let mut is_taken = vec![false; self.variables.len() + self.hypotheses.len() + 1];
        for suffix in names.filter_map(|name| name.strip_prefix(base)) {
            let number = match suffix.as_bytes().first() {
                None => Some(0),
                Some(b'1'..=b'9') => suffix.parse::<usize>().ok(),
                Some(_) => None,
            };
            number
                .and_then(|number| is_taken.get_mut(number))
                .into_iter()
                .for_each(|own| *own = true);
        }
        match is_taken.iter().position(|is_taken| !is_taken).unwrap_or_default() {
            0 => base.into(),
            number => format!("{base}{number}").into(),
        }
    }

    /// Checks that `theorem` proves this goal.
    pub fn check(&self, theorem: &Thm) -> Result<()> {
        let claims = if theorem.hyps().is_empty() { Vec::new() } else { self.claims() };
        holm_logic::axioms::require_sequent(theorem, &claims, &self.target)
    }
}
