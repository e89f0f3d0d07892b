//! The tactics `smt` and `arith`.

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::prelude::*;

use crate::background::Background;
use crate::failure::explain;
use crate::monomorph::{Schema, Vocabulary};
use crate::{Options, Outcome, refute_facts};

/// The tactic `smt`, with the built-in prover alone.
pub const SMT: Tactic = Tactic {
    name: "smt",
    syntax: "smt (steps := number) [fact, fact]",
    help: "Proves the goal from its hypotheses and the given facts, as an SMT solver would. It knows \
           equality, arithmetic, maps and datatypes, and instantiates quantifiers by matching. To \
           have a definition unfolded, name it among the facts.",
    example: "theorem bounded (f : int -> int) (a : int) :\n  \
              (forall x, f x <= x) -> f (f a) < a + 1\nby smt",
    run: |context, goal, call| smt_with(context, goal, call, &refute_facts),
};

/// The tactic `arith`.
pub const ARITH: Tactic = Tactic {
    name: "arith",
    syntax: "arith (steps := number) [fact, fact]",
    help: "Proves a goal of arithmetic over `nat`, `int` and `real` from its hypotheses. It decides \
           linear formulas with `/` and `%` by numerals, `abs`, `min`, `max`, casts and `if`, and \
           tries products too. It instantiates no quantifier: that is what `smt` adds.",
    example: "theorem half (n : int) : 0 <= n -> n / 2 <= n\nby arith",
    run: arith,
};

/// The tactics of this crate.
pub const TACTICS: &[Tactic] = &[SMT, ARITH];

/// A prover in the manner of [`refute_facts`].
pub type Refuter<'a> = &'a dyn Fn(&[Thm], &Options) -> Result<Outcome>;

fn arith(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let facts = vocabulary(goal).instances(&schemas(context, goal, call)?)?;
    prove("arith", goal, facts, &Options { quantifiers: false, ..options(call)? }, &refute_facts)
}

/// The tactic `smt`, with `refuter` as its prover.
pub fn smt_with(context: &Context, goal: &Goal, call: &Call, refuter: Refuter) -> Result<Progress> {
    let mut vocabulary = vocabulary(goal);
    let mut facts = vocabulary.instances(&schemas(context, goal, call)?)?;
    let Background { of_types, laws } = Background::of(context.env, &mut vocabulary)?;
    // A law that is named as well is free of its trigger.
    let is_unasked = |law: &&Term| !facts.iter().any(|fact| fact.concl() == *law);
    let unasked = laws.iter().map(Thm::concl).filter(is_unasked).cloned().collect();
    facts.splice(..0, of_types.into_iter().chain(laws));
    prove("smt", goal, facts, &Options { laws: unasked, ..options(call)? }, refuter)
}

/// The facts that `smt` uses on `goal` without being told.
pub fn background_of(env: &Env, goal: &Goal) -> Result<Vec<Thm>> {
    let Background { of_types, laws } = Background::of(env, &mut vocabulary(goal))?;
    Ok([of_types, laws].concat())
}

fn options(call: &Call) -> Result<Options<'static>> {
    let defaults = Options { higher_order: true, ..Options::default() };
    Ok(Options { steps: call.number_option("steps")?.unwrap_or(defaults.steps), ..defaults })
}

fn vocabulary(goal: &Goal) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.add(&goal.target);
    goal.hypotheses.iter().for_each(|hypothesis| vocabulary.add(&hypothesis.claim));
    vocabulary
}

fn schemas(context: &Context, goal: &Goal, call: &Call) -> Result<Vec<Schema>> {
    let schema =
        |given: holm_goal::Given| Ok(Schema { theorem: given.closed()?, rigid: given.rigid });
    call.facts(context, goal)?.into_iter().map(schema).collect()
}

fn prove(
    name: &str,
    goal: &Goal,
    mut facts: Vec<Thm>,
    options: &Options,
    refuter: Refuter,
) -> Result<Progress> {
    for claim in goal.claims().iter().chain([&goal.target.not()?]) {
        facts.push(Thm::assume(claim)?);
    }
    let mut outcome = refuter(&facts, options)?;
    // The laws may have taken the steps or the matches that a proof without them needs.
    if matches!(outcome, Outcome::GaveUp(_)) && !options.laws.is_empty() {
        facts.retain(|fact| !options.laws.contains(fact.concl()));
        if let Ok(refuted @ Outcome::Refuted(_)) = refute_facts(&facts, options) {
            outcome = refuted;
        }
    }
    match outcome {
        Outcome::Refuted(theorem) => Ok(Progress::done(theorem.by_contradiction(&goal.target)?)),
        Outcome::GaveUp(gave_up) => Err(explain(name, goal, &gave_up, options.steps)?),
    }
}
