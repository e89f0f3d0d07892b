//! Asking the solvers for a model, which holm's evaluator then checks like any other candidate.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use holm_logic::{Result, interrupt};
use holm_refute::ModelFinder;

use crate::attempt::{model_command, model_script};
use crate::export::Export;
use crate::process::Process;
use crate::race::NAP;
use crate::{Selection, Solver, model};

/// The steps of tests between two looks at the solvers.
const TEST_STEPS: u64 = 1_000_000;

/// Solvers at work on the claims for which a [`ModelFinder`] has no values yet.
pub struct Modelling {
    export: Export,
    running: Vec<(Solver, Process)>,
    outputs: Receiver<(Solver, Vec<u8>)>,
}

impl Modelling {
    /// Starts those of `solvers` that are installed.
    pub fn start(finder: &mut ModelFinder, solvers: &Selection) -> Result<Modelling> {
        let (export, (sender, outputs)) = (Export::for_model(finder.request()?)?, mpsc::channel());
        let start = |&solver: &Solver| {
            let (mut command, sender) = (model_command(solver, &export)?, sender.clone());
            let done = move |output| drop(sender.send((solver, output)));
            Some((solver, Process::start(&mut command, model_script(solver, &export), done).ok()?))
        };
        let running = solvers.0.iter().filter_map(start).collect();
        Ok(Modelling { export, running, outputs })
    }

    /// Runs tests for about `steps`, and hears the solvers in between. Returns the one whose model
    /// `finder` has confirmed, if that is how it came by a model.
    pub fn test(&mut self, finder: &mut ModelFinder, mut steps: u64) -> Result<Option<Solver>> {
        loop {
            let (solver, share) = (self.receive(finder, Duration::ZERO)?, steps.min(TEST_STEPS));
            if solver.is_some() || share == 0 || finder.test(share)? {
                return Ok(solver);
            }
            steps -= share;
        }
    }

    /// Waits for such a solver, for up to half of the time that is left.
    pub fn wait(&mut self, finder: &mut ModelFinder) -> Result<Option<Solver>> {
        let now = Instant::now();
        let end = interrupt::deadline().map(|end| now + end.saturating_duration_since(now) / 2);
        while !self.running.is_empty()
            && !finder.is_done()
            && end.is_none_or(|end| Instant::now() < end)
        {
            interrupt::check_now()?;
            if let Some(solver) = self.receive(finder, NAP)? {
                return Ok(Some(solver));
            }
        }
        Ok(None)
    }

    fn receive(&mut self, finder: &mut ModelFinder, wait: Duration) -> Result<Option<Solver>> {
        let Ok((solver, output)) = self.outputs.recv_timeout(wait) else { return Ok(None) };
        self.running.retain(|(other, _)| *other != solver);
        let Some(proposal) = model::read(&output, &self.export) else { return Ok(None) };
        Ok(finder.consider(&proposal)?.then_some(solver))
    }
}
