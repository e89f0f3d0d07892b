//! The settings under which clauses are saturated, one search for each.

use std::cmp::Reverse;

use crate::Problem;
use crate::bank::{Measure, TRUE};
use crate::relevance::{self, Filter};
use crate::search::{Order, Search};

/// Which negative literal is selected, so that inferences use no other.
#[derive(Clone, Copy)]
pub enum Selection {
    Never,
    /// The largest, if more than one literal is maximal.
    Ambiguous,
    Largest,
    /// One that few clauses will resolve with.
    Specific,
}

/// How symbols weigh in the term order.
#[derive(Clone, Copy)]
enum Weights {
    Uniform,
    /// Rare symbols are heavy, so that they are rewritten away.
    Rarity,
    /// Symbols with many arguments are heavy, which tends to unfold definitions.
    Arity,
}

#[derive(Clone, Copy)]
pub struct Strategy {
    pub selection: Selection,
    weights: Weights,
    /// The costs of a symbol of the goal, of any other, and of a variable.
    costs: [u32; 3],
    /// The cost of a clause that does not descend from the goal, against one that does.
    pub unsupported_percent: u32,
    /// How many clauses are picked in each round by age, by cost and by size.
    pub turns: [u32; 3],
    /// Which assertions are used, if there are many.
    filter: Option<Filter>,
}

/// It has all the clauses, so the search is complete.
const WHOLE: Strategy = Strategy {
    selection: Selection::Specific,
    weights: Weights::Rarity,
    costs: [1, 6, 2],
    unsupported_percent: 600,
    turns: [1, 3, 3],
    filter: None,
};

pub const STRATEGIES: [Strategy; 6] = [
    WHOLE,
    Strategy {
        selection: Selection::Ambiguous,
        weights: Weights::Uniform,
        costs: [1, 3, 2],
        unsupported_percent: 250,
        turns: [1, 10, 1],
        filter: Some(Filter { tolerance: 2.0, most: 150 }),
    },
    Strategy {
        selection: Selection::Largest,
        weights: Weights::Arity,
        costs: [1, 2, 3],
        unsupported_percent: 150,
        turns: [1, 2, 1],
        filter: Some(Filter { tolerance: 3.0, most: 400 }),
    },
    Strategy {
        selection: Selection::Ambiguous,
        costs: [1, 4, 3],
        unsupported_percent: 300,
        turns: [1, 6, 3],
        filter: Some(Filter { tolerance: 1.5, most: 80 }),
        ..WHOLE
    },
    Strategy {
        costs: [1, 6, 5],
        unsupported_percent: 150,
        turns: [2, 6, 1],
        filter: Some(Filter { tolerance: 1.2, most: 25 }),
        ..WHOLE
    },
    Strategy {
        selection: Selection::Never,
        weights: Weights::Uniform,
        costs: [2, 4, 2],
        unsupported_percent: 1000,
        turns: [1, 12, 2],
        filter: Some(Filter { tolerance: 2.0, most: 120 }),
    },
];

impl Strategy {
    /// A search of `problem`.
    pub fn start(self, problem: &Problem) -> Search {
        let chosen = self.filter.map(|filter| relevance::select(problem, filter));
        let is_chosen = |assertion: usize| chosen.as_ref().is_none_or(|chosen| chosen[assertion]);
        let inputs =
            || problem.inputs.iter().enumerate().filter(|(_, input)| is_chosen(input.assertion));
        let count = problem.symbols.len();
        let (mut uses, mut in_goal) = (vec![0; count], vec![false; count]);
        for (_, input) in inputs() {
            for symbol in problem.symbols_of(input) {
                uses[symbol] += 1;
                in_goal[symbol] |= input.is_goal;
            }
        }
        let arity = |symbol: usize| problem.symbols[symbol].arguments.len() as u32;
        let mut ranked: Vec<usize> = (0..count).collect();
        ranked.sort_by_key(|&symbol| match self.weights {
            Weights::Arity => (arity(symbol), Reverse(uses[symbol])),
            _ => (arity(symbol).min(1), Reverse(uses[symbol])),
        });
        let mut precedence = vec![0; count];
        (0..).zip(ranked).for_each(|(rank, symbol)| precedence[symbol] = rank);
        let [near, far, variable] = self.costs;
        let measure = |symbol: usize| Measure {
            weight: match self.weights {
                _ if arity(symbol) == 0 => 1,
                Weights::Uniform => 1,
                Weights::Rarity => 1 + precedence[symbol],
                Weights::Arity => arity(symbol).saturating_pow(3),
            },
            cost: if symbol == TRUE as usize {
                0
            } else if in_goal[symbol] {
                near
            } else {
                far
            },
        };
        let bank = problem.bank.remeasured((0..count).map(measure).collect(), variable);
        let mut search = Search::new(bank, Order { precedence }, self);
        inputs()
            .for_each(|(number, input)| search.add_input(number, &input.literals, input.is_goal));
        search
    }
}
