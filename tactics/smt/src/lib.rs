//! The built-in prover of holm: an SMT solver whose refutations the kernel replays.
//!
//! The search makes a trace and no proof. Only the steps that a refutation uses become theorems.

mod background;
mod circuits;
mod egraph;
mod failure;
mod monomorph;
mod probe;
mod prover;
mod quantifier;
mod replay;
mod sat;
mod search;
mod selection;
mod shape;
mod signature;
mod strategy;
mod tactic;
mod trace;

pub use probe::{Branch, Probe, Prober};
pub use prover::{GaveUp, Options, Outcome, Placed, Reason, Runaway, refute, refute_facts};
pub use tactic::{ARITH, Refuter, SMT, TACTICS, background_of, smt_with};
