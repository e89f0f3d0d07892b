//! SMT-LIB and TIP: the readers, the prover and the model finder, which must never both succeed.

#![no_main]

use holm_refute::ModelFinder;
use holm_smt::{Options, Outcome};

libfuzzer_sys::fuzz_target!(|text: &[u8]| holm_fuzz::limited(|| {
    holm_formats::tip::translate(text, 1).inspect(|source| drop(holm_syntax::parse(source)));
    holm_fuzz::each_problem(text, |script, problem| {
        let _ = script.principles(&problem);
        let options = Options { steps: 2_000, ..Options::default() };
        let has_model = ModelFinder::for_query(&problem.semantics)
            .is_ok_and(|mut finder| finder.test(500).is_ok() && finder.is_done());
        if let Ok(Outcome::Refuted(theorem)) = holm_smt::refute(&problem.hypotheses, &options) {
            problem.check(&theorem).expect("a refutation rests on the problem alone");
            assert!(!has_model, "the problem is both sat and unsat");
        }
    });
}));
