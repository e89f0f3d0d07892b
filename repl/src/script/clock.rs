//! Holds the reading of a script to `--timeout`.
//!
//! No command may take longer than a goal may. In a file, the goals also share the cost of reading
//! equally, so that the whole takes at most the limit for each goal.

use std::time::{Duration, Instant};

use holm_logic::interrupt;
use memchr::memmem;

use crate::batch::Outcome;
use crate::batch::watch::{Limit, TIMED_OUT};

/// What one command may take however short the limit, since later goals may all depend on it.
const LEAST: Duration = Duration::from_secs(1);

pub struct Clock {
    timeout: Duration,
    /// About how many goals there are, if the script is a file.
    goals: Option<u32>,
    spent: Duration,
}

impl Clock {
    /// The clock of a script that comes over a pipe, for as long as its writer likes.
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
        self.goals.map_or(Duration::MAX, |goals| {
            self.timeout.saturating_mul(goals).saturating_sub(self.spent)
        })
    }

    /// Does a part of the reading.
    pub fn spend<T>(&mut self, read: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = interrupt::with_timeout(Some(self.left().min(self.timeout.max(LEAST))), read);
        self.spent += started.elapsed();
        result
    }

    /// Whether time is up with one goal to come after `met` of them, so that reading on is no use.
    pub fn is_up_before_last(&self, met: usize) -> bool {
        self.left().is_zero() && self.goals.is_some_and(|goals| goals as usize == met + 1)
    }

    /// A goal's limit, less its share of the reading so far.
    pub fn limit(&self) -> Limit {
        Limit::Resumed(self.timeout, self.goals.map_or(Duration::ZERO, |goals| self.spent / goals))
    }
}

/// The verdict on a goal that there was no time to read.
pub fn too_late() -> Outcome {
    Outcome::unknown(format!("{TIMED_OUT} while reading (see --timeout)"))
}
