//! The bridge from holm to external solvers.
//!
//! No solver is believed. Its unsat core and its instances of quantifiers are hints, from which
//! the built-in prover makes the theorem.

mod answer;
mod attempt;
mod export;
mod hints;
mod process;
mod race;
mod solver;
mod tactic;
mod version;

pub use process::Process;
pub use race::{Verdict, refute};
pub use solver::{Selection, Solver};
pub use tactic::SMT;
