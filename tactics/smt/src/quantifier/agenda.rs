//! Matches that wait to become instances, cheapest first.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::matching::UNBOUND;
use super::pattern::Trigger;
use crate::egraph::{Egraph, NodeId};

/// The number of distinct costs. A dearer match is dropped.
pub const COSTS: usize = 40;

#[derive(Clone, Copy)]
pub struct Match {
    pub trigger: u32,
    /// The highest generation among the nodes matched and the quantifier.
    pub generation: u32,
    /// How many matches the quantifier had before this one.
    pub rank: u32,
    /// The generation plus the weight of the trigger.
    depth: u32,
    owner: u32,
    hash: u64,
    /// Where its slots are kept.
    start: usize,
    end: usize,
}

enum Undo {
    Add,
    Enqueue(usize),
    Take(usize),
}

pub struct Agenda {
    matches: Vec<Match>,
    slots: Vec<NodeId>,
    /// The class of each slot when it was matched.
    classes: Vec<NodeId>,
    known: HashTable<u32>,
    /// For each quantifier, the number of its matches.
    counts: Vec<u32>,
    queues: [Vec<u32>; COSTS],
    heads: [usize; COSTS],
    trail: Vec<Undo>,
    level_starts: Vec<usize>,
    /// Matches that were taken on a branch which has been left, and are waiting again.
    pub returned: Vec<u32>,
}

impl Agenda {
    pub fn new() -> Agenda {
        Agenda {
            matches: Vec::new(),
            slots: Vec::new(),
            classes: Vec::new(),
            known: HashTable::new(),
            counts: Vec::new(),
            queues: std::array::from_fn(|_| Vec::new()),
            heads: [0; COSTS],
            trail: Vec::new(),
            level_starts: Vec::new(),
            returned: Vec::new(),
        }
    }

    pub fn len(&self) -> u32 {
        self.matches.len() as u32
    }

    pub fn get(&self, id: u32) -> (Match, &[NodeId]) {
        let found = self.matches[id as usize];
        (found, &self.slots[found.start..found.end])
    }

    pub fn count(&self, owner: u32) -> u32 {
        self.counts.get(owner as usize).copied().unwrap_or(0)
    }

    /// Keep a match, unless the quantifier has one with equal values that is no dearer.
    pub fn add(
        &mut self,
        (trigger, &Trigger { owner, weight, .. }): (u32, &Trigger),
        slots: &[NodeId],
        generation: u32,
        egraph: &Egraph,
    ) {
        let (start, depth) = (self.slots.len(), generation + weight);
        let class = |&node: &NodeId| if node == UNBOUND { node } else { egraph.root(node) };
        self.classes.extend(slots.iter().map(class));
        let classes = &self.classes[start..];
        let mut hasher = FxHasher::default();
        hasher.write_u32(owner);
        classes.iter().for_each(|class| hasher.write_u32(class.0));
        let hash = hasher.finish();
        let same = |&id: &u32| {
            let other = &self.matches[id as usize];
            other.owner == owner
                && other.depth <= depth
                && self.classes[other.start..other.end] == *classes
        };
        if self.known.find(hash, same).is_some() {
            self.classes.truncate(start);
            return;
        }
        let id = self.len();
        self.slots.extend(slots);
        let (rank, end) = (self.count(owner), self.slots.len());
        self.matches.push(Match { trigger, generation, rank, depth, owner, hash, start, end });
        self.known.insert_unique(hash, id, |&id| self.matches[id as usize].hash);
        if self.counts.len() <= owner as usize {
            self.counts.resize(owner as usize + 1, 0);
        }
        self.counts[owner as usize] += 1;
        self.trail.push(Undo::Add);
    }

    pub fn enqueue(&mut self, id: u32, cost: usize) {
        if let Some(queue) = self.queues.get_mut(cost) {
            queue.push(id);
            self.trail.push(Undo::Enqueue(cost));
        }
    }

    /// The lowest cost of a waiting match.
    pub fn cheapest(&self) -> Option<usize> {
        (0..COSTS).find(|&cost| self.heads[cost] < self.queues[cost].len())
    }

    pub fn take(&mut self, cost: usize) -> Option<u32> {
        let id = *self.queues[cost].get(self.heads[cost])?;
        self.heads[cost] += 1;
        self.trail.push(Undo::Take(cost));
        Some(id)
    }

    pub fn push(&mut self) {
        self.level_starts.push(self.trail.len());
    }

    pub fn backtrack(&mut self, level: usize) {
        for undo in self.trail.drain(self.level_starts[level]..).rev() {
            match undo {
                Undo::Add => {
                    let Some(last) = self.matches.pop() else { continue };
                    let id = self.matches.len() as u32;
                    if let Ok(entry) = self.known.find_entry(last.hash, |&other| other == id) {
                        entry.remove();
                    }
                    self.slots.truncate(last.start);
                    self.classes.truncate(last.start);
                    self.counts[last.owner as usize] -= 1;
                }
                Undo::Enqueue(cost) => drop(self.queues[cost].pop()),
                Undo::Take(cost) => {
                    self.heads[cost] -= 1;
                    self.returned.push(self.queues[cost][self.heads[cost]]);
                }
            }
        }
        self.level_starts.truncate(level);
        let count = self.len();
        self.returned.retain(|&id| id < count);
    }
}
