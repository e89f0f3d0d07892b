//! `holm check`: checks each declaration in `.holm` files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use holm_goal::Settings;
use holm_lang::document::{Document, Importer, Report, SourceFile, Verdict};

use crate::batch::{self, Batch, File, Limits, Outcome, Status};
use crate::library::Theory;
use crate::render;

#[derive(clap::Args)]
pub struct Arguments {
    /// Proof files, or folders to search for `.holm` files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Ignore stored results
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    options: batch::Options,
}

/// The tactics, with the time and the solvers that `limits` allow them.
pub fn settings(limits: &Limits) -> Settings {
    let solvers = limits.solvers().0.iter().map(|solver| solver.name().to_owned()).collect();
    Settings { registry: holm_tactics::registry(), solvers, timeout: Some(limits.timeout) }
}

pub fn run(Arguments { paths, options, .. }: Arguments) -> ExitCode {
    let settings = settings(&options.limits);
    let batch =
        Batch { paths: &paths, extensions: &["holm"], options: &options, needs_goals: false };
    batch::run(batch, move |file| {
        let check = if is_theory(file.path()) { check_theory } else { check_file };
        if let Err(message) = check(file, &settings) {
            file.report(Outcome { goal: "input".into(), ..Outcome::error(message) });
        }
    })
}

/// A source of holm's own library is checked against its imports, not against itself.
fn is_theory(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|path| path.parent().is_some_and(|folder| folder.ends_with("stdlib/theories")))
}

fn check_theory(file: &mut File, settings: &Settings) -> Result<(), String> {
    let (theory, shelf) =
        (Theory::read(file.path())?, holm_stdlib::shelf().map_err(|e| e.to_string())?);
    for (report, seconds) in theory.check(shelf, settings.timeout)?.reports {
        tell(file, &theory.file, &report, seconds);
    }
    Ok(())
}

fn check_file(file: &mut File, settings: &Settings) -> Result<(), String> {
    let source = SourceFile::read(file.path()).map_err(|cause| format!("cannot read: {cause}"))?;
    let mut document = Document::new(file.path(), &Importer::new(settings.clone()));
    for declaration in holm_syntax::parse(source.text()) {
        let started = Instant::now();
        let report = document.run(&declaration, source.line_of(&declaration));
        tell(file, &source, &report, started.elapsed().as_secs_f64());
    }
    Ok(())
}

/// A theorem gets a verdict. Another declaration gets one only if something is wrong with it.
fn tell(file: &mut File, source: &SourceFile, report: &Report, seconds: f64) {
    if report.is_theorem || !report.verdict.is_proved() {
        let (goal, line) = (report.name.clone(), Some(report.line));
        file.report(Outcome { goal, line, seconds, ..outcome(source, report) });
    }
    for remark in &report.remarks {
        let line = source.line_at(remark.span.start);
        file.remark(format!("{}:{line}: {}", source.path().display(), render::plain(remark)));
    }
}

fn outcome(source: &SourceFile, report: &Report) -> Outcome {
    let failure = |status, error| Outcome {
        status,
        rendered: Some(render::error(source, error)),
        ..Outcome::unknown(render::plain(error))
    };
    match &report.verdict {
        Verdict::IllFormed(error) => failure(Status::Error, error),
        Verdict::Failed(error) => failure(Status::Unknown, error),
        Verdict::Accepted { axioms, gaps } => {
            let verdict = match gaps.is_empty() {
                true => Outcome::proved("script"),
                false if gaps.contains(&report.name) => Outcome::unknown("it uses `sorry`"),
                false => Outcome::unknown(format!("it rests on unproved `{}`", gaps.join("`, `"))),
            };
            Outcome { axioms: axioms.clone(), sorries: gaps.clone(), ..verdict }
        }
    }
}
