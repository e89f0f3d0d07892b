//! Learning from a conflict, and recording the resolutions that prove what is learned.

use std::cmp::Reverse;

use super::{ClauseId, Implication, Learned, Lit, Reason, Sat};
use crate::trace::{Step, StepId};

/// The theories, as conflict analysis sees them.
pub trait Explain {
    /// The clause by which `lit` was implied, and its proof.
    fn explain(&mut self, lit: Lit, implication: Implication) -> (Vec<Lit>, Step);
}

/// What analysis knows of a variable.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    None,
    /// In the clause being learned, or resolved away.
    Seen,
    /// Follows from the clause's other literals.
    Redundant,
    Needed,
}

/// A clause to add after backtracking to `level`, where it implies its first literal.
pub struct Lesson {
    pub level: usize,
    lits: Vec<Lit>,
    step: StepId,
}

/// The true literals that one analysis has met.
#[derive(Default)]
struct Met {
    marked: Vec<Lit>,
    resolved: Vec<(Lit, ClauseId)>,
    fixed: Vec<Lit>,
}

const MINIMISE_DEPTH: usize = 100;
/// Clauses that span no more levels than this are never forgotten.
const KEPT_GLUE: u32 = 2;

impl Sat {
    fn level_of(&self, lit: Lit) -> u32 {
        self.assignments[lit.var().index()].level
    }

    fn mark(&mut self, lit: Lit, mark: Mark, met: &mut Met) {
        self.marks[lit.var().index()] = mark;
        met.marked.push(lit);
    }

    /// The clause by which a theory implies `lit`.
    pub fn explanation(
        &mut self,
        lit: Lit,
        implication: Implication,
        theories: &mut impl Explain,
    ) -> ClauseId {
        let (lits, step) = theories.explain(lit, implication);
        let step = self.trace.push(step);
        self.store(&lits, step)
    }

    fn reason(&mut self, lit: Lit, theories: &mut impl Explain) -> ClauseId {
        match self.assignments[lit.var().index()].reason {
            Reason::Clause(clause) => clause,
            Reason::Theory(implication) => {
                let clause = self.explanation(lit, implication, theories);
                self.assignments[lit.var().index()].reason = Reason::Clause(clause);
                clause
            }
            Reason::Decision => unreachable!("a decision is the last literal of its level"),
        }
    }

    /// Resolve the conflict down to one literal of its highest level.
    /// There is nothing to learn if it rests on no decision.
    pub fn analyse(&mut self, conflict: ClauseId, theories: &mut impl Explain) -> Option<Lesson> {
        let last = self.lits(conflict).iter().copied().max_by_key(|&lit| self.position(lit))?;
        let level = self.level_of(last);
        if level == 0 {
            return None;
        }
        self.conflicts += 1;
        let mut met = Met::default();
        let mut lits = vec![last];
        let (mut clause, mut position, mut open) = (conflict, self.position(last) as usize, 0);
        lits[0] = loop {
            self.clauses.set_last_used(clause, self.conflicts);
            for index in 0..self.lits(clause).len() {
                let lit = self.lits(clause)[index];
                if self.marks[lit.var().index()] != Mark::None {
                    continue;
                }
                self.mark(!lit, Mark::Seen, &mut met);
                if self.level_of(lit) == 0 {
                    met.fixed.push(!lit);
                    continue;
                }
                self.order.bump(lit.var());
                if self.level_of(lit) == level { open += 1 } else { lits.push(lit) }
            }
            while self.marks[self.trail[position].var().index()] == Mark::None {
                position -= 1;
            }
            let pivot = self.trail[position];
            open -= 1;
            if open == 0 {
                break !pivot;
            }
            position -= 1;
            clause = self.reason(pivot, theories);
            met.resolved.push((pivot, clause));
        };
        self.minimise(&mut lits, &mut met);
        self.steps += 20 + 2 * met.marked.len() as u64;
        for lit in &met.marked {
            self.marks[lit.var().index()] = Mark::None;
        }
        self.order.decay();
        lits[1..].sort_unstable_by_key(|&lit| Reverse(self.position(lit)));
        let level = lits.get(1).map_or(0, |&lit| self.level_of(lit) as usize);
        let step = Step::Resolution {
            start: self.clauses.step(conflict),
            chain: met.resolved.iter().map(|&(lit, by)| (lit, self.clauses.step(by))).collect(),
            fixed: met.fixed.into(),
        };
        Some(Lesson { level, lits, step: self.trace.push(step) })
    }

    /// Drop the literals that follow from the others, and note the resolutions that do it.
    fn minimise(&mut self, lits: &mut Vec<Lit>, met: &mut Met) {
        let asserted = lits[0];
        let mut dropped = Vec::new();
        lits.retain(|&lit| {
            let redundant = lit != asserted && self.follows(!lit, 0, met);
            dropped.extend(redundant.then_some(!lit));
            !redundant
        });
        let first = met.resolved.len();
        while let Some(lit) = dropped.pop() {
            let Reason::Clause(clause) = self.assignments[lit.var().index()].reason else {
                unreachable!("only literals that a clause implies are dropped")
            };
            met.resolved.push((lit, clause));
            for index in 0..self.lits(clause).len() {
                let cause = !self.lits(clause)[index];
                if self.marks[cause.var().index()] != Mark::Seen {
                    self.mark(cause, Mark::Seen, met);
                    if self.level_of(cause) == 0 {
                        met.fixed.push(cause)
                    } else {
                        dropped.push(cause)
                    }
                }
            }
        }
        met.resolved[first..].sort_unstable_by_key(|&(lit, _)| Reverse(self.position(lit)));
    }

    /// Whether a true literal follows by clauses from the literals seen.
    fn follows(&mut self, lit: Lit, depth: usize, met: &mut Met) -> bool {
        let Reason::Clause(clause) = self.assignments[lit.var().index()].reason else {
            return false;
        };
        depth < MINIMISE_DEPTH
            && (0..self.lits(clause).len()).all(|index| {
                let cause = !self.lits(clause)[index];
                match self.marks[cause.var().index()] {
                    _ if cause == !lit || self.level_of(cause) == 0 => true,
                    Mark::Seen | Mark::Redundant => true,
                    Mark::Needed => false,
                    Mark::None => {
                        let follows = self.follows(cause, depth + 1, met);
                        self.mark(cause, if follows { Mark::Redundant } else { Mark::Needed }, met);
                        follows
                    }
                }
            })
    }

    /// Add a learned clause, once the search is back at its level.
    pub fn learn(&mut self, lesson: &Lesson) {
        let clause = self.store(&lesson.lits, lesson.step);
        self.clauses.set_last_used(clause, self.conflicts);
        self.watch(clause);
        let levels = lesson.lits[1..].chunk_by(|&a, &b| self.level_of(a) == self.level_of(b));
        let glue = 1 + levels.count() as u32;
        if glue > KEPT_GLUE {
            self.learned.push(Learned { clause, glue });
        }
        self.assign(lesson.lits[0], Reason::Clause(clause));
        if self.learned.len() > self.learned_limit {
            self.forget();
        }
    }

    /// The step that resolves away all literals of `clause` but `kept`. They are false for good.
    pub fn reduce(&mut self, clause: ClauseId, kept: Option<Lit>) -> StepId {
        let others = self.lits(clause).iter().filter(|&&lit| Some(lit) != kept);
        let fixed = others.map(|&lit| !lit).collect();
        let start = self.clauses.step(clause);
        self.trace.push(Step::Resolution { start, chain: Box::default(), fixed })
    }

    /// The step that proves a literal which is true for good.
    pub fn unit_step(&mut self, lit: Lit, theories: &mut impl Explain) -> StepId {
        let clause = self.reason(lit, theories);
        self.reduce(clause, Some(lit))
    }
}
