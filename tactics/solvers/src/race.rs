//! Runs the solvers beside the built-in prover.

use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use holm_logic::interrupt::Stop;
use holm_logic::{Result, Term, Thm, fail, interrupt};
use holm_smt::{Options, Outcome};

use crate::answer::Answer;
use crate::export::Export;
use crate::hints::Hints;
use crate::process::Process;
use crate::{Selection, Solver};

/// After how many of the built-in prover's steps the first solver joins, and then each other.
const HEAD_STARTS: [u64; 2] = [300_000, 2_500_000];

/// The budget of each attempt to follow a solver's hints.
const REPLAY_STEPS: u64 = 10_000_000;

/// How long to wait for a solver between checks for an interrupt, and the steps that counts as.
const NAP: Duration = Duration::from_millis(5);
const STEPS_PER_NAP: u64 = 100_000;

/// How the search ended.
pub struct Verdict {
    pub outcome: Outcome,
    /// The solver whose hints led to the proof.
    pub helper: Option<Solver>,
    /// What became of each solver that did not help.
    pub reports: Vec<String>,
}

struct Race<'a> {
    assertions: &'a [Term],
    higher_order: bool,
    /// The solvers that have not been started.
    waiting: &'a [Solver],
    running: Vec<(Solver, Process)>,
    export: Option<Export>,
    sender: Sender<(Solver, Vec<u8>)>,
    outputs: Receiver<(Solver, Vec<u8>)>,
    won: Option<(Solver, Thm)>,
    reports: Vec<String>,
}

/// Derives `false` from some of `assertions`, as [`holm_smt::refute`] does, with `solvers` to help.
pub fn refute(assertions: &[Term], options: &Options, solvers: &Selection) -> Result<Verdict> {
    let (sender, outputs) = mpsc::channel();
    let (running, export, won, reports) = Default::default();
    let (higher_order, waiting) = (options.higher_order, &solvers.0[..]);
    let race = RefCell::new(Race {
        assertions,
        higher_order,
        waiting,
        running,
        export,
        sender,
        outputs,
        won,
        reports,
    });
    let poll = |steps| race.borrow_mut().advance(steps, Duration::ZERO);
    let outcome = holm_smt::refute(assertions, &Options { poll: Some(&poll), ..options.clone() })?;
    let mut race = race.into_inner();
    if let Outcome::GaveUp(_) = outcome {
        let mut steps = HEAD_STARTS[0];
        while !race.advance(steps, NAP) && race.is_open() {
            match interrupt::check_now() {
                // What the built-in prover found still explains the failure best.
                Err(error) if error.stop() == Some(Stop::Timeout) => {
                    race.reports.push("the solvers ran out of time".into());
                    break;
                }
                other => other?,
            }
            steps += STEPS_PER_NAP;
        }
    }
    let (helper, outcome) = race
        .won
        .map_or((None, outcome), |(solver, theorem)| (Some(solver), Outcome::Refuted(theorem)));
    Ok(Verdict { outcome, helper, reports: race.reports })
}

impl Race<'_> {
    fn is_open(&self) -> bool {
        !(self.waiting.is_empty() && self.running.is_empty())
    }

    /// Starts the solver that is due, and follows an answer if one has come. Returns whether the
    /// race is won.
    fn advance(&mut self, steps: u64, wait: Duration) -> bool {
        let due = HEAD_STARTS[if self.running.is_empty() { 0 } else { 1 }];
        if self.won.is_none() && steps >= due {
            self.start_next();
        }
        if self.won.is_none()
            && !self.running.is_empty()
            && let Ok((solver, output)) = self.outputs.recv_timeout(wait)
        {
            self.running.retain(|(other, _)| *other != solver);
            match self.follow(&output) {
                Ok(theorem) => self.won = Some((solver, theorem)),
                Err(report) => self.reports.push(format!("{} {report}", solver.name())),
            }
        }
        self.won.is_some()
    }

    fn start_next(&mut self) {
        let Some((&solver, rest)) = self.waiting.split_first() else { return };
        self.waiting = rest;
        let Some(mut command) = solver.command() else { return };
        let sender = self.sender.clone();
        let started = self.export().and_then(|export| {
            let done = move |output| drop(sender.send((solver, output)));
            Process::start(&mut command, solver.script(&export.text), done)
                .map_err(|e| e.to_string())
        });
        match started {
            Ok(process) => self.running.push((solver, process)),
            Err(error) => self.reports.push(format!("{} did not start: {error}", solver.name())),
        }
    }

    fn export(&mut self) -> std::result::Result<&Export, String> {
        let export = self.export.take().map_or_else(|| Export::new(self.assertions), Ok);
        Ok(self.export.insert(export.map_err(|error| error.to_string())?))
    }

    /// The theorem that a solver's output leads to, or else what went wrong.
    fn follow(&mut self, output: &[u8]) -> std::result::Result<Thm, String> {
        let (assertions, answer) = (self.assertions, Answer::read(output)?);
        let replayed =
            Hints::read(&answer, self.export()?, assertions).and_then(|hints| self.replay(hints));
        replayed.map_err(|error| format!("claims a proof, which holm could not rebuild: {error}"))
    }

    /// Tries the solver's instances alone, then with E-matching, then E-matching alone on the core.
    fn replay(&self, Hints { core, instances, witnesses }: Hints) -> Result<Thm> {
        let count = instances.len();
        let plain =
            Options { steps: REPLAY_STEPS, higher_order: self.higher_order, ..Options::default() };
        let hinted = Options { hints: instances, witnesses, ..plain.clone() };
        for options in [Options { quantifiers: false, ..hinted.clone() }, hinted, plain] {
            if let Outcome::Refuted(theorem) = holm_smt::refute(&core, &options)? {
                return Ok(theorem);
            }
        }
        fail!("its {} assertions and {count} instances gave no contradiction", core.len())
    }
}
