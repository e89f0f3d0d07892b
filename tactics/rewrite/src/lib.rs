//! Rewriting for holm: `rw`, `simp`, evaluation and equality saturation.

mod blame;
pub mod egg;
mod eval;
mod rule;
mod rw;
mod simp;

use holm_goal::Tactic;

pub use eval::{evaluate, is_recursive_type};
pub use rule::Rule;
pub use simp::{
    Options, Prover, Simplifier, is_recursive, is_value, simplify_all, simplify_at, unfolding_rules,
};

/// The rewriting tactics.
pub fn tactics() -> Vec<Tactic> {
    [rw::TACTICS, simp::TACTICS, eval::TACTICS, egg::TACTICS].concat()
}
