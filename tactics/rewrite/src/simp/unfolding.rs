//! When unfolding a recursive function makes progress.

use holm_data::SplitKind;
use holm_logic::prelude::*;

use super::Simplifier;
use super::arithmetic::{as_offset, is_numeral};

/// The first `if`, `match` or `let` in `body` that has no bound variable.
fn first_branching<'t>(env: &Env, body: &'t Term) -> Option<(&'t Term, SplitKind)> {
    body.subterms()
        .filter(|part| part.loose() == 0)
        .find_map(|part| Some((part, SplitKind::of(env, part)?)))
}

/// Whether `a` is plainly smaller than `b`.
fn is_smaller(a: &Term, b: &Term) -> bool {
    match (number::as_nat(a), number::as_nat(b), as_offset(a), as_offset(b)) {
        (Some(a), Some(b), ..) => a < b,
        (.., Some((a, m)), Some((b, n))) if a == b => m < n,
        _ => a.size() < b.size(),
    }
}

impl Simplifier<'_> {
    /// Whether `call` may be unfolded. Below a guard that is not decided, nothing says that the
    /// recursion ends, so there an argument must be smaller than in the call that led here.
    pub(super) fn may_recur(&self, call: &Term) -> bool {
        let (function, arguments) = call.spine();
        match self.unfolding.iter().rfind(|(outer, _)| outer.head() == function) {
            Some((outer, guards)) if *guards < self.open_guards => {
                arguments.iter().zip(outer.spine().1).any(|(a, b)| is_smaller(a, b))
            }
            _ => true,
        }
    }

    /// Whether the first guard or match of `body`, which `call` unfolds to, is decided.
    pub(super) fn is_decided(&mut self, call: &Term, body: &Term) -> Result<bool> {
        let Some((branching, kind)) = first_branching(self.env, body) else {
            // The guard is a connective, or there is none. Only a concrete argument is progress.
            let is_concrete = |argument: &&Term| {
                is_numeral(argument)
                    || as_offset(argument).is_some()
                    || super::directed::is_value(self.env, argument)
            };
            self.open_guards += 1;
            let is_smaller = self.may_recur(call);
            self.open_guards -= 1;
            return Ok(is_smaller && call.spine().1.iter().any(is_concrete));
        };
        let (_, arguments) = branching.spine();
        if matches!(kind, SplitKind::Let) {
            return self.is_decided(call, &arguments[1].beta_apply(arguments[0])?);
        }
        // The subject may itself be a recursive call.
        self.unfolding.push((call.clone(), self.open_guards));
        self.open_guards += 1;
        let change = self.subject(arguments[0], &kind)?;
        self.open_guards -= 1;
        self.unfolding.pop();
        let subject = conv::result(arguments[0], &change);
        Ok(match kind {
            SplitKind::Match(datatype) => {
                datatype.view(subject).is_some()
                    || is_numeral(subject)
                    || as_offset(subject).is_some()
            }
            _ => subject.is_true() || subject.is_false(),
        })
    }
}
