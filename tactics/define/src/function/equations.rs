//! A function's equations, one for each pattern of its parameters.

use holm_data::{Split, SplitKind};
use holm_logic::prelude::*;

use super::scope::written_names;
use crate::equate::paired;

/// Nested splits are followed only as long as they give no more cases than this.
const MAX_CASES: usize = 512;

/// How many levels of the `if`, `match` and `let` at the top of `body` to split: at least one.
pub(super) fn split_depth(env: &Env, body: &Term) -> usize {
    let (mut depth, mut leaves, mut level) = (0, 0, vec![body]);
    while !level.is_empty() {
        let mut next = Vec::new();
        for term in level {
            if SplitKind::of(env, term).is_none() {
                leaves += 1;
                continue;
            }
            for mut branch in term.spine().1.into_iter().skip(1) {
                while let Some((.., inner)) = branch.as_abs() {
                    branch = inner;
                }
                next.push(branch);
            }
        }
        if depth > 0 && leaves + next.len() > MAX_CASES {
            break;
        }
        (depth, level) = (depth + 1, next);
    }
    depth
}

/// The conjunction of the closed equations, if `⊢ f parameters = body` starts with a `match` on one.
pub(super) fn by_pattern(env: &Env, parameters: &[Term], equation: &Thm) -> Result<Option<Thm>> {
    if !matches!(SplitKind::of(env, equation.rhs()?), Some(SplitKind::Match(_))) {
        return Ok(None);
    }
    let mut found = Vec::new();
    let depth = split_depth(env, equation.rhs()?);
    split(env, parameters, &[], equation, depth, &mut found)?;
    if found.len() == 1 && found[0].concludes(&connective::forall(parameters, equation.concl())?) {
        return Ok(None);
    }
    Thm::and_all(&found).map(Some)
}

fn split(
    env: &Env,
    variables: &[Term],
    replaced: &[Term],
    equation: &Thm,
    depth: usize,
    found: &mut Vec<Thm>,
) -> Result<()> {
    interrupt::check()?;
    let body = equation.rhs()?;
    let place =
        body.spine().1.first().and_then(|&subject| variables.iter().position(|v| v == subject));
    if let Some(place) = place.filter(|_| depth > 0)
        && let Some(Split { kind: SplitKind::Match(datatype), subject, alternatives }) =
            Split::of(env, body, variables)?
    {
        for (constructor, branch) in alternatives.branches.iter().enumerate() {
            let value = datatype.construct(constructor, &branch.variables)?;
            let instance = equation.subst(&[], &[(subject.clone(), value)])?;
            let reduced = instance.trans(&datatype.reduce(instance.rhs()?, constructor)?)?;
            let variables =
                [&variables[..place], &branch.variables, &variables[place + 1..]].concat();
            let replaced = [replaced, std::slice::from_ref(&subject)].concat();
            split(env, &variables, &replaced, &reduced, depth - 1, found)?;
        }
    } else {
        let named = written_names(variables, replaced.iter());
        found.push(equation.subst(&[], &paired(variables, &named))?.generalize_all(&named)?);
    }
    Ok(())
}
