//! `def`: functions, recursive or not.
//!
//! For recursive ones, `calls` finds each call with what is known there, `termination` orders the
//! arguments so that each call descends, and `fixpoint` and `induction` draw the consequences.

pub(crate) mod calls;
mod equations;
mod fixpoint;
mod induction;
mod packing;
mod relation;
pub(crate) mod scope;

use std::ops::Range;

use holm_goal::{Context, Goal};
use holm_logic::prelude::*;

use crate::deduce::Induction;
use crate::equate::paired;
use crate::publish::{self, name_of};
use crate::termination;
use calls::Calls;
use relation::Relation;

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

/// What the text of the definitions offers beyond their terms. Functions go by their number.
pub trait Text {
    /// Whether this function's `decreasing` has a proof.
    fn has_proof(&self, _function: usize) -> bool {
        false
    }

    /// Runs that proof.
    fn prove(&self, _function: usize, goal: &Goal) -> Result<Thm> {
        fail!("{} is left to prove", goal.target)
    }

    /// The bytes of `call` in this function's body.
    fn locate(&self, _function: usize, _call: &Term) -> Option<Range<usize>> {
        None
    }
}

/// Definitions that a package makes have no text.
impl Text for () {}

/// Whether any of the functions calls any.
pub fn are_recursive(definitions: &[Definition]) -> bool {
    definitions
        .iter()
        .any(|caller| definitions.iter().any(|callee| caller.body.has_free(&callee.function)))
}

/// Terminating definitions, with the proof that they are.
struct Recursion<'a> {
    env: &'a Env,
    definitions: &'a [Definition],
    calls: Calls,
    relation: Relation,
}

impl<'a> Recursion<'a> {
    fn new(
        context: &Context,
        env: &'a Env,
        definitions: &'a [Definition],
        text: &dyn Text,
    ) -> Result<Self> {
        let calls = Calls::find(env, definitions)?;
        let order = termination::prove(context, env, definitions, &calls.calls, text)?;
        let relation = Relation::new(env, definitions, &calls.calls, &order)?;
        Ok(Self { env, definitions, calls, relation })
    }
}

/// The induction principle that follows the calls of `definitions`. Nothing is defined.
pub(crate) fn induction_along(
    context: &Context,
    env: &Env,
    definitions: &[Definition],
) -> Result<Induction> {
    Recursion::new(context, env, definitions, &())?.induction(&[])
}

/// Defines functions that may call each other, and declares them with their facts.
///
/// The `fixed` variables may be free in the bodies, and become each function's first parameters.
pub fn declare(
    context: &Context,
    env: &mut Env,
    fixed: &[Term],
    definitions: &[Definition],
    text: &dyn Text,
) -> Result<()> {
    if !are_recursive(definitions) {
        for Definition { function, parameters, body, .. } in definitions {
            let parameters = [fixed, parameters].concat();
            let constant = define(function, &parameters, body)?;
            let equation = conv::unfold(&constant.term().apply(&parameters)?)?;
            publish::constant(env, &constant);
            declare_equations(env, constant.name(), &parameters, equation)?;
        }
        return Ok(());
    }
    let outer = env.clone();
    let recursion = Recursion::new(context, &outer, definitions, text)?;
    let (constants, equations) = recursion.fixpoint(fixed)?;
    let meanings = constants
        .iter()
        .map(|constant| constant.term().apply(fixed))
        .collect::<Result<Vec<_>>>()?;
    let functions: Vec<Term> =
        definitions.iter().map(|definition| definition.function.clone()).collect();
    let induction = recursion.induction(
        &[paired(&functions, &meanings), paired(&recursion.calls.twins, &meanings)].concat(),
    )?;
    let entries: Vec<_> =
        constants.iter().map(|constant| publish::constant(env, constant)).collect();
    for ((entry, definition), equation) in entries.iter().zip(definitions).zip(equations) {
        let fact = declare_equations(
            env,
            entry.name(),
            &[fixed, &definition.parameters].concat(),
            equation,
        )?;
        env.tag(entry, "recursive", "");
        env.tag(&fact, "recursive", "");
    }
    let labels: Vec<_> =
        (1..=induction.cases.len()).map(|number| format!("case{number}")).collect();
    publish::induction(
        env,
        &functions.iter().map(name_of).collect::<Vec<_>>(),
        fixed,
        &induction,
        &labels,
    )
}

/// The constant named as the variable `function`, for `fun parameters => body`.
pub(crate) fn define(function: &Term, parameters: &[Term], body: &Term) -> Result<Const> {
    let value = Term::abs_all(parameters, body)?;
    let shown = value.ty().variables();
    if let Some(hidden) = value.type_variables().iter().find(|variable| !shown.contains(variable)) {
        let name = name_of(function);
        return Err(error!(
            "`{name}` depends on the type {}, which its own type {} does not show",
            hidden,
            value.ty()
        )
        .note(error!("write the type of each bound variable that nothing else fixes")));
    }
    Ok(Const::define(name_of(function), &value)?)
}

fn declare_equations(
    env: &mut Env,
    name: &str,
    parameters: &[Term],
    equation: Thm,
) -> Result<holm_logic::Entry> {
    let by_pattern = equations::by_pattern(env, parameters, &equation)?;
    let entry = publish::fact(env, name, parameters, equation)?;
    if let Some(equations) = by_pattern {
        publish::fact(env, &format!("{name}.equations"), &[], equations)?;
    }
    Ok(entry)
}
