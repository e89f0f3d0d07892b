//! Choosing the assertions that bear on the goal.

pub use holm_logic::relevance::Filter;
use holm_logic::relevance::Index;

use crate::Problem;

/// Whether each assertion is to be used.
pub fn select(problem: &Problem, filter: Filter) -> Vec<bool> {
    let count = problem.inputs.iter().map(|input| input.assertion + 1).max().unwrap_or(0);
    let (mut symbols, mut chosen) = (vec![Vec::new(); count], vec![false; count]);
    for input in &problem.inputs {
        let own = problem.symbols_of(input).into_iter().filter(|&s| problem.symbols[s].is_given);
        symbols[input.assertion].extend(own);
        chosen[input.assertion] |= input.is_goal;
    }
    if count <= filter.most || !chosen.contains(&true) {
        return vec![true; count];
    }
    Index::new(symbols).select(chosen, filter)
}
