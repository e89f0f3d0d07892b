//! The `holm` command.

mod article;
mod batch;
mod check;
mod condition;
mod interactive;
mod library;
mod prove;
mod render;
mod solver;
mod verify;

use std::process::ExitCode;

use clap::Parser;

/// A proof assistant for higher-order logic, whose kernel checks every proof.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Prove theorems step by step; this is what `holm` alone does
    Repl(interactive::Arguments),
    /// Check `.holm` proof files
    Check(check::Arguments),
    /// Prove each goal in SMT-LIB files
    Prove(prove::Arguments),
    /// Behave as an SMT-LIB solver, on a file or over a pipe
    Smt(solver::Arguments),
    /// Replay stored certificates against their sources, with no tactic and no solver
    Verify(verify::Arguments),
    /// Write proofs as an OpenTheory article
    Export(article::export::Arguments),
    /// Check OpenTheory articles, each after those before it
    Import(article::import::Arguments),
    /// Add holm to the provers of Why3 and Frama-C
    RegisterWhy3(solver::why3::Arguments),
    /// Rebuild the certificates of holm's own library, in its repository
    Library(library::Arguments),
}

fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    if words.len() == 1 {
        words.push("repl".into());
    }
    match Command::parse_from(solver::translate(words)) {
        Command::Repl(arguments) => interactive::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Export(arguments) => article::export::run(arguments),
        Command::Import(arguments) => article::import::run(arguments),
        Command::Library(arguments) => library::run(arguments),
        Command::Prove(arguments) => prove::run(arguments),
        Command::Smt(arguments) => solver::run(arguments),
        Command::RegisterWhy3(arguments) => solver::why3::run(arguments),
    }
}
