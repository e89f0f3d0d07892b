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
mod statement;
mod write;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use holm_formats::sexp::Reader;
use holm_formats::smtlib::{Request, Script};
use holm_formats::why3;
use holm_lang::document::SourceFile;

use crate::{batch, check};
pub use proofs::{Folders, Proofs};
use statement::Statement;

#[derive(clap::Args)]
pub struct Arguments {
    /// An SMT-LIB file, or a task that Why3 printed with holm's driver
    file: PathBuf,
    /// Which `check-sat` of several to open, counting from 1
    #[arg(long, value_name = "N")]
    goal: Option<usize>,
    /// Write to this file, which must not exist, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(Arguments { file, goal, output }: Arguments) -> ExitCode {
    batch::alone(move || {
        holm_stdlib::load().map_err(|error| error.to_string())?;
        let text = theorem(&file, goal)?;
        match output {
            Some(path) => write::new_file(&path, &text)
                .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?,
            None => std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes())
                .map_err(|cause| format!("cannot write: {cause}"))?,
        }
        Ok(ExitCode::SUCCESS)
    })
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// Whether this file is a task of Why3's, and so no script as it stands.
fn is_task(path: &Path) -> bool {
    has_extension(path, why3::EXTENSION)
}

/// The SMT-LIB script that a file holds, or stands for.
pub fn read_script(path: &Path) -> std::io::Result<Vec<u8>> {
    if !is_task(path) {
        return std::fs::read(path);
    }
    let script = why3::translate(&std::fs::read_to_string(path)?);
    script.map(String::into_bytes).map_err(std::io::Error::other)
}

/// A condition's file as a proof file beside it, or `None` for any other file.
pub fn as_source(path: &Path) -> Option<Result<SourceFile, String>> {
    let source = |text| SourceFile::new(path.with_extension(check::EXTENSION), text);
    (is_task(path) || has_extension(path, "smt2")).then(|| theorem(path, None).map(source))
}

/// The text of a proof file for the only goal of a file, or for the one of this number.
fn theorem(path: &Path, wanted: Option<usize>) -> Result<String, String> {
    let about = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let text = read_script(path).map_err(|error| about(&error))?;
    let (mut reader, mut script) = (Reader::new(&text[..]), Script::default());
    let (mut goals, mut found) = (0, None);
    while let Some(command) = reader.read().map_err(|error| about(&error))? {
        goals += usize::from(Script::is_query(&command));
        let is_wanted = Script::is_query(&command) && goals == wanted.unwrap_or(1);
        match script.run(&command) {
            Ok(Request::Exit) => break,
            Ok(Request::Check(query)) if is_wanted => {
                let problem = script.problem(&query).map_err(|error| about(&error))?;
                found = Some(Statement::new(&mut script, &problem, &text));
            }
            Err(error) if is_wanted => return Err(about(&error)),
            _ => {}
        }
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
