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
pub use race::{Verdict, refute};
pub use solver::{Selection, Solver};
pub use tactic::{REFUTE, SMT, counterexample};

/// Reads `output` as a solver's reply about `assertions`, both as a proof and as a model, and drops
/// what it finds. No process is started, so that any text can be tried.
pub fn read_reply(assertions: &[holm_logic::Term], output: &[u8]) -> holm_logic::Result<()> {
    if let Ok(answer) = answer::Answer::read(output) {
        hints::Hints::read(&answer, &export::Export::new(assertions)?, assertions)?;
    }
    let mut finder = holm_refute::ModelFinder::new(&holm_logic::library::env(), assertions)?;
    if let Some(proposal) = model::read(output, &export::Export::for_model(finder.request()?)?) {
        finder.consider(&proposal)?;
    }
    Ok(())
}
