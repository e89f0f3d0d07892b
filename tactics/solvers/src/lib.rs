//! The bridge from holm to external solvers.
//!
//! No solver is believed. Its unsat core and its instances of quantifiers are hints, from which
//! the built-in prover makes the theorem. Its models are candidates, which holm evaluates.

mod answer;
mod attempt;
mod export;
mod hints;
mod model;
mod modelling;
mod process;
mod race;
mod solver;
mod tactic;
mod version;

pub use answer::numbered;
pub use modelling::Modelling;
pub use process::Process;
pub use race::{Verdict, refute, refute_or_doubt};
pub use solver::{Selection, Solver};
pub use tactic::{REFUTE, SMT, counterexample};
