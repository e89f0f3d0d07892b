//! Holds the reading of a script to `--timeout`.
//!
//! The goals of a file share the cost of reading it equally, so that the whole takes at most the
//! limit for each goal. Over a pipe, a goal pays for what was read since the last one.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use holm_logic::interrupt;
use memchr::memmem;

use crate::batch::Outcome;
use crate::batch::watch::{Limit, TIMED_OUT};

/// What reading may take however short the limit, if more goals than one may depend on it.
const LEAST: Duration = Duration::from_secs(1);

pub struct Clock {
    timeout: Duration,
    /// About how many goals there are, if the script is a file.
    goals: Option<u32>,
    spent: Duration,
}

impl Clock {
    /// The clock of a script that comes over a [`Pipe`].
    pub fn new(timeout: Duration) -> Clock {
        Clock { timeout, goals: None, spent: Duration::ZERO }
    }

    /// Learns the whole script. Its goals are only estimated, since no verdict rests on their number.
    pub fn survey(&mut self, text: &[u8]) {
        let count = |word| memmem::find_iter(text, word).count();
        let goals = count("check-sat") + count("(prove");
        self.goals = Some(goals.try_into().unwrap_or(u32::MAX).max(1));
    }

    pub fn has_several_goals(&self) -> bool {
        self.goals != Some(1)
    }

    fn left(&self) -> Duration {
        let all = self.goals.map_or(self.longest(), |goals| self.timeout.saturating_mul(goals));
        all.saturating_sub(self.spent)
    }

    /// What one command may take.
    pub fn longest(&self) -> Duration {
        self.timeout.max(LEAST)
    }

    /// Does a part of the reading.
    pub fn spend<T>(&mut self, read: impl FnOnce() -> T) -> T {
        let given = self.left().min(self.longest());
        interrupt::with_timeout(Some(given), || {
            let result = read();
            // The deadline has moved by as long as a pipe was waited for.
            let started = interrupt::deadline().and_then(|deadline| deadline.checked_sub(given));
            self.spent += started.as_ref().map_or(Duration::ZERO, Instant::elapsed);
            result
        })
    }

    /// Notes that what has been read from a pipe is no concern of the next goal.
    pub fn settle(&mut self) {
        if self.goals.is_none() {
            self.spent = Duration::ZERO;
        }
    }

    /// Whether time is up with one goal to come after `met` of them, so that reading on is no use.
    pub fn is_up_before_last(&self, met: usize) -> bool {
        self.left().is_zero() && self.goals.is_some_and(|goals| goals as usize == met + 1)
    }

    /// A goal's limit, less its share of the reading so far.
    pub fn limit(&self) -> Limit {
        Limit { spent: self.spent / self.goals.unwrap_or(1), ..Limit::of(self.timeout) }
    }
}

/// An input that costs no time to wait for.
pub struct Pipe<R>(pub R);

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::apart(None, || self.0.read(buffer))
    }
}

/// The verdict on a goal that there was no time to read.
pub fn too_late() -> Outcome {
    Outcome::unknown(format!("{TIMED_OUT} while reading (see --timeout)"))
}
