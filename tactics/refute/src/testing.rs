//! Looking for values that make some claims true.
//!
//! Narrowing evaluates the claims on inputs with holes, and fills only the hole that the result
//! waits for. One failure so rules out every input that shares the part that was looked at.

use std::rc::Rc;

use holm_logic::prelude::*;

use crate::evaluate::{Hole, Machine, Node, Sort, Value};
use crate::generate::Chance;

/// The steps that one test may take.
const LEAST_FUEL: u64 = 5_000;
const MOST_FUEL: u64 = 500_000;
/// The steps of each method in the first round. They grow by a quarter in each round after.
const FIRST_ROUND: u64 = 2_000;
/// The tests that each start of a shuffled search has steps for.
const DESCENT: u64 = 60;
const SHRINKING_STEPS: u64 = 300_000;
/// The most parts that a value may have for it to be shrunk.
const LARGEST_SHRUNK: usize = 200;

/// Claims that share no unknown and no type variable with any others.
pub struct Part {
    pub claims: Vec<Term>,
    /// Their conjunction.
    pub node: Rc<Node>,
    pub unknowns: Vec<Term>,
    pub types: Vec<Type>,
    pub progress: Progress,
}

/// How far the tests have got, so that they can go on later.
#[derive(Default)]
pub struct Progress {
    round: usize,
    /// The inputs that cost less than this have all been tried.
    allowance: usize,
    /// The steps that are saved for the next allowance, and how many it is thought to need.
    saved: u64,
    needed: u64,
    pub chance: Chance,
    /// The most steps that a test with a known outcome has taken.
    longest: u64,
    /// Whether claims that have no unknown have been evaluated.
    pub is_tried: bool,
    /// Inputs on which the claims could not be evaluated.
    pub doubtful: Vec<(usize, Vec<Value>)>,
}

pub struct Tester<'a> {
    machine: &'a mut Machine,
    part: &'a mut Part,
    /// The type of each hole, and the unknown that it is in.
    holes: Vec<(Type, usize)>,
    /// If the choices are shuffled, how far numbers go.
    radius: Option<usize>,
    until: u64,
}

/// `value` with `filling` in a hole, if it has that hole.
fn filled(value: &Value, hole: Hole, filling: &Value) -> Option<Value> {
    if value.hole() == Some(hole) {
        return Some(filling.clone());
    }
    let mut parts = value.parts().iter().enumerate();
    let (place, new) =
        parts.find_map(|(place, part)| Some((place, filled(part, hole, filling)?)))?;
    let parts = value.parts().iter().enumerate();
    Some(value.with_parts(
        parts.map(|(own, part)| if own == place { &new } else { part }.clone()).collect(),
    ))
}

fn share(round: usize) -> u64 {
    (0..round.min(99) / 3).fold(FIRST_ROUND, |share, _| share + share / 4)
}

impl<'a> Tester<'a> {
    pub fn new(machine: &'a mut Machine, part: &'a mut Part) -> Self {
        Tester { machine, part, holes: Vec::new(), radius: None, until: 0 }
    }

    fn outcome(&mut self) -> Value {
        // Inputs on which a function runs away must not take all the steps from the others.
        let (before, progress) = (self.machine.steps, &mut self.part.progress);
        let fuel = (4 * progress.longest).max(share(progress.round) / 16).max(LEAST_FUEL);
        let outcome = self.machine.run(&self.part.node, fuel.min(MOST_FUEL));
        if matches!(outcome, Value::Bool(_)) && !self.machine.has_run_away {
            progress.longest = progress.longest.max(self.machine.steps - before).min(MOST_FUEL);
        }
        self.machine.steps += 10;
        outcome
    }

    /// Tests until the machine has taken `until` steps. If it succeeds, the machine has the values.
    pub fn test(&mut self, until: u64) -> Result<bool> {
        while self.machine.steps < until {
            let round = self.part.progress.round;
            self.until = until.min(self.machine.steps + share(round));
            self.part.progress.round += 1;
            let is_found = match round % 3 {
                0 => self.exhaust()?,
                1 => self.sample()?,
                _ => self.wander()?,
            };
            if is_found {
                self.complete();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives the smallest values to all that the claims do not depend on.
    fn complete(&mut self) {
        for unknown in &self.part.unknowns {
            let value = self.machine.completed(&self.machine.get(unknown), unknown.ty());
            self.machine.set(unknown, value);
        }
    }

    fn resize(&mut self, size: usize) {
        self.part.types.iter().for_each(|ty| self.machine.set_size(ty, size));
    }

    fn start(&mut self, size: usize) {
        self.resize(size);
        self.machine.steps += self.part.unknowns.len() as u64;
        self.holes.clear();
        for (number, unknown) in self.part.unknowns.iter().enumerate() {
            self.holes.push((unknown.ty().clone(), number));
            self.machine.set(unknown, Value::Unknown(Some(number as Hole)));
        }
    }

    /// Tries all small inputs, the smaller first. An unfinished size must be started again, so
    /// steps are saved up until they are likely to be enough.
    fn exhaust(&mut self) -> Result<bool> {
        self.radius = None;
        self.part.progress.saved += 2 * (self.until - self.machine.steps);
        while self.part.progress.saved > self.part.progress.needed {
            let (before, Progress { allowance, saved, .. }) =
                (self.machine.steps, &self.part.progress);
            let (allowance, saved) = (*allowance, *saved);
            self.until = before + saved;
            let largest = if self.part.types.is_empty() { 1 } else { (allowance + 1).min(3) };
            for size in 1..=largest {
                self.start(size);
                if self.narrow(allowance)? {
                    return Ok(true);
                }
            }
            let (spent, progress) = (self.machine.steps - before, &mut self.part.progress);
            progress.allowance += usize::from(spent < saved && allowance < 200);
            (progress.saved, progress.needed) =
                (saved.saturating_sub(spent), spent * if spent < saved { 6 } else { 2 });
        }
        Ok(false)
    }

    /// Narrows with shuffled choices, and starts again now and then.
    fn wander(&mut self) -> Result<bool> {
        // An attempt must have time for the many tests on the way to one whole input.
        let (end, least) = (self.until, FIRST_ROUND.max(DESCENT * self.part.progress.longest));
        while self.machine.steps < end {
            let chance = &mut self.part.progress.chance;
            let allowance = [6, 9, 12, 20, 30, 50, 300][chance.below(7)];
            let (size, share) =
                (2 + chance.below(3), (end - self.machine.steps) >> chance.below(4));
            (self.radius, self.until) =
                (Some(2 + chance.below(6)), self.machine.steps + share.max(least));
            self.start(size);
            if self.narrow(allowance)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn narrow(&mut self, allowance: usize) -> Result<bool> {
        interrupt::check()?;
        let outcome = self.outcome();
        let Some(hole) = outcome.hole().filter(|_| !self.machine.has_run_away) else {
            return Ok(self.accepts(&outcome));
        };
        let (ty, owner) = self.holes[hole as usize].clone();
        let (unknown, count) = (self.part.unknowns[owner].clone(), self.holes.len());
        let before = self.machine.get(&unknown);
        let mut layers = self.machine.layers(&ty, self.radius.unwrap_or(allowance));
        if self.radius.is_some() {
            self.add_compared(hole, &ty, &mut layers);
            self.part.progress.chance.shuffle(&mut layers);
            if !matches!(*self.machine.sort(&ty), Sort::Data(_) | Sort::Function(..)) {
                layers.iter_mut().for_each(|(_, cost)| *cost = 0);
            }
        }
        for (layer, cost) in layers {
            if cost > allowance || self.machine.steps >= self.until {
                continue;
            }
            self.holes.truncate(count);
            self.holes
                .extend(self.machine.part_types(&layer, &ty).into_iter().map(|ty| (ty, owner)));
            let parts = (count..self.holes.len()).map(|new| Value::Unknown(Some(new as Hole)));
            let Some(after) = filled(&before, hole, &layer.with_parts(parts.collect())) else {
                break;
            };
            self.machine.steps += count as u64 / 2;
            self.machine.set(&unknown, after);
            if self.narrow(allowance - cost)? {
                return Ok(true);
            }
        }
        self.machine.set(&unknown, before);
        Ok(false)
    }

    /// Adds the numbers that the last test compared with what is in `hole`.
    fn add_compared(&mut self, hole: Hole, ty: &Type, layers: &mut Vec<(Value, usize)>) {
        for (_, number) in
            std::mem::take(&mut self.machine.compared).into_iter().filter(|own| own.0 == hole)
        {
            let value = Value::Int(number);
            if self.machine.fits(&value, ty)
                && !layers.iter().any(|(own, _)| own.is_identical(&value))
            {
                layers.push((value, 0));
            }
        }
    }

    fn sample(&mut self) -> Result<bool> {
        let scale = (3 + self.part.progress.round / 4).min(14);
        let turn = self.part.progress.round / 3;
        self.resize(2 + turn % 3);
        // Some claims hold whenever all types are equally large.
        if self.part.types.len() > 1 && turn % 2 == 1 {
            for ty in &self.part.types {
                self.machine.set_size(ty, 1 + self.part.progress.chance.below(3));
            }
        }
        while self.machine.steps < self.until {
            interrupt::check()?;
            let chance = &mut self.part.progress.chance;
            let radius = 1 + chance.below(scale);
            for unknown in &self.part.unknowns {
                let bound = 1 + chance.below(scale + 1);
                let size = chance.below(bound + 2);
                let value = self.machine.sample(unknown.ty(), size, radius, chance);
                self.machine.set(unknown, value);
            }
            let outcome = self.outcome();
            if self.accepts(&outcome) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn accepts(&mut self, outcome: &Value) -> bool {
        if matches!(outcome, Value::Unknown(_)) && self.part.progress.doubtful.len() < 3 {
            let size = self.part.types.first().map_or(1, |ty| self.machine.size(ty));
            let value =
                |unknown: &Term| self.machine.completed(&self.machine.get(unknown), unknown.ty());
            let values = self.part.unknowns.iter().map(value).collect();
            self.part.progress.doubtful.push((size, values));
        }
        outcome.is(true)
    }

    /// Replaces the machine's values, which make the claims true, by simpler ones that do.
    pub fn simplify(&mut self) {
        if self.part.progress.round == 0 {
            // The prover's numbers may be large, and so tied together that none can shrink alone.
            let values: Vec<_> =
                self.part.unknowns.iter().map(|own| self.machine.get(own)).collect();
            let sizes: Vec<_> = self.part.types.iter().map(|ty| self.machine.size(ty)).collect();
            if !self.test(self.machine.steps + SHRINKING_STEPS / 4).unwrap_or(false) {
                self.part
                    .unknowns
                    .iter()
                    .zip(values)
                    .for_each(|(own, value)| self.machine.set(own, value));
                self.part
                    .types
                    .iter()
                    .zip(sizes)
                    .for_each(|(ty, size)| self.machine.set_size(ty, size));
            }
        }
        self.part.progress.longest = MOST_FUEL;
        self.shrink();
    }

    fn shrink(&mut self) {
        let (until, mut has_changed) = (self.machine.steps + SHRINKING_STEPS, true);
        while std::mem::take(&mut has_changed) {
            for unknown in self.part.unknowns.clone() {
                let mut best = self.machine.get(&unknown);
                if best.size() > LARGEST_SHRUNK || self.machine.steps > until {
                    continue;
                }
                for simpler in self.machine.simpler(&best, unknown.ty()) {
                    self.machine.set(&unknown, simpler.clone());
                    if self.machine.steps <= until && self.outcome().is(true) {
                        (best, has_changed) = (simpler, true);
                        break;
                    }
                }
                self.machine.set(&unknown, best);
            }
        }
    }
}
