//! Why recursive functions terminate: measures into `nat` that each call lowers, lexicographically.

mod candidates;
mod compare;
mod hints;
mod search;
mod stated;
mod structural;

use holm_goal::Context;
use holm_logic::prelude::*;

use crate::equate::paired;
use crate::function::calls::Call;
use crate::function::scope::{Settled, Step};
use crate::function::{Definition, Text};
use crate::publish::name_of;
use compare::Prover;

/// A lexicographic order on the arguments, which every call descends.
pub(crate) struct Order {
    /// Each column has a measure for each function, in terms of its parameters.
    pub columns: Vec<Vec<Term>>,
    /// One for each call, under the conditions of its scope.
    pub descents: Vec<Descent>,
}

/// Why a call is lower, from some column on.
pub(crate) enum Descent {
    /// `after < before`
    Less(Thm),
    /// `after <= before`, and the later columns decide.
    Same(Thm, Box<Descent>),
    /// A disjunction, and a reason under each of its sides.
    Either(Thm, Box<[Descent; 2]>),
}

/// The calls to be ordered, and the means to compare measures at them.
struct Problem<'a> {
    env: &'a Env,
    definitions: &'a [Definition],
    calls: &'a [Call],
    /// The scope of each call.
    scopes: Vec<Settled>,
    prover: Prover<'a>,
    text: &'a dyn Text,
}

/// Finds an order, or checks the one that the definitions state.
pub(crate) fn prove(
    context: &Context,
    env: &Env,
    definitions: &[Definition],
    calls: &[Call],
    text: &dyn Text,
) -> Result<Order> {
    let scope = |call: &Call| Settled::new(&definitions[call.caller].parameters, &call.scope);
    let scopes = calls.iter().map(scope).collect::<Result<_>>()?;
    let mut problem =
        Problem { env, definitions, calls, scopes, prover: Prover::new(context, env)?, text };
    let measures = (0..definitions.len()).map(|function| problem.stated_measures(function));
    let measures = measures.collect::<Result<Vec<_>>>()?;
    if (0..definitions.len()).any(|function| text.has_proof(function)) {
        return problem.check(&measures);
    }
    match problem.search(&measures)? {
        Ok(order) => Ok(order),
        Err(_) if measures.iter().all(|own| !own.is_empty()) => problem.check(&measures),
        Err(call) => {
            let advice = error!(
                "if it does, say what gets smaller: add `decreasing m`, with `by` and a proof if that needs one"
            );
            Err(problem.refusal(call, "nothing is found to get smaller")?.note(advice))
        }
    }
}

impl Problem<'_> {
    /// The value of the callee's `measure` at this call.
    fn at_call(&self, call: usize, measure: &Term) -> Result<Term> {
        let Call { callee, arguments, .. } = &self.calls[call];
        Ok(measure.subst(&[], &paired(&self.definitions[*callee].parameters, arguments))?)
    }

    /// The error that blames this call.
    fn refusal(&self, number: usize, reason: &str) -> Result<Error> {
        let (call, scope) = (&self.calls[number], &self.scopes[number]);
        let (caller, callee) = (&self.definitions[call.caller], &self.definitions[call.callee]);
        let written = callee.function.apply(&call.arguments)?;
        let name = name_of(&caller.function);
        let mut error = error!("`{name}` may not terminate: {reason} in the call {}", written);
        let from = scope.settle(&caller.function.apply(&caller.parameters)?)?;
        error = error.note(match &scope.conditions[..] {
            [] => error!("{} calls {}", from, scope.settle(&written)?),
            known => error!(
                "{} calls {} when {}",
                from,
                scope.settle(&written)?,
                connective::conjunction(known)?
            ),
        });
        let (variables, conditions) = Step::flatten(&call.scope);
        let is_unknown = |v: &&Term| {
            written.has_free(v) && conditions.iter().all(|condition| !condition.has_free(v))
        };
        if let Some(variable) = variables.iter().find(is_unknown) {
            error = error.note(error!("nothing is known of {}: under a higher-order function `g`, a theorem `g_cong` says which values it takes", variable));
        }
        Ok(match self.text.locate(call.caller, &written) {
            Some(span) => error.at(span),
            None => error,
        })
    }
}
