//! Runs proof scripts.

/// Proves `goal` by `proof`.
pub fn prove(
    _: &holm_goal::Context,
    _: holm_goal::Goal,
    proof: &holm_syntax::ast::Tactic,
) -> crate::diagnostic::Result<holm_logic::Thm> {
    Err(crate::diagnostic::Diagnostic::new(proof.span, "no tactic is known"))
}
