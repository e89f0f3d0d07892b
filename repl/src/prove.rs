//! `holm prove`: proves each goal in SMT-LIB and TPTP files.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use holm_formats::Error;
use holm_formats::sexp::Reader;
use holm_formats::smtlib::{Request, Script};

use crate::batch::{self, Batch, File, Outcome};
use crate::condition::{Effort, Prover};
use crate::open::{self, Folders, Proofs};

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

/// Gives the verdict on each goal of a file.
pub fn prove_file(prover: &Prover, proofs: &Proofs, file: &mut File) {
    if crate::tptp::is_problem(file.path()) {
        return crate::tptp::prove_file(prover, file);
    }
    match open::read_script(file.path()) {
        Ok(text) => prove_script(&text, prover, proofs, file),
        Err(error) => file.report(Outcome {
            goal: INPUT.into(),
            ..Outcome::error(format!("cannot read: {error}"))
        }),
    }
}

/// What stands for a goal's name where a fault concerns no goal.
const INPUT: &str = "input";

fn ill_formed(goal: &str, error: &Error) -> Outcome {
    Outcome { goal: goal.into(), line: Some(error.place.line), ..Outcome::error(error) }
}

/// A fault is reported as the verdict on each goal that depends on it, or else by itself.
fn prove_script(text: &[u8], prover: &Prover, proofs: &Proofs, file: &mut File) {
    let (mut reader, mut script) = (Reader::new(text), Script::default());
    let (mut goals, mut unreported) = (0, None::<Error>);
    let unreadable = loop {
        let command = match reader.read() {
            Ok(Some(command)) => command,
            end => break end.err(),
        };
        let was_sound = script.fault().is_none();
        let request = script.run(&command);
        if let Some(error) = unreported.take_if(|error| script.fault() != Some(error)) {
            file.report(ill_formed(INPUT, &error));
        }
        let goal = Script::is_query(&command).then(|| {
            (goals, unreported) = (goals + 1, None);
            format!("goal {goals}")
        });
        match (request, script.fault(), goal) {
            (Ok(Request::Exit), ..) => break None,
            (_, Some(error), Some(goal)) => file.report(ill_formed(&goal, error)),
            (Err(error), _, Some(goal)) => file.report(ill_formed(&goal, &error)),
            (Err(error), ..) if was_sound => unreported = Some(error),
            (Ok(Request::Check(query)), _, Some(goal)) => {
                if goals == 1 && has_further_goals(text) {
                    file.share();
                }
                let (path, is_tip) =
                    (file.path().to_owned(), matches!(command.form(), Some(("prove", _))));
                file.attempt(goal, Some(query.place.line), || match script.problem(&query) {
                    Ok(problem) => {
                        let search = || match is_tip
                            .then(|| prover.by_induction(&problem, &path, text, goals))
                            .flatten()
                        {
                            Some(settled) => (settled, Default::default()),
                            None => prover.decide(&problem),
                        };
                        proofs.decide((&mut script, text), &problem, search).0
                    }
                    Err(error) => Outcome::unknown(error),
                });
            }
            _ => {}
        }
    };
    for error in unreported.iter().chain(&unreadable) {
        file.report(ill_formed(INPUT, error));
    }
}

/// A guess, which only decides whether other workers are called to help.
fn has_further_goals(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.matches("(check-sat").nth(1).is_some())
}
