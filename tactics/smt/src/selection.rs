//! A first look at a large problem: only the assertions that are near its goal.

use holm_logic::prelude::*;
use holm_logic::relevance::{Filter, Index};

use crate::prover::refute_whole;
use crate::{Options, Outcome};

/// With fewer assertions, all of them cost little more than some.
const LARGE: usize = 1000;
/// How many occurrences of variables stand for an assertion. Many may share one huge term.
const SAMPLE: usize = 200;
/// The steps for a selection: a base, and some for each assertion of the whole problem.
const BASE_STEPS: u64 = 100_000;
const STEPS_EACH: u64 = 10;

/// A refutation from the assertions near the last, if there are many and it is quick to find.
pub fn attempt(assertions: &[Term], options: &Options) -> Result<Option<Thm>> {
    let count = assertions.len();
    if count < LARGE {
        return Ok(None);
    }
    let (index, mut tried) = (index(assertions)?, 0);
    let steps = (BASE_STEPS + STEPS_EACH * count as u64).min(options.steps / 8);
    let options = Options { steps, poll: None, inspect: None, ..options.clone() };
    for filter in [Filter { tolerance: 2., most: 200 }, Filter { tolerance: 8., most: count / 5 }] {
        let chosen = index.select((1..=count).map(|place| place == count).collect(), filter);
        let near = assertions.iter().zip(chosen).filter(|&(_, is_chosen)| is_chosen);
        let near: Vec<Term> = near.map(|(assertion, _)| assertion.clone()).collect();
        if std::mem::replace(&mut tried, near.len()) < near.len()
            && near.len() < count / 2
            && let Outcome::Refuted(theorem) = refute_whole(&near, &options)?
        {
            return Ok(Some(theorem));
        }
    }
    Ok(None)
}

fn index(assertions: &[Term]) -> Result<Index> {
    let mut numbers = Map::default();
    let symbols = |assertion: &Term| {
        let mut own = Vec::new();
        assertion.find_free(u64::MAX, |variable| {
            let next = numbers.len();
            own.push(*numbers.entry(variable.address()).or_insert(next));
            own.len() == SAMPLE
        });
        interrupt::check().map(|()| own)
    };
    Ok(Index::new(assertions.iter().map(symbols).collect::<Result<_>>()?))
}
