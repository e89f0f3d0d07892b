//! The `holm` command.

mod article;
mod batch;
mod check;
mod condition;
mod doc;
mod doctor;
mod interactive;
mod json;
mod library;
mod lsp;
mod open;
mod prove;
mod render;
mod script;
mod solver;
mod tptp;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "\
Examples:
  holm                                    Prove a theorem step by step
  holm check proofs/                      Check every .holm file below a folder
  holm prove goals/ --certs certs         Prove verification conditions, and keep the proofs
  holm verify goals/ --certs certs        Replay those proofs, with no search
  holm register-why3                      Use holm as a prover of Why3 and Frama-C";

/// A proof assistant for higher-order logic, whose kernel checks every proof.
#[derive(Parser)]
#[command(name = "holm", version, after_help = EXAMPLES)]
enum Command {
    /// Prove theorems step by step; this is what `holm` alone does
    Repl(interactive::Arguments),
    /// Check `.holm` proof files
    Check(check::Arguments),
    /// Prove each goal in SMT-LIB and TPTP files
    Prove(prove::Arguments),
    /// Write a verification condition as a `.holm` theorem, to prove interactively
    Open(open::Arguments),
    /// Behave as an SMT-LIB solver, on a file or over a pipe
    Smt(solver::Arguments),
    /// Replay stored certificates against their sources, with no tactic and no solver
    Verify(verify::Arguments),
    /// Write proofs as an OpenTheory article
    Export(article::export::Arguments),
    /// Check OpenTheory articles, each after those before it
    Import(article::import::Arguments),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Write HTML pages for the library and for proof files
    Doc(doc::Arguments),
    /// List the external solvers, and try each on a small goal
    Doctor,
    /// Print a script that completes holm's commands in a shell
    Completions {
        #[arg(value_name = "SHELL")]
        shell: clap_complete::Shell,
    },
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
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Doc(arguments) => doc::run(arguments),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "holm", &mut script);
            let written = std::io::stdout().write_all(&script);
            written.map_or_else(|cause| batch::refuse(cause.to_string()), |()| ExitCode::SUCCESS)
        }
        Command::Library(arguments) => library::run(arguments),
        Command::Prove(arguments) => prove::run(arguments),
        Command::Open(arguments) => open::run(arguments),
        Command::Smt(arguments) => solver::run(arguments),
        Command::RegisterWhy3(arguments) => solver::why3::run(arguments),
    }
}
