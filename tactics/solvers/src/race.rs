//! Runs the solvers beside the built-in prover.

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use holm_logic::interrupt::Stop;
use holm_logic::{Result, Term, Thm, fail, interrupt};
use holm_refute::has_quantifier;
use holm_smt::{GaveUp, Options, Outcome, Reason};

use crate::answer::{Answer, Silence};
use crate::attempt::{ATTEMPTS, Attempt};
use crate::export::Export;
use crate::hints::Hints;
use crate::process::Process;
use crate::{Selection, Solver};

/// How many steps the built-in prover takes before any solver starts.
const HEAD_START: u64 = 400_000;
/// Likewise with no quantifier. Only a core is to be had then, which seldom helps.
const GROUND_HEAD_START: u64 = 8_000_000;

/// The first and the last budget for following a solver's hints. Each is four times the one before.
const REPLAY_STEPS: [u64; 2] = [1_000_000, 64_000_000];

/// How long to wait for a solver between checks for an interrupt, and the steps that counts as.
pub const NAP: Duration = Duration::from_millis(5);
const STEPS_PER_NAP: u64 = 100_000;

/// How the search ended.
pub struct Verdict {
    pub outcome: Outcome,
    /// The solver whose hints led to the proof.
    pub helper: Option<Solver>,
    /// What became of each solver that did not help.
    pub reports: Vec<String>,
}

/// A solver's hints, which have not led to a theorem yet.
struct Lead {
    solver: Solver,
    hints: Hints,
    budget: u64,
    /// When to follow it next, in the built-in prover's steps, so that neither starves the other.
    due: u64,
}

struct Race<'a> {
    assertions: &'a [Term],
    higher_order: bool,
    /// The attempts that have not been started, and those that run, by their place in the table.
    waiting: VecDeque<usize>,
    running: Vec<(usize, Process)>,
    leads: Vec<Lead>,
    export: Option<Export>,
    sender: Sender<(usize, Vec<u8>)>,
    outputs: Receiver<(usize, Vec<u8>)>,
    won: Option<(Solver, Thm)>,
    reports: Vec<String>,
    is_doubted: &'a Cell<bool>,
}

/// Derives `false` from some of `assertions`, as [`holm_smt::refute`] does, with `solvers` to help.
/// With a budget of no steps, the built-in prover only follows their hints.
pub fn refute(assertions: &[Term], options: &Options, solvers: &Selection) -> Result<Verdict> {
    refute_or_doubt(assertions, options, solvers, &Cell::default())
}

/// Like [`refute`], and sets `is_doubted` as soon as a solver claims that there is a model.
pub fn refute_or_doubt(
    assertions: &[Term],
    options: &Options,
    solvers: &Selection,
    is_doubted: &Cell<bool>,
) -> Result<Verdict> {
    let race = RefCell::new(Race::new(assertions, options, solvers, is_doubted));
    let is_called_off = |steps| options.poll.is_some_and(|poll| poll(steps));
    let is_ground = LazyCell::new(|| !assertions.iter().any(has_quantifier));
    let is_due = |steps| steps >= GROUND_HEAD_START || steps >= HEAD_START && !*is_ground;
    let poll = |steps| {
        is_due(steps) && race.borrow_mut().advance(steps, Duration::ZERO) || is_called_off(steps)
    };
    let outcome = if options.steps == 0 {
        Outcome::GaveUp(GaveUp::default())
    } else {
        holm_smt::refute(assertions, &Options { poll: Some(&poll), ..options.clone() })?
    };
    let mut race = race.into_inner();
    if let Outcome::GaveUp(gave_up) = &outcome
        && !is_called_off(0)
    {
        race.finish(gave_up.steps.max(HEAD_START), &is_called_off)?;
    }
    let Race { won, reports, .. } = race;
    let helper = won.as_ref().map(|&(solver, _)| solver);
    let outcome = won.map_or(outcome, |(_, theorem)| Outcome::Refuted(theorem));
    Ok(Verdict { outcome, helper, reports })
}

impl<'a> Race<'a> {
    fn new(
        assertions: &'a [Term],
        options: &Options,
        solvers: &Selection,
        is_doubted: &'a Cell<bool>,
    ) -> Self {
        let (sender, outputs) = mpsc::channel();
        let (running, leads, export, won, reports) = Default::default();
        let is_allowed = |attempt: &Attempt| {
            solvers.0.contains(&attempt.solver)
                && (attempt.keeps_to_triggers() || !options.keeps_to_triggers)
        };
        let waiting = (0..ATTEMPTS.len()).filter(|&n| is_allowed(&ATTEMPTS[n])).collect();
        let higher_order = options.higher_order;
        Race {
            assertions,
            higher_order,
            waiting,
            running,
            leads,
            export,
            sender,
            outputs,
            won,
            reports,
            is_doubted,
        }
    }

    /// Goes on without the built-in prover's own search.
    fn finish(&mut self, mut steps: u64, is_called_off: &dyn Fn(u64) -> bool) -> Result<()> {
        let mut is_idle = false;
        while !self.advance(if is_idle { u64::MAX } else { steps }, NAP)
            && self.waiting.len() + self.running.len() + self.leads.len() > 0
            && !is_called_off(steps)
        {
            match interrupt::check_now() {
                // What the built-in prover found still explains the failure best.
                Err(error) if error.stop() == Some(Stop::Timeout) => {
                    for solver in self.leads.iter().map(|lead| lead.solver).collect::<Vec<_>>() {
                        self.report(solver, &format!("{UNCONFIRMED} in time"));
                    }
                    self.reports.push("the solvers ran out of time".into());
                    break;
                }
                other => other?,
            }
            is_idle = self.running.is_empty() && self.waiting.is_empty();
            steps = steps.saturating_add(STEPS_PER_NAP);
        }
        Ok(())
    }

    /// Does what is due after so many steps. Returns whether the race is won.
    fn advance(&mut self, steps: u64, wait: Duration) -> bool {
        if self.won.is_some() {
            return true;
        }
        let is_due = |next: &mut usize| self.running.is_empty() || steps >= ATTEMPTS[*next].due;
        if let Some(next) = self.waiting.pop_front_if(is_due)
            && let Err(error) = self.start(next)
        {
            self.report(ATTEMPTS[next].solver, &format!("did not start: {error}"));
        }
        if !self.running.is_empty()
            && let Ok((attempt, output)) = self.outputs.recv_timeout(wait)
        {
            self.running.retain(|(other, _)| *other != attempt);
            self.receive(&ATTEMPTS[attempt], &output);
        }
        if let Some(index) = self.leads.iter().rposition(|lead| steps >= lead.due) {
            let mut lead = self.leads.remove(index);
            match self.follow(&lead) {
                Ok(Some(theorem)) => self.won = Some((lead.solver, theorem)),
                Ok(None) => {
                    lead.budget *= 4;
                    self.leads
                        .insert(0, Lead { due: steps.saturating_add(lead.budget / 2), ..lead });
                }
                Err(error) => self.report(lead.solver, &format!("{UNCONFIRMED}: {error}")),
            }
        }
        self.won.is_some()
    }

    fn report(&mut self, solver: Solver, text: &str) {
        let report = format!("{} {text}", solver.name());
        if !self.reports.contains(&report) {
            self.reports.push(report);
        }
    }

    fn start(&mut self, number: usize) -> Result<()> {
        let Some(mut command) = ATTEMPTS[number].command() else { return Ok(()) };
        let script = ATTEMPTS[number].script(&self.export()?.text);
        if self.export()?.quantifiers.is_empty() {
            // Only a core is to be had, which is not worth several processes.
            self.waiting.clear();
        }
        let sender = self.sender.clone();
        match Process::start(&mut command, script, move |output| {
            drop(sender.send((number, output)))
        }) {
            Ok(process) => self.running.push((number, process)),
            Err(cause) => fail!("{cause}"),
        }
        Ok(())
    }

    fn export(&mut self) -> Result<&Export> {
        let export = self.export.take().map_or_else(|| Export::new(self.assertions), Ok);
        Ok(self.export.insert(export.inspect_err(|_| self.waiting.clear())?))
    }

    fn receive(&mut self, &Attempt { solver, .. }: &Attempt, output: &[u8]) {
        let answer = match Answer::read(output) {
            Ok(answer) => answer,
            Err(silence) => {
                if silence == Silence::Satisfiable {
                    self.is_doubted.set(true);
                    self.waiting.retain(|&other| ATTEMPTS[other].solver != solver);
                    self.running.retain(|&(other, _)| ATTEMPTS[other].solver != solver);
                }
                return self.report(solver, silence.describe());
            }
        };
        let assertions = self.assertions;
        match self.export().and_then(|export| Hints::read(&answer, export, assertions)) {
            Ok(hints) => {
                // Following such hints would only repeat the search that is under way.
                let say_little =
                    hints.instances.is_empty() && 2 * hints.core.len() > assertions.len();
                let due = if say_little { u64::MAX } else { 0 };
                self.leads.push(Lead { solver, hints, budget: REPLAY_STEPS[0], due });
            }
            Err(error) => self.report(solver, &format!("{UNCONFIRMED}: {error}")),
        }
    }

    /// Tries the solver's instances alone, then with E-matching, then E-matching alone on the core.
    /// `None` means that a larger budget might do.
    fn follow(&self, lead: &Lead) -> Result<Option<Thm>> {
        let Hints { core, instances, witnesses } = &lead.hints;
        let plain =
            Options { steps: lead.budget, higher_order: self.higher_order, ..Options::default() };
        let hinted =
            Options { hints: instances.clone(), witnesses: witnesses.clone(), ..plain.clone() };
        let ways = [Options { quantifiers: false, ..hinted.clone() }, hinted, plain];
        let mut promising = false;
        for options in &ways[if instances.is_empty() { 2 } else { 0 }..] {
            match holm_smt::refute(core, options)? {
                Outcome::Refuted(theorem) => return Ok(Some(theorem)),
                Outcome::GaveUp(gave_up) => promising |= gave_up.reason == Reason::Budget,
            }
        }
        if !promising || lead.budget >= REPLAY_STEPS[1] {
            fail!(
                "its {} assertions and {} instances gave no contradiction",
                core.len(),
                instances.len()
            );
        }
        Ok(None)
    }
}

const UNCONFIRMED: &str = "claims a proof, which holm could not rebuild";
