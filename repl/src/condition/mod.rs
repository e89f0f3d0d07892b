//! The verdict on one verification condition, for `holm prove` and `holm smt` alike.

mod store;

use std::path::PathBuf;

use holm_formats::smtlib::Problem;
use holm_logic::{Term, Thm};
use holm_smt::{GaveUp, Reason};
use holm_solvers::Selection;

use crate::batch::{Options, Outcome};

#[derive(clap::Args, Clone, Copy)]
pub struct Effort {
    /// The built-in prover's budget for each goal; a million steps take about 0.1 s
    /// [default: no limit but --timeout]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
}

#[derive(Default)]
pub enum Evidence {
    Refutation(Thm),
    /// Truth values of atoms that the prover could not refute. They need not have a model.
    Assignment(Vec<(Term, bool)>),
    #[default]
    None,
}

pub struct Prover {
    solvers: Selection,
    effort: Effort,
    certificates: Option<PathBuf>,
}

impl Prover {
    pub fn new(options: &Options, effort: Effort) -> Prover {
        Prover { solvers: options.limits.solvers(), effort, certificates: options.certs.clone() }
    }

    /// The verdict, and what it rests on.
    pub fn decide(&self, problem: &Problem) -> (Outcome, Evidence) {
        let folder = self.certificates.as_deref();
        holm_logic::kernel::record_proofs(folder.is_some());
        if let Some(theorem) = folder.and_then(|folder| store::load(folder, problem)) {
            return (Outcome::proved("certificate"), Evidence::Refutation(theorem));
        }
        let (mut outcome, evidence) =
            self.search(problem).unwrap_or_else(|error| (Outcome::unknown(error), Evidence::None));
        if let (Some(folder), Evidence::Refutation(theorem)) = (folder, &evidence)
            && let Err(error) = store::save(folder, problem, theorem)
        {
            outcome.message = Some(format!("the certificate was not stored: {error}"));
        }
        (outcome, evidence)
    }

    fn search(&self, problem: &Problem) -> holm_logic::Result<(Outcome, Evidence)> {
        let options = holm_smt::Options {
            steps: self.effort.steps.unwrap_or(u64::MAX),
            ..Default::default()
        };
        let verdict = holm_solvers::refute(&problem.hypotheses, &options, &self.solvers)?;
        Ok(match verdict.outcome {
            holm_smt::Outcome::Refuted(theorem) => {
                problem.check(&theorem)?;
                (
                    Outcome::proved(verdict.helper.map_or("smt", |solver| solver.name())),
                    Evidence::Refutation(theorem),
                )
            }
            holm_smt::Outcome::GaveUp(gave_up) => {
                let reports = std::iter::once(explain(&gave_up)).chain(verdict.reports);
                (
                    Outcome::unknown(reports.collect::<Vec<_>>().join("; ")),
                    Evidence::Assignment(gave_up.assignment),
                )
            }
        })
    }
}

fn explain(gave_up: &GaveUp) -> String {
    match gave_up.reason {
        Reason::Saturated => {
            "the search ended with no contradiction, so the goal may be false".into()
        }
        Reason::Budget => format!("gave up after {} steps (see --steps)", gave_up.steps),
    }
}
