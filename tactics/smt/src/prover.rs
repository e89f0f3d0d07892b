//! The prover as others call it.

use holm_logic::{Result, Term, Thm};
use rustc_hash::FxHashMap;

use crate::replay::replay;
use crate::search::{Progress, Search};
use crate::strategy::STRATEGIES;

/// The steps that each strategy gets in the first round. They double in each round after.
const FIRST_ROUND: u64 = 300_000;
const POLL_INTERVAL: u64 = 20_000;

/// What the prover may do.
#[derive(Clone)]
pub struct Options<'a> {
    /// The budget. A million steps take about a tenth of a second.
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
    let mut searches: Vec<(Search, bool)> = Vec::new();
    let mut limit = FIRST_ROUND;
    loop {
        for (number, strategy) in STRATEGIES.into_iter().enumerate() {
            if number == searches.len() {
                if searches.first().is_some_and(|(first, _)| !first.has_quantifiers()) {
                    break;
                }
                searches.push((Search::new(assertions, options, strategy)?, false));
                if number == 0
                    && searches[0].0.words.occur
                    && let Some(outcome) = crate::circuits::attempt(assertions, options)?
                {
                    return Ok(outcome);
                }
            }
            loop {
                let (search, saturated) = &mut searches[number];
                if *saturated {
                    break;
                }
                match search.run(search.steps() + POLL_INTERVAL)? {
                    Progress::Refuted(step) => {
                        return replay(search, assertions, step).map(Outcome::Refuted);
                    }
                    Progress::Saturated => *saturated = true,
                    Progress::Paused => {
                        let (has_had_its_turn, steps) = (search.steps() >= limit, spent(&searches));
                        if steps >= options.steps || options.poll.is_some_and(|poll| poll(steps)) {
                            return give_up(searches);
                        }
                        if has_had_its_turn {
                            break;
                        }
                    }
                }
            }
        }
        if searches.iter().all(|&(_, saturated)| saturated) {
            return give_up(searches);
        }
        limit = limit.saturating_mul(2);
    }
}

fn spent(searches: &[(Search, bool)]) -> u64 {
    searches.iter().map(|(search, _)| search.steps()).sum()
}

/// The first strategy keeps closest to the problem as it is written, so it tells the user most.
fn give_up(mut searches: Vec<(Search, bool)>) -> Result<Outcome> {
    let steps = spent(&searches);
    let (first, saturated) = &mut searches[0];
    first
        .report(if *saturated { Reason::Saturated } else { Reason::Budget }, steps)
        .map(Outcome::GaveUp)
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
