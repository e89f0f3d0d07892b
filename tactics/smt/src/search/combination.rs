//! The final check: what is left when every demand is met.
//!
//! Arithmetic and congruence are combined by their models. Numbers that have one value but lie
//! in different classes get an equation to decide.

use holm_arith::Final;
use holm_logic::{Result, Set};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::formulas::Role;
use super::{Meaning, Search};
use crate::egraph::{EQUALS, NodeId};
use crate::sat::{ClauseId, Lit};
use crate::shape::{GET, SET, is_extensional};
use crate::trace::Step;

/// How many final checks in a row go to the theories while matches wait.
const PATIENCE: u32 = 6;
/// After so many final checks in a row that go to arithmetic, equal numbers are sought first.
const ARITHMETIC_TURN: u32 = 4;
/// The cost of waiting matches from which equal numbers are sought for E-matching's sake too.
const THOROUGH_COST: usize = 4;
/// The generation of the terms in lemmas of arithmetic.
const LEMMA_GENERATION: u32 = 2;
/// How many of the other functions or maps in its place each is compared with.
const PARTNER_LIMIT: usize = 8;
/// From this cost on, the theories' final checks take no more than a small share of the steps.
const REMOTE_COST: usize = 8;

/// A lemma that a theory gives only once, so that every branch about its terms must hold it.
struct Lasting {
    clause: ClauseId,
    /// The terms in it that were relevant when it was given.
    subjects: Vec<NodeId>,
}

#[derive(Default)]
pub struct Combination {
    /// The lemmas that this branch holds, each with the level at which it took them up.
    held: Vec<(usize, Lasting)>,
    dormant: Vec<Lasting>,
    /// Whether lemmas were dropped since the dormant ones were last looked through.
    dropped: bool,
    streak: u32,
    /// How many final checks in a row arithmetic has had something to add.
    arithmetic_rounds: u32,
    /// The steps before which the theories are left out of final checks for remote matches.
    rest_until: u64,
}

impl Combination {
    pub fn backtrack(&mut self, level: usize) {
        let kept = self.held.partition_point(|&(own, _)| own <= level);
        self.dropped |= kept < self.held.len();
        self.dormant.extend(self.held.drain(kept..).map(|(_, lemma)| lemma));
    }
}

impl Search<'_> {
    /// Take up again the lemmas that backtracking dropped, if they still matter.
    pub(super) fn restore_lemmas(&mut self) -> Result<()> {
        if std::mem::take(&mut self.combination.dropped) {
            self.wake_lemmas()?;
        }
        Ok(())
    }

    fn wake_lemmas(&mut self) -> Result<bool> {
        let index = &self.matcher.index;
        self.steps += self.combination.dormant.len() as u64 / 4;
        let matters = |lemma: &mut Lasting| lemma.subjects.iter().all(|&node| index.contains(node));
        let woken: Vec<_> = self.combination.dormant.extract_if(.., matters).collect();
        let any = !woken.is_empty();
        for lemma in woken {
            self.hold_lemma(lemma)?;
        }
        Ok(any)
    }

    /// Hold a theory's lemma on this branch, and on all others that have its terms.
    pub(super) fn keep_lemma(&mut self, clause: ClauseId) -> Result<()> {
        self.hold_lemma(Lasting { clause, subjects: self.subjects(self.sat.lits(clause)) })
    }

    fn hold_lemma(&mut self, lemma: Lasting) -> Result<()> {
        self.hold(lemma.clause, if self.relevancy.enabled { LEMMA_GENERATION } else { 0 })?;
        self.combination.held.push((self.sat.level(), lemma));
        Ok(())
    }

    /// The outermost relevant terms in some atoms that are neither sums nor numerals.
    pub(super) fn subjects(&self, clause: &[Lit]) -> Vec<NodeId> {
        let (mut subjects, mut open, mut seen) = (Vec::new(), Vec::new(), Set::default());
        for lit in clause {
            match self.formulas.get(lit.var()).meaning {
                Meaning::Comparison(sides) => open.extend(sides),
                Meaning::Equation { node, .. } => open.push(node),
                _ => {}
            }
        }
        while let Some(node) = open.pop() {
            let is_leaf = self.formulas.subterm(node).role != Role::Arithmetic
                && self.formulas.subterm(node).is_numeric;
            if is_leaf && self.matcher.index.contains(node) {
                subjects.push(node);
            } else if seen.insert(node) {
                open.extend(self.theories.egraph.args(node));
            }
        }
        subjects
    }

    /// Returns false if there is nothing more to try.
    pub(super) fn final_check(&mut self) -> Result<bool> {
        let (waiting, before) = (self.matcher.agenda.cheapest(), self.steps());
        self.combination.streak += 1;
        let is_resting = |cost| cost >= REMOTE_COST && before < self.combination.rest_until;
        if waiting.is_none_or(|cost| self.combination.streak <= PATIENCE && !is_resting(cost)) {
            let thorough = waiting.is_none_or(|cost| cost >= THOROUGH_COST);
            // Products can keep arithmetic busy for long, where one equation would end the branch.
            let is_stalling =
                self.combination.arithmetic_rounds % ARITHMETIC_TURN == ARITHMETIC_TURN - 1;
            if self.wake_lemmas()?
                || (is_stalling && self.compare_numbers(false)?)
                || self.finish_arithmetic()?
                || self.finish_words(waiting.is_none_or(|cost| cost >= REMOTE_COST))?
                || self.compare_numbers(thorough)?
            {
                return Ok(true);
            }
            self.combination.rest_until = self.steps() + 4 * (self.steps() - before);
        }
        self.combination.streak = 0;
        match waiting {
            Some(cost) => {
                // What one branch needed, the next is likely to need too.
                self.strategy.eager = self.strategy.eager.max(cost.min(self.strategy.eager_limit));
                self.instantiate_all(cost).map(|_| true)
            }
            None => self.compare_functions(),
        }
    }

    /// The theories' part of the final check.
    pub(super) fn check_theories(&mut self) -> Result<bool> {
        Ok(self.wake_lemmas()?
            || self.finish_arithmetic()?
            || self.finish_words(true)?
            || self.compare_numbers(false)?)
    }

    fn finish_arithmetic(&mut self) -> Result<bool> {
        self.combination.arithmetic_rounds += 1;
        match self.theories.arithmetic.final_check()? {
            Final::Sat | Final::GiveUp => {
                self.combination.arithmetic_rounds = 0;
                return Ok(false);
            }
            Final::Conflict(conflict) => self.arithmetic_conflict(conflict),
            Final::Branch(atom, value) => {
                let lit = self.theory_atom(&atom)?.is(value);
                return self.propose(lit, LEMMA_GENERATION);
            }
            Final::Lemmas => {
                for lemma in self.theories.arithmetic.take_lemmas() {
                    let clause = lemma
                        .clause
                        .iter()
                        .map(|(atom, value)| Ok(self.theory_atom(atom)?.is(*value)));
                    let clause = clause.collect::<Result<Vec<_>>>()?;
                    let lits = clause.iter().map(|&lit| !lit).collect();
                    let step = Step::Arithmetic { lits, certificate: lemma.certificate };
                    let clause = self.sat.add(&clause, step);
                    self.keep_lemma(clause)?;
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
