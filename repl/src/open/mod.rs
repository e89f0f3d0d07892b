//! Verification conditions that people prove: `holm open`, `--save-failed` and `--proofs`.
//!
//! Only [`Statement::conclude`] is trusted here. The rest chooses names, lemmas and instances, and
//! a wrong choice can lose a proof but cannot make one.

mod comments;
mod folder;
mod matching;
mod naming;
mod nearest;
mod proofs;
mod relevance;
mod sharing;
mod statement;
mod write;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use holm_formats::one_line;
use holm_lang::document::SourceFile;

use crate::batch::{self, Limits, Outcome};
use crate::check;
use crate::script::{self, Goal, Goals};
pub use proofs::{Folders, Proofs};
use statement::Statement;

#[derive(clap::Args)]
#[command(mut_args = batch::whole_limits)]
pub struct Arguments {
    /// An SMT-LIB file, or a task that Why3 printed with holm's driver
    file: PathBuf,
    /// Which `check-sat` of several to open, counting from 1
    #[arg(long, value_name = "N")]
    goal: Option<usize>,
    /// Write to this file, which must not exist, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(Arguments { file, goal, output, limits }: Arguments) -> ExitCode {
    batch::watched(
        limits,
        || (),
        move || {
            let text = theorem(&file, goal)?;
            match output {
                Some(path) => write::new_file(&path, &text).map_err(|cause| {
                    one_line(&format!("cannot write {}: {cause}", path.display()))
                })?,
                None => batch::print(text.trim_end())?,
            }
            Ok(ExitCode::SUCCESS)
        },
    )
}

/// A condition's file as a proof file beside it, or `None` for any other file.
pub fn as_source(path: &Path) -> Option<Result<SourceFile, String>> {
    let source = |text| SourceFile::new(path.with_extension(check::EXTENSION), text);
    let is_script = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("smt2"));
    (is_script || script::is_task(path)).then(|| theorem(path, None).map(source))
}

/// The text of a proof file for the only goal of a file, or for the one of this number.
fn theorem(path: &Path, wanted: Option<usize>) -> Result<String, String> {
    let about = |error: &dyn std::fmt::Display| one_line(&format!("{}: {error}", path.display()));
    let failed = |outcome: Box<Outcome>| about(&outcome.message.unwrap_or_default());
    let (text, clock) = script::read(path, batch::FOREVER).map_err(failed)?;
    let (mut all, mut goals, mut found) = (Goals::new(&text, clock), 0, None);
    while let Some(Goal { number, query }) = all.next() {
        goals = number;
        if number == wanted.unwrap_or(1) {
            let query = query.map_err(failed)?;
            let problem = all.script.problem(&query).map_err(|error| about(&error))?;
            found = Some(Statement::new(&mut all.script, &problem, &text));
        }
    }
    if let Some(error) = all.broken {
        return Err(about(&error));
    }
    match found {
        Some(_) if goals > 1 && wanted.is_none() => {
            Err(about(&format!("it has {goals} goals: choose one with `holm open --goal N`")))
        }
        Some(statement) => statement
            .and_then(|statement| write::checked_document(&statement))
            .map_err(|error| about(&error)),
        None if goals == 0 => Err(about(&"it has no goal")),
        None => Err(about(&format!("its goals are numbered from 1 to {goals}"))),
    }
}
