//! Premise selection in the manner of SInE: a symbol brings in the assertions in which it is
//! among the rarest, and those bring in their symbols.

use std::collections::VecDeque;

use crate::Problem;

#[derive(Clone, Copy)]
pub struct Filter {
    /// How much more common than an assertion's rarest symbol one may be, and still bring it in.
    pub tolerance: f32,
    /// How many assertions are brought in at the most.
    pub most: usize,
}

/// Whether each assertion is to be used.
pub fn select(problem: &Problem, Filter { tolerance, most }: Filter) -> Vec<bool> {
    let count = problem.inputs.iter().map(|input| input.assertion + 1).max().unwrap_or(0);
    let (mut symbols, mut chosen) = (vec![Vec::new(); count], vec![false; count]);
    for input in &problem.inputs {
        let own = problem.symbols_of(input).into_iter().filter(|&s| problem.symbols[s].is_given);
        symbols[input.assertion].extend(own);
        chosen[input.assertion] |= input.is_goal;
    }
    if count <= most || !chosen.contains(&true) {
        return vec![true; count];
    }
    let mut uses = vec![0u32; problem.symbols.len()];
    for own in &mut symbols {
        own.sort_unstable();
        own.dedup();
        own.iter().for_each(|&symbol| uses[symbol] += 1);
    }
    let mut triggered = vec![Vec::new(); uses.len()];
    for (assertion, own) in symbols.iter().enumerate() {
        let rarest = own.iter().map(|&symbol| uses[symbol]).min().unwrap_or(0);
        chosen[assertion] |= own.is_empty();
        for &symbol in own.iter().filter(|&&s| uses[s] as f32 <= rarest as f32 * tolerance) {
            triggered[symbol].push(assertion);
        }
    }
    let mut pending: VecDeque<usize> = (0..count).filter(|&assertion| chosen[assertion]).collect();
    let mut room = most;
    while let Some(assertion) = pending.pop_front() {
        for next in
            symbols[assertion].iter().flat_map(|&symbol| std::mem::take(&mut triggered[symbol]))
        {
            if room > 0 && !std::mem::replace(&mut chosen[next], true) {
                room -= 1;
                pending.push_back(next);
            }
        }
    }
    chosen
}
