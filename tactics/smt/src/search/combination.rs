//! The final check: what is left when every demand is met.
//!
//! Arithmetic and congruence are combined by their models. Numbers that have one value but lie
//! in different classes get an equation to decide.

use holm_arith::Final;
use holm_logic::Result;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Search;
use super::formulas::Role;
use crate::egraph::{EQUALS, NodeId};
use crate::sat::{ClauseId, Lit};
use crate::shape::{GET, SET, is_extensional};
use crate::trace::Step;

/// How many final checks in a row go to the theories while matches wait.
const PATIENCE: u32 = 6;
/// The cost of waiting matches from which equal numbers are sought for E-matching's sake too.
const THOROUGH_COST: usize = 4;
/// The generation of the terms in lemmas of arithmetic.
const LEMMA_GENERATION: u32 = 2;
/// How many of the other functions or maps in its place each is compared with.
const PARTNER_LIMIT: usize = 8;

#[derive(Default)]
pub struct Combination {
    /// Lemmas that arithmetic gives only once, so that every branch must hold them.
    pub lasting: Vec<ClauseId>,
    held: usize,
    held_before: Vec<usize>,
    streak: u32,
}

impl Combination {
    pub fn push(&mut self) {
        self.held_before.push(self.held);
    }

    pub fn backtrack(&mut self, level: usize) {
        self.held = self.held_before[level];
        self.held_before.truncate(level);
    }
}

impl Search<'_> {
    pub(super) fn hold_lasting(&mut self) -> Result<()> {
        while let Some(&clause) = self.combination.lasting.get(self.combination.held) {
            self.combination.held += 1;
            self.hold(clause, if self.relevancy.enabled { LEMMA_GENERATION } else { 0 })?;
        }
        Ok(())
    }

    /// Returns false if there is nothing more to try.
    pub(super) fn final_check(&mut self) -> Result<bool> {
        let waiting = self.matcher.agenda.cheapest();
        self.combination.streak += 1;
        if waiting.is_none() || self.combination.streak <= PATIENCE {
            let thorough = waiting.is_none_or(|cost| cost >= THOROUGH_COST);
            if self.finish_arithmetic()?
                || self.finish_words()?
                || self.compare_numbers(thorough)?
            {
                return Ok(true);
            }
        }
        self.combination.streak = 0;
        match waiting {
            Some(cost) => self.instantiate_all(cost).map(|_| true),
            None => self.compare_functions(),
        }
    }

    fn finish_arithmetic(&mut self) -> Result<bool> {
        match self.theories.arithmetic.final_check()? {
            Final::Sat | Final::GiveUp => return Ok(false),
            Final::Conflict(conflict) => self.arithmetic_conflict(conflict),
            Final::Branch(atom, value) => {
                let lit = self.literal(&atom)?.is(value);
                return self.propose(lit, LEMMA_GENERATION);
            }
            Final::Lemmas => {
                for lemma in self.theories.arithmetic.take_lemmas() {
                    let clause =
                        lemma.clause.iter().map(|(atom, value)| Ok(self.literal(atom)?.is(*value)));
                    let clause = clause.collect::<Result<Vec<_>>>()?;
                    let lits = clause.iter().map(|&lit| !lit).collect();
                    let step = Step::Arithmetic { lits, certificate: lemma.certificate };
                    self.combination.lasting.push(self.sat.add(&clause, step));
                }
            }
        }
        Ok(true)
    }

    /// Have a literal decided, true first. Returns whether that is news.
    fn propose(&mut self, lit: Lit, generation: u32) -> Result<bool> {
        let news = match self.sat.value(lit) {
            None => true,
            Some(value) => self.relevancy.enabled && !self.relevancy.is_relevant(lit.is(value)),
        };
        if news {
            self.sat.set_phase(lit);
            self.ask(lit, generation)?;
        }
        Ok(news)
    }

    fn propose_equal(&mut self, pairs: Vec<(NodeId, NodeId)>) -> Result<bool> {
        let mut news = false;
        for (a, b) in pairs {
            let lit = self.equation(a, b)?;
            let index = &self.matcher.index;
            news |= self.propose(lit, index.generation(a).max(index.generation(b)))?;
        }
        Ok(news)
    }

    /// Propose the equations between numbers of one value that would make applications congruent.
    /// If there are none and the check is `thorough`, propose all others.
    fn compare_numbers(&mut self, thorough: bool) -> Result<bool> {
        let (egraph, index) = (&self.theories.egraph, &self.matcher.index);
        self.steps += index.nodes().len() as u64 / 2;
        let word = |node| self.words.values.get(self.formulas.term(node));
        let mut by_value = FxHashMap::default();
        let mut delegates = FxHashMap::default();
        let mut coincidences = Vec::new();
        for &node in index.nodes() {
            let value = match (self.formulas.subterm(node).number, word(node)) {
                (None, None) => continue,
                (number, word) => (number.map(|id| self.theories.arithmetic.value(id)), word),
            };
            let first = *by_value.entry((index.sort(node), value)).or_insert(node);
            if egraph.root(first) != egraph.root(node)
                && delegates.insert(egraph.root(node), egraph.root(first)).is_none()
            {
                coincidences.push((first, node));
            }
        }
        if coincidences.is_empty() {
            return Ok(false);
        }
        self.steps += index.nodes().len() as u64;
        let mut by_signature = FxHashMap::default();
        let mut pairs = Vec::new();
        for &node in index.nodes() {
            let args = egraph.args(node);
            if self.formulas.subterm(node).role == Role::Arithmetic
                || egraph.symbol(node) == EQUALS
                || !args
                    .iter()
                    .any(|&arg| self.formulas.subterm(arg).is_numeric || word(arg).is_some())
                || self.words.occur && holm_bitvec::Theory::interprets(self.formulas.term(node))
            {
                continue;
            }
            let class =
                |&arg: &NodeId| *delegates.get(&egraph.root(arg)).unwrap_or(&egraph.root(arg));
            let signature: SmallVec<[NodeId; 4]> = args.iter().map(class).collect();
            let other = *by_signature.entry((egraph.symbol(node), signature)).or_insert(node);
            if egraph.root(other) != egraph.root(node) {
                let places = args.iter().copied().zip(egraph.args(other).iter().copied());
                pairs.extend(places.filter(|&(a, b)| egraph.root(a) != egraph.root(b)));
            }
        }
        let for_matching = thorough && self.instances.has_quantifiers();
        Ok(self.propose_equal(pairs)? || (for_matching && self.propose_equal(coincidences)?))
    }

    /// Propose equations between the functions or maps that are given to one function.
    fn compare_functions(&mut self) -> Result<bool> {
        let egraph = &self.theories.egraph;
        self.steps += self.matcher.index.nodes().len() as u64;
        let mut by_place = FxHashMap::<_, Vec<NodeId>>::default();
        let mut pairs = Vec::new();
        for &node in self.matcher.index.nodes() {
            for (place, &arg) in egraph.args(node).iter().enumerate() {
                let (term, argument) = (self.formulas.term(node), self.formulas.term(arg));
                let looked_into = || {
                    let applied = term.as_app().is_some_and(|(function, _)| function == argument);
                    place == 0
                        && (applied
                            || GET.matches::<2>(term).is_some()
                            || SET.matches::<3>(term).is_some())
                };
                if egraph.symbol(node) == EQUALS || !is_extensional(argument.ty()) || looked_into()
                {
                    continue;
                }
                let others = by_place.entry((egraph.symbol(node), place)).or_default();
                if others.iter().all(|&other| egraph.root(other) != egraph.root(arg)) {
                    pairs.extend(others.iter().take(PARTNER_LIMIT).map(|&other| (other, arg)));
                    others.push(arg);
                }
            }
        }
        self.propose_equal(pairs)
    }
}
