//! First-order logic with equality, by superposition.
//!
//! A [`Problem`] turns formulas into clauses, a [`Prover`] saturates them, and only the steps
//! that a refutation uses become theorems. A clause is proved as a sequent: the opposites of its
//! literals are hypotheses, and the conclusion is `false`.

mod bank;
mod clausify;
mod justify;
mod problem;
mod prover;
mod relevance;
mod replay;
mod search;
mod strategy;
mod write;

pub use problem::Problem;
pub use prover::{Outcome, Prover, refute};
