//! Telling the user why a tactic found no proof.

use holm_goal::Goal;
use holm_logic::prelude::*;

use crate::{GaveUp, Reason, Runaway};

/// The most values, and the most other atoms, that are listed.
const LISTED: usize = 8;
const LISTED_QUANTIFIERS: usize = 3;

fn constants(term: &Term) -> impl Iterator<Item = &Const> {
    term.subterms().filter_map(Term::as_const)
}

/// Whether a term speaks only of what users know: no constant has a name like `list._tag`.
fn is_public(term: &Term) -> bool {
    !constants(term).any(|constant| constant.name().contains("._"))
}

/// Gives witnesses the names of their binders, as far as those are free.
struct Names {
    taken: Vec<Term>,
    renamed: Vec<(Term, Term)>,
}

impl Names {
    fn tidy(&mut self, term: &Term) -> Result<Term> {
        for variable in term.free_vars() {
            if let Some((base, _)) = variable.as_var().and_then(|name| name.split_once('\\'))
                && self.renamed.iter().all(|(old, _)| *old != variable)
            {
                let new = fresh_var(base, variable.ty(), &self.taken);
                self.taken.push(new.clone());
                self.renamed.push((variable, new));
            }
        }
        Ok(term.subst(&[], &self.renamed)?)
    }
}

/// The error of the tactic `name`, which had `steps` for `goal`.
pub fn explain(name: &str, goal: &Goal, gave_up: &GaveUp, steps: u64) -> Result<Error> {
    let taken = goal.terms().iter().flat_map(Term::free_vars).collect();
    let mut names = Names { taken, renamed: Vec::new() };
    let runaway = match &gave_up.runaway {
        Some(own) if is_public(&own.formula) => {
            Some(Runaway { formula: names.tidy(&own.formula)?, ..*own }.describe())
        }
        _ => None,
    };
    if gave_up.reason == Reason::Budget {
        let more = steps.saturating_mul(4);
        let mut error = error!("`{name}` found no proof in {steps} steps");
        error = runaway.into_iter().fold(error, Error::note);
        let is_named =
            |formula: &Term| gave_up.runaway.as_ref().is_some_and(|own| own.formula == *formula);
        let busiest = gave_up.instances.iter().filter(|(own, _)| is_public(own) && !is_named(own));
        for (quantifier, count) in busiest.take(LISTED_QUANTIFIERS) {
            error = error.note(error!("it made {count} instances of {}", names.tidy(quantifier)?));
        }
        return Ok(error.note(error!("`{name} (steps := {more})` searches for longer")));
    }
    let (mut error, mut case) = (error!("`{name}` found no proof"), Vec::new());
    let mut others = Vec::new();
    let terms = goal.terms();
    let own: Set<&Const> = terms.iter().flat_map(constants).collect();
    let is_own = |term: &Term| constants(term).all(|constant| own.contains(constant));
    for (term, value) in gave_up.values.iter().filter(|(term, _)| is_own(term)).take(LISTED) {
        match value.parse().ok().and_then(|value| number::numeral(term.ty(), &value).ok()) {
            Some(numeral) => case.push(term.equals(&numeral)?),
            None => others.push((term, value)),
        }
    }
    let atoms =
        gave_up.assignment.iter().filter(|(atom, _)| !holm_arith::is_atom(atom) && is_own(atom));
    for (atom, value) in atoms.take(LISTED) {
        case.push(if *value { atom.clone() } else { atom.not()? });
    }
    if !case.is_empty() {
        error = error.note(error!(
            "it could not rule out {}",
            names.tidy(&connective::conjunction(&case)?)?
        ));
    }
    for (term, value) in others {
        error = error.note(error!("it could not rule out {} = {value}", names.tidy(term)?));
    }
    Ok(runaway.into_iter().fold(error, Error::note))
}
