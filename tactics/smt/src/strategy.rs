//! The settings under which a problem with quantifiers is searched, one search for each.

use crate::quantifier::Reach;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub reach: Reach,
    /// Matches up to this cost become instances before anything is decided.
    pub eager: usize,
    /// How far `eager` rises, to the cost of the matches that a complete branch has needed.
    pub eager_limit: usize,
    /// The generation of terms that the goal does not hold.
    pub background: u32,
    /// What an instance costs more if it makes new terms other than formulas.
    pub novelty: u32,
    /// The most matches that one quantifier may have on a branch.
    pub match_limit: u32,
    /// The last generation of terms that a bare variable matches.
    pub horizon: u32,
    /// Its steps in each round, in proportion to the others'.
    pub share: u64,
}

impl Strategy {
    pub fn widened(self) -> Strategy {
        Strategy { match_limit: 4 * self.match_limit, ..self }
    }
}

const NATURAL: Strategy = Strategy {
    reach: Reach::Natural,
    eager: 3,
    eager_limit: 8,
    background: 2,
    novelty: 0,
    match_limit: 5000,
    horizon: 5,
    share: 4,
};

/// Splits cases first, and makes instances only on complete branches.
const LAZY: Strategy = Strategy { eager: 1, eager_limit: 1, background: 0, share: 2, ..NATURAL };

pub const STRATEGIES: [Strategy; 6] = [
    NATURAL,
    Strategy { reach: Reach::Focused, eager: 4, share: 3, ..NATURAL },
    LAZY,
    Strategy { novelty: 2, share: 2, ..NATURAL },
    Strategy {
        reach: Reach::Liberal,
        novelty: 1,
        eager_limit: 3,
        background: 1,
        match_limit: 2000,
        share: 1,
        ..LAZY
    },
    Strategy {
        reach: Reach::Enumerating,
        eager: 0,
        match_limit: 1000,
        horizon: 12,
        share: 1,
        ..LAZY
    },
];
