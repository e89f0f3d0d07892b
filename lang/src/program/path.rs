//! What is known at one point of a program.

use holm_goal::Goal;
use holm_logic::prelude::*;
use holm_syntax::ast::Span;

use super::name_of;

/// The name of the hypotheses that passed checks leave.
pub(super) const CHECKED: &str = "checked";

/// The values of the variables, in terms of the parameters and of *versions*: the values that
/// variables had where nothing simpler could be said, as at the head of a loop.
#[derive(Clone)]
pub(super) struct Path {
    pub state: Vec<Term>,
    /// Oldest first.
    pub versions: im::Vector<Term>,
    /// Each with a word for where it comes from.
    pub facts: im::Vector<(&'static str, Term)>,
    /// The loops whose invariants are among the facts, by the places of their tests.
    pub loops: im::Vector<Span>,
}

impl Path {
    /// This path, with one more fact.
    pub fn given(mut self, origin: &'static str, fact: Term) -> Self {
        self.facts.push_back((origin, fact));
        self
    }

    /// Whether `claim` is one of the facts.
    pub fn knows(&self, claim: &Term) -> bool {
        self.facts.iter().any(|(_, fact)| fact == claim)
    }

    /// The goal of proving `claim` here, and the version that each of its own variables stands for.
    /// The latest version of `x` is called `x`, and the earlier ones `x_1`, `x_2`, and so on.
    pub fn goal(&self, parameters: &[Term], claim: &Term) -> Result<(Goal, Vec<(Term, Term)>)> {
        let terms = self.facts.iter().map(|(_, fact)| fact).chain([claim]);
        let free: Set<Term> = terms.flat_map(TermExt::free_vars).collect();
        let used: Vec<&Term> = self.versions.iter().filter(|own| free.contains(own)).collect();
        let (mut variables, mut renaming) = (parameters.to_vec(), Vec::new());
        for (place, &version) in used.iter().enumerate() {
            let name = name_of(version);
            let count =
                |among: &[&Term]| among.iter().filter(|other| name_of(other) == name).count();
            let own = match count(&used[place..]) {
                1 => name.to_owned(),
                _ => format!("{name}_{}", count(&used[..=place])),
            };
            let variable = fresh_var(&own, version.ty(), &variables);
            variables.push(variable.clone());
            renaming.push((version.clone(), variable));
        }
        let mut goal = Goal::new(&variables, claim.subst(&[], &renaming)?);
        let mut counts: Map<&str, usize> = Map::default();
        for (origin, fact) in &self.facts {
            let count = counts.entry(origin).or_default();
            *count += 1;
            let (name, claim) = (format!("{origin}{count}").into(), fact.subst(&[], &renaming)?);
            goal.hypotheses.push_back(holm_goal::Hypothesis { name, claim });
        }
        Ok((goal, renaming.into_iter().map(|(version, variable)| (variable, version)).collect()))
    }
}
