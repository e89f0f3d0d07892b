//! `split_match`

use holm_basic::edit::{self, Place};
use holm_data::{Datatype, Split, SplitKind};
use holm_goal::{Call, Context, Goal, Progress};
use holm_logic::prelude::*;

use super::{add_premise, names_in};

pub(super) fn run(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let places = edit::places(goal, call)?;
    if first_match(context.env, goal, &places)?.is_none() {
        return Err(error!("there is no `match` to split, outside binders").note(error!(
            "`unfold f` shows the body of a function, and `intro` opens a `forall`"
        )));
    }
    split_all(context.env, goal, &places)
}

/// The outermost `match` at `places` that has no bound variable, and the type that it takes apart.
fn first_match(env: &Env, goal: &Goal, places: &[Place]) -> Result<Option<(Term, Box<Datatype>)>> {
    for place in places {
        for part in edit::claim_at(goal, place)?.subterms().filter(|part| part.loose() == 0) {
            if let Some(SplitKind::Match(datatype)) = SplitKind::of(env, part) {
                return Ok(Some((part.clone(), datatype)));
            }
        }
    }
    Ok(None)
}

fn split_all(env: &Env, goal: &Goal, places: &[Place]) -> Result<Progress> {
    interrupt::check()?;
    let Some((term, datatype)) = first_match(env, goal, places)? else {
        return Ok(Progress::unchanged(goal.clone()));
    };
    let progress = match datatype.view(term.spine().1[0]) {
        Some((constructor, _)) => {
            edit::replace_at(goal, places, &datatype.reduce(&term, constructor)?)?
        }
        None => split_one(env, goal, places, &term)?,
    };
    progress.then(|goal| split_all(env, goal, places))
}

/// A goal for each branch of `term`. A variable that it matches is replaced everywhere.
fn split_one(env: &Env, goal: &Goal, places: &[Place], term: &Term) -> Result<Progress> {
    let Some(split) = Split::of(env, term, &names_in(goal))? else {
        fail!("{} has no cases", term)
    };
    let mut branches = Vec::new();
    let mut subgoals = Vec::new();
    for (number, branch) in split.alternatives.branches.iter().enumerate() {
        branches.push((Thm::assume(&branch.condition)?, split.reduce(term, number)?));
        subgoals.push(branch.variables.iter().cloned().fold(goal.clone(), Goal::with_variable));
    }
    let (Split { subject, alternatives, .. }, target) = (split, goal.target.clone());
    let mut branches = branches.into_iter();
    Progress::new(subgoals, move |proofs| alternatives.join(&target, proofs)).then(|goal| {
        let Some((known, value)) = branches.next() else { fail!("{} has too few cases", term) };
        edit::replace_at(goal, places, &value)?.then(|goal| {
            let mut goal = goal.clone();
            if subject.as_var().is_none() {
                add_premise(&mut goal, "h", known.concl().clone());
                return edit::replace_at(&goal, places, &known);
            }
            goal.variables.retain(|variable| *variable != subject);
            edit::replace_at(&goal, &edit::everywhere(&goal), &known)
        })
    })
}
