//! Keeps the goals around each step of a proof, for editors and documentation.

use std::cell::RefCell;

use holm_goal::{Context, ProofState};
use holm_syntax::ast::Span;

/// One run of one step.
#[derive(Clone)]
pub struct Moment {
    /// Where the step is written.
    pub span: Span,
    /// The goals that it met.
    pub before: ProofState,
    /// The goals that it left, unless it failed.
    pub after: Option<ProofState>,
}

thread_local! {
    /// The declaration to follow, since a proof may run the proof of a theorem that it uses.
    static TRACE: RefCell<Option<(String, Vec<Moment>)>> = const { RefCell::new(None) };
}

/// Runs `work`, and gives the steps that it ran for `declaration`, each once it had ended.
pub fn trace<T>(declaration: &str, work: impl FnOnce() -> T) -> (T, Vec<Moment>) {
    let outer = TRACE.replace(Some((declaration.into(), Vec::new())));
    let result = work();
    (result, TRACE.replace(outer).unwrap_or_default().1)
}

pub(super) fn note(context: &Context, span: Span, before: &ProofState, after: Option<&ProofState>) {
    TRACE.with_borrow_mut(|trace| {
        if let Some((_, moments)) = trace.as_mut().filter(|(name, _)| name == context.declaration) {
            moments.push(Moment { span, before: before.clone(), after: after.cloned() });
        }
    });
}
