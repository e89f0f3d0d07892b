//! Tactics for equations.

use holm_goal::{Call, Context, Given, Goal, Pattern, Progress, Tactic};
use holm_logic::Space;
use holm_logic::conv::Change;
use holm_logic::prelude::*;

use crate::instance::{Part, Plan};
use crate::patterns::{eliminate, introduce, solved_form, substitute, with_new_variable};
use crate::unify::Unifier;
use crate::{apply, assumption, edit, word_patterns, words};

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "rfl",
        syntax: "rfl",
        help: "Closes `a = a`. It also closes `r a a` for a relation with a fact `r_refl`, such as `<=`.",
        example: "theorem example (a : nat) : (fun x => x) a = a by rfl",
        run: |context, goal, _| match (reflexive(context.env, &goal.target)?, goal.target.as_eq()) {
            (Some(theorem), _) => Ok(Progress::done(theorem)),
            (_, Some((a, b))) => fail!("{} is not the same as {}", a, b),
            _ => fail!("{} is not reflexive", goal.target),
        },
    },
    Tactic {
        name: "symm",
        syntax: "symm | symm at h",
        help: "Swaps the sides of `a = b` or `a != b`.",
        example: "theorem example (a b : nat) : a = b -> b = a by { intro h; symm; exact h }",
        run: |_, goal, call| {
            let start = Progress::unchanged(goal.clone());
            edit::places(goal, call)?
                .iter()
                .try_fold(start, |progress, place| progress.then(|goal| symm(goal, place)))
        },
    },
    Tactic {
        name: "ext",
        syntax: "ext x y",
        help: "Proves two functions equal by their values. On a type `T` with a fact `T.ext`, such as \
               sets, maps and records, it applies that fact. With no names it goes on as long as it can.",
        example: "theorem example (f g : nat -> nat) : (forall x, f x = g x) -> f = g\nby { intro h; ext x; exact h x }",
        run: |context, goal, call| match ext(context.env, goal, &word_patterns(call)?)? {
            Some(progress) => Ok(progress),
            None => fail!(
                "{} is not an equation between functions, or on a type with a fact `ext`",
                goal.target
            ),
        },
    },
    Tactic {
        name: "subst",
        syntax: "subst h k",
        help: "Eliminates a variable by a hypothesis `x = t` or `t = x`. Name the hypothesis or the \
               variable; with no name, it uses every such hypothesis.",
        example: "theorem example (p : nat -> bool) (a : nat) : a = 2 -> p a -> p 2\nby { intro e h; subst e; exact h }",
        run: subst,
    },
    Tactic {
        name: "congr",
        syntax: "congr | congr depth",
        help: "Reduces `f a = f b` to `a = b`. It goes as deep as the sides agree, under binders too, or to the given depth.",
        example: "theorem example (f : nat -> nat -> nat) (a b : nat) : b = a -> f 1 a = f 1 b\nby { intro h; congr; exact h.symm }",
        run: |_, goal, call| {
            let depth = match &call.arguments[..] {
                [] => u64::MAX,
                [depth] => depth
                    .as_number()
                    .ok_or_else(|| error!("the depth is a number").at(depth.span()))?,
                _ => fail!("`congr` takes one number"),
            };
            congruence(goal, depth)?.ok_or_else(|| {
                error!("{} is not an equation between applications of one function", goal.target)
            })
        },
    },
];

/// `⊢ claim = true` or `false`, if it compares numerals or equates different constructors.
pub fn decide_atom(env: &Env, claim: &Term) -> Result<Change> {
    // Early in the library, the lemmas that these need do not exist yet.
    if let Some(value) = Error::attempt(holm_bitvec::evaluate(claim))?.flatten() {
        return Ok(Some(value));
    }
    match Error::attempt(holm_arith::evaluate(claim))?.flatten() {
        None => Ok(Error::attempt(holm_data::distinguish(env, claim))?.flatten()),
        value => Ok(value),
    }
}

/// The theorem of `claim`, if it is `true`, reflexive, or a true comparison of numerals.
pub fn reflexive(env: &Env, claim: &Term) -> Result<Option<Thm>> {
    if claim.is_true() {
        return Ok(Some(Thm::truth()));
    }
    match (claim.as_eq(), claim.as_call()) {
        (Some((a, b)), _) if a == b => return Ok(Some(Thm::refl(a)?)),
        (Some((a, b)), _) => return Error::attempt(conv::beta_eta_equal(a, b)),
        (_, Some((relation, [a, b]))) if a == b => {
            if let Some(entry) = env.get(Space::Fact, &format!("{}_refl", relation.name())) {
                let mut unifier = Unifier::default();
                let plan = Plan::by(&Given::from_entry(entry)?, claim, &mut unifier)?;
                return plan.map(|plan| plan.theorem(&unifier)?.fit(claim)).transpose();
            }
        }
        _ => {}
    }
    decide_atom(env, claim)?
        .filter(|value| value.rhs().is_ok_and(Term::is_true))
        .map(|value| value.holds())
        .transpose()
}

fn symm(goal: &Goal, place: &edit::Place) -> Result<Progress> {
    let claim = edit::claim_at(goal, place)?;
    if claim.as_not().unwrap_or(claim).as_eq().is_none() {
        fail!("{} is not an equation or the negation of one", claim);
    }
    let turned = Part::Symmetric.of(&Thm::assume(claim)?)?;
    Ok(match place {
        Some(name) => edit::replace_hypothesis(goal, name, vec![(name.clone(), turned)]),
        None => Progress::one(goal.with_target(turned.concl().clone()), |theorem| {
            Part::Symmetric.of(theorem)
        }),
    })
}

/// Reduces `f = g` to `f x = g x`.
fn pointwise(goal: &Goal, pattern: &Pattern) -> Result<Progress> {
    let Some((f, g)) = goal.target.as_eq() else { fail!("{} is not an equation", goal.target) };
    with_new_variable(goal, if f.as_abs().is_some() { f } else { g }, pattern, |goal, x| {
        let target = goal.target.clone();
        let (f, g) = target.as_eq().unwrap_or((f, g));
        let next = goal.with_target(f.beta_apply(&x)?.equals(&g.beta_apply(&x)?)?);
        Ok(Progress::one(next.with_variable(x.clone()), move |theorem| {
            theorem.abs(&x)?.fit(&target)
        }))
    })
}

/// Applies extensionality once for each pattern, or with none as often as it can.
pub fn ext(env: &Env, goal: &Goal, patterns: &[Pattern]) -> Result<Option<Progress>> {
    let Some((side, _)) = goal.target.as_eq() else { return Ok(None) };
    let (first, rest) = patterns.split_first().unwrap_or((&Pattern::Wildcard, &[]));
    let go_on = |goal: &Goal, patterns_left: &[Pattern]| {
        let is_finished = patterns_left.is_empty() && !patterns.is_empty();
        match if is_finished { None } else { ext(env, goal, patterns_left)? } {
            None if !patterns_left.is_empty() => {
                fail!("`ext` has a name too many for {}", goal.target)
            }
            outcome => Ok(outcome.unwrap_or_else(|| Progress::unchanged(goal.clone()))),
        }
    };
    if side.ty().as_fun().is_some() {
        return pointwise(goal, first)?.then(|goal| go_on(goal, rest)).map(Some);
    }
    let Some(fact) = side.ty().as_app().and_then(|(operator, _)| env.type_fact(operator, "ext"))
    else {
        return Ok(None);
    };
    let Some(progress) = apply(goal, &Given::from_fact("ext", &fact)?)? else { return Ok(None) };
    let enter = |goal: &Goal| match goal.target.as_forall() {
        Some(_) => introduce(goal, first)?.then(|goal| match rest.first() {
            Some(_) if goal.target.as_eq().is_none() => {
                crate::connectives::introduce_all(goal, rest)
            }
            _ => go_on(goal, rest),
        }),
        None => Ok(Progress::unchanged(goal.clone())),
    };
    progress.then(enter).map(Some)
}

fn subst(_: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    if call.arguments.is_empty() {
        return substitute_all(goal)?
            .ok_or_else(|| error!("no hypothesis is an equation that fixes a variable"));
    }
    words(call).iter().try_fold(Progress::unchanged(goal.clone()), |progress, word| {
        let Some(name) = word.as_name() else {
            return Err(error!("`subst` takes names").at(word.span()));
        };
        progress.then(|goal| {
            let Some(variable) = goal.variable(name) else { return substitute(goal, &name.into()) };
            for hypothesis in goal.hypotheses.iter().rev() {
                let Some(equation) = solved_form(&hypothesis.claim)? else { continue };
                if let Some(equation) = [equation.sym()?, equation]
                    .into_iter()
                    .find(|e| e.lhs().is_ok_and(|left| left == variable))
                {
                    return eliminate(&edit::splice(goal, &hypothesis.name, Vec::new()), &equation);
                }
            }
            fail!("no hypothesis is an equation that fixes {}", variable)
        })
    })
}

/// Eliminates every variable that a hypothesis fixes, if there is any.
pub fn substitute_all(goal: &Goal) -> Result<Option<Progress>> {
    for hypothesis in &goal.hypotheses {
        if solved_form(&hypothesis.claim)?.is_some() {
            let more = |goal: &Goal| {
                Ok(substitute_all(goal)?.unwrap_or_else(|| Progress::unchanged(goal.clone())))
            };
            return substitute(goal, &hypothesis.name)?.then(more).map(Some);
        }
    }
    Ok(None)
}

fn congruence(goal: &Goal, depth: u64) -> Result<Option<Progress>> {
    interrupt::check()?;
    let Some((a, b)) = goal.target.as_eq().filter(|_| depth > 0) else { return Ok(None) };
    let ((f, ours), (g, theirs)) = (a.spine(), b.spine());
    let is_numeral = |term: &Term| number::as_numeral(term).is_some();
    let step = if a.as_abs().is_some() && b.as_abs().is_some() {
        pointwise(goal, &Pattern::Wildcard)?
    } else if f == g && ours.len() == theirs.len() && !is_numeral(a) && !is_numeral(b) {
        let each = ours.iter().zip(theirs).map(|(x, y)| Ok(goal.with_target(x.equals(y)?)));
        let head = Thm::refl(f)?;
        Progress::new(each.collect::<Result<_>>()?, move |parts| {
            Ok(parts.iter().try_fold(head.clone(), |f, x| f.app(x))?)
        })
    } else {
        return Ok(None);
    };
    let deeper = |goal: &Goal| match (goal.target.as_eq(), assumption(goal)?) {
        (Some((a, b)), _) if a == b => Ok(Progress::done(Thm::refl(a)?)),
        (_, Some(known)) => Ok(Progress::done(known)),
        _ => Ok(congruence(goal, depth - 1)?.unwrap_or_else(|| Progress::unchanged(goal.clone()))),
    };
    step.then(deeper).map(Some)
}
