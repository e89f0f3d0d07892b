//! The given-clause loop of one strategy. It knows no kernel, and notes where each clause is from.

mod active;
mod index;
mod infer;
mod order;
mod simplify;
mod unify;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use holm_logic::{Result, Set, interrupt};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::bank::{Bank, Id, Literal};
use crate::strategy::Strategy;
use active::Active;
pub use order::Order;
pub use unify::Subsumption;
use unify::{Matcher, Unifier};

/// A derived clause may be this much larger than the largest input. Others are dropped.
const GROWTH_LIMIT: u32 = 400;
/// A strategy stops with this many clauses, which take about 100 MB.
const CLAUSE_LIMIT: usize = 700_000;

pub type ClauseId = u32;
pub type Literals = SmallVec<[Literal; 8]>;

/// One side of a literal of a clause.
#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub clause: ClauseId,
    pub literal: u32,
    pub flipped: bool,
}

#[derive(Clone, Copy)]
pub enum Inference {
    /// The equation `from` replaces the subterm `at` of `into`, wherever it is in that clause.
    Superposition { from: Side, into: Side, at: Id },
    /// The sides of a negative literal are unified.
    Resolution(Side),
    /// A side of each of two positive literals is unified.
    Factoring(Side, Side),
}

#[derive(Clone)]
pub enum Origin {
    Input(usize),
    Inferred(Inference),
    /// A clause in normal form, with each rule that was used and the term that it matched.
    Rewritten(ClauseId, Box<[(Side, Id)]>),
    /// A clause without the literal that a second one cuts from it.
    Cut(ClauseId, ClauseId),
}

pub struct Clause {
    /// Largest first.
    pub literals: Box<[Literal]>,
    pub origin: Origin,
    /// Whether it descends from the goal.
    is_supported: bool,
    is_waiting: bool,
    is_active: bool,
    /// The symbols in it, as the bank's bits.
    symbols: u32,
}

pub enum Progress {
    Refuted(ClauseId),
    /// Nothing new follows.
    Saturated,
    /// It has as many clauses as it may keep.
    Full,
    Paused,
}

pub struct Search {
    pub bank: Bank,
    pub clauses: Vec<Clause>,
    pub unifier: Unifier,
    pub matcher: Matcher,
    strategy: Strategy,
    order: Order,
    active: Active,
    /// The waiting clauses by age, by cost, and by size with those from the goal first.
    queues: [BinaryHeap<Reverse<(u32, ClauseId)>>; 3],
    /// A hash of each clause that has been queued.
    seen: Set<u64>,
    size_limit: u32,
    picks: u32,
    empty: Option<ClauseId>,
}

impl Search {
    pub fn new(bank: Bank, order: Order, strategy: Strategy) -> Self {
        let (clauses, unifier, matcher, active, queues, seen, picks, empty) = Default::default();
        let size_limit = GROWTH_LIMIT;
        Self {
            bank,
            clauses,
            unifier,
            matcher,
            strategy,
            order,
            active,
            queues,
            seen,
            size_limit,
            picks,
            empty,
        }
    }

    pub fn steps(&self) -> u64 {
        self.bank.steps + self.matcher.steps / 4
    }

    pub fn add_input(&mut self, number: usize, literals: &[Literal], is_goal: bool) {
        self.size_limit = self.size_limit.max(self.size(literals).saturating_add(GROWTH_LIMIT));
        if let Some(clause) = self.record(literals.into(), Origin::Input(number), is_goal) {
            self.enqueue(clause);
        }
    }

    /// Goes on until it has made `limit` steps in all.
    pub fn run(&mut self, limit: u64) -> Result<Progress> {
        loop {
            if let Some(empty) = self.empty {
                return Ok(Progress::Refuted(empty));
            } else if self.steps() >= limit {
                return Ok(Progress::Paused);
            } else if self.clauses.len() > CLAUSE_LIMIT {
                return Ok(Progress::Full);
            }
            interrupt::check()?;
            let Some(picked) = self.pick() else { return Ok(Progress::Saturated) };
            let Some(given) = self.simplify_fully(picked).filter(|_| self.empty.is_none()) else {
                continue;
            };
            let eligible = self.activate(given);
            self.simplify_others(given);
            for inference in self.inferences(given, &eligible) {
                interrupt::check()?;
                let length = self.clauses.len();
                if !self.infer(inference).is_some_and(|clause| self.admit(clause)) {
                    self.clauses.truncate(length);
                } else if self.empty.is_some() {
                    break;
                }
            }
        }
    }

    pub fn clause(&self, clause: ClauseId) -> &Clause {
        &self.clauses[clause as usize]
    }

    pub fn literal(&self, side: Side) -> Literal {
        self.clause(side.clause).literals[side.literal as usize]
    }

    /// The term on this side, and that on the other.
    pub fn sides(&self, side: Side) -> (Id, Id) {
        self.literal(side).sides(side.flipped)
    }

    fn size(&self, literals: &[Literal]) -> u32 {
        literals.iter().fold(0, |sum: u32, &literal| sum.saturating_add(self.bank.size(literal)))
    }

    /// Stores a clause without its repeated and false literals, unless it is a tautology.
    fn record(
        &mut self,
        mut literals: Literals,
        origin: Origin,
        is_supported: bool,
    ) -> Option<ClauseId> {
        self.bank.steps += 2;
        literals.retain(|literal| literal.positive || literal.left != literal.right);
        literals.sort_unstable_by_key(|&literal| (Reverse(self.bank.size(literal)), literal));
        literals.dedup();
        if literals.iter().any(|literal| literal.left == literal.right)
            || literals.windows(2).any(|pair| pair[0].sides(false) == pair[1].sides(false))
            || self.size(&literals) > self.size_limit
        {
            return None;
        }
        let clause = self.clauses.len() as ClauseId;
        if literals.is_empty() {
            self.empty = Some(clause);
        }
        let bits = |all, l: &Literal| all | self.bank[l.left].symbols | self.bank[l.right].symbols;
        let (symbols, literals) = (literals.iter().fold(0, bits), literals[..].into());
        self.clauses.push(Clause {
            literals,
            origin,
            is_supported,
            is_waiting: false,
            is_active: false,
            symbols,
        });
        Some(clause)
    }

    /// Simplifies a new clause cheaply and queues it. Returns whether it was worth keeping.
    fn admit(&mut self, clause: ClauseId) -> bool {
        self.simplify_by_units(clause).is_some_and(|clause| self.enqueue(clause))
    }

    fn enqueue(&mut self, id: ClauseId) -> bool {
        let clause = &self.clauses[id as usize];
        if !self.seen.insert(FxBuildHasher.hash_one(&clause.literals)) {
            return clause.literals.is_empty();
        }
        let cost = |sum: u32, literal: &Literal| {
            let [a, b] = [literal.left, literal.right].map(|side| self.bank[side].measure.cost);
            sum.saturating_add(a).saturating_add(b)
        };
        let (mut cost, size) = (clause.literals.iter().fold(0, cost), self.size(&clause.literals));
        let mut ranks = [0, cost, size];
        if matches!(clause.origin, Origin::Input(_)) {
            ranks[1] = 0;
        } else if !clause.is_supported {
            cost = cost.saturating_mul(self.strategy.unsupported_percent) / 100;
            ranks = [0, cost, size.saturating_mul(3)];
        }
        for (queue, rank) in self.queues.iter_mut().zip(ranks) {
            queue.push(Reverse((rank, id)));
        }
        self.clauses[id as usize].is_waiting = true;
        true
    }

    /// The next given clause. The queue by age has its turns, which makes the search fair.
    fn pick(&mut self) -> Option<ClauseId> {
        let [age, cost, size] = self.strategy.turns;
        self.picks = (self.picks + 1) % (age + cost + size);
        let queue = usize::from(self.picks >= age) + usize::from(self.picks >= age + cost);
        loop {
            let Reverse((_, clause)) = self.queues[queue].pop()?;
            if std::mem::take(&mut self.clauses[clause as usize].is_waiting) {
                return Some(clause);
            }
        }
    }
}
