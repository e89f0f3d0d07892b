//! Trying conjectures, and choosing among those that suffice.

use std::collections::VecDeque;

use holm_logic::prelude::*;
use holm_smt::{Options, Probe, Prober};

use super::branch::{Classes, MOST_JOINED, drawn_from, multiplied_out};
use super::conjectures::{self, is_predicate, length, merged};
use super::premises::premises;
use super::question::{Question, conjuncts};

/// A round of conjectures. Most goals need only the first, in which each probe is cheap.
#[derive(Clone, Copy)]
struct Pass {
    /// How deep the prover's instances go.
    depth: usize,
    /// The thousandths of the budget for one probe, and those that are spent by the end.
    probe: u64,
    end: u64,
}

const PASSES: [Pass; 3] = [
    Pass { depth: 4, probe: 8, end: 400 },
    Pass { depth: 6, probe: 20, end: 750 },
    Pass { depth: 9, probe: 50, end: 1000 },
];
/// A try on an open branch may take this part of the steps of a probe.
const TRY_SHARE: u64 = 12;
/// What a question to the prover counts as besides its steps.
const OVERHEAD: u64 = 60;
/// How many conjectures are tried on each open branch, and on how many each is tried.
const WINDOW: usize = 150;
const MOST_TRIES: usize = 3;
/// The most conjuncts of a conclusion that are looked at one by one.
const MOST_PARTS: usize = 24;
/// The most conditions that are tried together.
const MOST_CONDITIONS: usize = 8;
/// How many sufficient hypotheses are compared, and how many are shown.
const MOST_FOUND: usize = 16;
const MOST_SHOWN: usize = 3;
/// How many more conjectures are tried, for a plainer one, once none can be weaker.
const LAST_TRIES: usize = 40;

/// A hypothesis that is proved to suffice.
struct Found {
    term: Term,
    /// Whether it follows from the goal, so that none is weaker.
    is_necessary: bool,
    /// Whether it leaves a term just one value, as `n <= 0` does for a length.
    is_narrow: bool,
}

struct Search<'a> {
    question: &'a Question,
    options: &'a Options<'a>,
    pass: Pass,
    /// All that may be assumed, with and without that the conclusion fails.
    denying: Prober<'a>,
    assuming: Prober<'a>,
    /// The hypotheses that have no quantifier.
    plain: Prober<'a>,
    /// The steps besides those of these provers.
    spent: u64,
    /// The conjectures that have been refuted, whether or not they were of use.
    settled: Set<Term>,
    found: Vec<Found>,
}

/// The hypotheses to show for `question`, found in about the steps that `options` allow.
pub fn suggest(question: &Question, options: &Options) -> Result<Vec<Term>> {
    let mut search = Search::new(question, options)?;
    match search.run().and_then(|()| search.choose()) {
        // What was found before time ran out still holds.
        Err(error) if error.stop() == Some(interrupt::Stop::Timeout) => {
            search.found.sort_by_key(|found| !found.is_necessary);
            Ok(search.found.into_iter().map(|found| found.term).take(MOST_SHOWN).collect())
        }
        chosen => chosen,
    }
}

impl<'a> Search<'a> {
    fn new(question: &'a Question, options: &'a Options<'a>) -> Result<Self> {
        let pass = PASSES[0];
        let [denying, assuming] = Self::provers(question, options, pass)?;
        let plain = Prober::new(&question.plain_hypotheses(), options, pass.depth)?;
        let (spent, settled, found) = Default::default();
        Ok(Search { question, options, pass, denying, assuming, plain, spent, settled, found })
    }

    fn provers(question: &Question, options: &'a Options, pass: Pass) -> Result<[Prober<'a>; 2]> {
        let claims = [question.known(), vec![question.conclusion.not()?]].concat();
        let prober = |claims| Prober::new(claims, options, pass.depth);
        Ok([prober(&claims)?, prober(&claims[..claims.len() - 1])?])
    }

    fn steps(&self) -> u64 {
        self.spent + self.denying.steps() + self.assuming.steps() + self.plain.steps()
    }

    fn probe_steps(&self) -> u64 {
        self.options.steps / 1000 * self.pass.probe
    }

    fn is_complete(&self) -> bool {
        self.found.len() >= MOST_FOUND || self.found.iter().any(|found| found.is_necessary)
    }

    fn run(&mut self) -> Result<()> {
        let question = self.question;
        let standing = [
            (2, question.hints.clone()),
            (1, conjectures::literals(&question.relevant)?),
            (3, conjectures::variants(&question.relevant, &question.terms)?),
            (6, conjectures::comparisons(&question.terms)?),
            (2, premises(question)?),
        ];
        for (number, pass) in PASSES.into_iter().enumerate() {
            if self.is_complete() || self.steps() >= self.options.steps {
                break;
            } else if number > 0 {
                self.spent += self.denying.steps() + self.assuming.steps();
                [self.denying, self.assuming] = Self::provers(question, self.options, pass)?;
                self.pass = pass;
            }
            let failing = self.failing_parts()?;
            let probe = self.denying.probe(&connective::truth(), 2 * self.probe_steps())?;
            if probe == Probe::Refuted {
                self.found.clear();
                break;
            }
            let branch = self.denying.branch();
            let classes = Classes::new(&branch, question);
            let [residues, consequences] = drawn_from(&branch, &classes, &failing, question)?;
            let all = merged(
                [(2, &residues), (2, &consequences)]
                    .into_iter()
                    .chain(standing.iter().map(|(weight, source)| (*weight, source))),
            );
            let all = all.into_iter().filter_map(|own| question.polished(own, &classes));
            let all = multiplied_out(&branch, &failing, question)?.into_iter().chain(all);
            let mut seen = self.settled.clone();
            let all = all.filter(|own| seen.insert(own.clone()));
            let queue: VecDeque<_> = all.map(|conjecture| (conjecture, 0)).collect();
            self.sift(queue, self.options.steps / 1000 * pass.end)?;
            if number == 0 && self.found.iter().all(|found| found.is_narrow && !found.is_necessary)
            {
                self.try_together(conjectures::usual_conditions(&question.terms)?)?;
            }
        }
        Ok(())
    }

    /// Looks for a few `conditions` that suffice together, though none does alone.
    fn try_together(&mut self, mut conditions: Vec<Term>) -> Result<()> {
        conditions.retain(|own| self.question.is_sayable(own));
        conditions.truncate(MOST_CONDITIONS);
        let steps = self.probe_steps();
        let mut suffice = |some: &[Term]| {
            Ok::<_, Error>(
                self.denying.probe(&connective::conjunction(some)?, steps)? == Probe::Refuted,
            )
        };
        if conditions.len() < 2 || !suffice(&conditions)? {
            return Ok(());
        }
        for place in (0..conditions.len()).rev() {
            let fewer = [&conditions[..place], &conditions[place + 1..]].concat();
            if !fewer.is_empty() && suffice(&fewer)? {
                conditions = fewer;
            }
        }
        let joined = connective::conjunction(&conditions)?;
        if conditions.len() <= MOST_JOINED && self.settled.insert(joined.clone()) {
            let found = self.examine(joined)?;
            self.found.extend(found);
        }
        Ok(())
    }

    /// The conjuncts of the conclusion that are not seen to hold.
    fn failing_parts(&mut self) -> Result<Vec<Term>> {
        let (parts, mut failing) = (conjuncts(&self.question.conclusion), Vec::new());
        if parts.len() == 1 || parts.len() > MOST_PARTS {
            return Ok(parts);
        }
        for part in parts {
            if self.assuming.probe(&part.not()?, self.probe_steps() / 2)? != Probe::Refuted {
                failing.push(part);
            }
        }
        Ok(failing)
    }

    /// Tries conjectures until `limit`. Each comes with the number of branches that it has closed.
    fn sift(&mut self, mut queue: VecDeque<(Term, usize)>, limit: u64) -> Result<()> {
        let mut is_new_branch = true;
        while self.steps() < limit && self.found.len() < MOST_FOUND {
            if std::mem::take(&mut is_new_branch) {
                let window: Vec<_> = queue.drain(..WINDOW.min(queue.len())).collect();
                let mut kept = Vec::new();
                for (conjecture, tries) in window {
                    self.spent += OVERHEAD;
                    let steps = if tries < MOST_TRIES { self.probe_steps() / TRY_SHARE } else { 0 };
                    if self.steps() >= limit || !self.denying.admits(&conjecture, steps)? {
                        kept.push((conjecture, tries + 1));
                    }
                }
                kept.into_iter().rev().for_each(|own| queue.push_front(own));
                is_new_branch = queue.front().is_some_and(|&(_, tries)| tries == 0);
                continue;
            }
            let Some((conjecture, _)) = queue.pop_front() else { break };
            self.spent += OVERHEAD;
            let probe = self.denying.probe(&conjecture, self.probe_steps())?;
            is_new_branch = probe == Probe::Open;
            if probe == Probe::Refuted
                && self.settled.insert(conjecture.clone())
                && let Some(found) = self.examine(conjecture)?
            {
                if found.is_necessary {
                    let bar = self.question.plainness(&found.term);
                    queue.retain(|(own, _)| self.question.plainness(own) < bar);
                    queue.truncate(LAST_TRIES);
                } else {
                    let looser = conjectures::loosened(&found.term)?.into_iter();
                    looser
                        .filter(|own| !self.settled.contains(own))
                        .for_each(|own| queue.push_front((own, 1)));
                }
                self.found.push(found);
            }
        }
        Ok(())
    }

    /// Has the kernel confirm a conjecture that the prover found to suffice, unless it contradicts
    /// the hypotheses, or is the conclusion in other words and no fewer.
    fn examine(&mut self, term: Term) -> Result<Option<Found>> {
        let (question, steps) = (self.question, self.probe_steps());
        let exception = question.conclusion.and(&term.not()?)?;
        if self.plain.probe(&term, steps)? == Probe::Refuted
            || question.resembles_conclusion(&term)
                && self.plain.probe(&exception, steps)? == Probe::Refuted
        {
            return Ok(None);
        }
        let is_necessary = self.assuming.probe(&exception, steps)? == Probe::Refuted;
        if is_necessary && !question.is_news(&term)
            || self.assuming.probe(&term, steps)? == Probe::Refuted
        {
            return Ok(None);
        }
        let is_narrow = match conjectures::tightened(&term)? {
            Some(tighter) => {
                !self.assuming.admits(&tighter, steps / TRY_SHARE)?
                    && self.assuming.probe(&tighter, steps / 2)? == Probe::Refuted
            }
            None => term.as_eq().is_some(),
        };
        let (theorem, denial) = (self.denying.theorem(&term)?, question.conclusion.not()?);
        let all = [question.known(), vec![denial.clone(), term.clone()]].concat();
        holm_logic::axioms::require_proved(&theorem, &all, &connective::falsity())?;
        let is_used = theorem.has_hyp(&denial) && theorem.has_hyp(&term);
        // That `a < b` gives `a <= b` tells nothing of this goal.
        let is_trite = theorem.hyps().len() == 2
            && term.as_and().is_none()
            && question.resembles_conclusion(&term);
        let is_useful = is_used && !is_trite && question.is_attainable(&term)?;
        Ok(is_useful.then_some(Found { term, is_necessary, is_narrow }))
    }

    fn implies(&mut self, stronger: usize, weaker: usize) -> Result<bool> {
        let [stronger, weaker] = [stronger, weaker].map(|place| &self.found[place]);
        if weaker.is_necessary || stronger.is_necessary {
            return Ok(weaker.is_necessary);
        }
        let exception = stronger.term.and(&weaker.term.not()?)?;
        let steps = self.probe_steps() / TRY_SHARE;
        let prover = match [stronger, weaker].iter().all(|own| is_predicate(&own.term)) {
            true => &mut self.assuming,
            false => &mut self.plain,
        };
        Ok(!prover.admits(&exception, steps)? && prover.probe(&exception, steps)? == Probe::Refuted)
    }

    /// Whether a hypothesis adds to a weaker one: it is shorter, and no special case or digression.
    fn is_worth_showing(&self, stronger: usize, weaker: usize) -> bool {
        let Found { term, is_narrow, .. } = &self.found[stronger];
        length(term) < length(&self.found[weaker].term)
            && !is_narrow
            && term.spine().1.into_iter().filter_map(number::as_numeral).all(|own| own.is_zero())
            && self.question.is_familiar(term)
    }

    /// The weakest of those found, and then those that are shorter than a weaker one.
    fn choose(&mut self) -> Result<Vec<Term>> {
        let question = self.question;
        self.found.sort_by_cached_key(|Found { term, is_narrow, .. }| {
            (question.is_under_binder(term), *is_narrow, question.plainness(term))
        });
        let (mut weakest, mut shorter) = (Vec::<usize>::new(), Vec::new());
        'found: for own in 0..self.found.len() {
            let (mut kept, mut stronger) = (Vec::new(), Vec::new());
            for &other in &weakest {
                if self.implies(own, other)? {
                    continue 'found;
                } else if !self.implies(other, own)? {
                    kept.push(other);
                } else if self.is_worth_showing(other, own) {
                    stronger.push(other);
                }
            }
            shorter.splice(..0, stronger);
            weakest = [kept, vec![own]].concat();
        }
        let chosen = weakest.into_iter().chain(shorter).take(MOST_SHOWN);
        Ok(chosen.map(|place| self.found[place].term.clone()).collect())
    }
}
