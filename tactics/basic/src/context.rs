//! Tactics that rearrange a goal's variables and hypotheses.

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::prelude::*;

use crate::patterns::abbreviate;
use crate::{edit, words};

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "revert",
        syntax: "revert x h",
        help: "Moves variables and hypotheses back into the goal. A variable takes the hypotheses that speak of it along.",
        example: "theorem example (p : nat -> bool) (a : nat) : (forall n, p n) -> p a\nby { intro h; revert a; exact h }",
        run: |_, goal, call| revert(goal, &names(goal, call)?),
    },
    Tactic {
        name: "clear",
        syntax: "clear h x",
        help: "Removes hypotheses, and variables that nothing speaks of.",
        example: "theorem example (p q : bool) : p -> q -> q by { intro h k; clear h; exact k }",
        run: clear,
    },
    Tactic {
        name: "rename",
        syntax: "rename old new",
        help: "Gives a variable or a hypothesis another name.",
        example: "theorem example (p : bool) : p -> p by { intro h; rename h known; exact known }",
        run: |_, goal, call| match words(call).iter().map(|word| word.as_name()).collect::<Vec<_>>()
            [..]
        {
            [Some(old), Some(new)] if !new.contains('.') => {
                edit::rename(goal, &[(known(goal, old)?, new.into())])
            }
            _ => fail!("`rename` takes the old name and the new one"),
        },
    },
    Tactic {
        name: "generalize",
        syntax: "generalize term with x | generalize h : term with x at k",
        help: "Replaces a term by a new variable. With `h :` it keeps the equation `h : x = term`.",
        example: "theorem example (f : nat -> nat) : f 1 = f 1 by { generalize f 1 with y; rfl }",
        run: generalize,
    },
    Tactic {
        name: "skip",
        syntax: "skip",
        help: "Does nothing.",
        example: "theorem example : true by { first [assumption | skip]; trivial }",
        run: |_, goal, _| Ok(Progress::unchanged(goal.clone())),
    },
    Tactic {
        name: "sorry",
        syntax: "sorry",
        help: "Gives the goal up. The theorem, and all that rests on it, does not count as proved.",
        example: "theorem example (n : nat) : n < n * n + 1 by sorry",
        run: |context, goal, _| {
            Ok(Progress::done(holm_logic::axioms::sorry(context.declaration, &goal.target)?))
        },
    },
];

fn known(goal: &Goal, name: &str) -> Result<Name> {
    if !goal.has_name(name) {
        fail!("there is no variable or hypothesis `{name}`");
    }
    Ok(name.into())
}

fn names(goal: &Goal, call: &Call) -> Result<Vec<Name>> {
    if call.arguments.is_empty() {
        fail!("name a variable or a hypothesis");
    }
    let name = |word: &holm_goal::Argument| {
        let name = word.as_name().ok_or_else(|| error!("expected a name here"));
        name.and_then(|name| known(goal, name)).map_err(|error| error.at(word.span()))
    };
    words(call).iter().map(name).collect()
}

/// Moves these variables and hypotheses into the target: the variables first, and with them the
/// hypotheses that speak of them.
pub fn revert(goal: &Goal, names: &[Name]) -> Result<Progress> {
    let variables: Vec<Term> =
        names.iter().filter_map(|name| goal.variable(name)).cloned().collect();
    let depends = |claim: &Term| variables.iter().any(|variable| claim.has_free(variable));
    let unnamed = goal.hypotheses.iter().filter(|h| depends(&h.claim) && !names.contains(&h.name));
    let moved: Vec<_> =
        unnamed.chain(names.iter().filter_map(|name| goal.hypothesis(name))).collect();
    let premises: Vec<&Term> = moved.iter().map(|h| &h.claim).collect();
    let mut next = goal.with_target(connective::forall(
        &variables,
        &connective::implication(&premises, &goal.target)?,
    )?);
    next.variables.retain(|variable| !variables.contains(variable));
    next.hypotheses.retain(|h| moved.iter().all(|gone| gone.name != h.name));
    let count = premises.len();
    Ok(Progress::one(next, move |theorem| {
        (0..count).try_fold(theorem.spec_all(&variables)?, |theorem, _| theorem.undischarge())
    }))
}

fn clear(_: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let (names, mut next) = (names(goal, call)?, goal.clone());
    next.hypotheses.retain(|hypothesis| !names.contains(&hypothesis.name));
    let variables: Vec<&Term> = names.iter().filter_map(|name| goal.variable(name)).collect();
    if let Some(needed) = variables.iter().find(|variable| edit::mentions(&next, variable)) {
        fail!("{} cannot be cleared: the goal speaks of it", **needed);
    }
    next.variables.retain(|variable| !variables.contains(&variable));
    Ok(Progress::unchanged(next))
}

fn generalize(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let value = crate::argument(call, "a term")?.term(context, goal, None)?;
    let name = match &call.with[..] {
        [] => goal.fresh_name("x"),
        [holm_goal::Pattern::Name(name)] if goal.fresh_name(name) == *name => name.clone(),
        _ => fail!("after `with`, `generalize` takes one new name"),
    };
    let mut places = edit::places(goal, call)?;
    places.push(None);
    let occurs = |place| {
        edit::claim_at(goal, place).is_ok_and(|claim| claim.subterms().any(|part| *part == value))
    };
    if !places.iter().any(occurs) {
        fail!("{} does not occur", value);
    }
    abbreviate(goal, &Term::var(name, value.ty()), &value, call.label.as_ref(), &places)
}
