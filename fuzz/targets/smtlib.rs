//! SMT-LIB and TIP: the readers, and the provers and the model finder, which must never both succeed.

#![no_main]

use std::path::Path;

use holm_formats::tip;
use holm_lang::document::{Document, Importer, SourceFile, When};
use holm_refute::ModelFinder;
use holm_smt::{Options, Outcome};

/// Whether the translation of a TIP goal checks.
fn is_proved_by_induction(text: &[u8], goal: usize) -> bool {
    let Some(source) = tip::translate(text, goal) else { return false };
    let path = Path::new("fuzz.holm");
    let file = SourceFile::new(path, format!("{} (steps := 2000)", source.trim_end()));
    let mut settings = holm_fuzz::settings();
    let mut tactics = settings.registry.tactics().to_vec();
    tactics.retain(|tactic| tactic.name != "refute");
    settings.registry = holm_goal::Registry::default().with(&tactics);
    let reports = Document::new(path, &Importer::new(settings)).run_file(&file, When::Now);
    reports.iter().all(|report| report.verdict.is_proved())
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| holm_fuzz::limited(|| {
    holm_fuzz::each_problem(text, |script, goal, problem| {
        let _ = script.principles(&problem);
        let options = Options { steps: 2_000, ..Options::default() };
        let has_model = ModelFinder::for_query(&problem.semantics)
            .is_ok_and(|mut finder| finder.test(500).is_ok() && finder.is_done());
        if let Ok(Outcome::Refuted(theorem)) = holm_smt::refute(&problem.hypotheses, &options) {
            problem.check(&theorem).expect("a refutation rests on the problem alone");
            assert!(!has_model, "the problem is both sat and unsat");
        }
        assert!(!(has_model && is_proved_by_induction(text, goal)), "the translation is wrong");
    });
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    holm_fuzz::mutate_text(data, size, most, seed)
});
