//! The search for a model of a verification condition, in the pauses of the search for a proof.

use std::cell::{Cell, RefCell};

use holm_formats::smtlib::Problem;
use holm_logic::{Error, Propositional, Result, Thm};
use holm_refute::ModelFinder;
use holm_smt::{GaveUp, Reason};

use super::Evidence;
use super::model::{Model, Writer};
use crate::batch::{Outcome, Status};

/// The prover's steps before the first tests, and how many of them there are for a step of tests.
const HEAD_START: u64 = 500_000;
const SHARE: u64 = 16;
/// The steps of tests when the prover has first found no contradiction, and when it has given up.
const HOPEFUL_STEPS: u64 = 50_000;
const LAST_STEPS: u64 = 2_000_000;
/// The prover may go on until time is up, so missing hypotheses are sought in its pauses, until
/// there are some: after how many of its steps, and with how many.
const SUGGESTING: [(u64, u64); 2] = [(2_000_000, 2_500_000), (30_000_000, 8_000_000)];

pub struct Hunt<'a> {
    problem: &'a Problem,
    /// Made when it is first needed, which for most valid goals is never.
    finder: RefCell<Option<ModelFinder>>,
    /// The prover's steps at which the next tests are due.
    due: Cell<u64>,
    by: Cell<&'static str>,
    /// The searches for suggestions that are still to come.
    suggesting: Cell<&'static [(u64, u64)]>,
    suggestions: RefCell<Vec<String>>,
}

impl<'a> Hunt<'a> {
    pub fn new(problem: &'a Problem, suggests: bool) -> Self {
        Hunt {
            problem,
            finder: None.into(),
            due: HEAD_START.into(),
            by: "tests".into(),
            suggesting: Cell::new(if suggests { &SUGGESTING } else { &[] }),
            suggestions: RefCell::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.finder.borrow().as_ref().is_some_and(ModelFinder::is_done)
    }

    /// Whether there is a model after `work`. An interruption is left for the prover to notice.
    fn after(&self, work: impl FnOnce(&mut ModelFinder) -> Result<bool>) -> bool {
        let mut finder = self.finder.borrow_mut();
        if finder.is_none()
            && (self.problem.semantics.caveat.is_none()
                || !self.problem.semantics.assertions.is_empty())
        {
            *finder = ModelFinder::for_query(&self.problem.semantics).ok();
        }
        finder.as_mut().is_some_and(|finder| finder.is_done() || work(finder).unwrap_or(false))
    }

    /// The verdict, if tests of this many steps find a model.
    pub fn test(&self, steps: u64) -> Option<(Outcome, Evidence)> {
        self.after(|finder| finder.test(steps));
        self.refuted()
    }

    /// For [`holm_smt::Options::poll`].
    pub fn poll(&self, steps: u64) -> bool {
        if steps >= self.due.get() && self.problem.semantics.caveat.is_none() {
            self.due.set(steps.saturating_mul(2));
            let share = if self.problem.semantics.definitions.is_empty() { SHARE } else { 1 };
            self.after(|finder| finder.test(steps / share));
        }
        self.suggest(steps);
        self.is_done()
    }

    fn suggest(&self, steps: u64) {
        if let [(due, budget), later @ ..] = self.suggesting.get()
            && *due <= steps
        {
            let found = suggestions(self.problem, *budget);
            self.suggesting.set(if found.is_empty() { later } else { &[] });
            self.suggestions.replace(found);
        }
    }

    /// For [`holm_smt::Options::inspect`].
    pub fn inspect(&self, gave_up: &GaveUp) -> bool {
        let steps = gave_up.steps.saturating_mul(2) + HOPEFUL_STEPS;
        let adopt = |finder: &mut ModelFinder| match finder.has_witnesses() {
            true => finder.ask_prover(&self.problem.background(), steps).map(|_| finder.is_done()),
            false => finder.adopt(gave_up),
        };
        if self.after(adopt) {
            self.by.set("smt");
        }
        self.after(|finder| finder.test(HOPEFUL_STEPS))
    }

    /// The verdict, if there is a model.
    fn refuted(&self) -> Option<(Outcome, Evidence)> {
        let mut finder = self.finder.borrow_mut().take_if(|finder| finder.is_done())?;
        let found = finder.conclude()?;
        let writer = Writer::new(&self.problem.semantics);
        let has_programs = self.problem.semantics.has_programs();
        self.suggest(u64::MAX);
        let outcome = Outcome {
            status: Status::Refuted,
            suggestions: self.suggestions.take(),
            by: Some(self.by.get().into()),
            counterexample: Some(writer.summary(&found)),
            message: Some(
                match has_programs {
                    true => {
                        "the problem as exported fails when its definitions are run on these values"
                    }
                    false => "the problem as exported is false for these values",
                }
                .into(),
            ),
            ..Outcome::default()
        };
        Some((outcome, Evidence::Model(Box::new(Model::new(finder, found)))))
    }

    /// The verdict when the prover has given up, or been stopped. `unknown` says why.
    pub fn conclude(&self, gave_up: Option<GaveUp>, mut unknown: Outcome) -> (Outcome, Evidence) {
        if let Some(GaveUp { reason, steps, .. }) = gave_up {
            let steps =
                if reason == Reason::Saturated { LAST_STEPS } else { LAST_STEPS.min(steps) };
            self.after(|finder| Ok(finder.test(steps)? || finder.settle_doubts()?));
        }
        self.refuted().unwrap_or_else(|| {
            let semantics = &self.problem.semantics;
            if let Some(candidate) = self.finder.take().and_then(|mut finder| finder.conclude()) {
                let values = Writer::new(semantics).summary(&candidate);
                let why = semantics.caveat.map(|why| format!(", since {why}")).unwrap_or_default();
                unknown
                    .remarks
                    .push(format!("candidate, which could not be checked{why}: {values}"));
            }
            self.suggest(gave_up.as_ref().map_or(0, |_| u64::MAX));
            unknown.suggestions = self.suggestions.take();
            (unknown, gave_up.map_or(Evidence::None, |own| Evidence::Assignment(own.assignment)))
        })
    }
}

/// The last assertion, if it denies a goal that is not just `false`.
fn denial(problem: &Problem) -> Option<&holm_logic::Term> {
    let last = problem.semantics.assertions.last();
    last.filter(|last| last.as_not().is_some_and(|goal| !goal.is_false()))
}

/// The warning for a proof that makes no use of the goal.
pub fn vacuity(problem: &Problem, theorem: &Thm) -> Option<String> {
    let is_vacuous = denial(problem).is_some_and(|denial| !theorem.has_hyp(denial));
    is_vacuous.then(|| "warning: the hypotheses are contradictory, so any goal would follow".into())
}

/// Hypotheses, in SMT-LIB, of which each would make the goal provable.
fn suggestions(problem: &Problem, steps: u64) -> Vec<String> {
    let has_goal = problem.semantics.assertions.last().is_some_and(|last| last.as_not().is_some());
    let is_wanted = has_goal && !problem.semantics.has_programs();
    let found = is_wanted.then(|| Error::attempt(holm_refute::abduce_query(problem, steps)));
    let writer = Writer::new(&problem.semantics);
    let found = found.and_then(Result::ok).flatten().unwrap_or_default();
    found.iter().filter_map(|hypothesis| writer.term(hypothesis)).collect()
}
