//! The prover on SMT-LIB problems.

mod cases;
mod random;

use holm_formats::sexp::Reader;
use holm_formats::smtlib::{Request, Script};
use holm_logic::prelude::*;
use holm_smt::{Options, Outcome, refute};

const DECLARATIONS: &str = "
    (declare-sort U 0)
    (declare-const p Bool) (declare-const q Bool) (declare-const r Bool)
    (declare-const i Int) (declare-const j Int) (declare-const k Int)
    (declare-const x Real) (declare-const y Real)
    (declare-const a U) (declare-const b U) (declare-const c U)
    (declare-const m (Array Int Int)) (declare-const n (Array Int Int))
    (declare-fun f (U) U) (declare-fun g (U U) U) (declare-fun h (Int) Int)
    (declare-fun size (U) Int) (declare-fun pick (Bool) U) (declare-fun sum ((Array Int Int)) Int)
    (declare-fun P (U) Bool) (declare-fun R (U U) Bool)";

/// The hypotheses of some commands, read after [`DECLARATIONS`].
fn hypotheses(commands: &str) -> Vec<Term> {
    holm_stdlib::load().unwrap();
    let text = format!("{DECLARATIONS} {commands} (check-sat)");
    let (mut reader, mut script) = (Reader::new(text.as_bytes()), Script::default());
    loop {
        if let Request::Check(query) = script.run(&reader.read().unwrap().unwrap()).unwrap() {
            return script.problem(&query).unwrap().hypotheses;
        }
    }
}

/// The prover's answer, with a refutation checked against the hypotheses.
fn solve(commands: &str, options: &Options) -> Outcome {
    let hypotheses = hypotheses(commands);
    let outcome =
        refute(&hypotheses, options).unwrap_or_else(|error| panic!("{error}\n{commands}"));
    if let Outcome::Refuted(theorem) = &outcome {
        assert!(theorem.concl().is_false());
        assert!(theorem.hyps().iter().all(|used| hypotheses.contains(used)), "{commands}");
    }
    outcome
}

fn is_refuted(commands: &str) -> bool {
    matches!(
        solve(commands, &Options { steps: 5_000_000, ..Options::default() }),
        Outcome::Refuted(_)
    )
}
