//! Bounded checking: the search for an input on which a run goes wrong. It never proves anything.

use holm_goal::Goal;
use holm_logic::prelude::*;
use holm_refute::Effort;
use holm_syntax::ast::Span;

use super::Program;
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

/// Looks for an input that meets the preconditions, and on which a run breaks the contract, or, if
/// it `checks_annotations`, an invariant or a measure.
pub(super) fn search(env: &Env, program: &Program, checks_annotations: bool) -> Result<Finding> {
    let (types, mut searched) = (ground_types(program)?, 0);
    let ground = |terms: &[Term]| {
        terms.iter().map(|term| term.subst(&types, &[])).collect::<Result<Vec<_>, _>>()
    };
    let (parameters, requires) = (ground(&program.parameters)?, ground(&program.requires)?);
    for turns in TURNS {
        let bound = Bound { turns, checks_annotations };
        let Some(runs) = Error::attempt(Runs::of(env, program, bound, &[]))? else { break };
        let conditions: Vec<&Term> = runs.demands.iter().map(|demand| &demand.condition).collect();
        let mut goal = Goal::new(&parameters, connective::conjunction(&conditions)?);
        for (place, fact) in requires.iter().enumerate() {
            goal = goal.with_hypothesis(format!("pre{place}"), fact.clone());
        }
        let found =
            Error::attempt(holm_refute::refute(env, &goal, Effort::Steps(STEPS)))?.flatten();
        if let Some(mut input) = found.filter(|found| found.checked).map(|found| found.values)
            && let Some(Runs { demands, mut events, .. }) =
                Error::attempt(Runs::of(env, program, bound, &input))?
            && let Some(broken) = demands.into_iter().find(|demand| demand.condition.is_false())
        {
            events.truncate(broken.time);
            input.retain(|(variable, _)| parameters.contains(variable));
            return Ok(Finding::Wrong(Run { input, events, broken }.into()));
        }
        searched = turns;
        if !runs.is_cut {
            break;
        }
    }
    Ok(Finding::Nothing(searched))
}
