//! `holm prove` on a TPTP problem.

use std::path::Path;

use holm_formats::smtlib;
use holm_hammer::portfolio::{self, Plan};
use holm_logic::interrupt;
use holm_tptp::Problem;

use crate::batch::{File, Outcome, Status};
use crate::condition::{Evidence, Prover};

pub fn is_problem(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("p") || own.eq_ignore_ascii_case("tptp"))
}

pub fn prove_file(prover: &Prover, file: &mut File) {
    let path = file.path();
    file.attempt(path.file_stem().unwrap_or_default().display().to_string(), None, || {
        let (outcome, success) = match Problem::read(path) {
            Ok(problem) => {
                let success = if problem.has_conjecture { "Theorem" } else { "Unsatisfiable" };
                (decide(prover, problem), success)
            }
            Err(fault) if fault.error.stop().is_some() => (Outcome::unknown(fault.error), ""),
            Err(fault) => {
                let line = fault.place.filter(|_| fault.included.is_none()).map(|(line, _)| line);
                (Outcome { line, ..Outcome::error(fault) }, "")
            }
        };
        let szs =
            match (outcome.status, interrupt::check_now().err().and_then(|error| error.stop())) {
                (Status::Proved, _) => success,
                (Status::Error, _) => "InputError",
                (_, Some(interrupt::Stop::Timeout)) => "Timeout",
                (_, Some(interrupt::Stop::Memory)) => "MemoryOut",
                _ => "GaveUp",
            };
        Outcome { szs: Some(szs), ..outcome }
    });
}

fn decide(prover: &Prover, Problem { hypotheses, goals, has_arithmetic, .. }: Problem) -> Outcome {
    let problem = smtlib::Problem { hypotheses, ..Default::default() };
    let plan =
        Plan { steps: prover.steps(), solvers: prover.solvers(), uses_smt: true, has_arithmetic };
    let search = || {
        let (theorem, by) = portfolio::refute(&problem.hypotheses, goals, plan)?;
        problem.check(&theorem)?;
        Ok((Outcome::proved(by), Evidence::Refutation(theorem)))
    };
    prover.decide_by(&problem, &search).0
}
