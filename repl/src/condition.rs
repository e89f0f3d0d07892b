//! The verdict on one verification condition, for `holm prove` and `holm smt` alike.

use holm_formats::smtlib::Problem;
use holm_logic::Thm;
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

pub struct Prover {
    solvers: Selection,
    effort: Effort,
}

impl Prover {
    pub fn new(options: &Options, effort: Effort) -> Prover {
        Prover { solvers: options.limits.solvers(), effort }
    }

    /// The verdict, and the refutation if it is `proved`.
    pub fn decide(&self, problem: &Problem) -> (Outcome, Option<Thm>) {
        self.search(problem).unwrap_or_else(|error| (Outcome::unknown(error), None))
    }

    fn search(&self, problem: &Problem) -> holm_logic::Result<(Outcome, Option<Thm>)> {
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
                    Some(theorem),
                )
            }
            holm_smt::Outcome::GaveUp(gave_up) => {
                let reports = std::iter::once(explain(&gave_up)).chain(verdict.reports);
                (Outcome::unknown(reports.collect::<Vec<_>>().join("; ")), None)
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
