//! What a solver prints about a fixed problem, as hints for the prover and as a model.

#![no_main]
#![allow(dead_code)]

#[path = "../../tactics/solvers/src/answer.rs"]
mod answer;
#[path = "../../tactics/solvers/src/export/mod.rs"]
mod export;
#[path = "../../tactics/solvers/src/hints.rs"]
mod hints;
#[path = "../../tactics/solvers/src/model.rs"]
mod model;

use export::Export;
use holm_logic::{Term, interrupt, library};
use holm_smt::{Options, Outcome};

thread_local! {
    static PROBLEM: (Vec<Term>, Export) = {
        let assertions = holm_fuzz::problem(include_str!("../seeds/smtlib/hinted.smt2")).hypotheses;
        let export = interrupt::apart(None, || Export::new(&assertions)).expect("it is exported");
        (assertions, export)
    };
}

libfuzzer_sys::fuzz_target!(|output: &[u8]| holm_fuzz::limited(|| {
    PROBLEM.with(|(assertions, export)| {
        if let Ok(mut finder) = holm_refute::ModelFinder::new(&library::env(), assertions)
            && let Ok(export) = finder.request().and_then(Export::for_model)
            && let Some(proposal) = model::read(output, &export)
        {
            drop(finder.consider(&proposal));
        }
        if let Ok(answer) = answer::Answer::read(output)
            && let Ok(found) = hints::Hints::read(&answer, export, assertions)
        {
            let (hints, witnesses) = (found.instances, found.witnesses);
            let options = Options { steps: 500, hints, witnesses, ..Options::default() };
            let outcome = holm_smt::refute(&found.core, &options);
            assert!(!matches!(outcome, Ok(Outcome::Refuted(_))), "the problem has a model");
        }
    });
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    holm_fuzz::mutate_text(data, size, most, seed)
});
