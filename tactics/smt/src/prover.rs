//! The prover as others call it.

use holm_logic::{Result, Term, Thm};
use rustc_hash::FxHashMap;

use crate::replay::replay;
use crate::search::{Progress, Search};
use crate::strategy::STRATEGIES;

/// The steps that each strategy gets in the first round. They grow by half in each round after.
const FIRST_ROUND: u64 = 300_000;
const POLL_INTERVAL: u64 = 20_000;
/// With no budget, the steps that the other strategies get once the first has saturated.
const GRACE: u64 = 15_000_000;

/// What the prover may do.
#[derive(Clone)]
pub struct Options<'a> {
    /// The budget. A million steps take about 50 ms.
    pub steps: u64,
    /// Whether to look for instances of universal claims. Existential ones always get witnesses.
    pub quantifiers: bool,
    /// Whether functions may occur as values, or with only some of their arguments.
    pub higher_order: bool,
    /// Instances to make first: a closed quantified formula, and values for its leading variables.
    pub hints: Vec<(Term, Vec<Term>)>,
    /// The witnesses for existential claims that `hints` speak of: variables free in no formula.
    pub witnesses: FxHashMap<Term, Vec<Term>>,
    /// Called now and then with the steps spent. The search gives up when it answers true.
    pub poll: Option<&'a dyn Fn(u64) -> bool>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            steps: 20_000_000,
            quantifiers: true,
            higher_order: false,
            hints: Vec::new(),
            witnesses: FxHashMap::default(),
            poll: None,
        }
    }
}

/// The prover's answer.
pub enum Outcome {
    /// `false` follows from the hypotheses of this theorem.
    Refuted(Thm),
    /// No contradiction was found.
    GaveUp(GaveUp),
}

/// Why the search ended without a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It reached an assignment from which nothing more follows by its means.
    Saturated,
    /// Its steps ran out.
    Budget,
}

/// What is known of a search that found no proof.
pub struct GaveUp {
    /// Why it ended.
    pub reason: Reason,
    /// The steps spent.
    pub steps: u64,
    /// The number of instances of each quantified formula, most first.
    pub instances: Vec<(Term, usize)>,
    /// If it saturated, the atoms that it could not refute, with their truth values.
    pub assignment: Vec<(Term, bool)>,
    /// If it saturated, the values of the numbers in those atoms.
    pub values: Vec<(Term, String)>,
}

/// Try to derive `false` from formulas. The theorem's hypotheses are the formulas that it needs.
///
/// The search starts from the last formula, so a negated goal belongs there.
pub fn refute(assertions: &[Term], options: &Options) -> Result<Outcome> {
    let first = Search::new(assertions, options, STRATEGIES[0])?;
    let (has_words, is_ground) = (first.words.occur, !first.formulas.has_quantifier);
    let mut race =
        Race { assertions, options, searches: vec![(first, false)], budget: options.steps };
    let mut limit = FIRST_ROUND;
    if !(has_words && is_ground)
        && let Some(outcome) = race.take_turn(0, limit)?
    {
        return Ok(outcome);
    }
    if has_words && let Some(outcome) = crate::circuits::attempt(assertions, options)? {
        return Ok(outcome);
    }
    loop {
        for (number, strategy) in STRATEGIES.into_iter().enumerate() {
            if number == race.searches.len() {
                if !race.searches[0].0.has_quantifiers() || race.spent() >= race.budget {
                    break;
                }
                race.searches.push((Search::new(assertions, options, strategy)?, false));
            }
            if let Some(outcome) = race.take_turn(number, limit)? {
                return Ok(outcome);
            }
        }
        if race.spent() >= race.budget || race.searches.iter().all(|&(_, saturated)| saturated) {
            return race.give_up();
        }
        limit = limit.saturating_add(limit / 2);
    }
}

/// One search for each strategy begun so far, and whether it has saturated.
struct Race<'a> {
    assertions: &'a [Term],
    options: &'a Options<'a>,
    searches: Vec<(Search<'a>, bool)>,
    budget: u64,
}

impl Race<'_> {
    fn spent(&self) -> u64 {
        self.searches.iter().map(|(search, _)| search.steps()).sum()
    }

    /// Let one search go on until it has taken `limit` steps. Gives the refutation if it finds one.
    fn take_turn(&mut self, number: usize, limit: u64) -> Result<Option<Outcome>> {
        while !self.searches[number].1
            && self.searches[number].0.steps() < limit
            && self.spent() < self.budget
        {
            let (search, saturated) = &mut self.searches[number];
            match search.run(search.steps() + POLL_INTERVAL)? {
                Progress::Refuted(step) => {
                    return Ok(Some(Outcome::Refuted(replay(search, self.assertions, step)?)));
                }
                Progress::Saturated => {
                    *saturated = true;
                    if number == 0 {
                        // The goal is now likely false, which the user wants to hear soon.
                        let grace = if self.budget == u64::MAX { GRACE } else { self.budget / 4 };
                        self.budget = self.budget.min(self.spent() + grace);
                    }
                }
                Progress::Paused if self.options.poll.is_some_and(|poll| poll(self.spent())) => {
                    self.budget = 0
                }
                Progress::Paused => {}
            }
        }
        Ok(None)
    }

    /// The first strategy keeps closest to the problem as it is written, so it tells the user most.
    fn give_up(mut self) -> Result<Outcome> {
        let steps = self.spent();
        let (first, saturated) = &mut self.searches[0];
        let reason = if *saturated { Reason::Saturated } else { Reason::Budget };
        first.report(reason, steps).map(Outcome::GaveUp)
    }
}

/// Like [`refute`], from theorems. The result has the hypotheses of those that it needs.
pub fn refute_facts(facts: &[Thm], options: &Options) -> Result<Outcome> {
    let assertions: Vec<Term> = facts.iter().map(|fact| fact.concl().clone()).collect();
    Ok(refute(&assertions, options)?.discharge(facts))
}

impl Outcome {
    /// Replaces the hypotheses of a refutation that `facts` conclude by those facts' own.
    pub fn discharge(self, facts: &[Thm]) -> Outcome {
        let Outcome::Refuted(theorem) = self else { return self };
        let used: Vec<_> = facts.iter().filter(|fact| theorem.has_hyp(fact.concl())).collect();
        Outcome::Refuted(used.into_iter().fold(theorem, |theorem, fact| theorem.prove_hyp(fact)))
    }
}
