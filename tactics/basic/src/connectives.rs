//! Tactics that follow the connectives: introduction, case analysis and contradiction.

use holm_goal::{Call, Context, Goal, Hypothesis, Pattern, Progress, Tactic};
use holm_logic::prelude::*;

use crate::edit;
use crate::equality::reflexive;
use crate::patterns::{assume, bound_variable, can_introduce, introduce};
use crate::{argument, assumption, word_patterns};

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "intro",
        syntax: "intro x h (a, b) (c | d)",
        help: "Moves the goal's leading variables and premises into the context. It also turns `~p` \
               into `false` with `p` assumed, and a `let` into a variable with its equation. \
               Each is named or taken apart by a pattern.",
        example: "theorem example (p q : bool) : p /\\ q -> q by { intro (_, hq); exact hq }",
        run: |_, goal, call| match &word_patterns(call)?[..] {
            [] => introduce(goal, &Pattern::Wildcard),
            patterns => introduce_all(goal, patterns),
        },
    },
    Tactic {
        name: "intros",
        syntax: "intros | intros x h",
        help: "Introduces every leading variable and premise, with names of its own choice. With patterns it is `intro`.",
        example: "theorem example : forall (p q : bool), p -> q -> q by { intros; assumption }",
        run: |_, goal, call| match &word_patterns(call)?[..] {
            [] => intros(goal),
            patterns => introduce_all(goal, patterns),
        },
    },
    Tactic {
        name: "split",
        syntax: "split",
        help: "Turns `p /\\ q` into the goals `p` and `q`, and `p <-> q` into `p -> q` and `q -> p`.",
        example: "theorem example (p : bool) : p -> p /\\ p by { intro h; split <;> exact h }",
        run: |_, goal, _| split(goal),
    },
    Tactic {
        name: "left",
        syntax: "left",
        help: "Turns the goal `p \\/ q` into `p`.",
        example: "theorem example (p q : bool) : p -> p \\/ q by { intro h; left; exact h }",
        run: |_, goal, _| {
            let (p, q) = disjuncts(goal)?;
            Ok(Progress::one(goal.with_target(p), move |theorem| theorem.or_left(&q)))
        },
    },
    Tactic {
        name: "right",
        syntax: "right",
        help: "Turns the goal `p \\/ q` into `q`.",
        example: "theorem example (p q : bool) : q -> p \\/ q by { intro h; right; exact h }",
        run: |_, goal, _| {
            let (p, q) = disjuncts(goal)?;
            Ok(Progress::one(goal.with_target(q), move |theorem| theorem.or_right(&p)))
        },
    },
    Tactic {
        name: "use",
        syntax: "use a, b",
        help: "Gives witnesses for the goal's `exists`.",
        example: "theorem example (a : nat) : exists b, b = a by { use a; rfl }",
        run: use_witnesses,
    },
    Tactic {
        name: "by_cases",
        syntax: "by_cases h : p",
        help: "Splits the goal in two: one with `h : p`, and one with `h : ~p`.",
        example: "theorem example (p : bool) : p \\/ ~p\nby { by_cases h : p; { left; exact h } { right; exact h } }",
        run: |context, goal, call| {
            let claim =
                argument(call, "a proposition")?.term(context, goal, Some(&Type::bool()))?;
            by_cases(goal, &claim, &call.label.clone().map_or(Pattern::Wildcard, Pattern::Name))
        },
    },
    Tactic {
        name: "by_contra",
        syntax: "by_contra h",
        help: "Assumes the negation of the goal, and asks for `false`. For a goal `~p` it assumes `p`.",
        example: "theorem example (p : bool) : ~ ~p -> p by { intro h; by_contra k; exact h k }",
        run: |_, goal, call| match &word_patterns(call)?[..] {
            [] => by_contra(goal, &Pattern::Wildcard),
            [pattern] => by_contra(goal, pattern),
            _ => fail!("`by_contra` takes one name"),
        },
    },
    Tactic {
        name: "contrapose",
        syntax: "contrapose h",
        help: "Swaps the goal with a hypothesis and negates both.",
        example: "theorem example (p q : bool) : (~q -> ~p) -> p -> q\nby { intro k h; contrapose h; exact k h }",
        run: contrapose,
    },
    Tactic {
        name: "exfalso",
        syntax: "exfalso",
        help: "Replaces the goal by `false`.",
        example: "theorem example (p q : bool) : p -> ~p -> q by { intro h k; exfalso; exact k h }",
        run: |_, goal, _| {
            let target = goal.target.clone();
            Ok(Progress::one(goal.with_target(connective::falsity()), move |theorem| {
                theorem.ex_falso(&target)
            }))
        },
    },
    Tactic {
        name: "contradiction",
        syntax: "contradiction",
        help: "Closes the goal if the hypotheses plainly clash. That is `false`, `p` beside `~p`, \
               `a != a`, an equation between different constructors, or a false comparison of numerals.",
        example: "theorem example (p q : bool) : p -> ~p -> q by { intros; contradiction }",
        run: |context, goal, _| {
            let Some(absurd) = contradiction(context.env, goal)? else {
                fail!("no contradiction is plain among the hypotheses")
            };
            Ok(Progress::done(absurd.ex_falso(&goal.target)?))
        },
    },
    Tactic {
        name: "trivial",
        syntax: "trivial",
        help: "Closes a goal that is `true`, a hypothesis, reflexive, or a conjunction of such, or whose hypotheses plainly clash.",
        example: "theorem example (a : nat) : true /\\ a = a by trivial",
        run: |context, goal, _| {
            trivial(context.env, goal)?
                .map(Progress::done)
                .ok_or_else(|| error!("{} is not trivial", goal.target))
        },
    },
    Tactic {
        name: "split_ifs",
        syntax: "split_ifs with h k | split_ifs at h",
        help: "Splits into cases on the condition of each `if`, and keeps the branch that is taken. The conditions get the given names, from the outermost on.",
        example: "theorem example (c : bool) (a : nat) : (if c then a else a) = a by split_ifs <;> rfl",
        run: |_, goal, call| {
            let places = edit::places(goal, call)?;
            if first_condition(goal, &places)?.is_none() {
                fail!("there is no `if` to split, outside binders");
            }
            split_ifs(goal, &places, &call.with)
        },
    },
];

lemmas! {
    IF_POS = "if_pos";
    IF_NEG = "if_neg";
}

pub(crate) fn introduce_all(goal: &Goal, patterns: &[Pattern]) -> Result<Progress> {
    patterns.iter().try_fold(Progress::unchanged(goal.clone()), |progress, pattern| {
        progress.then(|goal| introduce(goal, pattern))
    })
}

/// Introduces every leading variable, premise and `let`. A negation stays.
pub fn intros(goal: &Goal) -> Result<Progress> {
    let (mut next, mut names, mut moved) = (goal.clone(), goal.fresh_names(), Vec::new());
    loop {
        interrupt::check()?;
        let target = next.target.clone();
        next.target = match target.formula() {
            Formula::Forall(predicate) => {
                let variable = bound_variable(predicate, |base| names.take(base))?;
                next.variables.push_back(variable.clone());
                moved.push((variable.clone(), Some(target.clone())));
                predicate.beta_apply(&variable)?
            }
            Formula::Imp(premise, rest) => {
                next.hypotheses
                    .push_back(Hypothesis { name: names.take("h"), claim: premise.clone() });
                moved.push((premise.clone(), None));
                rest.clone()
            }
            _ => break,
        };
    }
    let is_let = can_introduce(&next.target) && next.target.as_not().is_none();
    let progress = Progress::one(next, move |theorem| {
        moved.iter().try_rfold(theorem.clone(), |theorem, (term, quantified)| {
            interrupt::check()?;
            match quantified {
                Some(target) => theorem.generalize(term)?.fit(target),
                None => theorem.discharge(term),
            }
        })
    });
    if !is_let {
        return Ok(progress);
    }
    progress.then(|goal| introduce(goal, &Pattern::Wildcard))?.then(intros)
}

/// Splits a conjunction or an equivalence.
pub fn split(goal: &Goal) -> Result<Progress> {
    let goals = |p: Term, q: Term| vec![goal.with_target(p), goal.with_target(q)];
    match goal.target.formula() {
        Formula::And(p, q) => {
            Ok(Progress::new(goals(p.clone(), q.clone()), |parts| parts[0].and(&parts[1])))
        }
        Formula::Eq(p, q) if p.ty().is_bool() => {
            Ok(Progress::new(goals(p.implies(q)?, q.implies(p)?), |ways| {
                Ok(ways[1].undischarge()?.deduct_antisym(&ways[0].undischarge()?)?)
            }))
        }
        Formula::Or(..) => Err(error!("{} is a disjunction", goal.target)
            .note(error!("`left` or `right` chooses a side"))),
        _ => fail!("{} is not a conjunction or an equivalence", goal.target),
    }
}

fn disjuncts(goal: &Goal) -> Result<(Term, Term)> {
    let Some((p, q)) = goal.target.as_or() else { fail!("{} is not a disjunction", goal.target) };
    Ok((p.clone(), q.clone()))
}

fn use_witnesses(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    if call.arguments.is_empty() {
        fail!("`use` needs a witness");
    }
    call.arguments.iter().try_fold(Progress::unchanged(goal.clone()), |progress, written| {
        progress.then(|goal| {
            let Some((ty, _)) =
                goal.target.as_exists().and_then(|predicate| predicate.ty().as_fun())
            else {
                return Err(error!("{} is not an `exists`", goal.target).at(written.span()));
            };
            witness(goal, written.term(context, goal, Some(ty))?)
        })
    })
}

/// Proves the target's `exists` by `value`.
pub fn witness(goal: &Goal, value: Term) -> Result<Progress> {
    let target = goal.target.clone();
    let Some(predicate) = target.as_exists() else { fail!("{} is not an `exists`", target) };
    let body = predicate.beta_apply(&value)?;
    let reduction = conv::beta_normalize(&body)?;
    Progress::one(goal.with_target(body), move |theorem| theorem.exists_intro(&target, &value))
        .then(|goal| edit::change_at(goal, &None, reduction.clone()))
}

/// One goal with `claim` assumed, and one with its negation.
pub fn by_cases(goal: &Goal, claim: &Term, pattern: &Pattern) -> Result<Progress> {
    assume(goal, &Thm::excluded_middle(claim)?, &Pattern::Alternatives(vec![pattern.clone(); 2]))
}

fn by_contra(goal: &Goal, pattern: &Pattern) -> Result<Progress> {
    if goal.target.as_not().is_some() {
        return introduce(goal, pattern);
    }
    let (target, negation) = (goal.target.clone(), Thm::assume(&goal.target.not()?)?);
    Progress::one(goal.with_target(connective::falsity()), move |theorem| {
        theorem.by_contradiction(&target)
    })
    .then(|goal| assume(goal, &negation, pattern))
}

fn contrapose(_: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let written = argument(call, "a hypothesis")?;
    let old = edit::hypothesis(goal, written.as_name().unwrap_or_default())?;
    let known = Thm::assume(&old.claim)?;
    by_contra(&edit::splice(goal, &old.name, Vec::new()), &Pattern::Name(old.name.clone()))?.then(
        |goal| {
            let known = known.clone();
            Ok(match old.claim.as_not() {
                Some(claim) => Progress::one(goal.with_target(claim.clone()), move |theorem| {
                    known.contradict(theorem)
                }),
                None => Progress::one(goal.with_target(old.claim.not()?), move |theorem| {
                    theorem.contradict(&known)
                }),
            })
        },
    )
}

/// `false` from the hypotheses, if they plainly clash.
pub fn contradiction(env: &Env, goal: &Goal) -> Result<Option<Thm>> {
    let claims: Set<&Term> = goal.hypotheses.iter().map(|h| &h.claim).collect();
    for hypothesis in goal.hypotheses.iter().rev() {
        let known = Thm::assume(&hypothesis.claim)?;
        let Some(denied) = hypothesis.claim.as_not() else {
            match crate::equality::decide_atom(env, &hypothesis.claim)? {
                _ if hypothesis.claim.is_false() => return Ok(Some(known)),
                Some(value) if value.rhs()?.is_false() => return Ok(Some(value.eq_mp(&known)?)),
                _ => continue,
            }
        };
        let turned = denied.as_eq().map(|(a, b)| b.equals(a)).transpose()?;
        let proof = match turned.filter(|turned| claims.contains(turned)) {
            _ if claims.contains(denied) => Some(Thm::assume(denied)?),
            Some(turned) => Some(Thm::assume(&turned)?.sym()?),
            None => reflexive(env, denied)?,
        };
        if let Some(proof) = proof {
            return known.contradict(&proof).map(Some);
        }
    }
    Ok(None)
}

fn trivial(env: &Env, goal: &Goal) -> Result<Option<Thm>> {
    if let Some(theorem) = assumption(goal)?.or(reflexive(env, &goal.target)?) {
        return Ok(Some(theorem));
    }
    if let Some((p, q)) = goal.target.as_and()
        && let Some(left) = trivial(env, &goal.with_target(p.clone()))?
        && let Some(right) = trivial(env, &goal.with_target(q.clone()))?
    {
        return left.and(&right).map(Some);
    }
    contradiction(env, goal)?.map(|absurd| absurd.ex_falso(&goal.target)).transpose()
}

/// The condition of the outermost `if` at `places` that has no bound variable and no `if` itself.
pub fn first_condition(goal: &Goal, places: &[edit::Place]) -> Result<Option<Term>> {
    fn condition(term: &Term) -> Option<&Term> {
        let outer = term
            .subterms()
            .filter_map(Term::as_ite)
            .map(|(test, ..)| test)
            .find(|test| test.loose() == 0)?;
        Some(condition(outer).unwrap_or(outer))
    }
    let claims =
        places.iter().map(|place| edit::claim_at(goal, place)).collect::<Result<Vec<_>>>()?;
    Ok(claims.into_iter().find_map(condition).cloned())
}

fn split_ifs(goal: &Goal, places: &[edit::Place], names: &[Pattern]) -> Result<Progress> {
    interrupt::check()?;
    let Some(test) = first_condition(goal, places)? else {
        return Ok(Progress::unchanged(goal.clone()));
    };
    let mut outcomes = [test.clone(), test.not()?].to_vec();
    let (cases, names) =
        match outcomes.iter().position(|claim| goal.hypotheses.iter().any(|h| h.claim == *claim)) {
            Some(known) => {
                outcomes.drain(..known);
                (Progress::unchanged(goal.clone()), names)
            }
            None => {
                let name = match names.first() {
                    Some(Pattern::Name(name))
                        if goal.variable(name).is_none()
                            && !places.contains(&Some(name.clone())) =>
                    {
                        Pattern::Name(name.clone())
                    }
                    None | Some(Pattern::Wildcard) => Pattern::Wildcard,
                    Some(_) => fail!("after `with`, `split_ifs` takes new names"),
                };
                (by_cases(goal, &test, &name)?, names.get(1..).unwrap_or_default())
            }
        };
    let mut outcomes = outcomes.into_iter();
    cases.then(|goal| {
        let known = Thm::assume(&outcomes.next().unwrap_or_else(|| test.clone()))?;
        let lemma = if known.concludes(&test) { &IF_POS } else { &IF_NEG };
        let mut choose = |term: &Term| match term.as_ite() {
            Some((own, a, b)) if *own == test => lemma.apply(&[own, a, b], &[&known]).map(Some),
            _ => Ok(None),
        };
        let mut progress = Progress::unchanged(goal.clone());
        for place in places {
            let change = conv::bottom_up(
                edit::claim_at(goal, place)?,
                known.hyps(),
                &|_| true,
                &mut choose,
            )?;
            progress = progress.then(|goal| edit::change_at(goal, place, change.clone()))?;
        }
        progress.then(|goal| split_ifs(goal, places, names))
    })
}
