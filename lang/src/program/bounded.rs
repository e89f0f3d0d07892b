//! Bounded checking: the search for an input on which a run goes wrong. It never proves anything.

use holm_goal::Goal;
use holm_logic::prelude::*;
use holm_refute::Effort;
use holm_syntax::ast::Span;

use super::Program;
use super::long_arrays::LongArrays;
use super::unroll::{Bound, Demand, Event, Runs, ground_types};

/// The bounds on the turns of each loop that are tried, in order.
const TURNS: [usize; 7] = [1, 2, 3, 4, 6, 8, 16];

/// The steps of the search for an input at one bound.
const STEPS: u64 = 400_000;

/// A run that goes wrong.
pub(super) struct Run {
    /// The parameters that matter, with their values.
    pub input: Vec<(Term, Term)>,
    pub events: Vec<(Span, Event)>,
    /// What is false at its end.
    pub broken: Demand,
}

/// What the search came to.
pub(super) enum Finding {
    Wrong(Box<Run>),
    /// It found no such run with up to this many turns of each loop.
    Nothing(usize),
}

/// Where a run that goes wrong is looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// It breaks the contract.
    Contract,
    /// It leaves a machine type, on arrays that are too long to write out.
    LongArrays,
    /// It breaks the contract, an invariant or a measure.
    Annotations,
}

/// Looks for an input that meets the preconditions, and on which a run goes wrong.
pub(super) fn search(env: &Env, program: &Program, aim: Aim) -> Result<Finding> {
    let (types, mut searched) = (ground_types(program)?, 0);
    let ground = |terms: &[Term]| {
        terms.iter().map(|term| term.subst(&types, &[])).collect::<Result<Vec<_>, _>>()
    };
    let parameters = ground(&program.parameters)?;
    let arrays = LongArrays::among(if aim == Aim::LongArrays { &parameters } else { &[] })?;
    if aim == Aim::LongArrays && arrays.is_empty() {
        return Ok(Finding::Nothing(0));
    }
    for turns in TURNS {
        let bound = Bound { turns, checks_annotations: aim == Aim::Annotations };
        let runs = |inputs| Error::attempt(Runs::of(env, program, bound, &arrays, inputs));
        let Some(Runs { demands, is_cut, .. }) = runs(&[])? else { break };
        let is_sought = |own: &&Demand| aim != Aim::LongArrays || own.claim.duty.is_range();
        let conditions: Vec<&Term> =
            demands.iter().filter(is_sought).map(|demand| &demand.condition).collect();
        let mut goal = Goal::new(&parameters, connective::conjunction(&conditions)?);
        for (place, fact) in ground(&program.requires)?.into_iter().enumerate() {
            goal = goal.with_hypothesis(format!("pre{place}"), fact);
        }
        let Some(goal) = arrays.restate(goal)? else { break };
        let found =
            Error::attempt(holm_refute::refute(env, &goal, Effort::Steps(STEPS)))?.flatten();
        if let Some(values) = found.filter(|found| found.checked).map(|found| found.values)
            && let Some(Runs { demands, mut events, .. }) = runs(&values)?
            && let Some(broken) = demands.into_iter().find(|demand| demand.condition.is_false())
        {
            events.truncate(broken.time);
            let mut input = [arrays.values(&values)?, values.clone()].concat();
            input.retain(|(variable, _)| parameters.contains(variable));
            return Ok(Finding::Wrong(Run { input, events, broken }.into()));
        }
        searched = turns;
        if !is_cut {
            break;
        }
    }
    Ok(Finding::Nothing(searched))
}
