//! The rules and facts in force at one place in a term, which no depth of scopes slows down.

use std::rc::Rc;

use holm_logic::conv::Change;
use holm_logic::prelude::*;

use super::directed::{Directed, Use};
use super::index::Index;
use crate::Rule;

/// The results that hold while one scope is the innermost.
#[derive(Default)]
pub struct Memory {
    pub results: Map<Term, Change>,
    /// The terms being simplified, each with the number of conditions open at its start.
    pub pending: Map<Term, usize>,
}

/// Values by terms, of which the latest can be taken back.
struct Trail<T> {
    /// Each with the place of the entry that it hides.
    entries: Vec<(Term, T, Option<usize>)>,
    latest: Map<Term, usize>,
}

impl<T> Default for Trail<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), latest: Map::default() }
    }
}

impl<T> Trail<T> {
    fn push(&mut self, key: &Term, value: T) {
        let hidden = self.latest.insert(key.clone(), self.entries.len());
        self.entries.push((key.clone(), value, hidden));
    }

    fn get(&self, key: &Term) -> Option<(usize, &T)> {
        self.latest.get(key).map(|&place| (place, &self.entries[place].1))
    }

    fn truncate(&mut self, length: usize) {
        for (key, _, hidden) in self.entries.drain(length..).rev() {
            match hidden {
                Some(place) => self.latest.insert(key, place),
                None => self.latest.remove(&key),
            };
        }
    }
}

/// What to go back to at the end of a scope.
struct Mark {
    ground: usize,
    indexes: usize,
    facts: usize,
    memory: Memory,
}

/// The given rules, and then one scope for each premise or guard that the term stands under.
#[derive(Default)]
pub struct Scopes {
    /// The rules with nothing to instantiate and no condition, by their left sides.
    ground: Trail<Rule>,
    /// The other rules of each scope that has any.
    indexes: Vec<Index<Rc<Directed>>>,
    indexed: usize,
    /// What may prove a condition as it is.
    facts: Trail<Thm>,
    /// A given fact that is not to be used for now.
    pub withheld: Option<Term>,
    pub memory: Memory,
    outer: Vec<Mark>,
}

impl Scopes {
    pub fn enter(&mut self) {
        self.outer.push(Mark {
            ground: self.ground.entries.len(),
            indexes: self.indexes.len(),
            facts: self.facts.entries.len(),
            memory: std::mem::take(&mut self.memory),
        });
    }

    /// False if there is no scope to leave.
    pub fn leave(&mut self) -> bool {
        let Some(mark) = self.outer.pop() else { return false };
        self.ground.truncate(mark.ground);
        self.indexes.truncate(mark.indexes);
        self.facts.truncate(mark.facts);
        self.memory = mark.memory;
        true
    }

    /// Of the rules of one scope, the first is tried first.
    pub fn add_rule(&mut self, directed: Directed) {
        let (ground, indexes) = self.outer.last().map_or((0, 0), |m| (m.ground, m.indexes));
        let rule = directed.rule.clone();
        let is_ground = rule.variables.is_empty()
            && rule.conditions.is_empty()
            && directed.usage == Use::Freely
            && rule.left.type_variables().iter().all(|ty| rule.rigid.contains(ty));
        if !is_ground {
            self.indexes.resize_with(indexes + 1, Index::default);
            self.indexed += 1;
            self.indexes[indexes].insert(&rule, usize::MAX - self.indexed, Rc::new(directed));
        } else if self.ground.get(&rule.left).is_none_or(|(place, _)| place < ground) {
            self.ground.push(&rule.left, rule.clone());
        }
    }

    /// The rule about this very term.
    pub fn ground_rule(&self, term: &Term) -> Option<Rule> {
        self.ground.get(term).map(|(_, rule)| rule.clone())
    }

    /// Appends the other rules that may match `term`, those of the innermost scope first.
    pub fn candidates(&self, term: &Term, found: &mut Vec<Rc<Directed>>) {
        self.indexes.iter().rev().for_each(|index| index.candidates(term, found));
    }

    pub fn add_fact(&mut self, fact: Thm) {
        self.facts.push(&fact.concl().clone(), fact);
    }

    fn is_usable(&self, place: usize, claim: &Term) -> bool {
        self.withheld.as_ref() != Some(claim)
            || self.outer.first().is_some_and(|m| place >= m.facts)
    }

    /// The fact that is `claim`.
    pub fn fact(&self, claim: &Term) -> Option<Thm> {
        let (place, fact) = self.facts.get(claim)?;
        self.is_usable(place, claim).then(|| fact.clone())
    }

    /// The latest first.
    pub fn facts(&self) -> impl Iterator<Item = &Thm> {
        let entries = self.facts.entries.iter().enumerate().rev();
        entries.filter(|(place, entry)| self.is_usable(*place, &entry.0)).map(|(_, entry)| &entry.1)
    }
}
