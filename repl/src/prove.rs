//! `holm prove`: proves each goal in SMT-LIB and TPTP files.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use holm_formats::one_line;

use crate::batch::{self, Batch, File, Outcome};
use crate::condition::{Effort, Prover};
use crate::open::{Folders, Proofs};
use crate::script::{self, Goal, Goals};

#[derive(clap::Args)]
pub struct Arguments {
    /// SMT-LIB or TPTP files, or folders to search for `.smt2`, `.p` and `.tptp` files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: batch::Options,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    folders: Folders,
}

/// The files that a folder is searched for.
pub const EXTENSIONS: &[&str] = &["smt2", "p", "tptp", holm_formats::why3::EXTENSION];

pub fn run(Arguments { paths, options, effort, folders }: Arguments) -> ExitCode {
    let prover = Prover::new(&options, effort);
    let batch =
        Batch { paths: &paths, extensions: EXTENSIONS, options: &options, needs_goals: true };
    let proofs = Arc::new(Proofs::new(folders, &options));
    let shared = proofs.clone();
    let status = batch::run(batch, move |file| prove_file(&prover, &shared, file));
    if options.shard.is_whole() {
        proofs.list_unused();
    }
    status
}

/// What stands for a goal's name where a fault concerns no goal.
const INPUT: &str = "input";

/// Gives the verdict on each goal of a file. A fault is reported as the verdict on each goal that
/// depends on it, or else by itself after them.
pub fn prove_file(prover: &Prover, proofs: &Proofs, file: &mut File) {
    let path = file.path();
    if crate::tptp::is_problem(path) {
        return crate::tptp::prove_file(prover, file);
    }
    let (text, clock) = match script::read(path, file.timeout()) {
        Ok(read) => read,
        Err(outcome) => return file.report(Outcome { goal: INPUT.into(), ..*outcome }),
    };
    let mut goals = Goals::new(&text, clock);
    while let Some(Goal { number, query }) = goals.next() {
        if goals.is_spent() {
            file.expect_last();
        }
        let (goal, Goals { script, clock, .. }) = (format!("goal {number}"), &mut goals);
        let query = match query {
            Ok(query) => query,
            Err(outcome) => {
                file.report(Outcome { goal, ..*outcome });
                continue;
            }
        };
        if number == 1 && clock.has_several_goals() {
            file.share();
        }
        // The lines of a task's translation mean nothing to its user.
        let line = (!script::is_task(path)).then_some(query.place.line);
        file.attempt_within(clock.limit(), goal, line, || {
            let problem = match script.problem(&query) {
                Ok(problem) => problem,
                Err(error) => return Outcome::unknown(error),
            };
            let induction = || prover.by_induction(&problem, path, &text, number);
            let search = || match query.is_conjecture.then(induction).flatten() {
                Some(settled) => (settled, Default::default()),
                None => prover.decide(&problem),
            };
            let (mut outcome, _) = proofs.decide((script, &text), &problem, search);
            // It quotes the script's names, which must not start a line of the report.
            if let Some(text) = &mut outcome.message {
                *text = one_line(&text.replace('\n', " "));
            }
            outcome
        });
    }
    for error in goals.faults.iter().chain(&goals.broken) {
        file.report(Outcome { goal: INPUT.into(), ..script::failure(error) });
    }
    file.finish();
}
