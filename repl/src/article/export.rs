//! `holm export`: writes proofs as an OpenTheory article that stands on HOL's axioms alone.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use holm_formats::{one_line, opentheory};
use holm_lang::document::{Document, Importer, SourceFile, When};
use holm_lang::store::write_atomically;
use holm_logic::{Entry, Env, Space, Thm, axioms, interrupt, kernel, library};

use crate::batch::{self, Limits, Outcome, Status};
use crate::condition::{Effort, Evidence, Prover};
use crate::script::{self, Goal, Goals};
use crate::{check, render};

#[derive(clap::Args)]
pub struct Arguments {
    /// A `.holm` file, an SMT-LIB file, a theory of the library such as `Std.Nat`, or `Std` for all
    #[arg(value_name = "FILE")]
    source: PathBuf,
    /// The article to write
    #[arg(long, short, value_name = "OUT.art")]
    output: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments) -> ExitCode {
    // The time limit is for each goal.
    let limits = Limits { timeout: batch::FOREVER, ..arguments.limits.clone() };
    // Before anything is proved, since the article holds every step down to the axioms.
    let record = || {
        kernel::record_proofs(true);
    };
    batch::watched(limits, record, move || {
        export(&arguments).map_err(|error| one_line(&error.to_string()))
    })
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn export(Arguments { source, output, limits }: &Arguments) -> Result<ExitCode> {
    let name = source.display().to_string();
    let is_library = name == "Std" || name.starts_with(library::PREFIX);
    let theorems = match source.extension() {
        _ if is_library && !source.is_file() => {
            facts(&library::env(), |entry| name == "Std" || **entry.module() == name)?
        }
        Some(extension) if extension == check::EXTENSION => proof_file(source, limits)?,
        _ => conditions(source, limits)?,
    };
    let (theorems, failures): (Vec<_>, Vec<_>) =
        theorems.into_iter().partition(|theorem| theorem.is_ok());
    if !failures.is_empty() {
        failures.into_iter().filter_map(|failure| failure.err()).for_each(batch::tell);
        batch::tell("nothing was exported");
        return Ok(ExitCode::FAILURE);
    }
    let theorems: Vec<_> = theorems.into_iter().flatten().collect();
    if theorems.is_empty() {
        return Err(format!("{name} holds no theorem").into());
    }
    write_atomically(output, opentheory::write(&theorems)?.as_bytes())
        .map_err(|cause| format!("cannot write {}: {cause}", output.display()))?;
    batch::tell(format_args!("exported {} theorems", theorems.len()));
    Ok(ExitCode::SUCCESS)
}

/// A theorem, or why it cannot be exported.
type Candidate = std::result::Result<Thm, String>;

fn facts(env: &Env, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Candidate>> {
    let entries = env
        .entries()
        .filter(|entry| entry.space() == Space::Fact && !entry.is_hidden() && is_wanted(entry));
    let candidate = |entry: &Entry| {
        let theorem = entry.fact()?.closed()?;
        let is_pure = axioms::require_proved(&theorem, &[], theorem.concl());
        Ok(is_pure.map(|()| theorem).map_err(|error| format!("`{}`: {error}", entry.name())))
    };
    entries.map(candidate).collect()
}

fn proof_file(path: &Path, limits: &Limits) -> Result<Vec<Candidate>> {
    let source = SourceFile::read(path)
        .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    let mut document = Document::new(path, &Importer::new(check::settings(limits)));
    let reports = document.run_file(&source, When::Now);
    let errors: Vec<_> = reports
        .iter()
        .filter_map(|report| Some(Err(render::error(&source, &report.error()?))))
        .collect();
    if !errors.is_empty() {
        return Ok(errors);
    }
    facts(document.env(), |entry| entry.module() == document.env().module())
}

/// For each goal, the theorem that the assertions which it needs are contradictory.
fn conditions(path: &Path, limits: &Limits) -> Result<Vec<Candidate>> {
    let about =
        |outcome: Outcome| format!("{}: {}", path.display(), outcome.message.unwrap_or_default());
    let (text, clock) = script::read(path, limits.timeout).map_err(|outcome| about(*outcome))?;
    let (mut goals, mut theorems) = (Goals::new(&text, clock), Vec::new());
    let prover = Prover::searching(limits, Effort::default());
    while let Some(Goal { number, query }) = goals.next() {
        let verdict = match query {
            Ok(query) => interrupt::with_timeout(Some(limits.timeout), || {
                let problem = goals.script.problem(&query);
                problem.map_or_else(
                    |error| (Outcome::unknown(error), Evidence::None),
                    |own| prover.decide(&own),
                )
            }),
            Err(outcome) => (*outcome, Evidence::None),
        };
        theorems.push(match verdict {
            (_, Evidence::Refutation(theorem)) => Ok(theorem),
            (outcome, _) if outcome.status == Status::Error => return Err(about(outcome).into()),
            (outcome, _) => Err(one_line(&format!(
                "goal {number} is not proved: {}",
                outcome.message.unwrap_or_default()
            ))),
        });
    }
    match goals.faults.first().or(goals.broken.as_ref()) {
        Some(error) => Err(about(script::failure(error)).into()),
        None => Ok(theorems),
    }
}
