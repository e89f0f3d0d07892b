//! Reads the goals of an SMT-LIB file or a Why3 task, for `prove`, `verify`, `open` and `export`.

mod clock;

use std::path::Path;
use std::time::Duration;

use holm_formats::sexp::Reader;
use holm_formats::smtlib::{Query, Request, Script};
use holm_formats::{Error, why3};
use holm_logic::interrupt::Stop;

use crate::batch::Outcome;
pub use clock::{Clock, Pipe, too_late};

/// Whether this file is a task of Why3's, and so no script as it stands.
pub fn is_task(path: &Path) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(why3::EXTENSION))
}

/// The script that a file holds or stands for, and its clock. Or else the verdict on the file.
pub fn read(path: &Path, timeout: Duration) -> Result<(Vec<u8>, Clock), Box<Outcome>> {
    let mut clock = Clock::new(timeout);
    // A pipe may take its time.
    let load = || crate::batch::read(path).map_err(unreadable);
    let mut text = if path.is_file() { clock.spend(load) } else { load() }?;
    if is_task(path) {
        let task = str::from_utf8(&text).map_err(unreadable)?;
        text = clock.spend(|| why3::translate(task)).map_err(|error| failure(&error))?.into_bytes();
    }
    clock.survey(&text);
    Ok((text, clock))
}

pub fn unreadable(cause: impl std::fmt::Display) -> Box<Outcome> {
    Outcome::error(format!("cannot read: {cause}")).into()
}

/// The verdict on what depends on a command that failed, or that was interrupted.
pub fn failure(error: &Error) -> Outcome {
    let outcome = match error.stop {
        Some(Stop::Timeout) => too_late(),
        Some(_) => Outcome::unknown(error),
        None => Outcome::error(error),
    };
    Outcome { line: Some(error.place.line), ..outcome }
}

pub struct Goal {
    /// From 1.
    pub number: usize,
    /// The query, or the verdict if it could not be read.
    pub query: Result<Query, Box<Outcome>>,
}

/// The goals of a script. After each, `script` is in the state that it speaks of.
pub struct Goals<'t> {
    reader: Reader<&'t [u8]>,
    pub script: Script,
    pub clock: Clock,
    met: usize,
    is_over: bool,
    /// The faults that no goal so far depends on.
    pub faults: Vec<Error>,
    /// Whether the last of those is in force, so that a goal would depend on it.
    is_pending: bool,
    /// What made it impossible to read on.
    pub broken: Option<Error>,
}

impl<'t> Goals<'t> {
    pub fn new(text: &'t [u8], clock: Clock) -> Self {
        let (script, met, is_over, faults, is_pending, broken) = Default::default();
        Goals { reader: Reader::new(text), script, clock, met, is_over, faults, is_pending, broken }
    }

    /// Whether it is plain that the last goal given is all that is left to report.
    pub fn is_spent(&self) -> bool {
        self.reader.is_spent() && self.faults.is_empty()
    }

    /// Runs one command, and returns its query if it is one.
    fn step(&mut self) -> Option<Result<Query, Box<Outcome>>> {
        if self.clock.is_up_before_last(self.met) {
            self.is_over = true;
            return Some(Err(too_late().into()));
        }
        let was_sound = self.script.fault().is_none();
        let done = self.clock.spend(|| {
            let Some(command) = self.reader.read()? else { return Ok(None) };
            let query = match self.script.run(&command) {
                Ok(Request::Exit) => return Ok(None),
                Ok(Request::Check(query)) => Ok(Some(query)),
                other => other.map(|_| None),
            };
            Ok(Some((Script::is_query(&command), query)))
        });
        let Ok(Some((is_query, query))) = done else {
            (self.is_over, self.broken) = (true, done.err());
            return None;
        };
        let fault = self.script.fault();
        self.is_pending &= fault == self.faults.last();
        match (query, fault) {
            (_, Some(fault)) if is_query => {
                self.faults.pop_if(|_| std::mem::take(&mut self.is_pending));
                Some(Err(failure(fault).into()))
            }
            (Err(error), _) if is_query => Some(Err(failure(&error).into())),
            (Err(error), _) => {
                if was_sound && error.stop.is_none() {
                    self.faults.push(error);
                    self.is_pending = true;
                }
                None
            }
            (Ok(query), _) => query.map(Ok),
        }
    }
}

impl Iterator for Goals<'_> {
    type Item = Goal;

    fn next(&mut self) -> Option<Goal> {
        while !self.is_over {
            if let Some(query) = self.step() {
                self.met += 1;
                return Some(Goal { number: self.met, query });
            }
        }
        None
    }
}
