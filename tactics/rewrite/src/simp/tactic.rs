//! `simp` and its relatives.

use holm_basic::edit::{self, Place};
use holm_goal::{Call, Context, Given, Goal, Progress, Tactic};
use holm_logic::prelude::*;

use super::defaults::CORE;
use super::{Options, Simplifier};

/// How often `simp_all` goes over the goal at the most.
const MOST_ROUNDS: usize = 12;

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "simp",
        syntax: "simp [fact, <- fact, *] at h | simp only [fact] | simp (steps := 200000)",
        help: "Rewrites with the `@[simp]` facts and the given ones until nothing changes. `*` stands \
               for the hypotheses, and `only` leaves the `@[simp]` facts out. It fails if nothing changes.\n\n\
               - It reduces `fun`, `let` and `match`, computes with numerals, tells constructors apart, \
               and cancels what both sides of a comparison share.\n\
               - A rule's conditions must be hypotheses or simplify to `true`.\n\
               - It uses `p` as a rule in `q` of `p -> q`, and the condition of an `if` in its branches. \
               A fact marked `@[cong]` gives another constant such a context.\n\
               - A rule such as `a + b = b + a` fires only towards a fixed order of terms.\n\
               - A recursive definition unfolds only where its guard or match is decided. The pattern \
               `k + 1` also matches `3` and `n + 2`.",
        example: "theorem example (p : bool) (f : nat -> nat) (k : nat) : f k = 2 -> p -> f (k + 1 - 1) + 0 < 3 /\\ p\nby { intro h; simp [h] }",
        run: |context, goal, call| Ok(simp(context, goal, call)?.0),
    },
    Tactic {
        name: "simp?",
        syntax: "simp? [fact, <- fact, *] at h | simp? only [fact] | simp? (steps := 200000)",
        help: "Runs `simp`, and prints the `simp only` with just the facts that it used.",
        example: "theorem example (a : nat) : a * 1 + 0 = a by simp?",
        run: explain,
    },
    Tactic {
        name: "simp_all",
        syntax: "simp_all [fact] | simp_all only [fact] | simp_all (steps := 200000)",
        help: "Simplifies the hypotheses and the goal by each other, until nothing changes.",
        example: "theorem example (p q r : bool) : (q -> r) -> (p -> q) -> p -> r by { intros; simp_all }",
        run: |context, goal, call| {
            let facts = call.facts(context, goal)?;
            simplify_all(context.env, goal, &facts, options(call)?, &mut Vec::new())?
                .ok_or_else(|| error!("`simp_all` changes nothing"))
        },
    },
    Tactic {
        name: "simpa",
        syntax: "simpa [fact] using h | simpa only [fact]",
        help: "Simplifies the goal and the fact `h`, and closes the one by the other. Without `using`, it tries each hypothesis.",
        example: "theorem example (p : nat -> bool) (a : nat) : p (a + 0) -> p (1 * a) by { intro h; simpa using h }",
        run: simpa,
    },
];

fn options(call: &Call) -> Result<Options<'static>> {
    let usual = Options::default();
    Ok(Options {
        defaults: !call.only,
        steps: call.number_option("steps")?.unwrap_or(usual.steps),
        ..usual
    })
}

fn simp(context: &Context, goal: &Goal, call: &Call) -> Result<(Progress, Vec<Name>)> {
    let (mut facts, mut hypotheses, mut used) = (Vec::new(), false, Vec::new());
    for written in call.list() {
        if written.is_star() {
            hypotheses = true;
        } else {
            facts.extend(written.facts(context, goal)?);
        }
    }
    let places = edit::places(goal, call)?;
    match simplify_at(context.env, goal, &places, &facts, hypotheses, options(call)?, &mut used)? {
        Some(progress) => Ok((progress, used)),
        None => Err(no_progress(context.env, goal, &facts, hypotheses)),
    }
}

fn no_progress(env: &Env, goal: &Goal, facts: &[Given], uses_hypotheses: bool) -> Error {
    let error = error!("`simp` changes nothing");
    let is_recursive = |given: &&Given| {
        given.entry.as_ref().is_some_and(|entry| env.tag_of(entry, "recursive").is_some())
    };
    match facts.iter().find(is_recursive) {
        Some(Given { name, .. }) => error.note(error!("`{name}` is recursive, so it unfolds only where its guard or match is decided; `unfold {name}` does it anyway")),
        None if !uses_hypotheses && !goal.hypotheses.is_empty() => error.note(error!("`simp [*]` uses the hypotheses too")),
        None => error,
    }
}

fn explain(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let (progress, used) = simp(context, goal, call)?;
    let reversed: Vec<Name> = call
        .facts(context, goal)?
        .into_iter()
        .filter(|given| given.reversed)
        .map(|given| given.name)
        .collect();
    let cite = |name: &Name| {
        format!(
            "{}{}",
            if reversed.contains(name) { "<- " } else { "" },
            name.trim_end_matches(".equations")
        )
    };
    let list: Vec<String> =
        used.iter().filter(|name| !CORE.contains(&&***name)).map(cite).collect();
    let at = call.at.as_ref().map_or(String::new(), |at| {
        let marks = [(at.target, "|-"), (at.everywhere, "*")]
            .into_iter()
            .filter(|mark| mark.0)
            .map(|mark| mark.1);
        at.hypotheses
            .iter()
            .map(|name| &**name)
            .chain(marks)
            .fold(" at".to_owned(), |text, place| text + " " + place)
    });
    context.remark(error!("simp only [{}]{at}", list.join(", ")));
    Ok(progress)
}

/// A simplifier for `place`, which knows the other hypotheses. Those among `facts` are taken as they now stand.
fn prepare<'a>(
    env: &'a Env,
    goal: &Goal,
    place: &Place,
    facts: &[Given],
    hypotheses: bool,
    options: Options<'a>,
) -> Result<Simplifier<'a>> {
    let mut simplifier = Simplifier::new(env, options);
    let others = || goal.hypotheses.iter().filter(|h| Some(&h.name) != place.as_ref());
    others().try_for_each(|h| simplifier.know(&Thm::assume(&h.claim)?))?;
    let (named, local): (Vec<_>, Vec<_>) = facts.iter().partition(|given| given.entry.is_some());
    named.into_iter().try_for_each(|given| simplifier.add(given))?;
    simplifier.add_rules(options.rules, false)?;
    for given in local {
        match others().find(|h| h.name == given.name) {
            _ if !given.theorem.has_hyp(given.theorem.concl()) => simplifier.add(given)?,
            Some(current) => simplifier
                .add(&Given { reversed: given.reversed, ..Given::from_hypothesis(current)? })?,
            None => {}
        }
    }
    for hypothesis in others().filter(|_| hypotheses) {
        simplifier.add_hypothesis(&hypothesis.name, &Thm::assume(&hypothesis.claim)?)?;
    }
    Ok(simplifier)
}

/// Simplifies each of `places` by `facts`, and by the other hypotheses if `hypotheses` says so.
/// `None` if nothing changes. The names of the rules that fire are added to `used`.
pub fn simplify_at(
    env: &Env,
    goal: &Goal,
    places: &[Place],
    facts: &[Given],
    hypotheses: bool,
    options: Options,
    used: &mut Vec<Name>,
) -> Result<Option<Progress>> {
    let (mut progress, mut is_changed) = (Progress::unchanged(goal.clone()), false);
    for place in places {
        progress = progress.then(|goal| {
            let mut simplifier = prepare(env, goal, place, facts, hypotheses, options)?;
            let claim = edit::claim_at(goal, place)?;
            let absurdity = simplifier.absurdity().filter(|_| hypotheses || !facts.is_empty());
            let change = if absurdity.is_some() { None } else { simplifier.simplify(claim)? };
            let known: Set<Name> = used.iter().cloned().collect();
            used.extend(
                simplifier.fired().into_iter().filter(|&name| !known.contains(name)).cloned(),
            );
            let is_settled = claim.is_true() || (claim.is_false() && place.is_some());
            is_changed |=
                absurdity.is_some() || is_settled || conv::result(claim, &change) != claim;
            match absurdity {
                Some(absurd) => Ok(Progress::done(absurd.ex_falso(&goal.target)?)),
                None => edit::change_at(goal, place, change)?.then(|goal| settle(goal, place)),
            }
        })?;
    }
    Ok(is_changed.then_some(progress))
}

/// Closes the goal, or drops the hypothesis, if a truth value stands at `place`.
pub(crate) fn settle(goal: &Goal, place: &Place) -> Result<Progress> {
    let claim = edit::claim_at(goal, place)?;
    Ok(match (place, claim.formula()) {
        (None, Formula::True) => Progress::done(Thm::truth()),
        (Some(_), Formula::False) => Progress::done(Thm::assume(claim)?.ex_falso(&goal.target)?),
        (Some(name), Formula::True) => edit::replace_hypothesis(goal, name, Vec::new()),
        _ => Progress::unchanged(goal.clone()),
    })
}

/// Simplifies the hypotheses and the target by each other, until nothing changes. `None` if nothing does.
pub fn simplify_all(
    env: &Env,
    goal: &Goal,
    facts: &[Given],
    options: Options,
    used: &mut Vec<Name>,
) -> Result<Option<Progress>> {
    let mut whole: Option<Progress> = None;
    for _ in 0..MOST_ROUNDS {
        let Some(current) = whole.as_ref().map_or(Some(goal), |progress| progress.subgoals.first())
        else {
            break;
        };
        let Some(round) =
            simplify_at(env, current, &edit::everywhere(current), facts, true, options, used)?
        else {
            break;
        };
        whole =
            Some(whole.map_or(Ok(round.clone()), |progress| progress.then(|_| Ok(round.clone())))?);
    }
    Ok(whole)
}

fn simpa(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let bare = Goal { hypotheses: Default::default(), ..goal.clone() };
    let mut simplifier = prepare(context.env, &bare, &None, &[], false, options(call)?)?;
    goal.hypotheses.iter().try_for_each(|h| simplifier.know(&Thm::assume(&h.claim)?))?;
    call.facts(context, goal)?.iter().try_for_each(|given| simplifier.add(given))?;
    let candidates = match &call.using {
        Some(written) => written.facts(context, goal)?,
        None => goal.hypotheses.iter().rev().map(Given::from_hypothesis).collect::<Result<_>>()?,
    };
    edit::change_at(goal, &None, simplifier.simplify(&goal.target)?)?.then(|goal| {
        let mut error = error!(
            "the goal simplifies to {}, which is not among the simplified facts",
            goal.target
        );
        if goal.target.is_true() {
            return Ok(Progress::done(Thm::truth()));
        }
        for given in &candidates {
            let theorem = given.theorem.convert(|claim| simplifier.simplify(claim))?;
            if theorem.concl().is_false() {
                return Ok(Progress::done(theorem.ex_falso(&goal.target)?));
            }
            error = error.note(error!("`{}` simplifies to {}", given.name, theorem.concl()));
            let applied =
                holm_basic::apply(goal, &Given { theorem, entry: None, ..given.clone() })?;
            if let Some(progress) = applied.filter(|progress| progress.subgoals.is_empty()) {
                return Ok(progress);
            }
        }
        Err(error)
    })
}
