//! `holm prove` on a TPTP problem.

use std::path::Path;

use holm_logic::interrupt;
use holm_tptp::Problem;

use crate::batch::watch::leave_word;
use crate::batch::{File, Outcome, Status};
use crate::condition::Prover;

pub fn is_problem(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("p") || own.eq_ignore_ascii_case("tptp"))
}

pub fn prove_file(prover: &Prover, file: &mut File) {
    let path = file.path();
    file.expect_last();
    file.attempt(path.file_stem().unwrap_or_default().display().to_string(), None, || {
        leave_word(|late| late.szs = Some("Timeout"));
        let (outcome, [proved, refuted]) = match Problem::read(path) {
            Ok(problem) => {
                let words = match problem.has_conjecture {
                    true => ["Theorem", "CounterSatisfiable"],
                    false => ["Unsatisfiable", "Satisfiable"],
                };
                (prover.decide_first_order(problem), words)
            }
            Err(fault) if fault.error.stop().is_some() => (Outcome::unknown(fault.error), [""; 2]),
            Err(fault) => {
                let line = fault.place.filter(|_| fault.included.is_none()).map(|(line, _)| line);
                (Outcome { line, ..Outcome::error(fault) }, [""; 2])
            }
        };
        let szs =
            match (outcome.status, interrupt::check_now().err().and_then(|error| error.stop())) {
                (Status::Proved, _) => proved,
                (Status::Refuted, _) => refuted,
                (Status::Error, _) => "InputError",
                (_, Some(interrupt::Stop::Timeout)) => "Timeout",
                (_, Some(interrupt::Stop::Memory)) => "MemoryOut",
                _ => "GaveUp",
            };
        Outcome { szs: Some(szs), ..outcome }
    });
}
