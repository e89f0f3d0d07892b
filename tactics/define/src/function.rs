//! `def`: functions, recursive or not.

mod equations;

use holm_goal::Context;
use holm_logic::prelude::*;

use crate::publish::{self, name_of};

/// `function parameters = body`, where the functions being defined are free variables.
#[derive(Clone)]
pub struct Definition {
    /// A variable with the function's name and type.
    pub function: Term,
    /// Distinct variables.
    pub parameters: Vec<Term>,
    /// The value.
    pub body: Term,
    /// What decreases in each call, lexicographically. If there is none, one is searched for.
    pub measures: Vec<Term>,
}

/// Defines functions that may call each other, and declares them with their facts.
///
/// The `fixed` variables may be free in the bodies, and become each function's first parameters.
pub fn declare(
    _context: &Context,
    env: &mut Env,
    fixed: &[Term],
    definitions: &[Definition],
) -> Result<()> {
    for Definition { function, parameters, body, .. } in definitions {
        let parameters = [fixed, parameters].concat();
        let constant = Const::define(name_of(function), &Term::abs_all(&parameters, body)?)?;
        let equation = conv::unfold(&constant.term().apply(&parameters)?)?;
        publish::constant(env, &constant);
        publish::fact(env, constant.name(), &parameters, equation.clone())?;
        if let Some(equations) = equations::by_pattern(env, &parameters, &equation)? {
            publish::fact(env, &format!("{}.equations", constant.name()), &[], equations)?;
        }
    }
    Ok(())
}
