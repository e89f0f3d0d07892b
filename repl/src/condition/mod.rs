//! The verdict on one verification condition, for `holm prove` and `holm smt` alike.

mod first_order;
mod hunt;
mod hypotheses;
mod induction;
pub mod model;

use std::sync::Arc;

use holm_formats::smtlib::Problem;
use holm_lang::store::{Label, Purpose, Store};
use holm_logic::certificate::{Digester, Obligation};
use holm_logic::{Term, Thm, connective, library};
use holm_smt::{GaveUp, Reason};
use holm_solvers::Selection;

use crate::batch::{Limits, Options, Outcome, Status};

#[derive(clap::Args, Clone, Copy, Default)]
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
    Model(Box<model::Model>),
    #[default]
    None,
}

type Search<'a> = &'a dyn Fn() -> holm_logic::Result<(Outcome, Evidence)>;

pub struct Prover {
    solvers: Selection,
    effort: Effort,
    store: Option<Arc<Store>>,
    /// Whether anyone would see the values that a goal fails for, or the hypotheses that it lacks.
    explains: bool,
}

impl Prover {
    pub fn new(options: &Options, effort: Effort) -> Prover {
        let store = options
            .certs
            .clone()
            .map(|folder| Arc::new(Store::new(Some(folder), Purpose::Keep, false)));
        Prover { store, ..Prover::searching(&options.limits, effort) }
    }

    /// A prover with no certificates.
    pub fn searching(limits: &Limits, effort: Effort) -> Prover {
        Prover { solvers: limits.solvers(), effort, store: None, explains: true }
    }

    /// This prover, saying why a goal fails or not.
    pub fn explaining(self, explains: bool) -> Prover {
        Prover { explains, ..self }
    }

    /// This prover with other certificates.
    pub fn with_store(self, store: Arc<Store>) -> Prover {
        Prover { store: Some(store), ..self }
    }

    /// The verdict, and what it rests on.
    pub fn decide(&self, problem: &Problem) -> (Outcome, Evidence) {
        self.decide_by(problem, &|| self.search(problem))
    }

    /// The built-in prover's budget.
    fn steps(&self) -> u64 {
        self.effort.steps.unwrap_or(u64::MAX)
    }

    /// The verdict of a certificate, or else of `search`.
    pub fn decide_by(&self, problem: &Problem, search: Search) -> (Outcome, Evidence) {
        let verdict = match &self.store {
            Some(store) => Self::recall_or_search(store, problem, search),
            None => search(),
        };
        let (mut outcome, evidence) =
            verdict.unwrap_or_else(|error| (Outcome::unknown(error), Evidence::None));
        if let Evidence::Refutation(theorem) = &evidence {
            outcome.remarks.extend(hypotheses::vacuity(problem, theorem));
        }
        if let (Status::Unknown, Some(name)) = (outcome.status, problem.unfounded.first()) {
            let name = holm_formats::one_line(name);
            outcome.remarks.push(format!(
                "`{name}` was not seen to terminate, so the SMT prover went without its equation"
            ));
        }
        (outcome, evidence)
    }

    fn recall_or_search(
        store: &Store,
        problem: &Problem,
        search: Search,
    ) -> holm_logic::Result<(Outcome, Evidence)> {
        let goal = Digester::default().terms(&problem.hypotheses).finish();
        let label = Label { file: goal, goal, origin: Default::default() };
        let (env, claim) = (&library::env(), &connective::falsity());
        let obligation = Obligation { env, hypotheses: &problem.hypotheses, claim };
        match store
            .load(label, obligation)
            .and_then(|theorem| problem.check(&theorem).map(|()| theorem))
        {
            Ok(theorem) => {
                return Ok((Outcome::proved("certificate"), Evidence::Refutation(theorem)));
            }
            Err(error) if store.purpose() == Purpose::Verify => return Err(error),
            Err(_) => {}
        }
        let (mut outcome, evidence) = store.record(search)?;
        if let Evidence::Refutation(theorem) = &evidence
            && let Err(error) = store.save(label, obligation, theorem)
        {
            outcome.remarks.push(error.to_string());
            outcome.has_lost_file = true;
        }
        Ok((outcome, evidence))
    }

    fn search(&self, problem: &Problem) -> holm_logic::Result<(Outcome, Evidence)> {
        let hunt = hunt::Hunt::new(problem, &self.solvers, self.explains);
        let options = holm_smt::Options {
            poll: Some(&|steps| hunt.poll(steps)),
            inspect: Some(&|gave_up| hunt.inspect(gave_up)),
            steps: self.steps(),
            keeps_to_triggers: problem.has_binding_patterns,
            ..Default::default()
        };
        let (assertions, solvers) = (&problem.hypotheses, &self.solvers);
        let verdict =
            match holm_solvers::refute_or_doubt(assertions, &options, solvers, &hunt.is_doubted) {
                Ok(verdict) => verdict,
                Err(error) => return Ok(hunt.conclude(None, Outcome::unknown(shown(&error)))),
            };
        Ok(match verdict.outcome {
            holm_smt::Outcome::Refuted(theorem) => {
                problem.check(&theorem)?;
                (
                    Outcome::proved(verdict.helper.map_or("smt", |solver| solver.name())),
                    Evidence::Refutation(theorem),
                )
            }
            holm_smt::Outcome::GaveUp(gave_up) => {
                let runaway = gave_up.runaway.iter().map(|own| shown(&own.describe()));
                let reports = [explain(&gave_up)].into_iter().chain(runaway).chain(verdict.reports);
                let unknown = Outcome::unknown(reports.collect::<Vec<_>>().join("; "));
                hunt.conclude(Some(gave_up), unknown)
            }
        })
    }
}

/// A message with the problem's terms as `holm open` writes them, a line for each note.
fn shown(error: &holm_logic::Error) -> String {
    let env = library::env();
    let printer = holm_lang::print::Printer::new(&env).width(usize::MAX).limit(200);
    // The supervisor says why the work was stopped.
    let is_said = error.stop().is_some() && !error.notes().is_empty();
    let lines = (!is_said)
        .then_some(error)
        .into_iter()
        .chain(error.notes())
        .map(|line| printer.error(line));
    lines.collect::<Vec<_>>().join("\n")
}

fn explain(gave_up: &GaveUp) -> String {
    match gave_up.reason {
        Reason::Saturated => {
            "the search ended with no contradiction, so the goal may be false".into()
        }
        Reason::Budget => format!("gave up after {} steps (see --steps)", gave_up.steps),
    }
}
