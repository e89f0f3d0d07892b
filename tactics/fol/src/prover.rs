//! Runs the strategies in turns.

use holm_logic::{Result, Term, Thm};

use crate::Problem;
use crate::replay::replay;
use crate::search::{Progress, Search};
use crate::strategy::STRATEGIES;

/// The steps of one turn.
const TURN: u64 = 40_000;

/// The prover's answer.
pub enum Outcome {
    /// `false` follows from the hypotheses of this theorem.
    Refuted(Thm),
    /// Nothing more follows by its means.
    Saturated,
    /// Its steps ran out.
    Budget,
}

/// A search that can be taken up again.
pub struct Prover<'a> {
    problem: &'a Problem,
    /// Each strategy's search while it lasts.
    searches: Vec<Option<Search>>,
    turns: usize,
    is_saturated: bool,
}

impl<'a> Prover<'a> {
    /// A prover that has made no step yet.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, searches: Vec::new(), turns: 0, is_saturated: false }
    }

    /// Whether nothing more follows from the clauses.
    pub fn is_saturated(&self) -> bool {
        self.is_saturated
    }

    /// Whether more steps could find anything.
    pub fn is_open(&self) -> bool {
        !self.is_saturated
            && (self.turns < STRATEGIES.len() || self.searches.iter().any(Option::is_some))
    }

    /// Searches for about `steps` more.
    pub fn run(&mut self, mut steps: u64) -> Result<Outcome> {
        while steps > 0 && self.is_open() {
            let number = self.turns % STRATEGIES.len();
            self.turns += 1;
            if number == self.searches.len() {
                self.searches.push(Some(STRATEGIES[number].start(self.problem)));
            }
            let Some(search) = &mut self.searches[number] else { continue };
            let before = search.steps();
            let progress = search.run(before + TURN)?;
            steps = steps.saturating_sub(search.steps() - before);
            match progress {
                Progress::Refuted(empty) => {
                    return replay(self.problem, search, empty).map(Outcome::Refuted);
                }
                Progress::Paused => {}
                Progress::Saturated if number == 0 => self.is_saturated = true,
                Progress::Saturated | Progress::Full => self.searches[number] = None,
            }
        }
        Ok(if self.is_saturated { Outcome::Saturated } else { Outcome::Budget })
    }
}

/// Tries to derive `false` from `assertions`, of which the last `goals` guide the search.
pub fn refute(assertions: &[Term], goals: usize, steps: u64) -> Result<Outcome> {
    Prover::new(&Problem::new(assertions, goals)?).run(steps)
}
