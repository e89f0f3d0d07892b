//! The search for the invariant or the precondition that a program lacks.

use holm_goal::Context;
use holm_logic::number::Op;
use holm_logic::prelude::*;
use holm_syntax::ast::Span;

use super::conditions::Conditions;
use super::obligation::{Obligation, attempt};
use super::safety::{LENGTH, binary, int, is_int};
use super::{Claim, Duty, Loop, Program, Statement, modified, name_of};

/// How many invariants are tried for one loop, and the prover's steps for each of their obligations.
const MOST_CANDIDATES: usize = 16;
const STEPS: u64 = 100_000;

/// The place of an invariant that is on trial, which no text has.
const ON_TRIAL: Span = Span { start: usize::MAX, end: usize::MAX };

/// A clause that is proved to settle an obligation.
pub(super) enum Remedy {
    /// An invariant, itself proved, for the loop whose test stands there.
    Invariant(Term, Span),
    Precondition(Term),
}

/// Looks for a clause that settles `obligation`.
pub(super) fn remedy(
    context: &Context,
    program: &Program,
    obligation: &Obligation,
) -> Result<Option<Remedy>> {
    let wanted =
        Error::attempt(holm_refute::abduce(context.env, &obligation.goal))?.unwrap_or_default();
    let statements = program.statements();
    for &span in obligation.loops.iter().rev() {
        let Some(own) = statements.iter().find_map(|statement| match statement {
            Statement::While(own) if own.span == span => Some(own),
            _ => None,
        }) else {
            continue;
        };
        for invariant in candidates(program, own, obligation, &wanted)? {
            if settles(context, program, obligation, span, &invariant)? {
                return Ok(Some(Remedy::Invariant(invariant, span)));
            }
        }
    }
    // Past a loop, a precondition would more often rule out the loop than mend anything.
    let is_of_input = |term: &Term| {
        obligation.loops.is_empty()
            && term.free_vars().iter().all(|own| program.parameters.contains(own))
    };
    Ok(wanted.into_iter().find(is_of_input).map(Remedy::Precondition))
}

/// What the obligation lacks, then what it claims, and then the bounds that loops usually keep.
fn candidates(
    program: &Program,
    own: &Loop,
    obligation: &Obligation,
    wanted: &[Term],
) -> Result<Vec<Term>> {
    let variable = |(shown, version): &(Term, Term)| {
        (shown.clone(), Term::var(name_of(version), version.ty()))
    };
    let plain: Vec<_> = obligation.versions.iter().map(variable).collect();
    let mut found =
        wanted.iter().map(|term| term.subst(&[], &plain)).collect::<Result<Vec<_>, _>>()?;
    found.extend([obligation.claim.clone()].into_iter().filter(|claim| claim.ty().is_bool()));
    for part in own.test.conjuncts() {
        if let Some((number, Op::Lt, [left, right])) = number::as_operation(part) {
            found.push(number.op(Op::Le).call(&[left, right])?);
        }
    }
    let (changes, visible) = (modified(&own.body), [&program.parameters[..], &own.scope].concat());
    let lengths: Vec<Term> =
        visible.iter().filter_map(|array| LENGTH.call(&[array]).ok()).collect();
    for changed in own.scope.iter().filter(|variable| changes.contains(variable)) {
        if is_int(changed) {
            found.push(binary(Op::Le, &int(0)?, changed)?);
            for limit in lengths
                .iter()
                .chain(visible.iter().filter(|other| is_int(other) && *other != changed))
            {
                found.push(binary(Op::Le, changed, limit)?);
            }
        } else if let Ok(length) = LENGTH.call(&[changed]) {
            for other in lengths.iter().filter(|other| **other != length) {
                found.push(length.equals(other)?);
            }
        }
    }
    let mut seen = Set::default();
    found.retain(|term| {
        let free = term.free_vars();
        free.iter().all(|own| visible.contains(own))
            && free.iter().any(|own| changes.contains(own))
            && seen.insert(term.clone())
    });
    found.truncate(MOST_CANDIDATES);
    Ok(found)
}

/// Whether `invariant` is proved of the loop at `span`, and with it `obligation`.
fn settles(
    context: &Context,
    program: &Program,
    obligation: &Obligation,
    span: Span,
    invariant: &Term,
) -> Result<bool> {
    let mut mended = program.clone();
    strengthen(&mut mended.body, span, invariant);
    let obligations = Conditions::of(&mended)?.obligations;
    let is_same = |own: &&Obligation| {
        (own.span, own.duty, &own.claim) == (obligation.span, obligation.duty, &obligation.claim)
    };
    for own in obligations
        .iter()
        .filter(is_same)
        .chain(obligations.iter().filter(|own| own.span == ON_TRIAL))
    {
        if attempt(context, &own.goal, &format!("smt (steps := {STEPS})"))?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn strengthen(block: &mut [Statement], span: Span, invariant: &Term) {
    for statement in block {
        match statement {
            Statement::While(own) if own.span == span => {
                own.invariants.push(Claim::new(Duty::Entry, invariant.clone(), ON_TRIAL));
            }
            Statement::While(own) => strengthen(&mut own.body, span, invariant),
            Statement::If(branch) => {
                strengthen(&mut branch.yes, span, invariant);
                strengthen(&mut branch.no, span, invariant);
            }
            _ => {}
        }
    }
}
