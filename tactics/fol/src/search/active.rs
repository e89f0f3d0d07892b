//! The indexes over the clauses that have been given.

use holm_logic::Map;

use super::index::Index;
use super::{ClauseId, Search, Side};
use crate::bank::{Id, TRUE};

#[derive(Default)]
pub struct Active {
    /// The sides of positive literals that may rewrite others.
    pub sources: Index<Side>,
    /// The subterms that may be rewritten.
    pub targets: Index<Side>,
    /// Every subterm, to find the clauses that a new one simplifies.
    pub subterms: Index<ClauseId>,
    /// Unit equations by their left sides, each with whether all its instances decrease.
    pub rules: Index<(Side, bool)>,
    /// The number of rules so far, and what it was when a term was last found irreducible.
    pub generation: u32,
    pub irreducible: Vec<u32>,
    /// Clauses of one literal and of several, each under its [`Search::key`].
    pub units: Index<ClauseId>,
    pub others: Index<ClauseId>,
    /// The terms that each clause is filed under.
    filed: Map<ClauseId, Vec<Id>>,
}

impl Search {
    /// The largest side of the largest literal.
    pub(super) fn key(&self, clause: ClauseId) -> Id {
        let literal = self.clause(clause).literals[0];
        if self.bank[literal.right].size > self.bank[literal.left].size {
            literal.right
        } else {
            literal.left
        }
    }

    /// The distinct subterms of `tops`, but for `true` and for variables below the top.
    pub(super) fn subterms(&self, tops: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut found = Vec::new();
        for top in tops.into_iter().filter(|&top| top != TRUE) {
            self.bank.walk(top, &mut |term| {
                found.extend((term == top || self.bank[term].variable().is_none()).then_some(term));
                true
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The subterms of an eligible side that superposition may replace.
    pub(super) fn targets(&self, side: Side) -> Vec<Id> {
        let (literal, top) = (self.literal(side), self.sides(side).0);
        let is_barren = |term| term == top && literal.positive && !literal.is_equation();
        let mut terms = self.subterms([top]);
        terms.retain(|&term| self.bank[term].variable().is_none() && !is_barren(term));
        terms
    }

    /// The ways in which a clause is a rewrite rule.
    pub(super) fn rules(&self, clause: ClauseId) -> Vec<(Side, bool)> {
        let &[literal] = &self.clause(clause).literals[..] else { return Vec::new() };
        let sides = self.order.greater_sides(&self.bank, literal);
        let is_rule = |&side: &Side| {
            let [left, right] = <[Id; 2]>::from(self.sides(side)).map(|term| self.bank[term]);
            literal.positive && left.variable().is_none() && right.variables & !left.variables == 0
        };
        let rules =
            sides.iter().map(|&flipped| Side { clause, literal: 0, flipped }).filter(is_rule);
        rules.map(|side| (side, sides.len() == 1)).collect()
    }

    /// Files a clause in the indexes, and gives the sides that inferences may use.
    pub(super) fn activate(&mut self, clause: ClauseId) -> Vec<Side> {
        self.clauses[clause as usize].is_active = true;
        let literals = self.clause(clause).literals.clone();
        let mut eligible = Vec::new();
        for index in self.order.eligible(&self.bank, &literals, self.strategy.selection) {
            let sides = self.order.greater_sides(&self.bank, literals[index]).iter();
            eligible.extend(sides.map(|&flipped| Side { clause, literal: index as u32, flipped }));
        }
        for &side in &eligible {
            let top = self.sides(side).0;
            if self.literal(side).positive {
                self.active.sources.entry(&self.bank, top).push(side);
            }
            for term in self.targets(side) {
                self.active.targets.entry(&self.bank, term).push(side);
            }
        }
        for rule in self.rules(clause) {
            let left = self.sides(rule.0).0;
            self.active.rules.entry(&self.bank, left).push(rule);
            self.active.generation += 1;
        }
        let terms =
            self.subterms(literals.iter().flat_map(|literal| [literal.left, literal.right]));
        terms.iter().for_each(|&term| self.active.subterms.entry(&self.bank, term).push(clause));
        self.bank.steps += 10 * (terms.len() + literals.len()) as u64;
        self.active.filed.insert(clause, terms);
        let key = self.key(clause);
        let index =
            if literals.len() == 1 { &mut self.active.units } else { &mut self.active.others };
        index.entry(&self.bank, key).push(clause);
        eligible
    }

    pub(super) fn deactivate(&mut self, clause: ClauseId) {
        self.clauses[clause as usize].is_active = false;
        let (key, bank) = (self.key(clause), &self.bank);
        let Active { sources, targets, subterms, rules, units, others, filed, .. } =
            &mut self.active;
        for term in filed.remove(&clause).unwrap_or_default() {
            sources.entry(bank, term).retain(|side| side.clause != clause);
            targets.entry(bank, term).retain(|side| side.clause != clause);
            subterms.entry(bank, term).retain(|&other| other != clause);
            if self.clauses[clause as usize].literals.len() == 1 {
                rules.entry(bank, term).retain(|rule| rule.0.clause != clause);
            }
        }
        for index in [units, others] {
            index.entry(bank, key).retain(|&other| other != clause);
        }
    }
}
