//! `induction`, `cases` and `split_match`.

mod assumed;
mod cases;
mod induction;
mod motive;
mod rule;
mod split;
mod subgoals;
mod unify;

use holm_goal::{Goal, Pattern, Progress, Tactic};
use holm_logic::prelude::*;

/// The tactics that follow a definition.
pub const TACTICS: &[Tactic] = &[
    Tactic {
        name: "induction",
        syntax: "induction x, y using rule generalizing z with k ih",
        help: "Proves the goal by induction, with one named case for each premise of the rule. \
            The argument is a variable of a datatype, a hypothesis that an inductive predicate holds, \
            a call `f x y` of a recursive function, or an `int` with a hypothesis `m <= n`. \
            Hypotheses about the variables become premises of the induction hypothesis, \
            and `generalizing` makes it hold for all values of further variables. \
            `using nat.strong_induct` gives strong induction. With `using t.mutual_induct` and no \
            argument, the goal is a conjunction with one claim for each type or predicate.",
        example: "theorem example (n : nat) : 0 + n = n\nproof\n  induction n;\n  case zero { rw [nat.add_zero] }\n  \
            case succ k ih { rw [<- nat.add_assoc, ih] }\nqed",
        run: induction::run,
    },
    Tactic {
        name: "cases",
        syntax: "cases h : x with a b",
        help: "Splits the goal by the forms that a value or a fact can have. \
            A value of a datatype gives a case for each constructor; `cases h : t` keeps the equation. \
            A fact of an inductive predicate gives a case for each rule that could have proved it. \
            A conjunction, a disjunction or an `exists` is taken apart, \
            and an equation between constructors is solved.",
        example: "theorem example (p q : bool) : p /\\ q -> q by { intro h; cases h with hp hq; exact hq }",
        run: cases::run,
    },
    Tactic {
        name: "split_match",
        syntax: "split_match at h",
        help: "Splits into the cases of each `match`, nested ones too, and keeps the branch that is \
            taken. A variable that is matched is replaced everywhere. For any other term, each case \
            gets its equation as a hypothesis.",
        example: "theorem example (o : option nat) : 0 < match o with | None => 1 | Some n => n + 1 end\n\
            by split_match <;> arith",
        run: split::run,
    },
];

/// Gives the names after `with` to what the cases introduce, one case after another.
fn name_cases(progress: Progress, mut patterns: &[Pattern]) -> Result<Progress> {
    let introduced =
        |goal: &Goal| goal.case.as_ref().map_or(Vec::new(), |case| case.introduced.clone());
    let available: usize = progress.subgoals.iter().map(|goal| introduced(goal).len()).sum();
    if patterns.len() > available {
        fail!("`with` has {} names, but the cases bring in only {available}", patterns.len());
    }
    if patterns.is_empty() {
        return Ok(progress);
    }
    progress.then(|goal| {
        let names = introduced(goal);
        let (own, later) = patterns.split_at(names.len().min(patterns.len()));
        patterns = later;
        holm_basic::name_all(goal, &names, own)
    })
}

/// Adds `variables` to the goal, under the names that they have, and notes them as introduced.
fn open_case(goal: &Goal, name: &str, variables: &[Term]) -> Goal {
    let introduced = variables.iter().filter_map(Term::as_var).cloned().collect();
    let goal = variables.iter().cloned().fold(goal.clone(), Goal::with_variable);
    Goal { case: Some(holm_goal::Case { name: name.into(), introduced }), ..goal }
}

/// Adds a hypothesis with a new name like `base`, and notes it as introduced.
fn add_premise(goal: &mut Goal, base: &str, claim: Term) -> Name {
    let name = goal.fresh_name(base);
    goal.case.iter_mut().for_each(|case| case.introduced.push(name.clone()));
    goal.hypotheses.push_back(holm_goal::Hypothesis { name: name.clone(), claim });
    name
}

/// Terms that hold every name in `goal`, for new variables to avoid.
fn names_in(goal: &Goal) -> Vec<Term> {
    let hypotheses = goal.hypotheses.iter().map(|h| Term::var(h.name.clone(), &Type::bool()));
    goal.terms().into_iter().chain(hypotheses).collect()
}
