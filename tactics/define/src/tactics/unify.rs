//! Solves the equations between a fact's arguments and those of the rule that proved it.

use holm_basic::edit::{hypothesis, replace_hypothesis};
use holm_data::Datatype;
use holm_goal::{Call, Context, Goal, Hypothesis, Progress};
use holm_logic::number::{self, Number, Op};
use holm_logic::prelude::*;

/// What the name of an equation that is still to be solved starts with. No user can write it.
const PENDING: &str = "#equation";

/// Adds an equation for [`solve`].
pub(super) fn add_equation(goal: &mut Goal, claim: Term) {
    goal.hypotheses.push_back(Hypothesis { name: goal.fresh_name(PENDING), claim });
}

/// Eliminates variables, the case's own first, and takes constructors apart. A case in which an
/// equation cannot hold is closed. Equations of any other form stay, as `e`.
pub(super) fn solve(context: &Context, goal: &Goal) -> Result<Progress> {
    match goal.hypotheses.iter().find(|h| h.name.starts_with(PENDING)) {
        None => Ok(Progress::unchanged(goal.clone())),
        Some(equation) => step(context, goal, &equation.name)?.then(|goal| solve(context, goal)),
    }
}

fn by_arith(context: &Context, claim: Term) -> Result<Option<Thm>> {
    let goal = Goal::new(&claim.free_vars(), claim);
    Error::attempt(context.run("arith", &goal, &Call::default()).and_then(|done| done.justify(&[])))
}

/// The parts of `a + 2`, which is taken apart as a constructor is.
fn as_offset(term: &Term) -> Option<(&Term, &Term)> {
    match number::as_operation(term)? {
        (_, Op::Add, [base, offset]) if number::as_numeral(offset).is_some() => {
            Some((base, offset))
        }
        _ => None,
    }
}

fn step(context: &Context, goal: &Goal, name: &Name) -> Result<Progress> {
    let equation = Thm::assume(&hypothesis(goal, name)?.claim)?;
    let (left, right) = equation.sides()?;
    if left == right {
        return Ok(replace_hypothesis(goal, name, Vec::new()));
    }
    let is_own = |side: &Term| {
        side.as_var()
            .is_some_and(|name| goal.case.iter().any(|case| case.introduced.contains(name)))
    };
    let mut ways = [equation.clone(), equation.sym()?];
    if is_own(left) && !is_own(right) {
        ways.reverse();
    }
    for way in ways {
        let (value, variable) = way.sides()?;
        if let Some(gone) = variable.as_var().filter(|_| !value.has_free(variable)).cloned() {
            let mut goal = goal.clone();
            goal.case.iter_mut().for_each(|case| case.introduced.retain(|name| *name != gone));
            return replace_hypothesis(&goal, name, vec![(name.clone(), way)])
                .then(|goal| holm_basic::substitute(goal, name));
        }
    }
    if let Some(datatype) = Datatype::of(context.env, left.ty()) {
        if let Some(is_false) = datatype.distinguish(left, right)? {
            return Ok(Progress::done(is_false.eq_mp(&equation)?.ex_falso(&goal.target)?));
        } else if let Some(fields) = datatype.inject(&equation)? {
            let named = fields
                .into_iter()
                .enumerate()
                .map(|(place, field)| (format!("{name}.{place}").into(), field));
            return Ok(replace_hypothesis(goal, name, named.collect()));
        }
    }
    if Number::of(left.ty()).is_some() {
        if let Some(proof) = by_arith(context, equation.concl().not()?)? {
            return Ok(Progress::done(proof.contradict(&equation)?.ex_falso(&goal.target)?));
        }
        if let (Some((a, offset)), Some((b, same))) = (as_offset(left), as_offset(right))
            && offset == same
            && let claim = connective::implication(&[equation.concl()], &a.equals(b)?)?
            && let Some(proof) = by_arith(context, claim)?
        {
            return Ok(replace_hypothesis(goal, name, vec![(name.clone(), proof.mp(&equation)?)]));
        }
    }
    Ok(replace_hypothesis(goal, name, vec![(goal.fresh_name("e"), equation)]))
}
