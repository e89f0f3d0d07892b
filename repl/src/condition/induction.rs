//! A TIP goal, proved by `auto` on its translation to a `.holm` file.

use std::path::Path;

use holm_formats::smtlib::Problem;
use holm_goal::Settings;
use holm_lang::document::{Document, Importer, Report, SourceFile, When};
use holm_lang::store::Purpose;

use super::Prover;
use super::hunt::Hunt;
use crate::batch::Outcome;

/// The steps of tests in each turn, and then the budget of `auto`.
const TURNS: [(u64, &str); 2] = [(300_000, "(steps := 500000)"), (30_000_000, "")];

impl Prover {
    /// The verdict on `problem`, the goal of this number in `text`, if `auto` or tests settle it.
    /// They take turns, so that neither a true goal nor a false one waits long for the other.
    pub fn by_induction(
        &self,
        problem: &Problem,
        path: &Path,
        text: &[u8],
        goal: usize,
    ) -> Option<Outcome> {
        let (hunt, source) =
            (Hunt::new(problem, &self.solvers, false), holm_formats::tip::translate(text, goal));
        let mut is_defined = true;
        for (tests, steps) in TURNS {
            // With no proof to look for, tests get its time too.
            if let Some((refuted, _)) = hunt.test(if is_defined { tests } else { 4 * tests }) {
                return Some(refuted);
            } else if let Some(source) = source.as_ref().filter(|_| is_defined) {
                match self.by_auto(path, format!("{} {steps}\n", source.trim_end())) {
                    Ok(proved) => return Some(proved),
                    Err(failed) => is_defined = failed.is_theorem,
                }
            }
        }
        None
    }

    /// The verdict on a file that checks, or else the first declaration that does not.
    fn by_auto(&self, path: &Path, source: String) -> Result<Outcome, Box<Report>> {
        let source = SourceFile::new(path, source);
        let only_replays =
            self.store.as_ref().is_some_and(|store| store.purpose() == Purpose::Verify);
        let registry = {
            let mut tactics = holm_tactics::registry().tactics().to_vec();
            tactics.retain(|tactic| !only_replays && tactic.name != "refute");
            holm_goal::Registry::default().with(&tactics)
        };
        let importer =
            Importer::with_store(Settings { registry, ..Settings::default() }, self.store.clone());
        let mut document = Document::new(path, &importer);
        for declaration in &holm_syntax::parse(source.text()) {
            let report = document.run_in(&source, declaration, When::Now);
            if !report.verdict.is_proved() {
                return Err(Box::new(report));
            }
        }
        Ok(Outcome::proved(if only_replays { "certificate" } else { "auto" }))
    }
}
