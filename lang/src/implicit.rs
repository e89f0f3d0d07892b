//! Inside a section, what it has declared is written without the section's parameters, and its
//! theorems are used without its assumptions.

use holm_goal::Given;
use holm_logic::Entry;
use holm_logic::prelude::*;

/// The tag that holds how many premises are left out, and the names of the parameters that are.
const IMPLICIT: &str = "implicit";

/// Leaves these parameters, and this many premises, out of each later use of `entry`.
pub(crate) fn hide(env: &mut Env, entry: &Entry, parameters: &[Term], premises: usize) {
    if premises > 0 || !parameters.is_empty() {
        let names = parameters.iter().filter_map(Term::as_var);
        env.tag(
            entry,
            IMPLICIT,
            &names.fold(premises.to_string(), |tag, name| format!("{tag} {name}")),
        );
    }
}

/// Ends the effect of [`hide`].
pub(crate) fn reveal(env: &mut Env, entry: &Entry) {
    if env.tag_of(entry, IMPLICIT).is_some() {
        env.tag(entry, IMPLICIT, "");
    }
}

fn hidden<'e>(env: &'e Env, entry: &Entry) -> Option<(usize, Vec<&'e str>)> {
    // A section that its file leaves open ends with the file.
    let mut words =
        env.tag_of(entry, IMPLICIT).filter(|_| entry.module() == env.module())?.split(' ');
    Some((words.next()?.parse().ok()?, words.collect()))
}

/// The first arguments of a constant, which are not written here.
pub(crate) fn arguments(env: &Env, constant: &Const) -> Vec<Term> {
    let Some((_, names)) = env.constant_entry(constant).and_then(|entry| hidden(env, entry)) else {
        return Vec::new();
    };
    names.into_iter().zip(constant.ty().uncurry().0).map(|(name, ty)| Term::var(name, ty)).collect()
}

/// The fact of an entry. In its section, the parameters are fixed and the assumptions hypotheses.
pub(crate) fn given(env: &Env, entry: &Entry) -> Result<Given> {
    let Some((premises, names)) = hidden(env, entry) else { return Given::from_entry(entry) };
    let fact = entry.fact()?;
    let theorem = (0..premises).try_fold(fact.thm()?, |theorem, _| theorem.undischarge())?;
    let is_fixed = |variable: &Term| variable.as_var().is_some_and(|name| names.contains(&&**name));
    let (fixed, variables): (Vec<_>, _) = fact.parameters().iter().cloned().partition(is_fixed);
    let rigid = theorem.hyps().iter().chain(&fixed).flat_map(Term::type_variables).collect();
    Ok(Given { variables, rigid, ..Given::from_theorem(entry.name().clone(), &theorem) })
}

/// Whether a fact is of the open section, and so differs here from how it is stated.
pub(crate) fn is_member(env: &Env, entry: &Entry) -> bool {
    hidden(env, entry).is_some()
}

/// Like [`given`], for a fact with no arguments. A definition stays whole: `simp` asks its entry
/// whether it is recursive.
pub(crate) fn whole(env: &Env, entry: &Entry) -> Result<Given> {
    if matches!(hidden(env, entry), Some((1.., _))) {
        given(env, entry)
    } else {
        Given::from_entry(entry)
    }
}
