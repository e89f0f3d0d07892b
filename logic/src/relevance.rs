//! Premise selection in the manner of SInE: a symbol brings in the formulas in which it is among
//! the rarest, and those bring in their symbols.

use std::collections::VecDeque;

/// How much a selection takes.
#[derive(Clone, Copy)]
pub struct Filter {
    /// How much more common than a formula's rarest symbol one may be, and still bring it in.
    pub tolerance: f32,
    /// How many formulas are brought in at the most.
    pub most: usize,
}

/// Formulas by the symbols that bring them in.
pub struct Index {
    symbols: Vec<Vec<usize>>,
    uses: Vec<u32>,
}

impl Index {
    /// The index of formulas with these symbols, which are numbered from 0 and may be repeated.
    pub fn new(mut symbols: Vec<Vec<usize>>) -> Self {
        let mut uses = vec![0; symbols.iter().flatten().max().map_or(0, |last| last + 1)];
        for own in &mut symbols {
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|&symbol| uses[symbol] += 1);
        }
        Self { symbols, uses }
    }

    /// Adds to the formulas that are `chosen` those that they bring in, and those with no symbol.
    pub fn select(&self, mut chosen: Vec<bool>, Filter { tolerance, most }: Filter) -> Vec<bool> {
        let Self { symbols, uses } = self;
        let mut triggered = vec![Vec::new(); uses.len()];
        for (formula, own) in symbols.iter().enumerate() {
            let rarest = own.iter().map(|&symbol| uses[symbol]).min().unwrap_or(0);
            chosen[formula] |= own.is_empty();
            for &symbol in own.iter().filter(|&&s| uses[s] as f32 <= rarest as f32 * tolerance) {
                triggered[symbol].push(formula);
            }
        }
        let mut pending: VecDeque<usize> = (0..chosen.len()).filter(|&own| chosen[own]).collect();
        let mut room = most;
        while let Some(formula) = pending.pop_front() {
            for next in symbols[formula].iter().flat_map(|&own| std::mem::take(&mut triggered[own]))
            {
                if room > 0 && !std::mem::replace(&mut chosen[next], true) {
                    room -= 1;
                    pending.push_back(next);
                }
            }
        }
        chosen
    }
}
