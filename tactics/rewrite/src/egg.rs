//! Equality saturation. The search grows an e-graph and makes no theorems; only the steps that its
//! explanation uses are replayed by the kernel.

mod ac;
mod graph;
mod replay;
mod search;

use holm_goal::{Call, Context, Given, Goal, Progress, Tactic};
use holm_logic::prelude::*;

use self::search::Search;
use crate::Rule;

/// The usual budget, in attempts to match.
pub const STEPS: u64 = 1_000_000;

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "egg",
        syntax: "egg [fact, fact] using [term, term] | egg (steps := 1000000)",
        help: "Proves an equation, or any other goal that rewrites to `true`, by equality saturation. \
               It applies every rule in both directions at once, so it finds proofs that go uphill.\n\n\
               - It uses the given facts and the hypotheses without quantifiers. With no facts, it uses all hypotheses.\n\
               - A variable that one side lacks ranges over the goal's subterms, and the terms after `using`.\n\
               - It proves conditions, folds numerals and works under binders.\n\
               - If an operator has both an associative and a commutative rule, its operands are sorted and matched as a bag.\n\
               - When it fails, it shows the smallest form that each side reached.",
        example: "theorem example (mul : 'a -> 'a -> 'a) (inv : 'a -> 'a) (e a b : 'a) :\n  \
                  (forall x y z, mul (mul x y) z = mul x (mul y z)) -> (forall x, mul e x = x) ->\n  \
                  (forall x, mul (inv x) x = e) -> mul a b = e -> b = mul (inv a) e\nby egg",
        run: |context, goal, call| saturate(context, goal, call, false),
    },
    Tactic {
        name: "egg?",
        syntax: "egg? [fact, fact] using [term, term] | egg? (steps := 1000000)",
        help: "Runs `egg`, and prints the proof that it found as a `calc`.",
        example: "theorem example (a b c : int) : a * (b + c) = c * a + a * b\nby egg? [mul_add, mul_comm, add_comm]",
        run: |context, goal, call| saturate(context, goal, call, true),
    },
];

/// The theorem of `claim`, if saturation with `rules` finds it within `steps`.
pub fn prove(env: &Env, rules: &[Rule], claim: &Term, steps: u64) -> Result<Option<Thm>> {
    let mut search = Search::new(env, rules, claim, &[])?;
    search.run(steps)?.then(|| search.theorem()).transpose()
}

fn saturate(context: &Context, goal: &Goal, call: &Call, explains: bool) -> Result<Progress> {
    let (facts, steps) =
        (call.facts(context, goal)?, call.number_option("steps")?.unwrap_or(STEPS));
    holm_basic::intros(goal)?.then(|goal| {
        let mut rules = facts.iter().map(Rule::of).collect::<Result<Vec<_>>>()?.concat();
        for hypothesis in goal
            .hypotheses
            .iter()
            .filter(|h| facts.iter().all(|given| !given.theorem.concludes(&h.claim)))
        {
            let own = Rule::of(&Given::from_hypothesis(hypothesis)?)?;
            rules.extend(
                own.into_iter().filter(|rule| facts.is_empty() || rule.variables.is_empty()),
            );
        }
        let written = call
            .using
            .iter()
            .flat_map(|using| using.as_list().unwrap_or_else(|| vec![using.clone()]));
        let like = goal.target.as_eq().map(|(side, _)| side.ty());
        let guide = |term: holm_goal::Argument| {
            term.term(context, goal, like).or_else(|_| term.term(context, goal, None))
        };
        let mut search = Search::new(
            context.env,
            &rules,
            &goal.target,
            &written.map(guide).collect::<Result<Vec<_>>>()?,
        )?;
        if !search.run(steps)? {
            return Err(search.failure(steps));
        } else if explains {
            context.remark(search.calculation()?);
        }
        search.theorem().map(Progress::done)
    })
}
