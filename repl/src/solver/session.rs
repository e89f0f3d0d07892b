//! Carries out the commands of one SMT-LIB script.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use holm_formats::sexp::{Reader, Sexp};
use holm_formats::smtlib::{Problem, Query, Request, Script};
use holm_logic::interrupt;

use super::Arguments;
use super::inquiries::Settings;
use super::journal::Journal;
use super::output::{Output, Position};
use crate::batch::watch::{Limit, Watch};
use crate::batch::{Outcome, Status};
use crate::condition::{Evidence, Prover};
use crate::open::Proofs;
use crate::script::{self, Clock, Pipe};

/// The part of a session that holds no terms, and so can pass from a worker that hangs to the next.
pub struct Dialogue {
    /// The file to read, until it has been opened.
    file: Option<PathBuf>,
    reader: Reader<Box<dyn Read + Send>>,
    /// The whole script, unless it comes over a pipe. Its comments name a saved goal's hypotheses.
    text: Arc<[u8]>,
    timeout: Duration,
    clock: Clock,
    journal: Journal,
    settings: Settings,
    goals: usize,
    is_well_formed: bool,
}

/// A worker's part of a session.
pub struct Session<'a> {
    pub(super) script: Script,
    /// Whether `script` has run the commands that earlier workers did.
    has_caught_up: bool,
    prover: Prover,
    proofs: Proofs,
    watch: &'a Watch<Position>,
    pub(super) output: Output,
    pub(super) last_query: Option<(Problem, Evidence)>,
}

/// What is to be done after a command.
enum Next {
    Read,
    Check(Query),
    End,
}

impl Dialogue {
    pub fn new(file: Option<PathBuf>, timeout: Duration) -> Dialogue {
        let (text, journal, settings, goals) = Default::default();
        let (reader, clock) = (Reader::new(Box::new(Pipe(io::stdin())) as _), Clock::new(timeout));
        Dialogue {
            file,
            reader,
            text,
            timeout,
            clock,
            journal,
            settings,
            goals,
            is_well_formed: true,
        }
    }

    fn open(&mut self, path: &Path) -> Result<(), Box<Outcome>> {
        self.reader = Reader::new(if path.is_file() {
            let (text, clock) = script::read(path, self.timeout)?;
            (self.text, self.clock) = (text.into(), clock);
            Box::new(io::Cursor::new(self.text.clone()))
        } else {
            Box::new(Pipe(std::fs::File::open(path).map_err(script::unreadable)?))
        });
        Ok(())
    }
}

impl<'a> Session<'a> {
    pub fn new(arguments: &Arguments, watch: &'a Watch<Position>, output: Output) -> Self {
        let Arguments { options, effort, folders, .. } = arguments;
        let prover = Prover::new(options, *effort).explaining(options.json);
        let (script, has_caught_up, last_query) = Default::default();
        let proofs = Proofs::new(folders.clone(), options);
        Session { script, has_caught_up, prover, proofs, watch, output, last_query }
    }

    /// Goes on to the end of the script, unless this worker is given up. Returns whether the script
    /// was well-formed.
    pub fn run(&mut self, shared: &Mutex<Dialogue>) -> bool {
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let file = lock().file.take();
        if let Some(path) = file
            && let Err(outcome) = { lock().open(&path) }
        {
            if outcome.status == Status::Error {
                self.output.error(&format!(
                    "{}: {}",
                    path.display(),
                    outcome.message.unwrap_or_default()
                ));
                return false;
            }
            self.output.verdict((1, None), *outcome);
            return true;
        }
        while !self.watch.is_abandoned() {
            let mut dialogue = lock();
            if dialogue.clock.is_up_before_last(dialogue.goals) {
                self.output.verdict((dialogue.goals + 1, None), script::too_late());
                return dialogue.is_well_formed;
            }
            match self.step(&mut dialogue) {
                Next::Read => {}
                Next::End => return dialogue.is_well_formed,
                Next::Check(query) => {
                    let limit = dialogue.settings.timeout.map_or(dialogue.clock.limit(), Limit::of);
                    let (number, text) = (dialogue.goals, dialogue.text.clone());
                    dialogue.clock.settle();
                    drop(dialogue);
                    self.check(&query, number, limit, &text);
                }
            }
        }
        false
    }

    fn step(&mut self, dialogue: &mut Dialogue) -> Next {
        match dialogue.clock.spend(|| dialogue.reader.read()) {
            Ok(Some(command)) => self.execute(&command, dialogue),
            Ok(None) => Next::End,
            Err(error) => {
                self.output.error(&error.to_string());
                dialogue.is_well_formed = false;
                Next::End
            }
        }
    }

    fn execute(&mut self, command: &Sexp, dialogue: &mut Dialogue) -> Next {
        let Dialogue { reader, clock, journal, settings, goals, .. } = dialogue;
        let name = command.form().map_or("", |(name, _)| name);
        if !(self.has_caught_up || name == "exit" || Script::is_inquiry(name)) {
            // A failure stays in the script as a fault, as it did the first time.
            journal.replay(|earlier| drop(clock.spend(|| self.script.run(earlier).map(drop))));
            self.has_caught_up = true;
        }
        let (request, is_query) =
            (clock.spend(|| self.script.run(command)), Script::is_query(command));
        if !is_query && matches!(request, Ok(Request::Done) | Err(_)) {
            journal.record(command, reader.source(), &self.script);
        }
        match request {
            Ok(Request::Done) => {
                self.success(settings);
                if name == "reset" {
                    *settings = Settings::default();
                }
            }
            Ok(Request::Check(query)) => {
                *goals += 1;
                return Next::Check(query);
            }
            Ok(Request::Other(name, operands)) => {
                let answer = || self.answer(name, operands, settings, *goals);
                interrupt::with_timeout(Some(clock.longest()), answer);
            }
            Ok(Request::Exit) => {
                self.success(settings);
                return Next::End;
            }
            // The goals that depend on an interrupted command will say why they are unknown.
            Err(error) if error.stop.is_some() => {
                self.last_query = None;
                if is_query {
                    *goals += 1;
                    self.output.verdict((*goals, None), script::failure(&error));
                } else {
                    self.success(settings);
                }
            }
            Err(error) => {
                self.output.error(&error.to_string());
                (dialogue.is_well_formed, self.last_query) = (false, None);
            }
        }
        if is_query || matches!(name, "pop" | "reset" | "reset-assertions") {
            // Time and memory that ran out may be there again.
            self.watch.resume();
            clock.settle();
        }
        Next::Read
    }

    fn check(&mut self, query: &Query, number: usize, limit: Limit, text: &[u8]) {
        let (position, mut decided) = ((number, Some(query.place.line)), None);
        self.last_query = None;
        let outcome = self.watch.guard(position, limit, || {
            if let Some(fault) = self.script.fault() {
                return script::failure(fault);
            }
            let problem = match self.script.problem(query) {
                Ok(problem) => problem,
                Err(error) => return Outcome::unknown(error),
            };
            let search = || self.prover.decide(&problem);
            let (outcome, evidence) =
                self.proofs.decide((&mut self.script, text), &problem, search);
            decided = Some((problem, evidence));
            outcome
        });
        // Otherwise the supervisor has answered `unknown`, whatever was found after that.
        if let Some(outcome) = outcome {
            self.output.verdict(position, outcome);
            self.last_query = decided;
        }
    }
}
