//! The replay: theorems about numerals, polynomials and certificates, by instances of lemmas.

mod binary;
mod calculator;
mod combine;
mod evaluate;
mod fraction;
mod normal;
mod pile;
mod polynomial;
mod product;
mod refute;

pub(crate) use calculator::Calculator;
pub use evaluate::evaluate;
pub(crate) use normal::Normalizer;
pub use refute::Replay;

use holm_logic::prelude::*;

/// The operands of a term that is known to apply a binary operator.
fn operands(term: &Term) -> Option<(&Term, &Term)> {
    let (function, right) = term.as_app()?;
    Some((function.as_app()?.1, right))
}

/// From `⊢ a = a'` for each of the last operands of an operator, `⊢ op a .. = op a' ..`.
/// `example` is any application of that operator.
fn congruence(example: &Term, equations: &[&Thm]) -> Result<Thm> {
    let operator =
        equations.iter().fold(example, |term, _| term.as_app().map_or(term, |parts| parts.0));
    equations.iter().try_fold(Thm::refl(operator)?, |applied, equation| Ok(applied.app(equation)?))
}
