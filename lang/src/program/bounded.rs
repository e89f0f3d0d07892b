//! Bounded checking: the search for an input on which a run goes wrong. It never proves anything.

use holm_goal::Goal;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;
use holm_refute::Effort;
use holm_syntax::ast::Span;

use super::long_arrays::LongArrays;
use super::unroll::{Bound, Demand, Event, Runs, ground_types};
use super::{Duty, Program};

/// The bounds on the turns of each loop that are tried, in order.
const TURNS: [usize; 7] = [1, 2, 3, 4, 6, 8, 16];

/// The steps of the search for an input at one bound.
const STEPS: u64 = 400_000;

/// The least values that the numbers of an input get for a long run, and the bound on its turns.
const LARGE_NUMBERS: [u8; 2] = [20, 100];
const MOST_TURNS: usize = 300;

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
    /// It breaks the contract within a few turns, which is quick to see.
    Glance,
    /// It leaves a machine type, on arrays that are too long to write out.
    LongArrays,
    /// It breaks the contract when the numbers in its input are too large for the loops to be unrolled.
    LongRuns,
    /// It takes a turn that changes nothing, and so may never end.
    Endless,
    /// It breaks the contract, an invariant or a measure.
    Annotations,
}

/// The search in one program, at its [`ground_types`].
struct Search<'a> {
    env: &'a Env,
    program: &'a Program,
    aim: Aim,
    parameters: Vec<Term>,
    requires: Vec<Term>,
    arrays: LongArrays,
}

/// Looks for an input that meets the preconditions, and on which a run goes wrong.
pub(super) fn search(env: &Env, program: &Program, aim: Aim) -> Result<Finding> {
    let types = ground_types(program)?;
    let ground = |terms: &[Term]| {
        terms.iter().map(|term| term.subst(&types, &[])).collect::<Result<Vec<_>, _>>()
    };
    let (parameters, requires) = (ground(&program.parameters)?, ground(&program.requires)?);
    let arrays = LongArrays::among(if aim == Aim::LongArrays { &parameters } else { &[] })?;
    let search = Search { env, program, aim, parameters, requires, arrays };
    match aim {
        Aim::LongArrays if search.arrays.is_empty() => Ok(Finding::Nothing(0)),
        Aim::LongRuns => search.on_large_numbers(),
        Aim::Glance => search.by_unrolling(&TURNS[1..2]),
        _ => search.by_unrolling(&TURNS),
    }
}

/// Whether a short run breaks the contract.
pub(crate) fn is_plainly_wrong(env: &Env, program: &Program) -> bool {
    matches!(search(env, program, Aim::Glance), Ok(Finding::Wrong(_)))
}

impl Search<'_> {
    fn runs<'s>(&'s self, turns: usize, inputs: &'s [(Term, Term)]) -> Result<Option<Runs<'s>>> {
        let (checks_annotations, checks_progress) =
            (self.aim == Aim::Annotations, self.aim == Aim::Endless);
        let bound = Bound { turns, checks_annotations, checks_progress };
        Error::attempt(Runs::of(self.env, self.program, bound, &self.arrays, inputs))
    }

    /// That `claim` holds of every input that meets the preconditions.
    fn goal(&self, claim: Term) -> Result<Option<Goal>> {
        let mut goal = Goal::new(&self.parameters, claim);
        for (place, fact) in self.requires.iter().enumerate() {
            goal = goal.with_hypothesis(format!("pre{place}"), fact.clone());
        }
        self.arrays.restate(goal)
    }

    /// The run on an input that refutes `goal`, if there is one and it goes wrong.
    fn run_against(&self, goal: &Goal, turns: usize) -> Result<Option<Finding>> {
        let found = Error::attempt(holm_refute::refute(self.env, goal, Effort::Steps(STEPS)))?;
        if let Some(values) =
            found.flatten().filter(|found| found.checked).map(|found| found.values)
            && let Some(Runs { demands, mut events, .. }) = self.runs(turns, &values)?
            && let Some(broken) = demands.into_iter().find(|demand| demand.condition.is_false())
        {
            events.truncate(broken.time);
            let mut input = [self.arrays.values(&values)?, values.clone()].concat();
            input.retain(|(variable, _)| self.parameters.contains(variable));
            return Ok(Some(Finding::Wrong(Run { input, events, broken }.into())));
        }
        Ok(None)
    }

    fn by_unrolling(&self, bounds: &[usize]) -> Result<Finding> {
        let mut searched = 0;
        for &turns in bounds {
            let Some(Runs { demands, is_cut, .. }) = self.runs(turns, &[])? else { break };
            let is_sought = |own: &&Demand| match self.aim {
                Aim::LongArrays => own.claim.duty.is_range(),
                Aim::Endless => own.claim.duty == Duty::Advances,
                _ => true,
            };
            let conditions: Vec<&Term> =
                demands.iter().filter(is_sought).map(|demand| &demand.condition).collect();
            let Some(goal) = self.goal(connective::conjunction(&conditions)?)? else { break };
            if let Some(wrong) = self.run_against(&goal, turns)? {
                return Ok(wrong);
            }
            searched = turns;
            if !is_cut {
                break;
            }
        }
        Ok(Finding::Nothing(searched))
    }

    fn on_large_numbers(&self) -> Result<Finding> {
        let Some(Runs { demands, .. }) = self.runs(1, &[])? else { return Ok(Finding::Nothing(0)) };
        // What a claim mentions gets a value, so the first values of the variables are mentioned too.
        let open = demands.iter().flat_map(|demand| demand.condition.free_vars());
        let mentions = open.chain(self.parameters.clone()).map(|own| own.equals(&own));
        let mentions = mentions.collect::<Result<Vec<_>, _>>()?;
        for least in LARGE_NUMBERS {
            let mut large = mentions.clone();
            for parameter in &self.parameters {
                let Some(own) = Number::of(parameter.ty()) else { continue };
                large.push(own.op(Op::Le).call(&[&own.numeral(&least.into())?, parameter])?);
            }
            if let Some(goal) = self.goal(connective::conjunction(&large)?.not()?)?
                && let Some(wrong) = self.run_against(&goal, MOST_TURNS)?
            {
                return Ok(wrong);
            }
        }
        Ok(Finding::Nothing(0))
    }
}
