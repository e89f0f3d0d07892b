//! What each definition must satisfy. This decides what a definition means: it is trusted.

use holm_define::function::Definition;
use holm_logic::prelude::*;
use holm_logic::{Space, axioms};

/// The latest constant named `name`, at its most general type.
fn constant(env: &Env, name: &str) -> Result<Term> {
    let entry = env.get(Space::Constant, name).ok_or_else(|| error!("`{name}` was not defined"))?;
    Ok(entry.constant()?.term())
}

/// Requires that the fact `name` is proved and states `forall parameters, claim`.
fn demand(env: &Env, name: &str, parameters: &[Term], claim: &Term) -> Result<()> {
    let fact =
        env.get(Space::Fact, name).ok_or_else(|| error!("`{name}` was not proved"))?.fact()?;
    let wanted = connective::forall(parameters, claim)?;
    if fact.statement()? != wanted {
        fail!("`{name}` should state {}, but states {}", wanted, fact.statement()?);
    }
    axioms::require_sequent(&fact.thm()?, &[], fact.claim())
}

/// Pairs each variable with the constant of its name, applied to `fixed`.
fn meanings<'t>(
    env: &Env,
    fixed: &[Term],
    variables: impl Iterator<Item = &'t Term>,
) -> Result<Vec<(Term, Term)>> {
    variables.map(|v| Ok((v.clone(), constant(env, name_of(v))?.apply(fixed)?))).collect()
}

fn name_of(variable: &Term) -> &str {
    variable.as_var().map_or("", |name| name)
}

/// Each function equals its body.
pub(super) fn functions(env: &Env, fixed: &[Term], definitions: &[Definition]) -> Result<()> {
    let meanings = meanings(env, fixed, definitions.iter().map(|d| &d.function))?;
    for Definition { function, parameters, body, .. } in definitions {
        let equation = function.apply(parameters)?.equals(body)?.subst(&[], &meanings)?;
        demand(env, name_of(function), &[fixed, parameters].concat(), &equation)?;
    }
    Ok(())
}

/// `mk` and `rep` are a bijection between the new type and the values that satisfy `predicate`.
pub(super) fn typedef(env: &Env, name: &str, predicate: &Term) -> Result<()> {
    let (mk, rep) = (constant(env, &format!("{name}.mk"))?, constant(env, &format!("{name}.rep"))?);
    let (x, r) = (conv::argument_for(&rep, &[])?, conv::argument_for(&mk, &[])?);
    let (rep_x, rep_mk_r) = (rep.app(&x)?, rep.app(&mk.app(&r)?)?);
    let returns = predicate.beta_apply(&r)?.implies(&rep_mk_r.equals(&r)?)?;
    demand(env, &format!("{name}.rep_mk"), &[r], &returns)?;
    demand(env, &format!("{name}.mk_rep"), std::slice::from_ref(&x), &mk.app(&rep_x)?.equals(&x)?)?;
    demand(env, &format!("{name}.rep_spec"), &[x], &predicate.beta_apply(&rep_x)?)
}
