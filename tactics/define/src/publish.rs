//! Giving names to what a package has made.

use holm_logic::axioms::require_sequent;
use holm_logic::prelude::*;
use holm_logic::{Entry, Item};

/// The name of a variable.
pub(crate) fn name_of(variable: &Term) -> &str {
    variable.as_var().map_or("x", |name| name)
}

/// Declares `constant` under its own name.
pub(crate) fn constant(env: &mut Env, constant: &Const) -> Entry {
    env.declare(constant.name(), Item::Constant(constant.clone()))
}

/// Declares a fact, which must have no hypothesis left.
pub(crate) fn fact(env: &mut Env, name: &str, parameters: &[Term], theorem: Thm) -> Result<Entry> {
    require_sequent(&theorem, &[], theorem.concl())?;
    Ok(env.declare(name, Item::Fact(Fact::new(parameters.to_vec(), theorem))))
}

/// Declares a fact that `simp` uses unasked.
pub(crate) fn simp(env: &mut Env, name: &str, parameters: &[Term], theorem: Thm) -> Result<()> {
    let entry = fact(env, name, parameters, theorem)?;
    env.tag(&entry, "simp", "");
    Ok(())
}
