//! Rewriting for holm: `rw`, `simp`, evaluation and equality saturation.

mod rule;
mod rw;

use holm_goal::Tactic;

pub use rule::Rule;

/// The rewriting tactics.
pub fn tactics() -> Vec<Tactic> {
    [rw::TACTICS].concat()
}
