//! The search for a model of a verification condition, in the pauses of the search for a proof.

use std::cell::{Cell, RefCell};

use holm_formats::smtlib::Problem;
use holm_logic::{Result, interrupt};
use holm_refute::ModelFinder;
use holm_smt::{GaveUp, Reason};
use holm_solvers::{Modelling, Selection, Solver};

use super::Evidence;
use super::hypotheses::Suggester;
use super::model::{Model, Writer};
use crate::batch::{Outcome, Status};

/// The prover's steps before the first tests, and how many of them there are for a step of tests.
const HEAD_START: u64 = 500_000;
const SHARE: u64 = 16;
/// The steps of tests when the prover has first found no contradiction, and when it has given up.
const HOPEFUL_STEPS: u64 = 50_000;
const LAST_STEPS: u64 = 2_000_000;
/// The prover's steps before the solvers are asked for a model.
const SOLVERS_DUE: u64 = 1_000_000;
/// Likewise with no quantifier and no recursion. The solver that seeks a proof then says `sat` itself.
const GROUND_SOLVERS_DUE: u64 = 60_000_000;

pub struct Hunt<'a> {
    problem: &'a Problem,
    /// Made when it is first needed, which for most valid goals is never.
    finder: RefCell<Option<ModelFinder>>,
    /// The prover's steps at which the next tests are due.
    due: Cell<u64>,
    by: Cell<&'static str>,
    /// The solvers, until they are asked for a model, and then their search.
    solvers: Cell<Option<&'a Selection>>,
    modelling: RefCell<Option<Modelling>>,
    /// Whether a solver that sought a proof has claimed a model.
    pub is_doubted: Cell<bool>,
    /// Whether anyone would read why the goal fails.
    explains: bool,
    suggester: RefCell<Suggester<'a>>,
}

impl<'a> Hunt<'a> {
    pub fn new(problem: &'a Problem, solvers: &'a Selection, explains: bool) -> Self {
        Hunt {
            problem,
            finder: None.into(),
            due: HEAD_START.into(),
            by: "tests".into(),
            solvers: Cell::new(Some(solvers).filter(|own| !own.0.is_empty())),
            modelling: None.into(),
            is_doubted: false.into(),
            explains,
            suggester: Suggester::new(problem, explains).into(),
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

    /// The verdict, if tests of this many steps find a model, or the solvers do meanwhile.
    pub fn test(&self, steps: u64) -> Option<(Outcome, Evidence)> {
        if steps >= SOLVERS_DUE {
            self.ask_solvers();
        }
        let is_asked = self.modelling.borrow().is_some();
        match is_asked {
            true => self.hear_solvers(|modelling, finder| modelling.test(finder, steps)),
            false => _ = self.after(|finder| finder.test(steps)),
        }
        self.refuted()
    }

    /// For [`holm_smt::Options::poll`].
    pub fn poll(&self, steps: u64) -> bool {
        if steps >= self.due.get() && self.problem.semantics.caveat.is_none() {
            self.due.set(steps.saturating_mul(2));
            let share = if self.problem.semantics.definitions.is_empty() { SHARE } else { 1 };
            self.after(|finder| finder.test(steps / share));
        }
        let is_ground = !self.problem.semantics.has_programs()
            && self.finder.borrow().as_ref().is_some_and(|finder| !finder.has_quantifiers());
        let due = if is_ground { GROUND_SOLVERS_DUE } else { SOLVERS_DUE };
        if steps >= due || self.is_doubted.get() {
            self.ask_solvers();
        }
        self.hear_solvers(|modelling, finder| modelling.test(finder, 0));
        if !self.is_done() {
            self.suggester.borrow_mut().poll(steps);
        }
        self.is_done()
    }

    /// Starts the solvers, once, if their model could be checked or one has claimed to have one.
    fn ask_solvers(&self) {
        if self.solvers.get().is_none() || self.problem.semantics.caveat.is_some() {
            return;
        }
        self.after(|finder| {
            if (self.is_doubted.get() || finder.is_checkable())
                && let Some(solvers) = self.solvers.take()
            {
                self.modelling.replace(Some(Modelling::start(finder, solvers)?));
            }
            Ok(false)
        });
    }

    fn hear_solvers(
        &self,
        hear: impl FnOnce(&mut Modelling, &mut ModelFinder) -> Result<Option<Solver>>,
    ) {
        if let Some(modelling) = &mut *self.modelling.borrow_mut() {
            self.after(|finder| {
                let solver = hear(modelling, finder)?;
                Ok(solver.inspect(|solver| self.by.set(solver.name())).is_some())
            });
        }
    }

    /// For [`holm_smt::Options::inspect`].
    pub fn inspect(&self, gave_up: &GaveUp) -> bool {
        let steps = gave_up.steps.saturating_mul(2) + HOPEFUL_STEPS;
        let adopt = |finder: &mut ModelFinder| match finder.has_witnesses() {
            true => finder.ask_prover(&self.problem.background(), steps).map(|_| finder.is_done()),
            false => finder.adopt(gave_up),
        };
        if !self.is_done() && self.after(adopt) {
            self.by.set("smt");
        }
        self.after(|finder| finder.test(HOPEFUL_STEPS));
        self.ask_solvers();
        self.is_done()
    }

    /// The verdict, if there is a model.
    fn refuted(&self) -> Option<(Outcome, Evidence)> {
        let mut model = Model::new(self.finder.borrow_mut().take_if(|finder| finder.is_done())?);
        let writer = Writer::new(&self.problem.semantics);
        let has_programs = self.problem.semantics.has_programs();
        let outcome = Outcome {
            status: Status::Refuted,
            suggestions: self.suggester.borrow_mut().conclude(),
            by: Some(self.by.get().into()),
            counterexample: self.explains.then(|| Some(writer.summary(model.values()?))).flatten(),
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
        Some((outcome, Evidence::Model(Box::new(model))))
    }

    /// The verdict, if there is a model once the solvers have had their say, and tests `steps` more.
    pub fn last_resort(&self, steps: u64) -> Option<(Outcome, Evidence)> {
        if interrupt::check_now().is_ok() {
            self.ask_solvers();
            self.after(|finder| Ok(finder.test(steps)? || finder.settle_doubts()?));
            self.hear_solvers(Modelling::wait);
        }
        self.refuted()
    }

    /// The verdict when the prover has given up, or been stopped. `unknown` says why.
    pub fn conclude(&self, gave_up: Option<GaveUp>, mut unknown: Outcome) -> (Outcome, Evidence) {
        let steps = match &gave_up {
            Some(GaveUp { reason: Reason::Saturated, .. }) => LAST_STEPS,
            other => other.as_ref().map_or(0, |gave_up| gave_up.steps.min(LAST_STEPS)),
        };
        self.last_resort(steps).unwrap_or_else(|| {
            let semantics = &self.problem.semantics;
            if let Some(candidate) = self.finder.take().and_then(|mut finder| finder.conclude()) {
                let values = Writer::new(semantics).summary(&candidate);
                let why = semantics.caveat.map(|why| format!(", since {why}")).unwrap_or_default();
                unknown
                    .remarks
                    .push(format!("candidate, which could not be checked{why}: {values}"));
            }
            unknown.suggestions = self.suggester.borrow_mut().conclude();
            (unknown, gave_up.map_or(Evidence::None, |own| Evidence::Assignment(own.assignment)))
        })
    }
}
