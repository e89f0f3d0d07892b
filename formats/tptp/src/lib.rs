//! TPTP problems (CNF, FOF, TFF and THF, without polymorphism) read as HOL.
//!
//! This reader is trusted: it decides what statement a proof is about. A problem becomes a list of
//! hypotheses to refute. A sort is a type variable, and a symbol is a free variable. The invariant:
//! **a model of the problem's axioms and negated conjecture gives a model of the hypotheses**.
//!
//! Symbols that the reader invents start with `$`, as none of a problem's own can.

mod arithmetic;
mod connectives;
mod formulas;
mod problem;
pub mod syntax;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

pub use problem::{Fault, Problem};
