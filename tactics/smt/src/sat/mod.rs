//! The propositional core: an assignment, watched clauses and conflict analysis.
//!
//! Clauses may be added at any level. A clause that implies a literal does so at the current
//! level, even if it could have done so earlier, so whoever needs it again after backtracking
//! calls [`Sat::revisit`].

mod analysis;
mod clauses;
mod literal;
mod order;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub use analysis::Explain;
pub use clauses::ClauseId;
pub use literal::{Lit, Var};

use crate::egraph::NodeId;
use crate::trace::{Step, StepId, Trace};
use analysis::Mark;
use clauses::Clauses;
use order::Order;

/// Why a literal is true.
#[derive(Clone, Copy)]
pub enum Reason {
    Decision,
    Clause(ClauseId),
    /// A theory implied it, and will say how if asked.
    Theory(Implication),
}

/// What a theory needs in order to explain a literal that it implied.
#[derive(Clone, Copy)]
pub enum Implication {
    /// The node is in the class of `true` or of `false`.
    Value(NodeId),
    Arithmetic,
}

#[derive(Clone, Copy)]
struct Assignment {
    level: u32,
    position: u32,
    reason: Reason,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: ClauseId,
    /// Another literal of the clause: while it is true, the clause need not be looked at.
    blocker: Lit,
    binary: bool,
}

/// A learned clause that may be forgotten.
struct Learned {
    clause: ClauseId,
    glue: u32,
}

pub struct Sat {
    pub trace: Trace,
    pub order: Order,
    /// A clause whose literals are all false.
    pub conflict: Option<ClauseId>,
    pub conflicts: u32,
    /// Work done, in the units of the step budget.
    pub steps: u64,
    clauses: Clauses,
    values: Vec<Option<bool>>,
    assignments: Vec<Assignment>,
    phases: Vec<Option<bool>>,
    watches: Vec<Vec<Watch>>,
    trail: Vec<Lit>,
    level_starts: Vec<usize>,
    propagated: usize,
    learned: Vec<Learned>,
    learned_limit: usize,
    marks: Vec<Mark>,
}

impl Sat {
    pub fn new() -> Sat {
        Sat {
            trace: Trace::default(),
            order: Order::new(),
            conflict: None,
            conflicts: 0,
            steps: 0,
            clauses: Clauses::default(),
            values: Vec::new(),
            assignments: Vec::new(),
            phases: Vec::new(),
            watches: Vec::new(),
            trail: Vec::new(),
            level_starts: Vec::new(),
            propagated: 0,
            learned: Vec::new(),
            learned_limit: 2000,
            marks: Vec::new(),
        }
    }

    pub fn new_var(&mut self) -> Var {
        let var = Var(self.assignments.len() as u32);
        self.values.extend([None, None]);
        self.watches.extend([Vec::new(), Vec::new()]);
        self.assignments.push(Assignment { level: 0, position: 0, reason: Reason::Decision });
        self.phases.push(None);
        self.marks.push(Mark::None);
        self.order.add_var();
        var
    }

    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    pub fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) == Some(true)
    }

    /// Whether the literal is true for good, whatever is decided.
    pub fn is_fixed(&self, lit: Lit) -> bool {
        self.is_true(lit) && self.assignments[lit.var().index()].level == 0
    }

    /// The place on the trail of an assigned literal.
    pub fn position(&self, lit: Lit) -> u32 {
        self.assignments[lit.var().index()].position
    }

    /// The value that the variable last had.
    pub fn phase(&self, var: Var) -> Option<bool> {
        self.phases[var.index()]
    }

    pub fn set_phase(&mut self, lit: Lit) {
        self.phases[lit.var().index()] = Some(lit.is_positive());
    }

    pub fn level(&self) -> usize {
        self.level_starts.len()
    }

    pub fn trail(&self) -> &[Lit] {
        &self.trail
    }

    pub fn lits(&self, clause: ClauseId) -> &[Lit] {
        self.clauses.lits(clause)
    }

    /// Keep a clause without watching it.
    pub fn store(&mut self, lits: &[Lit], step: StepId) -> ClauseId {
        self.clauses.add(lits, step)
    }

    /// Add the clause that `step` proves, less the literals that are false for good.
    /// It implies nothing until it is revisited or one of its literals changes.
    pub fn add(&mut self, lits: &[Lit], step: Step) -> ClauseId {
        let mut step = self.trace.push(step);
        let (fixed, mut open): (SmallVec<[Lit; 8]>, SmallVec<[Lit; 8]>) =
            lits.iter().copied().partition(|&lit| self.is_fixed(!lit));
        if !fixed.is_empty() {
            let fixed = fixed.iter().map(|&lit| !lit).collect();
            step = self.trace.push(Step::Resolution { start: step, chain: Box::default(), fixed });
        }
        // Best to watch are literals that are not false, and then those that became false last.
        open.sort_unstable_by_key(|&lit| match self.value(lit) {
            Some(false) => (u32::MAX - self.position(lit), lit),
            _ => (0, lit),
        });
        open.dedup();
        let clause = self.store(&open, step);
        self.watch(clause);
        clause
    }

    fn watch(&mut self, clause: ClauseId) {
        if let [first, second, rest @ ..] = self.clauses.lits(clause) {
            let binary = rest.is_empty();
            self.watches[first.index()].push(Watch { clause, blocker: *second, binary });
            self.watches[second.index()].push(Watch { clause, blocker: *first, binary });
        }
    }

    /// Draw the consequence of a clause that has at most one literal that is not false.
    pub fn revisit(&mut self, clause: ClauseId) {
        let mut open = self.lits(clause).iter().filter(|&&lit| self.value(lit) != Some(false));
        match (open.next(), open.next()) {
            (None, _) => self.conflict = self.conflict.or(Some(clause)),
            (Some(&lit), None) if self.value(lit).is_none() => {
                self.assign(lit, Reason::Clause(clause));
            }
            _ => {}
        }
    }

    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        let (level, position) = (self.level() as u32, self.trail.len() as u32);
        self.assignments[lit.var().index()] = Assignment { level, position, reason };
        self.trail.push(lit);
    }

    pub fn decide(&mut self, lit: Lit) {
        self.level_starts.push(self.trail.len());
        self.assign(lit, Reason::Decision);
    }

    pub fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.level_starts.get(level) else { return };
        for lit in self.trail.drain(start..) {
            self.values[lit.index()] = None;
            self.values[(!lit).index()] = None;
            self.phases[lit.var().index()] = Some(lit.is_positive());
            self.order.insert(lit.var());
        }
        self.level_starts.truncate(level);
        self.propagated = self.propagated.min(start);
    }

    /// Unit propagation, up to a fixpoint or a conflict.
    pub fn propagate(&mut self) {
        while self.conflict.is_none() && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
            self.steps += 1 + watches.len() as u64 / 8;
            watches.retain_mut(|watch| {
                self.is_true(watch.blocker)
                    || self.conflict.is_some()
                    || self.visit(watch, falsified)
            });
            self.watches[falsified.index()] = watches;
        }
    }

    /// Look at a clause whose watched literal became false. Returns whether the watch stays.
    #[inline]
    fn visit(&mut self, watch: &mut Watch, falsified: Lit) -> bool {
        if !watch.binary {
            let lits = self.clauses.lits_mut(watch.clause);
            let other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
            watch.blocker = other;
            if self.values[other.index()] == Some(true) {
                return true;
            }
            let spare = lits[2..].iter().position(|lit| self.values[lit.index()] != Some(false));
            if let Some(offset) = spare {
                let next = std::mem::replace(&mut lits[offset + 2], falsified);
                (lits[0], lits[1]) = (other, next);
                self.watches[next.index()].push(*watch);
                return false;
            }
        }
        match self.value(watch.blocker) {
            None => self.assign(watch.blocker, Reason::Clause(watch.clause)),
            _ => self.conflict = Some(watch.clause),
        }
        true
    }

    /// Stop watching the half of the learned clauses that has been of least use lately.
    fn forget(&mut self) {
        let (clauses, now) = (&self.clauses, self.conflicts);
        self.learned.sort_by_key(|learned| {
            let age = now - clauses.last_used(learned.clause);
            u64::from(age + 50) * u64::from(learned.glue)
        });
        let kept = self.learned.len() / 2;
        let forgotten: FxHashSet<_> = self.learned.drain(kept..).map(|l| l.clause).collect();
        for watches in &mut self.watches {
            watches.retain(|watch| watch.binary || !forgotten.contains(&watch.clause));
        }
        self.learned_limit += 300;
    }
}
