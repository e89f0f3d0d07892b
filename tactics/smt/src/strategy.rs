//! The settings under which a problem with quantifiers is searched, one search for each.

use crate::quantifier::Reach;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub reach: Reach,
    /// Matches up to this cost become instances before anything is decided.
    pub eager: usize,
    /// The generation of terms that the goal does not hold.
    pub background: u32,
    /// The most matches that one quantifier may have on a branch.
    pub match_limit: u32,
    /// The last generation of terms that a bare variable matches.
    pub horizon: u32,
}

pub const STRATEGIES: [Strategy; 3] = [
    Strategy { reach: Reach::Natural, eager: 2, background: 0, match_limit: 5000, horizon: 3 },
    Strategy { reach: Reach::Liberal, eager: 1, background: 1, match_limit: 2000, horizon: 5 },
    Strategy { reach: Reach::Enumerating, eager: 0, background: 0, match_limit: 1000, horizon: 12 },
];
