//! The prover as others call it.

use holm_logic::{Error, Result, Term, Thm, error};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::quantifier::Reach;
use crate::replay::replay;
use crate::search::{Progress, Search};
use crate::strategy::{STRATEGIES, Strategy};

/// The steps for each share in the first round. They grow by half in each round after.
const FIRST_ROUND: u64 = 100_000;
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
    /// Whether a quantifier that has triggers gets no others. Some verifiers have axioms that
    /// contradict each other at instances which their triggers never make.
    pub keeps_to_triggers: bool,
    /// Assertions that nobody asked for. Each keeps to its trigger, or else to its left side.
    pub laws: FxHashSet<Term>,
    /// Whether functions may occur as values, or with only some of their arguments.
    pub higher_order: bool,
    /// Instances to make first: a closed quantified formula, and values for its leading variables.
    pub hints: Vec<(Term, Vec<Term>)>,
    /// The witnesses for existential claims that `hints` speak of: variables free in no formula.
    pub witnesses: FxHashMap<Term, Vec<Term>>,
    /// Called now and then with the steps spent. The search gives up when it answers true.
    pub poll: Option<&'a dyn Fn(u64) -> bool>,
    /// Shown the first assignment that cannot be refuted. The search gives up if it answers true.
    pub inspect: Option<&'a dyn Fn(&GaveUp) -> bool>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            steps: 20_000_000,
            quantifiers: true,
            keeps_to_triggers: false,
            laws: FxHashSet::default(),
            higher_order: false,
            hints: Vec::new(),
            witnesses: FxHashMap::default(),
            poll: None,
            inspect: None,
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reason {
    /// It reached an assignment from which nothing more follows by its means.
    Saturated,
    /// Its steps ran out.
    #[default]
    Budget,
}

/// What is known of a search that found no proof.
#[derive(Default)]
pub struct GaveUp {
    /// Why it ended.
    pub reason: Reason,
    /// The steps spent.
    pub steps: u64,
    /// The number of instances of each quantified formula, most first.
    pub instances: Vec<(Term, usize)>,
    /// The quantifier whose instances went on making terms for more instances, if one did.
    pub runaway: Option<Runaway>,
    /// If it saturated, the atoms that it could not refute, with their truth values.
    pub assignment: Vec<(Term, bool)>,
    /// If it saturated, the values of the numbers in those atoms.
    pub values: Vec<(Term, String)>,
    /// For [`Options::inspect`], the terms in those atoms.
    pub terms: Vec<Placed>,
}

/// A quantifier that seems to be in a matching loop.
pub struct Runaway {
    /// The quantified formula.
    pub formula: Term,
    /// How many of its instances were made.
    pub instances: usize,
}

impl Runaway {
    /// What to tell the user.
    pub fn describe(&self) -> Error {
        let Runaway { formula, instances } = self;
        error!(
            "a matching loop is likely: its own terms led to {instances} instances of {}",
            formula
        )
    }
}

/// What an assignment says of a term.
pub struct Placed {
    /// The term.
    pub term: Term,
    /// A number that it shares with the terms known to be equal to it.
    pub class: usize,
    /// Its value, if it is a formula, a number or a word, and has been given one.
    pub value: Option<String>,
}

/// Try to derive `false` from formulas. The theorem's hypotheses are the formulas that it needs.
///
/// The search starts from the last formula, so a negated goal belongs there.
pub fn refute(assertions: &[Term], options: &Options) -> Result<Outcome> {
    match crate::selection::attempt(assertions, options)? {
        Some(theorem) => Ok(Outcome::Refuted(theorem)),
        None => refute_whole(assertions, options),
    }
}

pub(crate) fn refute_whole(assertions: &[Term], options: &Options) -> Result<Outcome> {
    let first = Runner::new(Search::new(assertions, options, STRATEGIES[0])?);
    let mut race = Race { assertions, options, runners: vec![first], budget: options.steps };
    race.run().map_err(|error| race.blame(error))
}

struct Runner<'a> {
    search: Search<'a>,
    /// Whether it has saturated, or could find nothing that a saturated one has not.
    is_finished: bool,
}

impl<'a> Runner<'a> {
    fn new(search: Search<'a>) -> Runner<'a> {
        Runner { search, is_finished: false }
    }
}

/// One search for each strategy begun so far.
struct Race<'a> {
    assertions: &'a [Term],
    options: &'a Options<'a>,
    runners: Vec<Runner<'a>>,
    budget: u64,
}

impl Race<'_> {
    fn run(&mut self) -> Result<Outcome> {
        let (assertions, options, first) = (self.assertions, self.options, &self.runners[0].search);
        let (has_words, is_ground) = (first.words.occur, !first.formulas.has_quantifier);
        let is_propositional = is_ground && !first.formulas.has_objects;
        // However large the problem is, setting it up leaves a whole round for the search.
        let mut round = FIRST_ROUND.max(first.steps());
        if !(has_words && is_ground)
            && let Some(theorem) = self.take_turn(0, round)?
        {
            return Ok(Outcome::Refuted(theorem));
        }
        let is_circuit = has_words || is_propositional && !self.runners[0].is_finished;
        if is_circuit
            && let Some(outcome) =
                crate::circuits::attempt(assertions, options, &mut self.runners[0].search)?
        {
            return Ok(outcome);
        }
        let mut waiting = STRATEGIES.into_iter().skip(1);
        let mut may_widen = true;
        while self.spent() < self.budget {
            for number in 0.. {
                if number == self.runners.len() {
                    let Some(strategy) = self.next_strategy(&mut waiting) else { break };
                    self.runners.push(Runner::new(Search::new(assertions, options, strategy)?));
                }
                if let Some(theorem) = self.take_turn(number, round)? {
                    return Ok(Outcome::Refuted(theorem));
                }
            }
            if self.runners.iter().all(|runner| runner.is_finished)
                && !(std::mem::take(&mut may_widen) && self.widen()?)
            {
                break;
            }
            round = round.saturating_add(round / 2);
        }
        self.give_up()
    }

    /// Adds to an interruption the quantifier that the time is likely to have gone into.
    fn blame(&self, error: Error) -> Error {
        match self.runners[0].search.runaway().filter(|_| error.stop().is_some()) {
            Some(runaway) => error.note(runaway.describe()),
            None => error,
        }
    }

    fn spent(&self) -> u64 {
        self.runners.iter().map(|runner| runner.search.steps()).sum()
    }

    /// The next strategy that could find what the first cannot.
    fn next_strategy(&self, waiting: &mut impl Iterator<Item = Strategy>) -> Option<Strategy> {
        let first = &self.runners[0];
        if !first.search.has_quantifiers() || self.spent() >= self.budget {
            return None;
        }
        waiting.find(|strategy| !first.is_finished || strategy.reach > Reach::Natural)
    }

    /// Begins again, with more room, the later strategies that ended at their limit on matches.
    /// Returns whether there were any.
    fn widen(&mut self) -> Result<bool> {
        let searches = self.runners.iter().map(|runner| &runner.search);
        let cramped =
            searches.filter(|own| own.strategy.reach > Reach::Natural && own.is_cramped());
        let strategies: Vec<_> = cramped.map(|search| search.strategy.widened()).collect();
        for &strategy in &strategies {
            self.runners.push(Runner::new(Search::new(self.assertions, self.options, strategy)?));
        }
        Ok(!strategies.is_empty())
    }

    /// Let one search go on until it has had its share of `round`.
    fn take_turn(&mut self, number: usize, round: u64) -> Result<Option<Thm>> {
        let limit = round.saturating_mul(self.runners[number].search.strategy.share);
        while self.spent() < self.budget
            && let Runner { search, is_finished: is_finished @ false } = &mut self.runners[number]
            && search.steps() < limit
        {
            match search.run(search.steps() + POLL_INTERVAL)? {
                Progress::Refuted(step) => {
                    return replay(search, self.assertions, step).map(Some);
                }
                Progress::Saturated if number > 0 => *is_finished = true,
                Progress::Saturated => {
                    if let Some(inspect) = self.options.inspect
                        && inspect(&search.full_report()?)
                    {
                        self.budget = 0;
                    }
                    self.despair()
                }
                Progress::Paused if self.options.poll.is_some_and(|poll| poll(self.spent())) => {
                    self.budget = 0
                }
                Progress::Paused => {}
            }
        }
        Ok(None)
    }

    /// The first strategy has saturated, so the goal is likely false, which the user wants to hear soon.
    fn despair(&mut self) {
        let grace = if self.budget == u64::MAX { GRACE } else { self.budget / 4 };
        self.budget = self.budget.min(self.spent() + grace);
        for runner in &mut self.runners {
            runner.is_finished |= runner.search.strategy.reach <= Reach::Natural;
        }
    }

    /// The first strategy keeps closest to the problem as it is written, so it tells the user most.
    fn give_up(&mut self) -> Result<Outcome> {
        let steps = self.spent();
        let first = &mut self.runners[0];
        let reason = if first.is_finished { Reason::Saturated } else { Reason::Budget };
        first.search.report(reason, steps).map(Outcome::GaveUp)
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
