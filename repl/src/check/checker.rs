//! Checks one proof file, as a job of a batch.
//!
//! Several workers may share a file. Each reads all of it, and proves the theorems that it comes to
//! first. It gets another's theorem, if it needs that, from the other's certificate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use holm_goal::Settings;
use holm_lang::document::{Document, Importer, Report, SourceFile, Verdict, When};
use holm_lang::store::Store;
use holm_logic::interrupt;
use holm_syntax::ast::{Declaration, DeclarationKind};

use crate::batch::watch::Limit;
use crate::batch::{self, FOREVER, File, Outcome, Status};
use crate::library::Theory;
use crate::render;

pub struct Checker {
    settings: Settings,
    store: Arc<Store>,
    lists_axioms: bool,
    imported: Mutex<BTreeSet<PathBuf>>,
}

/// A source of holm's own library is checked against its imports, not against itself.
pub fn is_theory(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|path| path.parent().is_some_and(|folder| folder.ends_with("stdlib/theories")))
}

fn is_theorem(declaration: &Declaration) -> bool {
    matches!(declaration.kind, DeclarationKind::Theorem(..) | DeclarationKind::Program(_))
}

impl Checker {
    pub fn new(settings: Settings, store: Arc<Store>, lists_axioms: bool) -> Self {
        Self { settings, store, lists_axioms, imported: Mutex::default() }
    }

    /// The files that those checked so far import.
    pub fn imported(&self) -> BTreeSet<PathBuf> {
        self.imported.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn check(&self, file: &mut File) {
        let checked =
            if is_theory(file.path()) { self.check_theory(file) } else { self.check_file(file) };
        if let Err(message) = checked {
            file.report(Outcome { goal: "input".into(), ..Outcome::error(message) });
        }
    }

    fn check_theory(&self, file: &mut File) -> Result<(), String> {
        let shelf = holm_stdlib::shelf().map_err(|error| error.to_string())?;
        let theory = Theory::read(file.path())?;
        for (report, seconds) in theory.check(shelf, self.settings.timeout)?.reports {
            file.report(Outcome { seconds, ..self.outcome(&theory.file, &report) });
        }
        Ok(())
    }

    fn check_file(&self, file: &mut File) -> Result<(), String> {
        let bytes = batch::read(file.path()).map_err(|cause| format!("cannot read: {cause}"))?;
        let text = String::from_utf8(bytes).map_err(|cause| {
            let valid = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
            let line = 1 + memchr::memchr_iter(b'\n', valid).count();
            format!("cannot read: line {line} is not UTF-8")
        })?;
        let source = SourceFile::new(file.path(), text);
        // A guess, which only decides whether other workers are called to help.
        let mentions = |word| source.text().matches(word).take(2).count();
        if ["theorem", "lemma", "program"].map(mentions).iter().sum::<usize>() > 1 {
            file.share();
        }
        let importer = Importer::with_store(self.settings.clone(), Some(self.store.clone()));
        let mut document = Document::new(file.path(), &importer);
        let (mut declarations, mut started) = (source.declarations(), Instant::now());
        while let Some(declaration) =
            interrupt::with_timeout(self.settings.timeout, || declarations.next())
        {
            if is_theorem(&declaration)
                && source.text()[declaration.span.end..].trim_start().is_empty()
            {
                file.expect_last();
            }
            self.check_declaration(file, &source, &mut document, &declaration, started.elapsed());
            started = Instant::now();
            if matches!(declaration.kind, DeclarationKind::Import(_)) {
                let mut imported = self.imported.lock().unwrap_or_else(PoisonError::into_inner);
                imported.extend(importer.files());
            }
        }
        Ok(())
    }

    fn check_declaration(
        &self,
        file: &mut File,
        source: &SourceFile,
        document: &mut Document,
        declaration: &Declaration,
        parsing: Duration,
    ) {
        let Report { name, line, .. } = Report::new(declaration, source.line_of(declaration));
        let time = document.time_limit(declaration);
        let limit = Limit { time: time.unwrap_or(FOREVER), spent: parsing, is_trusted: true };
        let time = time.map(|whole| whole.saturating_sub(parsing));
        let mut is_declared = false;
        file.attempt_within(limit, name, Some(line), || {
            let report =
                interrupt::with_timeout(time, || document.run_in(source, declaration, When::Now));
            is_declared = true;
            self.outcome(source, &report)
        });
        if !is_declared {
            let when = if is_theorem(declaration) { When::OnDemand } else { When::Now };
            document.run_in(source, declaration, when);
        }
    }

    /// A theorem gets a verdict. Another declaration gets one only if something is wrong with it.
    fn outcome(&self, source: &SourceFile, report: &Report) -> Outcome {
        let is_aside = !report.is_theorem && report.verdict.is_proved();
        let place = if is_aside {
            format!("{}:{}: ", source.path().display(), report.line)
        } else {
            String::new()
        };
        let mut remarks: Vec<_> =
            report.remarks.iter().map(|remark| place.clone() + &render::plain(remark)).collect();
        let verdict = verdict(source, report);
        if self.lists_axioms
            && report.is_theorem
            && matches!(report.verdict, Verdict::Accepted { .. })
        {
            remarks
                .extend(verdict.axioms.iter().map(|name| format!("rests on the axiom `{name}`")));
            remarks
                .extend(verdict.sorries.iter().map(|name| format!("rests on `sorry` in `{name}`")));
            let is_pure = verdict.axioms.is_empty() && verdict.sorries.is_empty();
            remarks.extend(is_pure.then(|| "rests on HOL's three axioms alone".into()));
        }
        Outcome { goal: report.name.clone(), line: Some(report.line), remarks, is_aside, ..verdict }
    }
}

fn verdict(source: &SourceFile, report: &Report) -> Outcome {
    let failure = |status, error| Outcome {
        status,
        rendered: Some(render::error(source, error)),
        ..Outcome::unknown(render::plain(error))
    };
    match &report.verdict {
        Verdict::IllFormed(error) if report.verdict.is_ill_formed() => {
            failure(Status::Error, error)
        }
        Verdict::IllFormed(error) => failure(Status::Unknown, error),
        Verdict::Failed(error) => {
            let holm_lang::document::Findings { counterexample, suggestions, .. } =
                report.findings.clone();
            let status = if counterexample.is_some() { Status::Refuted } else { Status::Unknown };
            let by = counterexample.is_some().then(|| "refute".into());
            Outcome { by, counterexample, suggestions, ..failure(status, error) }
        }
        Verdict::Accepted { axioms, gaps } => {
            let verdict = match gaps.is_empty() {
                true => Outcome::proved(if report.is_replayed { "certificate" } else { "script" }),
                false if gaps.contains(&report.name) => Outcome::unknown("it uses `sorry`"),
                false => Outcome::unknown(format!("it rests on unproved `{}`", gaps.join("`, `"))),
            };
            Outcome { axioms: axioms.clone(), sorries: gaps.clone(), ..verdict }
        }
    }
}
